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
    use learnlet_core::density::Detector;
    use learnlet_firmware::board::{self, Flash};
    use learnlet_firmware::sensor::SimulatedPump;
    use learnlet_firmware::{host, keep};

    let mut detectors: [Detector; 3] = Default::default();
    defmt::unwrap!(keep::restore(&mut detectors));
    let readings = detectors[0].snapshot().readings();
    defmt::info!("boot: readings={}", readings);
    if readings >= 4000 {
        return host::with_argument(|path| host::write(path, Flash.contents()));
    }
    let mut pump = SimulatedPump::new();
    for _ in 0..640 {
        for (detector, reading) in detectors.iter_mut().zip(pump.sample_healthy()) {
            detector.push(reading);
        }
    }
    defmt::unwrap!(keep::save(&detectors));
    board::reset()
}
