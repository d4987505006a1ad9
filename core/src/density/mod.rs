//! Density level sets.
