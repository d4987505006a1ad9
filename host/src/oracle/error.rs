//! Parameters that no oracle can work with.

/// A parameter that is out of its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {value}, but must be {range}")]
#[non_exhaustive]
pub struct Error {
    name: &'static str,
    value: f64,
    range: &'static str,
}

impl Error {
    pub(crate) fn unless(
        in_range: bool,
        name: &'static str,
        value: f64,
        range: &'static str,
    ) -> Result<f64, Self> {
        if in_range { Ok(value) } else { Err(Self { name, value, range }) }
    }

    pub(crate) fn unless_fraction(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::unless(0.0 < value && value < 1.0, name, value, "above 0 and below 1")
    }
}
