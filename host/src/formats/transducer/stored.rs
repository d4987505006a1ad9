//! Transducers in model files. The labels are the names of the inputs, then those of the outputs.

use learnlet_core::automata::transducer::{MAX_STATES, MEALY, Runner};
use learnlet_core::model::{Error, Kind};

use crate::automata::transducer::{Machine, Transducer, Transition};
use crate::automata::{Alphabet, StateId, Symbol};
use crate::formats::model::ModelFile;

/// The stored form of a transducer, if it has no more than [`MAX_STATES`].
pub fn write(transducer: &Transducer) -> Result<ModelFile, Error> {
    let Transducer { machine, inputs, outputs } = transducer;
    if machine.states() > MAX_STATES {
        return Err(Error::NoRoom);
    }
    let first = machine.state_output(StateId::START).map_or(MEALY, |first| first.0.into());
    let transitions = StateId::all(machine.states()).flat_map(|state| machine.row(state));
    let table = transitions.map(|to| to.next.0 << 16 | u32::from(to.output.0));
    let body = [inputs.len() as u32, outputs.len() as u32, first].into_iter().chain(table);
    Ok(ModelFile::new(Kind::Transducer, body.collect(), &(inputs, outputs)))
}

/// The transducer in a model. Without labels, inputs and outputs are named by their numbers.
pub fn read(stored: &ModelFile) -> Result<Transducer, Error> {
    let first = Runner::from_model(&stored.as_model())?.first_output();
    let [inputs, outputs, _, table @ ..] = &stored.body[..] else { return Err(Error::Malformed) };
    let counts = (*inputs as usize, *outputs as usize);
    let numbered = || (Alphabet::numbered(counts.0), Alphabet::numbered(counts.1));
    let (inputs, outputs) = stored.labels()?.unwrap_or_else(numbered);
    if (inputs.len(), outputs.len()) != counts {
        return Err(Error::Malformed);
    }
    let mealy = Machine::mealy(table.len() / counts.0, counts.0, |state, input| {
        let cell = table[state.index() * counts.0 + input.index()];
        Transition { next: StateId(cell >> 16), output: Symbol(cell as u16) }
    });
    let Some(first) = first else { return Ok(Transducer { machine: mealy, inputs, outputs }) };
    // In a Moore machine all ways into a state agree on its output, so this adds no states.
    let machine = mealy.to_moore(first);
    (machine.states() <= mealy.states())
        .then_some(Transducer { machine, inputs, outputs })
        .ok_or(Error::Malformed)
}
