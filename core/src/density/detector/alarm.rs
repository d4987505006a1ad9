//! From abnormal readings to alarms and reports: debounce and hold-off.

use bytemuck::{Pod, Zeroable};

use super::octaves::Octaves;
use super::{Config, Views};

/// An alarm is reported again within the hold-off when it has grown this much: fourfold.
const GROWTH: Octaves = Octaves(512);
/// Growth counts from this severity at least, since any alarm starts from next to nothing.
const SLIGHT: Octaves = Octaves(-1536);

/// The detector's judgement of one reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Verdict {
    /// The views that are in alarm. Empty for a normal reading, and throughout training.
    pub reasons: Views,
    /// Whether this is the reading on which to report the alarm.
    pub raised: bool,
    /// The view that is furthest outside its region, if any is outside. It is set before debounce,
    /// and in training too, where it tells what would have alarmed.
    pub worst: Views,
    /// How far outside `worst` is, against the width of its region: 256 times the logarithm to
    /// base 2 of that ratio. Zero if there is no such view.
    pub severity: i16,
}

impl Verdict {
    /// Whether the signal is judged abnormal.
    pub const fn is_alarm(self) -> bool {
        !self.reasons.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Alarm {
    /// The views that the current reading has found inside their level sets, those outside,
    pub familiar: Views,
    pub unfamiliar: Views,
    /// and those of them that are outside their margins too.
    abnormal: Views,
    /// The views whose excursion from their level set has alarmed,
    pub away: Views,
    /// and those of them that have been reported.
    reported: Views,
    reasons: Views,
    worst: Views,
    /// Abnormal judged readings in a row. It saturates.
    streak: u8,
    severity: i16,
    reported_severity: i16,
    /// The readings that are left of the hold-off.
    quiet: u32,
}

impl Alarm {
    /// Lets the time of some readings pass.
    #[inline]
    pub fn wait(&mut self, readings: u16) {
        self.quiet = self.quiet.saturating_sub(readings.into());
    }

    /// Whether the latest judged reading was normal.
    #[inline]
    pub fn is_calm(&self) -> bool {
        self.abnormal.is_empty()
    }

    /// Whether the next reading may change the verdict. Drift that has lasted changes only slowly.
    #[inline]
    pub fn is_moving(&self) -> bool {
        !self.is_calm()
            && (self.abnormal != Views::DRIFT || self.reasons.is_empty() || self.streak < 2)
    }

    /// Forgets the findings on the previous reading.
    #[inline]
    pub fn begin(&mut self) {
        (self.familiar, self.unfamiliar, self.abnormal) = Default::default();
        (self.reasons, self.worst, self.severity) = (Views::empty(), Views::empty(), 0);
    }

    /// Notes that a view is outside its margins.
    pub fn add(&mut self, view: Views, severity: Octaves) {
        if self.abnormal.is_empty() || severity.0 > self.severity.into() {
            (self.worst, self.severity) = (view, severity.0 as i16);
        }
        self.abnormal |= view;
    }

    /// Draws the conclusion from the findings, and returns whether to report it.
    #[inline]
    pub fn conclude(&mut self, training: bool, config: &Config) -> bool {
        self.away &= self.unfamiliar;
        self.reported &= self.unfamiliar;
        if self.abnormal.is_empty() {
            self.streak = 0;
            return false;
        }
        self.streak = self.streak.saturating_add(1);
        if self.streak < config.debounce {
            return false;
        }
        self.away |= self.abnormal;
        if training {
            return false;
        }
        self.reasons = self.abnormal;

        let fresh = self.reasons - self.reported;
        let grown = Octaves(self.severity.into())
            >= Octaves(self.reported_severity.into()).max(SLIGHT) + GROWTH;
        // Drift begins only once, so no hold-off may swallow it.
        let raised =
            if self.quiet == 0 { !fresh.is_empty() } else { grown || fresh.contains(Views::DRIFT) };
        if raised {
            (self.quiet, self.reported_severity) = (config.hold_off, self.severity);
            self.reported |= self.reasons;
        }
        raised
    }

    /// The latest verdict. It also stands for the readings that decimation passes over.
    #[inline]
    pub fn verdict(&self, raised: bool) -> Verdict {
        Verdict { reasons: self.reasons, raised, worst: self.worst, severity: self.severity }
    }
}
