//! The streaming detector.

use core::mem::MaybeUninit;

use learnlet_core::density::Views;
use learnlet_core::density::detector::{BorrowedDetector, MAX_VIEWS, Shape};
use learnlet_core::model::{self, HEADER_WORDS, Kind};

use crate::boundary::{self, Handle, array, input, output};
use crate::config::{Config, LEARNLET_MAX_INTERVALS, learning};
use crate::status::*;

const NO_SUCH: Failure = Failure(LEARNLET_ERROR_ARGUMENT);

/// A detector for one channel.
#[repr(C)]
pub struct Detector {
    opaque: [usize; 9],
}

impl Handle for Detector {
    type Inner = BorrowedDetector<'static>;
    const TAG: usize = 0xD1;
}

/// The detector's judgement of one reading.
#[repr(C)]
pub struct Verdict {
    /// The LEARNLET_VIEW bits of the views in alarm: 0 for a normal reading, and in training.
    pub reasons: u8,
    /// The view that is furthest outside its region, or 0.
    pub worst: u8,
    /// 256 times the logarithm to base 2 of how far outside that is, against its region's width.
    pub severity: i16,
    /// Whether this is the reading on which to report the alarm.
    pub raised: bool,
}

/// The values from `low` to `high`, both included.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Interval {
    pub low: i32,
    pub high: i32,
}

/// What one view has learned. The value is in readings, and the dwell in a number of readings.
/// The other views are in units of 2^-gain_log2 readings, and the two means count from `origin`.
#[repr(C)]
pub struct Learned {
    /// An alarm starts when the view is in none of the first `count` of these.
    pub intervals: [Interval; LEARNLET_MAX_INTERVALS],
    pub count: u32,
    /// The view's value at the latest judged reading.
    pub latest: i32,
    pub origin: i32,
    pub gain_log2: i8,
    /// Whether the detector is still in training.
    pub training: bool,
}

/// Sets up an untrained detector in `memory`, which needs LEARNLET_DETECTOR_WORDS words for the
/// configuration's views and `bins`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_init(
    detector: *mut Detector,
    memory: *mut u32,
    memory_words: usize,
    config: *const Config,
    bins: usize,
) -> Status {
    unsafe {
        Detector::set_up(detector, || {
            let config = (*input(config)?).into();
            let shape = Shape::new(MAX_VIEWS, bins).ok_or(NO_SUCH)?;
            let memory = boundary::memory(memory, memory_words, 0)?;
            Ok(BorrowedDetector::create(memory, config, shape)?)
        })
    }
}

/// Copies one channel of a saved or exported model to `memory`, and goes on from there with the
/// saved settings. The model is not needed afterwards. After a reboot, call
/// learnlet_detector_restart next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_load(
    detector: *mut Detector,
    memory: *mut u32,
    memory_words: usize,
    model: *const u32,
    model_words: usize,
    channel: usize,
) -> Status {
    unsafe {
        Detector::set_up(detector, || {
            let model = boundary::model(model, model_words)?;
            let memory = boundary::memory(memory, memory_words, 0)?;
            if !BorrowedDetector::copy_channel(&model, channel, memory)? {
                return Err(NO_SUCH);
            }
            BorrowedDetector::open(memory).ok().ok_or(Failure(LEARNLET_ERROR_DAMAGED))
        })
    }
}

/// Writes an array of detectors to `buffer` as one model, which `learnlet show` opens too.
/// The buffer needs LEARNLET_SAVE_WORDS words; `written` receives the number that were used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_save(
    detectors: *const Detector,
    channels: usize,
    buffer: *mut u32,
    buffer_words: usize,
    written: *mut usize,
) -> Status {
    status(|| unsafe {
        let (detectors, written) = (array(detectors, channels)?, output(written)?);
        let mut body_words = 0_usize;
        for detector in detectors {
            let words = Detector::get(detector)?.snapshot().shape().words();
            body_words = body_words.saturating_add(words);
        }
        if channels == 0 {
            return Err(NO_SUCH);
        }
        let buffer = boundary::memory(buffer, buffer_words, model::size_in_words(body_words, 0))?;
        let mut end = HEADER_WORDS;
        for detector in detectors {
            end += Detector::get(detector)?
                .snapshot()
                .write(buffer.get_mut(end..).unwrap_or_default())?;
        }
        written.write(model::seal(buffer, Kind::Detector, body_words, 0)?.len());
        Ok(())
    })
}

/// Judges a reading and learns from it, in bounded time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_push(
    detector: *mut Detector,
    reading: i32,
    verdict: *mut Verdict,
) -> Status {
    /// Apart, so that the compiler knows that its references do not overlap.
    #[inline(never)]
    fn push(
        detector: &mut BorrowedDetector,
        reading: i32,
        verdict: &mut MaybeUninit<Verdict>,
    ) -> Status {
        let found = detector.push(reading);
        let (reasons, worst) = (found.reasons.bits(), found.worst.bits());
        verdict.write(Verdict { reasons, worst, severity: found.severity, raised: found.raised });
        LEARNLET_OK
    }
    match unsafe { (Detector::get_mut(detector), output(verdict)) } {
        (Ok(detector), Ok(verdict)) => push(detector, reading, verdict),
        (Err(Failure(status)), _) | (_, Err(Failure(status))) => status,
    }
}

/// Stops learning for the moment, as during maintenance, or resumes it. Alarms go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_pause(detector: *mut Detector, paused: bool) -> Status {
    unsafe {
        control(detector, |detector| if paused { detector.pause() } else { detector.resume() })
    }
}

/// Sets whether nothing is learned after training.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_freeze(detector: *mut Detector, frozen: bool) -> Status {
    unsafe { control(detector, |detector| detector.set_learning(learning(frozen))) }
}

/// Ends training now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_finish_training(detector: *mut Detector) -> Status {
    unsafe { control(detector, BorrowedDetector::finish_training) }
}

/// Marks a break in the signal, such as a reboot. All that was learned stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_restart(detector: *mut Detector) -> Status {
    unsafe { control(detector, BorrowedDetector::restart) }
}

/// Reads out what one LEARNLET_VIEW has learned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_learned(
    detector: *const Detector,
    view: u8,
    learned: *mut Learned,
) -> Status {
    status(|| {
        let snapshot = unsafe { Detector::get(detector) }?.snapshot();
        let found = snapshot.view(Views::from_bits_retain(view)).ok_or(NO_SUCH)?;
        let (region, unit) = (found.region.intervals(), snapshot.fine_unit());
        let interval = |index| region.get(index).copied().unwrap_or_default();
        unsafe { output(learned) }?.write(Learned {
            intervals: core::array::from_fn(interval).map(
                |it: learnlet_core::density::Interval| Interval { low: it.low, high: it.high },
            ),
            count: region.len() as u32,
            latest: found.latest,
            origin: unit.origin,
            gain_log2: unit.gain_log2,
            training: snapshot.is_training(),
        });
        Ok(())
    })
}

unsafe fn control(
    detector: *mut Detector,
    act: impl FnOnce(&mut BorrowedDetector<'static>),
) -> Status {
    status(|| unsafe { Detector::get_mut(detector) }.map(act))
}
