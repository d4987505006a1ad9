//! Automata from a Python object, from a known target, or from traces.

use std::path::PathBuf;

use learnlet::Observer;
use learnlet::automata::system::{Budget, System};
use learnlet::automata::{self, Alphabet, Symbol};
use learnlet::formats::dot::Graph;
use learnlet::formats::traces::{self, Form};
use learnlet::learn::automaton::{Options, Source};
use learnlet::learn::traces::Kind;
use learnlet::learn::{self, Learned};
use learnlet::traces::Log;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::data::{Data, NAME, Words};
use crate::error::{Result, invalid, optional_choice};
use crate::model::Model;
use crate::report::Report;
use crate::work::{self, Listener};

/// The keywords of `automaton`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asking {
    inputs: Option<Vec<String>>,
    kind: Option<String>,
    learner: Option<String>,
    oracle: Option<String>,
    prime: Option<u64>,
    extra_states: Option<usize>,
    effort: Option<f64>,
    tests: Option<u64>,
    mean_length: Option<u16>,
    epsilon: Option<f64>,
    delta: Option<f64>,
    max_states: Option<usize>,
    max_inputs: Option<u64>,
    max_resets: Option<u64>,
    initial_output: Option<String>,
    journal: Option<PathBuf>,
    seed: u64,
}

impl Asking {
    fn options(self) -> Result<Options> {
        let usual = Options::default();
        Ok(Options {
            inputs: self.inputs.map(Alphabet::new).transpose()?,
            kind: optional_choice("kind", self.kind.as_deref())?,
            learner: optional_choice("learner", self.learner.as_deref())?,
            oracle: optional_choice("oracle", self.oracle.as_deref())?,
            prime: self
                .prime
                .map(|prime| prime.to_string().parse())
                .transpose()
                .map_err(invalid)?,
            extra_states: self.extra_states,
            effort: self.effort,
            tests: self.tests,
            mean_length: self.mean_length.unwrap_or(usual.mean_length),
            epsilon: self.epsilon.unwrap_or(usual.epsilon),
            delta: self.delta.unwrap_or(usual.delta),
            max_states: self.max_states.unwrap_or(usual.max_states),
            budget: Budget { symbols: self.max_inputs, queries: self.max_resets },
            initial_output: self.initial_output,
            journal: self.journal,
            seed: self.seed,
            ..usual
        })
    }
}

fn learn(source: Source, options: &Options, observer: &dyn Observer) -> Result<(Model, Report)> {
    let Learned { model, report } = learn::automaton(source, options, observer)?;
    Ok((Model(model), Report::new(&report)))
}

/// Learns a target that is given as `text` in some `syntax`.
#[pyfunction]
pub fn from_text(
    py: Python,
    syntax: &str,
    text: String,
    asking: Asking,
) -> PyResult<(Model, Report)> {
    work::run(py, |observer| {
        let name = format!("the {syntax}");
        let source = match syntax {
            "file" => Source::open_diagram(text.as_ref())?,
            "diagram" => Source::Diagram { graph: Graph::parse(&text)?, name },
            "formula" => Source::Formula { text, name },
            "tree" => Source::Tree { text, name },
            _ => Source::Expression(text),
        };
        learn(source, &asking.options()?, observer)
    })
}

/// Two Python functions as a system. The first exception ends the learning, and is kept here.
struct Callbacks<'a, 'py> {
    reset: Bound<'py, PyAny>,
    step: Bound<'py, PyAny>,
    names: Alphabet,
    inputs: Vec<Bound<'py, PyAny>>,
    output: Option<PyBackedStr>,
    exception: &'a mut Option<PyErr>,
}

impl Callbacks<'_, '_> {
    fn show(
        &mut self,
        returned: PyResult<Bound<PyAny>>,
    ) -> std::result::Result<&str, automata::Error> {
        match returned.and_then(|output| PyBackedStr::try_from(output.str()?)) {
            Ok(output) => Ok(self.output.insert(output)),
            Err(exception) => {
                self.exception.get_or_insert(exception);
                Err(automata::Error::Interrupted)
            }
        }
    }
}

