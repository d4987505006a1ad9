//! A user's words, made harmless in source code.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::FxHashSet;

/// C99 promises to tell identifiers apart by their first 63 characters.
const LONGEST_NAME: usize = 24;
const LONGEST_REMARK: usize = 2000;

/// What the names in exported source start with: a letter, then letters, digits and `_`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    pub(super) fn upper(&self) -> String {
        self.0.to_ascii_uppercase()
    }

    pub(super) fn lower(&self) -> String {
        self.0.to_ascii_lowercase()
    }
}

impl Default for Name {
    fn default() -> Self {
        Self("learnlet".into())
    }
}

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_sound = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_sound.then(|| Self(text.into())).ok_or("expected a letter, then letters, digits and _")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// For each label a different end of an identifier, in capitals.
pub(super) fn identifiers<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let identify = |(number, label): (usize, &str)| {
        let words = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut name = words.format("_").to_string().to_ascii_uppercase();
        name.truncate(LONGEST_NAME);
        while name.is_empty() || !taken.insert(name.clone()) {
            name = format!("{name}{}{number}", if name.is_empty() { "" } else { "_" });
        }
        name
    };
    labels.enumerate().map(identify).collect()
}

/// Text that stays inside one `//` comment, in both languages. A backslash, or the trigraph that
/// stands for one, would join the next line to it in C.
pub(super) fn remark(text: &str) -> String {
    let harmless = |c: char| c.is_ascii_graphic() && c != '\\' || c == ' ' || c.is_alphanumeric();
    let spelt = text.chars().take(LONGEST_REMARK).map(|c| match harmless(c) {
        true => c.to_string(),
        false => format!("<U+{:04X}>", u32::from(c)),
    });
    spelt.collect::<String>().replace("??", "? ? ").trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_look_alike_get_different_identifiers() {
        let labels = ["a b", "A-B", "a_b_1", "", "3", "温度"];
        assert_eq!(identifiers(labels.into_iter()), ["A_B", "A_B_1", "A_B_1_2", "3", "3_4", "5"]);
    }
}
