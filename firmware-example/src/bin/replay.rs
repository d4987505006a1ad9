//! Replays a log from the host. The script `replay` in this package's folder prepares it.
//!
//! The argument is a folder that holds `readings`, as `watch --readings` writes them, and `model`,
//! from which the settings are taken. After `--resume`, what the model has learned is taken too.
//! The detectors' last state is left there as `state`.

#![no_std]
#![no_main]

use defmt::unwrap;
use learnlet_core::detector::{self, Config, Detector, Loader, Verdict};
use learnlet_core::model::HEADER_WORDS;
use learnlet_firmware::host::{self, Input, Lines, Output};
use static_cell::ConstStaticCell;

learnlet_firmware::main!(main);

/// As many as fit in the micro:bit.
const CHANNELS: usize = 3;

static DETECTORS: ConstStaticCell<[Detector; CHANNELS]> =
    ConstStaticCell::new([const { Detector::new(Config::DEFAULT) }; CHANNELS]);

fn main() {
    host::with_argument(|argument| {
        let (folder, resumes) =
            argument.strip_prefix("--resume ").map_or((argument, false), |folder| (folder, true));
        let detectors = load(folder, DETECTORS.take());
        for mut detector in detectors.iter_mut().map(Detector::control) {
            if !resumes {
                detector.forget();
            }
            detector.keep_score(true);
        }
        replay(folder, detectors);
        detectors.iter_mut().for_each(|detector| detector.control().keep_score(false));
        save(folder, detectors);
    });
}

fn path(folder: &str, name: &str) -> heapless::String<256> {
    unwrap!(heapless::format!("{folder}/{name}").ok(), "the folder's name is too long")
}

/// Returns the detectors that the model has channels for.
#[inline(never)]
fn load<'d>(folder: &str, detectors: &'d mut [Detector]) -> &'d mut [Detector] {
    let (mut loader, mut channels) = (Loader::new(detectors), 0);
    for _ in ["checking", "loading"] {
        let mut model = Input::open(&path(folder, "model"));
        let &[_, _, body_words, _] = model.read(&mut [0_u32; HEADER_WORDS]) else {
            defmt::panic!("the model has no header")
        };
        for _ in 0..body_words {
            unwrap!(
                loader.push(*unwrap!(model.read(&mut [0]).first())),
                "at most three columns fit"
            );
        }
        channels = unwrap!(loader.finish());
    }
    &mut detectors[..channels]
}

#[inline(never)]
fn replay(folder: &str, detectors: &mut [Detector]) {
    let mut lines = Lines::open(&path(folder, "readings"));
    let (mut moments, mut row, mut alarms, mut digest) =
        ([0; detector::moments_for(CHANNELS)], 0_u32, 0_u32, 0);
    while let Some(line) = lines.read() {
        row += 1;
        let (mut readings, mut is_alarm) = ([None; CHANNELS], false);
        for (reading, cell) in
            readings.iter_mut().zip(line.split(',')).filter(|(_, cell)| !cell.is_empty())
        {
            *reading = Some(unwrap!(cell.parse().ok(), "row {} is not a row of readings", row));
        }
        detector::push_row(
            detectors,
            &mut moments,
            |channel| readings[channel],
            |channel, verdict| {
                (digest, is_alarm) = (fold(digest, verdict), is_alarm || verdict.is_alarm());
                if verdict.raised {
                    defmt::warn!(
                        "ALARM row={} column={} reason={=str}",
                        row,
                        channel + 1,
                        verdict.worst.name()
                    );
                }
                if verdict.cleared {
                    defmt::info!("cleared at={} column={}", row, channel + 1);
                }
            },
        );
        alarms += u32::from(is_alarm);
    }
    defmt::info!("done: rows={} in_alarm={} digest={}", row, alarms, digest);
}

#[inline(never)]
fn save(folder: &str, detectors: &[Detector]) {
    let mut state = Output::create(&path(folder, "state"));
    let words = detector::model_words(detectors.iter().map(Detector::snapshot));
    words.for_each(|word| state.write(&word.to_le_bytes()));
}

/// A digest of every bit of every verdict, to compare with the host's.
fn fold(digest: u32, Verdict { reasons, raised, cleared, worst, severity, score }: Verdict) -> u32 {
    let flags = u32::from(raised) | u32::from(cleared) << 1;
    let parts = [reasons.bits().into(), flags, worst.bits().into(), severity as u32, score];
    parts.into_iter().fold(digest, |digest, part| (digest ^ part).wrapping_mul(0x0100_0193))
}
