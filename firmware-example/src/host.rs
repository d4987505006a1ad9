//! The host's command line and files, through semihosting.

use core::ffi::CStr;
use core::mem::MaybeUninit;
use core::ops::Range;

use semihosting::fs::File;
use semihosting::io::{Read, Write};
use semihosting::sys::arm_compat::sys_get_cmdline_uninit;

const LONGEST_ARGUMENT: usize = 512;
const LONGEST_LINE: usize = 512;

/// Ends the program, and QEMU with it. A real board has no host, and sleeps.
pub fn exit(code: i32) -> ! {
    if cfg!(feature = "hardware") {
        loop {
            crate::board::wait_for_interrupt();
        }
    }
    semihosting::process::exit(code)
}

/// A file of the host, written from start to end.
pub struct Output(File);

impl Output {
    /// Creates a file, or ends the program with a message.
    pub fn create(path: &str) -> Self {
        let file = with_terminated(path, |path| File::create(path).ok());
        Self(defmt::unwrap!(file, "cannot create {=str}", path))
    }

    /// Appends bytes.
    pub fn write(&mut self, bytes: &[u8]) {
        defmt::unwrap!(self.0.write_all(bytes).ok(), "cannot write the file");
    }
}

fn with_terminated<T>(path: &str, act: impl FnOnce(&CStr) -> Option<T>) -> Option<T> {
    let mut terminated = [0; LONGEST_ARGUMENT];
    terminated.iter_mut().zip(path.bytes()).for_each(|(slot, byte)| *slot = byte);
    act(CStr::from_bytes_until_nul(&terminated).ok()?)
}

/// Calls `read` with what follows `--` in `cargo run`, its words joined by spaces.
#[inline(never)]
pub fn with_argument<T>(read: impl FnOnce(&str) -> T) -> T {
    let mut buffer = [MaybeUninit::uninit(); LONGEST_ARGUMENT];
    let line = defmt::unwrap!(sys_get_cmdline_uninit(&mut buffer).ok(), "the argument is too long");
    let line = defmt::unwrap!(str::from_utf8(line).ok(), "the argument is not UTF-8");
    read(line.split_once(' ').map_or("", |(_program, argument)| argument))
}

/// A text file of the host, read a line at a time.
pub struct Lines {
    input: Input,
    buffer: [u8; LONGEST_LINE],
    unread: Range<usize>,
}

impl Lines {
    /// Opens a file, or ends the program with a message.
    pub fn open(path: &str) -> Self {
        Self { input: Input::open(path), buffer: [0; LONGEST_LINE], unread: 0..0 }
    }

    /// The next line, without its end.
    pub fn read(&mut self) -> Option<&str> {
        let length = |bytes: &[u8]| bytes.iter().position(|&byte| byte == b'\n');
        if length(&self.buffer[self.unread.clone()]).is_none() {
            let kept = self.unread.len();
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..kept + self.input.read(&mut self.buffer[kept..]).len();
        }
        let unread = Some(&self.buffer[self.unread.clone()]).filter(|unread| !unread.is_empty())?;
        let line = &unread[..length(unread).unwrap_or(unread.len())];
        defmt::assert!(line.len() < LONGEST_LINE, "a line is too long");
        self.unread.start = self.unread.end.min(self.unread.start + line.len() + 1);
        Some(defmt::unwrap!(str::from_utf8(line.trim_ascii_end()).ok(), "a line is not UTF-8"))
    }
}

/// A file of the host, read from start to end.
pub struct Input(File);

impl Input {
    /// Opens a file, or ends the program with a message.
    pub fn open(path: &str) -> Self {
        defmt::unwrap!(Self::try_open(path), "cannot open {=str}", path)
    }

    /// Opens a file, if there is one.
    pub fn try_open(path: &str) -> Option<Self> {
        with_terminated(path, |path| File::open(path).ok()).map(Self)
    }

    /// Reads bytes or little-endian words until `buffer` is full or the file ends.
    pub fn read<'b, T: bytemuck::Pod>(&mut self, buffer: &'b mut [T]) -> &'b [T] {
        let (bytes, mut filled) = (bytemuck::must_cast_slice_mut(buffer), 0);
        while filled < bytes.len() {
            match defmt::unwrap!(self.0.read(&mut bytes[filled..]).ok(), "cannot read the file") {
                0 => break,
                length => filled += length,
            }
        }
        &buffer[..filled / size_of::<T>()]
    }
}
