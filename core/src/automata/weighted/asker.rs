//! Asking for one entry of the Hankel matrix.

use crate::automata::{Error, Membership, Symbol};
use crate::field::Field;
use crate::storage::{Full, Storage};

/// A symbol, as a counterexample or a layer's records hold it.
pub(super) trait Letter: Copy {
    fn symbol(self) -> Symbol;
}

impl Letter for Symbol {
    #[inline]
    fn symbol(self) -> Symbol {
        self
    }
}

impl Letter for u32 {
    #[inline]
    fn symbol(self) -> Symbol {
        Symbol(self as u16)
    }
}

/// Joins the parts of a word, and asks the system for its weight.
pub(super) struct Asker<'a, F, M: ?Sized, Q> {
    pub field: F,
    pub system: &'a mut M,
    pub query: &'a mut Q,
}

impl<F: Field, M: Membership<Answer: Into<u32>> + ?Sized, Q: Storage<Symbol>> Asker<'_, F, M, Q> {
    /// The entry in the row of `prefix middle` and the column of `suffix`.
    pub(super) fn ask(
        &mut self,
        prefix: &[u32],
        middle: impl IntoIterator<Item = Symbol>,
        suffix: &[impl Letter],
    ) -> Result<u32, Error<M::Error>> {
        let cut = self.spell(prefix, middle, suffix)?;
        let answer = self.system.query_split(self.query, cut).map_err(Error::System)?;
        Ok(self.field.reduce(answer.into()))
    }

    /// Leaves the word in the query buffer, and returns the place of its suffix.
    pub(super) fn spell(
        &mut self,
        prefix: &[u32],
        middle: impl IntoIterator<Item = Symbol>,
        suffix: &[impl Letter],
    ) -> Result<usize, Full> {
        self.write(0, prefix)?;
        middle.into_iter().try_for_each(|symbol| self.query.try_push(symbol))?;
        let cut = self.query.len();
        self.write(cut, suffix)?;
        Ok(cut)
    }

    /// Replaces what the buffer holds from `start` on.
    fn write(&mut self, start: usize, letters: &[impl Letter]) -> Result<(), Full> {
        self.query.try_resize(start.saturating_add(letters.len()), Symbol(0))?;
        let slots = self.query.get_mut(start..).unwrap_or_default();
        slots.iter_mut().zip(letters).for_each(|(slot, letter)| *slot = letter.symbol());
        Ok(())
    }
}
