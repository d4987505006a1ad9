//! Storage that a device bounds and a host grows.
//!
//! A learner keeps its tables in buffers that the caller hands it. A device passes a
//! [`heapless::Vec`], or a [`Borrowed`] one so that the learner is compiled once for all
//! capacities. A host passes a vector that grows.
//!
//! ```
//! use learnlet_core::storage::{Full, Storage};
//!
//! let mut buffer = heapless::Vec::<u32, 2>::new();
//! buffer.try_resize(2, 7)?;
//! assert_eq!(buffer.try_push(8), Err(Full));
//! assert_eq!(buffer, [7, 7]);
//! # Ok::<(), Full>(())
//! ```

use core::ops::DerefMut;

use heapless::VecView;

/// A buffer has no room for more. Its content is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("the storage is full")]
pub struct Full;

/// A slice whose length can change, up to some capacity.
pub trait Storage<T: Copy>: DerefMut<Target = [T]> {
    /// Sets the length, filling new places with `value`. Shrinking never fails.
    fn try_resize(&mut self, length: usize, value: T) -> Result<(), Full>;

    /// Drops all but the first `length` items.
    fn truncate(&mut self, length: usize);

    /// Appends one item.
    #[inline]
    fn try_push(&mut self, value: T) -> Result<(), Full> {
        self.try_resize(self.len().checked_add(1).ok_or(Full)?, value)
    }

    /// Appends all of `values`, or none.
    #[inline]
    fn try_extend(&mut self, values: &[T]) -> Result<(), Full> {
        let (start, Some(&first)) = (self.len(), values.first()) else { return Ok(()) };
        self.try_resize(start.checked_add(values.len()).ok_or(Full)?, first)?;
        self.iter_mut().skip(start).zip(values).for_each(|(slot, &value)| *slot = value);
        Ok(())
    }
}

impl<T: Copy, const N: usize> Storage<T> for heapless::Vec<T, N> {
    fn try_resize(&mut self, length: usize, value: T) -> Result<(), Full> {
        self.as_mut_view().resize(length, value).map_err(|_| Full)
    }

    fn truncate(&mut self, length: usize) {
        self.as_mut_view().truncate(length);
    }
}

/// A borrowed [`heapless::Vec`] of any capacity.
#[derive(Debug)]
pub struct Borrowed<'a, T>(pub &'a mut VecView<T>);

impl<T> core::ops::Deref for Borrowed<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<T> DerefMut for Borrowed<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.0
    }
}

impl<T: Copy> Storage<T> for Borrowed<'_, T> {
    fn try_resize(&mut self, length: usize, value: T) -> Result<(), Full> {
        self.0.resize(length, value).map_err(|_| Full)
    }

    fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}
