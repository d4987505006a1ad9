//! The core's device API behind opaque inputs, to be linked but never run.
//!
//! Each probe is an exported function, so the compiler knows nothing of its arguments. Linking one
//! alone shows how much flash it takes. If the result has no call to a panic, no input can reach one.

#![no_std]

/// Exports each function as `probe_NAME`, and keeps its result alive.
macro_rules! probes {
    ($(fn $name:ident($($argument:ident: $type:ty),* $(,)?) $body:block)*) => {$(
        #[unsafe(export_name = concat!("probe_", stringify!($name)))]
        fn $name($($argument: $type),*) {
            #[allow(clippy::redundant_closure_call, reason = "lets the body use `?`")]
            core::hint::black_box((|| Some($body))());
        }
    )*};
}

mod automata;
mod boolean;
mod density;
mod model;
mod store;

/// Shows that the check can fail.
#[unsafe(no_mangle)]
fn index_out_of_bounds(words: &[u32], index: usize) -> u32 {
    words[index]
}

/// Shows that the check for a late poll hides no other panic beside it.
#[unsafe(no_mangle)]
fn panic_in_a_future(is_ready: bool) {
    let future = core::pin::pin!(async { assert!(core::hint::black_box(is_ready), "not ready") });
    embassy_futures::block_on(core::hint::black_box(future));
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    // If the message were unused, the compiler would merge every kind of panic into one function.
    core::hint::black_box(info.message());
    loop {}
}
