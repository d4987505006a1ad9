//! What a model says of itself, and what is drawn from it.

use std::fmt::{self, Display};

use serde::Serialize;

use super::export::Footprint;

/// A model for people, through `Display`, and for programs, through `Serialize`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// What the model holds, in lines of text.
    #[serde(skip)]
    pub text: String,
    /// Whether the text ends by counting edges that are too many to list.
    #[serde(skip)]
    pub is_abridged: bool,
    /// The same as a JSON object, whose keys depend on the kind.
    #[serde(flatten)]
    pub json: serde_json::Value,
    /// What it takes on a device; `None` if only a host can run it.
    #[serde(flatten)]
    pub footprint: Option<Footprint>,
}

impl Description {
    pub(super) fn new(text: String, json: serde_json::Value) -> Self {
        Self { text, is_abridged: false, json, footprint: None }
    }

    pub(super) fn of(report: &(impl Serialize + Display)) -> Self {
        Self::new(report.to_string(), serde_json::json!(report))
    }
}

impl Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        let Some(Footprint { flash_bytes, ram_bytes, code_bytes }) = self.footprint else {
            return writeln!(f, "This model runs on a host only.");
        };
        let code = code_bytes.div_ceil(1024);
        writeln!(
            f,
            "On a device: {flash_bytes} B of flash, {ram_bytes} B of RAM, and up to {code} KiB of code."
        )
    }
}

/// Rows or traces that a model accepts. They print as a file that the model can check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Samples {
    /// The line of column names, if the samples are rows of a table that has them.
    pub header: Option<String>,
    /// A line for each row or trace.
    #[serde(rename = "samples")]
    pub lines: Vec<String>,
}

impl Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.iter().chain(&self.lines).try_for_each(|line| writeln!(f, "{line}"))
    }
}
