//! The streaming detector.

use core::mem::MaybeUninit;
use core::slice;

use learnlet_core::detector::{
    self, BorrowedDetector, MAX_VIEWS, Member, Restorable, Saved, Shape, Snapshot, Views,
};
use learnlet_core::model;

use crate::boundary::{self, Handle, array, input, output};
use crate::config::{Config, LEARNLET_MAX_INTERVALS, learning};
use crate::status::*;

const NO_SUCH: Failure = Failure(LEARNLET_ERROR_ARGUMENT);

/// A detector for one channel.
#[repr(C)]
pub struct Detector {
    opaque: [usize; 7],
}

impl Handle for Detector {
    type Inner = BorrowedDetector<'static>;
    const TAG: usize = 0xD1;
}

/// The detector's judgement of one reading.
#[repr(C)]
pub struct Verdict {
    /// The LEARNLET_VIEW bits of the views in alarm: 0 for a normal reading, and in training.
    pub reasons: u16,
    /// The view that explains the alarm best, or 0.
    pub worst: u16,
    /// 256 times the logarithm to base 2 of how far that is from its centre, over how far it may be.
    pub severity: i16,
    /// Whether this is the reading on which to report a fault.
    pub raised: bool,
    /// Whether this is the reading on which a reported episode ends.
    pub cleared: bool,
    /// Ranks all readings, the normal ones too: the higher, the more unusual. It is 0 in training,
    /// and unless learnlet_detector_keep_score has asked for it.
    pub score: u32,
}

impl From<detector::Verdict> for Verdict {
    #[inline(always)]
    fn from(verdict: detector::Verdict) -> Self {
        let detector::Verdict { reasons, raised, cleared, worst, severity, score } = verdict;
        Self { reasons: reasons.bits(), worst: worst.bits(), severity, raised, cleared, score }
    }
}

/// A handle that is known to have been set up.
#[repr(transparent)]
pub(crate) struct Checked(Detector);

impl Checked {
    /// An array of one handle or more.
    pub unsafe fn all<'a>(
        detectors: *const Detector,
        channels: usize,
    ) -> Result<&'a [Self], Failure> {
        for detector in unsafe { array(detectors, channels) }? {
            unsafe { Detector::get(detector) }?;
        }
        match channels {
            0 => Err(NO_SUCH),
            _ => unsafe { array(detectors.cast(), channels) },
        }
    }

    /// The same, to change.
    pub unsafe fn all_mut<'a>(
        detectors: *mut Detector,
        channels: usize,
    ) -> Result<&'a mut [Self], Failure> {
        unsafe { Self::all(detectors, channels) }?;
        Ok(unsafe { slice::from_raw_parts_mut(detectors.cast(), channels) })
    }

    pub fn detector(&mut self) -> &mut BorrowedDetector<'static> {
        unsafe { Detector::get_mut(&mut self.0).unwrap_unchecked() }
    }
}

impl Restorable for Checked {
    fn memory(&mut self) -> BorrowedDetector<'_> {
        self.control()
    }
}

impl Member for Checked {
    fn control(&mut self) -> BorrowedDetector<'_> {
        self.detector().reborrow()
    }

    fn snapshot(&self) -> Snapshot<'_> {
        unsafe { Detector::get(&self.0).unwrap_unchecked() }.snapshot()
    }
}

/// The values from `low` to `high`, both included.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Interval {
    pub low: i32,
    pub high: i32,
}

/// What one view has learned. The value is in readings, and DWELL and STUCK in a number of readings.
/// Most other views are in units of 2^-gain_log2 readings, and MEAN, DRIFT and LEVEL count from
/// `origin`. UNREST, NOISE and BAND are 65,536 times the logarithm to base 2 of a size in those
/// units, and SURPRISE is 4,096 times a ratio.
#[repr(C)]
pub struct Learned {
    /// The view is abnormal in none of the first `count` of these. While it waits to know its
    /// range, `count` is 0.
    pub intervals: [Interval; LEARNLET_MAX_INTERVALS],
    pub count: u32,
    /// The view's latest value.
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
            let saved = Saved::from_model(&model)?.nth(channel).ok_or(NO_SUCH)?;
            Ok(BorrowedDetector::load(memory, &saved)?)
        })
    }
}

/// Writes an array of detectors to `buffer` as one model, which `learnlet show` opens too.
/// LEARNLET_SAVE_WORDS words are enough; `written` receives the number that were used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_save(
    detectors: *const Detector,
    channels: usize,
    buffer: *mut u32,
    buffer_words: usize,
    written: *mut usize,
) -> Status {
    status(|| unsafe {
        let (detectors, written) = (Checked::all(detectors, channels)?, output(written)?);
        let body = detectors
            .iter()
            .fold(0, |sum: usize, it| sum.saturating_add(it.snapshot().stored_words()));
        let buffer = boundary::memory(buffer, buffer_words, model::size_in_words(body, 0))?;
        written.write(write_model(detectors, 0, buffer));
        Ok(())
    })
}

