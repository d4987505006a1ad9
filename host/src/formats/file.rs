//! Opening inputs and replacing outputs.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::stream;

/// Why a file cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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
    /// An output is also an input.
    #[error("{} would be overwritten, but it is an input ({input}); write to another file", path.display())]
    OutputIsInput {
        /// The output.
        path: PathBuf,
        /// The input, as [`name`] gives it.
        input: String,
    },
    /// Two outputs are one file.
    #[error("{} and {} are the same file; give each output its own", first.display(), second.display())]
    SameOutput {
        /// One output.
        first: PathBuf,
        /// The other.
        second: PathBuf,
    },
}

impl Error {
    /// The error for a failed read of `path`.
    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        Self::Read { name: name(path), cause }
    }
}

/// What messages call an input.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    open_bytes(path).map_err(|cause| Error::read(path, cause))
}

pub(super) fn open_bytes(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Whether reading an input never waits for a writer. That holds for one that is not there, too.
pub(super) fn is_regular(path: &Path) -> bool {
    if path == "-" {
        return Handle::stdin().and_then(|it| it.as_file().metadata()).is_ok_and(|it| it.is_file());
    }
    !is_special(path)
}

/// Whether a path leads to a pipe or a device.
pub(crate) fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Opens text as UTF-8, and unpacks it if it is gzip. A byte-order mark is dropped, and UTF-16 that
/// has one is converted.
pub(crate) fn open_text(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    stream::text(open(path)?).map_err(|cause| Error::read(path, cause))
}

/// Reads all the bytes of an input, up to `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_to_end(open(path)?, path, limit)
}

/// Reads all the text of an input, up to `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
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
    if is_special(path) {
        // A pipe or a device must be written to, not replaced.
        return fs::write(path, content);
    }
    let path = resolve(path)?;
    let mut new = draft(&path)?;
    new.write_all(content)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// An empty file that can take the place of a [resolved](resolve) one.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(ErrorKind::IsADirectory.into());
    }
    // `create_new` gives the usual permissions, where a temporary file's would be private.
    let new = tempfile::Builder::new().make_in(folder(path), |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(new)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// The one spelling of a file that may not be there yet. A link stays, and leads to the file.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match (fs::canonicalize(&path), fs::read_link(&path)) {
            (Ok(resolved), _) => return Ok(resolved),
            (_, Ok(target)) => path = folder(&path).join(target),
            (Err(error), _) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(ErrorKind::IsADirectory.into());
            }
            (Err(error), _) => {
                return Ok(fs::canonicalize(folder(&path))?.join(path.file_name().ok_or(error)?));
            }
        }
    }
    Err(io::Error::other("there are too many links"))
}

/// Makes sure, before any work is done, that each output can be written, and that none is an input
/// or another output under any spelling of its path. `-` as an input is standard input.
pub fn check_outputs<'p>(
    inputs: impl IntoIterator<Item = &'p Path>,
    outputs: impl IntoIterator<Item = &'p Path>,
) -> Result<(), Error> {
    // Opening a pipe would wait, and nothing in a pipe or a device is lost by writing to it.
    let handle = |path: &Path| Handle::from_path(Some(path).filter(|path| !is_special(path))?).ok();
    let open = |path: &'p Path| {
        Some((path, if path == "-" { Handle::stdin().ok() } else { handle(path) }?))
    };
    let inputs: Vec<_> = inputs.into_iter().filter_map(open).collect();
    let mut earlier: Vec<(&Path, PathBuf, Option<Handle>)> = Vec::new();
    for path in outputs.into_iter().filter(|path| !is_special(path)) {
        let unwritable = |cause| Error::Write { path: path.into(), cause };
        let (resolved, own) = (resolve(path).map_err(unwritable)?, handle(path));
        if let Some((input, _)) = inputs.iter().find(|(_, input)| Some(input) == own.as_ref()) {
            return Err(Error::OutputIsInput { path: path.into(), input: name(input) });
        }
        // Windows and macOS take names in any letter case for the same.
        let is_same = |other: &PathBuf| match cfg!(any(windows, target_os = "macos")) {
            true => other.as_os_str().eq_ignore_ascii_case(&resolved),
            false => *other == resolved,
        };
        if let Some((first, ..)) = earlier
            .iter()
            .find(|(_, other, handle)| is_same(other) || own.is_some() && *handle == own)
        {
            return Err(Error::SameOutput { first: first.into(), second: path.into() });
        }
        if own.is_some() && own == Handle::stdout().ok() {
            return Err(Error::SameOutput { first: "standard output".into(), second: path.into() });
        }
        draft(&resolved).map_err(unwritable)?;
        earlier.push((path, resolved, own));
    }
    Ok(())
}
