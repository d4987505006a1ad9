//! Clauses and terms.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::boolean::{Assignments, Form};
use crate::detector::Quantity;
use crate::escape::Escaped;
use crate::formats::boolean::NamedRules;
use crate::formats::table::Table;
use crate::model::check::Tally;
use crate::model::{Description, Samples};
use crate::{Error, Generator};

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    rules: &'a NamedRules,
    /// The number of complete rows that terms accept. It is text, since JSON's numbers are too short.
    assignments: Option<String>,
    row_bits: usize,
    layout: Vec<String>,
}

pub(crate) fn describe(named: &NamedRules) -> Description {
    // Counting the rows of clauses can take far longer than anyone waits for a description.
    let can_count = named.rules().form() == Form::Terms && named.channels().is_empty();
    let counted = can_count.then(|| Assignments::of(named.rules()));
    let assignments = counted.and_then(Result::ok).map(|rows| rows.count().to_string());
    let row_bits = named.rules().domain().row_bits();
    Description::of(&Report { rules: named, assignments, row_bits, layout: named.layout() })
}

pub(in crate::model) fn check(
    named: &NamedRules,
    mut table: Table,
    tally: &mut Tally,
) -> Result<(), Error> {
    for batch in named.judge(&mut table)? {
        for verdict in batch? {
            match verdict.rejection {
                Some(reason) => tally.reject(verdict.line, reason)?,
                None => tally.accept(),
            }
        }
        tally.flush()?;
    }
    tally.account(table.account());
    Ok(())
}

pub(crate) fn sample(
    named: &NamedRules,
    count: usize,
    generator: &mut Generator,
) -> Result<Samples, Error> {
    let mut lines = named.draw(count, generator)?.into_iter();
    Ok(Samples { header: lines.next(), lines: lines.collect() })
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rules.listing(usize::MAX))?;
        if let Some(count) = &self.assignments {
            writeln!(f, "Different rows accepted: {count}.")?;
        }
        writeln!(f, "On a device, a row has {} bits:", self.row_bits)?;
        self.layout.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        for (name, units) in self.rules.channels() {
            let (name, offset, scale) =
                (Escaped(name), Quantity(units.offset), Quantity(units.scale));
            writeln!(f, "The reading of {name} is round((value - {offset}) × {scale}).")?;
        }
        Ok(())
    }
}
