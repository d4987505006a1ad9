//! Replays a log from the host. The script `replay` in this package's folder prepares it.
//!
//! The argument is a folder that holds `readings`, as `watch --readings` writes them, and `model`,
//! from which the settings are taken. After `--resume`, what the model has learned is taken too.
//! The detector's last state is left there as `state`.

#![no_std]
#![no_main]

use defmt::unwrap;
use learnlet_core::density::detector::Snapshot;
use learnlet_core::density::{Detector, Verdict};
use learnlet_core::model::{self, HEADER_WORDS, Kind, Model};
use learnlet_firmware::host::{self, Input, Lines};

learnlet_firmware::main!(main);

/// A detector, and room for its labels.
const MODEL_WORDS: usize = size_of::<Detector>() / 4 + 128;

fn main() {
    host::with_argument(|argument| match argument.strip_prefix("--resume ") {
        Some(folder) => replay(folder, true),
        None => replay(argument, false),
    });
}

fn replay(folder: &str, resumes: bool) {
    let path = |name| unwrap!(heapless::format!(512; "{folder}{name}").ok());
    let mut buffer = [0; MODEL_WORDS];
    let model = unwrap!(Model::from_words(Input::open(&path("/model")).read(&mut buffer)));
    let saved = unwrap!(unwrap!(Snapshot::from_model(&model)).next());
    let mut detector: Detector = Detector::new(*saved.config());
    if resumes {
        unwrap!(detector.restore(&saved));
    }
    defmt::assert!(detector.snapshot().shape() == saved.shape(), "the model has other bins");

    let (mut lines, mut row, mut digest) = (Lines::open(&path("/readings")), 0_u32, 0);
    while let Some(line) = lines.read() {
        row += 1;
        if line.is_empty() {
            continue;
        }
        let reading = unwrap!(line.parse().ok(), "row {} is not a reading", row);
        let verdict = detector.push(reading);
        digest = fold(digest, verdict);
        if verdict.raised {
            let reason = verdict.worst.name();
            defmt::warn!("ALARM row={} reading={} reason={=str}", row, reading, reason);
        }
    }
    defmt::info!("done: rows={} digest={}", row, digest);

    let words = unwrap!(detector.snapshot().write(&mut buffer[HEADER_WORDS..]));
    let state = unwrap!(model::seal(&mut buffer, Kind::Detector, words, 0));
    host::write(&path("/state"), bytemuck::must_cast_slice(state));
}

/// A digest of every bit of every verdict, to compare with the host's.
fn fold(digest: u32, Verdict { reasons, raised, worst, severity }: Verdict) -> u32 {
    let parts = [reasons.bits().into(), raised.into(), worst.bits().into(), severity as u32];
    parts.into_iter().fold(digest, |digest, part| (digest ^ part).wrapping_mul(0x0100_0193))
}
