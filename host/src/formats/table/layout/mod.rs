//! Finding how a table is laid out, from its first lines.
//!
//! Each step has a file: `form` chooses how lines are cut, `header` finds the names, `survey`
//! says what the columns hold, and `clocks` and `sensors` find the columns that label the rows.

mod calendar;
pub(super) mod clocks;
mod find;
mod form;
pub(super) mod head;
mod header;
mod labels;
pub(super) mod motion;
mod named;
pub(super) mod search;
pub(super) mod sensors;
mod separator;
pub(super) mod survey;

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::cell::number::Mark;
use super::syntax::Syntax;
use super::syntax::prefix::Parts;
use super::{Column, Decimal, Form, Separator};
use clocks::{Clock, Counter};
pub(super) use find::Found;
use sensors::Sensors;

/// How a table is read. It prints as a few words.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) syntax: Syntax,
    pub(super) mark: Mark,
    pub(super) columns: Vec<Column>,
    /// The names as they were written, if there is a header.
    pub(super) header: Option<Vec<String>>,
    /// The fewest cells that a row has. Some loggers leave empty ones off at the end.
    pub(super) least_width: usize,
    pub(super) clock: Option<Clock>,
    pub(super) counters: Vec<Counter>,
    pub(super) sensors: Sensors,
    pub(super) labels: Option<usize>,
    /// The columns of readings, in groups that come on the same lines.
    pub(super) together: Vec<Vec<usize>>,
    /// The rows in a second, if the log tells.
    pub(super) rate: Option<f64>,
}

impl Layout {
    /// Whether later lines may bring further columns.
    pub(super) fn may_grow(&self) -> bool {
        self.syntax.form() == Form::Named
    }

    /// Whether these names, which are not all the names of columns, may be those of sensors' signals.
    pub(super) fn may_have_sensors(&self, names: &[impl AsRef<str>]) -> bool {
        let Sensors { columns, candidates, value, .. } = &self.sensors;
        let ends_with_column = |name: &str| {
            let name = name.to_lowercase();
            self.columns.iter().any(|it| name.ends_with(&format!(" {}", it.name.to_lowercase())))
        };
        !columns.is_empty()
            || candidates.iter().any(|it| !it.needs_proof || value.is_some())
            || !candidates.is_empty() && names.iter().all(|name| ends_with_column(name.as_ref()))
    }

    /// The number of columns that come from a logger's prefix.
    pub(super) fn prefix_width(&self) -> usize {
        self.syntax.parts().pick([(); 2]).count()
    }

    /// The rows in a second, by a WAV file's header or by the first steps of the clock.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.syntax.separator() {
            Some(Separator::Tab) => "cells between tabs",
            Some(Separator::Semicolon) => "cells between semicolons",
            Some(Separator::Bar) => "cells between bars",
            Some(Separator::Comma) => "cells between commas",
            Some(Separator::Space) => "cells between spaces",
            Some(Separator::None) => "one cell a line",
            None if self.syntax.form() == Form::Aligned => "aligned columns",
            None => "named values",
        })?;
        if self.syntax.form() == Form::Prefixed || self.syntax.parts() != Parts::default() {
            f.write_str(" behind a prefix")?;
        }
        if matches!(self.syntax, Syntax::Nested(..)) {
            f.write_str(", with JSON in them")?;
        }
        if self.mark == Mark::Known(Decimal::Comma) {
            f.write_str(", with decimal commas")?;
        }
        Ok(())
    }
}

impl Serialize for Layout {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |column: usize| &self.columns[column].name;
        let decimal =
            if self.mark == Mark::Known(Decimal::Comma) { Decimal::Comma } else { Decimal::Point };
        serde_json::json!({
            "form": self.syntax.form(),
            "separator": self.syntax.separator(),
            "decimal": decimal,
            "header": self.header.is_some(),
            "columns": self.columns,
            "clock": self.clock.as_ref().map(|clock| name(clock.column)),
            "newest_first": self.clock.as_ref().is_some_and(|clock| clock.is_newest_first),
            "rate": self.rate,
            "sensor": self.sensors.columns.iter().map(|&column| name(column)).collect_vec(),
        })
        .serialize(serializer)
    }
}
