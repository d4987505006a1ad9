//! Opening inputs and replacing outputs.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Why a file cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Reading failed.
    #[error("cannot read {name}: {cause}")]
    Read {
        /// The input, as [`name`] gives it.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The input is longer than its reader allows.
    #[error("{name} is larger than the limit of {} MiB", limit >> 20)]
    TooLarge {
        /// The input, as [`name`] gives it.
        name: String,
        /// The limit, in bytes.
        limit: u64,
    },
    /// Writing failed. What stood at the path is unchanged.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The output.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    /// The error for a failed read of `path`.
    pub fn read(path: &Path, cause: io::Error) -> Self {
        Self::Read { name: name(path), cause }
    }
}

/// What messages call an input.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|cause| Error::read(path, cause))?))
}

/// Opens text as UTF-8. A byte-order mark is dropped, and UTF-16 that has one is converted.
pub fn open_text(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.utf8_passthru(true).strip_bom(true).build(open(path)?)))
}

/// Reads all the bytes of an input, up to `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_to_end(open(path)?, path, limit)
}

/// Reads all the text of an input, up to `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    String::from_utf8(read_to_end(open_text(path)?, path, limit)?)
        .map_err(|cause| Error::read(path, io::Error::other(format!("{cause}; save it as UTF-8"))))
}

fn read_to_end(input: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| Error::read(path, cause))?;
    if bytes.len() as u64 > limit {
        return Err(Error::TooLarge { name: name(path), limit });
    }
    Ok(bytes)
}

/// Writes a file atomically: whatever happens, it holds its old content or all of the new.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    rename_over(path, content.as_ref()).map_err(|cause| Error::Write { path: path.into(), cause })
}

fn rename_over(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must be written to, not replaced.
        return fs::write(path, content);
    }
    // A link stays, and the file behind it changes.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    // `create_new` gives the usual permissions, where a temporary file's would be private.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(content)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}
