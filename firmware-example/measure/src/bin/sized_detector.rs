//! What a detector of any shape costs. The host judges its quality, since their verdicts agree.
//!
//! The file holds the views, the bins, the length of a run, and then the readings of each run.

#![no_std]
#![no_main]

use core::hint::black_box;

use defmt::unwrap;
use learnlet_core::detector::{BorrowedDetector, Config, Shape};
use learnlet_firmware::host;
use learnlet_firmware::measure::{Costs, stack};

learnlet_firmware::main!(main);

const BATCH: usize = 200;

fn main() {
    measure::with_memory(|memory| {
        let (mut costs, mut deepest) = (Costs::default(), 0);
        let mut ram = 0;
        for counts_instructions in [true, false] {
            let (mut file, mut buffer) = (host::with_argument(host::Input::open), [0_i32; BATCH]);
            let &[views, bins, run] = file.read(&mut [0_u32; 3]) else {
                defmt::panic!("no header")
            };
            let shape = unwrap!(Shape::new(views as usize, bins as usize));
            ram = 4 * shape.words();
            'runs: loop {
                let mut detector =
                    unwrap!(BorrowedDetector::create(memory, Config::DEFAULT, shape));
                for _ in 0..run as usize / BATCH {
                    let batch = file.read(&mut buffer);
                    let mut push = |reading| _ = black_box(detector.push(reading));
                    match (batch.is_empty(), counts_instructions) {
                        (true, _) => break 'runs,
                        (_, true) => batch.iter().for_each(|&r| costs.record(|| push(r))),
                        (_, false) => {
                            deepest = deepest.max(stack(|| batch.iter().for_each(|&r| push(r))).1)
                        }
                    }
                }
            }
        }
        measure::report(ram, 0, costs, deepest);
    });
}
