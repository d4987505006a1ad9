//! Opening a serial port, for logs and for systems alike.

use std::io;

use serialport::SerialPort;

/// Opens a port with 8 data bits, no parity and one stop bit.
pub(crate) fn open(port: &str, baud: u32) -> io::Result<Box<dyn SerialPort>> {
    // A pseudo-terminal on macOS refuses every speed, and 0 leaves the speed alone.
    let baud = if cfg!(target_os = "macos") && is_pseudo_terminal(port) { 0 } else { baud };
    // Many boards send nothing without DTR, which Windows does not set by itself.
    Ok(serialport::new(port, baud).dtr_on_open(true).open()?)
}

fn is_pseudo_terminal(port: &str) -> bool {
    std::fs::canonicalize(port).is_ok_and(|path| path.to_string_lossy().starts_with("/dev/ttys"))
}
