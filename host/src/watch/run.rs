//! The course of a watch.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::feed::Feed;
use super::judge::{Judge, Lengths};
use super::keep;
use super::pass::Pass;
use super::{Event, Options, Report, Watched};
use crate::Error;
use crate::detector::Error::{NoRate, NoUnits, NotCounts};

use crate::formats::file;
use crate::formats::stream::{Status, Stream};
use crate::formats::table::{LineReason, Signals, Table};
use crate::schedule::Schedule;
use crate::{Note, Observer, Progress};

/// Fewer rows than this can all be in alarm because of one fault.
const LEAST_ROWS: u64 = 200;

pub(crate) fn watch_stream(
    log: Stream,
    options: &Options,
    on_event: impl FnMut(Event) -> io::Result<()>,
    observer: &dyn Observer,
) -> Result<Watched, Error> {
    options.check()?;
    let (live, lengths) = (log.is_live().then(|| Live::new(log.status())), Lengths::default());
    let mut table = Table::until(log, &options.table, || observer.should_stop())?;
    let mut run = Run::start(&mut table, options, &lengths, on_event, observer)?;
    run.live = live;
    let outcome = run.follow(&mut table);
    let outcome = outcome.and_then(|()| run.pass.feed.finish(&table, !options.columns.is_empty()));
    run.finish(&table, outcome)
}

/// Watches a table that is open, and needs a number for every channel.
pub(crate) fn watch_table(
    mut table: Table,
    options: &Options,
    on_event: impl FnMut(Event) -> io::Result<()>,
    observer: &dyn Observer,
) -> Result<Watched, Error> {
    options.check()?;
    let lengths = Lengths::default();
    let mut run = Run::start(&mut table, options, &lengths, on_event, observer)?;
    let outcome = run.follow(&mut table);
    // An alarm says more than that a column had no number, which may well be its cause.
    let has_alarm = run.pass.totals.rows_in_alarm > 0;
    let outcome =
        outcome.and_then(|()| if has_alarm { Ok(()) } else { run.pass.feed.finish(&table, true) });
    run.finish(&table, outcome)
}

pub(crate) fn watch_files(
    paths: &[&Path],
    options: &Options,
    on_event: impl FnMut(Event) -> io::Result<()>,
    observer: &dyn Observer,
) -> Result<Watched, Error> {
    options.check()?;
    let open = |path: &Path| match Stream::open(path)? {
        log if log.is_live() => Err(Error::LiveAmongSeveral(log.name().into())),
        log => Ok(Table::until(log, &options.table, || observer.should_stop())?),
    };
    // This also finds a log that cannot be read before any work is done.
    let (mut lengths, needs_all) = (Lengths::default(), !options.columns.is_empty());
    for path in paths {
        let mut table = open(path)?;
        if options.changes.training.is_none() && options.model.is_none() {
            count_readings(&mut table, options, &mut lengths)?;
        }
    }

    let (first, others) = paths.split_first().ok_or(NoUnits)?;
    let mut table = open(first)?;
    let mut run = Run::start(&mut table, options, &lengths, on_event, observer)?;
    run.pass.has_several = !others.is_empty();
    let mut outcome = run.follow(&mut table);
    for path in others {
        if outcome.is_err() || observer.should_stop() {
            break;
        }
        outcome = (|| {
            run.pass.feed.finish(&table, needs_all)?;
            run.pass.totals.earlier_inputs.push(run.pass.feed.signals.account(&table));
            table = open(path)?;
            run.pass.turn_to(&mut table, &options.columns)?;
            run.follow(&mut table)
        })();
    }
    let outcome = outcome.and_then(|()| run.pass.feed.finish(&table, needs_all));
    run.finish(&table, outcome)
}

fn count_readings(
    table: &mut Table,
    options: &Options,
    lengths: &mut Lengths,
) -> Result<(), Error> {
    let mut signals = Signals::new(table, &options.columns)?;
    while let Some(row) = table.next_row()? {
        signals.read(&row)?;
    }
    for (name, (numbers, _)) in signals.names().zip(signals.counts()) {
        *lengths.entry(name.to_lowercase()).or_default() += numbers;
    }
    Ok(())
}

fn has_learned(feed: &Feed) -> bool {
    feed.counts().any(|(numbers, _)| numbers > 0)
}

struct Run<'a, F> {
    options: &'a Options,
    lengths: &'a Lengths,
    observer: &'a dyn Observer,
    pass: Pass<'a>,
    live: Option<Live>,
    caller: Caller<F>,
}

/// What is kept up while a live log runs.
struct Live {
    schedule: Schedule,
    status: Arc<Status>,
    /// What the observer has been told of.
    connection_changes: u64,
    skipped_lines: u64,
}

struct Caller<F> {
    on_event: F,
    /// The line of the latest row that it was told of, while rows may come again.
    told: Option<u64>,
    failure: Option<io::Error>,
}

fn start_pass<'a>(
    table: &mut Table,
    options: &'a Options,
    lengths: &Lengths,
) -> Result<Pass<'a>, Error> {
    let judge = Judge::new(options, lengths)?;
    loop {
        match Feed::new(table, &options.columns, judge.clone()) {
            Ok(feed) => return Ok(Pass::new(feed, table, options)),
            Err(error) if !table.is_provisional() => return Err(error),
            // The first lines may have been a banner.
            Err(_) => while table.wait()? && !table.revise()? {},
        }
    }
}

