//! A whole sample as a row of sites.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use learnlet_core::density::level::Size;

use super::reference::{self, Reference};
use super::{Error, Site};
use crate::density::Sample;
use crate::density::sample::Cells;

pub(super) struct Row<'a> {
    pub sample: &'a Sample,
    pub reference: Reference<'a>,
    starts: Cow<'a, [f64]>,
    ends: Cow<'a, [f64]>,
    pad: f64,
}

impl<'a> Row<'a> {
    pub(super) fn new(sample: &'a Sample, reference: Reference<'a>) -> Result<Self, Error> {
        let values = sample.values();
        let owned = |(starts, ends): reference::Edges| (starts.into(), ends.into(), 0.0);
        let (starts, ends, pad) = match (reference, sample.cells()) {
            (Reference::Length, &Cells::Even(width)) => (values.into(), values.into(), width),
            (Reference::Length, Cells::Uneven { lows, highs }) => (lows.into(), highs.into(), 0.0),
            (Reference::Sample(other), _) => owned(reference::under_sample(sample, other)),
            (Reference::Cumulative(rise), _) => owned(reference::under_function(sample, rise)?),
        };
        Ok(Self { sample, reference, starts, ends, pad })
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn mean_mass(&self) -> f64 {
        self.sample.total() as f64 / self.len() as f64
    }

    #[inline]
    pub(super) fn site(&self, index: usize) -> Site {
        Site {
            index,
            before: self.sample.before(index),
            after: self.sample.before(index + 1),
            start: self.starts[index],
            end: self.ends[index],
            pad: self.pad,
        }
    }

    /// The ends of the best set at `price` when each interval costs `least` more: the places where
    /// the running excess turns and then swings by over `least`. Stops at `limit` of them.
    ///
    /// A higher cost only removes ends, so these include the ends of the best k intervals
    /// whenever the last of those gains more than `least`.
    pub(super) fn turns(&self, price: f64, least: f64, limit: usize) -> Vec<usize> {
        let gain = |Size { mass, width }: Size<f64>| mass.cast_signed() as f64 - price * width;
        let mut turns = Vec::new();
        let mut previous = self.site(0);
        // Outside an interval: the best place to have started one, and the gain since.
        // Inside: the best place to have ended it, and the loss since.
        let (mut inside, mut best, mut since) = (false, 0, gain(previous.through(&previous)));
        for index in 1..self.len() {
            let site = self.site(index);
            let (gap, cell) = (gain(previous.gap_to(&site)), gain(site.through(&site)));
            previous = site;
            if !inside && since > least {
                turns.push(best);
                (inside, best, since) = (true, index - 1, 0.0);
            }
            if inside && since - gap > least {
                turns.push(best);
                if turns.len() >= limit {
                    return turns;
                }
                (inside, best, since) = (false, index, cell);
            } else if inside {
                let loss = since - (gap + cell);
                best = select_unpredictable(loss < 0.0, index, best);
                since = if loss > 0.0 { loss } else { 0.0 };
            } else {
                let bridged = since + (gap + cell);
                best = select_unpredictable(bridged < cell, index, best);
                since = if bridged > cell { bridged } else { cell };
            }
        }
        if inside {
            turns.push(best);
        } else if since > least {
            turns.extend([best, self.len() - 1]);
        }
        turns
    }
}
