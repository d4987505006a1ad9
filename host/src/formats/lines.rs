//! Whole lines from bytes that come in pieces, whether they end in LF, CR or both.

use memchr::{memchr2, memrchr2};

/// The byte that starts a colour code.
pub(super) const ESCAPE: u8 = 0x1B;

/// Joins the pieces of a stream into lines that each end in `\n`.
#[derive(Default)]
pub(super) struct Joiner {
    /// The start of a line whose end has not arrived.
    pub(super) partial: Vec<u8>,
    /// Whether the last piece ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
}

impl Joiner {
    /// Adds to `lines` those that `piece` completes.
    pub(super) fn push(&mut self, mut piece: &[u8], lines: &mut Vec<u8>) {
        if self.after_return {
            piece = piece.strip_prefix(b"\n").unwrap_or(piece);
        }
        self.after_return = piece.ends_with(b"\r");
        let (whole, rest) = piece.split_at(memrchr2(b'\n', b'\r', piece).map_or(0, |end| end + 1));
        if !whole.is_empty() {
            lines.append(&mut self.partial);
            append_with_line_feeds(whole, lines);
        }
        self.partial.extend_from_slice(rest);
    }

    /// The piece to push at the end of the stream, so that a last line needs no ending.
    pub(super) fn last_piece(&self) -> &'static [u8] {
        if self.partial.is_empty() { b"" } else { b"\n" }
    }
}

/// The number of bytes of `piece` that belong to the line before it.
pub(super) fn first_end(piece: &[u8]) -> usize {
    memchr2(b'\n', b'\r', piece).unwrap_or(piece.len())
}

/// Removes the codes with which a logger colours or clears its line.
pub(super) fn remove_colours(bytes: &mut Vec<u8>) {
    let Some(first) = memchr::memchr(ESCAPE, bytes) else { return };
    for piece in bytes.split_off(first).split(|&byte| byte == ESCAPE).skip(1) {
        let settings =
            piece.iter().skip(1).take_while(|&&b| b.is_ascii_digit() || b == b';').count();
        match (piece.first(), piece.get(1 + settings)) {
            (Some(b'['), Some(b'm' | b'K')) => bytes.extend(&piece[2 + settings..]),
            _ => bytes.extend([ESCAPE].iter().chain(piece)),
        }
    }
}

fn append_with_line_feeds(bytes: &[u8], to: &mut Vec<u8>) {
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', bytes) {
        to.extend_from_slice(&bytes[start..at]);
        if bytes.get(at + 1) != Some(&b'\n') {
            to.push(b'\n');
        }
        start = at + 1;
    }
    to.extend_from_slice(&bytes[start..]);
}
