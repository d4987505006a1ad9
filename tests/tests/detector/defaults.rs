//! What must be right with no setting changed.

use learnlet::detector::{Monitor, Settings, Views};
use learnlet::generator;
use learnlet_tests::signals::{Signal, judge, noise, settings};
use rand::RngExt;

use crate::{alarms, both_ways, with_defaults};

#[test]
fn a_reading_between_two_modes_alarms() {
    for seed in 0..20 {
        let mut signal = Signal::Bimodal.draw(3000, seed);
        (signal[1200], signal[2000], signal[2001], signal[2800]) = (0.0, 0.1, -0.2, 0.0);
        for judged in both_ways(&signal) {
            assert!([1200, 2000, 2001, 2800].iter().all(|&row| judged[row].alarm), "seed {seed}");
        }
    }
}

#[test]
fn the_first_change_in_a_constant_alarms_however_small() {
    for (constant, changed) in
        [(0.0, 1e-12), (0.0, 8.6e8), (5.0, 5.2), (1e9, 1e9 + 0.001), (-3.3, -3.3001)]
    {
        let mut signal = vec![constant; 3000];
        signal[2000] = changed;
        for judged in both_ways(&signal) {
            assert!(judged[2000].raised, "{constant} to {changed}");
            assert_eq!(alarms(&judged, 0..3000), 1);
        }
    }
}

#[test]
fn a_constant_that_comes_back_is_quiet_again() {
    let mut signal = vec![7.0; 8000];
    signal[2000..2100].fill(9.0);
    for judged in both_ways(&signal) {
        assert!(judged[2000].raised);
        assert_eq!(alarms(&judged, 4500..8000), 0);
    }
}

#[test]
fn glitches_in_training_do_not_blind() {
    let patterns: [&[usize]; 4] = [
        &[0, 1, 2],
        &[20, 35, 50],
        &[300, 301, 302, 303, 304, 305],
        &[100, 250, 400, 550, 700, 850, 990, 995, 999],
    ];
    for (seed, rows) in (0..).zip(patterns) {
        for glitches in [[-9999.0, 65535.0, 1e30], [-9999.0; 3], [1e30; 3]] {
            let mut signal: Vec<_> =
                Signal::Normal.draw(3000, seed).iter().map(|value| 20.0 + value).collect();
            rows.iter()
                .zip(glitches.iter().cycle())
                .for_each(|(&row, &glitch)| signal[row] = glitch);
            signal[1500] = 27.0;
            signal[2500..].iter_mut().for_each(|value| *value += 2.0);
            for judged in both_ways(&signal) {
                assert!(judged[1500].alarm, "the spike, after {glitches:?} at {rows:?}");
                assert!(
                    alarms(&judged, 2500..2560) > 0,
                    "the step, after {glitches:?} at {rows:?}"
                );
                let raised = judged[1000..2500].iter().filter(|row| row.raised).count();
                assert!(
                    raised <= 2 && alarms(&judged, 1000..2500) <= 30,
                    "after {glitches:?} at {rows:?}"
                );
            }
        }
    }
}

#[test]
fn one_sentinel_at_any_rows_leaves_the_mean_sharp() {
    for (seed, freeze) in (0..60).zip([false, true].into_iter().cycle()) {
        let (mut signal, rng) = (Signal::Normal.draw(1600, seed), &mut generator(seed));
        (0..2 + seed % 4).for_each(|_| signal[rng.random_range(0..1000)] = -9999.0);
        signal[1500..].iter_mut().for_each(|value| *value += 2.0);
        let mut settings = settings(1000, 0.001, freeze);
        settings.config.views = Views::MEAN;
        assert!(alarms(&judge(&[&signal], &settings), 1500..1560) > 0, "seed {seed}");
    }
}

#[test]
fn a_sentinel_that_is_a_mode_of_its_own_does_not_blind_the_value() {
    let mut signal = Signal::Normal.draw(2000, 9);
    signal.iter_mut().step_by(5).for_each(|value| *value = -9999.0);
    signal[1501] = 7.0;
    assert!(both_ways(&signal).iter().all(|judged| judged[1501].alarm && !judged[1500].alarm));
}

#[test]
fn glitches_in_a_constant_do_not_set_the_scale() {
    let mut signal = vec![0.0; 6000];
    (signal[10], signal[500], signal[700]) = (1e30, 65535.0, -9999.0);
    signal[1500..].copy_from_slice(
        &Signal::Normal.draw(4500, 1).iter().map(|value| value * 0.01).collect::<Vec<_>>(),
    );
    signal[5500] = 0.1;
    let mut settings = Settings::default();
    settings.config.accept_after = 200;
    let judged = judge(&[&signal], &settings);
    assert!(judged[1500].alarm && judged[5500].alarm);
    assert!(alarms(&judged, 4000..5500) < 10);
}

