//! A bootloader's console on the UART, with a planted bug for `learnlet diff` to find.
//!
//! `examples/bootloader.dot` is the intended protocol: a second wrong key in a row locks the
//! console until the next reset.

#![no_std]
#![no_main]

use learnlet_firmware::board::Uart;

learnlet_firmware::main!(main);

const ALLOWED_FAILURES: u8 = 1;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    Greeted,
    Open,
    Locked,
}

#[derive(Default)]
struct Console {
    phase: Phase,
    failures: u8,
}

impl Console {
    fn answer(&mut self, command: &[u8]) -> &'static str {
        let (phase, failures, answer) = match (self.phase, command) {
            (_, b"reset") => (Phase::Idle, 0, "BOOT"),
            (Phase::Locked, _) => return "LOCKED",
            // The bug: a greeting forgives earlier failures, so keys can be tried for ever.
            (_, b"hello") => (Phase::Greeted, 0, "READY"),
            (Phase::Greeted, b"key") => (Phase::Open, 0, "OK"),
            (Phase::Greeted, b"badkey") if self.failures < ALLOWED_FAILURES => {
                (Phase::Greeted, self.failures + 1, "DENIED")
            }
            (Phase::Greeted, b"badkey") => (Phase::Locked, 0, "LOCKED"),
            (Phase::Open, b"write") => return "OK",
            _ => return "ERROR",
        };
        *self = Self { phase, failures };
        answer
    }
}

fn main() {
    let (mut uart, mut console) = (Uart::open(), Console::default());
    let mut line = heapless::Vec::<u8, 16>::new();
    loop {
        match uart.read() {
            b'\n' => {
                uart.write(console.answer(line.trim_ascii()).as_bytes());
                uart.write(b"\r\n");
                line.clear();
            }
            // A line that is cut short here is longer than any command, and stays unknown.
            byte => _ = line.push(byte),
        }
    }
}
