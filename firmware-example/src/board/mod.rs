//! The little that differs between boards: a clock, a periodic interrupt and a UART.
//!
//! | Target | Board | Processor |
//! |---|---|---|
//! | `thumbv6m-none-eabi` | `microbit` | Cortex-M0, 16 KiB of RAM |
//! | `thumbv7em-none-eabihf` | `mps2-an386` | Cortex-M4F |
//! | `riscv32imac-unknown-none-elf` | `virt` | RV32IMAC |

#[cfg(target_arch = "arm")]
mod cortex;
#[cfg_attr(board = "microbit", path = "microbit/mod.rs")]
#[cfg_attr(board = "mps2", path = "mps2.rs")]
#[cfg_attr(board = "virt", path = "virt.rs")]
mod this;

use core::cell::Cell;

use critical_section::Mutex;

pub use this::*;

static ON_TIMER: Mutex<Cell<fn()>> = Mutex::new(Cell::new(|| ()));

/// Calls `handler` from a timer interrupt, once in each period of up to 65,535 µs.
pub fn every(microseconds: u16, handler: fn()) {
    critical_section::with(|section| ON_TIMER.borrow(section).set(handler));
    start_timer(microseconds.into());
}

fn on_timer() {
    critical_section::with(|section| ON_TIMER.borrow(section).get())();
}

/// The board's first serial port, at 115,200 baud.
pub struct Uart(());

impl Uart {
    /// Switches the port on.
    pub fn open() -> Self {
        open_uart();
        Self(())
    }

    /// Waits for a byte.
    pub fn read(&mut self) -> u8 {
        loop {
            if let Some(byte) = receive() {
                return byte;
            }
        }
    }

    /// Sends some bytes.
    pub fn write(&mut self, bytes: &[u8]) {
        bytes.iter().copied().for_each(send);
    }
}

/// A memory-mapped register, on a board that has no peripheral access crate.
#[cfg(not(board = "microbit"))]
struct Register<T>(*mut T);

#[cfg(not(board = "microbit"))]
impl<T> Register<T> {
    /// # Safety
    /// The board has a register of this width at `address`.
    const unsafe fn at(address: usize) -> Self {
        Self(address as *mut T)
    }

    fn read(self) -> T {
        // SAFETY: by the contract of `at`.
        unsafe { self.0.read_volatile() }
    }

    fn write(self, value: T) {
        // SAFETY: by the contract of `at`.
        unsafe { self.0.write_volatile(value) }
    }
}
