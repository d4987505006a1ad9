//! The runners of automata.

use learnlet_core::automata::weighted::{Representation, Stored};
use learnlet_core::automata::{StateId, Symbol, acceptor, transducer};

use crate::boundary::{self, Handle, array, memory, output};
use crate::status::*;

/// A DFA, NFA, UFA or AFA, run in place.
#[repr(C)]
pub struct Acceptor {
    opaque: [usize; 16],
}

impl Handle for Acceptor {
    type Inner = (acceptor::Acceptor<'static>, &'static mut [u32]);
    const TAG: usize = 0xD4;
}

/// A multiplicity automaton over Z_p, run in place.
#[repr(C)]
pub struct Weighted {
    aligned: u64,
    opaque: [usize; 18],
}

impl Handle for Weighted {
    type Inner = (Stored<'static>, &'static mut [u32]);
    const TAG: usize = 0xD5;
}

/// A Mealy or Moore machine and its current state, run in place.
#[repr(C)]
pub struct Transducer {
    opaque: [usize; 5],
}

impl Handle for Transducer {
    type Inner = transducer::Runner<'static>;
    const TAG: usize = 0xD6;
}

unsafe fn symbols<'a>(word: *const u16, length: usize) -> Result<&'a [Symbol], Failure> {
    Ok(bytemuck::must_cast_slice(unsafe { array(word, length) }?))
}

/// Validates an acceptor. An exported header gives the length of its scratch; a DFA needs none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_acceptor_load(
    acceptor: *mut Acceptor,
    scratch: *mut u32,
    scratch_words: usize,
    model: *const u32,
    model_words: usize,
) -> Status {
    unsafe {
        Acceptor::set_up(acceptor, || {
            let automaton = acceptor::Acceptor::from_model(&boundary::model(model, model_words)?)?;
            let needed = match automaton {
                acceptor::Acceptor::Dfa(_) => 0,
                _ => acceptor::Acceptor::scratch_words(automaton.states()),
            };
            Ok((automaton, memory(scratch, scratch_words, needed)?))
        })
    }
}

/// Judges a whole word. One with a symbol outside the alphabet is not accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_acceptor_accepts(
    acceptor: *mut Acceptor,
    word: *const u16,
    length: usize,
    accepted: *mut bool,
) -> Status {
    status(|| unsafe {
        let (automaton, scratch) = Acceptor::get_mut(acceptor)?;
        output(accepted)?.write(automaton.accepts(symbols(word, length)?, scratch)?);
        Ok(())
    })
}

/// Takes one symbol in a DFA, whose `state` the caller keeps and starts at 0. `accepted` tells
/// whether the word so far is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_acceptor_step(
    acceptor: *const Acceptor,
    state: *mut u32,
    symbol: u16,
    accepted: *mut bool,
) -> Status {
    status(|| unsafe {
        let (acceptor::Acceptor::Dfa(dfa), _) = Acceptor::get(acceptor)? else {
            return Err(Failure(LEARNLET_ERROR_WRONG_KIND));
        };
        let next = dfa.next(StateId(*boundary::input(state)?), Symbol(symbol));
        let next = next.ok_or(Failure(LEARNLET_ERROR_ARGUMENT))?;
        output(accepted)?.write(dfa.is_accepting(next));
        state.write(next.0);
        Ok(())
    })
}

/// Validates a weighted automaton. An exported header gives the length of its scratch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_weighted_load(
    weighted: *mut Weighted,
    scratch: *mut u32,
    scratch_words: usize,
    model: *const u32,
    model_words: usize,
) -> Status {
    unsafe {
        Weighted::set_up(weighted, || {
            let automaton = Stored::from_model(&boundary::model(model, model_words)?)?;
            Ok((automaton, memory(scratch, scratch_words, automaton.scratch_words())?))
        })
    }
}

/// Weighs a whole word. It is accepted if its weight is not 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_weighted_weight(
    weighted: *mut Weighted,
    word: *const u16,
    length: usize,
    weight: *mut u32,
) -> Status {
    status(|| unsafe {
        let (automaton, scratch) = Weighted::get_mut(weighted)?;
        output(weight)?.write(automaton.weight_in(symbols(word, length)?, scratch)?);
        Ok(())
    })
}

/// Validates a Mealy or Moore machine, and stands at its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_transducer_load(
    transducer: *mut Transducer,
    model: *const u32,
    model_words: usize,
) -> Status {
    unsafe {
        Transducer::set_up(transducer, || {
            Ok(transducer::Runner::from_model(&boundary::model(model, model_words)?)?)
        })
    }
}

/// Takes one input, and gives the output that the machine expects for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_transducer_step(
    transducer: *mut Transducer,
    input: u16,
    expected: *mut u16,
) -> Status {
    status(|| unsafe {
        let expected = output(expected)?;
        let found = Transducer::get_mut(transducer)?.step(Symbol(input));
        expected.write(found.ok_or(Failure(LEARNLET_ERROR_ARGUMENT))?.0);
        Ok(())
    })
}

/// Goes back to the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_transducer_reset(transducer: *mut Transducer) -> Status {
    status(|| unsafe { Transducer::get_mut(transducer) }.map(transducer::Runner::reset))
}
