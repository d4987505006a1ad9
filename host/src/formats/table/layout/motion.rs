//! How a column moves from row to row, which is what tells a clock from a reading.

use itertools::Itertools;

use super::head::Cut;
use crate::formats::table::cell::number::Mark;
use crate::formats::table::cell::quantity;
use crate::formats::table::cell::stamp::DAY;
use crate::formats::table::signals::timer::Stamps;

pub(crate) struct Motion {
    pub(super) values: Vec<f64>,
    pub(super) steps: Vec<f64>,
}

impl Motion {
    pub(crate) fn new(values: Vec<f64>) -> Self {
        Self { steps: values.iter().tuple_windows().map(|(a, b)| b - a).collect(), values }
    }

    pub(super) fn of_numbers(rows: &[Cut], column: usize, mut mark: Mark) -> Self {
        let value = |row: &Cut| {
            let cell = row.get(column).0;
            mark.read_usual(cell.as_bytes())
                .or_else(|| mark.resolve(quantity(cell)?.0, cell).ok()?)
        };
        Self::new(rows.iter().filter_map(value).collect())
    }

    /// The seconds of the stamps in these columns, and whether their dates have the month first.
    pub(super) fn of_stamps(rows: &[Cut], parts: &[usize]) -> (Self, Option<bool>) {
        let mut stamps = Stamps::new(None);
        let seconds = rows.iter().filter_map(|row| {
            stamps.push(parts, |column| row.get(column).0);
            stamps.seconds()
        });
        (Self::new(seconds.collect()), stamps.is_month_first())
    }

    pub(super) fn count(&self, is: impl Fn(f64) -> bool) -> usize {
        self.steps.iter().filter(|&&step| is(step)).count()
    }

    /// Whether it goes one way, but for a restart or for rows that are slightly out of order.
    pub(crate) fn keeps_direction(&self) -> bool {
        let (rises, falls) = (self.count(|step| step > 0.0), self.count(|step| step < 0.0));
        let (net, travel) =
            (self.steps.iter().sum::<f64>(), self.steps.iter().map(|it| it.abs()).sum::<f64>());
        4 * rises.min(falls) < rises.max(falls) && 8 * rises.min(falls) <= self.steps.len()
            || self.steps.len() >= 32
                && 3.0 * net.abs() > travel
                && 4 * rises.min(falls) < 3 * rises.max(falls)
    }

    pub(super) fn falls(&self, least: usize) -> bool {
        let falls = self.count(|step| step < 0.0);
        falls >= least && falls > 9 * self.count(|step| step > 0.0)
    }

    /// The middle one of the steps that are not zero.
    pub(super) fn usual_step(&self) -> Option<f64> {
        let mut steps = self.steps.iter().copied().filter(|&step| step != 0.0).collect_vec();
        let middle = steps.len().checked_sub(1)?.div_ceil(2);
        Some(*steps.select_nth_unstable_by(middle, f64::total_cmp).1)
    }

    /// The share of the steps that are within `jitter` of the usual one. Where several sensors
    /// share each time, most steps are zero and do not count.
    pub(crate) fn even_share(&self, jitter: f64, is_shared: bool) -> f64 {
        let Some(usual) = self.usual_step() else { return 0.0 };
        let moving = self.count(|step| step != 0.0);
        let steps =
            if is_shared && 16 * moving >= self.steps.len() { moving } else { self.steps.len() };
        self.count(|step| (step - usual).abs() <= jitter * usual.abs()) as f64 / steps as f64
    }

    /// The seconds in one count, if the values are times since 1970 from between 2001 and 2100.
    pub(super) fn epoch_unit(&self) -> Option<f64> {
        let fits = |unit: &f64| {
            let inside = self.values.iter().filter(|&value| (1e9..4.1e9).contains(&(value * unit)));
            10 * inside.count() > 9 * self.values.len()
        };
        [1.0, 1e-3, 1e-6, 1e-9].into_iter().find(fits)
    }

    /// Whether the values are whole seconds if they count days, and too crooked to count anything else.
    /// A round number of days that is also whole seconds has at most seven decimals.
    pub(super) fn has_fractions_of_days(&self) -> bool {
        let is_whole = |count: f64| (count - count.round()).abs() < 0.01;
        self.values.iter().all(|day| is_whole(day * DAY))
            && !self.values.iter().all(|day| is_whole(day * 1e7))
    }

    /// The usual time from one row to the next.
    pub(super) fn period(&self) -> Option<f64> {
        let usual = self.usual_step()?.abs();
        // A clock that is coarser than the rows stands still between its ticks.
        let ticks = self.steps.iter().positions(|&step| step != 0.0).collect_vec();
        let rows_per_tick = (ticks[ticks.len() - 1] - ticks[0]) as f64 / (ticks.len() - 1) as f64;
        Some(usual / rows_per_tick)
            .filter(|period| period.is_normal())
            .or((self.steps.len() == 1).then_some(usual))
    }
}
