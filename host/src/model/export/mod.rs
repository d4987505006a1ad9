//! Models as constant data for firmware, in Rust or C99.
//!
//! The source holds the model without its labels, which become constants and comments: the numbers
//! of channels and symbols, the layout of a row, and the conversion to the device's integers.

mod c;
mod device;
mod names;
mod rust;

pub use device::Footprint;
pub use names::Name;

use super::Model;
use crate::{Choice, Error, Observer};
use device::Export;

/// What a model is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A module for `learnlet-core`.
    Rust,
    /// A C99 header for `learnlet.h`.
    C,
    /// An automaton's diagram, for Graphviz.
    Dot,
}

impl Choice for Format {
    const VALUES: &[Self] = &[Self::Rust, Self::C, Self::Dot];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["rust"],
            Self::C => &["c"],
            Self::Dot => &["dot"],
        }
    }
}

/// How a model is exported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// What to write.
    pub format: Format,
    /// What the names of the definitions start with.
    pub name: Name,
    /// Whether a detector goes on exactly as it stands. Otherwise it is frozen, and judges as
    /// [`Model::check`] does.
    pub keep_learning: bool,
}

impl Options {
    /// The defaults for a format.
    pub fn new(format: Format) -> Self {
        Self { format, name: Name::default(), keep_learning: false }
    }
}

impl Model {
    /// The model as source code, or an automaton as DOT.
    pub fn export(&self, options: &Options, observer: &dyn Observer) -> Result<String, Error> {
        Ok(match options.format {
            Format::Rust => self.for_device(options, observer)?.rust(&options.name).to_string(),
            Format::C => self.for_device(options, observer)?.c(&options.name).to_string(),
            Format::Dot => self.diagram()?.to_string(),
        })
    }

    /// What the model takes on a device; `None` if only a host can run it.
    pub(crate) fn footprint(&self) -> Result<Option<Footprint>, Error> {
        match Export::new(self) {
            Err(Error::HostOnly) => Ok(None),
            export => Ok(Some(export?.footprint())),
        }
    }

    fn for_device(&self, options: &Options, observer: &dyn Observer) -> Result<Export, Error> {
        let Self::Detector(saved) = self else { return Export::new(self) };
        let mut monitor = saved.clone();
        if !options.keep_learning {
            monitor.deploy()?;
        }
        saved.cautions().for_each(|caution| observer.note(caution.into()));
        Export::new(&Self::Detector(monitor))
    }
}
