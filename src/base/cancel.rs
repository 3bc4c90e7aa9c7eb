//! Asking work to stop: everything on Ctrl-C or SIGTERM, or one run when its cases change.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Asks all work to stop.
pub fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

#[derive(Clone, Debug, Default)]
pub struct Cancel {
    requested: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    deadline: Option<Instant>,
}

impl Cancel {
    /// Returns a flag that follows this one, and can also be raised alone.
    pub fn child(&self) -> Self {
        Self {
            requested: Arc::default(),
            parent: Some(Arc::new(self.clone())),
            deadline: None,
        }
    }

    /// Returns a child that raises itself at that time.
    pub fn until(&self, deadline: Instant) -> Self {
        Self {
            deadline: Some(deadline),
            ..self.child()
        }
    }

    pub fn request(&self) {
        self.requested.store(true, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.requested.load(Relaxed)
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline)
            || self
                .parent
                .as_ref()
                .map_or_else(is_interrupted, |parent| parent.is_requested())
    }
}

/// The error of work that stopped because it was asked to.
#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}
