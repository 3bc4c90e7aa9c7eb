//! Which verdict a run gets when several apply: OLE, then MLE, TLE and RE. The output comes last.

use bstr::ByteSlice;

use super::ruling::{Feedback, Judgement, Ruling};
use crate::base::limits::Limits;
use crate::base::text::phrase::{duration, mebibytes};
use crate::base::verdict::Verdict;
use crate::exec::process::{Execution, Status, Stop, describe_status};

const JAVA_OUT_OF_MEMORY: &str = "java.lang.OutOfMemoryError";

/// Runtimes say in these words that their heap, which is sized from the limit, is used up.
const OUT_OF_MEMORY: [&str; 7] = [
    JAVA_OUT_OF_MEMORY,
    "JavaScript heap out of memory",
    "std::bad_alloc",
    "\nMemoryError",
    "memory allocation of",
    "runtime: out of memory",
    "AddressSanitizer: out-of-memory",
];

/// How a run failed, whatever it printed.
#[derive(Debug)]
pub struct RunFailure {
    pub verdict: Verdict,
    pub reason: String,
}

impl From<RunFailure> for Ruling {
    fn from(failure: RunFailure) -> Self {
        Self::new(failure.verdict, Feedback::Failure(failure.reason))
    }
}

/// Returns `None` if the run ended well and within its limits.
pub fn failure(run: &Execution, limits: Limits) -> Option<RunFailure> {
    let failure = |verdict, reason| Some(RunFailure { verdict, reason });
    if run.stop == Some(Stop::Output) {
        return Some(too_much_output(limits));
    }
    if let Some(used) = run.usage.memory.filter(|&used| used > limits.memory) {
        return failure(
            Verdict::Mle,
            format!(
                "used {}, over the limit of {}",
                mebibytes(used),
                mebibytes(limits.memory)
            ),
        );
    }
    if has_used_up_its_heap(run) {
        return failure(
            Verdict::Mle,
            format!(
                "ran out of memory under the limit of {}",
                mebibytes(limits.memory)
            ),
        );
    }
    if let Some(used) = run.usage.cpu.filter(|&used| used > limits.time) {
        let verb = if run.stop.is_some() {
            "stopped after"
        } else {
            "took"
        };
        return failure(
            Verdict::Tle,
            format!(
                "{verb} {} of CPU time; the limit is {}",
                duration(used),
                duration(limits.time)
            ),
        );
    }
    if let Some(stop) = run.stop {
        let doing = match stop {
            Stop::Wall { was_busy: true } => "with little CPU time between its waits",
            _ => "of sleeping or waiting",
        };
        return failure(
            Verdict::Tle,
            format!(
                "stopped after {} {doing}; the limit is {}",
                duration(run.usage.wall),
                duration(limits.time)
            ),
        );
    }
    if run.status != Status::SUCCESS {
        return failure(Verdict::Re, describe_status(run.status));
    }
    None
}

pub fn too_much_output(limits: Limits) -> RunFailure {
    RunFailure {
        verdict: Verdict::Ole,
        reason: format!(
            "printed more than the limit of {}",
            mebibytes(limits.output)
        ),
    }
}

fn has_used_up_its_heap(run: &Execution) -> bool {
    let errors = anstream::adapter::strip_bytes(&run.errors).into_vec();
    let says = |phrase| errors.contains_str(phrase);
    if run.status == Status::SUCCESS {
        // A JVM exits with 0 when the thread that died was not the main one.
        return says("Exception in thread \"") && says(JAVA_OUT_OF_MEMORY);
    }
    OUT_OF_MEMORY.into_iter().any(says)
}

/// Whether the load on the machine may have decided a time-out. That is so if the program ended by
/// itself, or was stopped while it was starved of CPU.
pub fn is_near_miss(judgement: &Judgement) -> bool {
    let is_close = |run: &Execution| matches!(run.stop, None | Some(Stop::Wall { was_busy: true }));
    judgement.verdict() == Verdict::Tle && judgement.execution.as_ref().is_some_and(is_close)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::base::limits::Usage;
    use Verdict::*;

    #[test]
    fn settles_each_combination() {
        let limits = Limits {
            time: Duration::from_secs(1),
            memory: 100,
            output: 100,
        };
        let (fine, killed, idle) = (
            Status::SUCCESS,
            Status::Signalled(9),
            Some(Stop::Wall { was_busy: false }),
        );
        for (status, stop, milliseconds, memory, errors, verdict) in [
            (fine, None, 1000, 100, "", None),
            (fine, None, 1, 1, "std::bad_alloc", None),
            (fine, None, 1001, 100, "", Some(Tle)),
            (fine, None, 1, 101, "", Some(Mle)),
            (fine, Some(Stop::Output), 1, 1, "", Some(Ole)),
            (Status::Exited(1), None, 1, 1, "", Some(Re)),
            (
                Status::Exited(1),
                None,
                1,
                1,
                "java.lang.OutOfMemoryError",
                Some(Mle),
            ),
            (Status::Exited(1), None, 1001, 1, "", Some(Tle)),
            (Status::Lost, None, 1, 1, "", Some(Re)),
            (killed, idle, 1, 1, "", Some(Tle)),
            (killed, Some(Stop::Time), 1500, 101, "", Some(Mle)),
            (killed, Some(Stop::Output), 1500, 101, "", Some(Ole)),
        ] {
            let usage = Usage {
                wall: Duration::ZERO,
                cpu: Some(Duration::from_millis(milliseconds)),
                memory: Some(memory),
            };
            let run = Execution {
                status,
                stop,
                usage,
                output: Default::default(),
                errors: errors.into(),
                all_errors: None,
                was_unwatched: false,
                was_confined: false,
            };
            assert_eq!(
                failure(&run, limits).map(|failure| failure.verdict),
                verdict,
                "{run:?}"
            );
        }
    }
}
