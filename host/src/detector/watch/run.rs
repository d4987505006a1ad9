//! The course of a watch.

use std::io;
use std::sync::Arc;

use super::keep::{self, Keeper};
use super::{Cleared, Event, Options, Place, Raised, Report, Watched};
use crate::detector::{Error, Feed, Learning};
use crate::formats::file;
use crate::formats::stream::{Status, Stream};
use crate::formats::table::{LineReason, Row, Table};
use crate::schedule::Schedule;
use crate::{Observer, Progress};

pub fn run(
    log: Stream,
    options: &Options,
    on_event: impl FnMut(Event) -> io::Result<()>,
    observer: &dyn Observer,
) -> Result<Watched, Error> {
    // Settings that are not sound must not wait for a live log's first row.
    options.settings.channels([""])?;
    let live = log.is_live().then(|| Live::new(log.status()));
    let mut table = Table::until(log, &options.table, || observer.should_stop())?;
    let pass = Pass::start(&mut table, options)?;
    let mut run = Run {
        options,
        observer,
        pass,
        live,
        caller: Caller { on_event, told: None, failure: None },
    };
    let outcome = run.follow(&mut table);

    let Run { pass: Pass { feed, keeper, raised, rows_in_alarm }, caller, .. } = run;
    let kept = keep::kept_sets(&feed.monitor, options);
    // With nothing learned, the outputs would only replace those of an earlier run.
    let written = if has_learned(&feed) { keeper.write(&feed.monitor, &kept) } else { Ok(()) };
    written.and(outcome)?;
    feed.finish(&table, !options.columns.is_empty())?;
    caller.failure.map_or(Ok(()), |failure| Err(Error::Output(failure)))?;
    let report = Report::new(&feed, &table, &kept, raised, rows_in_alarm);
    report.input.notes().into_iter().for_each(|note| observer.note(note.into()));
    Ok(Watched { monitor: feed.monitor.with_sets(&kept), report })
}

fn has_learned(feed: &Feed) -> bool {
    feed.signals.counts().any(|(numbers, _)| numbers > 0)
}

struct Run<'a, F> {
    options: &'a Options,
    observer: &'a dyn Observer,
    pass: Pass<'a>,
    live: Option<Live>,
    caller: Caller<F>,
}

/// What has come of the rows since the first. A live log's layout is revised while its first lines
/// come, and each revision starts a new pass, so that the result is that of the same lines in a file.
struct Pass<'a> {
    feed: Feed,
    keeper: Keeper<'a>,
    raised: u64,
    rows_in_alarm: u64,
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

impl<'a> Pass<'a> {
    fn start(table: &mut Table, options: &'a Options) -> Result<Self, Error> {
        loop {
            match Self::feed(table, options) {
                Ok(feed) => {
                    return Ok(Self {
                        feed,
                        keeper: Keeper::new(options),
                        raised: 0,
                        rows_in_alarm: 0,
                    });
                }
                Err(error) if !table.is_provisional() => return Err(error),
                // The first lines may have been a banner.
                Err(_) => while table.wait()? && !table.revise()? {},
            }
        }
    }

    fn feed(table: &mut Table, options: &Options) -> Result<Feed, Error> {
        let Some(mut monitor) = options.model.clone() else {
            let mut settings = options.settings;
            let config = &mut settings.config;
            config.learning = if options.freeze { Learning::FROZEN } else { config.learning };
            config.accept_after = options.accept_after.unwrap_or(config.accept_after);
            return Feed::new(table, &options.columns, settings, options.scores);
        };
        if options.freeze {
            monitor.freeze();
        }
        options.accept_after.into_iter().for_each(|rows| monitor.set_accept_after(rows));
        Feed::resume(table, &options.columns, monitor, options.scores)
    }
}

impl<F: FnMut(Event) -> io::Result<()>> Run<'_, F> {
    fn follow(&mut self, table: &mut Table) -> Result<(), Error> {
        let Options { save, plot, readings, .. } = self.options;
        let outlives_caller =
            self.live.is_none() && [save, plot, readings].iter().any(|it| it.is_some());
        let mut latest_line = 0;
        loop {
            while let Some(row) = table.buffered_row()? {
                self.judge(&row)?;
                latest_line = row.line();
            }
            self.caller.tell(Event::Pause);
            if self.caller.failure.is_some() && !outlives_caller {
                return Ok(());
            }
            self.observer.progress(Progress {
                unit: "rows",
                done: self.pass.feed.signals.rows(),
                total: None,
            });
            if let Some(live) = &mut self.live {
                live.attend(table, &self.pass.feed, self.options, self.observer);
            }
            if !table.wait()? {
                return Ok(());
            }
            if table.revise()? {
                self.pass = Pass::start(table, self.options)?;
                self.caller.told = self.caller.told.max(Some(latest_line));
            }
        }
    }

    #[inline]
    fn judge(&mut self, row: &Row) -> Result<(), Error> {
        let Pass { feed, keeper, rows_in_alarm, .. } = &mut self.pass;
        let judgement = feed.push(row)?;
        *rows_in_alarm += u64::from(judgement.alarm);
        keeper.push(feed, row)?;
        let is_news = self.caller.told.is_none_or(|told| row.line() > told);
        if is_news && self.options.scores {
            self.caller.tell(Event::Row(feed.signals.rows(), judgement));
        }
        if judgement.raised || judgement.cleared {
            self.report(row, is_news);
        }
        Ok(())
    }

    #[cold]
    fn report(&mut self, row: &Row, is_news: bool) {
        let Pass { feed, raised, .. } = &mut self.pass;
        let place =
            Place { row: feed.signals.rows(), line: row.line(), time: feed.signals.time(row) };
        let ended = feed.judges().filter(|channel| channel.latest().1.cleared).map(|channel| {
            let (column, accepted) = (&*channel.label().name, channel.snapshot().is_training());
            Event::Cleared(Cleared { place, column, accepted })
        });
        let alarms = feed
            .judges()
            .filter(|channel| channel.latest().1.raised)
            .filter_map(|channel| channel.alarm());
        let begun =
            alarms.inspect(|_| *raised += 1).map(|alarm| Event::Raised(Raised { place, alarm }));
        ended.chain(begun).filter(|_| is_news).for_each(|event| self.caller.tell(event));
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
            self.schedule.run(feed.signals.rows(), || {
                let monitor = feed.monitor.with_sets(&keep::kept_sets(&feed.monitor, options));
                if let Err(error) = keep::save(options, &monitor) {
                    observer.note(format!("{error}; the watch goes on, and will try again").into());
                }
            });
        }
    }
}
