//! `--watch`: runs again whenever something that the run depends on changes.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use parking_lot::Mutex;

use super::session::RunSession;
use crate::base::cancel;
use crate::base::exit::ExitStatus;
use crate::base::files::paths;
use crate::discover::watcher::Watcher;

/// The files are looked at this often, or more seldom where that would take over a tenth of a core.
const PERIOD: Duration = Duration::from_millis(80);

pub fn watch(session: &mut RunSession) -> Result<ExitStatus> {
    let console = session.publisher.console;
    let reports = session.arguments.reports.paths();
    let reports = reports.map(|path| paths::absolute(path)).collect();
    let watcher = Arc::new(Mutex::new(Watcher::new(reports)));
    let shared = Arc::downgrade(&watcher);
    std::thread::spawn(move || {
        while let Some(watcher) = shared.upgrade() {
            let started = Instant::now();
            watcher.lock().look();
            std::thread::sleep(PERIOD.max(started.elapsed() * 10));
        }
    });
    loop {
        let started = SystemTime::now();
        let cancel = watcher.lock().begin_run();
        let status = session.run_once(cancel, |plan| watcher.lock().follow(plan, started))?;
        match status {
            _ if cancel::is_interrupted() => return Ok(ExitStatus::Interrupted),
            // No plan has ever been made, so there is nothing to wait for.
            Some(status) if !watcher.lock().has_plan() => return Ok(status),
            Some(_) => console.aside("watching for changes; Ctrl-C stops"),
            None => console.aside("changed: starting again"),
        }
        while !watcher.lock().has_settled_change() {
            if cancel::is_interrupted() {
                return Ok(ExitStatus::Interrupted);
            }
            std::thread::sleep(PERIOD / 4);
        }
        console.start_afresh();
    }
}
