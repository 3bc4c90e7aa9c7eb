//! The worker threads, each with its own means to run programs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::base::cancel::{Cancel, Cancelled};
use crate::exec::process::{Machine, Worker};

#[derive(Clone)]
pub struct Pool {
    threads: Arc<rayon::ThreadPool>,
    workers: Arc<[Mutex<Worker>]>,
    pub cancel: Cancel,
}

impl Pool {
    pub fn new(jobs: usize, cancel: Cancel) -> Result<Self> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let threads =
            threads.with_context(|| format!("cannot start {jobs} threads; lower --jobs"))?;
        let machine = Machine::new(jobs);
        let workers = (0..threads.current_num_threads())
            .map(|_| Mutex::new(Worker::new(machine.clone())))
            .collect();
        Ok(Self {
            threads: Arc::new(threads),
            workers,
            cancel,
        })
    }

    /// Returns the same workers, for work that is stopped after this long, even in the middle of a run.
    pub fn for_at_most(&self, time: Duration) -> Self {
        Self {
            cancel: self.cancel.until(Instant::now() + time),
            ..self.clone()
        }
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// Runs `work` with these threads serving any parallel iterator in it.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.threads.install(work)
    }

    pub fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        self.at_worker(&self.cancel, work)
    }

    fn at_worker<T>(&self, cancel: &Cancel, work: impl FnOnce(&mut Worker) -> T) -> T {
        let worker = &self.workers[self.threads.current_thread_index().unwrap_or(0)];
        let mut worker = worker.lock();
        worker.cancel.clone_from(cancel);
        work(&mut worker)
    }

    pub fn on_each_worker(&self, cancel: &Cancel, work: impl Fn(&mut Worker) + Sync) {
        self.threads.broadcast(|_| self.at_worker(cancel, &work));
    }

    /// Returns the results for each index below `count`, in order, or the first error.
    pub fn map<T: Send>(
        &self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let each = |index| {
            if self.cancel.is_requested() {
                Err(Cancelled.into())
            } else {
                self.with_worker(|worker| work(worker, index))
            }
        };
        self.install(|| (0..count).into_par_iter().map(each).collect())
    }

    /// Finds the lowest index for which `work` finds something or fails, whatever the number of
    /// workers. No index is begun once `is_over` holds.
    pub fn find_first<T: Send>(
        &self,
        indices: Range<usize>,
        is_over: impl Fn() -> bool + Sync,
        work: impl Fn(&mut Worker, usize) -> Result<Option<T>> + Sync,
    ) -> Result<SearchEnd<T>> {
        let next = AtomicUsize::new(indices.start);
        let end = AtomicUsize::new(indices.end);
        let findings = Mutex::new(BTreeMap::new());
        self.on_each_worker(&self.cancel, |worker| {
            while !is_over() && !self.cancel.is_requested() {
                let index = next.fetch_add(1, Relaxed);
                if index >= end.load(Relaxed) {
                    return;
                }
                if let Some(finding) = work(worker, index).transpose() {
                    end.fetch_min(index, Relaxed);
                    findings.lock().insert(index, finding);
                }
            }
        });
        match findings.into_inner().pop_first() {
            Some((index, Ok(found))) => Ok(SearchEnd::Found { index, found }),
            Some((_, Err(error))) if !error.is::<Cancelled>() => Err(error),
            _ => Ok(SearchEnd::Nothing),
        }
    }
}

pub enum SearchEnd<T> {
    Found { index: usize, found: T },
    Nothing,
}
