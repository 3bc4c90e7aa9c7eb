//! Which verdict a run gets when several apply: OLE, then MLE, TLE and RE. The output comes last.

use bstr::ByteSlice;

use crate::limits::Limits;
use crate::process::{Execution, Status, Stop, describe_status};
use crate::text::phrase::{duration, mebibytes};
use crate::verdict::Verdict;

/// How runtimes say that their heap, which is sized from the limit, is used up.
const OUT_OF_MEMORY: [&str; 7] = [
    "java.lang.OutOfMemoryError",
    "JavaScript heap out of memory",
    "std::bad_alloc",
    "\nMemoryError",
    "memory allocation of",
    "runtime: out of memory",
    "AddressSanitizer: out-of-memory",
];

/// The verdict and its reason, unless the run ended well and within its limits.
pub fn failure(run: &Execution, limits: Limits) -> Option<(Verdict, String)> {
    let has_crashed = run.status != Status::SUCCESS;
    let says = |phrase: &&str| run.errors.contains_str(phrase);
    let (time, memory) = (|| duration(limits.time), || mebibytes(limits.memory));
    // A JVM exits with 0 when the thread that died was not the main one.
    let thread_died = || says(&"Exception in thread \"") && says(&OUT_OF_MEMORY[0]);
    Some(if run.stop == Some(Stop::Output) {
        (
            Verdict::Ole,
            format!(
                "printed more than the limit of {}",
                mebibytes(limits.output)
            ),
        )
    } else if let Some(used) = run.usage.memory.filter(|&used| used > limits.memory) {
        (
            Verdict::Mle,
            format!("used {}, over the limit of {}", mebibytes(used), memory()),
        )
    } else if (has_crashed && OUT_OF_MEMORY.iter().any(says)) || thread_died() {
        (
            Verdict::Mle,
            format!("ran out of memory under the limit of {}", memory()),
        )
    } else if let Some(used) = run.usage.cpu.filter(|&used| used > limits.time) {
        let verb = if run.stop.is_some() {
            "stopped after"
        } else {
            "took"
        };
        (
            Verdict::Tle,
            format!(
                "{verb} {} of CPU time; the limit is {}",
                duration(used),
                time()
            ),
        )
    } else if run.stop.is_some() {
        (
            Verdict::Tle,
            format!(
                "stopped after {} of sleeping or waiting; the limit is {}",
                duration(run.usage.wall),
                time()
            ),
        )
    } else if has_crashed {
        (Verdict::Re, describe_status(run.status))
    } else {
        return None;
    })
}

/// For a run that was over its time: whether it ended by itself, or was stopped while starved of CPU.
pub fn is_near_miss(run: &Execution) -> bool {
    matches!(run.stop, None | Some(Stop::Wall { was_busy: true }))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::limits::Usage;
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
            };
            assert_eq!(
                failure(&run, limits).map(|(verdict, _)| verdict),
                verdict,
                "{run:?}"
            );
        }
    }
}
