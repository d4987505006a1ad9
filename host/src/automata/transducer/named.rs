//! A machine with the names of its inputs and outputs.

use super::Machine;
use crate::automata::system::{self, System};
use crate::automata::{Alphabet, StateId, Symbol};

/// A machine with the names of its inputs and outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transducer {
    /// The machine.
    pub machine: Machine,
    /// A name for each of its inputs.
    pub inputs: Alphabet,
    /// A name for each of its outputs.
    pub outputs: Alphabet,
}

impl Transducer {
    /// Calls the inputs and outputs by their numbers.
    pub fn numbered(machine: Machine) -> Self {
        let rows = StateId::all(machine.states()).flat_map(|state| {
            machine.row(state).iter().map(|to| to.output).chain(machine.state_output(state))
        });
        let outputs = Alphabet::numbered(rows.max().map_or(0, |last| last.index() + 1));
        Self { inputs: Alphabet::numbered(machine.inputs()), outputs, machine }
    }

    /// The machine as a system to learn.
    pub fn simulation(&self) -> impl System + '_ {
        Simulation { transducer: self, state: StateId::START }
    }
}

struct Simulation<'a> {
    transducer: &'a Transducer,
    state: StateId,
}

impl System for Simulation<'_> {
    fn inputs(&self) -> &Alphabet {
        &self.transducer.inputs
    }

    fn outputs(&self) -> Alphabet {
        self.transducer.outputs.clone()
    }

    fn reset(&mut self) -> Result<&str, system::Error> {
        self.state = StateId::START;
        let first = self.transducer.machine.state_output(self.state);
        Ok(first.map_or(system::SILENCE, |first| self.transducer.outputs.name(first)))
    }

    fn step(&mut self, input: Symbol) -> Result<&str, system::Error> {
        let transition = self.transducer.machine.step(self.state, input);
        self.state = transition.next;
        Ok(self.transducer.outputs.name(transition.output))
    }
}
