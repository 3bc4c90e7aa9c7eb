//! The solution under inquiry, for as long as there is time for it.

use anyhow::Result;

use super::behaviour::Behaviour;
use crate::base::cancel::Cancelled;
use crate::base::content::Content;
use crate::judge::runner::Pool;
use crate::judge::{Judge, Trial};
use crate::model::corpus::Contents;
use crate::problem::roles::Study;

pub struct Subject<'a> {
    pub pool: Pool,
    pub judge: Judge<'a>,
}

impl Subject<'_> {
    /// Gives what it does on each of the inputs, where that says anything about it. Gives nothing if
    /// the time runs out.
    pub fn try_inputs(&self, studies: &[Box<dyn Study>]) -> Result<Vec<Option<Behaviour>>> {
        let contents = |study: &dyn Study| Contents {
            input: Content::Memory(study.input()),
            answer: Some(Content::Memory(study.answer())),
        };
        let cases: Vec<_> = studies.iter().map(|study| contents(&**study)).collect();
        let rules = &self.judge.task.problem.rules.general;
        let behaviours = self.pool.map(cases.len(), |worker, index| {
            let judgement = self.judge.judge(worker, Trial::of(&cases[index], rules))?;
            Ok(Behaviour::of(&judgement))
        });
        match behaviours {
            Err(error) if error.is::<Cancelled>() => Ok(Vec::new()),
            behaviours => behaviours,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.pool.cancel.is_requested()
    }
}
