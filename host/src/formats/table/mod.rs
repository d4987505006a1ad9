//! Tables as people save them, from a file or a live pipe, in constant memory.
//!
//! [`Table::open`] works out the separator, the header and the decimal mark from the first lines,
//! and stops looking as soon as they are plain: usually at the first row of numbers. Where a file
//! can be read in two ways, the error names the line, the value and the option that decides.
//!
//! ```
//! use learnlet::formats::table::{Cell, Options, Table};
//!
//! let log = "Pump 7\n\ntime;current\n12:00;1,5\n12:01;n/a\n";
//! let mut table = Table::new(log.as_bytes(), "pump.csv", &Options::default())?;
//! let current = table.find("Current")?;
//! assert_eq!(table.time_column(), Some(0));
//!
//! let mut cells = Vec::new();
//! while let Some(row) = table.next_row()? {
//!     cells.push((row.line(), row.cell(current)?));
//! }
//! assert_eq!(cells, [(4, Cell::Number(1.5)), (5, Cell::Missing)]);
//! # Ok::<(), learnlet::formats::table::Error>(())
//! ```

mod columns;
mod error;
mod head;
mod layout;
mod lines;
mod load;
mod number;
mod options;
mod reader;
mod row;
mod split;
mod words;

pub use columns::{Column, Kind};
pub use error::{Error, Problem};
pub use load::Numbers;
pub use options::{Decimal, Options, Separator};
pub use reader::Table;
pub use row::{Cell, Row};
pub use words::is_missing;

/// The length of the longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The number of columns in the widest table.
pub const MAX_COLUMNS: usize = 1 << 14;
/// The number of lines that quoted cells may spread one row over.
pub const MAX_ROW_LINES: u64 = 256;
