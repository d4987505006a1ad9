//! Trying each separator on the first lines, to find the one that explains them best.

use itertools::Itertools;

use super::head::Cut;
use crate::formats::table::cell::unit::is_unit;
use crate::formats::table::cell::words;
use crate::formats::table::syntax::split::Splitter;
use crate::formats::table::{Decimal, Kind, Separator};

/// The lines, as one separator cuts them.
pub(crate) struct Trial {
    pub separator: Separator,
    pub cuts: Vec<Cut>,
    /// The usual number of cells.
    pub width: usize,
    /// About the number of lines that it explains, and twice that under a header which fits.
    pub score: f64,
    pub is_headed: bool,
    /// The first row, if the rows may as well be single numbers with a decimal comma.
    pub doubt: Option<usize>,
}

/// Whether a score is as good as the best, but for a few damaged lines.
pub(crate) fn rivals(score: f64, best: f64) -> bool {
    score >= 0.9 * best
}

impl Trial {
    /// The best way to cut the lines. Of equals, the separator that is rarest within cells wins.
    pub(crate) fn best(lines: &[&str], given: Option<Separator>, decimal: Option<Decimal>) -> Self {
        let occurs = |separator: &Separator| match separator {
            Separator::None => true,
            _ => lines.iter().any(|line| line.as_bytes().contains(&separator.byte())),
        };
        let separators = given
            .map_or_else(|| Separator::ALL.into_iter().filter(occurs).collect(), |it| vec![it]);
        // No later separator can beat one that explains every line under a header.
        let is_unbeatable = |trial: &Self| trial.is_headed && trial.is_plain();
        let trials = separators.into_iter().map(|it| Self::new(lines, it));
        let mut trials = trials.take_while_inclusive(|it| !is_unbeatable(it)).collect_vec();
        let place = |separator| trials.iter().position(|trial| trial.separator == separator);
        let best = trials.iter().map(|trial| trial.score).fold(0.0, f64::max);
        let rival = trials.iter().position(|trial| best > 0.0 && rivals(trial.score, best));
        let mut winner = rival.unwrap_or(trials.len() - 1);
        if let (Some(cells), Some(whole)) = (place(Separator::Comma), place(Separator::None))
            && [cells, whole].contains(&winner)
            && trials[cells].may_be_numbers(&trials[whole])
        {
            match trials[cells].are_cells(&trials[whole]) {
                _ if decimal == Some(Decimal::Comma) => winner = whole,
                Some(are_cells) => winner = if are_cells { cells } else { whole },
                None => {
                    winner = cells;
                    trials[cells].doubt =
                        trials[whole].cuts.iter().position(|cut| cut.count(Kind::Number) > 0);
                }
            }
        }
        trials.swap_remove(winner)
    }

    fn new(lines: &[&str], separator: Separator) -> Self {
        let mut splitter = Splitter::new(separator);
        let is_object = |line: &str| line.trim_start().starts_with('{') && line.contains('\n');
        let cut = |line: &&str| {
            if is_object(line) { Cut::default() } else { Cut::split(line, &mut splitter) }
        };
        let mut cuts = lines.iter().map(cut).collect_vec();
        let qualities = cuts.iter().map(|cut| quality(cut, separator)).collect_vec();
        let width = usual_width(&cuts, &qualities);
        let first_row =
            cuts.iter().position(|cut| cut.width() == width && cut.count(Kind::Number) > 0);
        if let (Separator::Space, Some(row)) = (separator, first_row) {
            for above in row.saturating_sub(3)..row {
                if let Some(names) = names_with_spaces(lines[above], &cuts[above], &cuts[row]) {
                    cuts[above] = names;
                }
            }
        }
        let is_headed = match first_row {
            Some(row) => {
                let is_clean = qualities[row] == 1.0 || separator != Separator::Space;
                is_clean
                    && cuts[row.saturating_sub(3)..row].iter().any(|cut| is_header(cut, &cuts[row]))
            }
            None => width > 1 && cuts[0].width() == width && !lines[0].contains(char::is_numeric),
        };
        let weighted =
            |(cut, quality): (&Cut, &f64)| if cut.fits(width) { *quality } else { quality / 4.0 };
        let is_proven = match separator {
            Separator::None => true,
            // Prose has spaces too.
            Separator::Space if first_row.is_none() => {
                width > 1 && cuts.iter().all(|cut| cut.fits(width))
            }
            _ => width > 1,
        };
        let lines: f64 = cuts.iter().zip(&qualities).map(weighted).sum();
        let score = if !is_proven {
            0.0
        } else if is_headed {
            2.0 * lines
        } else {
            lines
        };
        Self { separator, cuts, width, score, is_headed, doubt: None }
    }

