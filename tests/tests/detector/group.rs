//! Channels that stop fitting together.

use learnlet::detector::{Monitor, Settings};
use learnlet_core::detector::{Config, Group, Views};
use learnlet_tests::signals::{Signal, judge};

use crate::alarms;

/// A pump's speed, its pressure, a flow that follows from both, and an unrelated temperature.
/// From `fault` on, the flow is a little low.
fn pump(rows: usize, fault: usize, seed: u64) -> [Vec<f64>; 4] {
    let [speed, pressure, temperature] =
        [0, 1, 2].map(|column| Signal::Correlated.draw(rows, 4 * seed + column));
    let noise = Signal::Normal.draw(rows, 4 * seed + 3);
    let flow = |row: usize| {
        2.0 * speed[row] - pressure[row] + 0.1 * noise[row] - if row < fault { 0.0 } else { 0.6 }
    };
    let flow = (0..rows).map(flow).collect();
    [speed, pressure, flow, temperature]
}

#[test]
fn a_flow_that_does_not_fit_stays_in_alarm_though_it_is_usual_alone() {
    for seed in 0..5 {
        let columns = pump(8000, 4000, seed);
        let together = judge(&columns, &Settings::default());
        assert!(
            alarms(&together, 0..4000) <= 40 && alarms(&together, 4100..8000) == 3900,
            "seed {seed}"
        );
        assert!(alarms(&judge(&columns[2..3], &Settings::default()), 0..8000) < 400, "seed {seed}");
    }
}

#[test]
fn each_channel_is_predicted_from_those_that_it_follows() {
    let columns = pump(1000, 1000, 1);
    let mut monitor =
        Monitor::new(["speed", "pressure", "flow", "temperature"], &Settings::default()).unwrap();
    (0..1000).for_each(|row| _ = monitor.push(&columns.each_ref().map(|column| column[row])));
    let partners =
        |place| monitor.partners(place).map(|it| it.label().name.as_str()).collect::<Vec<_>>();
    assert_eq!((partners(2), partners(3)), (vec!["speed", "pressure"], vec![]));
}

#[test]
fn a_relation_is_learned_although_the_log_starts_at_rest() {
    let mut columns = pump(5000, 4000, 2);
    for column in &mut columns[..3] {
        column[..150].iter_mut().for_each(|value| *value /= 1000.0);
    }
    let judged = judge(&columns, &Settings::default());
    assert!(alarms(&judged, 0..4000) <= 40 && alarms(&judged, 4100..5000) == 900);
}

#[test]
fn a_channel_that_fails_alone_is_not_blamed_on_its_partners() {
    let columns = pump(4000, 4000, 3);
    for fault in [None, Some(90_000)] {
        let mut group: Group<4> = Group::new(Config::DEFAULT);
        for row in 0..4000 {
            let mut readings = columns.each_ref().map(|column| Some((column[row] * 1000.0) as i32));
            readings[0] = if row < 3000 { readings[0] } else { fault };
            let [speed, others @ ..] = group.push(readings);
            assert!(speed.is_alarm() || row < 3020, "row {row}");
            assert!(
                others.iter().all(|other| !other.reasons.intersects(Views::MISFIT | Views::BIAS)),
                "row {row}"
            );
        }
    }
}

#[test]
fn an_accepted_relation_is_learned_anew() {
    let (mut columns, mut settings) = (pump(9000, 3000, 4), Settings::default());
    columns[2][7000..].iter_mut().for_each(|flow| *flow -= 0.6);
    settings.config.accept_after = 1000;
    let judged = judge(&columns, &settings);
    assert!(alarms(&judged, 3100..4000) == 900 && alarms(&judged, 5200..7000) == 0);
    assert_eq!(alarms(&judged, 7100..8000), 900);
}