impl<'a, F: FnMut(Event) -> io::Result<()>> Run<'a, F> {
    fn start(
        table: &mut Table,
        options: &'a Options,
        lengths: &'a Lengths,
        on_event: F,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        let (pass, caller) =
            (start_pass(table, options, lengths)?, Caller { on_event, told: None, failure: None });
        Ok(Self { options, lengths, observer, pass, live: None, caller })
    }

    /// Writes the outputs whatever the `outcome`, and then reports.
    fn finish(self, table: &Table, outcome: Result<(), Error>) -> Result<Watched, Error> {
        let Self { mut pass, caller, options, observer, .. } = self;
        pass.close_episodes();
        let Pass { feed, keeper, totals, labels, .. } = pass;
        // A log of whole numbers may be in other units too, and then nearly all of it is abnormal.
        let is_all_abnormal =
            totals.rows_judged >= LEAST_ROWS && totals.rows_in_alarm >= totals.rows_judged / 10 * 9;
        let outcome = match outcome {
            Ok(()) if feed.judge.needs_counts && is_all_abnormal => Err(feed.judge.not_counts()),
            outcome => outcome,
        };
        let kept = keep::kept_sets(&feed.judge.monitor, options);
        // With nothing learned, the outputs would only replace those of an earlier run.
        let is_void =
            !has_learned(&feed) || matches!(outcome, Err(Error::Detector(NoRate | NotCounts(_))));
        let written = if is_void { Ok(()) } else { keeper.write(&feed.judge.monitor, &kept) };
        written.and(outcome)?;
        caller.failure.map_or(Ok(()), |failure| Err(Error::Output(failure)))?;
        let evaluation =
            labels.map(|(_, evaluator)| evaluator.finish(feed.judge.monitor.threshold()));
        let report = Report::new(&feed, table, &kept, totals, evaluation, options);
        report.notes(options).into_iter().for_each(|note| observer.note(note.into()));
        if report.has_short_sensors() {
            observer.note(Note::ShortSensors);
        }
        Ok(Watched { monitor: feed.judge.monitor.with_sets(&kept), report })
    }

    fn follow(&mut self, table: &mut Table) -> Result<(), Error> {
        let Options { save, plot, readings, .. } = self.options;
        let outlives_caller =
            self.live.is_none() && [save, plot, readings].iter().any(|it| it.is_some());
        let mut latest_line = 0;
        loop {
            while let Some(row) = table.buffered_row()? {
                let is_news = self.caller.told.is_none_or(|told| row.line() > told);
                self.pass.push(&row, |event| {
                    if is_news {
                        self.caller.tell(event);
                    }
                })?;
                latest_line = row.line();
            }
            self.caller.tell(Event::Pause);
            if self.caller.failure.is_some() && !outlives_caller {
                return Ok(());
            }
            self.observer.progress(Progress {
                unit: "rows",
                done: self.pass.feed.judge.rows,
                total: None,
            });
            if let Some(live) = &mut self.live {
                live.attend(table, &self.pass.feed, self.options, self.observer);
            }
            if !table.wait()? {
                return Ok(());
            }
            if table.revise()? {
                self.pass = start_pass(table, self.options, self.lengths)?;
                self.caller.told = self.caller.told.max(Some(latest_line));
            }
        }
    }
}

impl<F: FnMut(Event) -> io::Result<()>> Caller<F> {
    #[inline(always)]
    fn tell(&mut self, event: Event) {
        if self.failure.is_none()
            && let Err(failure) = (self.on_event)(event)
        {
            self.failure = Some(failure);
        }
    }
}

impl Live {
    fn new(status: Arc<Status>) -> Self {
        Self { schedule: Schedule::new(), status, connection_changes: 0, skipped_lines: 0 }
    }

    /// Saves if it is time, and says what a log that may never end must not keep until its end.
    fn attend(&mut self, table: &Table, feed: &Feed, options: &Options, observer: &dyn Observer) {
        let note = |text: &dyn std::fmt::Display| {
            observer.note(format!("{}: {text}", table.name()).into())
        };
        while self.connection_changes < self.status.connection_changes() {
            self.connection_changes += 1;
            note(
                &["the port is back", "the port has gone; waiting for it"]
                    [self.connection_changes as usize % 2],
            );
        }
        let skipped = table.account().lines_left_out.into_iter();
        let skipped =
            skipped.filter(|it| matches!(it.reason, LineReason::Damaged | LineReason::Message));
        let count: u64 = skipped.clone().map(|it| it.lines.count).sum();
        if count >= 10 * self.skipped_lines.max(1) && !table.is_provisional() {
            self.skipped_lines = count;
            skipped.for_each(|lines| note(&format_args!("so far {lines}")));
        }
        if options.save.as_ref().is_some_and(|path| !file::is_special(path)) && has_learned(feed) {
            self.schedule.run(feed.judge.rows, || {
                let monitor =
                    feed.judge.monitor.with_sets(&keep::kept_sets(&feed.judge.monitor, options));
                if let Err(error) = keep::save(options, &monitor) {
                    observer.note(format!("{error}; the watch goes on, and will try again").into());
                }
            });
        }
    }
}
