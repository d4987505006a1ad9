//! Standard output that cannot keep a watch from stopping.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use learnlet::Observer;

use crate::console::Console;
use crate::escape::Escaping;

/// After a signal, output that is not taken within this time is given up.
const PATIENCE: Duration = Duration::from_millis(500);

/// Writes through a thread. A reader that has stalled, as a pager does, then blocks only that
/// thread, and a signal still gets the model saved.
pub struct Outlet<'c> {
    console: &'c Console,
    chunks: mpsc::Sender<Vec<u8>>,
    results: mpsc::Receiver<io::Result<()>>,
    is_writing: bool,
}

impl<'c> Outlet<'c> {
    pub fn new(console: &'c Console, is_json: bool) -> Self {
        let ((chunks, inbox), (outbox, results)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let mut out = Escaping { is_json, ..console.stdout() };
        thread::spawn(move || {
            inbox
                .iter()
                .try_for_each(|chunk| outbox.send(out.write_all(&chunk).and_then(|()| out.flush())))
        });
        Self { console, chunks, results, is_writing: false }
    }
}

impl Write for Outlet<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.is_writing = self.chunks.send(bytes.into()).is_ok();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        while self.is_writing {
            match self.results.recv_timeout(PATIENCE) {
                Ok(result) => {
                    self.is_writing = false;
                    result?;
                }
                Err(RecvTimeoutError::Timeout) if !self.console.should_stop() => {}
                Err(_) => return Err(ErrorKind::BrokenPipe.into()),
            }
        }
        Ok(())
    }
}
