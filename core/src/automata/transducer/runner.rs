//! Stepping through a stored machine.

use crate::automata::{StateId, Symbol};
use crate::model::{Error, Kind, Model};

/// What stands for the first output of a machine that has none.
pub const MEALY: u32 = u32::MAX;
/// How many states a stored machine may have.
pub const MAX_STATES: usize = 1 << 16;

/// A Mealy or Moore machine and its current state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Runner<'a> {
    table: &'a [u32],
    first_output: Option<Symbol>,
    inputs: u16,
    state: u16,
}

/// How an observed step departs from the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Deviation {
    /// The input is not in the machine's alphabet.
    #[error("the input is unknown")]
    UnknownInput,
    /// The machine gives another output.
    #[error("the output should be number {}", expected.0)]
    Output {
        /// What the machine gives.
        expected: Symbol,
    },
}

impl<'a> Runner<'a> {
    /// Validates a model, and stands at its start.
    pub fn from_model(model: &Model<'a>) -> Result<Self, Error> {
        Self::from_body(model.body_of(Kind::Transducer)?)
    }

    /// Validates a model's body, and stands at its start.
    pub fn from_body(body: &'a [u32]) -> Result<Self, Error> {
        let &[inputs, outputs, first, ref table @ ..] = body else { return Err(Error::Malformed) };
        let narrow = |count| u16::try_from(count).map_err(|_| Error::Malformed);
        let (inputs, outputs) = (narrow(inputs)?, narrow(outputs)?);
        let first_output = if first == MEALY { None } else { Some(Symbol(narrow(first)?)) };
        let states = table.len().checked_div(inputs.into()).ok_or(Error::Malformed)?;
        let sound = (1..=MAX_STATES).contains(&states)
            && states.wrapping_mul(inputs.into()) == table.len()
            && first_output.is_none_or(|first| first.0 < outputs)
            && table
                .iter()
                .all(|&cell| ((cell >> 16) as usize) < states && (cell as u16) < outputs);
        sound.then_some(Self { table, first_output, inputs, state: 0 }).ok_or(Error::Malformed)
    }

    /// What a Moore machine shows before any input.
    pub fn first_output(&self) -> Option<Symbol> {
        self.first_output
    }

    /// The current state.
    pub fn state(&self) -> StateId {
        StateId(self.state.into())
    }

    /// Goes back to the start.
    pub fn reset(&mut self) {
        self.state = 0;
    }

    /// Takes one input, and gives its output. An unknown input changes nothing, and gives `None`.
    #[inline]
    pub fn step(&mut self, input: Symbol) -> Option<Symbol> {
        if input.0 >= self.inputs {
            return None;
        }
        // Three 16-bit numbers: the result fits in 32 bits.
        let place = usize::from(self.state) * usize::from(self.inputs) + input.index();
        let cell = *self.table.get(place)?;
        self.state = (cell >> 16) as u16;
        Some(Symbol(cell as u16))
    }

    /// Takes one input, and compares its output with the `observed` one.
    #[inline]
    pub fn check(&mut self, input: Symbol, observed: Symbol) -> Result<(), Deviation> {
        let expected = self.step(input).ok_or(Deviation::UnknownInput)?;
        if observed == expected { Ok(()) } else { Err(Deviation::Output { expected }) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts to two on input 0, and starts over on input 1.
    const COUNTER: [u32; 9] = [2, 3, 0, 0x1_0001, 0, 0x2_0002, 0, 0x2_0002, 0];

    #[test]
    fn a_moore_machine_runs_and_monitors() {
        let mut runner = Runner::from_body(&COUNTER).unwrap();
        assert_eq!(runner.first_output(), Some(Symbol(0)));
        let outputs =
            [0, 0, 0, 2, 1].map(|input| runner.step(Symbol(input)).map(|output| output.0));
        assert_eq!(outputs, [Some(1), Some(2), Some(2), None, Some(0)]);
        assert_eq!(runner.check(Symbol(0), Symbol(1)), Ok(()));
        assert_eq!(
            runner.check(Symbol(0), Symbol(1)),
            Err(Deviation::Output { expected: Symbol(2) })
        );
        runner.reset();
        assert_eq!(runner.state(), StateId::START);
    }

    #[test]
    fn an_unsound_body_is_refused() {
        for (place, word) in [(0, 0), (0, 4), (0, 0x1_0002), (1, 2), (2, 3), (3, 0x3_0000), (3, 3)]
        {
            let mut body = COUNTER;
            body[place] = word;
            assert_eq!(Runner::from_body(&body), Err(Error::Malformed), "{place}: {word}");
        }
        for length in 0..COUNTER.len() {
            assert_eq!(Runner::from_body(&COUNTER[..length]), Err(Error::Malformed));
        }
    }
}
