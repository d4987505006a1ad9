//! Glushkov's position automaton.

use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::{MAX_POSITIONS, MAX_TRANSITIONS};
use crate::automata::{Limit, Nfa, NfaBuilder, StateId, Symbol};

/// The automaton of an expression whose anchors all hold.
pub(super) fn automaton(expression: &Hir, letters: &[char]) -> Result<Nfa, Limit> {
    let mut positions =
        Positions { letters, reads: vec![Vec::new()], follows: Vec::new(), transitions: 0 };
    let start = Part { nullable: false, first: Vec::new(), last: vec![StateId::START] };
    let body = positions.part(expression)?;
    let whole = positions.join(start, body)?;

    let mut accepting = vec![false; positions.reads.len()];
    whole.last.iter().for_each(|state| accepting[state.index()] = true);
    let mut nfa = NfaBuilder::new(letters.len());
    accepting.into_iter().for_each(|accepting| _ = nfa.add_state(accepting));
    nfa.add_initial(StateId::START);
    for (from, to) in positions.follows {
        positions.reads[to.index()].iter().for_each(|&symbol| nfa.add_transition(from, symbol, to));
    }
    Ok(nfa.build())
}

pub(super) fn contains(class: &Class, letter: char) -> bool {
    match class {
        Class::Unicode(class) => {
            let range = class.ranges().partition_point(|range| range.end() < letter);
            class.ranges().get(range).is_some_and(|range| range.start() <= letter)
        }
        Class::Bytes(class) => u8::try_from(letter).is_ok_and(|byte| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&byte))
        }),
    }
}

/// A subexpression: whether it matches the empty word, and where its other matches begin and end.
#[derive(Clone)]
struct Part {
    nullable: bool,
    first: Vec<StateId>,
    last: Vec<StateId>,
}

impl Part {
    const EMPTY_WORD: Self = Self { nullable: true, first: Vec::new(), last: Vec::new() };
    const NOTHING: Self = Self { nullable: false, first: Vec::new(), last: Vec::new() };

    fn or(mut self, other: Self) -> Self {
        self.nullable |= other.nullable;
        self.first.extend(other.first);
        self.last.extend(other.last);
        self
    }
}

struct Positions<'a> {
    letters: &'a [char],
    /// The symbols that lead into each state.
    reads: Vec<Vec<Symbol>>,
    follows: Vec<(StateId, StateId)>,
    transitions: usize,
}

impl Positions<'_> {
    /// Recurses no deeper than the parser lets groups nest.
    fn part(&mut self, expression: &Hir) -> Result<Part, Limit> {
        match expression.kind() {
            HirKind::Empty | HirKind::Look(_) => Ok(Part::EMPTY_WORD),
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().try_fold(
                Part::EMPTY_WORD,
                |left, own| {
                    let right = self.position(|letter| letter == own)?;
                    self.join(left, right)
                },
            ),
            HirKind::Class(class) => self.position(|letter| contains(class, letter)),
            HirKind::Capture(group) => self.part(&group.sub),
            HirKind::Concat(parts) => parts.iter().try_fold(Part::EMPTY_WORD, |left, right| {
                let right = self.part(right)?;
                self.join(left, right)
            }),
            HirKind::Alternation(branches) => branches
                .iter()
                .try_fold(Part::NOTHING, |others, branch| Ok(others.or(self.part(branch)?))),
            HirKind::Repetition(repetition) => self.repeat(repetition),
        }
    }

    /// Writes `x{2,4}` as `xx(x(x)?)?`, which matches no word in two ways unless `x` is to blame.
    fn repeat(&mut self, Repetition { min, max, sub, .. }: &Repetition) -> Result<Part, Limit> {
        let mut chain = Part::EMPTY_WORD;
        let (mut min, mut last) = (*min, Vec::new());
        let copies = max.unwrap_or(min.max(1));
        for count in 1..=copies {
            let mut copy = self.part(sub)?;
            // Empty matches of `x` only make its copies optional.
            if std::mem::take(&mut copy.nullable) {
                min = 0;
            }
            if max.is_none() && count == copies {
                self.link(&copy.last, &copy.first)?;
            }
            chain = self.join(chain, copy)?;
            if count >= min {
                last.extend(&chain.last);
            }
            if chain.last.is_empty() {
                break;
            }
        }
        Ok(Part { nullable: min == 0, first: chain.first, last })
    }

    fn position(&mut self, matches: impl Fn(char) -> bool) -> Result<Part, Limit> {
        if self.reads.len() > MAX_POSITIONS {
            return Err(Limit::states(MAX_POSITIONS));
        }
        self.spend(self.letters.len())?;
        let state = StateId::at(self.reads.len());
        let symbols = self.letters.iter().positions(|&letter| matches(letter));
        self.reads.push(symbols.map(|index| Symbol(index as u16)).collect());
        Ok(Part { nullable: false, first: vec![state], last: vec![state] })
    }

    fn join(&mut self, mut left: Part, mut right: Part) -> Result<Part, Limit> {
        self.link(&left.last, &right.first)?;
        if left.nullable {
            left.first.extend(right.first);
        }
        if right.nullable {
            right.last.extend(left.last);
        }
        Ok(Part { nullable: left.nullable && right.nullable, first: left.first, last: right.last })
    }

    fn link(&mut self, from: &[StateId], to: &[StateId]) -> Result<(), Limit> {
        let each: usize = to.iter().map(|state| self.reads[state.index()].len().max(1)).sum();
        self.spend(from.len().saturating_mul(each))?;
        self.follows.extend(from.iter().copied().cartesian_product(to.iter().copied()));
        Ok(())
    }

    fn spend(&mut self, transitions: usize) -> Result<(), Limit> {
        self.transitions = self.transitions.saturating_add(transitions);
        let limit = Limit::fixed("transitions", MAX_TRANSITIONS);
        if self.transitions > MAX_TRANSITIONS { Err(limit) } else { Ok(()) }
    }
}
