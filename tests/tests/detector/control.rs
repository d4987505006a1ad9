//! The core's detector: its settings, its controls, and its limits.

use learnlet::generator;
use learnlet_core::detector::{
    BorrowedDetector, CompactDetector, Config, Detector, Learning, MAX_VIEWS, Shape, SmallDetector,
    Verdict, Views,
};
use learnlet_tests::signals::{Signal, noise};
use rand::RngExt;

fn readings(signal: Signal, rows: usize, seed: u64) -> Vec<i32> {
    signal.draw(rows, seed).iter().map(|value| (2000.0 + 50.0 * value) as i32).collect()
}

fn push_all(detector: &mut Detector, readings: &[i32]) -> Vec<Verdict> {
    readings.iter().map(|&reading| detector.push(reading)).collect()
}

fn trained(config: Config) -> Detector {
    let mut detector = Detector::new(config);
    push_all(&mut detector, &readings(Signal::Normal, 2000, 1));
    detector
}

fn accepts(detector: &Detector, reading: i32) -> bool {
    detector.snapshot().view(Views::VALUE).unwrap().region.contains(reading)
}

#[test]
fn a_detector_can_be_a_static() {
    static DETECTOR: std::sync::Mutex<Detector> =
        std::sync::Mutex::new(Detector::new(Config::DEFAULT));
    let mut detector = DETECTOR.lock().unwrap();
    push_all(&mut detector, &readings(Signal::Normal, 1500, 1));
    assert!(detector.push(3000).raised);
}

#[test]
fn built_in_and_borrowed_memory_agree_bit_for_bit() {
    for views in
        [Views::all(), Views::VALUE, Views::RMS | Views::RESIDUAL, Views::BAND, Views::LEVEL]
    {
        let config = Config { views, ..Config::DEFAULT };
        let room = Shape::new(MAX_VIEWS, 16).unwrap();
        let (mut built_in, mut memory) = (<Detector>::new(config), vec![0; room.words()]);
        BorrowedDetector::create(&mut memory, config, room).unwrap();
        for reading in readings(Signal::HeavyTailed, 6000, 2) {
            let verdict = built_in.push(reading);
            assert_eq!(BorrowedDetector::open(&mut memory).unwrap().push(reading), verdict);
            assert!(views.contains(verdict.reasons));
        }
    }
}

#[test]
fn the_small_detector_sees_spikes_and_gaps() {
    let mut detector = SmallDetector::new(Config::DEFAULT);
    let alarms =
        readings(Signal::Bimodal, 20_000, 3).into_iter().filter(|&r| detector.push(r).is_alarm());
    assert!(alarms.count() < 19);
    assert!(detector.clone().push(2000).is_alarm() && detector.push(3000).is_alarm());
    assert!(size_of::<SmallDetector>() <= 256);
}

#[test]
fn the_compact_detector_sees_a_small_step_and_a_stuck_sensor() {
    let (mut detector, signal) =
        (CompactDetector::new(Config::DEFAULT), readings(Signal::Normal, 5100, 3));
    assert!(signal[..5000].iter().all(|&reading| !detector.push(reading).is_alarm()));
    let mut stuck = detector.clone();
    assert!(
        signal[5000..]
            .iter()
            .any(|reading| detector.push(reading + 100).reasons.contains(Views::MEAN))
    );
    assert!((0..20).any(|_| stuck.push(2000).reasons.contains(Views::STUCK)));
    assert!(size_of::<CompactDetector>() <= 1024);
}

#[test]
fn a_new_level_is_learned_only_when_it_is_accepted() {
    let shifted: Vec<_> =
        readings(Signal::Normal, 2000, 4).iter().map(|reading| reading + 1000).collect();
    for learning in [Learning::ON, Learning::FROZEN] {
        let mut detector = trained(Config { learning, ..Config::DEFAULT });
        assert!(push_all(&mut detector, &shifted).iter().all(|verdict| verdict.is_alarm()));
        assert!(!accepts(&detector, 3000) && detector.accept().cleared);

        assert!(push_all(&mut detector, &shifted[..300]).iter().all(|verdict| !verdict.is_alarm()));
        assert!(detector.clone().push(9000).raised, "a gross fault alarms while it trains again");
        assert!(push_all(&mut detector, &shifted[300..]).iter().all(|verdict| !verdict.is_alarm()));
        assert!(accepts(&detector, 3000) && accepts(&detector, 2000) && !accepts(&detector, 2500));
    }
}

#[test]
fn regions_stand_still_while_frozen_or_paused() {
    let regions = |detector: &Detector| -> Vec<_> {
        detector.snapshot().views().map(|learned| learned.region.intervals().to_vec()).collect()
    };
    let has_changed = |prepare: fn(&mut BorrowedDetector)| {
        let mut detector = trained(Config::DEFAULT);
        detector.control().catch_up();
        let before = regions(&detector);
        prepare(&mut detector.control());
        push_all(&mut detector, &readings(Signal::Normal, 2000, 4));
        regions(&detector) != before
    };
    assert!(!has_changed(|detector| detector.set_learning(Learning::FROZEN)));
    assert!(!has_changed(|detector| detector.pause()));
    assert!(has_changed(|detector| (detector.pause(), detector.resume()).1));
}

/// Keeping score takes every sample the long way, which the routine way must only cut short.
#[test]
fn keeping_score_changes_nothing_else() {
    for (signal, learning) in Signal::ALL
        .into_iter()
        .zip([Learning::ON, Learning::ON, Learning::FROZEN].into_iter().cycle())
    {
        let mut plain: Detector = Detector::new(Config { learning, ..Config::DEFAULT });
        let mut scoring = plain.clone();
        scoring.control().keep_score(true);
        for (row, reading) in readings(signal, 20_000, 12).into_iter().enumerate() {
            let reading = reading + if row % 5000 > 4800 { 400 } else { 0 };
            assert_eq!(
                Verdict { score: 0, ..scoring.push(reading) },
                plain.push(reading),
                "{signal:?}, {row}"
            );
        }
    }
}

