//! Multiplicity automata in model files. The labels are the names of the inputs.

use learnlet_core::automata::weighted::Stored;
use learnlet_core::model::{Error, Kind};

use crate::automata::Alphabet;
use crate::automata::weighted::{Automaton, Representation};
use crate::formats::model::ModelFile;

/// The stored form of an automaton.
pub fn write(automaton: &Automaton, alphabet: &Alphabet) -> ModelFile {
    ModelFile::new(Kind::Weighted, automaton.to_body(), alphabet)
}

/// The automaton in a model. The inputs of a model from a device are named by their numbers.
pub fn read(stored: &ModelFile) -> Result<(Automaton, Alphabet), Error> {
    let automaton = Stored::from_model(&stored.as_model())?;
    let alphabet = stored.labels()?.unwrap_or_else(|| Alphabet::numbered(automaton.inputs()));
    if alphabet.len() != automaton.inputs() {
        return Err(Error::Malformed);
    }
    Ok((Automaton::copy_of(&automaton).map_err(|_| Error::NoRoom)?, alphabet))
}
