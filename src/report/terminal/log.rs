//! The debug log, which `CASECHECK_LOG` turns on.

use std::io;

use tracing::Level;
use tracing_subscriber::fmt::time::Uptime;

use super::console::{Console, Stream};

pub fn start_if_asked(console: Console) {
    let setting = std::env::var_os("CASECHECK_LOG").unwrap_or_default();
    if setting.is_empty() || setting == "0" {
        return;
    }
    let console = Console {
        stream: Stream::Errors,
        ..console
    };
    tracing_subscriber::fmt()
        .with_max_level(Level::DEBUG)
        .with_timer(Uptime::default())
        .with_target(false)
        .with_writer(move || LogWriter(console))
        .init();
}

/// Entries hold users' names and commands, so each is escaped like any other line on the console.
struct LogWriter(Console);

impl io::Write for LogWriter {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.0.say(String::from_utf8_lossy(entry).trim());
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
