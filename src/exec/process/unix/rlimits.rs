//! The limits that the kernel keeps: those that a program gets, and those that a shell imposes.

use rustix::process::Resource::{self, As, Core, Cpu, Data, Fsize, Stack};
use rustix::process::{Rlimit, getrlimit};

use super::tree;
use crate::base::limits::Limits;
use crate::exec::process::execution::ShellLimit;
use crate::exec::process::launch::{Launch, Serving};

const UNLIMITED: u64 = u64::MAX;

/// Returns each limit as it is wanted, or as near as the inherited hard limit allows.
pub fn for_launch(launch: &Launch) -> [(Resource, Rlimit); 6] {
    let cpu_seconds = match launch.invocation.serving {
        Some(Serving::Within) => UNLIMITED,
        _ => launch.cpu_seconds,
    };
    let wanted = [
        (Stack, launch.memory.min(tree::LARGEST_STACK)),
        (Cpu, cpu_seconds),
        (Core, 0),
        (Fsize, launch.file_size.unwrap_or(UNLIMITED)),
        (As, UNLIMITED),
        (Data, UNLIMITED),
    ];
    wanted.map(|(resource, amount)| {
        let maximum = getrlimit(resource).maximum;
        let amount = amount.min(maximum.unwrap_or(UNLIMITED));
        let current = (amount != UNLIMITED).then_some(amount);
        (resource, Rlimit { current, maximum })
    })
}

pub fn largest_stack() -> u64 {
    hard_limit(Stack).min(tree::LARGEST_STACK)
}

/// Lists the inherited limits that may stop a program before it reaches `limits`.
pub fn caps_below(limits: Limits) -> Vec<ShellLimit> {
    let stack = limits.memory.min(tree::LARGEST_STACK);
    // Runtimes reserve far more addresses than they use, so no limit on those is high enough.
    let needs = [
        (Stack, stack, "ulimit -Hs", "the stack"),
        (Cpu, limits.time.as_secs() + 1, "ulimit -Ht", "CPU time"),
        (Fsize, limits.output, "ulimit -Hf", "the size of files"),
        (As, UNLIMITED, "ulimit -Hv", "virtual memory"),
        (Data, UNLIMITED, "ulimit -Hd", "data memory"),
    ];
    let mut caps = Vec::new();
    for (kind, needed, command, resource) in needs {
        if hard_limit(kind) < needed {
            caps.push(ShellLimit { command, resource });
        }
    }
    caps
}

fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(UNLIMITED)
}
