//! Learn and check small models of normal behaviour on a microcontroller.

#![cfg_attr(not(test), no_std)]

pub mod automata;
pub mod bits;
pub mod boolean;
pub mod density;
pub mod field;
pub mod flash;
pub mod model;
pub mod storage;
