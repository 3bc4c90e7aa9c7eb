//! Passes on what a solution and an interactor say to each other, and keeps the end of it.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use bstr::ByteSlice;
use parking_lot::Mutex;

use crate::base::cancel::Cancel;
use crate::base::text::escape;

const KEPT_MESSAGES: usize = 12;
const KEPT_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

/// What one side said before the other spoke again.
struct Message {
    speaker: Speaker,
    bytes: Vec<u8>,
}

pub struct Relay {
    messages: Mutex<VecDeque<Message>>,
    /// The conversation last moved on at this moment.
    pub last_heard: Mutex<Instant>,
    /// Whether words of the solution's are waiting for the interactor to make room for them.
    has_backlog: AtomicBool,
    output_limit: u64,
    overflowed_at: OnceLock<Instant>,
}

impl Relay {
    pub fn new(output_limit: u64) -> Self {
        Self {
            messages: Mutex::default(),
            last_heard: Mutex::new(Instant::now()),
            has_backlog: AtomicBool::new(false),
            output_limit,
            overflowed_at: OnceLock::new(),
        }
    }

    /// Stops the solution with `dismissal` once it has said too much.
    pub fn pass_on_solution(&self, from: File, to: File, dismissal: &Cancel) {
        let mut listener = Some(to);
        let mut total = 0;
        self.listen(Speaker::Solution, from, |said| {
            self.mark();
            total += said.len() as u64;
            if total > self.output_limit {
                self.overflowed_at.get_or_init(Instant::now);
                return dismissal.request();
            }
            self.has_backlog.store(true, Relaxed);
            tell(&mut listener, said);
            self.has_backlog.store(false, Relaxed);
        });
    }

    /// Hands `to` back, unless the solution has closed it.
    pub fn pass_on_interactor(&self, from: File, to: File) -> Option<File> {
        let mut listener = Some(to);
        self.listen(Speaker::Interactor, from, |said| {
            // Replies to a solution that has run far ahead are no conversation.
            if !self.has_backlog.load(Relaxed) {
                self.mark();
            }
            tell(&mut listener, said);
        });
        listener
    }

    fn listen(&self, speaker: Speaker, mut from: File, mut take: impl FnMut(&[u8])) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            self.add(speaker, &buffer[..length]);
            take(&buffer[..length]);
        }
    }

    fn add(&self, speaker: Speaker, said: &[u8]) {
        let mut messages = self.messages.lock();
        let earlier = messages.pop_back_if(|last| last.speaker == speaker);
        let mut bytes = earlier.map(|message| message.bytes).unwrap_or_default();
        bytes.extend_from_slice(said);
        bytes.drain(..escape::boundary(&bytes, bytes.len().saturating_sub(KEPT_BYTES)));
        messages.push_back(Message { speaker, bytes });
        if messages.len() > KEPT_MESSAGES {
            messages.pop_front();
        }
    }

    pub fn mark(&self) {
        *self.last_heard.lock() = Instant::now();
    }

    pub fn overflowed_at(&self) -> Option<Instant> {
        self.overflowed_at.get().copied()
    }

    /// Whether the interactor has queries left to read, or was still replying after `moment`.
    pub fn is_interactor_behind(&self, moment: Instant) -> bool {
        self.has_backlog.load(Relaxed)
            || self.overflowed_at().is_some()
            || *self.last_heard.lock() > moment
    }

    pub fn last_lines(&self) -> Vec<String> {
        let mut text = String::new();
        for message in self.messages.lock().iter() {
            let name = match message.speaker {
                Speaker::Solution => "solution   >",
                Speaker::Interactor => "interactor <",
            };
            for line in message.bytes.lines() {
                text += &format!("{name} {}\n", escape::shortened(line, 120));
            }
        }
        escape::last_lines(text.as_bytes(), KEPT_MESSAGES)
    }
}

/// Once the listener has gone, the rest is dropped.
fn tell(listener: &mut Option<File>, said: &[u8]) {
    listener.take_if(|listener| listener.write_all(said).is_err());
}
