//! Byte streams to a system: a serial port or a TCP connection. For a program, see `process`.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

/// How long connecting or writing may take.
const PATIENCE: Duration = Duration::from_secs(5);

/// A two-way stream of bytes that never blocks for ever. An error says what the system did, so
/// that it reads on from "the system".
pub(super) trait Link {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Waits up to `timeout` for bytes. It may give none sooner.
    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize>;

    /// Starts the system afresh.
    fn reopen(&mut self) -> io::Result<()>;
}

fn lost(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("broke the connection ({cause})"))
}

/// Sorts the result of a read into bytes, a time-out and the end.
fn received(result: io::Result<usize>) -> io::Result<usize> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    match result {
        Ok(0) => Err(io::Error::other("closed the connection")),
        Err(error) if matches!(error.kind(), TimedOut | WouldBlock | Interrupted) => Ok(0),
        other => other.map_err(lost),
    }
}

#[cfg(feature = "serial")]
pub(super) fn serial(port: &str, baud: u32) -> io::Result<Box<dyn Link>> {
    Ok(Box::new(Serial(crate::serial::open(port, baud)?)))
}

#[cfg(not(feature = "serial"))]
pub(super) fn serial(_: &str, _: u32) -> io::Result<Box<dyn Link>> {
    Err(io::Error::other("this build has no serial ports; build it with the feature `serial`"))
}

#[cfg(feature = "serial")]
struct Serial(Box<dyn serialport::SerialPort>);

#[cfg(feature = "serial")]
impl Link for Serial {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.set_timeout(PATIENCE).map_err(lost)?;
        self.0.write_all(bytes).map_err(lost)
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.0.set_timeout(timeout).map_err(lost)?;
        received(self.0.read(buffer))
    }

    fn reopen(&mut self) -> io::Result<()> {
        Err(io::Error::other("a serial port needs a line that resets the device"))
    }
}

pub(super) struct Tcp {
    address: String,
    stream: Option<TcpStream>,
}

impl Tcp {
    /// Connects on the first [`Link::reopen`].
    pub(super) fn new(address: &str) -> Self {
        Self { address: address.into(), stream: None }
    }

    fn stream(&mut self) -> io::Result<&mut TcpStream> {
        self.stream.as_mut().ok_or_else(|| io::Error::other("is not connected"))
    }
}

impl Link for Tcp {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream()?.write_all(bytes).map_err(lost)
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let stream = self.stream()?;
        if timeout.is_zero() {
            stream.set_nonblocking(true)?;
            let result = stream.read(buffer);
            return stream.set_nonblocking(false).and(received(result));
        }
        stream.set_read_timeout(Some(timeout))?;
        received(stream.read(buffer))
    }

    fn reopen(&mut self) -> io::Result<()> {
        // The old connection goes first: the server may take only one at a time.
        self.stream = None;
        let mut stream = Err(io::Error::other("the name has no address"));
        for address in self.address.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let stream = self.stream.insert(stream?);
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))
    }
}
