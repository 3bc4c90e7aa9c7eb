//! Cases that lie inside another file, such as a zip.

mod mounting;
mod reading;
mod searching;

pub use mounting::{mount, open, zip_of};
pub use reading::is_zip;
pub use searching::{is_archive, may_hold_cases};
