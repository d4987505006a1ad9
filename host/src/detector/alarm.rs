//! Why a value is in alarm, in plain words.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use learnlet_core::detector::{DEFAULT_THRESHOLD, Learned, Views};
use serde::Serialize;

use super::explain::Conversion;
use super::time::{Length, Seconds};
use super::{Channel, Normal, Quantity, score};
use crate::escape::Escaped;

/// A value that has not changed for this many readings, and for longer than ever, is called stuck
/// whichever view has noticed it first.
const STUCK_READINGS: i32 = 4;

/// Marks where the details of a sentence begin. Names are escaped, so they cannot hold it.
const DETAIL: char = '\n';

/// Why a value is in alarm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alarm<'a> {
    /// The name of the column.
    pub column: &'a str,
    /// The value in the log.
    pub value: Quantity,
    /// A sentence that says what is wrong.
    pub message: String,
    /// The length of its first clause, which is a sentence too.
    #[serde(skip)]
    gist: usize,
    /// The view that explains the alarm best, and what it expects.
    #[serde(flatten)]
    pub normal: Normal,
    /// What that view shows.
    pub observed: Quantity,
    /// The names of all the views in alarm.
    pub reasons: Vec<&'static str>,
    /// See [`Judgement::score`](super::Judgement::score).
    pub score: f32,
}

impl<'a> Alarm<'a> {
    /// The alarm on a channel's latest value. `partners` are the channels that it is predicted from.
    pub(super) fn new(channel: &'a Channel, partners: &[&str]) -> Option<Self> {
        let ((value, verdict), snapshot) = (channel.latest(), channel.snapshot());
        let (normal, observed, predicate) = if !verdict.is_alarm() {
            return None;
        } else if verdict.worst == Views::MISSING {
            let missing = f64::from(snapshot.missing().0);
            let predicate =
                format!("has given no reading for {}", Length(missing, channel.period()));
            (Normal::missing(&snapshot), Quantity(missing), predicate)
        } else {
            let learned = culprit(channel)?;
            let finding = Finding::new(channel, learned);
            let predicate = match stuck(channel) {
                _ if is_soft(channel) => format!(
                    "is unusual, though within its limits: it {}",
                    finding.predicate(partners)
                ),
                Some(predicate) => predicate,
                None if is_outside(&learned) || finding.normal.is_waiting() => {
                    finding.predicate(partners)
                }
                None if verdict.raised && learned.view == Views::VALUE => finding.record(),
                // The alarm of a lasting fault stays on through a few normal readings.
                None => "has just come back within its limits".into(),
            };
            (finding.normal, finding.observed, predicate)
        };
        let column = &channel.label().name;
        let subject = format!("{} ", Escaped(column));
        Some(Self {
            column,
            value: Quantity(value),
            gist: subject.len() + predicate.find(DETAIL).unwrap_or(predicate.len()),
            message: subject + &predicate.replacen(DETAIL, "", 1),
            normal,
            observed,
            reasons: verdict.reasons.iter().map(Views::name).collect(),
            score: score::from_core(verdict.score),
        })
    }

    /// The message without its details.
    pub fn gist(&self) -> &str {
        self.message.get(..self.gist).unwrap_or(&self.message)
    }
}

impl fmt::Display for Alarm<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}: {}", Escaped(self.column), self.value, self.message)
    }
}

/// Whether only a threshold below the default has put the channel in alarm.
fn is_soft(channel: &Channel) -> bool {
    channel.snapshot().threshold() < DEFAULT_THRESHOLD
        && channel.latest().1.score < DEFAULT_THRESHOLD
}

/// The view and the octave that explain a channel's alarm best.
pub(crate) fn culprit(channel: &Channel) -> Option<Learned<'_>> {
    let (snapshot, worst) = (channel.snapshot(), channel.latest().1.worst);
    if is_soft(channel) {
        return snapshot.nearest_view();
    }
    let octaves = snapshot.views().filter(|learned| learned.view == worst);
    octaves.max_by_key(|learned| (is_outside(learned), Reverse(learned.octave)))
}

fn is_outside(learned: &Learned) -> bool {
    !learned.region.intervals().is_empty() && !learned.region.contains(learned.latest)
}

fn stuck(channel: &Channel) -> Option<String> {
    let stuck = channel.snapshot().view(Views::STUCK)?;
    // The view learns the present run too, until that is abnormal.
    let is_long = is_outside(&stuck) || stuck.latest >= stuck.seen?.high.max(STUCK_READINGS);
    is_long.then(|| Finding::new(channel, stuck).predicate(&[]))
}

/// What one view shows, in the units of the log.
struct Finding<'a> {
    channel: &'a Channel,
    learned: Learned<'a>,
    conversion: Conversion,
    normal: Normal,
    observed: Quantity,
}

