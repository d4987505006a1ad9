//! Users' names within a sentence.

use std::fmt;

const KEPT: [char; 3] = ['\'', '"', '\\'];

/// Prints a text with its line breaks and other unprintable characters as escapes. Its quotes and
/// backslashes stay as they are, so that a name such as `Ann's pump` can be searched for.
#[derive(Clone, Copy)]
pub(crate) struct Escaped<'t>(pub &'t str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.split_inclusive(KEPT).try_for_each(|part| {
            let (text, kept) = part.split_at(part.find(KEPT).unwrap_or(part.len()));
            write!(f, "{}{kept}", text.escape_debug())
        })
    }
}
