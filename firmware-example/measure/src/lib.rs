//! What the programs of the memory benchmark share.

#![no_std]

use learnlet_firmware::measure::Costs;

/// The budgets, in bytes.
pub const BUDGETS: [usize; 8] = [128, 256, 512, 1024, 2048, 4096, 8192, 16384];

/// Calls `work` with as many words as the largest budget has.
pub fn with_memory(work: impl FnOnce(&mut [u32])) {
    const WORDS: usize = BUDGETS[BUDGETS.len() - 1] / 4;
    if cfg!(target_has_atomic = "32") {
        return work(&mut [0; WORDS]);
    }
    // SAFETY: the micro:bit is linked for 16 KiB of RAM, and the runner gives it 16 more, cleared.
    work(unsafe { core::slice::from_raw_parts_mut(0x2000_4000 as *mut u32, WORDS) })
}

/// Logs what a learner reached in `ram` bytes, and at what cost.
pub fn report(ram: usize, quality: u32, costs: Costs, stack: usize) {
    let (mean, worst) = (costs.mean(), costs.worst());
    defmt::info!("ram={} quality={} mean={} worst={} stack={}", ram, quality, mean, worst, stack);
}