    /// The cells that hold numbers.
    pub(crate) fn numbers(&self) -> usize {
        self.cuts.iter().filter(|cut| cut.fits(self.width)).map(|cut| cut.count(Kind::Number)).sum()
    }

    /// Whether nearly every line is explained.
    pub(crate) fn is_plain(&self) -> bool {
        self.separator.is_strict()
            && self.score >= 0.98 * (self.cuts.len() << usize::from(self.is_headed)) as f64
    }

    /// Whether the rows are such as `1,5`, under no header that has two names.
    fn may_be_numbers(&self, whole: &Self) -> bool {
        let rows =
            |trial: &Self| trial.cuts.iter().filter(|cut| cut.count(Kind::Number) > 0).count();
        self.width == 2
            && !self.is_headed
            && rows(whole) > 0
            && rivals(rows(whole) as f64, rows(self) as f64)
    }

    /// Whether rows such as `1,5` are two cells, if anything shows it.
    fn are_cells(&self, whole: &Self) -> Option<bool> {
        let rows = self.cuts.iter().zip(&whole.cuts).filter(|(cut, _)| cut.count(Kind::Text) == 0);
        let rows = rows.map(|(cut, whole)| (cut, whole.count(Kind::Number) > 0)).collect_vec();
        // The first row may be torn.
        let as_numbers = rows.iter().skip(1).filter(|(cut, is_number)| {
            let fraction = cut.get(1).0;
            *is_number && (cut.width() == 1 || fraction.len() > 1 && fraction.starts_with('0'))
        });
        // A fraction of varying length does not end in a zero.
        let pairs = || rows.iter().filter(|(cut, _)| cut.width() == 2);
        let varies = pairs()
            .map(|(cut, _)| cut.cells[1].len())
            .counts()
            .values()
            .filter(|&&count| count > 2)
            .count()
            > 1;
        let as_cells = pairs().filter(|(cut, is_number)| {
            !is_number || varies && cut.cells[1].len() > 1 && cut.cells[1].ends_with('0')
        });
        let (as_numbers, as_cells) = (as_numbers.count(), as_cells.count());
        if 32 * as_numbers.abs_diff(as_cells) > rows.len() {
            return Some(as_cells > as_numbers);
        }
        let leads = pairs().filter_map(|(cut, _)| cut.cells[0].parse::<i64>().ok());
        let steps = leads.tuple_windows().map(|(a, b)| b.saturating_sub(a)).collect_vec();
        let counts = steps.len() >= 3
            && 10 * steps.iter().filter(|&&step| step > 0).count() > 9 * steps.len();
        // A number whose whole part keeps changing would often have a fraction such as `05`.
        let is_restless =
            steps.len() >= 64 && 4 * steps.iter().filter(|&&step| step != 0).count() > steps.len();
        if is_restless && as_numbers == 0 && pairs().all(|(cut, _)| cut.cells[1].len() > 1) {
            return Some(true);
        }
        (counts != whole.is_headed).then_some(counts)
    }
}

