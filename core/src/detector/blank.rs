//! Memory for a detector or a group that starts as zeros.

use super::{Config, Detector, Group};

/// Room for a [`Detector`] or a [`Group`] in a `static`.
///
/// A `static` that is not all zeros keeps a copy of its first value in flash, which for a detector
/// is as large as its RAM. This one is all zeros, and is set up in place, without a copy on the stack.
///
/// ```
/// use learnlet_core::detector::{Blank, Config, Detector};
///
/// let mut room = const { Blank::<Detector>::NEW };
/// let detector = room.start(Config::DEFAULT);
/// assert!(!detector.push(512).is_alarm());
/// ```
#[derive(Debug)]
pub struct Blank<T>(T);

impl<const VIEWS: usize, const BINS: usize, const FILTERS: usize>
    Blank<Detector<VIEWS, BINS, FILTERS>>
{
    /// Room for a detector.
    pub const NEW: Self = Self(Detector::ZEROS);

    /// Sets up the same untrained detector as [`Detector::new`].
    pub fn start(&mut self, config: Config) -> &mut Detector<VIEWS, BINS, FILTERS> {
        self.0.reset(config);
        &mut self.0
    }
}

impl<const CHANNELS: usize, const VIEWS: usize, const BINS: usize>
    Blank<Group<CHANNELS, VIEWS, BINS>>
{
    /// Room for a group.
    pub const NEW: Self = Self(Group::ZEROS);

    /// Sets up the same untrained group as [`Group::new`].
    pub fn start(&mut self, config: Config) -> &mut Group<CHANNELS, VIEWS, BINS> {
        self.0.reset(config);
        &mut self.0
    }
}
