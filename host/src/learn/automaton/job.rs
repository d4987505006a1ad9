//! What the runs of all learners share: the session with a system, the random tests, and the end.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::keep::Keeper;
use super::{Kind, Options, Oracle, Stop, Tested};
use crate::automata::system::{Budget, Checkup, Session, System};
use crate::automata::{self, Alphabet, Run, Sampling, Statistics, Symbol, Word, Words};
use crate::formats::transducer::journal::JournalFile;
use crate::oracle::Accuracy;
use crate::{Error, Generator, Note, Observer, Progress};

/// A running system with more states than this is taken to have no end of them.
pub(super) const MAX_SYSTEM_STATES: usize = 10_000;
/// The words on which the random oracle tries each hypothesis, by default.
const TESTS: u64 = 10_000;
/// Answers are called slow if, after this long, they have taken over a tenth of the time-out each.
const SLOW_AFTER: Duration = Duration::from_secs(5);

/// One call of [`automaton`](super::automaton).
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) options: &'a Options,
    pub(super) observer: &'a dyn Observer,
    pub(super) keeper: &'a Keeper<'a>,
}

/// How a run ended, if it left a model.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub(super) statistics: Statistics,
    pub(super) stopped: Option<Stop>,
    pub(super) conflicts: u64,
}

impl<'a> Job<'a> {
    /// Whether even a known target must be asked through a session, for a journal or a budget.
    pub(super) fn needs_session(self) -> bool {
        self.options.journal.is_some() || self.options.budget != Budget::default()
    }

    /// A session with a running system. Every kind but a Mealy machine needs a `moore` one.
    pub(super) fn connect(
        self,
        system: impl System + 'a,
        moore: bool,
    ) -> Result<Session<'a>, Error> {
        let timeout = system.timeout();
        let session = match (moore, &self.options.initial_output) {
            (false, _) => Session::mealy(system),
            (true, None) => Session::moore(system),
            (true, Some(first)) => Session::moore_from(system, first)?,
        };
        let mut checkup = Checkup::new(session.inputs().len(), self.observer);
        // The outputs of the other kinds are values, and a bound on the states ends any counter.
        checkup.seeks_fields =
            matches!(self.options.kind, None | Some(Kind::Mealy | Kind::Moore | Kind::Dfa))
                && self.options.prime.is_none();
        checkup.ends_counters = self.options.max_states > MAX_SYSTEM_STATES;
        self.equip(session.with_checkup(checkup), timeout)
    }

    /// A session with a known function of words, as if it were a running system.
    pub(super) fn simulate(
        self,
        inputs: &Alphabet,
        value: impl FnMut(&[Symbol]) -> u32 + 'a,
    ) -> Result<Session<'a>, Error> {
        let (inputs, word, output) = (inputs.clone(), Word::new(), String::new());
        self.equip(Session::moore(Simulated { inputs, value, word, output }), None)
    }

    /// Adds the journal, the budget and the observer to a session, whose system may have a `timeout`.
    pub(super) fn equip(
        self,
        mut session: Session<'a>,
        mut timeout: Option<Duration>,
    ) -> Result<Session<'a>, Error> {
        let Self { options, observer, .. } = self;
        if let Some(path) = &options.journal {
            let mut journal = JournalFile::open_with(path, session.inputs(), session.settings())?;
            if !journal.is_empty() {
                let path = path.display();
                observer.note(
                    format!("going on from {path}; if the system has changed, use a new journal")
                        .into(),
                );
            }
            session = session.with_journal(journal)?;
        }
        let (start, mut shown) = (Instant::now(), 0);
        Ok(session.with_budget(options.budget).with_watcher(move |cost| {
            if std::mem::replace(&mut shown, cost.queries) != cost.queries {
                observer.progress(Progress {
                    unit: "inputs sent",
                    done: cost.symbols,
                    total: None,
                });
            }
            if let Some(timeout) = timeout.take_if(|_| start.elapsed() > SLOW_AFTER)
                && timeout.mul_f64(cost.symbols as f64) < 10 * SLOW_AFTER
            {
                observer.note(Note::SlowAnswers);
            }
            if observer.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }))
    }

    /// Runs `learn` until the system's answers have settled. A spent budget or an interruption is
    /// no error.
    pub(super) fn run<'s, T>(
        self,
        session: &mut Session<'s>,
        learn: impl FnMut(&mut Session<'s>) -> (T, Run<automata::Error>),
    ) -> Result<(T, Ending), Error> {
        let (learned, run) = session.until_settled(learn);
        session.conclude(run.stopped.is_none())?;
        Ok((learned, Ending { conflicts: session.conflicts(), ..self.ending(run)? }))
    }

    /// How a run ended, unless it failed.
    pub(super) fn ending<E: Into<automata::Error>>(
        self,
        Run { statistics, stopped }: Run<E>,
    ) -> Result<Ending, automata::Error> {
        let stop = |cause: automata::Error| {
            let stop = match cause {
                automata::Error::Budget => Stop::Budget,
                automata::Error::Interrupted => Stop::Interrupted,
                _ => return Err(cause),
            };
            self.observer.note(format!("{cause}: learning is not finished").into());
            Ok(stop)
        };
        let stopped = stopped.map(|cause| stop(cause.into())).transpose()?;
        Ok(Ending { statistics, stopped, conflicts: 0 })
    }
}

impl Options {
    /// The `oracle` on words over that many `inputs`, unless it is the exact one.
    pub(super) fn sampling(
        &self,
        oracle: Oracle,
        inputs: usize,
    ) -> Result<Option<Sampling<Generator>>, Error> {
        let (words, generator) =
            (Words { inputs, mean_length: self.mean_length }, crate::generator(self.seed));
        Ok(match oracle {
            Oracle::Random => Some(Sampling::random(words, self.tests.unwrap_or(TESTS), generator)),
            Oracle::Pac => {
                Some(Sampling::pac(words, Accuracy::new(self.epsilon, self.delta)?, generator))
            }
            _ => None,
        })
    }

    /// What a model has been through once that oracle has passed it.
    pub(super) fn tested(&self, oracle: Oracle, ending: Ending) -> Option<Tested> {
        let Self { epsilon, delta, mean_length, .. } = *self;
        match oracle {
            _ if ending.stopped.is_some() => None,
            Oracle::Random => {
                Some(Tested::Random { tests: self.tests.unwrap_or(TESTS), mean_length })
            }
            Oracle::Pac => Some(Tested::Pac { epsilon, delta, mean_length: Some(mean_length) }),
            _ => None,
        }
    }
}

/// A system that shows the value of its inputs so far.
struct Simulated<F> {
    inputs: Alphabet,
    value: F,
    word: Word,
    output: String,
}

impl<F: FnMut(&[Symbol]) -> u32> Simulated<F> {
    fn show(&mut self) -> &str {
        self.output = (self.value)(&self.word).to_string();
        &self.output
    }
}

impl<F: FnMut(&[Symbol]) -> u32> System for Simulated<F> {
    fn inputs(&self) -> &Alphabet {
        &self.inputs
    }

    fn reset(&mut self) -> Result<&str, automata::Error> {
        self.word.clear();
        Ok(self.show())
    }

    fn step(&mut self, input: Symbol) -> Result<&str, automata::Error> {
        self.word.push(input);
        Ok(self.show())
    }
}
