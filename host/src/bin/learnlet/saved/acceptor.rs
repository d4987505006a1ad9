//! Saved DFAs, NFAs, UFAs and AFAs.

use std::cell::LazyCell;
use std::fmt;

use anyhow::{Context, Result};
use itertools::Itertools;
use learnlet::Generator;
use learnlet::automata::{
    Acceptor, Alphabet, Dfa, Formula, MAX_STATES, Sampler, Simulator, StateId, Symbol, Word,
};
use learnlet::formats::automata::traces::{self, Syntax};
use learnlet::formats::automata::{dot, stored};
use learnlet::formats::model::ModelFile;
use rand::distr::Distribution;
use serde::Serialize;

use super::traces::check_traces;
use super::{Description, Input, Samples, Saved, Tally};

/// The most states that are built or visited only to say more about a model or a trace.
const MAX_FOR_REMARKS: usize = 20_000;
/// The most inputs that a reason lists as expected.
const MAX_LISTED: usize = 8;

struct Model {
    automaton: Acceptor,
    alphabet: Alphabet,
}

pub fn open(stored: &ModelFile) -> Result<Box<dyn Saved>> {
    let (automaton, alphabet) = stored::read(stored)?;
    Ok(Box::new(Model { automaton, alphabet }))
}

impl Saved for Model {
    fn describe(&self) -> Result<Description> {
        let (afa, syntax) = (self.automaton.to_afa(), Syntax::new(&self.alphabet));
        let small = self.automaton.states() <= MAX_FOR_REMARKS;
        let prefixes =
            small.then(|| self.automaton.residual_prefixes(MAX_FOR_REMARKS).ok()).flatten();
        let state = |state: StateId| State {
            accepting: afa.is_accepting(state),
            prefix: prefixes
                .as_ref()
                .and_then(|all| all[state.index()].as_ref())
                .map(|word| syntax.spell(word)),
            next: self.alphabet.symbols().map(|symbol| afa.transition(state, symbol)).collect(),
        };
        Description::of(&Report {
            kind: self.automaton.class().name(),
            states: afa.states(),
            inputs: &self.alphabet,
            residual: prefixes.as_ref().map(|all| all.iter().all(Option::is_some)),
            initial: afa.initial(),
            transitions: StateId::all(afa.states()).map(state).collect(),
        })
    }

    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()> {
        let syntax = Syntax::new(&self.alphabet);
        let (mut simulator, mut word) = (Simulator::new(&self.automaton), Word::new());
        let reasons = LazyCell::new(|| Reasons::new(self));
        check_traces(input, &self.alphabet, tally, |line| {
            match syntax.parse_into(line, &mut word) {
                Err(unknown) => Some(unknown.to_string()),
                Ok(()) if simulator.accepts(&word) => None,
                Ok(()) => Some(match &*reasons {
                    Some(reasons) => reasons.for_rejecting(&word),
                    None => "the automaton does not accept this trace".into(),
                }),
            }
        })
    }

    fn sample(&self, count: u64, generator: &mut Generator) -> Result<Samples> {
        let nfa =
            self.automaton.to_nfa(MAX_STATES).context("sampling needs an NFA for the model")?;
        let sampler = Sampler::new(&nfa).context("the model accepts no trace")?;
        let syntax = Syntax::new(&self.alphabet);
        let lines = (0..count).map(|_| syntax.spell(&sampler.sample(generator))).collect();
        Ok(Samples { header: None, lines })
    }

    fn dot(&self) -> Result<String> {
        Ok(dot::write(&self.automaton, &self.alphabet).to_string())
    }
}

/// Finds where a trace goes wrong, on the minimal DFA.
struct Reasons<'a> {
    dfa: Dfa,
    /// The state from which nothing is accepted. A minimal DFA has at most one.
    dead: Option<StateId>,
    alphabet: &'a Alphabet,
}

impl<'a> Reasons<'a> {
    fn new(Model { automaton, alphabet }: &'a Model) -> Option<Self> {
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
                    traces::quote(name)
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
        let mut choices = live
            .map(|symbol| traces::quote(self.alphabet.name(symbol)))
            .take(MAX_LISTED + 1)
            .collect_vec();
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
        writeln!(f, "inputs  {}", self.inputs.names().map(traces::quote).join(" "))?;
        writeln!(f, "start   {}", self.initial)?;
        for (number, State { accepting, prefix, next }) in self.transitions.iter().enumerate() {
            let after =
                prefix.as_ref().map(|prefix| format!(", after {prefix}")).unwrap_or_default();
            writeln!(f, "s{number}{}{after}", if *accepting { ", accepting" } else { "" })?;
            for (name, formula) in self.inputs.names().zip(next) {
                if !formula.monomials().is_empty() {
                    writeln!(f, "  {} -> {formula}", traces::quote(name))?;
                }
            }
        }
        Ok(())
    }
}
