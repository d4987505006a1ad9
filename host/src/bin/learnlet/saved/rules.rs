//! Saved clauses and terms.

use std::fmt::{self, Display};

use anyhow::Result;
use learnlet::Generator;
use learnlet::boolean::{Assignments, Form};
use learnlet::formats::boolean::NamedRules;
use learnlet::formats::model::ModelFile;
use rand::distr::Distribution;
use serde::Serialize;

use super::{Description, Input, Samples, Saved, Tally};

pub fn open(stored: &ModelFile) -> Result<Box<dyn Saved>> {
    Ok(Box::new(NamedRules::from_model(stored)?))
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    rules: &'a NamedRules,
    /// The number of complete rows that terms accept. It is text, since JSON's numbers are too short.
    assignments: Option<String>,
    row_bits: usize,
    layout: Vec<String>,
}

impl Saved for NamedRules {
    fn describe(&self) -> Result<Description> {
        // Counting the rows of clauses can take far longer than anyone waits for `show`.
        let counted = (self.rules().form() == Form::Terms).then(|| Assignments::of(self.rules()));
        let assignments = counted.and_then(Result::ok).map(|rows| rows.count().to_string());
        let row_bits = self.rules().domain().row_bits();
        Description::of(&Report { rules: self, assignments, row_bits, layout: self.layout() })
    }

    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()> {
        let mut table = input.table()?;
        for batch in self.judge(&mut table)? {
            for verdict in batch? {
                match verdict.rejection {
                    Some(reason) => tally.reject(verdict.line, reason)?,
                    None => tally.accept(),
                }
            }
            tally.flush()?;
        }
        table.note().into_iter().for_each(|note| tally.note(note));
        Ok(())
    }

    fn sample(&self, count: u64, generator: &mut Generator) -> Result<Samples> {
        let assignments = Assignments::of(self.rules())?;
        let mut lines = self.lines(assignments.uniform()?.sample_iter(generator));
        Ok(Samples { header: lines.next(), lines: lines.take(count.try_into()?).collect() })
    }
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
