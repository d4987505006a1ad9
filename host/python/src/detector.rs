//! The streaming detector.

use learnlet::Observer;
use learnlet::detector::{Changes, Judgement, Learning, Settings, Units};
use learnlet::watch::{self, Options};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};

use crate::data::{Data, NAME};
use crate::error::{Failure, Result, invalid};
use crate::model::Model;
use crate::{report, work};

/// The rows between two looks at whether to stop.
const BLOCK: usize = 1024;

/// The keywords of `Detector`. Lengths and rates come as text, as on the command line.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Tuning {
    train: Option<String>,
    false_alarms: Option<String>,
    threshold: Option<f32>,
    hold_off: Option<String>,
    accept_after: Option<String>,
    freeze: Option<bool>,
    views: Option<Vec<String>>,
    short: Option<u32>,
    long: Option<u32>,
    memory: Option<u32>,
    decimation: Option<u32>,
    debounce: Option<u16>,
    bins: Option<usize>,
    scale: Option<f64>,
    offset: Option<f64>,
    rate: Option<f64>,
    columns: Vec<String>,
}

impl Tuning {
    fn options(self, model: Option<&Model>) -> Result<Options> {
        let changes = Changes {
            training: self.train.as_deref().map(str::parse).transpose()?,
            false_alarms: self.false_alarms.as_deref().map(str::parse).transpose()?,
            threshold: self.threshold,
            hold_off: self.hold_off.as_deref().map(str::parse).transpose()?,
            accept_after: self.accept_after.as_deref().map(str::parse).transpose()?,
            learning: self
                .freeze
                .map(|freeze| if freeze { Learning::FROZEN } else { Learning::ON }),
            debounce: self.debounce,
            decimation: self.decimation,
            views: self.views.as_deref().map(Changes::views_named).transpose()?,
            short_log2: self.short.map(Changes::log2).transpose()?,
            long_log2: self.long.map(Changes::log2).transpose()?,
            memory_log2: self.memory.map(Changes::log2).transpose()?,
        };
        let usual = Settings::default();
        let settings = Settings {
            bins: self.bins.unwrap_or(usual.bins),
            units: Units::given(self.scale, self.offset),
            ..usual
        };
        let model = model.map(|model| model.0.clone().into_detector()).transpose()?;
        Ok(Options {
            columns: self.columns,
            settings,
            model,
            changes,
            rate: self.rate,
            scores: true,
            ..Options::default()
        })
    }
}

/// The judgement of one row.
#[pyclass(frozen, get_all, module = "learnlet")]
pub struct Verdict {
    /// How abnormal the row is, from 0 towards 1. It is 0 during training.
    score: f32,
    /// Whether the row is in alarm.
    alarm: bool,
    /// Whether a fault is to be reported on this row.
    raised: bool,
    /// Whether a reported fault ends on this row.
    cleared: bool,
}

#[pymethods]
impl Verdict {
    fn __repr__(&self) -> String {
        let [alarm, raised, cleared] =
            [self.alarm, self.raised, self.cleared].map(|it| if it { "True" } else { "False" });
        format!("Verdict(score={}, alarm={alarm}, raised={raised}, cleared={cleared})", self.score)
    }
}

