//! A description that is being guessed, in a form that is easy to change and to write out.

use std::fmt;

use crate::inputs::model::Format;
use crate::inputs::{notation, read};

#[derive(Clone, Default)]
pub struct Sketch {
    pub lines: Vec<Line>,
}

#[derive(Clone, Default)]
pub struct Line {
    /// Empty, `or`, or a heading such as `n lines:`.
    pub heading: String,
    pub slots: Vec<Slot>,
    pub conditions: Vec<String>,
}

/// Each slot is one variable of the description, in the same order.
#[derive(Clone, Default)]
pub struct Slot {
    pub name: String,
    pub length: Option<String>,
    /// While this is empty, any word will do.
    pub domain: String,
    pub adjectives: Vec<&'static str>,
    /// Whether it shares the domain and the adjectives of the next slot.
    pub is_paired: bool,
}

impl Sketch {
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.lines.iter().flat_map(|line| &line.slots)
    }

    /// Whether the number of some rows or elements depends on this name.
    pub fn counts_with(&self, name: &str) -> bool {
        let headings = self.lines.iter().map(|line| &line.heading);
        let mut counts = headings.chain(self.slots().flat_map(|slot| &slot.length));
        !name.is_empty()
            && counts.any(|count| {
                count
                    .split(|letter: char| !letter.is_alphanumeric())
                    .any(|word| word == name)
            })
    }

    /// Returns it as a description, if all the samples fit that.
    pub fn fitted(&self, samples: &[&[u8]]) -> Option<Format> {
        let format = notation::parse(&self.to_string()).ok()?;
        let fits = samples
            .iter()
            .all(|sample| read::fault(&format, sample).is_none());
        fits.then_some(format)
    }

    /// Returns the first of some customary letters that is free.
    pub fn new_name(&self, letters: &str, taken: &[Slot]) -> String {
        let numbered = (1..).map(|number| format!("{}{number}", &letters[..1]));
        let mut names = letters.chars().map(String::from).chain(numbered);
        names
            .find(|name| self.slots().chain(taken).all(|slot| slot.name != *name))
            .unwrap_or_default()
    }

    fn field(&self, slot: &Slot) -> String {
        let length = slot
            .length
            .as_ref()
            .map(|length| format!("[{length}]"))
            .unwrap_or_default();
        let domain = match slot.domain.as_str() {
            "" if self.counts_with(&slot.name) => "0..1e9",
            "" => "[!-~]{1,1e9}",
            domain => domain,
        };
        format!(
            "{}{length} {domain} {}",
            slot.name,
            slot.adjectives.join(" ")
        )
        .trim()
        .to_owned()
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for Line {
            heading,
            slots,
            conditions,
        } in &self.lines
        {
            let mut fields = String::new();
            for slot in slots {
                fields += &if slot.is_paired {
                    format!("{} ", slot.name)
                } else {
                    self.field(slot) + ", "
                };
            }
            let enclosed = |part: &String| match conditions.len() > 1 && part.contains(" or ") {
                true => format!("({part})"),
                false => part.clone(),
            };
            let condition = match &conditions[..] {
                [] => String::new(),
                _ => format!(
                    "where {}",
                    Vec::from_iter(conditions.iter().map(enclosed)).join(" and ")
                ),
            };
            let line = format!("{heading} {} {condition}", fields.trim_end_matches(", "));
            lines.push(line.trim().to_owned());
        }
        formatter.write_str(&lines.join("; "))
    }
}
