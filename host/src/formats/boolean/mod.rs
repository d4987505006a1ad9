//! Rules over the columns of a table, in the table's own words.
//!
//! A missing cell is rejected in a status word, and in any column that had none in training.
//! Otherwise, clauses treat it as a value of its own, and terms accept it where they do not name
//! its column. The default model ignores missing values if that gives better rules.
//!
//! ```
//! use learnlet::boolean;
//! use learnlet::formats::boolean::{NamedRules, Sample, Selection};
//! use learnlet::formats::table::{Options, Table};
//!
//! let open = |text: &'static str| Table::new(text.as_bytes(), "log", &Options::default());
//! let mut healthy = open("heater,fan\n0,0\n0,1\n1,1\n")?;
//! let sample = Sample::read(&mut healthy, &Selection::default())?;
//! let rules = boolean::learn_clauses(&sample.examples, 2, &|_| ())?;
//! let rules = NamedRules::new(sample.schema, rules);
//!
//! let verdicts = rules.judge(&mut open("fan,heater\n0,1\n")?)?.next().unwrap()?;
//! assert_eq!(verdicts[0].rejection.as_deref(), Some("breaks the rule: if heater = 1 then fan = 1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod check;
mod column;
mod measured;
mod named;
mod problem;
mod ranges;
mod sample;
mod schema;
mod spelling;
mod survey;
mod text;
mod word;

use super::Error;
pub use check::{Batches, Verdict};
pub use named::NamedRules;
pub use problem::Problem;
pub use sample::{LeftOut, Sample, Selection};
pub use schema::Schema;
pub(crate) use survey::MAX_VALUES;
pub use survey::Reason;
pub use text::Listing;
