//! Channels that are read together, and judged by how they fit together too.
//!
//! For the first half of training a group gathers the [`moments`] of its channels, at a cost that
//! grows with the square of their number. Then it fits one channel's [`relation`] on each row.
//! From there on, each channel is predicted from at most four others, so the cost is linear.

mod moments;
mod relation;
mod row;

pub use moments::moments_for;
pub(super) use relation::Relation;
pub use row::{MAX_CHANNELS, Member, push_row};

use super::{BorrowedDetector, Config, DEFAULT_BINS, Detector, MAX_VIEWS, Verdict};

/// A detector for each of `CHANNELS` channels, which also alarms when they stop fitting together.
///
/// ```
/// use learnlet_core::detector::{Config, Group, Views};
///
/// let mut pump: Group<2> = Group::new(Config::DEFAULT);
/// let speed = |row: i32| 1000 + row * row % 601;
/// let noise = |row: i32| row * row % 13;
/// for row in 0..3000 {
///     let verdicts = pump.push([speed(row), 3 * speed(row) + noise(row)]);
///     assert!(!verdicts.iter().any(|verdict| verdict.is_alarm()));
/// }
/// // Both are usual values, but not together.
/// let [_, flow] = pump.push([1400, 3600]);
/// assert!(flow.reasons.contains(Views::MISFIT));
/// ```
#[derive(Clone, Debug)]
pub struct Group<
    const CHANNELS: usize,
    const VIEWS: usize = MAX_VIEWS,
    const BINS: usize = DEFAULT_BINS,
> {
    /// The detectors, to control, read out, save and restore.
    pub channels: [Detector<VIEWS, BINS>; CHANNELS],
    moments: Scratch<CHANNELS>,
}

/// At least [`moments_for`] this many channels, from two on.
#[derive(Clone, Copy, Debug)]
struct Scratch<const CHANNELS: usize>([[[i64; CHANNELS]; CHANNELS]; 2]);

impl<const CHANNELS: usize, const VIEWS: usize, const BINS: usize> Group<CHANNELS, VIEWS, BINS> {
    /// No group, until it is [`reset`](Self::reset).
    pub(super) const ZEROS: Self = {
        assert!(CHANNELS <= MAX_CHANNELS, "a group has at most MAX_CHANNELS channels");
        Self {
            channels: [Detector::ZEROS; CHANNELS],
            moments: Scratch([[[0; CHANNELS]; CHANNELS]; 2]),
        }
    };

    /// An untrained group. Its channels share the configuration's false-alarm rate.
    pub const fn new(config: Config) -> Self {
        let (mut group, mut channel) = (Self::ZEROS, 0);
        while channel < CHANNELS {
            group.channels[channel] = Detector::new(config.shared_by(CHANNELS));
            channel += 1;
        }
        group
    }

    /// Does what [`new`](Self::new) does, in place.
    pub(super) fn reset(&mut self, config: Config) {
        self.channels.iter_mut().for_each(|channel| channel.reset(config.shared_by(CHANNELS)));
        self.moments.0.as_flattened_mut().as_flattened_mut().fill(0);
    }

    /// Judges a row and learns from it. A reading is an `i32`, or an `Option` of one if it may be
    /// missing.
    pub fn push(&mut self, row: [impl Into<Option<i32>>; CHANNELS]) -> [Verdict; CHANNELS] {
        let (row, mut verdicts) = (row.map(Into::into), [Verdict::default(); CHANNELS]);
        let moments = self.moments.0.as_flattened_mut().as_flattened_mut();
        push_row(
            &mut self.channels,
            moments,
            |channel| *row.get(channel)?,
            |channel, verdict| {
                if let Some(slot) = verdicts.get_mut(channel) {
                    *slot = verdict;
                }
            },
        );
        verdicts
    }

    /// Accepts the present state of every channel as normal, and learns the relations anew.
    /// See [`BorrowedDetector::accept`].
    pub fn accept(&mut self) {
        self.channels.iter_mut().for_each(|channel| _ = channel.accept());
    }
}

impl<const VIEWS: usize, const BINS: usize, const FILTERS: usize> Member
    for Detector<VIEWS, BINS, FILTERS>
{
    fn control(&mut self) -> BorrowedDetector<'_> {
        self.control()
    }

    fn snapshot(&self) -> super::Snapshot<'_> {
        self.snapshot()
    }
}

impl Member for BorrowedDetector<'_> {
    fn control(&mut self) -> BorrowedDetector<'_> {
        self.reborrow()
    }

    fn snapshot(&self) -> super::Snapshot<'_> {
        self.snapshot()
    }
}
