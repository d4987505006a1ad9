//! What the detector knows about one view.

use core::mem;

use bytemuck::{Pod, Zeroable};

use super::Views;
use crate::density::{Interval, Region, Sketch};

/// The largest number of intervals in the value's region. Every other view has one.
pub const MAX_INTERVALS: usize = 4;
/// The mass of one reading in a sketch. It leaves room for fractions of a reading.
pub(super) const READING: u32 = 16;
/// After training, a value far from the level set weighs this little: a fault may recur.
const SUSPECT: u32 = 4;

const NO_NEWS: Interval = Interval { low: i32::MAX, high: i32::MIN };

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    /// The hull of the level set. Beyond it, a value is news.
    pub hull: Interval,
    /// The view's latest value.
    pub latest: i32,
    /// Exactly one view.
    pub view: Views,
    /// How many of the `fences` are in use. With none, nothing is judged.
    pub intervals: u8,
    /// The distance that makes a score of one half, in 256ths of an octave.
    pub yardstick: i16,
    /// An alarm lasts while the view is further than this from the hull.
    pub limit: u32,
    /// The lowest and the highest news since the last turn to learn.
    news: Interval,
    /// The level set with its margins. An alarm starts when the view leaves it.
    pub fences: [Interval; MAX_INTERVALS],
}

impl Track {
    pub const fn new(view: Views) -> Self {
        Self { view, news: NO_NEWS, ..bytemuck::must_cast([0u8; size_of::<Self>()]) }
    }

    #[inline]
    pub fn region(&self) -> Region<'_> {
        Region(self.fences.get(..self.intervals.into()).unwrap_or_default())
    }

    /// Takes the view's next value. Returns whether it is neither news nor abnormal, as nearly all are.
    #[inline]
    pub fn is_familiar_with(&mut self, value: i32) -> bool {
        self.latest = value;
        self.hull.contains(value) && (self.intervals == 1 || self.region().contains(value))
    }

    /// Keeps the latest value for the next turn to learn.
    pub fn note_news(&mut self) {
        self.news.low = self.news.low.min(self.latest);
        self.news.high = self.news.high.max(self.latest);
    }

    /// How abnormal the latest value is. `away` says that this excursion has alarmed already.
    pub fn excess(&self, away: bool) -> u32 {
        match self.hull.distance(self.latest) {
            _ if self.intervals == 0 => 0,
            beyond @ 1.. if away => beyond.saturating_sub(self.limit),
            _ => self.region().distance(self.latest),
        }
    }

    /// Adds the extremes of the news to the sketch, and returns whether there was any.
    pub fn learn_news(&mut self, sketch: &mut Sketch, training: bool) -> bool {
        let Interval { low, high } = mem::replace(&mut self.news, NO_NEWS);
        let wary = !training && self.view == Views::VALUE;
        let mut learn = |value| {
            // News within the hull lies between two modes.
            let near = (1..=self.hull.width() / 4).contains(&self.hull.distance(value));
            sketch.insert(value, if wary && !near { SUSPECT } else { READING });
        };
        if low <= high {
            learn(low);
        }
        if low < high {
            learn(high);
        }
        low <= high
    }
}
