//! Acceptors as regular expressions, DOT and stored models, and words as lines of text.

pub mod dot;
pub mod regex;
pub mod stored;
pub mod traces;
