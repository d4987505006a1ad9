//! The picture of a watch: signal, learned bands and alarms, kept in constant memory.

use std::ops::Range;

use itertools::Itertools;
use learnlet_core::detector::Views;

use crate::detector::{Channel, Monitor};
use crate::formats::plot::{self, ALARM, Chart, GREY, Layer, color};

/// The most slices of time that are kept; about one for each pixel.
const SLICES: usize = 1024;
/// The most channels that are drawn.
const PANELS: usize = 16;

/// One channel over a few rows.
#[derive(Clone, Debug)]
struct Slice {
    lowest: f64,
    highest: f64,
    /// The value's region at the first row.
    bands: Vec<(f64, f64)>,
    training: bool,
    alarm: bool,
    /// The first value at which an alarm was raised.
    raised: Option<f64>,
}

/// A record of what a monitor has seen, which gets coarser as it gets longer.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    rows: u64,
    /// A slice has 2 to this power rows.
    width_log2: u32,
    times: Vec<Option<String>>,
    panels: Vec<Vec<Slice>>,
}

impl Slice {
    fn start(channel: &Channel) -> Self {
        let (snapshot, units) = (channel.snapshot(), channel.label().units);
        let intervals =
            snapshot.view(Views::VALUE).map_or(&[][..], |value| value.region.intervals());
        let bands =
            intervals.iter().map(|i| (units.value(i.low.into()), units.value(i.high.into())));
        let (bands, training) = (bands.collect(), snapshot.is_training());
        Self { lowest: f64::NAN, highest: f64::NAN, bands, training, alarm: false, raised: None }
    }

    fn add(&mut self, lowest: f64, highest: f64, alarm: bool, raised: Option<f64>) {
        (self.lowest, self.highest) = (self.lowest.min(lowest), self.highest.max(highest));
        (self.alarm, self.raised) = (self.alarm || alarm, self.raised.or(raised));
    }
}

impl Timeline {
    /// Records the row that the monitor has just judged, which had the channels that are `present`.
    pub fn push(
        &mut self,
        monitor: &Monitor,
        present: impl Iterator<Item = usize>,
        time: Option<&str>,
    ) {
        for channel in monitor.channels().iter().take(PANELS).skip(self.panels.len()) {
            self.panels.push(vec![Slice::start(channel); self.times.len()]);
        }
        if self.rows == (SLICES as u64) << self.width_log2 {
            self.coarsen();
        }
        let starts_slice = self.rows.trailing_zeros() >= self.width_log2;
        if starts_slice {
            self.times.push(time.map(String::from));
            let panels = self.panels.iter_mut().zip(monitor.channels());
            panels.for_each(|(slices, channel)| slices.push(Slice::start(channel)));
        }
        for place in present {
            let (value, verdict) = monitor.channels()[place].latest();
            if let Some(slice) = self.panels.get_mut(place).and_then(|slices| slices.last_mut()) {
                slice.add(value, value, verdict.is_alarm(), verdict.raised.then_some(value));
            }
        }
        self.rows += 1;
    }

    fn coarsen(&mut self) {
        self.width_log2 += 1;
        self.times = self.times.drain(..).step_by(2).collect();
        for slices in &mut self.panels {
            let merged = slices.drain(..).tuples().map(|(mut first, second): (Slice, Slice)| {
                first.add(second.lowest, second.highest, second.alarm, second.raised);
                first
            });
            *slices = merged.collect();
        }
    }

    /// The picture, with a panel for each of the first 16 channels.
    pub fn to_svg(&self, monitor: &Monitor) -> Result<String, plot::Error> {
        let panels = self.panels.iter().zip(monitor.channels());
        plot::stack(
            &panels
                .map(|(slices, channel)| self.chart(slices, &channel.label().name))
                .collect_vec(),
        )
    }

    fn chart(&self, slices: &[Slice], name: &str) -> Chart {
        let row = |slice: usize| ((slice as u64) << self.width_log2).min(self.rows) as f64 + 1.0;
        let range = range(slices);
        let shown = |value: f64| value.clamp(range.start, range.end);
        // Neighbours that are alike make one box, so that no seams show.
        let stretches = |is_on: fn(&Slice) -> bool| {
            let on = slices.iter().positions(is_on).map(|slice| (slice, slice + 1));
            let joined = on.coalesce(|a, b| if a.1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
            Layer::boxes(
                joined.map(|(from, to)| ((row(from), f64::NEG_INFINITY), (row(to), f64::INFINITY))),
            )
        };
        let mut from = 0;
        let bands = slices.chunk_by(|a, b| a.bands == b.bands).flat_map(|alike| {
            let (left, right) = (row(from), row(from + alike.len()));
            from += alike.len();
            alike[0].bands.iter().map(move |&(low, high)| ((left, low), (right, high)))
        });
        let numbered = || slices.iter().enumerate().map(|(index, slice)| (row(index), slice));
        let signal =
            numbered().flat_map(|(row, s)| [(row, shown(s.lowest)), (row, shown(s.highest))]);
        let raised = numbered().filter_map(|(row, slice)| Some((row, shown(slice.raised?))));

        let times =
            self.times.iter().enumerate().skip(slices.len() / 8).step_by(slices.len().div_ceil(4));
        let ticks =
            times.filter_map(|(slice, time)| Some((row(slice), time.clone()?))).collect_vec();
        let chart = Chart::new(name, if ticks.is_empty() { "row" } else { "" }, "")
            .with(stretches(|slice| slice.training).label("training").color(GREY).opacity(0.15))
            .with(Layer::boxes(bands).label("normal values").color(color(2)))
            .with(stretches(|slice| slice.alarm).label("in alarm").color(ALARM).opacity(0.2))
            .with(Layer::line(signal).color(color(0)).size(1))
            .with(Layer::points(raised).label("raised").color(ALARM).size(4))
            .x_range(1.0..row(slices.len()))
            .y_range(range);
        if ticks.is_empty() { chart } else { chart.x_ticks(ticks) }
    }
}

/// The values to show: all but those that are so far out that they would flatten the rest.
fn range(slices: &[Slice]) -> Range<f64> {
    let ends = slices.iter().flat_map(|slice| [slice.lowest, slice.highest]);
    let ends = ends.filter(|end| end.is_finite()).sorted_by(f64::total_cmp).collect_vec();
    let Some(last) = ends.len().checked_sub(1) else { return 0.0..1.0 };
    let (low, high) = (ends[last / 100], ends[last - last / 100]);
    let reach = if low < high { 10.0 * (high - low) } else { f64::INFINITY };
    let near = ends.into_iter().filter(|end| (low - reach..=high + reach).contains(end));
    let (low, high) = near.minmax().into_option().unwrap_or((low, high));
    let padding = if low < high { high / 10.0 - low / 10.0 } else { low.abs().max(1.0) / 10.0 };
    (low - padding).max(f64::MIN)..(high + padding).min(f64::MAX)
}