impl<'a> Finding<'a> {
    fn new(channel: &'a Channel, learned: Learned<'a>) -> Self {
        let conversion = Conversion::new(&learned, channel).telling_apart(&learned);
        let observed = match learned.view {
            Views::VALUE => Quantity(channel.latest().0),
            _ => conversion.number(learned.latest),
        };
        Self { channel, learned, normal: Normal::new(&learned, &conversion), conversion, observed }
    }

    fn record(&self) -> String {
        let extreme = if self.learned.latest > self.learned.usual { "higher" } else { "lower" };
        format!("is far {extreme} than ever before")
    }

    /// What the column does: the rest of a sentence that starts with its name.
    fn predicate(&self, partners: &[&str]) -> String {
        let Self { channel, learned, conversion, normal, observed } = self;
        let config = channel.snapshot().config();
        let length = |readings: f64| Length(readings, channel.period());
        let sample = f64::from(config.decimation.max(1)) * f64::from(learned.octave).exp2();
        let average = |readings| {
            format!(
                "has averaged {observed} over {}{DETAIL}, where {normal} is normal",
                length(readings)
            )
        };
        let (size, side) = size_and_side(observed.0);
        let times =
            Quantity::brief(conversion.exact(learned.latest) / conversion.exact(learned.usual));
        let over = match learned.octave {
            0 => String::new(),
            _ => format!(", in means of {}", length(sample)),
        };
        match learned.view {
            Views::VALUE => format!("is {}{DETAIL}, where {normal} is normal", self.place()),
            Views::MEAN => average(f64::from(config.short_log2).exp2()),
            Views::DRIFT => {
                format!("has drifted: it {}", average(f64::from(config.long_log2).exp2()))
            }
            Views::LEVEL => average(sample),
            Views::STUCK => format!(
                "has been stuck at {} for {}",
                Quantity(channel.latest().0),
                length(observed.0 + 1.0)
            ),
            Views::DWELL => format!(
                "has stayed {side} its average for {}{DETAIL}, which is too long",
                length(size.0)
            ),
            Views::RESIDUAL => {
                format!("is {size} {side} its recent average{DETAIL}, where {normal} is normal")
            }
            Views::MISS => format!(
                "has jumped {size} {side} its expected course{over}{DETAIL}, where {normal} is normal"
            ),
            Views::SURPRISE => format!(
                "has made a jump {} times as large as its latest ones{over}",
                Quantity::brief(size.0)
            ),
            Views::MISFIT | Views::BIAS => {
                // A relation has no constant term, so that is the view's usual value.
                let misfit = conversion.number(learned.latest.saturating_sub(learned.usual)).0;
                let (size, side) = size_and_side(misfit);
                format!(
                    "does not fit {}{DETAIL}: it is {size} {side} the prediction",
                    listed(partners)
                )
            }
            Views::BAND => format!("has {}", vibration(sample, channel.period(), times.0)),
            // A signal that never varied has no noise to compare with.
            _ if !times.0.is_finite() => format!("has become noisy{over}"),
            _ => format!("is {times} times as noisy as normal{over}"),
        }
    }

    fn place(&self) -> &'static str {
        let Learned { region, seen, latest, usual, .. } = &self.learned;
        match if self.normal.is_waiting() { seen.as_slice() } else { region.intervals() } {
            [lowest, ..] if *latest < lowest.low => "too low",
            [.., highest] if *latest > highest.high => "too high",
            _ if is_outside(&self.learned) => "between its modes",
            _ if latest < usual => "low",
            _ => "high",
        }
    }
}

fn size_and_side(value: f64) -> (Quantity, &'static str) {
    (Quantity(value.abs()), if value < 0.0 { "below" } else { "above" })
}

fn listed(partners: &[&str]) -> String {
    match partners.iter().map(|name| Escaped(name)).collect_vec().as_slice() {
        [] => "the other columns".into(),
        [only] => only.to_string(),
        [first @ .., last] => format!("{} and {last}", first.iter().format(", ")),
    }
}

/// The band of an octave whose samples are means of this many readings, and how much it has grown.
pub(crate) fn vibration(sample: f64, period: Option<f64>, times: f64) -> String {
    /// The steps between means respond most to a cycle that is this many of them long.
    const CYCLE: f64 = 2.7;
    let (cycle, times) = (CYCLE * sample, Quantity::brief(times));
    let band = match period.map(|period| 1.0 / (cycle * period)) {
        Some(hertz @ 1000.0..) => format!("vibration near {} kHz", Quantity::rough(hertz / 1000.0)),
        Some(hertz @ 1.0..) => format!("vibration near {} Hz", Quantity::rough(hertz)),
        Some(hertz) => format!("a swing about every {}", Seconds(hertz.recip())),
        None => format!("a swing about every {}", Length(cycle, None)),
    };
    format!("{band} that is {times} times normal")
}
