//! The false-alarm rate holds whatever the shape of the signal, and not by silence.

use learnlet::detector::Monitor;
use learnlet_tests::signals::{Fault, Signal, delay, false_alarm_rate, judge, settings};

/// The cap is no theorem, so one training in twenty may miss it.
fn assert_promise(training: usize, rate: f64, columns: u64, seeds: u64) {
    // One false alarm may last tens of rows, so a share means something only over many of those.
    let rows = (100.0 / rate) as usize;
    for freeze in [false, true] {
        let settings = settings(training, rate, freeze);
        let misses = Signal::ALL.map(|signal| {
            (0..seeds)
                .filter(|&seed| false_alarm_rate(signal, columns, rows, &settings, seed) > rate)
                .count()
        });
        let allowed = Signal::ALL.len() * seeds as usize / 20;
        assert!(misses.iter().sum::<usize>() <= allowed, "frozen: {freeze}, {misses:?}");
        assert!(misses.iter().all(|&misses| misses <= 2), "frozen: {freeze}, {misses:?}");
    }
}

#[test]
fn one_in_a_hundred_holds_on_one_column() {
    assert_promise(5000, 0.01, 1, 10);
}

#[test]
fn one_in_a_thousand_holds_on_one_column() {
    assert_promise(20_000, 0.001, 1, 5);
}

#[test]
fn the_rate_is_shared_between_eight_columns() {
    assert_promise(5000, 0.01, 8, 4);
}

#[test]
fn false_alarms_die_away() {
    for signal in Signal::ALL {
        let mut raised = [0, 1, 2].map(|seed| {
            let mut monitor = Monitor::new(["signal"], &Default::default()).unwrap();
            monitor.keep_score(false);
            signal
                .draw(300_000, seed)
                .into_iter()
                .filter(|&value| monitor.push(&[value]).raised)
                .count()
        });
        raised.sort_unstable();
        let most = match signal {
            Signal::Cauchy => 20,
            Signal::HeavyTailed | Signal::Skewed => 10,
            _ => 3,
        };
        assert!(raised[1] <= most, "{signal:?}: {raised:?}");
    }
}

#[test]
fn faults_are_found_at_the_same_settings() {
    use Signal::*;
    for freeze in [false, true] {
        let settings = settings(5000, 0.01, freeze);
        for signal in [Normal, Bimodal, Counts, Correlated, Daily] {
            for fault in Fault::ALL {
                // A slow signal's own swings hide a small step, or a little more noise.
                if signal == Correlated && matches!(fault, Fault::Step | Fault::Noise) {
                    continue;
                }
                // This spike is 15 or 16 where the mean is 3, which comes by chance once in a million rows.
                if (signal, fault) == (Counts, Fault::Spike) {
                    continue;
                }
                let found = (0..5).filter_map(|seed| delay(signal, fault, &settings, seed)).count();
                assert!(found >= 4, "{fault:?} in {signal:?}, frozen: {freeze}: {found} of 5");
            }
        }
    }
}

#[test]
fn a_fault_in_one_of_eight_columns_is_found() {
    for column in 0..8 {
        let mut columns: Vec<_> = (0..8).map(|seed| Signal::Normal.draw(2000, seed)).collect();
        columns[column][1500] = 8.0;
        for freeze in [false, true] {
            assert!(
                judge(&columns, &settings(1000, 0.001, freeze))[1500].alarm,
                "{column}, frozen: {freeze}"
            );
        }
    }
}
