//! Two-way deterministic finite automata (section 5).

use super::Error;
use crate::automata::{StateId, Symbol};

/// Where the head goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards the start of the word.
    Left,
    /// Towards its end.
    Right,
}

/// A two-way DFA, as Hopcroft and Ullman define it. It starts in [`StateId::START`] on the first
/// symbol, and accepts by leaving the word at the right in an accepting state. The word has no end
/// markers, unless they are symbols of the alphabet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TwoWay {
    inputs: usize,
    accepting: Vec<bool>,
    moves: Vec<Option<(StateId, Direction)>>,
}

/// What a [`TwoWay`] automaton did on a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trip {
    /// How it ended.
    pub ending: Ending,
    /// How often the head turned; in a loop, until that was noticed. It starts out moving right.
    pub reversals: usize,
}

/// How a [`Trip`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Off the right end, in an accepting state.
    Accepted,
    /// Off the right end in another state, off the left end, or where there is no move.
    Rejected,
    /// Never. The word is not accepted.
    Loops,
}

impl TwoWay {
    /// An automaton without moves. `accepting` has a flag for each state, the start included.
    pub fn new(inputs: usize, accepting: Vec<bool>) -> Result<Self, Error> {
        Error::unless_below("state", StateId::START.index(), accepting.len())?;
        Ok(Self { inputs, moves: vec![None; accepting.len() * inputs], accepting })
    }

    /// Sets the move of a state on a symbol.
    pub fn set_move(
        &mut self,
        from: StateId,
        symbol: Symbol,
        to: StateId,
        direction: Direction,
    ) -> Result<(), Error> {
        Error::unless_below("state", from.max(to).index(), self.states())?;
        Error::unless_below("symbol", symbol.index(), self.inputs)?;
        self.moves[from.index() * self.inputs + symbol.index()] = Some((to, direction));
        Ok(())
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    /// The size of the alphabet.
    pub(crate) fn inputs(&self) -> usize {
        self.inputs
    }

    /// Whether leaving at the right in this state accepts.
    pub(crate) fn is_accepting(&self, state: StateId) -> bool {
        self.accepting.get(state.index()) == Some(&true)
    }

    /// The move of a state on a symbol.
    pub fn next(&self, state: StateId, symbol: Symbol) -> Option<(StateId, Direction)> {
        let moves = self.moves.get(state.index() * self.inputs + symbol.index());
        *moves.filter(|_| symbol.index() < self.inputs)?
    }

    /// Runs on a word. This always ends: after more steps than there are pairs of a state and a
    /// place, some pair has come twice.
    pub fn run(&self, word: &[Symbol]) -> Trip {
        let (mut state, mut place, mut heading) = (StateId::START, 0, Direction::Right);
        let mut reversals = 0;
        for _ in 0..=self.states() * word.len() {
            let Some(&symbol) = word.get(place) else {
                let accepts = place == word.len() && self.is_accepting(state);
                return Trip {
                    ending: if accepts { Ending::Accepted } else { Ending::Rejected },
                    reversals,
                };
            };
            let Some((next, direction)) = self.next(state, symbol) else {
                return Trip { ending: Ending::Rejected, reversals };
            };
            reversals += usize::from(direction != heading);
            (state, heading) = (next, direction);
            place = place.wrapping_add_signed(if direction == Direction::Left { -1 } else { 1 });
        }
        Trip { ending: Ending::Loops, reversals }
    }

    /// Whether the word is in the language.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        self.run(word).ending == Ending::Accepted
    }
}
