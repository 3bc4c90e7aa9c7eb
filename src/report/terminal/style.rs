//! The colours of the terminal.

use anstyle::{AnsiColor, Style};

use crate::base::styled::Tone;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_tone(tone: Tone) -> Style {
    let (expected, actual) = (AnsiColor::Green.on_default(), AnsiColor::Red.on_default());
    match tone {
        Tone::Plain => Style::new(),
        Tone::Faint => FAINT,
        Tone::Hint => HINT,
        Tone::Subject => GOOD,
        Tone::Target => AnsiColor::Yellow.on_default(),
        Tone::Alarm => BAD,
        Tone::Expected => expected,
        Tone::ExpectedChange => expected.bold().underline(),
        Tone::Actual => actual,
        Tone::ActualChange => actual.bold().underline(),
    }
}
