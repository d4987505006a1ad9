//! Choosing between separated, prefixed, aligned and named values.

use itertools::Itertools;

use super::head::{Cut, Head};
use super::named;
use super::separator::{Trial, rivals};
use crate::formats::table::cell::stamp::Stamp;
use crate::formats::table::error::excerpt;
use crate::formats::table::syntax::Syntax;
use crate::formats::table::syntax::aligned::Grid;
use crate::formats::table::syntax::lead::Lead;
use crate::formats::table::syntax::prefix::{Parts, Prefixed};
use crate::formats::table::syntax::split::Buffer;
use crate::formats::table::{Form, Kind, Options, Problem, Separator};

/// The way in which the first lines are cut.
pub(crate) struct Chosen {
    pub syntax: Syntax,
    /// The cells of each line, without those of its prefix.
    pub cuts: Vec<Cut>,
    /// The usual number of those cells.
    pub width: usize,
    /// The names of the values, if the lines give them.
    pub names: Option<Vec<String>>,
    /// About the number of lines that it explains.
    pub score: f64,
}

/// Finds the form that explains the most lines. A problem comes with the index of its line.
pub(crate) fn choose(head: &Head, options: &Options) -> Result<Chosen, (usize, Problem)> {
    let lines = head.lines.iter().map(|line| line.text).collect_vec();
    let separator = options.separator.or(head.separator);
    let allows = |form| options.form.is_none_or(|given| given == form);
    let mut trial = match options.form {
        Some(Form::Aligned) => Trial::best(&lines, Some(Separator::Space), options.decimal),
        _ => Trial::best(&lines, separator, options.decimal),
    };
    let mut syntax = Syntax::Separated(trial.separator);
    let is_strict = trial.separator.is_strict();
    let is_plain = trial.is_plain();

    let is_forced = options.form == Some(Form::Prefixed);
    if is_forced || allows(Form::Prefixed) && !(is_strict && starts_cleanly(&trial)) {
        let prefixed = prefixed(&lines, &trial, separator, options, is_forced);
        if let Some((parts, behind)) = prefixed {
            (syntax, trial) = (Syntax::Prefixed(parts, behind.separator, None), behind);
        }
    }
    let is_forced = options.form == Some(Form::Named);
    if is_forced || allows(Form::Named) && separator.is_none() && !is_plain {
        let named = named::choose(&lines, options.decimal);
        let wins = match syntax {
            Syntax::Separated(_) if is_strict => !rivals(trial.score, named.score),
            _ => rivals(named.score, trial.score),
        };
        if is_forced || wins && named.score > 0.0 {
            return Ok(named);
        }
    }
    if allows(Form::Prefixed)
        && let Some(lead) = lead(&lines, &trial)
    {
        (syntax, trial) = behind_lead(&lines, lead, trial.separator, options);
    }
    if let Some(row) = trial.doubt {
        return Err((row, Problem::AmbiguousSeparator(excerpt(&trial.cuts[row].cells.join(",")))));
    }
    let may_align = syntax == Syntax::Separated(Separator::Space) && allows(Form::Aligned);
    match may_align.then(|| aligned(&lines, &trial)).flatten() {
        Some(aligned) => Ok(aligned),
        None if options.form == Some(Form::Aligned) => Err((0, Problem::NotAligned)),
        None => {
            let Trial { cuts, width, score, .. } = trial;
            Ok(Chosen { syntax, cuts, width, names: None, score })
        }
    }
}

/// Whether the first cell of most rows is a number, a time or a single word, and so no prefix.
fn starts_cleanly(trial: &Trial) -> bool {
    let is_clean = |cut: &&Cut| matches!(cut.get(0), (cell, kind) if kind != Kind::Text || !cell.contains([' ', ']', '\'']));
    2 * trial.cuts.iter().filter(|cut| cut.count(Kind::Number) > 0).filter(is_clean).count()
        > trial.cuts.len()
}

/// The cells behind a logger's prefix, if they are better than the `plain` ones.
fn prefixed(
    lines: &[&str],
    plain: &Trial,
    separator: Option<Separator>,
    options: &Options,
    is_forced: bool,
) -> Option<(Parts, Trial)> {
    let split = lines.iter().map(|line| Prefixed::with_source(line)).collect_vec();
    let with_digits =
        lines.iter().zip(&split).filter(|(_, it)| it.message.contains(char::is_numeric));
    // A source with a number after its own colon is a named value.
    let is_source = |source: &str| !source.contains(['=', ',']) && !source.contains(": ");
    let has_prefix = |(line, it): &(&&str, &Prefixed)| {
        it.message.len() < line.trim_start().len() && is_source(it.source)
    };
    if !is_forced && 2 * with_digits.clone().filter(has_prefix).count() <= with_digits.count() {
        return None;
    }
    let messages = split.iter().map(|line| line.message).collect_vec();
    let mut trial = Trial::best(&messages, separator, options.decimal);
    let rows = split.iter().zip(&trial.cuts).filter(|(_, cut)| cut.count(Kind::Number) > 0);
    let (parts, count) = (
        Parts::usual(rows.clone().map(|(line, _)| [line.time, line.source])),
        rows.clone().count(),
    );
    // Settings such as `Gain: 2` look alike, but each has a source of its own.
    if !is_forced && count > 2 && 2 * rows.map(|(line, _)| line.source).unique().count() > count {
        return None;
    }
    // Spaces would cut `Jan 2 12:00` or `(1234)` into cells that pass for readings.
    let is_fragile =
        |line: &&Prefixed| line.time.split_whitespace().any(|word| Stamp::of(word).is_none());
    let is_fragile = 2 * split.iter().filter(is_fragile).count() > split.len();
    if !trial.separator.is_strict() && trial.is_headed && parts.source {
        // Any short message would pass for a header.
        trial.score /= 2.0;
    }
    let wins = match plain.separator {
        Separator::Space if is_fragile && !plain.is_headed => true,
        Separator::Space if trial.separator == Separator::Comma => rivals(trial.score, plain.score),
        // The prefix has spoilt the first reading.
        same if same == trial.separator && 2 * trial.numbers() > 2 * plain.numbers() + count => {
            true
        }
        _ => !rivals(plain.score, trial.score),
    };
    (is_forced || wins).then_some((parts, trial))
}

