//! macOS: process trees and their usage, from libproc.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use crate::exec::process::execution::UsageSample;

pub const MAXRSS_UNIT: i64 = 1;
pub const LARGEST_STACK: u64 = 65_520 << 10;

/// macOS cannot do this, so a descendant that leaves its group and loses its parent is out of
/// reach.
pub fn adopt_orphans() {}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let mut pids = [0; 1024];
    // SAFETY: the buffer is as many bytes long as the call is told.
    unsafe {
        libc::proc_listchildpids(
            parent.as_raw_pid(),
            pids.as_mut_ptr().cast(),
            size_of_val(&pids) as i32,
        )
    };
    pids.into_iter().map_while(Pid::from_raw).collect()
}

pub fn sample(processes: &[Pid]) -> UsageSample {
    let usages: Vec<_> = processes.iter().filter_map(|&pid| usage(pid)).collect();
    let ticks = usages
        .iter()
        .map(|usage| usage.ri_user_time + usage.ri_system_time)
        .sum();
    UsageSample {
        cpu: duration(ticks),
        memory: usages
            .iter()
            .map(|usage| usage.ri_resident_size)
            .max()
            .unwrap_or(0),
        wants_cpu: false,
    }
}

fn usage(pid: Pid) -> Option<libc::rusage_info_v2> {
    // SAFETY: the structure is plain integers, for which zero is valid, and is the one that V2
    // fills.
    unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        (libc::proc_pid_rusage(
            pid.as_raw_pid(),
            libc::RUSAGE_INFO_V2,
            (&raw mut usage).cast(),
        ) == 0)
            .then_some(usage)
    }
}

/// Times are in the machine's ticks, which are nanoseconds only on Intel.
#[allow(deprecated, reason = "libc points to another crate for this one call")]
fn duration(ticks: u64) -> Duration {
    let mut scale = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a live structure of the type that the call fills.
    unsafe { libc::mach_timebase_info(&mut scale) };
    Duration::from_nanos(ticks * u64::from(scale.numer) / u64::from(scale.denom))
}

/// The system widens a pipe by itself.
pub fn widen(_pipe: &File) {}
