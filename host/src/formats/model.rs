//! Model files: the core's envelope, with labels in postcard.

use std::path::Path;

use learnlet_core::flash;
use learnlet_core::model::{self, Kind, Model};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, file};

/// The size of the largest model file that is read, in bytes.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// A stored model of any kind, which owns its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFile {
    /// What the body holds.
    pub kind: Kind,
    /// The version of the format that the body and the labels are in. A kind whose layout has
    /// changed chooses its decoder by it.
    pub version: u16,
    /// What the core runs.
    pub body: Vec<u32>,
    labels: Vec<u8>,
}

impl ModelFile {
    /// Joins a body with the names and units that a host shows for it.
    pub fn new(kind: Kind, body: Vec<u32>, labels: &impl Serialize) -> Self {
        let labels = postcard::to_stdvec(labels).expect("labels are plain data of known length");
        Self { kind, version: kind.version(), body, labels }
    }

    /// Parses a stored model, or finds the newest in a dump of a device's flash store.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, model::Error> {
        let mut words: Vec<u32> =
            bytes.as_chunks().0.iter().map(|&w| u32::from_le_bytes(w)).collect();
        let words = match model::version(&words) {
            Err(model::Error::NotAModel) => flash::recover(bytes, &mut words)?,
            _ => &words[..],
        };
        let (Model { kind, body, labels }, version) =
            (Model::from_words(words)?, model::version(words)?);
        Ok(Self { kind, version, body: body.to_vec(), labels: labels.to_vec() })
    }

    /// Reads a model file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_bytes(&file::read(path, MAX_BYTES)?)
            .map_err(|cause| Error::Model(cause).within(file::name(path)))
    }

    /// Replaces `path` with this model, atomically.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let named = |cause| Error::Model(cause).within(file::name(path));
        Ok(file::replace(path, bytemuck::cast_slice(&self.to_words().map_err(named)?))?)
    }

    /// The stored form.
    pub fn to_words(&self) -> Result<Vec<u32>, model::Error> {
        let size = model::size_in_words(self.body.len(), self.labels.len());
        if size as u64 > MAX_BYTES / 4 {
            return Err(model::Error::NoRoom);
        }
        let mut words = vec![0; size];
        self.as_model().write(&mut words)?;
        Ok(words)
    }

    /// The core's view of this model.
    pub fn as_model(&self) -> Model<'_> {
        Model { kind: self.kind, body: &self.body, labels: &self.labels }
    }

    /// The labels, or `None` for a model that has none, as one from a device.
    pub(crate) fn labels<T: DeserializeOwned>(&self) -> Result<Option<T>, model::Error> {
        if self.labels.is_empty() {
            return Ok(None);
        }
        postcard::from_bytes(&self.labels).map(Some).map_err(|_| model::Error::Malformed)
    }
}
