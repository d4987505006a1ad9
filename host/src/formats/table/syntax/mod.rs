//! The ways in which a line holds its cells.

pub(super) mod aligned;
pub(super) mod lead;
pub(super) mod names;
pub(super) mod pairs;
pub(super) mod prefix;
pub(super) mod signs;
pub(super) mod split;

use super::{Form, Separator};
use aligned::Grid;
use lead::Lead;
use pairs::{Envelope, Headings};

/// All that it takes to cut a line into cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Syntax {
    Separated(Separator),
    /// The parts of the prefix that make columns come before the other cells.
    Prefixed(prefix::Parts, Separator, Option<Lead>),
    Aligned(Grid),
    Named {
        parts: prefix::Parts,
        has_decimal_commas: bool,
        headings: Headings,
    },
    Nested(Separator, Envelope),
}

impl Syntax {
    pub(crate) fn form(&self) -> Form {
        match self {
            Self::Separated(_) => Form::Separated,
            Self::Prefixed(..) => Form::Prefixed,
            Self::Aligned(_) => Form::Aligned,
            Self::Named { .. } | Self::Nested(..) => Form::Named,
        }
    }

    pub(crate) fn parts(&self) -> prefix::Parts {
        match *self {
            Self::Prefixed(parts, ..) | Self::Named { parts, .. } => parts,
            _ => prefix::Parts::default(),
        }
    }

    pub(crate) fn separator(&self) -> Option<Separator> {
        match *self {
            Self::Separated(separator)
            | Self::Prefixed(_, separator, _)
            | Self::Nested(separator, _) => Some(separator),
            _ => None,
        }
    }
}
