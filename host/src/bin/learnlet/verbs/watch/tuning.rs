//! The detector's settings as options.

use anyhow::{Context, Result};
use learnlet::detector::{Changes, FalseAlarms, Learning, Settings, Span, Units, Views};

#[derive(clap::Args)]
#[command(
    next_help_heading = "Detector (a LENGTH is a number of rows, or a time such as 90s, 12h or 3d)"
)]
pub struct Tuning {
    /// The length of training [default: 1000, or all of several logs]
    #[arg(long, value_name = "LENGTH")]
    train: Option<Span>,
    /// A cap on false alarms over all columns: a share of the rows, or a rate such as 1/month [default: 0.001]
    #[arg(long, value_name = "P")]
    false_alarms: Option<FalseAlarms>,
    /// The score from which a row is in alarm; --labels helps to choose it [default: 0.5]
    #[arg(long, value_name = "X")]
    threshold: Option<f32>,
    /// Learn nothing after training
    #[arg(long)]
    freeze: bool,
    /// Let a frozen --model learn again
    #[arg(long, conflicts_with = "freeze", requires = "model")]
    thaw: bool,
    /// Take a fault that has lasted this long as the new normal [default: 0, for never]
    #[arg(long, value_name = "LENGTH")]
    accept_after: Option<Span>,
    /// An episode is cleared after this long a calm, and reports are this far apart [default: 128]
    #[arg(long, value_name = "LENGTH")]
    hold_off: Option<Span>,
    /// The views that may fire: value, mean, drift, rms, dwell, residual, stuck, misfit, bias, miss, surprise, unrest, noise, band, level, missing [default: all]
    #[arg(long, value_name = "VIEW,…", value_delimiter = ',', value_parser = view)]
    views: Vec<Views>,
    /// The time constant of the short mean and the RMS, a power of two [default: 16]
    #[arg(long, value_name = "N", value_parser = logarithm)]
    short: Option<u8>,
    /// The time constant of the long mean, a power of two [default: 256]
    #[arg(long, value_name = "N", value_parser = logarithm)]
    long: Option<u8>,
    /// About how many judged rows are remembered, a power of two [default: all]
    #[arg(long, value_name = "N", value_parser = logarithm)]
    memory: Option<u8>,
    /// Judge and learn only one row in N [default: 1]
    #[arg(long, value_name = "N")]
    decimation: Option<u32>,
    /// Alarm only after N abnormal rows in a row [default: 1]
    #[arg(long, value_name = "N")]
    debounce: Option<u16>,
    /// Bins in the sketch of the value
    #[arg(long, value_name = "N", default_value_t = Settings::default().bins, conflicts_with = "model")]
    bins: usize,
    /// The device reads round((value - offset) × scale) [default: chosen from the first rows]
    #[arg(long, value_name = "X", conflicts_with = "model")]
    scale: Option<f64>,
    /// The value that the device reads as zero [default: 0 with --scale]
    #[arg(long, value_name = "X", allow_negative_numbers = true, conflicts_with = "model")]
    offset: Option<f64>,
}

impl Tuning {
    pub fn settings(&self) -> Settings {
        let units = Units::given(self.scale, self.offset);
        Settings { bins: self.bins, units, ..Settings::default() }
    }

    pub fn changes(&self) -> Changes {
        Changes {
            training: self.train,
            false_alarms: self.false_alarms,
            threshold: self.threshold,
            hold_off: self.hold_off,
            accept_after: self.accept_after,
            learning: self.freeze.then_some(Learning::FROZEN).or(self.thaw.then_some(Learning::ON)),
            debounce: self.debounce,
            decimation: self.decimation,
            views: self.views.iter().copied().reduce(Views::union),
            short_log2: self.short,
            long_log2: self.long,
            memory_log2: self.memory,
        }
    }
}

fn view(name: &str) -> Result<Views> {
    Ok(Changes::views_named(&[name])?)
}

fn logarithm(text: &str) -> Result<u8> {
    Ok(Changes::log2(text.parse().context("expected a power of two")?)?)
}
