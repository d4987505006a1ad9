//! What a piece of code costs, in instructions and in stack.
//!
//! The runner has QEMU advance its clock by 128 ns an instruction. Every board's timer ticks at
//! least twice in that time, so rounding gives the exact count. These are not cycles.

use core::hint::black_box;

use crate::board;

const NANOSECONDS_AN_INSTRUCTION: u64 = 128;
const PAINT: u32 = 0xC0FF_EE55;
const DEEPEST_STACK: usize = 64 * 1024;

/// Runs `work`, and counts its instructions, up to 10⁹.
///
/// The count includes the few instructions that fetch what the closure captures and store its
/// result. The call itself is taken off.
pub fn instructions<T>(work: impl FnOnce() -> T) -> (T, u32) {
    let (mut work, mut result) = (Some(work), None);
    let busy = elapsed(&mut || result = work.take().map(|work| work()));
    (defmt::unwrap!(result), busy - elapsed(&mut || ()))
}

/// Runs `work`, and finds how many bytes of stack it wrote to. Interrupts must be off.
pub fn stack<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let (mut work, mut result) = (Some(work), None);
    let depth = depth(&mut || result = work.take().map(|work| work()));
    (defmt::unwrap!(result), depth)
}

/// The mean and the worst of many counts of instructions.
#[derive(Clone, Copy, Default)]
pub struct Costs {
    total: u64,
    calls: u32,
    worst: u32,
}

impl Costs {
    /// Runs `work` and counts its instructions in. It may as well be called again, so nothing is
    /// spent on moving it or its result.
    pub fn record(&mut self, mut work: impl FnMut()) {
        let count = elapsed(&mut work) - elapsed(&mut || ());
        self.total += u64::from(count);
        self.calls += 1;
        self.worst = self.worst.max(count);
    }

    /// The mean count, rounded up.
    pub fn mean(&self) -> u32 {
        self.total.div_ceil(self.calls.max(1).into()) as u32
    }

    /// The largest count.
    pub fn worst(&self) -> u32 {
        self.worst
    }
}

#[inline(never)]
fn elapsed(work: &mut dyn FnMut()) -> u32 {
    let work = black_box(work);
    let start = board::ticks();
    work();
    let ticks = u64::from(board::ticks().wrapping_sub(start));
    let ticks_in_a_thousand = u64::from(board::TICKS_A_MICROSECOND) * NANOSECONDS_AN_INSTRUCTION;
    ((ticks * 1000 + ticks_in_a_thousand / 2) / ticks_in_a_thousand) as u32
}

#[inline(never)]
fn depth(work: &mut dyn FnMut()) -> usize {
    unsafe extern "C" {
        /// The end of the statics, towards which the stack grows.
        static __sheap: u32;
    }
    let top = board::stack_pointer();
    let bottom = (&raw const __sheap as usize).max(top - DEEPEST_STACK);
    let mut word = bottom as *mut u32;
    while (word as usize) < top {
        // SAFETY: the words between the statics and the stack pointer belong to nothing.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
    black_box(work)();
    word = bottom as *mut u32;
    // SAFETY: as above; every one of these words has been written.
    while (word as usize) < top && unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    defmt::assert!(word as usize > bottom, "the stack has overflowed");
    top - word as usize
}
