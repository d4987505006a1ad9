//! From abnormal readings to alarms and reports: debounce and hold-off.

use bytemuck::{Pod, Zeroable};

use super::octaves::Octaves;
use super::{Config, Views};

/// An alarm is reported again within the hold-off when it has grown this much: fourfold.
const GROWTH: Octaves = Octaves(512);
/// Growth counts from this severity at least, since any alarm starts from next to nothing.
const SLIGHT: Octaves = Octaves(-1280);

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

/// What the views made of one reading.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    /// The views that are outside their level sets.
    pub unfamiliar: Views,
    /// Those of them that are also outside their margins.
    pub abnormal: Views,
    pub worst: Views,
    pub severity: Octaves,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Alarm {
    /// The readings that are left of the hold-off.
    quiet: u32,
    reported_severity: i16,
    severity: i16,
    reasons: Views,
    worst: Views,
    /// The views whose excursion from their level set has alarmed.
    pub away: Views,
    /// Those of them that have been reported.
    reported: Views,
}

impl Alarm {
    /// Lets one reading's time pass.
    #[inline]
    pub fn tick(&mut self) {
        self.quiet = self.quiet.saturating_sub(1);
    }

    /// The latest verdict, which stands for the readings that decimation passes over.
    pub fn standing(&self) -> Verdict {
        Verdict { reasons: self.reasons, raised: false, worst: self.worst, severity: self.severity }
    }

    /// `confirmed` says that debounce has passed. In `training`, nothing alarms.
    #[inline]
    pub fn judge(
        &mut self,
        findings: Findings,
        confirmed: bool,
        training: bool,
        config: &Config,
    ) -> Verdict {
        let reasons = if confirmed { findings.abnormal } else { Views::empty() };
        self.away = self.away & findings.unfamiliar | reasons;
        self.reported &= findings.unfamiliar;
        self.reasons = if training { Views::empty() } else { reasons };
        (self.worst, self.severity) = (findings.worst, findings.severity.0 as i16);

        let raised = !self.reasons.is_empty()
            && match self.quiet {
                0 => !self.reported.contains(reasons),
                _ => {
                    findings.severity >= Octaves(self.reported_severity.into()).max(SLIGHT) + GROWTH
                }
            };
        if raised {
            (self.quiet, self.reported_severity) = (config.hold_off, self.severity);
            self.reported |= reasons;
        }
        Verdict { raised, ..self.standing() }
    }
}
