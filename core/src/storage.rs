//! Storage that a device bounds and a host grows.
//!
//! A learner keeps its tables in buffers that the caller hands it. A device passes a
//! [`heapless::Vec`], or a [`Borrowed`] one so that the learner is compiled once for all
//! capacities. A host passes a vector that grows. A learner with many buffers takes them from a
//! [`Memory`] instead, which on a device is an [`Arena`]: one array of words.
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

use core::ops::{Deref, DerefMut};

use bytemuck::Pod;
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

impl<T> Deref for Borrowed<'_, T> {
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

/// A source of buffers, for a learner that needs several.
pub trait Memory {
    /// A buffer of `T`.
    type Buffer<T: Pod>: Storage<T>;

    /// An empty buffer that will be asked to hold at most `capacity` items.
    fn buffer<T: Pod>(&mut self, capacity: usize) -> Result<Self::Buffer<T>, Full>;
}

/// Words that are cut into buffers, each rounded up to whole words.
#[derive(Debug)]
pub struct Arena<'a>(pub &'a mut [u32]);

impl<'a> Memory for Arena<'a> {
    type Buffer<T: Pod> = Bounded<'a, T>;

    fn buffer<T: Pod>(&mut self, capacity: usize) -> Result<Bounded<'a, T>, Full> {
        let words = capacity.checked_mul(size_of::<T>()).ok_or(Full)?.div_ceil(size_of::<u32>());
        let room = bytemuck::try_cast_slice_mut(self.0.split_off_mut(..words).ok_or(Full)?);
        Ok(Bounded { room: room.map_err(|_| Full)?, length: 0 })
    }
}

/// A buffer in an [`Arena`].
#[derive(Debug)]
pub struct Bounded<'a, T> {
    room: &'a mut [T],
    length: usize,
}

impl<T> Deref for Bounded<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.room.get(..self.length).unwrap_or_default()
    }
}

impl<T> DerefMut for Bounded<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.room.get_mut(..self.length).unwrap_or_default()
    }
}

impl<T: Copy> Storage<T> for Bounded<'_, T> {
    fn try_resize(&mut self, length: usize, value: T) -> Result<(), Full> {
        let used = self.room.get_mut(..length).ok_or(Full)?;
        used.get_mut(self.length..).unwrap_or_default().fill(value);
        self.length = length;
        Ok(())
    }

    fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }
}
