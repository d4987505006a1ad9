//! What the example programs share: three boards, a log, and a way to reach the host.
//!
//! A program is a function handed to [`main!`]. It logs through `defmt`, and QEMU exits with 0
//! when it returns, or with 1 when it panics or faults.

#![no_std]

pub mod board;
pub mod host;
#[cfg(board = "microbit")]
pub mod keep;
pub mod measure;
pub mod sensor;

#[cfg(feature = "hardware")]
use defmt_rtt as _;
#[cfg(not(feature = "hardware"))]
use defmt_semihosting as _;

/// Makes a `fn()` the program.
#[macro_export]
macro_rules! main {
    ($program:path) => {
        #[$crate::board::entry]
        fn entry() -> ! {
            $crate::board::start();
            $program();
            $crate::host::exit(0)
        }
    };
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    // Printing the message would link all of `core::fmt`; `defmt::panic!` has logged its own.
    if let Some(place) = info.location() {
        defmt::error!("panic at {=str}:{=u32}", place.file(), place.line());
    }
    host::exit(1)
}