/// The lead that has spoilt the first reading of most rows, if one has. A whole number, or one of only
/// a few, is more likely part of a name, as in `Room 12` and `PM 2.5`.
fn lead(lines: &[&str], trial: &Trial) -> Option<Lead> {
    const LEAST_VALUES: usize = 8;
    let is_row = |cut: &Cut| cut.count(Kind::Number) > 0;
    // Under a header, a column is what its name says. A boot banner has colons.
    let is_header =
        |cut: &Cut| cut.fits(trial.width) && !cut.cells.iter().any(|it| it.contains(':'));
    if !trial.separator.is_strict()
        || trial.cuts.iter().take_while(|cut| !is_row(cut)).any(is_header)
    {
        return None;
    }
    let rows = lines.iter().zip(&trial.cuts).filter(|(_, cut)| is_row(cut));
    // A line that starts with `#` is read as a comment.
    let spoilt =
        rows.clone().filter(|(line, cut)| cut.kinds[0] == Kind::Text && !line.starts_with('#'));
    let stuck = spoilt
        .map(|(line, _)| Lead::of(Prefixed::with_source(line).message, trial.separator))
        .filter(|(_, word)| word.contains(['.', ',']) && Kind::of(word) == Kind::Number);
    let (lead, numbers) =
        stuck.into_group_map().into_iter().max_by_key(|(_, numbers)| numbers.len())?;
    (2 * numbers.len() > rows.count() && numbers.iter().unique().count() >= LEAST_VALUES)
        .then_some(lead)
}

fn behind_lead(
    lines: &[&str],
    lead: Lead,
    separator: Separator,
    options: &Options,
) -> (Syntax, Trial) {
    let split = lines.iter().map(|line| Prefixed::with_source(line)).collect_vec();
    let messages = split.iter().map(|line| lead.strip(line.message).unwrap_or("")).collect_vec();
    let parts = Parts::usual(split.iter().map(|line| [line.time, line.source]));
    let trial = Trial::best(&messages, Some(separator), options.decimal);
    (Syntax::Prefixed(parts, separator, Some(lead)), trial)
}

/// The cells by where they stand, if the rows that spaces cut are padded to columns.
fn aligned(lines: &[&str], trial: &Trial) -> Option<Chosen> {
    let is_row = |cut: &Cut| cut.count(Kind::Number) + cut.count(Kind::Time) > 0;
    let first = trial.cuts.iter().position(|cut| is_row(cut) && cut.width() == trial.width)?;
    let is_near = |cut: &Cut| cut.count(Kind::Text) <= trial.cuts[first].count(Kind::Text) + 2;
    let rows =
        lines.iter().zip(&trial.cuts).skip(first).filter(|(_, cut)| is_row(cut) && is_near(cut));
    let rows = rows.map(|(line, _)| *line).collect_vec();
    if rows.iter().any(|row| row.contains(['\t', '"']))
        || !rows.iter().any(|row| row.contains("  "))
    {
        return None;
    }
    let names =
        |line: &&&str| line.split("  ").filter(|name| name.contains(char::is_alphabetic)).count();
    let grid = Grid::find(&rows, lines[..first].iter().rev().take(8).max_by_key(names).copied())?;
    let cut = |line: &&str| {
        let mut cells = Buffer::default();
        grid.cut_row(line, &mut cells);
        let row = Cut::new(cells.cells());
        if is_row(&row) {
            return row;
        }
        cells.clear();
        grid.cut_header(line, &mut cells);
        // A title leaves most columns without a name.
        let names = Cut::new(cells.cells());
        if 2 * names.count(Kind::Unknown) < names.width()
            || names.iter().all(|(cell, _)| cell.is_empty() || cell.starts_with(['[', '(']))
        {
            names
        } else {
            Cut::default()
        }
    };
    let cuts = lines.iter().map(cut).collect_vec();
    let width = cuts.iter().map(Cut::width).max()?;
    Some(Chosen { syntax: Syntax::Aligned(grid), cuts, width, names: None, score: trial.score })
}
