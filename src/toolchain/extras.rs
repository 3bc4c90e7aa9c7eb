//! What solutions are built with, and a problem's other programs are not.

use std::env;

use anyhow::Result;

use super::anchoring;
use super::languages::Recipe;

#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// These are for C and C++, as they were typed.
    pub flags: Vec<String>,
}

impl Extras {
    pub(super) fn add_flags(&self, recipe: &mut Recipe) -> Result<()> {
        if ["c", "cpp"].contains(&recipe.name.as_str()) {
            recipe.add_flags(anchoring::arguments(&self.flags, &env::current_dir()?));
        }
        Ok(())
    }
}
