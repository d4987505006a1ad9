//! The detector's settings as options.

use learnlet::detector::{Config, Settings, Units, Views};

#[derive(clap::Args)]
#[command(next_help_heading = "Detector (times are in rows that hold a number)")]
pub struct Tuning {
    /// The length of training
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT.training, value_parser = clap::value_parser!(u32).range(1..))]
    train: u32,
    /// A cap on the share of stationary rows that are in alarm, over all columns
    #[arg(long, value_name = "P", default_value_t = Settings::default().false_alarms)]
    false_alarms: f64,
    /// The views that may fire: value, mean, drift, rms, dwell, residual, stuck, misfit, bias, miss, surprise, unrest, noise, band, level, missing [default: all]
    #[arg(long, value_name = "VIEW,…", value_delimiter = ',', value_parser = view)]
    views: Vec<Views>,
    /// The time constant of the short mean and the RMS, a power of two
    #[arg(long, value_name = "N", default_value_t = 1 << Config::DEFAULT.short_log2, value_parser = power_of_two)]
    short: u32,
    /// The time constant of the long mean, a power of two
    #[arg(long, value_name = "N", default_value_t = 1 << Config::DEFAULT.long_log2, value_parser = power_of_two)]
    long: u32,
    /// About how many judged rows are remembered, a power of two
    #[arg(long, value_name = "N", default_value_t = 1 << Config::DEFAULT.memory_log2, value_parser = power_of_two)]
    memory: u32,
    /// Judge and learn only one row in N
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT.decimation, value_parser = clap::value_parser!(u32).range(1..=65535))]
    decimation: u32,
    /// Alarm only after N abnormal rows in a row
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT.debounce, value_parser = clap::value_parser!(u16).range(1..=255))]
    debounce: u16,
    /// An episode is cleared after this many calm rows, and reports are at least this far apart
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT.hold_off)]
    hold_off: u32,
    /// Bins in the sketch of the value
    #[arg(long, value_name = "N", default_value_t = Settings::default().bins)]
    bins: usize,
    /// The device reads round((value - offset) × scale) [default: chosen from the first rows]
    #[arg(long, value_name = "X")]
    scale: Option<f64>,
    /// The value that the device reads as zero [default: 0 with --scale]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    offset: Option<f64>,
}

impl Tuning {
    pub fn settings(&self) -> Settings {
        let config = Config {
            training: self.train,
            hold_off: self.hold_off,
            decimation: self.decimation,
            debounce: self.debounce,
            views: self.views.iter().copied().reduce(Views::union).unwrap_or(Views::all()),
            short_log2: self.short.ilog2() as u8,
            long_log2: self.long.ilog2() as u8,
            memory_log2: self.memory.ilog2() as u8,
            ..Config::DEFAULT
        };
        let units = Units { offset: self.offset.unwrap_or(0.0), scale: self.scale.unwrap_or(1.0) };
        let units = (self.scale.is_some() || self.offset.is_some()).then_some(units);
        Settings { config, false_alarms: self.false_alarms, bins: self.bins, units }
    }
}

fn view(name: &str) -> Result<Views, String> {
    let names = || Views::all().iter().map(Views::name).collect::<Vec<_>>().join(", ");
    Views::from_name(&name.trim().to_uppercase())
        .ok_or_else(|| format!("the views are {}", names()))
}

fn power_of_two(text: &str) -> Result<u32, &'static str> {
    let is_fit = |number: &u32| number.is_power_of_two() && *number <= 1 << 24;
    text.parse().ok().filter(is_fit).ok_or("expected a power of two, up to 16777216")
}
