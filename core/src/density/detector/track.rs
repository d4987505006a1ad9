//! What the detector knows about one view.

use bytemuck::{Pod, Zeroable};

use super::Views;
use crate::density::{Interval, Region};

/// The largest number of intervals in the value's region. Every other view has one.
pub const MAX_INTERVALS: usize = 4;
/// The mass of one reading in a sketch. The fraction lets a rare reading outlive a few halvings.
pub(super) const READING: u32 = 16;

const NO_NEWS: Interval = Interval { low: i32::MAX, high: i32::MIN };

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    /// The hull of the level set. Beyond it, a value is news.
    pub hull: Interval,
    /// One view, or none in a track that is not used.
    pub view: Views,
    /// How many of the `fences` are in use. With none, nothing is judged.
    pub intervals: u8,
    /// The distance that makes a score of one half, in 256ths of an octave.
    pub yardstick: i16,
    /// An alarm lasts while the view is further than this from the hull.
    pub limit: u32,
    /// The view's value when it was last judged.
    pub latest: i32,
    /// The lowest and the highest news that has yet to be learned.
    news: Interval,
    /// The level set with its margins. An alarm starts when the view leaves it.
    pub fences: [Interval; MAX_INTERVALS],
}

impl Track {
    /// A track for which everything is news.
    pub const fn new(view: Views) -> Self {
        let hull = Interval::point(i32::MIN);
        Self { hull, view, news: NO_NEWS, ..bytemuck::must_cast([0u8; size_of::<Self>()]) }
    }

    #[inline]
    pub fn max_intervals(&self) -> usize {
        if self.view == Views::VALUE { MAX_INTERVALS } else { 1 }
    }

    #[inline]
    pub fn region(&self) -> Region<'_> {
        Region(self.fences.get(..self.intervals.into()).unwrap_or_default())
    }

    /// Whether a value is neither news nor abnormal.
    #[inline]
    pub fn is_familiar(&self, value: i32) -> bool {
        self.hull.contains(value) && (self.intervals <= 1 || self.region().contains(value))
    }

    /// Keeps the latest value for the next turn to learn.
    #[inline]
    pub fn note_news(&mut self) {
        self.news.low = self.news.low.min(self.latest);
        self.news.high = self.news.high.max(self.latest);
    }

    /// How abnormal the latest value is. `away` says that this excursion has alarmed already.
    #[inline]
    pub fn excess(&self, away: bool) -> u32 {
        if away && !self.hull.contains(self.latest) {
            self.hull.distance(self.latest).saturating_sub(self.limit)
        } else {
            self.region().distance(self.latest)
        }
    }

    /// If a value lies in an outer margin, moves the hull out to it and the fence along. That is
    /// about what a refit would do, for much less. Returns whether it did.
    pub fn stretch_to(&mut self, value: i32) -> bool {
        let fences = self.fences.get_mut(..self.intervals.into()).unwrap_or_default();
        let (edge, fence) = match fences {
            [lowest, ..] if lowest.low <= value && value < self.hull.low => {
                (&mut self.hull.low, &mut lowest.low)
            }
            [.., highest] if self.hull.high < value && value <= highest.high => {
                (&mut self.hull.high, &mut highest.high)
            }
            _ => return false,
        };
        *fence = fence.saturating_add(value.wrapping_sub(*edge));
        *edge = value;
        true
    }

    /// Takes the lowest of the news, and the next time the highest.
    pub fn take_news(&mut self) -> Option<i32> {
        let Interval { low, high } = self.news;
        self.news = if low < high { Interval::point(high) } else { NO_NEWS };
        (low <= high).then_some(low)
    }
}
