//! Names that mean another reading under each heading, as `Y` does in `Accel X: 1, Y: 2` and
//! `Gyro X: 3, Y: 4`.
//!
//! A heading stands before the first name of a line, and wherever that name comes again. One that has a
//! line of its own is called a title.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_NAME_BYTES, Pairs};
use crate::formats::table::Kind;
use crate::formats::table::cell::words;
use crate::formats::table::layout::sensors::take_turns;
use crate::formats::table::syntax::names::RECURRENCES;
use crate::formats::table::syntax::prefix::{Prefixed, is_count};

/// A line's words if it is a [`message`], and its values.
type Line<'l> = (Option<&'l str>, &'l Pairs);

/// One time that a name has come.
struct Use<'l> {
    name: &'l str,
    heading: &'l str,
    title: &'l str,
    /// Whether the heading is just its line's source.
    is_source: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Headings {
    /// The names that are read with their heading before them.
    shared: FxHashSet<String>,
    titles: FxHashSet<String>,
    /// The latest of those.
    title: String,
}

impl Headings {
    pub(crate) fn find(lines: &[&str], scanned: &[Pairs]) -> Self {
        let lines = lines.iter().zip(scanned).filter(|(_, pairs)| !pairs.is_object);
        let lines = lines.map(|(line, pairs)| (message(line, pairs), pairs)).collect_vec();
        let titles = titles(&lines);
        let (mut uses, mut title) = (Vec::new(), "");
        for &(message, pairs) in &lines {
            if let Some(next) = message.filter(|&it| titles.contains(it)) {
                title = next;
                continue;
            }
            let source = as_heading(&pairs.source);
            uses.extend(pairs.headed(title).map(|(heading, name)| Use {
                name,
                heading,
                title,
                is_source: source == Some(heading),
            }));
        }
        let shared = shared(&uses, (lines.len() / 8).clamp(2, RECURRENCES as usize));
        // Reading starts at the first row, which is below its title.
        let title =
            uses.iter().find(|it| shared.contains(it.name)).map_or("", |it| it.title).into();
        Self { shared, titles, title }
    }

    /// Puts their headings before the shared names of the next line. Returns whether it is a title,
    /// which is left with no values.
    #[inline]
    pub(crate) fn apply(&mut self, line: &str, pairs: &mut Pairs) -> bool {
        if self.shared.is_empty() {
            return false;
        }
        if let Some(title) = message(line, pairs).filter(|&it| self.titles.contains(it)) {
            title.clone_into(&mut self.title);
            pairs.items.clear();
            return true;
        }
        let whole = |(place, (heading, name)): (usize, (&str, &str))| {
            (self.shared.contains(name) && !heading.is_empty())
                .then(|| (place, [heading, name].join(" ")))
        };
        for (place, name) in pairs.headed(&self.title).enumerate().filter_map(whole).collect_vec() {
            pairs.rename(place, &name);
        }
        false
    }
}

/// The names that have several headings, each at `least` so often. Mere sources are told apart as
/// sensors, which takes more proof. A clock is the same under any heading.
fn shared(uses: &[Use], least: usize) -> FxHashSet<String> {
    let headed = uses.iter().filter(|it| !it.heading.is_empty());
    let counts = headed.counts_by(|it| (it.name, (it.heading, it.is_source)));
    let recurring = counts.into_iter().filter(|&(_, count)| count >= least).map(|(it, _)| it);
    let is_clock =
        |name: &str| words::names_time(name) || name.len() > 1 && words::may_name_counter(name);
    let is_shared = |(name, headings): &(&str, Vec<(&str, bool)>)| {
        !headings.iter().map(|(heading, _)| heading).all_equal()
            && !headings.iter().all(|&(_, is_source)| is_source)
            && !is_clock(name)
    };
    recurring.into_group_map().into_iter().filter(is_shared).map(|(name, _)| name.into()).collect()
}

/// The messages that take turns above some name.
fn titles(lines: &[Line]) -> FxHashSet<String> {
    let (mut above, mut latest) = (FxHashMap::<_, Vec<_>>::default(), "");
    for &(message, pairs) in lines {
        match message {
            Some(message) => latest = message,
            None => pairs.iter().for_each(|(name, _)| above.entry(name).or_default().push(latest)),
        }
    }
    let come_round = |all: &Vec<&str>| !all.iter().all_unique() && take_turns(all.iter().copied());
    above.into_values().filter(come_round).flatten().unique().map(String::from).collect()
}

/// The words of a line that has no reading, or only a sensor's number. None of them may tell a state.
fn message<'l>(line: &'l str, pairs: &Pairs) -> Option<&'l str> {
    let is_id = |name| pairs.items.len() == 1 && words::names_sensor(name);
    if pairs.iter().any(|(name, value)| Kind::of(value) == Kind::Number && !is_id(name)) {
        return None;
    }
    as_heading(Prefixed::with_source(line.trim_end()).message)
        .filter(|it| !words::words(it).any(words::is_state))
}

impl Pairs {
    /// The heading of each name, which may be empty, and the name.
    fn headed<'p>(&'p self, title: &'p str) -> impl Iterator<Item = (&'p str, &'p str)> {
        let (mut first, mut heading) = (None, "");
        self.items.iter().map(move |item| {
            let name = &self.text[item.name.clone()];
            let (own, word) = name.rsplit_once(' ').unwrap_or(("", name));
            let before = &self.text[item.before.clone()];
            let choices = match first {
                // The number in `Probe 1: 21, hum: 40` belongs to the heading.
                None => [if is_count(word) { name } else { own }, title, before],
                Some(first) if first == word => [own, before, title],
                Some(_) => return (heading, name),
            };
            first = Some(word);
            heading = choices.into_iter().find_map(as_heading).unwrap_or("");
            (heading, name)
        })
    }
}

/// Some words without the marks around them, if they can be part of a name. Under a state such as
/// `FAIL`, the readings of a fault would go to a signal that has learned nothing.
fn as_heading(text: &str) -> Option<&str> {
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
    ((1..=MAX_NAME_BYTES).contains(&bare.len()) && !words::is_state(bare)).then_some(bare)
}
