//! Acceptors in model files. The labels are the names of the inputs.

use learnlet_core::automata::acceptor::Acceptor as View;
use learnlet_core::model::{Error, Kind};

use crate::automata::{Acceptor, Alphabet};
use crate::formats::model::ModelFile;

/// The stored form of an automaton.
pub fn write(automaton: &Acceptor, alphabet: &Alphabet) -> ModelFile {
    let mut body = Vec::new();
    automaton.view().write_body(|words| body.extend(words));
    ModelFile::new(Kind::Acceptor, body, alphabet)
}

/// The automaton in a model. The inputs of a model from a device are named by their numbers.
pub fn read(stored: &ModelFile) -> Result<(Acceptor, Alphabet), Error> {
    let automaton = View::from_model(&stored.as_model())?;
    let alphabet = stored.labels()?.unwrap_or_else(|| Alphabet::numbered(automaton.inputs()));
    if alphabet.len() != automaton.inputs() {
        return Err(Error::Malformed);
    }
    Ok((automaton.into(), alphabet))
}
