//! learnlet on Embassy: an accelerometer's three axes, judged as one group.
//!
//! ```text
//! interrupt ─ blocks ─► watch ─ a copy of the model ─► save ─► flash
//! ```
//!
//! The interrupt only queues. One task owns the group, and a second saves a copy of it. So no
//! reading waits for the flash, however slow that is.

#![no_std]
#![no_main]

mod accelerometer;
mod flash;

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use embassy_executor::Spawner;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex as Raw;
use embassy_sync::channel::Channel;
use embassy_sync::mutex::Mutex;
use embassy_sync::signal::Signal;
use learnlet_core::detector::{self, Config, Detector, Group};
use learnlet_core::flash::Store;
use learnlet_core::model;
use learnlet_firmware::{board, host};
use static_cell::StaticCell;

use crate::accelerometer::{AXES, Block};
use crate::flash::Flash;

/// A product saves hourly or daily, and never stops.
const ROWS_BETWEEN_SAVES: u32 = 1600;
const LAST_ROW: u32 = 4800;
const MODEL_WORDS: usize = model::size_in_words(3 * <Detector>::ROOM.stored_words(), 0);

/// Long enough for the longest time that a task goes without yielding: making the copy.
static BLOCKS: Channel<Raw, Block, 8> = Channel::new();
static LOST_BLOCKS: AtomicU32 = AtomicU32::new(0);
/// The copy, which is locked while it is being saved.
static COPY: Mutex<Raw, [u32; MODEL_WORDS]> = Mutex::new([0; MODEL_WORDS]);
static IS_COPIED: Signal<Raw, ()> = Signal::new();

/// The interrupt for a full FIFO.
fn on_block(block: Block) {
    if BLOCKS.try_send(block).is_err() {
        LOST_BLOCKS.fetch_add(1, Relaxed);
    }
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    static GROUP: StaticCell<Group<3>> = StaticCell::new();
    let group = GROUP.init_with(|| Group::new(Config { debounce: 3, ..Config::DEFAULT }));
    board::start();

    let mut store = defmt::unwrap!(Store::new(Flash::open(), 0..Flash::BYTES as u32));
    match store.load_detectors(&mut group.channels).await {
        Ok(true) => restart(group),
        Ok(false) => {}
        Err(error) => defmt::warn!("cannot restore: {}", error),
    }
    defmt::info!("starting with readings={}", group.channels[0].snapshot().readings());
    spawner.spawn(defmt::unwrap!(save(store).ok()));
    spawner.spawn(defmt::unwrap!(watch(group).ok()));

    board::every(accelerometer::PERIOD_MICROSECONDS, || {
        flash::tick();
        if let Some(block) = accelerometer::tick() {
            on_block(block);
        }
    });
}

#[embassy_executor::task]
async fn watch(group: &'static mut Group<3>) {
    let (mut row, mut lost, mut during_saves) = (0, 0, 0);
    while row < LAST_ROW {
        let block = BLOCKS.receive().await;
        if core::mem::replace(&mut lost, LOST_BLOCKS.load(Relaxed)) != lost {
            restart(group);
        }
        for readings in block {
            row += 1;
            for (verdict, axis) in group.push(readings.map(i32::from)).into_iter().zip(AXES) {
                if verdict.raised {
                    let reason = verdict.worst.name();
                    defmt::warn!("ALARM row={} axis={=str} reason={=str}", row, axis, reason);
                }
            }
        }
        match COPY.try_lock() {
            Ok(mut copy) if row % ROWS_BETWEEN_SAVES == 0 => {
                let words = detector::model_words(group.channels.iter().map(Detector::snapshot));
                copy.iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
                IS_COPIED.signal(());
            }
            Ok(_) => {}
            Err(_) => during_saves += block.len(),
        }
    }
    defmt::info!("judged={} during_saves={} lost_blocks={}", row, during_saves, lost);
    host::exit(0)
}

#[embassy_executor::task]
async fn save(mut store: Store<Flash>) {
    loop {
        IS_COPIED.wait().await;
        match store.save(&*COPY.lock().await).await {
            Ok(()) => defmt::info!("saved to flash"),
            Err(error) => defmt::warn!("cannot save: {}", error),
        }
    }
}

/// Tells the detectors that the signal has had a break.
fn restart(group: &mut Group<3>) {
    group.channels.iter_mut().for_each(|detector| detector.control().restart());
}
