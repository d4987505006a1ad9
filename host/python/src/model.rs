//! A model of any kind.

use std::path::PathBuf;

use learnlet::automata::{Alphabet, StateId};
use learnlet::formats::dot::Graph;
use learnlet::formats::traces::{self, Form};
use learnlet::model::{Input, Rejection, diff, export};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::automata::Logged;
use crate::data::NAME;
use crate::error::{Result, choice, invalid};
use crate::report::{self, Report};
use crate::work;

#[pyclass(frozen, module = "learnlet._native")]
pub struct Model(pub learnlet::Model);

#[pymethods]
impl Model {
    /// Reads a model file, a dump of a device's flash, or DOT. A dump may take its `units` from a model.
    #[staticmethod]
    fn open(py: Python, path: PathBuf, units: Option<PathBuf>) -> PyResult<Self> {
        use learnlet::Model;
        work::run(py, |_| {
            Ok(Self(match units.map(|units| Model::open_detector(units, None)).transpose()? {
                Some(exported) => Model::Detector(Model::open_detector(&path, Some(&exported))?),
                None => Model::open(&path).or_else(|_| Model::open_automaton(&path))?,
            }))
        })
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(learnlet::Model::from_bytes(bytes)?))
    }

    #[staticmethod]
    fn from_dot(py: Python, text: &str) -> PyResult<Self> {
        work::run(py, |_| Ok(Self(learnlet::Model::from_diagram(&Graph::parse(text)?)?)))
    }

    #[staticmethod]
    fn merge(py: Python, paths: Vec<PathBuf>, units: Option<PathBuf>) -> PyResult<(Self, Report)> {
        work::run(py, |observer| {
            let (model, report) = learnlet::Model::merge(&paths, units.as_deref(), observer)?;
            Ok((Self(model), Report::new(&report)))
        })
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        work::run(py, |_| Ok(self.0.save(path)?))
    }

    fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bytes()?)
    }

    fn kind(&self) -> String {
        format!("{:?}", self.0.kind()).to_lowercase()
    }

    fn describe(&self, py: Python) -> PyResult<Report> {
        work::run(py, |_| Ok(Report::new(&self.0.describe()?)))
    }

    fn diagram(&self, py: Python) -> PyResult<String> {
        work::run(py, |_| Ok(self.0.diagram()?.svg()?))
    }

    /// The totals, and the rejections as JSON.
    fn check(&self, py: Python, data: Logged) -> PyResult<(Report, String)> {
        work::run(py, |observer| {
            let text;
            let input = match &data {
                Logged::Data(data) => data.input(),
                Logged::Traces(traces) => {
                    text = traces::write(&traces.log()?);
                    let format = traces::Options { form: Some(Form::Lines), ..Default::default() };
                    Input::text(NAME, text.as_bytes()).with_trace_format(format)
                }
            };
            let mut rejections = Vec::<Rejection>::new();
            let totals = self.0.check(input, &mut rejections, observer)?;
            Ok((Report::new(&totals), report::json(&rejections)))
        })
    }

    fn sample(&self, py: Python, count: usize, seed: u64) -> PyResult<String> {
        work::run(py, |_| Ok(self.0.sample(count, seed)?.to_string()))
    }

    fn diff(&self, py: Python, other: &Self, count: usize) -> PyResult<Report> {
        let options = diff::Options { count, ..diff::Options::default() };
        work::run(py, |_| Ok(Report::new(&self.0.diff(&other.0, &options)?)))
    }

    fn export(
        &self,
        py: Python,
        format: &str,
        name: &str,
        keep_learning: bool,
    ) -> PyResult<String> {
        work::run(py, |observer| {
            let (format, name) = (choice("format", format)?, name.parse().map_err(invalid)?);
            Ok(self.0.export(&export::Options { format, name, keep_learning }, observer)?)
        })
    }

    /// What an automaton says of a word: a verdict, a weight, or an output for each input.
    fn run<'py>(&self, py: Python<'py>, word: Vec<String>) -> PyResult<Bound<'py, PyAny>> {
        use learnlet::Model::{Acceptor, Transducer, Weighted};
        let symbols = |inputs: &Alphabet| -> Result<Vec<_>> {
            let symbol = |name: &String| {
                inputs
                    .symbol(name)
                    .ok_or_else(|| invalid(format!("{name:?} is not an input of the model")))
            };
            word.iter().map(symbol).collect()
        };
        match &self.0 {
            Acceptor(automaton, inputs) => {
                automaton.accepts(&symbols(inputs)?).into_bound_py_any(py)
            }
            Weighted(automaton, inputs) => {
                automaton.weight(&symbols(inputs)?).into_bound_py_any(py)
            }
            Transducer(it) => {
                let word = symbols(&it.inputs)?;
                let outputs =
                    it.machine.outputs(StateId::START, &word).map(|output| it.outputs.name(output));
                Vec::from_iter(outputs).into_bound_py_any(py)
            }
            other => Err(invalid(format!(
                "only an automaton runs on a word, and this is {}",
                other.kind()
            ))
            .into()),
        }
    }
}
