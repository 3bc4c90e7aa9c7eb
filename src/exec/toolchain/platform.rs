//! All that differs between systems in how programs are built.

use std::fs::Metadata;
use std::time::SystemTime;

/// The first of these that gives a working program is used. A static program starts in half the
/// time, and gold links it in half the time, but some C libraries have no threads then.
pub const LINKING_FLAGS: &[&str] = cfg_select! {
    target_os = "macos" => &[],
    all(target_os = "linux", target_arch = "x86_64") => &["-static -fuse-ld=gold", "-static", "-pthread"],
    _ => &["-static", "-pthread"],
};

/// Windows and macOS fix the main thread's stack when a program is linked.
pub const STACK_FLAG: Option<&str> = cfg_select! {
    windows => Some("-Wl,--stack,536870912"),
    target_os = "macos" => Some("-Wl,-stack_size,0x20000000"),
    _ => None,
};

/// rustc may use Microsoft's linker, which spells that flag in its own way.
pub const RUST_STACK_FLAG: Option<&str> = cfg_select! {
    target_env = "msvc" => Some("/STACK:536870912"),
    _ => STACK_FLAG,
};

/// Microsoft's linker takes none of the flags that `cc` passes on.
pub const RUST_LINKS_WITH_CC: bool = !cfg!(target_env = "msvc");

/// Elsewhere `g++` may be Clang under another name, or no header can be made in the background.
pub const PRECOMPILES_HEADERS: bool = cfg!(target_os = "linux");

/// On Windows, the `python` on PATH is often a launcher that does not look like one.
pub const HIDES_PYTHON: bool = cfg!(windows);

/// The separator of a search path's entries.
pub const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Returns the time of a file's last change. On Unix it is one that no program can set back.
pub fn last_change(metadata: &Metadata) -> SystemTime {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().max(0).unsigned_abs();
            SystemTime::UNIX_EPOCH + std::time::Duration::new(seconds, metadata.ctime_nsec() as u32)
        }
        _ => metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
    }
}

/// Tells apart files of one size and age, such as when a link is pointed at another.
pub fn file_number(metadata: &Metadata) -> u64 {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::ino(metadata),
        _ => std::os::windows::fs::MetadataExt::creation_time(metadata),
    }
}
