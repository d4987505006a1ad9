//! Rules for people.

use std::fmt;

use itertools::Itertools;

use super::NamedRules;
use super::spelling::shown;
use crate::boolean::{Condition, Form, Variable};

/// Rules as lines of text, from [`NamedRules::listing`].
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    named: &'a NamedRules,
    most_lines: usize,
}

impl NamedRules {
    /// The rules as text. Clauses stop after `most_lines` lines; terms are always whole.
    pub fn listing(&self, most_lines: usize) -> Listing<'_> {
        Listing { named: self, most_lines }
    }

    /// `column = value`.
    pub(super) fn condition_text(&self, condition: Condition) -> String {
        format!("{} = {}", shown(&self.schema.spell(condition).0), self.value_text(condition))
    }

    pub(super) fn value_text(&self, condition: Condition) -> String {
        match self.rules.domain().variables()[condition.variable].0 {
            Variable::Category { values, .. } if condition.value == values => "(missing)".into(),
            _ => shown(self.schema.spell(condition).1).into(),
        }
    }

    fn conjunction_text(&self, conditions: impl IntoIterator<Item = Condition>) -> String {
        conditions.into_iter().map(|condition| self.condition_text(condition)).join(" and ")
    }

    /// The clauses that forbid `start` together with any of `ends`, which are of one variable.
    pub(super) fn clause_text(&self, start: &[Condition], ends: &[Condition]) -> String {
        let variable = ends[0].variable;
        let values = match &self.rules.domain().variables()[variable] {
            (Variable::Bit, _) => 2,
            (_, bits) => bits.len(),
        };
        let all = (0..values).map(|value| Condition { variable, value });
        let allowed = all.filter(|condition| ends.binary_search(condition).is_err()).collect_vec();
        let list =
            |conditions: &[Condition]| conditions.iter().map(|&c| self.value_text(c)).join(", ");
        let name = self.schema.spell(ends[0]).0;
        let then = match (&allowed[..], ends) {
            (&[only], _) => self.condition_text(only),
            (_, [_]) => format!("{} != {}", shown(&name), list(ends)),
            _ => format!("{} is none of {}", shown(&name), list(ends)),
        };
        match start {
            [] => then,
            _ => format!("if {} then {then}", self.conjunction_text(start.iter().copied())),
        }
    }
}

impl Listing<'_> {
    fn write_terms(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { named, .. } = self;
        let count = named.rules.patterns().len();
        let shared = if count > 1 { named.rules.shared() } else { Vec::new() };
        match (count, &shared[..]) {
            (0, _) => return writeln!(f, "There is no term, so no row is good."),
            (_, []) => writeln!(f, "A good row matches one of these terms:")?,
            _ => {
                let shared = named.conjunction_text(shared.iter().copied());
                writeln!(f, "A good row has {shared}\nand matches one of these terms:")?;
            }
        }
        for (number, term) in (1..).zip(named.rules.patterns()) {
            let own = named.conjunction_text(term.filter(|one| shared.binary_search(one).is_err()));
            writeln!(f, "  {number}. {}", if own.is_empty() { "any known values" } else { &own })?;
        }
        Ok(())
    }

    fn write_clauses(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { named, most_lines } = *self;
        let mut left = named.rules.patterns().len();
        match left {
            0 => writeln!(f, "There is no clause, so any row of known values is good.")?,
            1 => writeln!(f, "A good row keeps this clause:")?,
            _ => writeln!(f, "A good row keeps these {left} clauses:")?,
        }
        let split = named.rules.patterns().filter_map(|pattern| {
            let mut start = pattern.collect_vec();
            start.pop().map(|end| (start, end))
        });
        let lines = split.chunk_by(|(start, end)| (start.clone(), end.variable));
        for ((start, _), ends) in lines.into_iter().take(most_lines) {
            let ends = ends.map(|(_, end)| end).sorted().collect_vec();
            writeln!(f, "  {}", named.clause_text(&start, &ends))?;
            left -= ends.len();
        }
        if left > 0 {
            writeln!(f, "  and {left} more, which `show` lists")?;
        }
        Ok(())
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.named.rules.form() {
            Form::Terms => self.write_terms(f),
            Form::Clauses => self.write_clauses(f),
        }
    }
}
