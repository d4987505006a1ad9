//! What `watch` prints as the rows come.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use learnlet::detector::{Alarm, Judgement, Monitor};
use serde::Serialize;

use super::summary::{Counts, Summary};
use crate::console::Console;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Text,
    /// One object, whose list of alarms is written as it grows.
    Json,
    Scores,
}

#[derive(Serialize)]
struct Report<'a> {
    row: u64,
    time: Option<&'a str>,
    #[serde(flatten)]
    alarm: Alarm<'a>,
}

pub struct Output {
    form: Form,
    out: BufWriter<StdoutLock<'static>>,
    counts: Counts,
}

impl Output {
    pub fn start(console: &Console, scores: bool) -> io::Result<Self> {
        let (form, head) = match (scores, console.json) {
            (true, _) => (Form::Scores, "row,score,alarm,raised\n"),
            (_, true) => (Form::Json, r#"{"alarms":["#),
            _ => (Form::Text, ""),
        };
        let mut out = console.stream();
        out.write_all(head.as_bytes())?;
        Ok(Self { form, out, counts: Counts::default() })
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Whether a person sees none of this, so that progress cannot get in its way.
    pub fn is_silent(&self) -> bool {
        !self.out.get_ref().is_terminal()
    }

    #[inline]
    pub fn row<'t>(
        &mut self,
        row: u64,
        Judgement { score, alarm, raised, cleared }: Judgement,
        time: impl Fn() -> Option<&'t str>,
        monitor: &Monitor,
    ) -> io::Result<()> {
        self.counts.rows_in_alarm += u64::from(alarm);
        if self.form == Form::Scores {
            self.out.write_all(itoa::Buffer::new().format(row).as_bytes())?;
            let mut digits = zmij::Buffer::new();
            self.out.write_all(b",")?;
            self.out.write_all(if score == 0.0 { "0" } else { digits.format(score) }.as_bytes())?;
            self.out.write_all(&[
                b',',
                b'0' + u8::from(alarm),
                b',',
                b'0' + u8::from(raised),
                b'\n',
            ])?;
        } else if cleared && self.form == Form::Text {
            self.clear(row, time(), monitor)?;
        }
        if raised { self.report(row, time(), monitor) } else { Ok(()) }
    }

    fn clear(&mut self, row: u64, time: Option<&str>, monitor: &Monitor) -> io::Result<()> {
        let at = place(row, time);
        let mut cleared = monitor.channels().iter().filter(|channel| channel.latest().1.cleared);
        cleared.try_for_each(|channel| {
            let how = if channel.snapshot().is_training() { "accepted" } else { "cleared" };
            writeln!(self.out, "  {how} at {at}: {}", channel.label().name.escape_debug())
        })
    }

    fn report(&mut self, row: u64, time: Option<&str>, monitor: &Monitor) -> io::Result<()> {
        let raised = monitor.channels().iter().filter(|channel| channel.latest().1.raised);
        for alarm in raised.filter_map(|channel| channel.alarm()) {
            match self.form {
                Form::Scores => {}
                Form::Text => writeln!(self.out, "{}: {alarm}", place(row, time))?,
                Form::Json => {
                    self.out.write_all(if self.counts.raised == 0 { b"" } else { b"," })?;
                    serde_json::to_writer(&mut self.out, &Report { row, time, alarm })?;
                }
            }
            self.counts.raised += 1;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(mut self, summary: &Summary, console: &Console) -> io::Result<()> {
        match self.form {
            Form::Text => write!(self.out, "{summary}")?,
            // The summary's keys go on in the object that is open.
            Form::Json => writeln!(self.out, "],{}", &serde_json::to_string(summary)?[1..])?,
            Form::Scores => console.note(summary.to_string().trim_end()),
        }
        self.flush()
    }
}

/// A row's number, with its time if the log has one.
fn place(row: u64, time: Option<&str>) -> String {
    match time {
        Some(time) => format!("row {row}, {}", time.escape_debug()),
        None => format!("row {row}"),
    }
}
