//! Why a graph cannot be read.

use std::fmt;
use std::path::Path;

use super::MAX_DRAWN;
use crate::formats::file;

/// A place in a text. Lines and columns count from 1; what no text gave has the default, 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column, in characters.
    pub column: u32,
}

impl Position {
    /// The error for something wrong at this place.
    pub fn error(self, cause: impl fmt::Display) -> Error {
        Error::At { position: self, cause: cause.to_string() }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Why a graph cannot be read or drawn.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file itself failed.
    #[error(transparent)]
    File(#[from] file::Error),
    /// The text is malformed, or describes no automaton of the kind wanted.
    #[error("{position}: {cause}")]
    At {
        /// Where.
        position: Position,
        /// What is wrong there.
        cause: String,
    },
    /// No node is marked as the start.
    #[error("no start state is marked: add an edge such as `__start -> s0`")]
    NoStart,
    /// The picture would have this many nodes and edges.
    #[error(
        "the diagram has {0} nodes and edges, but at most {MAX_DRAWN} are drawn: export it as DOT"
    )]
    TooLargeToDraw(usize),
    /// Another error, with the name of its file.
    #[error("{name}: {cause}")]
    InFile {
        /// The file.
        name: String,
        /// What is wrong in it.
        cause: Box<Error>,
    },
}

impl Error {
    /// Names the file in the message, unless it has a name already.
    pub fn in_file(self, path: &Path) -> Self {
        match self {
            Self::File(_) | Self::InFile { .. } => self,
            _ => Self::InFile { name: file::name(path), cause: Box::new(self) },
        }
    }
}
