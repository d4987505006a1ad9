//! Where readings come from, and a simulated pump to take them from.

use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

/// A source of readings for several channels, in the device's own units, such as ADC counts.
pub trait Sensor<const CHANNELS: usize> {
    /// Samples every channel once. This is called from an interrupt, so it must not wait long.
    fn sample(&mut self) -> [i32; CHANNELS];
}

/// A pump that idles, runs and works hard in turn, with a current, a temperature and a vibration.
/// It is healthy for [`HEALTHY_ROWS`](Self::HEALTHY_ROWS), then meets one fault after another.
pub struct SimulatedPump {
    row: u32,
    generator: Xoshiro128PlusPlus,
}

impl SimulatedPump {
    /// What each channel measures.
    pub const CHANNELS: [&str; 3] = ["current", "temperature", "vibration"];
    /// The number of rows before the first fault.
    pub const HEALTHY_ROWS: u32 = 3000;
    /// The number of rows in which every fault has shown.
    pub const ROWS: u32 = 7000;

    /// A pump that has just been switched on.
    pub fn new() -> Self {
        Self { row: 0, generator: Xoshiro128PlusPlus::seed_from_u64(1) }
    }

    /// The next row of a pump that never fails.
    pub fn sample_healthy(&mut self) -> [i32; 3] {
        self.row += 1;
        let current = [40, 900, 1500, 900][(self.row / 40 % 4) as usize];
        [current + self.noise(12), 4200 + self.noise(8), self.noise(30)]
    }

    /// Nearly normal noise with this standard deviation: the sum of four uniform bytes has 148.
    fn noise(&mut self, deviation: i32) -> i32 {
        let sum: i32 = self.generator.next_u32().to_le_bytes().into_iter().map(i32::from).sum();
        ((sum - 510) * deviation + 74).div_euclid(148)
    }
}

impl Default for SimulatedPump {
    fn default() -> Self {
        Self::new()
    }
}

impl Sensor<3> for SimulatedPump {
    fn sample(&mut self) -> [i32; 3] {
        let [mut current, mut temperature, mut vibration] = self.sample_healthy();
        match self.row {
            // The rotor stalls.
            3001..=3030 => current = 2600 + self.noise(12),
            // It runs dry, and draws a current between idling and pumping.
            3801..=3830 => current = 450 + self.noise(12),
            // A bearing rattles.
            4601..=4700 => vibration *= 4,
            // The windings overheat, slowly.
            5401.. => temperature += (self.row as i32 - 5400) / 16,
            _ => {}
        }
        [current, temperature, vibration]
    }
}
