//! Why a model cannot be read or written.

use super::{Kind, VERSION};

/// Why a model cannot be read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The first bytes are not those of a model.
    #[error("not a learnlet model")]
    NotAModel,
    /// A later release wrote the model.
    #[error(
        "the model has format version {0}, but this learnlet reads up to {VERSION}: upgrade it"
    )]
    NewerVersion(u16),
    /// The model ends before its header says that it does.
    #[error("the model is damaged: it is cut short")]
    Truncated,
    /// Some bytes have changed since the model was written.
    #[error("the model is damaged: its checksum does not match")]
    Checksum,
    /// The model is of a kind that this release does not know.
    #[error("the model is of unknown kind {0}: upgrade learnlet")]
    UnknownKind(u16),
    /// The model is sound, but of another kind than the caller needs.
    #[error("the model is {found}, not {expected}")]
    WrongKind {
        /// What the caller needs.
        expected: Kind,
        /// What the model holds.
        found: Kind,
    },
    /// The checksum matches, but the body breaks a rule of its kind.
    #[error("the model is damaged: its content is inconsistent")]
    Malformed,
    /// The bytes do not start on a 4-byte boundary.
    #[error("the model's bytes are not aligned to 4")]
    Misaligned,
    /// The buffer or the capacity at hand cannot hold the model.
    #[error("there is no room for the model")]
    NoRoom,
}
