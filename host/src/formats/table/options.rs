//! What a caller can say about a table, in place of what would be inferred.

use std::str::FromStr;

/// How to read a table. The default infers everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// What stands between cells.
    pub separator: Option<Separator>,
    /// What stands before the fraction of a number.
    pub decimal: Option<Decimal>,
    /// Whether the first line names the columns.
    pub header: Option<bool>,
    /// How many lines to pass over before looking at any.
    pub skip: u64,
}

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