#[test]
fn training_waits_during_a_pause() {
    let mut detector: Detector = Detector::new(Config::DEFAULT);
    push_all(&mut detector, &readings(Signal::Normal, 600, 5));
    detector.control().pause();
    assert!(push_all(&mut detector, &[9000; 1000]).iter().all(|verdict| !verdict.is_alarm()));
    detector.control().resume();
    assert_eq!(detector.snapshot().readings(), 600);
    push_all(&mut detector, &readings(Signal::Normal, 400, 6));
    assert!(!detector.snapshot().is_training() && !accepts(&detector, 9000));
}

#[test]
fn a_restart_excuses_a_jump_but_not_a_spike() {
    let mut before: Detector = Detector::new(Config::DEFAULT);
    let day = Signal::Daily
        .draw(288 * 10, 7)
        .iter()
        .map(|value| (1000.0 * value) as i32)
        .collect::<Vec<_>>();
    push_all(&mut before, &day[..288 * 8 + 72]);
    // The device is off from noon until midnight.
    let night = &day[288 * 8 + 216..][..60];
    let is_jolted = |detector: &mut Detector| {
        push_all(detector, night).iter().any(|verdict| verdict.is_alarm())
    };
    assert!(is_jolted(&mut before.clone()));
    before.control().restart();
    assert!(before.clone().push(5000).is_alarm());
    assert!(!is_jolted(&mut before));
}

#[test]
fn hold_off_suppresses_only_the_report() {
    let mut signal = readings(Signal::Normal, 400, 8);
    (signal[10], signal[50], signal[90], signal[300]) = (2600, 2600, 9000, 2600);
    let config = Config { views: Views::VALUE, learning: Learning::FROZEN, ..Config::DEFAULT };
    let verdicts = push_all(&mut trained(config), &signal);
    let rows =
        |is: fn(&Verdict) -> bool| (0..400).filter(|&row| is(&verdicts[row])).collect::<Vec<_>>();
    assert_eq!(rows(|verdict| verdict.is_alarm()), [10, 50, 90, 300]);
    assert_eq!(rows(|verdict| verdict.raised), [10, 90, 300]);
}

#[test]
fn debounce_needs_readings_in_a_row() {
    let mut detector = trained(Config { debounce: 3, views: Views::VALUE, ..Config::DEFAULT });
    let verdicts = push_all(&mut detector, &[3000, 3000, 2000, 3000, 3000, 3000, 3000, 2000]);
    assert!(
        verdicts
            .iter()
            .map(|verdict| verdict.is_alarm())
            .eq([0, 0, 0, 0, 0, 1, 1, 0].map(|is| is == 1))
    );
}

#[test]
fn vibration_at_ten_kilohertz_is_quiet_until_a_bearing_wears() {
    let config = Config {
        training: 600_000,
        hold_off: 50_000,
        short_log2: 8,
        long_log2: 17,
        decimation: 15,
        ..Config::DEFAULT
    };
    let (mut detector, rng) = (<Detector>::new(config), &mut generator(9));
    let mut push = |row: u32| {
        // The worn bearing's peaks stay within what the amplitude has always reached now and then.
        let roughness = if row < 1_000_000 { 100.0 } else { 170.0 };
        detector.push((150.0 * (f64::from(row) * 0.0314).sin() + roughness * noise(rng)) as i32)
    };
    assert!((0..1_000_000).filter(|&row| push(row).is_alarm()).count() < 400);
    assert!(
        (1_000_000..1_002_000).any(|row| push(row).reasons.intersects(Views::RMS | Views::NOISE))
    );
}

#[test]
fn the_whole_range_of_readings_is_usable() {
    let wide: Vec<_> =
        Signal::Daily.draw(4000, 10).iter().map(|value| (1.2e9 * value) as i32).collect();
    let mut detector: Detector = Detector::new(Config::DEFAULT);
    assert!(push_all(&mut detector, &wide).iter().filter(|verdict| verdict.is_alarm()).count() < 4);
    assert!(detector.clone().push(i32::MAX).is_alarm() && detector.push(i32::MIN).is_alarm());
}

#[test]
fn no_setting_reading_or_memory_makes_it_panic() {
    let rng = &mut generator(11);
    for case in 0..300 {
        let room = Shape::new(rng.random_range(1..=MAX_VIEWS), rng.random_range(4..=40)).unwrap();
        let mut word = || rng.random::<u32>() >> rng.random_range(0..32);
        let mut config: Config = bytemuck::cast([(); 7].map(|()| word()));
        (config.training, config.decimation) = (config.training % 500, config.decimation % 3);
        let mut memory = vec![0; room.words()];
        BorrowedDetector::create(&mut memory, config, room).unwrap();
        for row in 0..1500 {
            // Half the detectors meet a stray write now and then, though not to their shape.
            if case % 2 == 1 && row % 10 == 0 {
                let place = 2 + word() as usize % (memory.len() - 2);
                memory[place] = if row % 20 == 0 { word() } else { !word() };
            }
            let reading = if row % 3 == 0 { word() } else { !word() }.cast_signed();
            let mut detector = BorrowedDetector::open(&mut memory).unwrap();
            detector.keep_score(case % 4 < 2);
            let verdict =
                if row % 400 < 30 { detector.push_missing() } else { detector.push(reading) };
            assert!(verdict.is_alarm() || !verdict.raised);
        }
    }
}
