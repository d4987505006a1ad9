//! Finding a model in a dump of flash, of which neither the range nor the geometry is known.

use super::record::{MAGIC, Record, VERSION_1_BYTES};
use crate::model::{Error, checksum};

/// How many damaged copies are passed over. The bound keeps the time linear in the size of any file.
const ATTEMPTS: usize = 16;

/// Finds the newest whole model in a dump of flash, and copies it to `buffer`.
pub fn recover<'b>(dump: &[u8], buffer: &'b mut [u32]) -> Result<&'b [u32], Error> {
    let mut ceiling = None;
    for _ in 0..ATTEMPTS {
        let mut best = None;
        each_record(dump, |record, _| {
            best = best.max(record.rank().filter(|&rank| ceiling.is_none_or(|top| rank < top)));
        })?;
        let Some(rank) = best else { break };
        ceiling = best;
        let words = rank.stamp.words as usize;
        if words > dump.len() / 4 {
            continue;
        }
        let model = buffer.get_mut(..words).ok_or(Error::NoRoom)?;
        each_record(dump, |record, payload| {
            if record.stamp == rank.stamp {
                let slots = model.iter_mut().skip(record.first as usize);
                let words = payload.as_chunks().0.iter().take(record.count as usize);
                slots.zip(words).for_each(|(slot, &word)| *slot = u32::from_le_bytes(word));
            }
        })?;
        if ends_in_its_checksum(model) {
            return buffer.get(..words).ok_or(Error::NoRoom);
        }
    }
    Err(if ceiling.is_some() { Error::Checksum } else { Error::NotAModel })
}

/// Shows `visit` each sound record, with the bytes after its header.
fn each_record(mut dump: &[u8], mut visit: impl FnMut(Record, &[u8])) -> Result<(), Error> {
    while !dump.is_empty() {
        let record = match (Record::read(dump)?, version_of_fixed_record(dump)) {
            (_, Some(version @ 2..)) => return Err(Error::NewerVersion(version)),
            (record, version) => record.filter(|it| !it.is_version_1() || version.is_some()),
        };
        if let Some(record) = record {
            visit(record, dump.get(record.payload_offset() as usize..).unwrap_or_default());
        }
        dump = dump.get(record.map_or(1, |it| it.bytes() as usize)..).unwrap_or_default();
    }
    Ok(())
}

/// The version of the record at the start of `bytes`, if it is sound in the shape of version 1.
fn version_of_fixed_record(bytes: &[u8]) -> Option<u16> {
    const BYTES: usize = VERSION_1_BYTES as usize;
    let bytes = bytes.first_chunk::<BYTES>().filter(|bytes| bytes.starts_with(&MAGIC))?;
    let words: [u32; BYTES / 4] = bytemuck::must_cast(*bytes);
    ends_in_its_checksum(&words).then_some(words[1] as u16)
}

fn ends_in_its_checksum(words: &[u32]) -> bool {
    words.split_last().is_some_and(|(&last, rest)| last == checksum(rest))
}
