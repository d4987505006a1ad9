//! Clauses and terms.

use std::fmt::{self, Display};

use rand::distr::Distribution;
use serde::Serialize;

use crate::boolean::{Assignments, Form};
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
    let counted = (named.rules().form() == Form::Terms).then(|| Assignments::of(named.rules()));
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
    let assignments = Assignments::of(named.rules())?;
    let mut lines = named.lines(assignments.uniform()?.sample_iter(generator));
    Ok(Samples { header: lines.next(), lines: lines.take(count).collect() })
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rules.listing(usize::MAX))?;
        if let Some(count) = &self.assignments {
            writeln!(f, "Different rows accepted: {count}.")?;
        }
        writeln!(f, "On a device, a row has {} bits:", self.row_bits)?;
        self.layout.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}
