//! Go.

use crate::toolchain::driver::Driver;

pub struct Go;

impl Driver for Go {
    fn package_to_install(&self) -> Option<&'static str> {
        Some("Go (Debian: apt install golang-go)")
    }

    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        Some("Main.go".to_owned())
    }

    fn compiles_companions(&self) -> bool {
        true
    }
}
