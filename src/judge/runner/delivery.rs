//! Holds records back until all those before them have come, so that their order is the same at any
//! `--jobs`.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::cancel::Cancel;

struct Batch<T> {
    job: usize,
    /// The next batch starts at this position. A batch that was cut short has fewer records.
    end: usize,
    records: Vec<T>,
}

pub struct OrderedDelivery<'a, T, Deliver, IsLast> {
    deliver: Deliver,
    is_last: IsLast,
    /// Set once the last record has been delivered.
    cancel: &'a Cancel,
    /// The key is the position at which a batch starts, counted over all the jobs.
    waiting: BTreeMap<usize, Batch<T>>,
    next: usize,
    has_ended: bool,
}

impl<'a, T, Deliver: FnMut(usize, T), IsLast: Fn(&T) -> bool>
    OrderedDelivery<'a, T, Deliver, IsLast>
{
    pub fn new(deliver: Deliver, is_last: IsLast, cancel: &'a Cancel) -> Self {
        Self {
            deliver,
            is_last,
            cancel,
            waiting: BTreeMap::new(),
            next: 0,
            has_ended: false,
        }
    }

    pub fn submit(&mut self, job: usize, span: Range<usize>, records: Vec<T>) {
        if !span.is_empty() {
            self.waiting.insert(
                span.start,
                Batch {
                    job,
                    end: span.end,
                    records,
                },
            );
        }
        while let Some(batch) = self.waiting.remove(&self.next) {
            self.next = batch.end;
            self.pass_on(batch);
        }
    }

    /// After an interrupt, what ran is reported even if something before it did not.
    pub fn flush(mut self) {
        for batch in std::mem::take(&mut self.waiting).into_values() {
            self.pass_on(batch);
        }
    }

    fn pass_on(&mut self, batch: Batch<T>) {
        for record in batch.records {
            if self.has_ended {
                return;
            }
            self.has_ended = (self.is_last)(&record);
            (self.deliver)(batch.job, record);
            if self.has_ended {
                self.cancel.request();
            }
        }
    }
}
