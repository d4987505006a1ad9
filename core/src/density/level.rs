//! Exact level sets of a row of cells: at a level, or for a wanted mass.
//!
//! ```
//! use learnlet_core::density::level::{self, Cell};
//! use learnlet_core::density::scan::{Choice, Lane};
//!
//! // Two clusters, and a stray reading far to the right.
//! let cells = [(0, 4), (1, 5), (20, 6), (1, 4), (90, 1)].map(|(gap, mass)| Cell { gap, width: 1, mass });
//! let (mut lanes, mut choices) = ([Lane::EMPTY; 2], [Choice::default(); 10]);
//!
//! let (level, set) = level::for_mass(cells, 19, &mut lanes);
//! assert_eq!((set.mass, set.width), (19, 6));
//! let runs: Vec<_> = level::runs(cells, level, &mut lanes, &mut choices).unwrap().collect();
//! assert_eq!(runs, [2..4, 0..2]);
//! ```

use core::cmp::Reverse;
use core::ops::Range;

use super::scan::{self, Choice, Excess, Lane};

/// A piece of the line that a level set takes whole or not at all: a bin, or a distinct value.
///
/// Widths are in any measure. Over a row, the masses must add up to less than 2^62, and so must
/// the widths and gaps; beyond that, results are meaningless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The width of the empty stretch since the previous cell.
    pub gap: u64,
    /// The cell's own width.
    pub width: u64,
    /// The number or weight of the readings in it.
    pub mass: u64,
}

/// A density, as the exact fraction `mass / width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The numerator, below 2^62.
    pub mass: u64,
    /// The denominator, below 2^62. Zero makes the level infinite.
    pub width: u64,
}

/// The size of a set of cells. A host may measure widths in floating point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size<Width = u64> {
    /// The mass in the set.
    pub mass: u64,
    /// The width of the set, bridged gaps included.
    pub width: Width,
}

/// A set's standing at a level. Among sets of equal excess the heaviest wins, then the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    /// The excess mass times the level's denominator.
    excess: i128,
    mass: u64,
    width: Reverse<u64>,
}

impl Standing {
    /// The size of the set.
    pub fn size(self) -> Size {
        Size { mass: self.mass, width: self.width.0 }
    }
}

impl Excess for Standing {
    const ZERO: Self = Self { excess: 0, mass: 0, width: Reverse(0) };
    const NEVER: Self = Self { excess: i128::NEVER, ..Self::ZERO };

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self {
            excess: self.excess.plus(other.excess),
            mass: self.mass.wrapping_add(other.mass),
            width: Reverse(self.width.0.wrapping_add(other.width.0)),
        }
    }
}

impl Level {
    /// How a set of this size stands at this level.
    #[inline]
    pub(crate) fn standing(self, Size { mass, width }: Size) -> Standing {
        let times = |a: u64, b: u64| (u128::from(a) * u128::from(b)).cast_signed();
        let excess = times(mass, self.width).wrapping_sub(times(width, self.mass));
        Standing { excess, mass, width: Reverse(width) }
    }

    fn scan(
        self,
        cells: impl IntoIterator<Item = Cell>,
        lanes: &mut [Lane<Standing>],
        mut note: impl FnMut(Choice),
    ) {
        lanes.fill(Lane::EMPTY);
        for Cell { gap, width, mass } in cells {
            let gap = self.standing(Size { mass: 0, width: gap });
            scan::advance(lanes, gap, self.standing(Size { mass, width }), &mut note);
        }
    }
}

/// The size of the set with the largest excess mass at `level`, of at most one run for each lane.
/// Afterwards each lane holds the best set for its own number of runs.
pub fn at(
    cells: impl IntoIterator<Item = Cell>,
    level: Level,
    lanes: &mut [Lane<Standing>],
) -> Size {
    level.scan(cells, lanes, |_| ());
    lanes.last().map(|lane| lane.best().size()).unwrap_or_default()
}

/// The runs of the set that [`at`] measures, from right to left, as ranges of cells.
/// `None` if `choices` is shorter than the number of cells times the number of lanes.
pub fn runs<'a, Cells: IntoIterator<Item = Cell>>(
    cells: Cells,
    level: Level,
    lanes: &mut [Lane<Standing>],
    choices: &'a mut [Choice],
) -> Option<impl Iterator<Item = Range<usize>> + use<'a, Cells>> {
    let mut used = 0;
    level.scan(cells, lanes, |choice| {
        if let Some(slot) = choices.get_mut(used) {
            *slot = choice;
        }
        used += 1;
    });
    Some(scan::runs(choices.get(..used)?, lanes.len()))
}

/// The highest level whose set holds at least the `wanted` mass, or all there is, and that set.
/// Mass jumps with the level, so the set may hold much more than was wanted.
pub fn for_mass(
    cells: impl IntoIterator<Item = Cell> + Clone,
    wanted: u64,
    lanes: &mut [Lane<Standing>],
) -> (Level, Size) {
    let mut level = Level { mass: 0, width: 1 };
    let all = at(cells.clone(), level, lanes);
    let ((), size) = search(wanted, ((), all), |enough, too_light| {
        let mass = enough.mass.saturating_sub(too_light.mass);
        level = Level { mass, width: enough.width.saturating_sub(too_light.width) };
        Some(((), at(cells.clone(), level, lanes)))
    });
    (level, size)
}

