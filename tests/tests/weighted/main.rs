//! Multiplicity automata, against brute force.

mod algebra;
mod brute;
mod classes;
mod command_line;
mod constructions;
mod device;
mod formats;
mod learner;
