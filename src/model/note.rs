//! What the user should know although it changes no result. What could change one is an omission.

use std::collections::BTreeSet;
use std::fmt;

use parking_lot::Mutex;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// A short name that stays the same when the words change.
    code: &'static str,
    message: String,
    /// What the user can do about it.
    help: Option<String>,
}

impl Note {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            help: None,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

/// Reports store a note in these words.
impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(formatter, "; {help}")?;
        }
        write!(formatter, " [{}]", self.code)
    }
}

/// Collects the notes of one command, each once and in the same order at any `--jobs`.
///
/// No note can be lost: those that nobody has taken are shown when this is dropped.
pub struct Notes {
    pending: Mutex<BTreeSet<Note>>,
    show: Box<dyn Fn(&Note) + Send + Sync>,
}

impl Notes {
    pub fn shown_by(show: impl Fn(&Note) + Send + Sync + 'static) -> Self {
        Self {
            pending: Mutex::default(),
            show: Box::new(show),
        }
    }

    /// Discards its notes. For a trial pass whose notes the real work gives again.
    pub fn unshown() -> Self {
        Self::shown_by(|_| {})
    }

    pub fn add(&self, note: Note) {
        self.pending.lock().insert(note);
    }

    pub fn add_all(&self, notes: &[Note]) {
        self.pending.lock().extend(notes.iter().cloned());
    }

    /// Hands over the notes so far, in words, for a report.
    #[must_use = "the caller must now show them"]
    pub fn take(&self) -> Vec<String> {
        let notes = std::mem::take(&mut *self.pending.lock());
        notes.iter().map(Note::to_string).collect()
    }

    pub fn show_now(&self) {
        let notes = std::mem::take(&mut *self.pending.lock());
        notes.iter().for_each(&self.show);
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        self.show_now();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn each_note_is_either_taken_or_shown_and_only_once() {
        let shown = Arc::new(Mutex::new(Vec::new()));
        let screen = shown.clone();
        let notes = Notes::shown_by(move |note| screen.lock().push(note.clone()));
        notes.add(Note::new("first", "it is so").with_help("do this"));
        assert_eq!(notes.take(), ["it is so; do this [first]"]);
        notes.add(Note::new("second", ""));
        notes.add(Note::new("second", ""));
        drop(notes);
        assert_eq!(*shown.lock(), [Note::new("second", "")]);
    }
}
