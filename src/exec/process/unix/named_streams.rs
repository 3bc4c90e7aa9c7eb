//! The standard streams of a run within a JVM, which cannot receive descriptors and opens them by name.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// They lie in the run's own folder, since a confined program can open nothing else.
pub const NAMES: [&str; 3] = [".stdin", ".stdout", ".stderr"];

/// Makes a copy of the input, and a pipe for each of the other two.
pub fn make(folder: &Path, mut input: File) -> io::Result<[File; 3]> {
    let [copy, output, errors] = NAMES.map(|name| folder.join(name));
    io::copy(&mut input, &mut File::create_new(copy)?)?;
    Ok([input, named_pipe(output)?, named_pipe(errors)?])
}

/// It is opened at both ends, so that opening it never waits for the other side.
fn named_pipe(path: PathBuf) -> io::Result<File> {
    let name = CString::new(path.clone().into_os_string().into_vec())?;
    // SAFETY: `name` ends in a zero byte and outlives the call.
    if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
        return Err(io::Error::last_os_error());
    }
    File::options().read(true).write(true).open(path)
}
