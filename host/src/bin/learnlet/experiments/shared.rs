//! What all experiments share: their options, their loop over targets and their report.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use learnlet::formats::file;
use learnlet::{Generator, Progress};
use rayon::prelude::*;
use serde::Serialize;

use crate::console::Console;
use crate::options::{Plot, Seed};

const MAX_COUNT: i64 = 1_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// Number of targets; each experiment has its own default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_COUNT))]
    count: Option<u32>,
    #[command(flatten)]
    pub seed: Seed,
    /// Write every run as a row of a table
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    pub plot: Plot,
}

impl Options {
    /// The number of targets that was asked for.
    pub fn count_or(&self, default: usize) -> usize {
        self.count.map_or(default, |count| count as usize)
    }

    /// Runs `job` on all cores, once for each of `count` targets, with the target's number and a
    /// generator of its own. The results are in order, whatever the number of threads.
    pub fn each_target<T: Send>(
        &self,
        count: usize,
        console: &Console,
        job: impl Fn(usize, &mut Generator) -> T + Sync,
    ) -> Vec<T> {
        let done = AtomicU64::new(0);
        let run = |target| {
            let result = job(target, &mut learnlet::generator_for(self.seed.seed, target as u64));
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            console.progress(Progress { unit: "targets", done, total: Some(count as u64) });
            result
        };
        // Targets differ widely in cost, so each is a piece of work of its own.
        (0..count).into_par_iter().with_max_len(1).map(run).collect()
    }

    /// Writes the table, if it was asked for. A row is a flat struct, whose fields name the columns.
    pub fn write_csv(&self, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
        let Some(path) = &self.csv else { return Ok(()) };
        let mut table = csv::Writer::from_writer(Vec::new());
        rows.into_iter().try_for_each(|row| table.serialize(row))?;
        Ok(file::replace(path, table.into_inner()?)?)
    }
}

/// What an experiment prints.
#[derive(Serialize)]
pub struct Report<T> {
    /// The number of targets that were tried.
    pub count: usize,
    /// The number of them on which every run came to its end.
    pub finished: usize,
    /// A struct, whose fields join the two above in JSON. Its text ends in a line break.
    #[serde(flatten)]
    pub findings: T,
}

impl<T: Display> Display for Report<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{} of {} targets finished", self.findings, self.finished, self.count)
    }
}
