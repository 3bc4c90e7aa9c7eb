//! Which differences in spacing are forgiven.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    // Forgives blanks at line ends, CRLF, and blank lines at the end.
    #[default]
    Lines,
    // Forgives all spacing.
    Tokens,
    /// Forgives all spacing within a line, as CMS does.
    #[value(skip)]
    #[serde(skip)]
    TokensByLine,
    // Forgives no spacing.
    Exact,
}
