//! Shows a solution's output as if it had been run directly.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};

use crate::base::content::Form;
use crate::exec::process::Execution;

/// Writes what the solution printed to the same streams, byte for byte.
pub fn pass_on(run: &Execution) -> Result<()> {
    let mut output = LineTracker::new(io::stdout().lock());
    let written = run.output.write(&mut output, Form::Raw);
    match written.and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            return Err(error).context("cannot write to standard output");
        }
        _ => {}
    }
    let mut errors = LineTracker::new(io::stderr().lock());
    errors.is_in_line = output.is_in_line && io::stdout().is_terminal();
    if let Some(all) = &run.all_errors {
        let _ = all.write(&mut errors, Form::Raw);
    }
    // The closing line must start a line.
    if errors.is_in_line {
        let _ = errors.write_all(b"\n");
    }
    Ok(())
}

/// Remembers whether what was written last left a line open.
struct LineTracker<W> {
    inner: W,
    is_in_line: bool,
}

impl<W> LineTracker<W> {
    fn new(inner: W) -> Self {
        Self {
            inner,
            is_in_line: false,
        }
    }
}

impl<W: Write> Write for LineTracker<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        if let Some(&last) = bytes[..count].last() {
            self.is_in_line = last != b'\n';
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
