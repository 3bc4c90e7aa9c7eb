//! All that differs between systems in how programs are built.

/// The first of these that gives a working program is used. A static program starts in half the
/// time, and gold links it in half the time, but some C libraries have no threads then.
pub const LINKING_FLAGS: &[&str] = cfg_select! {
    target_os = "macos" => &[],
    all(target_os = "linux", target_arch = "x86_64") => &["-static -pipe -fuse-ld=gold", "-static", "-pthread"],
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

/// Elsewhere `g++` may be Clang under another name, or no header can be made in the background.
pub const PRECOMPILES_HEADERS: bool = cfg!(target_os = "linux");

/// On Windows, the `python` on PATH is often a launcher that does not look like one.
pub const HIDES_PYTHON: bool = cfg!(windows);

/// This parts the entries of a search path.
pub const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };
