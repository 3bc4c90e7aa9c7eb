//! The ways in which a mistaken solver can depart from the right one, alone or two together.

use std::borrow::Cow;

use crate::problem::roles::{Effect, Prediction};
use crate::snake::game::{Game, printed};
use crate::snake::simulate::{self, BY_THE_RULES, Course, Twist, Twists};

#[derive(Clone, Copy)]
pub enum Variation {
    /// It plays another game than the one that was given.
    Misreads(fn(&mut Game)),
    Plays(Twist),
    /// It plays rightly, and prints this.
    Prints(fn(&Game, &Course) -> u32),
    /// It crashes at the second that this gives.
    Crashes(fn(&Game, &Course) -> Option<u32>),
    /// It crashes during the second that this gives, unless that one is fatal and it sees so first.
    CrashesDuring(fn(&Game) -> u32),
    /// It does anything at all from the second that this gives.
    Derails(fn(&Game, &Course) -> Option<u32>),
    /// It does anything at all if this is more than some number.
    Limits(fn(&Game, &Course) -> i64),
}

/// Many programs have a second loop for the time after the last turn, and a mistake in only one.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Always,
    BeforeLastTurn,
    AfterLastTurn,
}

impl Phase {
    fn holds(self, is_after_last_turn: bool) -> bool {
        self == Self::Always || (self == Self::AfterLastTurn) == is_after_last_turn
    }
}

#[derive(Clone, Copy)]
pub struct Deviation {
    pub variation: Variation,
    pub phase: Phase,
}

/// `right` is how the game goes by the rules.
pub fn predict(deviations: &[Deviation], game: &Game, right: &Course) -> Prediction {
    let read = as_read(deviations, game);
    let mut may_crash = !read.apples.iter().all(|apple| apple.is_on_board(game.size));
    let changes_play = |deviation: &Deviation| {
        matches!(
            deviation.variation,
            Variation::Misreads(_) | Variation::Plays(_)
        )
    };
    let course = if deviations.iter().any(changes_play) {
        simulate::watch(
            &read,
            |is_after| twists(deviations, is_after),
            |moment| may_crash |= !moment.head.is_on_board(game.size),
        )
    } else {
        Some(*right)
    };
    let Some(course) = course else {
        return Prediction {
            effect: Effect::Dies,
            may_crash,
            loads: Vec::new(),
        };
    };

    let mut answer = course.seconds;
    let mut failure = None;
    let mut loads = Vec::new();
    for Deviation { variation, phase } in deviations {
        let is_in_phase = |second: &u32| phase.holds(*second > read.last_turn_second());
        let ends_in_phase = is_in_phase(&course.seconds);
        match variation {
            Variation::Prints(print) if ends_in_phase => {
                answer = (answer + print(&read, &course)).saturating_sub(course.seconds);
            }
            Variation::Crashes(when) if when(&read, &course).is_some_and(|at| is_in_phase(&at)) => {
                failure.get_or_insert(Effect::Dies);
            }
            Variation::CrashesDuring(when) if course.seconds > when(&read) => {
                failure.get_or_insert(Effect::Dies);
            }
            Variation::CrashesDuring(when) => may_crash |= course.seconds == when(&read),
            Variation::Derails(when) if when(&read, &course).is_some_and(|at| is_in_phase(&at)) => {
                failure = Some(Effect::Undefined);
            }
            Variation::Limits(load) if ends_in_phase => loads.push(load(&read, &course)),
            Variation::Limits(_) => loads.push(Prediction::NO_LOAD),
            _ => {}
        }
    }
    let effect = failure.unwrap_or_else(|| match answer == right.seconds {
        true => Effect::Harmless,
        false => Effect::Prints(printed(answer)),
    });
    Prediction {
        effect,
        may_crash,
        loads,
    }
}

/// Returns the first second in which the mistaken game departs from the right one.
pub fn first_matters(deviation: Deviation, game: &Game) -> Option<u32> {
    let (right, course) = simulate::history(game);
    match deviation.variation {
        Variation::Misreads(_) | Variation::Plays(_) => {
            let read = as_read(&[deviation], game);
            let wrong = simulate::moments(&read, |is_after| twists(&[deviation], is_after));
            let alike = right
                .iter()
                .zip(&wrong)
                .take_while(|(right, wrong)| right == wrong);
            Some(alike.count() as u32)
        }
        Variation::CrashesDuring(when) => Some(when(game)),
        Variation::Crashes(when) | Variation::Derails(when) => when(game, &course),
        Variation::Prints(_) | Variation::Limits(_) => None,
    }
}

fn as_read<'a>(deviations: &[Deviation], game: &'a Game) -> Cow<'a, Game> {
    let mut read = Cow::Borrowed(game);
    for deviation in deviations {
        if let Variation::Misreads(misread) = deviation.variation {
            misread(read.to_mut());
        }
    }
    read
}

fn twists(deviations: &[Deviation], is_after_last_turn: bool) -> Twists {
    let mut twists = BY_THE_RULES;
    for (place, deviation) in twists.iter_mut().zip(deviations) {
        if let Variation::Plays(twist) = deviation.variation
            && deviation.phase.holds(is_after_last_turn)
        {
            *place = twist;
        }
    }
    twists
}
