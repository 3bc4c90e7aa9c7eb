//! Any language that the settings add.

use crate::toolchain::driver::Driver;

pub struct Other;

impl Driver for Other {
    /// Nothing is known of what its tools can read, so the source stays as it was saved.
    fn decode(&self, saved: &[u8]) -> Vec<u8> {
        saved.to_vec()
    }
}
