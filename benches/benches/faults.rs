//! The detector on synthetic signals: false alarms, detections and delays, and what each preset finds.
//!
//! Prints the tables of `docs/figures/detector.md`. Its seeds are not those of the tests.

use std::ops::Range;

use learnlet::detector::{Monitor, Settings, Views};
use learnlet_tests::signals::{Fault, Signal, delay, false_alarm_rate, settings};
use rayon::prelude::*;

const SEEDS: Range<u64> = 1000..1040;

fn main() {
    println!("Alarms raised in a million stationary rows, with the defaults\n");
    header("", Signal::ALL);
    let raised = Signal::ALL.map(|signal| {
        let count = |seed| {
            let mut monitor =
                Monitor::new(["signal"], &Settings::default()).expect("the defaults are sound");
            monitor.keep_score(false);
            signal
                .draw(1_000_000, seed)
                .into_iter()
                .filter(|&value| monitor.push(&[value]).raised)
                .count()
        };
        let mut counts: Vec<_> =
            (SEEDS.start..SEEDS.start + 15).into_par_iter().map(count).collect();
        counts.sort_unstable();
        counts
    });
    row("Median of 15 seeds".into(), raised.each_ref().map(|counts| counts[7].to_string()));
    row("Most".into(), raised.each_ref().map(|counts| counts[14].to_string()));

    println!("\nShare of normal rows in alarm, over P; the 95th percentile of the seeds\n");
    let cases = [(1000, 0.001, 1), (5000, 0.001, 1), (5000, 0.01, 8), (20_000, 0.001, 1)];
    header("Training, P", Signal::ALL);
    for freeze in [false, true] {
        for (training, rate, columns) in cases {
            let settings = settings(training, rate, freeze);
            let cell = |signal| {
                let rates = SEEDS
                    .into_par_iter()
                    .map(|seed| false_alarm_rate(signal, columns, 20_000, &settings, seed));
                let mut rates: Vec<_> = rates.collect();
                rates.sort_by(f64::total_cmp);
                format!("{:.1}", rates[rates.len() * 95 / 100 - 1] / rate)
            };
            let notes = [(columns > 1, ", 8 columns"), (freeze, ", frozen")]
                .map(|(is, note)| if is { note } else { "" });
            row(format!("{training}, {rate}{}", notes.concat()), Signal::ALL.map(cell));
        }
    }

    println!("\nPercent of faults found, and the median delay in rows, with the defaults\n");
    header("Fault", Signal::ALL);
    for fault in Fault::ALL {
        let cell = |signal| match delays(&[signal], fault, &Settings::default()) {
            (0, _) => "0".into(),
            (found, median) => format!("{found} ({median})"),
        };
        row(format!("{fault:?}"), Signal::ALL.map(cell));
    }

    println!("\nThe same over all signals, for each preset\n");
    header("Preset", Fault::ALL);
    let plain = Views::from_bits_retain(Views::MISS.bits() - 1);
    for (name, views, bins) in
        [("Default", Views::all(), 16), ("Compact", plain, 12), ("Small", Views::VALUE, 5)]
    {
        let mut settings = Settings { bins, ..Settings::default() };
        settings.config.views = views;
        let cell = |fault| {
            let (found, median) = delays(&Signal::ALL, fault, &settings);
            format!("{found} ({median})")
        };
        row(name.into(), Fault::ALL.map(cell));
    }
}

/// The percentage of faults that are found, and the median delay of those.
fn delays(signals: &[Signal], fault: Fault, settings: &Settings) -> (usize, usize) {
    let runs: Vec<_> =
        signals.iter().flat_map(|&signal| SEEDS.map(move |seed| (signal, seed))).collect();
    let mut found: Vec<_> = runs
        .par_iter()
        .filter_map(|&(signal, seed)| delay(signal, fault, settings, seed))
        .collect();
    found.sort_unstable();
    (100 * found.len() / runs.len(), found.get(found.len() / 2).copied().unwrap_or(0))
}

fn header<const N: usize>(corner: &str, columns: [impl std::fmt::Debug; N]) {
    row(corner.into(), columns.map(|column| format!("{column:?}")));
    println!("|{}", "---|".repeat(N + 1));
}

fn row<const N: usize>(name: String, cells: [String; N]) {
    println!("| {name} | {} |", cells.join(" | "));
}
