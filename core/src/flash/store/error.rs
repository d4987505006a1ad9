//! Why a store fails.

use crate::model;

/// Why a model cannot be saved or loaded. What was saved before is still there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error<E> {
    /// The driver failed to write or to erase, or it can read none of the pages.
    #[error("the flash failed")]
    Flash(E),
    /// The range is not two or more whole pages, or the flash has no
    /// [`Geometry`](crate::flash::Geometry) that a store can use.
    #[error(
        "the flash range must be two or more whole pages of at least 128 bytes, \
         with writes of at most 256 and reads of at most 64"
    )]
    Range,
    /// The range cannot hold the new model beside the old one.
    #[error("the flash range is too small for two copies of the model")]
    Full,
    /// A model was saved, but every copy has been damaged since. A power cut does not cause this.
    /// Saving still works.
    #[error("every copy of the model in flash is damaged")]
    Corrupted,
    /// The flash did not give back what was written: it is worn out or protected.
    #[error("the flash did not give back what was written")]
    ReadBack,
    /// The model is not sound, or does not fit the buffer.
    #[error(transparent)]
    Model(#[from] model::Error),
}
