//! Detectors, sketches and regions.

use core::hint::black_box;

use learnlet_core::density::detector::{
    BorrowedDetector, Learning, Shape, SmallDetector, Snapshot,
};
use learnlet_core::density::{Bin, Config, Detector, Interval, Region, Sketch, Views};
use learnlet_core::model::Model;

probes! {
    fn detector_new(detector: &mut Detector, config: Config) {
        *detector = Detector::new(config)
    }

    fn detector_push(detector: &mut Detector, reading: i32) {
        detector.push(reading)
    }

    fn small_detector(detector: &mut SmallDetector, config: Config, reading: i32) {
        *detector = Detector::new(config);
        black_box(detector).push(reading)
    }

    fn detector_control(detector: &mut Detector, learning: Learning) {
        black_box(detector.control()).pause();
        black_box(detector.control()).resume();
        black_box(detector.control()).set_learning(learning);
        black_box(detector.control()).finish_training();
        black_box(detector.control()).restart()
    }

    fn detector_read_out(detector: &Detector, view: Views) {
        let snapshot = black_box(detector.snapshot());
        snapshot.views().for_each(|learned| _ = black_box(learned));
        (snapshot.view(view), snapshot.fine_unit(), snapshot.is_training(), view.name())
    }

    fn detector_save_and_load(detector: &mut Detector, model: &Model, buffer: &mut [u32]) {
        detector.snapshot().write(buffer).ok()?;
        detector.restore(&Snapshot::from_model(model).ok()?.last()?)
    }

    fn borrowed_detector(memory: &mut [u32], config: Config, views: usize, bins: usize) {
        BorrowedDetector::create(memory, config, Shape::new(views, bins)?).ok()?;
        BorrowedDetector::open(black_box(memory)).ok()?.push(black_box(0))
    }

    fn sketch(bins: &mut [Bin], reading: i32, mass: u32) {
        let mut sketch = Sketch::new(bins);
        sketch.insert(reading, mass);
        sketch.fade(mass);
        sketch.bins().len()
    }

    fn region(intervals: &[Interval], reading: i32) {
        let region = Region::new(intervals)?;
        (region.contains(reading), region.distance(reading))
    }
}