/// The lightest level set that holds the `wanted` mass, for sets of any class, starting from `all`,
/// which is the best set at level 0.
///
/// The best excess mass is convex and piecewise linear in the level, with a piece for each level
/// set. Where the lines of two sets cross, either a third set stands higher or the two are
/// neighbours, so the search ends on an exact breakpoint. `best_between` is given a set that is
/// heavy enough and one that is too light, and gives the best set at their crossing, if they have one.
pub fn search<Set, Width: Copy + Default + PartialOrd>(
    wanted: u64,
    all: (Set, Size<Width>),
    mut best_between: impl FnMut(Size<Width>, Size<Width>) -> Option<(Set, Size<Width>)>,
) -> (Set, Size<Width>) {
    let ((mut set, mut enough), mut too_light) = (all, Size::default());
    while let Some((best, size)) = best_between(enough, too_light) {
        let is_between = too_light.mass < size.mass && size.mass < enough.mass;
        // At level 0 width is free, so the best set there need not have been the narrowest.
        let is_narrower = size.mass == enough.mass && size.width < enough.width;
        if is_between && size.mass < wanted {
            too_light = size;
        } else if is_between || is_narrower {
            (set, enough) = (best, size);
        } else {
            break;
        }
    }
    (set, enough)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn size_of(cells: &[Cell], runs: &[Range<usize>]) -> Size {
        let mut size = Size::default();
        for run in runs {
            size.mass += cells[run.clone()].iter().map(|c| c.mass).sum::<u64>();
            size.width += cells[run.clone()].iter().map(|c| c.gap + c.width).sum::<u64>();
            size.width -= cells[run.start].gap;
        }
        size
    }

    /// The sizes of all sets of at most `k` runs that start at `from` or later.
    fn all_sets(cells: &[Cell], from: usize, k: usize) -> Vec<Size> {
        let mut sets = vec![Size::default()];
        for start in (from..cells.len()).filter(|_| k > 0) {
            for end in start + 1..=cells.len() {
                let run = size_of(cells, core::slice::from_ref(&(start..end)));
                let joined =
                    |rest: Size| Size { mass: run.mass + rest.mass, width: run.width + rest.width };
                sets.extend(all_sets(cells, end, k - 1).into_iter().map(joined));
            }
        }
        sets
    }

    fn cases() -> impl Iterator<Item = (Vec<Cell>, usize, Level)> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        (0..1500).map(move |_| {
            let length = rng.random_range(0..8);
            let mut draw = |below| rng.random_range(0..below);
            let cells =
                (0..length).map(|_| Cell { gap: draw(7), width: draw(3), mass: draw(6) }).collect();
            (cells, 1 + draw(3) as usize, Level { mass: draw(6), width: 1 + draw(4) })
        })
    }

    fn best_by_brute_force(sets: &[Size], level: Level) -> Size {
        let rank = |s: &Size| {
            (
                (s.mass * level.width) as i64 - (s.width * level.mass) as i64,
                s.mass,
                Reverse(s.width),
            )
        };
        *sets.iter().max_by_key(|s| rank(s)).unwrap()
    }

    #[test]
    fn the_scan_finds_what_brute_force_finds() {
        for (cells, k, level) in cases() {
            let expected = best_by_brute_force(&all_sets(&cells, 0, k), level);
            let (mut lanes, mut choices) = (vec![Lane::EMPTY; k], [Choice::default(); 24]);
            assert_eq!(at(cells.clone(), level, &mut lanes), expected);
            let found: Vec<_> =
                runs(cells.clone(), level, &mut lanes, &mut choices).unwrap().collect();
            assert!(found.len() <= k && found.windows(2).all(|pair| pair[1].end <= pair[0].start));
            assert_eq!(size_of(&cells, &found), expected, "{cells:?} {level:?}");
        }
    }

    #[test]
    fn no_higher_level_holds_the_wanted_mass() {
        for (cells, k, _) in cases() {
            let sets = all_sets(&cells, 0, k);
            for wanted in (1..=cells.iter().map(|c| c.mass).sum()).step_by(3) {
                let (level, set) = for_mass(cells.clone(), wanted, &mut vec![Lane::EMPTY; k]);
                assert!(set.mass >= wanted);
                assert_eq!(set, best_by_brute_force(&sets, level));
                if level.width > 0 {
                    let higher =
                        Level { mass: level.mass * 10_000 + 1, width: level.width * 10_000 };
                    assert!(best_by_brute_force(&sets, higher).mass < wanted, "{cells:?} {wanted}");
                }
            }
        }
    }

    #[test]
    fn too_few_choices_are_refused() {
        let cells = [Cell { gap: 1, width: 1, mass: 1 }; 3];
        let level = Level { mass: 1, width: 2 };
        assert!(runs(cells, level, &mut [Lane::EMPTY; 2], &mut [Choice::default(); 5]).is_none());
    }
}
