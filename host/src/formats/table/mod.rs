//! Tables and logs as people and devices write them, from a file or a live stream.
//!
//! Reading has two steps. [`Table::open`] finds a [`Layout`] in the first lines, and [`Options`]
//! can override each part of it. Then the table cuts one line after another by that layout. A line
//! that does not fit is skipped, and the table's [`Account`] counts it.
//!
//! ```
//! use learnlet::formats::table::{Cell, Options, Table};
//!
//! let log = "Pump 7\n\ntime;current\n12:00;1,5 A\nrebooting\n12:01;n/a\n";
//! let mut table = Table::new(log.as_bytes(), "pump.csv", &Options::default())?;
//! let current = table.find("Current")?;
//! assert_eq!(table.time_column(), Some(0));
//!
//! let mut cells = Vec::new();
//! while let Some(row) = table.next_row()? {
//!     cells.push((row.line(), row.cell(current)?));
//! }
//! assert_eq!(cells, [(4, Cell::Number(1.5)), (6, Cell::Missing)]);
//! assert_eq!(table.account().lines_left_out.len(), 2); // the title and the message
//! # Ok::<(), learnlet::formats::table::Error>(())
//! ```
//!
//! [`Table::numbers`] loads whole columns. [`Signals`] follows each sensor of a log, and its time.

mod account;
mod cell;
mod columns;
mod content;
mod error;
mod judge;
mod layout;
mod lines;
mod load;
mod options;
mod pass;
mod preview;
mod reader;
mod row;
mod signals;
mod syntax;

pub use account::{Account, ColumnLeftOut, ColumnReason, LineReason, Lines, LinesLeftOut};
pub(crate) use cell::formula::guard;
pub(crate) use cell::words::lists;
pub use cell::{Kind, is_missing};
pub use columns::Column;
pub(crate) use columns::{names as column_names, unnamed as unnamed_column};
pub use error::{Error, Problem};
pub use layout::Layout;
pub use load::Numbers;
pub use options::{Decimal, Form, Options, Role, Separator};
pub use preview::Preview;
pub use reader::Table;
pub use row::{Cell, Row};
pub use signals::Signals;

/// The length of the longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The number of columns in the widest table, and of signals in a log.
pub const MAX_COLUMNS: usize = 1 << 14;
/// The number of lines that quoted cells may spread one row over.
const MAX_ROW_LINES: u64 = 256;
/// The size of the largest log that is turned round because its newest row comes first, in bytes.
const MAX_REVERSED_BYTES: usize = 1 << 30;
