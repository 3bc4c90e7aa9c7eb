//! Cases that lie inside another file, such as a zip.

mod mounting;
mod reading;

pub use mounting::{mount, open, zip_of};
pub use reading::{is_archive, is_zip, may_hold_cases};
