//! A fault is raised once, stays in alarm while it lasts, and is cleared. What is healthy is quiet.

use std::f64::consts::TAU;
use std::ops::Range;

use learnlet::detector::Judgement;
use learnlet::generator;
use learnlet_tests::signals::{Signal, judge, noise, settings};
use rand::RngExt;

use crate::alarms;

const SEEDS: Range<u64> = 0..4;

fn watch(signal: &[f64], training: usize) -> Vec<Judgement> {
    judge(&[signal], &settings(training, 0.001, false))
}

fn rows_that(is: fn(&Judgement) -> bool, judged: &[Judgement]) -> Vec<usize> {
    (0..judged.len()).filter(|&row| is(&judged[row])).collect()
}

/// Each row's reading, from its number and some normal noise.
fn signal(rows: usize, seed: u64, reading: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    let rng = &mut generator(seed);
    (0..rows).map(|row| reading(row, noise(rng))).collect()
}

/// A temperature with a daily cycle and slow noise, in sixteenths of a degree.
fn room(rows: usize, seed: u64) -> Vec<f64> {
    let slow = Signal::Wandering.draw(rows, seed).into_iter().zip(0..);
    slow.map(|(slow, row)| {
        ((19.0 + (f64::from(row) * TAU / 288.0).sin() + 0.2 * slow) * 16.0).round() / 16.0
    })
    .collect()
}

fn pump(row: usize, noise: f64) -> f64 {
    if row / 300 % 2 == 1 { 4.2 + 0.12 * noise } else { 0.28 + 0.02 * noise }
}

#[track_caller]
fn assert_stays(judged: &[Judgement], start: usize, settled: usize) {
    let raised = rows_that(|row| row.raised, judged);
    let (early, reports) = raised.split_at(raised.partition_point(|&row| row < start));
    assert!(early.len() <= 1 && (1..=3).contains(&reports.len()), "{raised:?}");
    assert!(alarms(judged, 0..start) <= start / 100);
    let quiet: Vec<_> = (settled..judged.len()).filter(|&row| !judged[row].alarm).collect();
    assert!(
        quiet.len() <= (judged.len() - settled) / 20,
        "{} rows from {}, {raised:?}",
        quiet.len(),
        quiet[0]
    );
}

#[test]
fn a_pump_that_runs_dry_or_never_stops_stays_in_alarm() {
    for seed in SEEDS {
        for (level, settled) in [(2.2, 12_100), (4.2, 13_500)] {
            let current =
                |row, noise| if row < 12_000 { pump(row, noise) } else { level + 0.12 * noise };
            assert_stays(&watch(&signal(30_000, seed, current), 6000), 12_000, settled);
        }
    }
}

#[test]
fn more_noise_less_noise_and_a_new_tone_stay_in_alarm() {
    let faults: [fn(usize, f64) -> f64; 3] = [
        |_, noise| 4.0 * noise,
        |_, noise| noise / 3.0,
        |row, noise| noise + (row as f64 / 5.0).sin(),
    ];
    for (seed, fault) in SEEDS.flat_map(|seed| faults.map(|fault| (seed, fault))) {
        let vibration = |row, noise| if row < 20_000 { noise } else { fault(row, noise) };
        assert_stays(&watch(&signal(50_000, seed, vibration), 15_000), 20_000, 23_000);
    }
}

#[test]
fn a_slow_overheat_and_a_dead_sensor_stay_in_alarm() {
    for seed in SEEDS {
        let mut hot = room(14_000, seed);
        hot[6000..].iter_mut().zip(0..).for_each(|(value, row)| *value += f64::from(row) / 1000.0);
        assert_stays(&watch(&hot, 3000), 6000, 9000);
        assert_stays(&watch(&[room(4000, seed), vec![f64::NAN; 2000]].concat(), 1000), 4000, 4020);
    }
}

#[test]
fn a_fault_that_ends_is_cleared_and_is_found_again() {
    let faults: [fn(f64) -> f64; 4] =
        [|noise| noise + 3.0, |noise| 5.0 * noise, |_| 0.5, |_| f64::NAN];
    for (seed, fault) in SEEDS.flat_map(|seed| faults.map(|fault| (seed, fault))) {
        let is_faulty = |row| (10_000..14_000).contains(&row) || (20_000..24_000).contains(&row);
        let judged = watch(
            &signal(30_000, seed, |row, noise| if is_faulty(row) { fault(noise) } else { noise }),
            5000,
        );
        let (raised, cleared) =
            (rows_that(|row| row.raised, &judged), rows_that(|row| row.cleared, &judged));
        assert_eq!(alarms(&judged, 10_100..14_000) + alarms(&judged, 20_100..24_000), 7800);
        assert_eq!(alarms(&judged, 14_500..20_000) + alarms(&judged, 24_500..30_000), 0);
        assert!((2..=4).contains(&raised.len()) && cleared.len() == 2, "{raised:?}, {cleared:?}");
    }
}

