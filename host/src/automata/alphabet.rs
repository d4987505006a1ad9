//! The names of inputs.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{Limit, Symbol};

/// The names of some symbols, in order. It is stored as a list of strings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Alphabet(IndexSet<String, FxBuildHasher>);

impl Alphabet {
    /// The alphabet of these names, in the order of their first appearance.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Limit> {
        let mut alphabet = Self::default();
        names.into_iter().try_for_each(|name| alphabet.insert(name.as_ref()).map(drop))?;
        Ok(alphabet)
    }

    /// The names `0`, `1`, … for a model that has none, as one from a device.
    pub fn numbered(count: usize) -> Self {
        Self(Symbol::all(count).map(|symbol| symbol.0.to_string()).collect())
    }

    /// The symbol called `name`, which is added if it is new.
    pub(crate) fn insert(&mut self, name: &str) -> Result<Symbol, Limit> {
        if let Some(symbol) = self.symbol(name) {
            return Ok(symbol);
        }
        if self.len() == Symbol::MAX_COUNT {
            return Err(Limit::fixed("different symbols", Symbol::MAX_COUNT));
        }
        Ok(Symbol(self.0.insert_full(name.into()).0 as u16))
    }

    /// The number of symbols.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no symbol.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The symbol called `name`.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.0.get_index_of(name).map(|index| Symbol(index as u16))
    }

    /// The name of a symbol of this alphabet.
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.0[symbol.index()]
    }

    /// The names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    /// The symbols, in order.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<> {
        Symbol::all(self.len())
    }
}

// Sets compare in any order, but here the order gives the symbols their meaning.
impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }
}

impl Eq for Alphabet {}

impl From<Alphabet> for Vec<String> {
    fn from(alphabet: Alphabet) -> Self {
        alphabet.0.into_iter().collect()
    }
}

impl TryFrom<Vec<String>> for Alphabet {
    type Error = Limit;

    fn try_from(names: Vec<String>) -> Result<Self, Limit> {
        Self::new(names)
    }
}
