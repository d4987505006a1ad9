//! The host's storage for the core's learners.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use learnlet_core::storage::{Full, Memory, Storage};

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
    fn try_extend(&mut self, values: &[T]) -> Result<(), Full> {
        self.0.try_reserve(values.len()).map_err(|_| Full)?;
        self.0.extend_from_slice(values);
        Ok(())
    }

    #[inline]
    fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}

/// The source of buffers that grow.
#[derive(Clone, Copy, Debug)]
pub struct Heap;

impl Memory for Heap {
    type Buffer<T: Pod> = Growing<T>;

    fn buffer<T: Pod>(&mut self, _capacity: usize) -> Result<Growing<T>, Full> {
        Ok(Growing(Vec::new()))
    }
}
