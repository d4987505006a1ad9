//! The `rules` verb.

use std::fmt::{self, Display};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use itertools::Itertools;
use learnlet::boolean::{self, Coverage, Learned, MAX_WIDTH, Shape, Trial, WANTED_COVERAGE};
use learnlet::formats::boolean::{LeftOut, NamedRules, Sample, Selection};
use serde::Serialize;

use crate::console::Console;
use crate::options::{Save, Seed, TableFormat};

/// The number of lines of rules that are printed.
const LINES: usize = MAX_WIDTH;

/// Learn Boolean rules from good rows only
///
/// A column may hold Booleans, categories, or status words in hexadecimal or binary. With neither
/// --width nor --terms, the rules are the strictest that accept 99.5% of held-out rows.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet rules examples/status-words.csv --save status.model")]
pub struct Args {
    /// A table of good rows; `-` is standard input
    file: PathBuf,
    /// Learn clauses of up to K conditions
    #[arg(long, value_name = "K", value_parser = width(), conflicts_with = "terms")]
    width: Option<usize>,
    /// Learn a DNF of up to K terms
    #[arg(long, value_name = "K", value_parser = width())]
    terms: Option<usize>,
    /// Learn from this column, and from no unnamed one [default: all but times and ids]
    #[arg(long, value_name = "C")]
    column: Vec<String>,
    /// Leave this column out
    #[arg(long, value_name = "C")]
    ignore: Vec<String>,
    /// Read this column as status words, even in decimal
    #[arg(long, value_name = "C")]
    word: Vec<String>,
    /// Read this column as a category, even if it looks like an id or a word
    #[arg(long, value_name = "C")]
    category: Vec<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    save: Save,
    #[command(flatten)]
    format: TableFormat,
}

fn width() -> RangedU64ValueParser<usize> {
    (1..=MAX_WIDTH as u64).into()
}

#[derive(Serialize)]
struct Report {
    rows: usize,
    skipped: usize,
    left_out: Vec<LeftOut>,
    /// The width, or number of terms, that was asked for or chosen.
    width: usize,
    covered: usize,
    exhaustive: bool,
    held_out: Coverage,
    trials: Vec<Trial>,
    warning: Option<String>,
    #[serde(flatten)]
    rules: NamedRules,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let Args { column: only, ignore: ignored, word: words, category: categories, .. } = args;
    let mut table = args.format.open(&args.file)?;
    let sample = Sample::read(&mut table, &Selection { only, ignored, words, categories })?;
    table.note().into_iter().chain(sample.notes()).for_each(|note| console.note(note));
    let Sample { schema, examples, left_out, skipped } = sample;

    let asked = args.width.map(Shape::Clauses).or(args.terms.map(Shape::Terms));
    let shape = asked.unwrap_or(Shape::Strictest);
    let learned = boolean::learn(&examples, shape, &mut args.seed.generator(), &|progress| {
        console.progress(progress)
    });
    let learned = learned.with_context(|| table.name().to_owned())?;
    let rows = examples.len();
    let warning = warning(&learned, rows);
    let Learned { rules, width, covered, exhaustive, held_out, trials } = learned;
    let rules = NamedRules::new(schema, rules);
    args.save.write(|| Ok(rules.model().clone()))?;
    let report = Report {
        rows,
        skipped,
        left_out,
        width,
        covered,
        exhaustive,
        held_out,
        trials,
        warning,
        rules,
    };
    Ok(console.print(&report)?)
}

/// What the user must know before relying on the rules.
fn warning(learned: &Learned, rows: usize) -> Option<String> {
    let Learned { width, covered, .. } = *learned;
    if covered < rows {
        let best = match learned.exhaustive {
            true => "the best safe terms",
            false => "the best safe terms that were found before the search's limit",
        };
        let missing = match learned.rules.domain().has_missing() {
            true => " A missing value satisfies no condition, which may be the cause too.",
            false => "",
        };
        return Some(format!(
            "The terms cover only {covered} of the {rows} rows: either the data is no {width}-term \
             DNF, or the rows are too few.{missing}\nThese are {best}. \
             Clauses (--width, or neither option) accept every row."
        ));
    }
    learned.trials.first().filter(|loosest| !loosest.passes()).map(|_| {
        format!(
            "The rows are too few for any width to accept {}% of held-out ones. These are the \
             loosest rules, of width 1.",
            100.0 * WANTED_COVERAGE
        )
    })
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Rows: {}. Columns: {}.", self.rows, self.rules.schema().summary())?;
        write!(f, "{}", self.rules.listing(LINES))?;
        if !self.trials.is_empty() {
            let shares = self
                .trials
                .iter()
                .map(|trial| format!("{}% at {}", percent(trial.accepted), trial.width));
            writeln!(
                f,
                "Chose width {}. Rows accepted when each is held out: {}.",
                self.width,
                shares.format(", ")
            )?;
        }
        if let Coverage { rows: rows @ 1.., accepted, at_least } = self.held_out {
            writeln!(
                f,
                "Learned without {rows} of the rows, the rules accept {accepted} of those."
            )?;
            writeln!(
                f,
                "With 95% confidence, they accept at least {}% of such rows.",
                percent(at_least)
            )?;
        }
        self.warning.iter().try_for_each(|warning| writeln!(f, "{warning}"))
    }
}

/// Rounded down, so that it never promises too much.
fn percent(share: f64) -> f64 {
    (1e4 * share + 1e-9).floor() / 100.0
}
