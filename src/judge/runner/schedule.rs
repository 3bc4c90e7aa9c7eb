//! Deals out work: the earliest solution that has something to do goes first. While it is being
//! built, other workers build or run the later ones.

use std::ops::Range;

use parking_lot::{Condvar, Mutex};

use crate::base::cancel::Cancel;

#[derive(Debug, PartialEq)]
pub enum Step {
    Build {
        job: usize,
    },
    /// The span holds positions in the job's list of cases.
    Judge {
        job: usize,
        span: Range<usize>,
    },
}

pub struct Workload {
    pub cases: usize,
    /// A worker claims this many cases at once.
    pub batch: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Unbuilt,
    Building,
    Built,
}

struct Progress {
    phase: Phase,
    unclaimed: Range<usize>,
    batch: usize,
}

/// All that decides the next step. It knows nothing of threads.
struct Queue {
    jobs: Vec<Progress>,
    /// The jobs that may still have work.
    open: Range<usize>,
}

#[derive(Debug, PartialEq)]
enum Next {
    Do(Step),
    /// All that is left waits for a build.
    Wait,
    Done,
}

impl Queue {
    fn claim(&mut self) -> Next {
        while !self.open.is_empty() && self.jobs[self.open.start].unclaimed.is_empty() {
            self.open.start += 1;
        }
        if self.open.is_empty() {
            return Next::Done;
        }
        for job in self.open.clone() {
            let Progress {
                phase,
                unclaimed,
                batch,
            } = &mut self.jobs[job];
            match phase {
                _ if Range::is_empty(unclaimed) => {}
                Phase::Building => {}
                Phase::Unbuilt => {
                    *phase = Phase::Building;
                    return Next::Do(Step::Build { job });
                }
                Phase::Built => {
                    let span = unclaimed.start..unclaimed.end.min(unclaimed.start + *batch);
                    unclaimed.start = span.end;
                    return Next::Do(Step::Judge { job, span });
                }
            }
        }
        Next::Wait
    }
}

pub struct Schedule {
    queue: Mutex<Queue>,
    changed: Condvar,
    first_positions: Vec<usize>,
}

impl Schedule {
    pub fn new(workloads: impl IntoIterator<Item = Workload>) -> Self {
        let mut jobs = Vec::new();
        let mut first_positions = Vec::new();
        let mut total = 0;
        for Workload { cases, batch } in workloads {
            jobs.push(Progress {
                phase: Phase::Unbuilt,
                unclaimed: 0..cases,
                batch,
            });
            first_positions.push(total);
            total += cases;
        }
        Self {
            queue: Mutex::new(Queue {
                open: 0..jobs.len(),
                jobs,
            }),
            changed: Condvar::new(),
            first_positions,
        }
    }

    /// Returns how many cases all the earlier jobs have.
    pub fn first_position(&self, job: usize) -> usize {
        self.first_positions[job]
    }

    /// Waits for a build if there is nothing else to do.
    pub fn next(&self, cancel: &Cancel) -> Option<Step> {
        let mut queue = self.queue.lock();
        while !cancel.is_requested() {
            match queue.claim() {
                Next::Do(step) => return Some(step),
                Next::Wait => self.changed.wait(&mut queue),
                Next::Done => break,
            }
        }
        None
    }

    pub fn mark_built(&self, job: usize) {
        self.queue.lock().jobs[job].phase = Phase::Built;
        self.changed.notify_all();
    }

    /// Gives up a job, and returns the positions that nobody had claimed.
    pub fn abandon(&self, job: usize) -> Range<usize> {
        let unclaimed = std::mem::take(&mut self.queue.lock().jobs[job].unclaimed);
        self.changed.notify_all();
        unclaimed
    }

    /// Deals out no more of this job or of later ones.
    pub fn close_from(&self, job: usize) {
        let open = &mut self.queue.lock().open;
        open.end = open.end.min(job).max(open.start);
        self.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a script, `built:1`, `abandon:1` and `close:1` are what happens to a job. Every other
    /// word is what the next worker to ask must be told.
    fn play(cases: &[usize], script: &str) {
        let schedule = Schedule::new(cases.iter().map(|&cases| Workload { cases, batch: 2 }));
        for word in script.split(' ') {
            match word
                .split_once(':')
                .map(|(event, job)| (event, job.parse().unwrap()))
            {
                Some(("built", job)) => schedule.mark_built(job),
                Some(("abandon", job)) => drop(schedule.abandon(job)),
                Some((_, job)) => schedule.close_from(job),
                None => {
                    let told = match schedule.queue.lock().claim() {
                        Next::Do(Step::Build { job }) => format!("build{job}"),
                        Next::Do(Step::Judge { job, span }) => format!("{job}[{span:?}]"),
                        other => format!("{other:?}").to_lowercase(),
                    };
                    assert_eq!(told, word, "in `{script}`");
                }
            }
        }
    }

    #[test]
    fn deals_out_the_earliest_work_that_can_be_done() {
        for (cases, script) in [
            (&[][..], "done"),
            (&[3], "build0 wait built:0 0[0..2] 0[2..3] done"),
            (&[0, 1], "build1 built:1 1[0..1] done"),
            (
                &[1, 4],
                "build0 build1 built:1 1[0..2] built:0 0[0..1] 1[2..4] done",
            ),
            (&[1, 1], "build0 build1 abandon:0 wait built:1 1[0..1] done"),
            (
                &[1, 4, 1],
                "build0 build1 built:1 1[0..2] close:1 wait built:0 0[0..1] done",
            ),
        ] {
            play(cases, script);
        }
    }
}