#[test]
fn a_different_fault_during_an_episode_is_reported() {
    let seconds: [fn(usize, f64) -> f64; 4] = [
        |row, noise| if row == 8000 { 40.0 } else { noise },
        |_, noise| 5.0 * noise,
        |_, _| 0.0,
        |_, _| f64::NAN,
    ];
    for (seed, second) in SEEDS.flat_map(|seed| seconds.map(|second| (seed, second))) {
        let reading = |row, noise| match row {
            ..6000 => noise,
            6000..8000 => 20.0 + noise,
            _ => 20.0 + second(row, noise),
        };
        let raised = rows_that(|row| row.raised, &watch(&signal(9000, seed, reading), 3000));
        assert!(raised[0] == 6000 && (8000..8150).contains(&raised[1]), "{raised:?}");
    }
}

#[test]
fn a_cycle_that_is_longer_than_training_is_quiet_wherever_it_starts() {
    for seed in 0..6 {
        let value = |row, noise| {
            3.0 * (TAU * (row as f64 / 8640.0 + seed as f64 / 6.0)).sin() + 0.05 * noise
        };
        assert!(
            alarms(&watch(&signal(50_000, seed, value), 1000), 0..50_000) <= 100,
            "seed {seed}"
        );
    }
}

#[test]
fn a_meter_is_quiet_until_its_total_falls() {
    for seed in SEEDS {
        let (rng, mut total) = (&mut generator(seed), 400.0);
        let mut read = |row: i32| {
            total +=
                0.02 * (1.2 + (f64::from(row) * TAU / 288.0).sin()) * rng.random_range(0.5..1.5);
            (total * 100.0).round() / 100.0
        };
        let mut meter: Vec<_> = (0..8640).map(&mut read).collect();
        meter[5000] = meter[4999] - 0.1;
        for freeze in [false, true] {
            let judged = judge(&[&meter], &settings(1000, 0.001, freeze));
            assert!(
                judged[5000].alarm && alarms(&judged, 0..8640) <= 300,
                "seed {seed}, frozen: {freeze}"
            );
        }
    }
}

#[test]
fn a_far_reading_is_normal_only_if_training_saw_it_five_times() {
    for (seed, times) in SEEDS.flat_map(|seed| (1..8).map(move |times| (seed, times))) {
        let mut temperature = room(4000, seed);
        (1..=times)
            .map(|time| 120 * time)
            .chain([1500, 2500, 3500])
            .for_each(|row| temperature[row] = 85.0);
        temperature[3000] += 4.0;
        let judged = watch(&temperature, 1000);
        assert!(
            [1500, 2500, 3500].iter().all(|&row| judged[row].alarm == (times < 5)),
            "{times} times"
        );
        assert!(judged[3000].alarm && alarms(&judged, 0..4000) < 150, "{times} times, seed {seed}");
    }
}

#[test]
fn bursts_above_a_sleep_current_are_told_from_ten_times_as_much() {
    for (period, first) in [(50, 0), (50, 37), (50, 2030), (400, 399)] {
        let is_burst = |row: usize| row >= first && (row - first).is_multiple_of(period);
        let current = |row, noise: f64| match row {
            _ if !is_burst(row) => 2.0 + 0.05 * noise,
            ..8000 => 12_000.0 + 200.0 * noise,
            _ => 120_000.0 + 2000.0 * noise,
        };
        let judged = watch(&signal(12_000, first as u64, current), 6000);
        assert!(alarms(&judged, 0..8000) <= 80, "every {period} from {first}");
        assert!(
            (8000..12_000).all(|row| judged[row].alarm || !is_burst(row)),
            "every {period} from {first}"
        );
    }
}

#[test]
fn a_sensor_that_is_often_missing_is_healthy_until_it_stops() {
    let value =
        |row: usize, noise| if row.is_multiple_of(40) && row < 80_000 { noise } else { f64::NAN };
    let raised = rows_that(|row| row.raised, &watch(&signal(81_000, 1, value), 1000));
    assert!(matches!(raised[..], [80_000..80_200]), "{raised:?}");
}
