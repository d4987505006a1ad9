//! The core's fleets: merging detectors, and guiding a new unit.

use learnlet_core::detector::{Config, Conversion, Detector, Learning, Views};
use learnlet_tests::signals::Signal;

const FROZEN: Config = Config { training: 6000, learning: Learning::FROZEN, ..Config::DEFAULT };

/// A unit's readings: the same kind of signal as the others', at its own level and size.
fn readings(signal: Signal, unit: u64, seed: u64) -> Vec<i32> {
    let (level, size) = (2000.0 + 900.0 * unit as f64, 200.0 + 60.0 * unit as f64);
    signal.draw(6000, 10 * seed + unit).iter().map(|value| (level + size * value) as i32).collect()
}

fn trained(readings: &[i32]) -> Detector {
    let mut detector = Detector::new(FROZEN);
    readings.iter().for_each(|&reading| _ = detector.push(reading));
    detector
}

fn merged<'a>(units: impl IntoIterator<Item = &'a Detector>) -> Detector {
    let mut fleet: Detector = Detector::new(FROZEN);
    units.into_iter().for_each(|unit| fleet.control().merge(&unit.snapshot(), Conversion::NONE));
    fleet
}

fn alarms(detector: &Detector, readings: &[i32]) -> usize {
    let mut detector = detector.clone();
    detector.control().start_recording();
    readings.iter().filter(|&&reading| detector.push(reading).is_alarm()).count()
}

#[test]
fn a_fleet_accepts_each_of_its_units_and_still_finds_faults() {
    for signal in
        [Signal::Normal, Signal::Bimodal, Signal::Correlated, Signal::Daily, Signal::Motor]
    {
        let units = [0, 1, 2].map(|unit| trained(&readings(signal, unit, 0)));
        let fleet = merged(&units);
        assert!(alarms(&units[0], &readings(signal, 2, 1)) > 600, "{signal:?}");
        for unit in 0..3 {
            let mut later = readings(signal, unit, 1);
            assert!(alarms(&fleet, &later) <= 6, "{signal:?}, unit {unit}");
            let stuck = later[5000];
            later[5000..].fill(stuck);
            assert!(alarms(&fleet, &later) > 900, "{signal:?}, unit {unit}");
        }
    }
}

#[test]
fn merging_in_stages_or_in_another_order_gives_the_same_regions() {
    let units = [0, 1, 2, 3].map(|unit| trained(&readings(Signal::Correlated, unit, 0)));
    let at_once = merged(&units);
    let staged = merged(&[merged(&units[2..]), merged([&units[1], &units[0]])]);
    let regions = |detector: &Detector| {
        let snapshot = detector.snapshot();
        let gain = f64::from(snapshot.fine_unit().gain_log2).exp2();
        let width = |view| snapshot.view(view).unwrap().region.intervals()[0].width();
        let widths =
            [Views::MEAN, Views::RMS, Views::MISS].map(|view| f64::from(width(view)) / gain);
        (snapshot.view(Views::VALUE).unwrap().region.intervals().to_vec(), widths)
    };
    let ((value, widths), (staged_value, staged_widths)) = (regions(&at_once), regions(&staged));
    assert_eq!(value, staged_value);
    assert!(widths.iter().zip(staged_widths).all(|(a, b)| (a / b - 1.0).abs() < 0.002));
}

#[test]
fn a_unit_that_counts_in_other_units_is_converted() {
    let (counts, later) = (readings(Signal::Daily, 1, 0), readings(Signal::Daily, 1, 1));
    let fine: Vec<i32> = counts.iter().map(|count| count * 37 - 5000).collect();
    let mut fleet: Detector = Detector::new(FROZEN);
    let conversion = Conversion { gain: 1.0 / 37.0, offset: 5000.0 / 37.0 };
    fleet.control().merge(&trained(&fine).snapshot(), conversion);
    assert!(alarms(&fleet, &later) <= 6);
    assert!(alarms(&fleet, &readings(Signal::Normal, 1, 1)) > 5000);
}

#[test]
fn a_new_unit_is_guarded_by_the_fleet_until_it_knows_its_own_limits() {
    let units = [0, 1, 2].map(|unit| trained(&readings(Signal::Normal, unit, 0)));
    let (mut fleet, mut own) = (merged(&units), <Detector>::new(Config::DEFAULT));
    let mut signal = readings(Signal::Normal, 0, 1);
    signal[300..400].iter_mut().for_each(|reading| *reading -= 5000);
    let mut push = |reading| own.control().push_guided(&mut fleet.control(), reading);
    let verdicts: Vec<_> = signal.iter().map(|&reading| push(reading)).collect();
    assert!(verdicts[300].raised && verdicts[300..400].iter().all(|verdict| verdict.is_alarm()));
    assert!(verdicts[600..].iter().filter(|verdict| verdict.is_alarm()).count() <= 6);

    let region = own.snapshot().view(Views::VALUE).unwrap().region;
    assert!(region.contains(2000) && !region.contains(-3000) && !region.contains(3800));
    assert!(fleet.snapshot().view(Views::VALUE).unwrap().region.contains(3800));
}
