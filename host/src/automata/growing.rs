//! The host's storage for the core's learners.

use std::ops::{Deref, DerefMut};

use learnlet_core::storage::{Full, Storage};

/// A vector that the core's learners can grow, for as long as there is memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Growing<T>(pub Vec<T>);

impl<T> Deref for Growing<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Growing<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy> Storage<T> for Growing<T> {
    #[inline]
    fn try_resize(&mut self, length: usize, value: T) -> Result<(), Full> {
        self.0.try_reserve(length.saturating_sub(self.0.len())).map_err(|_| Full)?;
        self.0.resize(length, value);
        Ok(())
    }

    #[inline]
    fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}
