//! The variables, and where each lies in a packed row.

use std::ops::Range;
use std::sync::Arc;

use learnlet_core::bits;
use learnlet_core::boolean::MAX_BITS;

use super::{Error, Literal};

/// What one variable can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// 0 or 1, in one bit.
    Bit,
    /// One of several values, in a bit each.
    Category {
        /// The number of real values.
        values: usize,
        /// Whether one more value, after the real ones, stands for "missing".
        missing: bool,
    },
}

/// A variable with one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    /// The variable's place in its [`Domain`].
    pub variable: usize,
    /// The value's place among the variable's.
    pub value: usize,
}

/// What a missing value means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Missing {
    /// A value like any other. Clauses read it so: else a row of blanks would break none.
    Value,
    /// Any of the real values. Terms read it so: else rare blanks would cut them to pieces.
    Unknown,
}

/// The variables of a row, in order. Clones share their data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    variables: Arc<[(Variable, Range<usize>)]>,
    /// The variable of each bit.
    owners: Arc<[u16]>,
}

impl Domain {
    /// Packs the variables from bit 0 upwards.
    pub fn new(variables: &[Variable]) -> Result<Self, Error> {
        Error::check_variables(variables.len())?;
        let mut end = 0usize;
        let mut placed = Vec::with_capacity(variables.len());
        for (index, &variable) in variables.iter().enumerate() {
            let start = end;
            end = end.saturating_add(match variable {
                Variable::Bit => 1,
                Variable::Category { values: 0, .. } => return Err(Error::EmptyCategory(index)),
                Variable::Category { values, missing } => values.saturating_add(missing.into()),
            });
            placed.push((variable, start..end));
        }
        if end > MAX_BITS {
            return Err(Error::Bits(end));
        }
        let owners =
            (0..).zip(&placed).flat_map(|(owner, (_, bits))| bits.clone().map(move |_| owner));
        Ok(Self { owners: owners.collect(), variables: placed.into() })
    }

    /// `count` Boolean variables.
    pub fn bits(count: usize) -> Result<Self, Error> {
        Error::check_variables(count)?;
        Self::new(&vec![Variable::Bit; count])
    }

    /// The variables, each with its bits in a row.
    pub fn variables(&self) -> &[(Variable, Range<usize>)] {
        &self.variables
    }

    /// The number of bits in a row.
    pub fn row_bits(&self) -> usize {
        self.owners.len()
    }

    /// The number of words in a row.
    pub fn row_words(&self) -> usize {
        bits::words_for(self.row_bits())
    }

    /// The literal that is true of a row exactly when `condition` is.
    pub fn literal(&self, Condition { variable, value }: Condition) -> Literal {
        match &self.variables[variable] {
            (Variable::Bit, bits) => Literal::new(bits.start, value == 1),
            (Variable::Category { .. }, bits) => Literal::new(bits.start + value, true),
        }
    }

    /// The inverse of [`literal`](Self::literal).
    pub(crate) fn condition(&self, literal: Literal) -> Condition {
        let variable = self.owner(literal);
        let value = match &self.variables[variable] {
            (Variable::Bit, _) => literal.value().into(),
            (Variable::Category { .. }, bits) => literal.bit() - bits.start,
        };
        Condition { variable, value }
    }

    /// The value that `row` gives a variable, unless it gives a category none or several.
    pub(crate) fn value(&self, row: &[u32], variable: usize) -> Option<usize> {
        let mut values = self.literals(variable, Missing::Value).enumerate();
        let (value, _) = values.find(|(_, literal)| literal.holds(row))?;
        values.all(|(_, literal)| !literal.holds(row)).then_some(value)
    }

    /// Whether some variable can be missing.
    pub(crate) fn has_missing(&self) -> bool {
        self.variables.iter().any(|v| matches!(v, (Variable::Category { missing: true, .. }, _)))
    }

    #[inline]
    pub(super) fn owner(&self, literal: Literal) -> usize {
        self.owners[literal.bit()].into()
    }

    /// A literal for each value of a variable, in order.
    pub(super) fn literals(
        &self,
        variable: usize,
        reading: Missing,
    ) -> impl ExactSizeIterator<Item = Literal> {
        let values = match self.variables[variable].0 {
            Variable::Bit => 2,
            Variable::Category { values, missing } => {
                values + usize::from(missing && reading == Missing::Value)
            }
        };
        (0..values).map(move |value| self.literal(Condition { variable, value }))
    }
}
