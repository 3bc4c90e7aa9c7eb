//! One layer of settings, as it is written in flags or in `casecheck.toml`.

pub mod atcoder_tools;
mod choices;
mod dropped;
mod file;
mod keys;
mod language;
mod lints;
mod one_or_more;
mod provenance;
mod settings;
mod units;

pub use choices::{Allowed, ProblemChoice, ProtocolName, Warning};
pub use file::{FILE_NAME, SettingsFile, TITLE_MARK, read, read_users_file, users_file};
pub use language::{Allowance, Extra, Language, LanguageTable, LanguageTables};
pub use lints::{check_agreement, note_likely_mistakes};
pub use provenance::Provenance;
pub use settings::Settings;
pub use units::{Bound, FileName, Size, Time, Words};