/// How well a cut explains its line, from 0 to 1. A cell that still has numbers or separators in it
/// counts against it.
fn quality(cut: &Cut, separator: Separator) -> f64 {
    let is_loose = !separator.is_strict();
    let has_numbers = cut.count(Kind::Number) > 0;
    let (mut good, mut judged) = (0.0, 0.0);
    for (cell, kind) in cut.iter() {
        let has_digit = cell.contains(|c: char| c.is_ascii_digit());
        let is_name = has_numbers && cell.starts_with(char::is_alphabetic);
        let worth = match kind {
            Kind::Number if is_loose && cell.ends_with([',', ';']) => 0.5,
            Kind::Number
                if separator == Separator::Comma
                    && cell.contains(' ')
                    && cell.ends_with(char::is_numeric) =>
            {
                0.5
            }
            Kind::Number | Kind::Time => 1.0,
            Kind::Text
                if cell.ends_with([':', '='])
                    || is_loose
                        && cell.trim_end_matches([',', ';']).contains([',', ';', '|', '\t'])
                    || has_digit && cell.contains([',', ';', '|', '\t', ':', '='])
                    || has_digit && cell.contains('[') && !cell.contains(']')
                    || has_digit && cell.contains(' ') && !is_name =>
            {
                0.0
            }
            Kind::Text | Kind::Unknown => continue,
        };
        (good, judged) = (good + worth, judged + 1.0);
    }
    match separator {
        // `Gain: 2` is a setting, or else a named value.
        Separator::Space if cut.cells.iter().any(|cell| cell.ends_with([':', '='])) => 0.025,
        _ if has_numbers => good / judged,
        Separator::None => 0.02,
        Separator::Space => 0.03,
        _ if cut.width() < 2 => 0.0,
        _ => 0.5 - 0.25 * (judged - good) / cut.width() as f64,
    }
}

/// The width of the most lines. Settings above a table have one number each, and count for less.
fn usual_width(cuts: &[Cut], qualities: &[f64]) -> usize {
    let named =
        cuts.iter().filter(|cut| cut.is_words() && cut.width() > 1).map(Cut::width).counts();
    let weight = |(cut, quality): (&Cut, &f64)| {
        let values = (cut.count(Kind::Number) + cut.count(Kind::Time)).clamp(1, 2);
        let names = if named.contains_key(&cut.width()) { 2 } else { 1 };
        (cut.width(), quality * (values * names) as f64)
    };
    let weights = cuts.iter().zip(qualities).map(weight).into_grouping_map().sum();
    let usual = weights.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    usual.map_or(1, |(width, _)| width.max(1))
}

fn is_header(cut: &Cut, row: &Cut) -> bool {
    let is_one_name = || {
        let name = &cut.cells[0];
        !name.contains([',', ';', '|', '\t', ':']) && name.split(' ').skip(1).all(is_unit)
    };
    cut.is_words()
        && cut.used() <= row.width()
        && row.used() <= cut.width()
        && (row.width() > 1 || is_one_name())
}

/// The names in a line that has more or fewer words than a row has cells, because spaces stand
/// both within and between them.
fn names_with_spaces(line: &str, words: &Cut, row: &Cut) -> Option<Cut> {
    if words.width() == row.width() || words.count(Kind::Text) == 0 {
        return None;
    }
    let phrases = line
        .split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim)
        .filter(|it| !it.is_empty());
    let with_units = words.texts().into_iter().coalesce(|name, next| match is_unit(&next) {
        true => Ok(format!("{name} {next}")),
        false => Err((name, next)),
    });
    let fit = |mut names: Vec<String>| {
        // One name may stand over a date and a time.
        if names.len() + 1 == row.width()
            && row.kinds.starts_with(&[Kind::Time; 2])
            && words::names_time(&names[0])
        {
            names.insert(0, "date".into());
        }
        // Or over a number and its unit.
        let units = (1..row.width())
            .filter(|&at| row.kinds[at - 1] == Kind::Number && is_unit(&row.cells[at]));
        if names.len() + units.clone().count() == row.width() {
            units.for_each(|at| names.insert(at, format!("{} unit", names[at - 1])));
        }
        (names.len() == row.width())
            .then(|| names.into_iter().collect::<Cut>())
            .filter(Cut::is_words)
    };
    fit(phrases.map(String::from).collect()).or_else(|| fit(with_units.collect()))
}
