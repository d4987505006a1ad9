//! Learns, saves to the micro:bit's flash and resets, until every page has been erased and reused.
//! Then it writes a dump of that flash to the file that its argument names.

#![no_std]
#![no_main]

learnlet_firmware::main!(main);

/// Only the micro:bit has emulated flash; the other boards' processors have atomics.
#[cfg(target_has_atomic = "32")]
fn main() {}

#[cfg(not(target_has_atomic = "32"))]
fn main() {
    use learnlet_core::detector::{Config, Group};
    use learnlet_firmware::board::{self, Flash};
    use learnlet_firmware::sensor::SimulatedPump;
    use learnlet_firmware::{host, keep, measure};
    use static_cell::ConstStaticCell;

    /// The stack and the instructions that `work` takes.
    fn cost<T>(work: impl FnOnce() -> T) -> (T, (usize, u32)) {
        let ((result, instructions), stack) = measure::stack(|| measure::instructions(work));
        (result, (stack, instructions))
    }

    static GROUP: ConstStaticCell<Group<3>> = ConstStaticCell::new(Group::new(Config::DEFAULT));
    let group = GROUP.take();
    let (restored, restoring) = cost(|| keep::restore(&mut group.channels));
    defmt::unwrap!(restored);
    let readings = group.channels[0].snapshot().readings();
    defmt::info!("boot: readings={}", readings);
    if readings >= 4000 {
        return host::with_argument(|path| host::Output::create(path).write(Flash.contents()));
    }
    let mut pump = SimulatedPump::new();
    for _ in 0..640 {
        group.push(pump.sample_healthy());
    }
    let (saved, saving) = cost(|| keep::save(&group.channels));
    defmt::unwrap!(saved);
    for (name, (stack, instructions)) in [("restoring", restoring), ("saving", saving)] {
        defmt::info!("{=str}: stack={} instructions={}", name, stack, instructions);
    }
    board::reset()
}
