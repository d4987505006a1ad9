//! The text of a log as it arrives: from a file, a pipe or a serial port.
//!
//! A source that may keep its reader waiting is read by a thread of its own. So the reader learns
//! four times a second that it could do something else, such as save its work or stop.

mod decode;
mod records;
#[cfg(feature = "serial")]
mod serial;
mod wav;

use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::file;
pub(super) use decode::text;

/// The time between two pauses of a live stream.
const PAUSE_EVERY: Duration = Duration::from_millis(250);
const CHUNK_BYTES: usize = 1 << 16;
/// ASCII's mark for data that is in error. A source puts it into a line that it knows to be torn,
/// since half a number would pass for a reading.
pub(super) const CANCEL: u8 = 0x18;

/// What a stream's source has found out, beside its text.
#[derive(Debug, Default)]
pub(crate) struct Status {
    /// That of a WAV file, or else 0.
    sample_rate: AtomicU32,
    /// How often a serial port has been lost or has come back. It is odd while the port is away.
    connection_changes: AtomicU64,
}

impl Status {
    pub(crate) fn sample_rate(&self) -> Option<f64> {
        Some(self.sample_rate.load(Relaxed)).filter(|&rate| rate > 0).map(f64::from)
    }

    pub(crate) fn connection_changes(&self) -> u64 {
        self.connection_changes.load(Relaxed)
    }
}

/// The text of a log, in UTF-8.
///
/// A live stream pauses four times a second: a read then fails with [`ErrorKind::WouldBlock`], and
/// may be tried again.
pub struct Stream {
    name: String,
    source: Source,
    status: Arc<Status>,
}

enum Source {
    File(Box<dyn Read + Send>),
    Live(Live),
}

struct Live {
    chunks: mpsc::Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// When the next pause is due. The clock starts with the first text.
    pause: Option<Instant>,
}

impl Stream {
    /// Opens a file, or standard input for `-`. It may be UTF-16, gzip or WAV.
    pub fn open(path: &Path) -> Result<Self, file::Error> {
        let (name, status) = (file::name(path), Arc::<Status>::default());
        let (path, shared) = (path.to_owned(), status.clone());
        if !file::is_regular(&path) {
            // Opening a pipe waits for its writer.
            return Ok(Self::spawn(name, status, move || {
                decode::table(file::open_bytes(&path)?, &shared)
            }));
        }
        let open = || decode::table(file::open_bytes(&path)?, &shared);
        let source = Source::File(open().map_err(|cause| file::Error::read(&path, cause))?);
        Ok(Self { name, source, status })
    }

    /// Reads from a source that blocks while it has nothing new, such as a socket.
    pub fn live(source: impl Read + Send + 'static, name: impl Into<String>) -> Self {
        let status = Arc::<Status>::default();
        let shared = status.clone();
        Self::spawn(name.into(), status, move || decode::table(Box::new(source), &shared))
    }

    /// Reads a board's serial port. If the port goes away, as it does when some boards are reset,
    /// it has `patience` to come back.
    #[cfg(feature = "serial")]
    pub fn serial(port: &str, baud: u32, patience: Duration) -> Result<Self, file::Error> {
        let status = Arc::<Status>::default();
        let board = serial::Board::open(port, baud, patience, Arc::downgrade(&status));
        let board = board.map_err(|cause| file::Error::Read { name: port.into(), cause })?;
        Ok(Self::spawn(port.into(), status, || Ok(Box::new(board))))
    }

    fn spawn(
        name: String,
        status: Arc<Status>,
        open: impl FnOnce() -> io::Result<Box<dyn Read + Send>> + Send + 'static,
    ) -> Self {
        let (sender, chunks) = mpsc::sync_channel(4);
        thread::spawn(move || {
            let forward = || {
                let (mut source, mut buffer) = (open()?, vec![0; CHUNK_BYTES]);
                loop {
                    match source.read(&mut buffer) {
                        Err(error) if error.kind() == ErrorKind::Interrupted => {}
                        Err(error) => return Err(error),
                        Ok(length)
                            if length > 0 && sender.send(Ok(buffer[..length].to_vec())).is_ok() => {
                        }
                        Ok(_) => return Ok(()),
                    }
                }
            };
            // The kinds that a stream gives a meaning of its own must not come from its source.
            forward().or_else(|error| sender.send(Err(io::Error::other(error))))
        });
        let source = Source::Live(Live { chunks, chunk: Cursor::default(), pause: None });
        Self { name, source, status }
    }

    /// What messages call the stream.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether it may have no end.
    pub fn is_live(&self) -> bool {
        matches!(self.source, Source::Live(_))
    }

    pub(crate) fn status(&self) -> Arc<Status> {
        self.status.clone()
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.source {
            Source::File(file) => file.read(buffer),
            Source::Live(live) => live.read(buffer),
        }
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let left =
                self.pause.map_or(PAUSE_EVERY, |due| due.saturating_duration_since(Instant::now()));
            match (!left.is_zero()).then(|| self.chunks.recv_timeout(left)) {
                Some(Ok(chunk)) => self.chunk = Cursor::new(chunk?),
                Some(Err(mpsc::RecvTimeoutError::Disconnected)) => return Ok(0),
                _ => {
                    self.pause = self.pause.map(|_| Instant::now() + PAUSE_EVERY);
                    return Err(ErrorKind::WouldBlock.into());
                }
            }
            self.pause.get_or_insert_with(|| Instant::now() + PAUSE_EVERY);
        }
        self.chunk.read(buffer)
    }
}
