//! Linux: process trees and their usage, from `/proc`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid, set_child_subreaper};

use crate::exec::process::execution::UsageSample;

pub const MAXRSS_UNIT: i64 = 1024;
/// Each new thread reserves this much too, and the kernel refuses a reservation beyond all memory.
pub const LARGEST_STACK: u64 = 2 << 30;

/// Makes this process the parent of its descendants' orphans. It holds across exec.
pub fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

/// Returns a path that still works when the file has been replaced.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn nameless_file() -> io::Result<File> {
    memfd_create("input", MemfdFlags::CLOEXEC)
        .map(File::from)
        .or_else(|_| tempfile::tempfile())
}

/// Gives a pipe more room, so that its two ends wait for each other less often.
pub fn widen(pipe: &File) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

pub fn children(parent: Pid) -> Vec<Pid> {
    static KERNEL_LISTS_THEM: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let entries = |path: String| fs::read_dir(path).into_iter().flatten().flatten();
    let pid = |text: &str| Pid::from_raw(text.parse().ok()?);
    if !*KERNEL_LISTS_THEM {
        let all = entries("/proc".into()).filter_map(|entry| pid(entry.file_name().to_str()?));
        return all
            .filter(|&child| {
                Stat::of(child).is_some_and(|stat| stat.parent == parent.as_raw_pid() as u64)
            })
            .collect();
    }
    let lists = entries(format!("/proc/{parent}/task"))
        .flat_map(|task| fs::read_to_string(task.path().join("children")));
    lists
        .flat_map(|list| list.split_whitespace().filter_map(pid).collect::<Vec<_>>())
        .collect()
}

pub fn sample(processes: &[Pid]) -> UsageSample {
    let stats: Vec<_> = processes.iter().filter_map(|&pid| Stat::of(pid)).collect();
    let ticks: u64 = stats.iter().map(|stat| stat.ticks).sum();
    let resident = || stats.iter().map(|stat| stat.pages * page_size() as u64);
    let largest = resident().max().unwrap_or(0);
    // Forked processes share pages. Dividing those out is slow, so it is done only where it
    // matters.
    let memory = match resident().sum::<u64>() {
        total if total - largest < 8 << 20 => largest,
        _ => processes
            .iter()
            .filter_map(|&pid| proportional_size(pid))
            .sum::<u64>()
            .max(largest),
    };
    UsageSample {
        cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        memory,
        wants_cpu: stats.iter().any(|stat| stat.is_runnable)
            || stats.iter().any(Stat::has_runnable_thread),
    }
}

fn proportional_size(pid: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kibibytes = rollup
        .lines()
        .find_map(|line| line.strip_prefix("Pss:"))?
        .split_whitespace()
        .next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

struct Stat {
    pid: Pid,
    /// The state of its first thread alone.
    is_runnable: bool,
    threads: u64,
    parent: u64,
    /// Its own CPU time and that of the children it has reaped.
    ticks: u64,
    pages: u64,
}

impl Stat {
    fn of(pid: Pid) -> Option<Self> {
        Self::read(pid, format!("/proc/{pid}/stat").as_ref())
    }

    fn has_runnable_thread(&self) -> bool {
        let threads = || {
            fs::read_dir(format!("/proc/{}/task", self.pid))
                .into_iter()
                .flatten()
                .flatten()
        };
        self.threads > 1
            && threads()
                .filter_map(|thread| Self::read(self.pid, &thread.path().join("stat")))
                .any(|thread| thread.is_runnable)
    }

    fn read(pid: Pid, file: &Path) -> Option<Self> {
        let stat = fs::read(file).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The fields of proc_pid_stat(5), from the third: the second is a name that may hold
        // anything.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid,
            is_runnable: fields.first() == Some(&"R"),
            threads: field(20)?,
            parent: field(4)?,
            ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            pages: field(24)?,
        })
    }
}
