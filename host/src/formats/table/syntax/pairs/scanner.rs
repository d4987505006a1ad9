//! Walking along a line, from one named value to the next.

use std::fmt::Write;

use super::Pairs;
use crate::formats::table::cell::stamp::Stamp;
use crate::formats::table::cell::{unit, words};
use crate::formats::table::syntax::prefix::{Prefixed, ahead, is_better_time};

pub(super) const BINDERS: [char; 2] = [':', '='];
const DELIMITERS: [char; 6] = [',', ';', '|', '&', '\t', '\n'];
pub(super) const QUOTES: [char; 2] = ['"', '\''];
const MAX_DEPTH: usize = 32;

pub(super) struct Scanner<'a, 'p> {
    pub rest: &'a str,
    pub pairs: &'p mut Pairs,
    pub has_decimal_commas: bool,
}

impl<'a> Scanner<'a, '_> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn skip_gap(&mut self) {
        self.rest = self.rest.trim_start_matches(|c| c == ' ' || DELIMITERS.contains(&c));
    }

    fn give_up(&mut self) {
        (self.pairs.is_broken, self.rest) = (true, "");
    }

    /// Reads names and values up to the end of the line or, below depth 0, of the braces.
    pub(super) fn members(&mut self, depth: usize) {
        loop {
            self.skip_gap();
            if self.rest.is_empty() || self.rest.starts_with('}') {
                let is_closed = !self.take(self.rest.len().min(1)).is_empty();
                if is_closed != (depth > 0) {
                    self.give_up();
                }
                return;
            }
            if let Some(name) = name_before_quote(self.rest) {
                self.take(name.len());
                self.named(name, depth);
                continue;
            }
            let quoted = self.quoted();
            let Some(label) = quoted.or_else(|| self.label_unless_time()) else { continue };
            self.rest = self.rest.trim_start_matches(' ');
            if self.rest.starts_with('{') {
                self.pairs.note_source(label);
                self.value(depth);
            } else if !self.rest.starts_with(BINDERS) {
                self.pairs.note_unbound(label);
            } else if quoted.is_some() {
                self.pairs.is_object |= depth > 0;
                self.take(1);
                self.named(label, depth);
            } else {
                self.unquoted_member(label, depth);
            }
        }
    }

    /// The words up to the next mark. If that is the colon of a time stamp, they name no value: the
    /// stamp is the line's time, wherever it stands.
    fn label_unless_time(&mut self) -> Option<&'a str> {
        let ends = |c| matches!(c, ':' | '=' | '{' | '}') || DELIMITERS.contains(&c);
        let length = self.rest.find(ends).unwrap_or(self.rest.len());
        let Some((words, Prefixed { time, source, message })) =
            Prefixed::at_stamp(self.rest, length)
        else {
            return Some(self.take(length));
        };
        self.pairs.note_source(words);
        self.pairs.note_source(source);
        if is_better_time(time, &self.pairs.time) {
            time.clone_into(&mut self.pairs.time);
        }
        self.rest = message;
        None
    }

    fn unquoted_member(&mut self, label: &'a str, depth: usize) {
        let is_equals_sign = self.take(1) == "=";
        let is_tight = is_equals_sign && !label.ends_with(' ');
        self.pairs.has_equals_sign |= is_equals_sign;
        let label = label.trim_end();
        // `Air temp: 21` has a name of two words, but `reading temp=21` of one.
        let gap = match is_tight && !label.ends_with([')', ']']) {
            true => label.rfind(' '),
            false => label.as_bytes().windows(2).rposition(|pair| pair == b"  "),
        };
        // What is in brackets before a name belongs to the last value: `Alt: 15 (m) SIV: 9`.
        let remark = label.starts_with(['(', '[']).then(|| label.find(") ").or(label.find("] ")));
        let (before, name) =
            label.split_at(gap.max(remark.flatten().map(|at| at + 1)).unwrap_or(0));
        let name =
            name.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '@'));
        self.pairs.note_source(before);
        let next = ahead(self.rest.trim_start());
        let (word, after) = next.split_at(word_length(next));
        let leads_on = word.contains(BINDERS) && !words::is_address(word)
            || after.trim_start().starts_with(BINDERS)
            || name_before_quote(next).is_some();
        let is_source = !is_tight && leads_on && word.starts_with(char::is_alphabetic)
            || depth == 0 && self.pairs.items.is_empty() && next.starts_with('{');
        if is_source || !name.contains(char::is_alphabetic) && name != "@" {
            self.pairs.note_source(name);
        } else if name.contains('/') && words::is_source_file(name) {
            // The number of a line, as in `src/main.rs:42`, is no reading.
            self.rest = self.rest[word_length(self.rest)..].trim_start_matches(')');
        } else {
            self.named(name, depth);
        }
    }

    fn named(&mut self, name: &str, depth: usize) {
        let outer = self.pairs.path.len();
        self.pairs.path.extend([if outer == 0 { "" } else { "." }, name]);
        if self.value(depth) && depth == 0 {
            self.later_numbers();
        }
        self.pairs.path.truncate(outer);
    }

    /// Reads a value for the present path. Returns whether it was a bare number.
    pub(super) fn value(&mut self, depth: usize) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        if depth > MAX_DEPTH {
            self.give_up();
        } else if let Some(rest) = self.rest.strip_prefix('{') {
            self.rest = rest;
            self.members(depth + 1);
        } else if self.rest.starts_with(['[', '(']) {
            self.list(depth + 1);
        } else if let Some(text) = self.quoted() {
            let unescape = || serde_json::from_str::<String>(&format!("\"{text}\"")).ok();
            let unescaped = text.contains('\\').then(unescape).flatten();
            self.pairs.push_text(unescaped.as_deref().unwrap_or(text), depth);
        } else if let Some((_, after)) = Stamp::leading(self.rest) {
            let stamp = self.take(self.rest.len() - after.len());
            self.pairs.push(stamp);
        } else {
            return self.bare_value(depth);
        }
        false
    }

    fn bare_value(&mut self, depth: usize) -> bool {
        let text = self.rest;
        let mut length = word_length(text);
        let (word, is_number) = (&text[..length], starts_number(text));
        if !is_number && !word.is_empty() && text[length..].trim_start().starts_with('{') {
            // The name of a type, as in `accel: Vector { x: 1 }`.
            self.take(length);
            return self.value(depth);
        }
        if is_number && let Some((before, _)) = word.split_once(BINDERS) {
            // The start of another line has run into this number, unless it is an address.
            self.pairs.is_broken |= !before.bytes().all(|byte| byte.is_ascii_hexdigit());
        }
        if is_number && self.has_decimal_commas && depth == 0 && !word.contains('.') {
            length += fraction_length(&text[length..]);
        }
        if let Some(next) = text[length..].strip_prefix(' ') {
            let (word, after) = next.split_at(word_length(next));
            let is_name = word.contains(BINDERS) || after.trim_start().starts_with(BINDERS);
            if word != "-" && !is_name && unit::is_known(word) {
                length += 1 + word.len();
            }
        }
        let value = self.take(length);
        self.pairs.push(value);
        is_number
    }

    fn later_numbers(&mut self) {
        let name = self.pairs.path.len();
        for place in 2.. {
            self.skip_gap();
            // A target or a limit follows a slash: `T:209.7 /210.0`.
            let next = self.rest.strip_prefix('/').map_or(self.rest, str::trim_start);
            let word = &next[..word_length(next)];
            if !starts_number(word) || word.contains(BINDERS) || Stamp::leading(next).is_some() {
                return;
            }
            self.rest = next;
            self.pairs.path.truncate(name);
            let _ = write!(self.pairs.path, " {place}");
            self.bare_value(0);
        }
    }

    fn list(&mut self, depth: usize) {
        let (close, name) = (if self.take(1) == "[" { ']' } else { ')' }, self.pairs.path.len());
        for place in 0.. {
            self.skip_gap();
            self.pairs.path.truncate(name);
            if let Some(rest) = self.rest.strip_prefix(close) {
                self.rest = rest;
                return;
            }
            let _ = write!(self.pairs.path, "[{place}]");
            let before = self.rest.len();
            self.value(depth);
            if self.rest.len() == before {
                return self.give_up();
            }
        }
    }

    /// What stands between the quotes that come next, if they close.
    fn quoted(&mut self) -> Option<&'a str> {
        let length = quoted_length(self.rest)?;
        Some(&self.take(length)[1..length - 1])
    }

    /// Reads a line that has each value in brackets behind its name: `R[512] IR[608]`.
    pub(super) fn bracketed_members(&mut self, open: char) {
        while let Some(length) = self.rest.find(open) {
            let name = self.take(length).trim();
            // In `temp 21 (70)`, the brackets only repeat a reading.
            if name.is_empty() || name.rsplit(' ').any(starts_number) {
                return self.give_up();
            }
            let count = self.pairs.items.len();
            self.named(name, 1);
            if self.pairs.items.len() == count + 1 && self.pairs.name(count).ends_with("[0]") {
                self.pairs.items[count].name.end -= "[0]".len();
            }
            self.skip_gap();
        }
    }
}

/// The length of the quotation that a text starts with, with both its quotes.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    let mut is_escaped = false;
    let inner = text[1..].find(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })?;
    Some(inner + 2)
}

/// The name that a text starts with, if only a quoted value follows it: `topic 'hall', …`.
fn name_before_quote(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic())?);
    let value = rest.strip_prefix(' ')?;
    let after = &value[quoted_length(value)?..];
    (after.is_empty() || after.starts_with(DELIMITERS)).then_some(name)
}

fn word_length(text: &str) -> usize {
    let ends = |c| matches!(c, ' ' | '{' | '}' | ']' | ')') || DELIMITERS.contains(&c);
    text.find(ends).unwrap_or(text.len())
}

pub(super) fn starts_number(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '.', '−']).starts_with(|c: char| c.is_ascii_digit())
}

/// The length of the `,5` that follows `21`. In `21,5,7` the commas separate.
fn fraction_length(text: &str) -> usize {
    let Some(digits) =
        text.strip_prefix(',').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    else {
        return 0;
    };
    let (word, after) = digits.split_at(word_length(digits));
    let goes_on = after.strip_prefix(',').is_some_and(starts_number);
    if goes_on || word.contains(BINDERS) { 0 } else { 1 + word.len() }
}
