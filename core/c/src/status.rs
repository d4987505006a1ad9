//! What every function returns.

use learnlet_core::storage::Full;
use learnlet_core::{flash, model};

/// LEARNLET_OK, or one of the negative LEARNLET_ERROR values.
pub type Status = i32;

/// The call succeeded.
pub const LEARNLET_OK: Status = 0;
/// A pointer is null, or is not aligned for its type.
pub const LEARNLET_ERROR_POINTER: Status = -1;
/// The handle has not been set up.
pub const LEARNLET_ERROR_HANDLE: Status = -2;
/// There is no such channel, view, symbol or number of bins, or a size of the flash is unusable.
pub const LEARNLET_ERROR_ARGUMENT: Status = -3;
/// The memory, the buffer or the range of flash is too short.
pub const LEARNLET_ERROR_NO_ROOM: Status = -4;
/// The words are not a model. Erased flash gives this.
pub const LEARNLET_ERROR_NOT_A_MODEL: Status = -5;
/// A later release of learnlet wrote the model.
pub const LEARNLET_ERROR_NEWER_VERSION: Status = -6;
/// The model is cut short, fails its checksum, or is inconsistent.
pub const LEARNLET_ERROR_DAMAGED: Status = -7;
/// The model is of another kind than the function runs.
pub const LEARNLET_ERROR_WRONG_KIND: Status = -8;
/// A callback of the flash failed, or the flash did not give back what was written.
pub const LEARNLET_ERROR_FLASH: Status = -9;

/// A negative status. It is a whole word, so that passing it on costs nothing.
pub(crate) struct Failure(pub Status);

impl From<model::Error> for Failure {
    fn from(error: model::Error) -> Self {
        use model::Error::*;
        Self(match error {
            Misaligned => LEARNLET_ERROR_POINTER,
            NoRoom => LEARNLET_ERROR_NO_ROOM,
            NotAModel => LEARNLET_ERROR_NOT_A_MODEL,
            NewerVersion(_) | UnknownKind(_) => LEARNLET_ERROR_NEWER_VERSION,
            Truncated | Checksum | Malformed => LEARNLET_ERROR_DAMAGED,
            WrongKind { .. } => LEARNLET_ERROR_WRONG_KIND,
        })
    }
}

impl<E> From<flash::Error<E>> for Failure {
    fn from(error: flash::Error<E>) -> Self {
        use flash::Error::*;
        Self(match error {
            Flash(_) | ReadBack => LEARNLET_ERROR_FLASH,
            Range => LEARNLET_ERROR_ARGUMENT,
            Full => LEARNLET_ERROR_NO_ROOM,
            Corrupted => LEARNLET_ERROR_DAMAGED,
            Model(error) => return error.into(),
        })
    }
}

impl From<Full> for Failure {
    fn from(_: Full) -> Self {
        Self(LEARNLET_ERROR_NO_ROOM)
    }
}

/// Runs a function's body, in which `?` leaves with a status.
#[inline(always)]
pub(crate) fn status(body: impl FnOnce() -> Result<(), Failure>) -> Status {
    body().map_or_else(|Failure(status)| status, |()| LEARNLET_OK)
}
