//! Measures code whose cost is known, and tries each service of the board.

#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use learnlet_firmware::board::{self, Uart};
use learnlet_firmware::host;
use learnlet_firmware::measure::{self, Costs};

learnlet_firmware::main!(main);

fn main() {
    host::with_argument(|argument| match argument {
        "" => calibrate(),
        "echo" => echo(),
        path => defmt::info!("read={=[u8]}", host::Input::open(path).read(&mut [0; 8])),
    });
}

fn calibrate() {
    let (short, long) = (idle::<1>(), idle::<1001>());
    defmt::info!("mean={} worst={}", long.mean() - short.mean(), long.worst() - short.mean());
    defmt::info!("stack={}", measure::stack(|| _ = black_box(&mut [0_u8; 400])).1);

    static INTERRUPTS: AtomicU32 = AtomicU32::new(0);
    let start = board::ticks();
    board::every(1000, || INTERRUPTS.store(INTERRUPTS.load(Relaxed) + 1, Relaxed));
    while INTERRUPTS.load(Relaxed) < 20 {}
    let microseconds = board::ticks().wrapping_sub(start) / board::TICKS_A_MICROSECOND;
    defmt::info!("milliseconds={}", (microseconds + 500) / 1000);
}

fn idle<const INSTRUCTIONS: usize>() -> Costs {
    let mut costs = Costs::default();
    for _ in 0..200 {
        // SAFETY: does nothing.
        costs.record(|| unsafe { asm!(".rept {}", "nop", ".endr", const INSTRUCTIONS) });
    }
    costs
}

fn echo() {
    let mut uart = Uart::open();
    loop {
        let byte = uart.read();
        uart.write(&[byte.to_ascii_uppercase()]);
    }
}
