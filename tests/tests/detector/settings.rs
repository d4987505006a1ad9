//! The core's settings: changing them, a threshold on the score, and records.

use learnlet_core::detector::{
    Blank, CompactDetector, Config, DEFAULT_THRESHOLD, Detector, Group, Saved, Verdict, Views,
};
use learnlet_core::model::Error;
use learnlet_tests::signals::Signal;

fn readings(signal: Signal, rows: usize, seed: u64) -> Vec<i32> {
    signal.draw(rows, seed).iter().map(|value| (500.0 * value) as i32).collect()
}

fn push_all(detector: &mut Detector, readings: &[i32]) -> Vec<Verdict> {
    readings.iter().map(|&reading| detector.push(reading)).collect()
}

fn trained(config: Config) -> Detector {
    let mut detector = Detector::new(config);
    push_all(&mut detector, &readings(Signal::Normal, 3000, 1));
    detector
}

fn width(detector: &Detector, view: Views) -> Option<u32> {
    Some(detector.snapshot().view(view)?.region.intervals().first()?.width())
}

fn words(detector: &Detector) -> Vec<u32> {
    detector.snapshot().words().collect()
}

#[test]
fn a_blank_starts_as_a_new_detector_would() {
    let config = Config { training: 77, views: Views::BAND | Views::MEAN, ..Config::DEFAULT };
    let (mut one, mut three) = (Blank::<Detector>::NEW, Blank::<Group<3>>::NEW);
    assert_eq!(words(one.start(config)), words(&Detector::new(config)));
    assert_eq!(
        words(&three.start(config).channels[2]),
        words(&Group::<3>::new(config).channels[2])
    );
}

#[test]
fn a_stricter_rate_gives_the_fences_that_training_with_it_would_have() {
    let strict = Config { false_alarm_one_in: 1_000_000, ..Config::DEFAULT };
    let (mut changed, from_the_start) = (trained(Config::DEFAULT), trained(strict));
    let before = width(&changed, Views::VALUE).unwrap();
    let saved = words(&changed);
    changed = Detector::new(strict);
    assert_eq!(
        changed.restore_keeping_settings(&Saved::from_words(&saved).unwrap().0),
        Ok(Views::empty())
    );
    assert!(width(&changed, Views::VALUE).unwrap() > before * 5 / 4);
    for view in [Views::VALUE, Views::MEAN, Views::MISS] {
        let [ours, theirs] =
            [&changed, &from_the_start].map(|it| f64::from(width(it, view).unwrap()));
        assert!((ours / theirs - 1.0).abs() < 0.1, "{view:?}: {ours} against {theirs}");
    }
    assert!(!changed.snapshot().is_training() && changed.push(20_000).raised);
}

#[test]
fn another_time_constant_voids_only_the_views_that_use_it() {
    let mut detector = trained(Config::DEFAULT);
    let value = width(&detector, Views::VALUE);
    let config = Config { short_log2: 2, training: 100_000, ..Config::DEFAULT };
    assert_eq!(detector.control().reconfigure(config), Ok(Views::MEAN | Views::RMS));
    assert_eq!((width(&detector, Views::MEAN), width(&detector, Views::VALUE)), (None, value));
    let verdicts = push_all(&mut detector, &readings(Signal::Normal, 3000, 2));
    assert!(verdicts.iter().filter(|verdict| verdict.is_alarm()).count() < 30);
    assert!(width(&detector, Views::MEAN).is_some() && !detector.snapshot().is_training());
}

#[test]
fn views_are_added_by_continuing_in_another_detector() {
    let mut few = trained(Config { views: Views::VALUE | Views::RMS, ..Config::DEFAULT });
    assert_eq!(few.control().reconfigure(Config::DEFAULT), Err(Error::NoRoom));
    let mut all: Detector = Detector::new(Config::DEFAULT);
    all.control().continue_from(&few.snapshot());
    assert_eq!(
        (width(&all, Views::RMS), width(&all, Views::MISS)),
        (width(&few, Views::RMS), None)
    );
    push_all(&mut all, &readings(Signal::Normal, 2000, 2));
    assert!(width(&all, Views::MISS).is_some() && all.push(20_000).raised);
}

#[test]
fn a_threshold_cuts_the_same_scores_elsewhere_and_is_saved() {
    let mut signal = readings(Signal::HeavyTailed, 8000, 3);
    signal[6000..6300].iter_mut().for_each(|reading| *reading += 4000);
    let mut usual: Detector = Detector::new(Config::DEFAULT);
    usual.control().keep_score(true);
    let scores: Vec<u32> = push_all(&mut usual, &signal).iter().map(|it| it.score).collect();
    let mut sorted = scores.clone();
    sorted.sort_unstable();
    assert!(sorted[7000] < DEFAULT_THRESHOLD && DEFAULT_THRESHOLD < sorted[7900]);

    for threshold in [sorted[7000], DEFAULT_THRESHOLD, sorted[7900]] {
        let (mut chosen, mut restored) = (<Detector>::default(), <Detector>::default());
        chosen.control().keep_score(true);
        chosen.control().set_threshold(threshold).unwrap();
        restored.restore(&Saved::from_words(&words(&chosen)).unwrap().0).unwrap();
        let mut is_open = false;
        for (verdict, &score) in push_all(&mut restored, &signal).iter().zip(&scores) {
            assert_eq!((verdict.score, verdict.is_alarm()), (score, score >= threshold));
            assert!(is_open || !verdict.cleared);
            is_open = (is_open || verdict.raised) && !verdict.cleared;
            assert!(is_open || !verdict.is_alarm());
        }
    }
    assert!(CompactDetector::default().control().set_threshold(1).is_ok());
}

#[test]
fn a_new_record_is_reported_during_a_lasting_fault() {
    let mut signal = readings(Signal::Normal, 5000, 4);
    signal[3000..].iter_mut().for_each(|reading| *reading += 20_000);
    signal[3001] = 24_000;
    (signal[4000], signal[4500]) = (23_500, 28_000);
    let mut detector =
        CompactDetector::new(Config { views: Views::MEAN | Views::VALUE, ..Config::DEFAULT });
    let raised: Vec<usize> = (0..5000).filter(|&row| detector.push(signal[row]).raised).collect();
    assert_eq!(raised, [3000, 4500]);
}

#[test]
fn a_motor_that_passes_between_its_modes_does_not_alarm_there_for_ever() {
    for seed in 0..60 {
        let verdicts = push_all(&mut Detector::default(), &readings(Signal::Motor, 12_000, seed));
        assert!(verdicts.iter().filter(|verdict| verdict.raised).count() <= 6, "seed {seed}");
    }
}