/// Writes a piece of the same model: the words from `first` on, as many as fit in `buffer`. So a
/// model can go to flash a page at a time, if nothing is pushed meanwhile. `written` receives the
/// number of words, which is less than `buffer_words` once the model has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_save_piece(
    detectors: *const Detector,
    channels: usize,
    first: usize,
    buffer: *mut u32,
    buffer_words: usize,
    written: *mut usize,
) -> Status {
    status(|| unsafe {
        let (detectors, written) = (Checked::all(detectors, channels)?, output(written)?);
        written.write(write_model(detectors, first, boundary::memory(buffer, buffer_words, 1)?));
        Ok(())
    })
}

#[inline(never)]
fn write_model(detectors: &[Checked], first: usize, buffer: &mut [u32]) -> usize {
    let words = detector::model_words(detectors.iter().map(Checked::snapshot)).skip(first);
    buffer.iter_mut().zip(words).fold(0, |written, (slot, word)| {
        *slot = word;
        written + 1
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
        verdict.write(detector.push(reading).into());
        LEARNLET_OK
    }
    match unsafe { (Detector::get_mut(detector), output(verdict)) } {
        (Ok(detector), Ok(verdict)) => push(detector, reading, verdict),
        (Err(Failure(status)), _) | (_, Err(Failure(status))) => status,
    }
}

/// Notes that a reading is missing. A run of them that is much longer than any in training is a
/// fault.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_push_missing(
    detector: *mut Detector,
    verdict: *mut Verdict,
) -> Status {
    status(|| unsafe {
        let (detector, verdict) = (Detector::get_mut(detector)?, output(verdict)?);
        verdict.write(detector.push_missing().into());
        Ok(())
    })
}

/// Judges a row of an array of detectors, which also alarm when they stop fitting together.
/// `readings`, `missing` and `verdicts` have an element for each channel; `missing` may be null.
/// `moments` has LEARNLET_MOMENTS(channels) elements, zero at first. It may be null for a frozen
/// model, or if no relations are to be learned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_push_row(
    detectors: *mut Detector,
    channels: usize,
    readings: *const i32,
    missing: *const bool,
    moments: *mut i64,
    verdicts: *mut Verdict,
) -> Status {
    status(|| unsafe {
        if channels > detector::MAX_CHANNELS {
            return Err(NO_SUCH);
        }
        let detectors = Checked::all_mut(detectors, channels)?;
        let unless_null = |is_null, length| if is_null { 0 } else { length };
        let missing = array(missing, unless_null(missing.is_null(), channels))?;
        let moments_length = unless_null(moments.is_null(), detector::moments_for(channels));
        let moments = boundary::memory(moments, moments_length, 0)?;
        let readings = array(readings, channels)?;
        let verdicts = boundary::memory(verdicts.cast::<MaybeUninit<Verdict>>(), channels, 0)?;
        detector::push_row(
            detectors,
            moments,
            |place| readings.get(place).copied().filter(|_| missing.get(place) != Some(&true)),
            |place, verdict| _ = verdicts.get_mut(place).map(|slot| slot.write(verdict.into())),
        );
        Ok(())
    })
}

/// Accepts the present state of the signal as normal, beside all that was normal before. The
/// episode ends and the detector trains again, during which only a gross fault alarms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_accept(detector: *mut Detector) -> Status {
    unsafe { control(detector, |detector| _ = detector.accept()) }
}

/// Sets whether verdicts have a score. That takes longer, so it is off at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_keep_score(
    detector: *mut Detector,
    keeps: bool,
) -> Status {
    unsafe { control(detector, |detector| detector.keep_score(keeps)) }
}

/// Puts other settings in force, as a new firmware does after a load, and keeps what was learned.
/// It fails with LEARNLET_ERROR_NO_ROOM, and changes nothing, for a view that the detector lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_reconfigure(
    detector: *mut Detector,
    config: *const Config,
) -> Status {
    status(|| unsafe {
        Detector::get_mut(detector)?.reconfigure((*input(config)?).into())?;
        Ok(())
    })
}

/// Puts the readings with at least this score in alarm, and no others. The default is 2^31. A model
/// from `learnlet watch --threshold` brings its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_threshold(
    detector: *mut Detector,
    score: u32,
) -> Status {
    status(|| Ok(unsafe { Detector::get_mut(detector) }?.set_threshold(score)?))
}

/// Changes the configuration's `accept_after`, as for a detector that has been loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_accept_after(
    detector: *mut Detector,
    readings: u32,
) -> Status {
    unsafe { control(detector, |detector| detector.set_accept_after(readings)) }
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

/// Reads out what one LEARNLET_VIEW has learned, at octave 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_learned(
    detector: *const Detector,
    view: u16,
    learned: *mut Learned,
) -> Status {
    unsafe { learnlet_detector_learned_at(detector, view, 0, learned) }
}

/// The same at another octave: 0 to 4 for the views from MISS to BAND, and 5 to 13 for LEVEL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_detector_learned_at(
    detector: *const Detector,
    view: u16,
    octave: u8,
    learned: *mut Learned,
) -> Status {
    status(|| {
        let snapshot = unsafe { Detector::get(detector) }?.snapshot();
        let found = snapshot
            .views()
            .find(|it| (it.view, it.octave) == (Views::from_bits_retain(view), octave))
            .ok_or(NO_SUCH)?;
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
