//! The words and numbers of a line that no mark binds together: sources, headings and `RSSI -60`.

use super::Pairs;
use super::scanner::starts_number;

impl Pairs {
    /// Notes words that name no value. Before the first value, they say where it comes from.
    pub(super) fn note_source(&mut self, words: &str) {
        let words = words.trim();
        let has_letters = words.contains(char::is_alphabetic);
        if !self.items.is_empty() {
            self.note_loose(words);
        } else if has_letters {
            words.clone_into(&mut self.source);
        }
        if has_letters {
            self.precede(words);
        }
    }

    /// Notes a cell without a name. A single word may be a source, as in `hall | temp=21`.
    pub(super) fn note_unbound(&mut self, cell: &str) {
        let cell = cell.trim_end();
        if cell.starts_with(char::is_alphabetic) && !cell.contains(' ') {
            self.note_source(cell);
        } else {
            self.note_loose(cell);
            self.precede(cell);
        }
    }

    /// Notes the numbers that no mark binds to a name. The word before one names it if a reading has
    /// come just before, or if it is such as `RSSI`. Any other is part of a message.
    fn note_loose(&mut self, words: &str) {
        let last = self.items.len().checked_sub(1);
        let mut previous = "";
        for word in words.split(' ').map(|word| word.trim_matches(['(', ')'])) {
            let name = std::mem::replace(&mut previous, word);
            if !starts_number(word) {
                continue;
            }
            // In `Fan 1 rpm=900 Fan 2 rpm=950`, the word starts a heading.
            let is_name =
                name.chars().all(char::is_alphabetic) && !self.first_heading().starts_with(name);
            match last.filter(|_| is_name) {
                Some(_) if !name.contains(char::is_lowercase) => self.push_as(name.into(), word),
                // A word such as `of` may come several times in a line.
                Some(last) if starts_number(self.value(last)) => {
                    self.push_as([self.name(last), name].join(" "), word);
                }
                _ => self.loose_numbers += 1,
            }
        }
    }

    /// The words before the first name.
    fn first_heading(&self) -> &str {
        self.items.first().map_or("", |item| &self.text[item.before.clone()])
    }

    /// Notes the words that stand before the next name.
    fn precede(&mut self, words: &str) {
        self.text.truncate(self.end());
        self.text.push_str(words);
    }

    fn push_as(&mut self, name: String, value: &str) {
        let path = std::mem::replace(&mut self.path, name);
        self.push(value);
        self.path = path;
    }
}