#[test]
fn units_and_offset_do_not_matter() {
    let mut signal = Signal::Correlated.draw(5000, 3);
    signal[3000] += 9.0;
    signal[4000..].iter_mut().for_each(|value| *value -= 5.0);
    let alarms = |scale: f64, offset: f64| {
        let judged =
            with_defaults(&signal.iter().map(|value| offset + scale * value).collect::<Vec<_>>());
        (0..judged.len()).filter(|&row| judged[row].alarm).collect::<Vec<_>>()
    };
    let near_one = alarms(1.0, 1.0);
    assert!(near_one.contains(&3000) && near_one.contains(&4000));
    for (scale, offset) in [(1e-9, 0.0), (1.0, 1e9), (1e200, 0.0), (3.7e-200, -1e-198)] {
        assert_eq!(alarms(scale, offset), near_one, "× {scale} + {offset}");
    }
}

#[test]
fn far_values_alarm_and_score_higher_the_further_they_are() {
    let normal = Signal::Normal.draw(1501, 4);
    for sign in [1.0, -1.0] {
        let score = |far: f64| {
            let last = *with_defaults(&[&normal[..], &[sign * far]].concat()).last().unwrap();
            assert!(last.alarm, "{far}");
            last.score
        };
        let scores = [8.0, 30.0, 1e3, 1e5, 4_294_967_296.0, 1e30, f64::INFINITY].map(score);
        assert!(scores[..4].is_sorted_by(|a, b| a < b) && scores.is_sorted(), "{scores:?}");
    }
}

#[test]
fn a_daily_cycle_is_quiet_and_a_slow_overheat_stays_in_alarm() {
    for seed in 0..5 {
        let mut signal = Signal::Daily.draw(40_000, seed);
        assert!(alarms(&with_defaults(&signal), 0..40_000) <= 4);

        // Twice the daily swing, over a hundred days.
        signal[10_000..]
            .iter_mut()
            .zip(0..)
            .for_each(|(value, row)| *value += f64::from(row) / 7500.0);
        let mut monitor = Monitor::new(["temperature"], &Settings::default()).unwrap();
        let verdicts: Vec<_> = signal
            .iter()
            .map(|&value| (monitor.push(&[value]), monitor.channels()[0].latest().1).1)
            .collect();
        let reported = verdicts.iter().position(|verdict| verdict.raised);
        assert!(reported.is_some_and(|row| (10_000..20_000).contains(&row)), "{reported:?}");
        assert!(verdicts[38_000..].iter().all(|verdict| verdict.is_alarm()));
    }
}

#[test]
fn a_motor_is_quiet_until_it_stalls() {
    for seed in 0..10 {
        let mut signal = Signal::Motor.draw(8000, seed);
        // A stalled motor draws its inrush current and keeps on drawing it: no one reading is new.
        let (inrush, rng) =
            (signal[..1000].iter().copied().fold(0.0, f64::max), &mut generator(seed));
        signal[7500..7600].iter_mut().for_each(|value| *value = inrush - 0.05 * noise(rng).abs());
        for freeze in [false, true] {
            // Training sees eight starts.
            let judged = judge(&[&signal], &settings(2500, 0.001, freeze));
            assert!(alarms(&judged, 0..7500) <= 40, "seed {seed}, frozen: {freeze}");
            assert!(
                judged[7500..7540].iter().any(|row| row.raised),
                "seed {seed}, frozen: {freeze}"
            );
        }
    }
}

#[test]
fn a_fault_that_recurs_keeps_alarming() {
    let mut signal = Signal::Normal.draw(12_000, 5);
    let spikes = (2000..12_000).step_by(500);
    spikes.clone().for_each(|row| signal[row] += 12.0);
    let judged = with_defaults(&signal);
    assert!(spikes.into_iter().all(|row| judged[row].alarm));
}

#[test]
fn a_stuck_sensor_stays_in_alarm() {
    let mut signal = Signal::Normal.draw(3000, 6);
    signal[2000..2500].fill(0.5);
    for judged in both_ways(&signal) {
        assert_eq!(alarms(&judged, 2100..2500), 400);
        assert!(alarms(&judged, 2650..3000) < 5);
    }
}

#[test]
fn a_few_missing_values_change_nothing() {
    let mut signal = Signal::Normal.draw(3000, 7);
    signal[2500] = 9.0;
    let holed: Vec<_> = signal.iter().flat_map(|&value| [f64::NAN, value]).collect();
    let judged = with_defaults(&holed);
    assert!(judged.iter().step_by(2).all(|row| !row.raised));
    assert!(judged.into_iter().skip(1).step_by(2).eq(with_defaults(&signal)));
}

#[test]
fn nothing_alarms_in_training_and_no_row_depends_on_a_later_one() {
    let mut signal = [vec![0.0; 1100], Signal::Skewed.draw(900, 8)].concat();
    signal[900] = 1e6;
    let judged = with_defaults(&signal);
    let in_training = learnlet::detector::Judgement { training: true, ..Default::default() };
    assert!(judged[..1000].iter().all(|row| *row == in_training));
    for cut in [1001, 1101, 1110, 1200, 1700] {
        assert_eq!(with_defaults(&signal[..cut]), judged[..cut]);
    }
}
