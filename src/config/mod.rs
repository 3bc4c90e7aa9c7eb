//! One layer of settings, as it is written in flags or in `casecheck.toml`.

mod file;
mod language;
mod one_or_more;
mod settings;
mod units;

pub use file::{FILE_NAME, read};
pub use language::{Allowance, Extra, Language};
pub use settings::{ProblemChoice, ProtocolName, Settings, Warning};
pub use units::{Bound, FileName, Size, Time};
