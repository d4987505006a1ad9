//! The core's device API behind opaque inputs, to be linked but never run.
//!
//! Each probe is an exported function, so the compiler knows nothing of its arguments. Linking one
//! alone shows how much flash it takes. The panic handler calls a function that does not exist, so
//! the link succeeds only if no input can reach a panic.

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

/// Shows that the check can fail.
#[unsafe(no_mangle)]
fn index_out_of_bounds(words: &[u32], index: usize) -> u32 {
    words[index]
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}
