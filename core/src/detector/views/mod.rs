//! The views: each turns readings into a stream of integers, and knows nothing of learning.
//!
//! - [`list`] names them, and gives each its policy.
//! - [`Filters`] holds the plain views, and the cascade that makes the octaves.
//! - An [`Octave`] holds the views of one fast octave, around its [`predictor`].
//! - All work in a [`FineUnit`].

mod cascade;
mod filters;
pub(super) mod list;
mod octave;
mod predictor;
mod unit;

pub(super) use cascade::Cascade;
pub(super) use filters::{Filters, Mean};
pub use list::Views;
pub(super) use list::{Family, View};
pub(super) use octave::Octave;
pub use octave::{LOG_ONE, SURPRISE_ONE};
pub use unit::FineUnit;