impl System for Callbacks<'_, '_> {
    fn inputs(&self) -> &Alphabet {
        &self.names
    }

    fn reset(&mut self) -> std::result::Result<&str, automata::Error> {
        self.show(self.reset.py().check_signals().and_then(|()| self.reset.call0()))
    }

    fn step(&mut self, input: Symbol) -> std::result::Result<&str, automata::Error> {
        self.show(self.step.call1((&self.inputs[input.index()],)))
    }
}

/// Learns a system on the calling thread. That keeps the GIL, which Python passes on during the
/// callbacks; to take it anew for each would cost a whole time slice whenever another thread runs.
#[pyfunction]
pub fn from_system<'py>(
    reset: Bound<'py, PyAny>,
    step: Bound<'py, PyAny>,
    inputs: Vec<Bound<'py, PyAny>>,
    asking: Asking,
) -> PyResult<(Model, Report)> {
    let (py, options, listener, mut raised) =
        (reset.py(), asking.options()?, Listener::default(), None);
    let names = options.inputs.clone().filter(|names| names.len() == inputs.len());
    let names = names.ok_or_else(|| invalid("two of the inputs have the same name"))?;
    let system = Callbacks { reset, step, names, inputs, output: None, exception: &mut raised };
    let learned = learn(Source::System(Box::new(system)), &options, &listener);
    raised.map_or_else(|| listener.warn(py), Err)?;
    Ok(learned?)
}

/// Traces in memory, with a verdict for each trace or an output for each step.
#[derive(FromPyObject)]
pub struct Traces {
    lengths: Vec<usize>,
    events: Words,
    outputs: Option<Words>,
    verdicts: Option<Vec<bool>>,
}

impl Traces {
    pub fn log(&self) -> Result<Log> {
        let spans = self
            .lengths
            .iter()
            .scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end));
        let events = spans.clone().map(|span| span.map(|at| self.events.get(at)));
        Ok(match (&self.verdicts, &self.outputs) {
            (Some(verdicts), _) => Log::with_verdicts(events.zip(verdicts.iter().copied())),
            (_, Some(outputs)) => Log::with_outputs(
                spans.map(|span| span.map(|at| (self.events.get(at), outputs.get(at)))),
            ),
            _ => Log::good(events),
        }?)
    }
}

/// Rows, or the traces themselves.
#[derive(FromPyObject)]
pub enum Logged {
    Data(Data),
    Traces(Traces),
}

/// The keywords of `from_traces`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Merging {
    kind: Option<String>,
    false_alarms: Option<f64>,
    max_states: Option<usize>,
    id: Option<String>,
    event: Option<String>,
    output: Option<String>,
    labels: Option<String>,
    seed: u64,
}

#[pyfunction]
pub fn from_traces(py: Python, logged: Logged, given: Merging) -> PyResult<(Model, Report)> {
    let Merging { id, event, output, labels: verdict, seed, .. } = given;
    let (usual, kind) =
        (learn::traces::Options::default(), optional_choice("kind", given.kind.as_deref())?);
    let options = learn::traces::Options {
        kind,
        false_alarms: given.false_alarms.unwrap_or(usual.false_alarms),
        max_states: given.max_states.unwrap_or(usual.max_states),
        seed,
    };
    let format = traces::Options {
        known: kind.map(Kind::needs),
        id,
        event,
        output,
        verdict,
        ..Default::default()
    };
    work::run(py, |observer| {
        let log = match &logged {
            Logged::Traces(traces) => traces.log()?,
            Logged::Data(Data::File(path)) => traces::read_files(path, None, &format)?,
            Logged::Data(Data::Frame(frame)) => {
                let format =
                    traces::Options { form: Some(Form::Table), table: frame.format(), ..format };
                traces::read(frame.text(usize::MAX), NAME, &format)?
            }
        };
        let Learned { model, report } = learn::traces(&log, &options, observer)?;
        Ok((Model(model), Report::new(&report)))
    })
}