/// The scores of some rows, and whether each is in alarm, raises one, and clears one.
type Verdicts<'py> = (Bound<'py, PyArray1<f32>>, [Bound<'py, PyArray1<bool>>; 3]);

#[pyclass(module = "learnlet._native")]
#[derive(Clone)]
pub struct Watcher(watch::Watcher);

#[pymethods]
impl Watcher {
    #[new]
    fn new(tuning: Tuning, model: Option<&Model>) -> Result<Self> {
        Ok(Self(watch::Watcher::new(&tuning.options(model)?)?))
    }

    fn push(&mut self, row: &Bound<PyAny>) -> PyResult<Verdict> {
        let judgement = if let Ok(row) = row.cast::<PyDict>() {
            let values = self.in_order(row)?;
            self.0.push(&values)
        } else if row.is_instance_of::<PyFloat>() || row.len().is_err() {
            self.0.push(&[number(row)?])
        } else {
            self.0
                .push(&row.try_iter()?.map(|value| number(&value?)).collect::<PyResult<Vec<_>>>()?)
        };
        let Judgement { score, alarm, raised, cleared, .. } = judgement.map_err(Failure::from)?;
        Ok(Verdict { score, alarm, raised, cleared })
    }

    fn process<'py>(&mut self, py: Python<'py>, data: Data) -> PyResult<Verdicts<'py>> {
        let (mut scores, mut flags) = (Vec::new(), [const { Vec::new() }; 3]);
        let keep = |Judgement { score, alarm, raised, cleared, .. }| {
            scores.push(score);
            flags
                .iter_mut()
                .zip([alarm, raised, cleared])
                .for_each(|(flags, flag)| flags.push(flag));
        };
        work::run(py, |observer| self.judge(data, keep, observer))?;
        Ok((scores.into_pyarray(py), flags.map(|flags| flags.into_pyarray(py))))
    }

    fn plot(&self, py: Python, data: Data) -> PyResult<String> {
        work::run(py, |observer| Ok(self.0.plot(&mut data.table()?, observer)?))
    }

    fn episodes(&self) -> String {
        report::json(&self.0.episodes())
    }

    fn accept(&mut self) {
        self.0.accept();
    }

    fn model(&self) -> Option<Model> {
        let monitor = Some(self.0.monitor()).filter(|monitor| !monitor.channels().is_empty())?;
        Some(Model(learnlet::Model::Detector(monitor.clone())))
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn without_episodes(&self) -> Self {
        Self(self.0.without_episodes())
    }

    /// A watcher that judges a separate recording and learns nothing, as `check` does.
    #[staticmethod]
    fn deployed(model: &Model) -> Result<Self> {
        let mut monitor = model.0.clone().into_detector()?;
        monitor.deploy()?;
        Ok(Self(watch::Watcher::new(&Options {
            model: Some(monitor),
            scores: true,
            ..Options::default()
        })?))
    }
}

/// `None` is a missing value.
fn number(value: &Bound<PyAny>) -> PyResult<f64> {
    Ok(value.extract::<Option<f64>>()?.unwrap_or(f64::NAN))
}

impl Watcher {
    /// The value for each channel, from a row that names them. One that it lacks is missing.
    fn in_order(&mut self, row: &Bound<PyDict>) -> PyResult<Vec<f64>> {
        let keys = Vec::from_iter(row.iter().map(|(key, _)| key.to_string()));
        let names = self.0.names(&keys);
        let mut values = vec![f64::NAN; names.len()];
        for (key, (_, value)) in keys.iter().zip(row) {
            let unknown = || {
                invalid(format!(
                    "there is no channel {key:?}; the channels are {}",
                    names.join(", ")
                ))
            };
            values[names.iter().position(|name| name == key).ok_or_else(unknown)?] =
                number(&value)?;
        }
        Ok(values)
    }

    fn judge(
        &mut self,
        data: Data,
        mut keep: impl FnMut(Judgement),
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut fits = |names: &Vec<String>| self.0.names(names) == *names;
        let frame = match data {
            Data::Frame(frame) if frame.rows() == 0 => return Ok(()),
            Data::Frame(frame)
                if frame.is_plain() && frame.names.as_ref().is_none_or(&mut fits) =>
            {
                frame
            }
            data => return Ok(self.0.read(&mut data.table()?, keep, observer)?),
        };
        let (rows, columns) = (frame.rows(), frame.into_numbers());
        if let Some(empty) =
            columns.iter().position(|column| column.iter().all(|value| value.is_nan()))
        {
            observer.note(format!("{NAME}: there is no number in column {}", empty + 1).into());
        }
        let mut row = vec![0.0; columns.len()];
        for at in (0..rows).take_while(|at| at % BLOCK != 0 || !observer.should_stop()) {
            row.iter_mut().zip(&columns).for_each(|(value, column)| *value = column[at]);
            keep(self.0.push(&row)?);
        }
        Ok(())
    }
}
