//! DFAs, NFAs, UFAs and AFAs.

use std::cell::LazyCell;
use std::fmt;

use itertools::Itertools;
use rand::distr::Distribution;
use serde::Serialize;

use crate::automata::{
    Acceptor, Alphabet, Dfa, Formula, MAX_STATES, Sampler, Simulator, StateId, Symbol, Word,
};
use crate::error::Within;
use crate::formats::automata::traces::{Lines, Syntax};
use crate::formats::names::quote;
use crate::model::check::Tally;
use crate::model::{Description, Samples};
use crate::{Error, Generator};

/// The most states that are built or visited only to say more about a model or a trace.
const MAX_FOR_REMARKS: usize = 20_000;
/// The most inputs that a reason lists as expected.
const MAX_LISTED: usize = 8;

pub(crate) fn describe(automaton: &Acceptor, alphabet: &Alphabet) -> Description {
    let (afa, syntax) = (automaton.to_afa(), Syntax::new(alphabet));
    let small = automaton.states() <= MAX_FOR_REMARKS;
    let prefixes = small.then(|| automaton.residual_prefixes(MAX_FOR_REMARKS).ok()).flatten();
    let state = |state: StateId| State {
        accepting: afa.is_accepting(state),
        prefix: prefixes
            .as_ref()
            .and_then(|all| all[state.index()].as_ref())
            .map(|word| syntax.spell(word)),
        next: alphabet.symbols().map(|symbol| afa.transition(state, symbol)).collect(),
    };
    Description::of(&Report {
        kind: automaton.class().name(),
        states: afa.states(),
        inputs: alphabet,
        residual: prefixes.as_ref().map(|all| all.iter().all(Option::is_some)),
        initial: afa.initial(),
        transitions: StateId::all(afa.states()).map(state).collect(),
    })
}

pub(in crate::model) fn check(
    automaton: &Acceptor,
    alphabet: &Alphabet,
    lines: Lines,
    tally: &mut Tally,
) -> Result<(), Error> {
    let syntax = Syntax::new(alphabet);
    let (mut simulator, mut word) = (Simulator::new(automaton), Word::new());
    let reasons = LazyCell::new(|| Reasons::new(automaton, alphabet));
    tally.judge_traces(lines, |line| match syntax.parse_into(line, &mut word) {
        Err(unknown) => Some(unknown.to_string()),
        Ok(()) if simulator.accepts(&word) => None,
        Ok(()) => Some(match &*reasons {
            Some(reasons) => reasons.for_rejecting(&word),
            None => "the automaton does not accept this trace".into(),
        }),
    })
}

pub(crate) fn sample(
    automaton: &Acceptor,
    alphabet: &Alphabet,
    count: usize,
    generator: &mut Generator,
) -> Result<Samples, Error> {
    let nfa = automaton.to_nfa(MAX_STATES).within("sampling needs an NFA for the model")?;
    let sampler = Sampler::new(&nfa).ok_or(Error::EmptyLanguage)?;
    let syntax = Syntax::new(alphabet);
    let lines = (0..count).map(|_| syntax.spell(&sampler.sample(generator))).collect();
    Ok(Samples { header: None, lines })
}

/// Finds where a trace goes wrong, on the minimal DFA.
struct Reasons<'a> {
    dfa: Dfa,
    /// The state from which nothing is accepted. A minimal DFA has at most one.
    dead: Option<StateId>,
    alphabet: &'a Alphabet,
}

impl<'a> Reasons<'a> {
    fn new(automaton: &Acceptor, alphabet: &'a Alphabet) -> Option<Self> {
        let dfa = automaton.to_dfa(MAX_FOR_REMARKS).ok()?;
        let dead = StateId::all(dfa.states()).find(|&state| {
            !dfa.is_accepting(state)
                && alphabet.symbols().all(|symbol| dfa.next(state, symbol) == state)
        });
        Some(Self { dfa, dead, alphabet })
    }

    fn for_rejecting(&self, word: &[Symbol]) -> String {
        let mut state = StateId::START;
        if self.dead == Some(state) {
            return "the model accepts no trace".into();
        }
        for (step, &symbol) in (1..).zip(word) {
            let next = self.dfa.next(state, symbol);
            if self.dead == Some(next) {
                let (name, expected) = (self.alphabet.name(symbol), self.expected(state));
                return format!(
                    "step {step}: {} cannot come here; expected {expected}",
                    quote(name)
                );
            }
            state = next;
        }
        format!(
            "the trace ends after step {}, where it may not; expected {}",
            word.len(),
            self.expected(state)
        )
    }

    fn expected(&self, state: StateId) -> String {
        let live = self
            .alphabet
            .symbols()
            .filter(|&symbol| Some(self.dfa.next(state, symbol)) != self.dead);
        let mut choices =
            live.map(|symbol| quote(self.alphabet.name(symbol))).take(MAX_LISTED + 1).collect_vec();
        if let Some(last) = choices.get_mut(MAX_LISTED) {
            *last = "others".into();
        }
        choices.extend(self.dfa.is_accepting(state).then_some("the end".into()));
        choices.join(" or ")
    }
}

#[derive(Serialize)]
struct Report<'a> {
    kind: &'static str,
    states: usize,
    inputs: &'a Alphabet,
    /// Unknown if the test met its limit.
    residual: Option<bool>,
    initial: Formula,
    transitions: Vec<State>,
}

#[derive(Serialize)]
struct State {
    accepting: bool,
    /// A word whose residual is this state's language.
    prefix: Option<String>,
    /// A formula for each input.
    next: Vec<Formula>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let residual =
            self.residual.map_or("", |yes| if yes { ", residual" } else { ", not residual" });
        writeln!(f, "{}{residual}", self.kind.to_uppercase())?;
        writeln!(f, "states  {}", self.states)?;
        writeln!(f, "inputs  {}", self.inputs.names().map(quote).join(" "))?;
        writeln!(f, "start   {}", self.initial)?;
        for (number, State { accepting, prefix, next }) in self.transitions.iter().enumerate() {
            let after =
                prefix.as_ref().map(|prefix| format!(", after {prefix}")).unwrap_or_default();
            writeln!(f, "s{number}{}{after}", if *accepting { ", accepting" } else { "" })?;
            for (name, formula) in self.inputs.names().zip(next) {
                if !formula.monomials().is_empty() {
                    writeln!(f, "  {} -> {formula}", quote(name))?;
                }
            }
        }
        Ok(())
    }
}
