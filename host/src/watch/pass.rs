//! What comes of each row: its judgement, its events, and what is kept for the report.

use super::episode::{Ending, OpenEpisodes};
use super::evaluation::Evaluator;
use super::feed::Feed;
use super::keep::Keeper;
use super::report::Totals;
use super::{Event, Gap, Options, Place};
use crate::Error;
use crate::detector::Judgement;
use crate::formats::table::{Row, Table};

/// The most episodes that a report lists, so that an endless log needs bounded memory.
const LISTED: usize = 10_000;

/// All that has come of the rows since the first. A live log's layout is revised while its first
/// lines come, and each revision starts a new pass, so that the result is that of the same lines in a file.
pub(crate) struct Pass<'o> {
    pub feed: Feed,
    pub keeper: Keeper<'o>,
    pub totals: Totals,
    /// The column of labels, and what has been counted against it.
    pub labels: Option<(usize, Evaluator)>,
    /// Whether there are several logs.
    pub has_several: bool,
    tells_rows: bool,
    open: OpenEpisodes,
}

impl<'o> Pass<'o> {
    pub(crate) fn new(feed: Feed, table: &Table, options: &'o Options) -> Self {
        let labels = table.labels_column().map(|column| (column, Evaluator::new()));
        let (totals, has_several, open) = Default::default();
        Self {
            tells_rows: options.scores,
            feed,
            keeper: Keeper::new(options),
            totals,
            labels,
            has_several,
            open,
        }
    }

    /// Goes on with another recording.
    pub(crate) fn turn_to(&mut self, table: &mut Table, wanted: &[String]) -> Result<(), Error> {
        self.close_episodes();
        if let Some(((column, evaluator), new)) = self.labels.as_mut().zip(table.labels_column()) {
            *column = new;
            evaluator.restart();
        }
        self.feed.turn_to(table, wanted)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, row: &Row, mut tell: impl FnMut(Event)) -> Result<(), Error> {
        let judgement = self.feed.push(row)?;
        let Self { feed, totals, .. } = self;
        totals.rows_judged += u64::from(!judgement.training);
        totals.rows_in_alarm += u64::from(judgement.alarm);
        if !judgement.training
            && let Some(seconds) = feed.share_of_time()
        {
            *totals.seconds_judged.get_or_insert(0.0) += seconds;
        }
        self.keeper.push(feed, row, judgement)?;
        if self.tells_rows {
            tell(Event::Row { row: feed.judge.rows, judgement });
        }
        if judgement.alarm || judgement.cleared || feed.judge.gap.is_some() || self.labels.is_some()
        {
            self.follow(row, judgement, &mut tell);
        }
        Ok(())
    }

    fn follow(&mut self, row: &Row, judgement: Judgement, tell: &mut dyn FnMut(Event)) {
        let Self { feed, totals, labels, has_several, open, .. } = self;
        let place = Place {
            row: feed.judge.rows,
            line: row.line(),
            time: feed.signals.time(row),
            log: has_several.then_some(&feed.judge.log),
        };
        if let Some((column, evaluator)) = labels {
            evaluator.push(feed, place, row.text(*column), judgement);
        }
        if let Some(seconds) = feed.judge.gap {
            totals.gaps += 1;
            tell(Event::Gap(Gap { place, seconds }));
        }
        let mut tell = |event: Event| {
            totals.raised += u64::from(matches!(event, Event::Raised(_)));
            tell(event);
        };
        open.follow(&feed.judge, feed.signals.present(), place, &mut tell, |episode| {
            if totals.episodes.len() < LISTED {
                totals.episodes.push(episode);
            }
        });
    }

    /// Lists the episodes that the end of a log leaves open.
    pub(crate) fn close_episodes(&mut self) {
        self.totals
            .episodes
            .extend(std::mem::take(&mut self.open).close(&self.feed.judge, Ending::Open));
    }
}
