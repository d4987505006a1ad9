//! Status words, of any length.

use learnlet_core::bits::WORD_BITS;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// How a column writes its words. The order of the variants is part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Notation {
    /// `0x1F`
    Hex,
    /// `0b11111`
    Binary,
    /// `001F`
    BareHex,
    /// `00011111`
    BareBinary,
    /// `31`
    Decimal,
}

/// A word that has been read.
pub(super) struct Word {
    /// Its bits, from the lowest.
    pub value: SmallVec<[u32; 4]>,
    /// The number of bits that its digits stand for, leading zeros included.
    pub written_bits: usize,
}

impl Word {
    /// The number of bits up to the highest that is set.
    pub(super) fn used_bits(&self) -> usize {
        let top = self.value.iter().enumerate().rfind(|&(_, &word)| word != 0);
        top.map_or(0, |(index, word)| index * WORD_BITS + word.ilog2() as usize + 1)
    }

    /// Reads digits of `digit_bits` bits each, with any `_` between them.
    fn from_digits(digits: &str, digit_bits: usize) -> Option<Self> {
        let mut word = Self { value: SmallVec::new(), written_bits: 0 };
        let mut last = 0;
        for digit in digits.bytes().rev().filter(|&digit| digit != b'_') {
            last |= char::from(digit).to_digit(1 << digit_bits)? << (word.written_bits % WORD_BITS);
            word.written_bits += digit_bits;
            if word.written_bits.is_multiple_of(WORD_BITS) {
                word.value.push(std::mem::take(&mut last));
            }
        }
        word.value.push(last);
        (word.written_bits > 0).then_some(word)
    }
}

impl Notation {
    /// The notation that a cell's prefix announces.
    pub(super) fn announced(cell: &str) -> Option<Self> {
        match cell.as_bytes() {
            [b'0', b'x' | b'X', _, ..] => Some(Self::Hex),
            [b'0', b'b' | b'B', b'0' | b'1', ..] => Some(Self::Binary),
            _ => None,
        }
    }

    /// Reads a cell. One with a prefix is understood in any column.
    pub(super) fn parse(self, cell: &str) -> Option<Word> {
        match (Self::announced(cell), self) {
            (Some(Self::Hex), _) => Word::from_digits(&cell[2..], 4),
            // `0b10` is four hexadecimal digits too.
            (_, Self::BareHex) => Word::from_digits(cell, 4),
            (Some(_), _) => Word::from_digits(&cell[2..], 1),
            (None, Self::BareBinary) => Word::from_digits(cell, 1),
            (None, Self::Decimal) => cell.parse::<u64>().ok().map(|number| Word {
                value: [number as u32, (number >> 32) as u32].into_iter().collect(),
                written_bits: number.checked_ilog2().map_or(1, |top| top as usize + 1),
            }),
            // C's `%#x` writes zero with no prefix.
            (None, _) => Word::from_digits(cell, 1).filter(|_| cell == "0"),
        }
    }

    /// Writes a word of `bits` bits.
    pub(super) fn write(self, value: &[u32], bits: usize) -> String {
        let (number, digits) = (BigUint::from_slice(value), bits.div_ceil(4));
        match self {
            Self::Hex => format!("0x{number:0digits$X}"),
            Self::Binary => format!("0b{number:0bits$b}"),
            Self::BareHex => format!("{number:0digits$X}"),
            Self::BareBinary => format!("{number:0bits$b}"),
            Self::Decimal => number.to_string(),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Hex | Self::BareHex => "hexadecimal",
            Self::Binary | Self::BareBinary => "binary",
            Self::Decimal => "decimal",
        }
    }
}
