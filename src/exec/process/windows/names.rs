//! Short names for files, which every program can be given.

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

/// Returns a path to the same file without spaces or letters beyond ASCII, as far as it exists and
/// its drive has short names. GCC, Java and C's `main` get their arguments in the system's code
/// page, which may lack the letters of a user's name.
pub fn plain_path(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        plain.push(part);
        let bytes = part.as_os_str().as_encoded_bytes();
        if !bytes.iter().all(u8::is_ascii_graphic)
            && let Some(name) = short_name(&plain)
        {
            plain.set_file_name(name);
        }
    }
    plain
}

fn short_name(path: &Path) -> Option<OsString> {
    let long: Vec<_> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; 1024];
    // SAFETY: `long` ends in a zero, and no more than the given length is written to `short`.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = PathBuf::from(OsString::from_wide(short.get(..length as usize)?));
    short.file_name().map(OsString::from)
}
