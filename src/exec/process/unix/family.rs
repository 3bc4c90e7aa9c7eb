//! Finds and ends the processes below one.

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::tree;

/// Lists parents before their children.
pub fn descendants(root: Pid) -> Vec<Pid> {
    let mut found = tree::children(root);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(tree::children(pid));
        next += 1;
    }
    found
}

/// Kills the groups that they lead too, which catches children born since they were listed.
pub fn kill(processes: &[Pid]) {
    for &pid in processes {
        let _ = kill_process_group(pid, Signal::KILL);
        let _ = kill_process(pid, Signal::KILL);
    }
}
