//! A table's layout and its first rows, for a user to look at.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::error::excerpt;
use super::{Account, Error, Kind, Layout, Table};

/// How a table would be read. It prints as text and serialises as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// What was found in the first lines.
    pub layout: Layout,
    /// The cells of the first rows.
    pub rows: Vec<Vec<String>>,
    /// What was left out up to there.
    pub input: Account,
}

impl Preview {
    /// Reads up to `count` rows of a table.
    pub fn new(table: &mut Table, count: usize) -> Result<Self, Error> {
        let mut rows = Vec::new();
        while rows.len() < count
            && let Some(row) = table.next_row()?
        {
            rows.push((0..row.columns().len()).map(|column| row.text(column).into()).collect());
        }
        Ok(Self { layout: table.layout().clone(), rows, input: table.account() })
    }

    fn role(&self, column: usize) -> String {
        let Layout { columns, clock, sensors, rate, .. } = &self.layout;
        let unit = columns[column].unit.trim_end_matches([',', ';']);
        match (columns[column].kind, clock.as_ref().filter(|clock| clock.column == column)) {
            (_, Some(clock)) => {
                let step = rate.map(|rate| format!(", a row every {} s", rate.recip() as f32));
                format!(
                    "the clock{}{}",
                    step.unwrap_or_default(),
                    if clock.is_newest_first { ", newest first" } else { "" }
                )
            }
            _ if sensors.columns.contains(&column) => "names of sensors".into(),
            _ if sensors.holds_names(column) => "names of sensors, if it changes".into(),
            (Kind::Number, _) if unit.is_empty() => "readings".into(),
            (Kind::Number, _) => format!("readings in {unit}"),
            (Kind::Time, _) => "times or a counter".into(),
            (Kind::Text, _) => "text".into(),
            (Kind::Unknown, _) => "no value so far".into(),
        }
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Layout: {}.", self.layout)?;
        if let (Some(rate), None) = (self.layout.rate, &self.layout.clock) {
            writeln!(f, "Rows a second: {rate}.")?;
        }
        let columns = self.layout.columns.iter().enumerate();
        let described =
            columns.map(|(index, column)| [excerpt(&column.name), self.role(index)]).collect_vec();
        let [name_width, role_width] = [0, 1]
            .map(|part| described.iter().map(|it| it[part].chars().count()).max().unwrap_or(0));
        for (index, [name, role]) in described.iter().enumerate() {
            let cells = self
                .rows
                .iter()
                .map(|row| row.get(index).map_or(String::new(), |cell| excerpt(cell)));
            let line = format!(
                "{:3}  {name:name_width$}  {role:role_width$}  {}",
                index + 1,
                cells.format(" | ")
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        self.input.notes().iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}
