//! The template: three channels, sampled in a timer interrupt, and judged as a group.
//!
//! To make it yours, implement [`Sensor`] for your hardware, and act on the verdicts in [`judge`].

#![no_std]
#![no_main]

use core::cell::RefCell;

use critical_section::Mutex;
use heapless::Deque;
use learnlet_core::detector::{Blank, Config, Group};
use learnlet_firmware::board;
#[cfg(board = "microbit")]
use learnlet_firmware::keep;
use learnlet_firmware::sensor::Sensor;
use static_cell::ConstStaticCell;

learnlet_firmware::main!(main);

const CHANNELS: usize = 3;
const PERIOD_MICROSECONDS: u16 = 10_000;
/// A fault lasts three readings.
const CONFIG: Config = Config { debounce: 3, ..Config::DEFAULT };
/// After training, an hour. `keep` checks that the flash lasts ten years of that.
#[cfg(board = "microbit")]
const ROWS_BETWEEN_SAVES: u32 = 360_000;

cfg_select! {
    feature = "hardware" => {
        use board::EdgePins as Source;
        const NAMES: [&str; CHANNELS] = ["pad 0", "pad 1", "pad 2"];
        const LAST_ROW: Option<u32> = None;
    }
    _ => {
        use learnlet_firmware::sensor::SimulatedPump as Source;
        const NAMES: [&str; CHANNELS] = Source::CHANNELS;
        const LAST_ROW: Option<u32> = Some(Source::ROWS);
    }
}

/// What the interrupt and the main loop share.
struct Sampler {
    sensor: Option<Source>,
    rows: Deque<[i32; CHANNELS], 64>,
    /// Whether a row was lost because the main loop fell behind.
    overran: bool,
}

static SAMPLER: Mutex<RefCell<Sampler>> =
    Mutex::new(RefCell::new(Sampler { sensor: None, rows: Deque::new(), overran: false }));
static GROUP: ConstStaticCell<Blank<Group<CHANNELS>>> =
    ConstStaticCell::new(Blank::<Group<CHANNELS>>::NEW);

fn main() {
    let group = GROUP.take().start(CONFIG);
    #[cfg(board = "microbit")]
    match keep::restore(&mut group.channels) {
        Ok(restored) => defmt::info!("restored={}", restored),
        Err(error) => defmt::warn!("cannot restore: {}", error),
    }
    // What was saved may be from an earlier firmware, with other settings.
    for detector in &mut group.channels {
        if let Err(error) = detector.control().reconfigure(CONFIG.shared_by(CHANNELS)) {
            defmt::warn!("the saved settings stay: {}", error);
        }
    }
    defmt::info!("watching {}; training takes {} rows", NAMES, CONFIG.training);
    with_sampler(|sampler| sampler.sensor = Some(Source::default()));
    board::every(PERIOD_MICROSECONDS, sample);

    let mut row = 0_u32;
    while Some(row) != LAST_ROW {
        let (readings, overran) = next_row();
        if overran {
            defmt::warn!("rows were lost");
            group.channels.iter_mut().for_each(|detector| detector.control().restart());
        }
        row = row.wrapping_add(1);
        judge(group, row, readings);
        #[cfg(board = "microbit")]
        if row % ROWS_BETWEEN_SAVES == CONFIG.training {
            match keep::save(&group.channels) {
                Ok(()) => defmt::info!("saved to flash"),
                Err(error) => defmt::warn!("cannot save: {}", error),
            }
        }
    }
    defmt::info!("done after {} rows", row);
}

fn judge(group: &mut Group<CHANNELS>, row: u32, readings: [i32; CHANNELS]) {
    for ((verdict, name), reading) in group.push(readings).into_iter().zip(NAMES).zip(readings) {
        if verdict.cleared {
            defmt::info!("cleared row={} channel={=str}", row, name);
        }
        if verdict.raised {
            let reason = verdict.worst.name();
            defmt::warn!(
                "ALARM row={} channel={=str} reading={} reason={=str}",
                row,
                name,
                reading,
                reason
            );
        }
    }
}

/// The timer interrupt. It only samples, so that it is short.
fn sample() {
    with_sampler(|Sampler { sensor, rows, overran }| {
        if let Some(sensor) = sensor {
            *overran |= rows.push_back(sensor.sample()).is_err();
        }
    });
}

/// Sleeps until there is a row, and says whether some were lost.
fn next_row() -> ([i32; CHANNELS], bool) {
    loop {
        let next = with_sampler(|sampler| {
            let Some(readings) = sampler.rows.pop_front() else {
                // A pending interrupt ends the sleep even while masked, so none can slip past.
                board::wait_for_interrupt();
                return None;
            };
            Some((readings, core::mem::take(&mut sampler.overran)))
        });
        if let Some(next) = next {
            return next;
        }
    }
}

fn with_sampler<T>(act: impl FnOnce(&mut Sampler) -> T) -> T {
    critical_section::with(|section| act(&mut SAMPLER.borrow_ref_mut(section)))
}
