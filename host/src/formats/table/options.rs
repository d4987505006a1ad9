//! What a caller can say about a table, in place of what would be inferred.

use std::str::FromStr;

use serde::Serialize;

/// How to read a table. The default infers everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// How a line holds its values.
    pub form: Option<Form>,
    /// What stands between cells.
    pub separator: Option<Separator>,
    /// What stands before the fraction of a number.
    pub decimal: Option<Decimal>,
    /// Whether the first line names the columns.
    pub header: Option<bool>,
    /// How many lines to pass over before looking at any.
    pub skip: u64,
    /// The column that tells the time. If this is given, no other numbers are taken for a clock.
    pub clock: Role,
    /// The column that says which sensor each row is from.
    pub sensor: Role,
    /// A column that says which rows are known faults. It gives no signal.
    pub labels: Option<String>,
    /// Whether to leave a log whose newest row comes first in that order.
    pub keep_order: bool,
    /// Whether a program has written the table, so that no line is a comment, a message or a total.
    pub only_rows: bool,
}

/// Which column plays a part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The one that looks like it, if any does.
    #[default]
    Inferred,
    /// None does.
    None,
    /// The one of this name or position.
    Column(String),
}

impl From<&str> for Role {
    /// `none`, or a column.
    fn from(text: &str) -> Self {
        if text.eq_ignore_ascii_case("none") { Self::None } else { Self::Column(text.into()) }
    }
}

/// How a line holds its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// Cells between separators: `21.5,40`.
    Separated,
    /// The same, behind a logger's prefix: `12:00:01.120 -> 21.5,40`.
    Prefixed,
    /// Cells that stand one below the other, padded with spaces.
    Aligned,
    /// Values with their names: `temp=21.5 hum=40`, or a JSON object.
    Named,
}

impl FromStr for Form {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "separated" => Ok(Self::Separated),
            "prefixed" => Ok(Self::Prefixed),
            "aligned" => Ok(Self::Aligned),
            "named" => Ok(Self::Named),
            _ => Err("expected separated, prefixed, aligned or named"),
        }
    }
}

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Separator {
    /// One tab.
    Tab,
    /// `;`
    Semicolon,
    /// `|`
    Bar,
    /// `,`
    Comma,
    /// Any run of spaces and tabs.
    Space,
    /// Nothing: a line is one cell.
    None,
}

impl Separator {
    /// Whether it is one that prose does not have between all its words.
    pub(super) fn is_strict(self) -> bool {
        !matches!(self, Self::Space | Self::None)
    }

    /// Those that are rarer inside a cell come first, and win ties.
    pub(super) const ALL: [Self; 6] =
        [Self::Tab, Self::Semicolon, Self::Bar, Self::Comma, Self::Space, Self::None];

    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Bar => b'|',
            Self::Comma => b',',
            Self::Space => b' ',
            // No UTF-8 text holds this byte.
            Self::None => 0xFF,
        }
    }
}

impl FromStr for Separator {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "\t" | "\\t" | "tab" => Ok(Self::Tab),
            ";" | "semicolon" => Ok(Self::Semicolon),
            "|" | "bar" => Ok(Self::Bar),
            "," | "comma" => Ok(Self::Comma),
            " " | "space" => Ok(Self::Space),
            "none" => Ok(Self::None),
            _ => Err("expected comma, semicolon, tab, bar, space or none"),
        }
    }
}

/// What stands before the fraction of a number. The other mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for Decimal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "." | "point" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err("expected point or comma"),
        }
    }
}
