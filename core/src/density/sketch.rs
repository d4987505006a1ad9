//! A bounded summary of a stream of readings, which needs no range in advance and can forget.

use core::cell::Cell;
use core::mem;

use bytemuck::{Pod, Zeroable};

use super::Interval;

/// Some readings, known by their lowest and highest value and their total weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Bin {
    /// Where the readings lie.
    pub span: Interval,
    /// Their total weight. Zero marks an unused bin.
    pub mass: u32,
}

impl Bin {
    /// An unused bin.
    pub const UNUSED: Self = Self { span: Interval::point(0), mass: 0 };
}

/// Disjoint bins in rising order, which follow the data.
///
/// A reading that no bin holds gets a bin of its own. When room runs out, the two neighbours with
/// the narrowest union merge. So extremes and wide gaps stay exact, and a glitch costs one bin
/// however far away it lies. One slot is kept free for the newcomer.
///
/// ```
/// use learnlet_core::density::{Bin, Interval, Sketch};
///
/// let mut slots = [Bin::UNUSED; 4];
/// let mut sketch = Sketch::new(&mut slots);
/// for reading in [10, 12, 65535, 11, 50, 53] {
///     sketch.insert(reading, 1);
/// }
/// let spans: Vec<_> = sketch.bins().iter().map(|bin| (bin.span.low, bin.span.high)).collect();
/// assert_eq!(spans, [(10, 12), (50, 53), (65535, 65535)]);
/// ```
#[derive(Debug)]
pub struct Sketch<'a> {
    slots: &'a mut [Bin],
}

impl<'a> Sketch<'a> {
    /// A sketch in `slots`, which are all unused or as an earlier sketch left them.
    #[inline]
    pub const fn new(slots: &'a mut [Bin]) -> Self {
        Self { slots }
    }

    /// The bins in use.
    pub fn bins(&self) -> &[Bin] {
        let used = self.slots.iter().take_while(|bin| bin.mass != 0).count();
        self.slots.get(..used).unwrap_or_default()
    }

    /// Adds a reading with a weight above zero.
    #[inline]
    pub fn insert(&mut self, reading: i32, mass: u32) {
        self.insert_up_to(reading, mass, mass);
    }

    /// Adds a sample that stands for a weight of `most`. It weighs `mass` at least, and beyond that
    /// no more than its bin: a rare value that happens to be sampled must not look common. With a
    /// `mass` of zero it makes no new bin.
    #[inline(never)]
    pub(crate) fn insert_up_to(&mut self, reading: i32, mass: u32, most: u32) {
        let place = self.slots.partition_point(|bin| bin.mass != 0 && bin.span.high < reading);
        match self.slots.get_mut(place..) {
            Some([bin, ..]) if bin.mass != 0 && bin.span.low <= reading => {
                bin.mass = bin.mass.saturating_add(bin.mass.min(most).max(mass));
            }
            _ if mass != 0 => self.place(place, Bin { span: Interval::point(reading), mass }),
            _ => {}
        }
    }

    /// Adds a bin that lies above all the others.
    pub(crate) fn append(&mut self, bin: Bin) {
        self.place(self.bins().len(), bin);
    }

    /// Adds a bin anywhere. It takes in those that it overlaps.
    pub(crate) fn absorb(&mut self, mut newcomer: Bin) {
        let Interval { low, high } = newcomer.span;
        for bin in self.slots.iter_mut() {
            if bin.mass != 0 && bin.span.low <= high && low <= bin.span.high {
                newcomer.span = newcomer.span.hull(bin.span);
                newcomer.mass = newcomer.mass.saturating_add(mem::take(&mut bin.mass));
            }
        }
        self.close_up(0);
        self.place(self.bins().partition_point(|bin| bin.span.high < low), newcomer);
    }

    /// Halves every mass, but none to below `least`.
    pub(crate) fn halve_above(&mut self, least: u32) {
        self.slots.iter_mut().for_each(|bin| bin.mass = bin.mass.min(least).max(bin.mass / 2));
    }

    fn place(&mut self, place: usize, newcomer: Bin) {
        self.slots.iter_mut().skip(place).fold(newcomer, |carried, bin| mem::replace(bin, carried));
        if self.slots.last().is_some_and(|spare| spare.mass != 0) {
            self.merge_narrowest();
        }
    }

    /// Halves every mass and drops the bins that are left with less than `least`.
    ///
    /// Each bin also loses an eighth of its width at either end, or a wide one would outlive the
    /// readings that stretched it. Readings that still come win the ground back.
    pub fn fade(&mut self, least: u32) {
        for Bin { span, mass } in self.slots.iter_mut() {
            let eighth = (span.width() / 8).cast_signed();
            (span.low, span.high) = (span.low.wrapping_add(eighth), span.high.wrapping_sub(eighth));
            *mass = if *mass / 2 < least { 0 } else { *mass / 2 };
        }
        self.close_up(0);
    }

    fn merge_narrowest(&mut self) {
        let (mut place, mut narrowest) = (0, u32::MAX);
        for (left, [a, b]) in self.slots.array_windows().enumerate() {
            let union = Interval { low: a.span.low, high: b.span.high };
            if union.width() < narrowest {
                (place, narrowest) = (left, union.width());
            }
        }
        if let Some([left, right, ..]) = self.slots.get_mut(place..) {
            right.span.low = left.span.low;
            right.mass = right.mass.saturating_add(mem::take(&mut left.mass));
        }
        self.close_up(place);
    }

    /// Moves the unused bins from `place` on to the end.
    #[inline(never)]
    fn close_up(&mut self, place: usize) {
        let slots =
            Cell::from_mut(self.slots.get_mut(place..).unwrap_or_default()).as_slice_of_cells();
        let used = slots.iter().map(Cell::take).filter(|bin| bin.mass != 0);
        used.zip(slots).for_each(|(bin, slot)| slot.set(bin));
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn each_bin_holds_exactly_the_readings_in_its_span() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        for slots in 2..20 {
            let mut slots = vec![Bin::UNUSED; slots];
            let mut sketch = Sketch::new(&mut slots);
            let readings: Vec<i32> =
                (0..300).map(|_| rng.random::<i32>() >> rng.random_range(0..32)).collect();
            readings.iter().for_each(|&reading| sketch.insert(reading, 1));

            let bins = sketch.bins();
            assert!(bins.windows(2).all(|pair| pair[0].span.high < pair[1].span.low));
            assert_eq!(bins.iter().map(|bin| bin.mass).sum::<u32>(), 300);
            for Bin { span, mass } in bins {
                assert_eq!(readings.iter().filter(|&&r| span.contains(r)).count(), *mass as usize);
                assert!(readings.contains(&span.low) && readings.contains(&span.high));
            }
        }
    }

    #[test]
    fn a_wide_past_fades_away() {
        let mut slots = [Bin::UNUSED; 6];
        let mut sketch = Sketch::new(&mut slots);
        (-1000..1000).for_each(|reading| sketch.insert(reading * 1000, 1));
        for _ in 0..50 {
            (0..10).for_each(|reading| sketch.insert(reading, 8));
            sketch.fade(1);
        }
        assert!(sketch.bins().iter().all(|bin| bin.span.low > -20 && bin.span.high < 30));
    }
}
