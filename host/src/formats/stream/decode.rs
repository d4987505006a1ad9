//! From the bytes of a file to text, by what its first bytes say that it is.

use std::io::{self, Cursor, Read};
use std::sync::atomic::Ordering::Relaxed;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::Status;
use super::records::{self, Records};
use super::wav::Wav;

type Bytes = Box<dyn Read + Send>;

const GZIP: &[u8] = b"\x1F\x8B";
const RIFF: &[u8] = b"RIFF";
/// Formats for measurements, which the `infer` crate does not know.
const MEASUREMENTS: [(&[u8], &str); 8] = [
    (b"PAR1", "Parquet"),
    (b"ARROW1", "Arrow"),
    (b"\x89HDF", "HDF5"),
    (b"\x93NUMPY", "NumPy"),
    (b"MATLAB ", "MATLAB"),
    (b"TDSm", "TDMS"),
    (b"MDF     ", "MDF"),
    (b"\xD4\xC3\xB2\xA1", "pcap"),
];

/// Text as UTF-8, unpacked if it is gzip. A byte-order mark is dropped, and UTF-16 that has one is
/// converted.
pub(crate) fn text(bytes: Bytes) -> io::Result<Bytes> {
    let (start, bytes) = unpacked(bytes)?;
    as_utf8(&start, bytes)
}

/// As [`text`], but a WAV file becomes a table of its samples, and a JSON array one of its records.
pub(crate) fn table(bytes: Bytes, status: &Status) -> io::Result<Bytes> {
    let (start, bytes) = unpacked(bytes)?;
    if records::is_array(&start) {
        return Ok(Box::new(Records::new(bytes)));
    } else if !infer::audio::is_wav(&start) {
        return as_utf8(&start, bytes);
    }
    let wav = Wav::new(bytes)?;
    status.sample_rate.store(wav.sample_rate(), Relaxed);
    Ok(Box::new(wav))
}

fn as_utf8(start: &[u8], bytes: Bytes) -> io::Result<Bytes> {
    if let Some(format) = binary_format(start) {
        let problem = format!("it is in the {format} format, which is not text; save it as CSV");
        return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
    }
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

/// The first of the unpacked bytes, and all of them.
fn unpacked(bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    match peek(bytes)? {
        (start, bytes) if start.starts_with(GZIP) => peek(Box::new(MultiGzDecoder::new(bytes))),
        plain => Ok(plain),
    }
}

/// The bytes that are at hand, and all the bytes. It waits for more only within a format's mark.
fn peek(mut bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let (mut start, mut length) = (vec![0; 8192], 0);
    loop {
        let more = bytes.read(&mut start[length..])?;
        length += more;
        let is_cut = |mark: &[u8], whole| {
            length < whole && mark.starts_with(&start[..length.min(mark.len())])
        };
        if more == 0 || !is_cut(GZIP, GZIP.len()) && !is_cut(RIFF, 12) {
            break;
        }
    }
    start.truncate(length);
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// The name of the binary format that starts with these bytes, if it is a known one.
fn binary_format(start: &[u8]) -> Option<String> {
    // Some marks are two letters, which a header may start with too, or two bytes of line noise.
    let is_control = |byte: &&u8| **byte < b'\t' || (0x0E..0x1B).contains(*byte);
    let is_binary = 32 * start.iter().filter(is_control).count() > start.len();
    let is_utf16 = start.starts_with(b"\xFF\xFE") || start.starts_with(b"\xFE\xFF");
    let own = MEASUREMENTS.iter().find(|(mark, _)| start.starts_with(mark));
    match own.filter(|_| start.contains(&0)) {
        Some((_, name)) => Some((*name).into()),
        None if is_binary && !is_utf16 || infer::archive::is_pdf(start) => {
            Some(infer::get(start)?.extension().to_uppercase())
        }
        None => None,
    }
}
