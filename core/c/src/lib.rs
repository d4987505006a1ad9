//! learnlet-core as a C library. `cbindgen.toml` holds the rules that all its functions share.

#![no_std]
#![allow(clippy::missing_safety_doc, reason = "the contract is stated once, atop learnlet.h")]

mod automata;
mod boundary;
mod config;
mod detector;
mod levels;
mod rules;
mod status;

/// The tests link every function and find no call to this.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
