//! The learners, and the choices that the thesis leaves open.

use crate::Choice;
use crate::automata::{Class, MAX_STATES};

/// The table learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// L* learns the minimal DFA.
    LStar,
    /// NL* learns the canonical residual NFA.
    NlStar,
    /// UL* learns the canonical residual UFA.
    UlStar,
    /// AL* learns an AFA, which need not be residual.
    AlStar,
    /// AL** learns a residual AFA.
    AlStarStar,
}

impl Algorithm {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::LStar, Self::NlStar, Self::UlStar, Self::AlStar, Self::AlStarStar];

    /// The usual learner for a class.
    pub fn for_class(class: Class) -> Self {
        match class {
            Class::Dfa => Self::LStar,
            Class::Nfa => Self::NlStar,
            Class::Ufa => Self::UlStar,
            Class::Afa => Self::AlStarStar,
        }
    }

    /// What it learns.
    pub fn class(self) -> Class {
        match self {
            Self::LStar => Class::Dfa,
            Self::NlStar => Class::Nfa,
            Self::UlStar => Class::Ufa,
            Self::AlStar | Self::AlStarStar => Class::Afa,
        }
    }

    /// Its name in the thesis.
    pub fn name(self) -> &'static str {
        ["L*", "NL*", "UL*", "AL*", "AL**"][self as usize]
    }
}

impl Choice for Algorithm {
    const VALUES: &[Self] = &Self::ALL;

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::LStar => &["lstar", "l*", "l-star", "l"],
            Self::NlStar => &["nlstar", "nl*", "nl-star", "nl"],
            Self::UlStar => &["ulstar", "ul*", "ul-star", "ul"],
            Self::AlStar => &["alstar", "al*", "al-star", "al"],
            Self::AlStarStar => &["alstarstar", "al**", "al-star-star", "alstar2"],
        }
    }
}

/// Which suffixes of a counterexample L* makes columns. The other learners need all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Suffixes {
    /// All, as Algorithm 3 does.
    All,
    /// The one that tells two equal rows apart (Rivest and Schapire).
    One,
    /// One; and in a large table that has nearly all its states, for those rows alone.
    #[default]
    Sparing,
}

impl Choice for Suffixes {
    const VALUES: &[Self] = &[Self::All, Self::One, Self::Sparing];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::All => &["all"],
            Self::One => &["one"],
            Self::Sparing => &["sparing"],
        }
    }
}

/// How AL* and AL** choose their states among the upper rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// Drop each row that the others generate, in the order that they were added.
    Pruned,
    /// Greedy set cover, within 2 ln |V| + 1 times the minimum (Theorem 4.31), then pruned.
    #[default]
    Cover,
    /// The fewest rows, for tables of up to 128 upper rows.
    Minimum,
}

impl Choice for Basis {
    const VALUES: &[Self] = &[Self::Pruned, Self::Cover, Self::Minimum];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Pruned => &["pruned"],
            Self::Cover => &["cover"],
            Self::Minimum => &["minimum"],
        }
    }
}

/// How AL** makes sure that its automaton is residual: by comparison with the larger automaton
/// whose states are all the upper rows (Lemma 4.25).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Certify {
    /// The learner compares the two itself, each round, so every hypothesis is residual.
    Locally,
    /// The oracle judges the larger one when it has passed the smaller, as Algorithm 4 has it.
    #[default]
    Oracle,
}

impl Choice for Certify {
    const VALUES: &[Self] = &[Self::Locally, Self::Oracle];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Locally => &["locally"],
            Self::Oracle => &["oracle"],
        }
    }
}

/// The choices beside the [`Algorithm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// For L*.
    pub suffixes: Suffixes,
    /// For AL* and AL**.
    pub basis: Basis,
    /// For AL**. With [`Certify::Oracle`], the loop must call `confirm`, as [`learn`] does.
    ///
    /// [`learn`]: crate::automata::learn
    pub certify: Certify,
    /// The most upper rows, and the most states that a comparison of automata visits.
    pub max_states: usize,
    /// The most columns: by default 65,536, and 2,048 for AL* and AL**, whose rounds take time
    /// with the square.
    pub max_columns: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        let (suffixes, basis, certify) = Default::default();
        Self { suffixes, basis, certify, max_states: MAX_STATES, max_columns: None }
    }
}
