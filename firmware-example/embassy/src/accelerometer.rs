//! A simulated accelerometer with a FIFO, on a motor that comes loose.

use core::cell::RefCell;

use critical_section::Mutex;
use heapless::Vec;
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

pub const AXES: [&str; 3] = ["x", "y", "z"];
/// 400 rows a second.
pub const PERIOD_MICROSECONDS: u16 = 2500;
const FIFO_ROWS: usize = 16;
const HEALTHY_ROWS: usize = 4000;
/// One turn of the motor, in thousandths of g.
const SINE: [i16; 12] = [0, 100, 173, 200, 173, 100, 0, -100, -173, -200, -173, -100];

/// What a full FIFO holds.
pub type Block = [[i16; 3]; FIFO_ROWS];

struct Accelerometer {
    row: usize,
    fifo: Vec<[i16; 3], FIFO_ROWS>,
    generator: Xoshiro128PlusPlus,
}

/// Takes a sample, and empties the FIFO if that fills it.
pub fn tick() -> Option<Block> {
    static CHIP: Mutex<RefCell<Option<Accelerometer>>> = Mutex::new(RefCell::new(None));
    critical_section::with(|section| {
        let mut chip = CHIP.borrow_ref_mut(section);
        let Accelerometer { row, fifo, generator } = chip.get_or_insert_with(|| Accelerometer {
            row: 0,
            fifo: Vec::new(),
            generator: Xoshiro128PlusPlus::seed_from_u64(1),
        });
        *row += 1;
        let (x, y) = (SINE[*row % 12], SINE[(*row + 3) % 12]);
        let z = 1000 + if *row > HEALTHY_ROWS { x } else { x / 4 };
        let mut noise = || generator.next_u32().count_ones() as i16 - 16;
        fifo.push([x, y, z].map(|axis| axis + 2 * noise())).ok()?;
        fifo.is_full().then(|| core::mem::take(fifo).into_array().ok())?
    })
}
