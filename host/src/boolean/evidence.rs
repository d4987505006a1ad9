//! What a search for unseen patterns looks things up in.

use super::columns::Columns;
use super::domain::Missing;
use super::head::Head;
use super::trie::Trie;
use super::{Error, Examples};

/// The examples in the forms that the search needs, and the patterns that it has ruled out.
pub(super) struct Evidence {
    /// The examples, each at most `witnesses` times.
    pub examples: Examples,
    pub columns: Columns,
    pub missing: Missing,
    /// How many rows to look for that show a pattern: 1, or 2 to fill `lone_rows`.
    pub witnesses: usize,
    pub head: Head,
    /// The unseen patterns of the earlier levels.
    pub trie: Trie,
}

impl Evidence {
    pub(super) fn new(
        examples: &Examples,
        missing: Missing,
        witnesses: usize,
    ) -> Result<Self, Error> {
        let distinct = examples.thinned(witnesses);
        let columns = Columns::new(&distinct);
        if let Some(invalid) = columns.invalid(examples.domain()).first() {
            let index = examples.rows().position(|row| row == distinct.row(invalid));
            return Err(Error::InvalidExample(index.unwrap_or_default()));
        }
        Ok(Self {
            head: Head::new(examples.domain(), &columns, missing),
            examples: distinct,
            columns,
            missing,
            witnesses,
            trie: Trie::new(),
        })
    }
}
