//! Building the core's lists.

use learnlet_core::automata::acceptor as view;

/// Lists of numbers, end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists {
    offsets: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    pub(crate) fn new() -> Self {
        Self { offsets: vec![0], items: Vec::new() }
    }

    /// `count` sets, from pairs of a set's number and a member, in any order.
    pub(crate) fn grouped(count: usize, mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let mut offsets = vec![0; count + 1];
        pairs.iter().for_each(|&(list, _)| offsets[list as usize + 1] += 1);
        (0..count).for_each(|list| offsets[list + 1] += offsets[list]);
        Self { offsets, items: pairs.into_iter().map(|(_, item)| item).collect() }
    }

    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.offsets.push(self.items.len() as u32);
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[u32] {
        self.view().get(index)
    }

    #[inline]
    pub(crate) fn view(&self) -> view::Lists<'_> {
        view::Lists { offsets: &self.offsets, items: &self.items }
    }
}

impl From<view::Lists<'_>> for Lists {
    fn from(lists: view::Lists<'_>) -> Self {
        Self { offsets: lists.offsets.to_vec(), items: lists.items.to_vec() }
    }
}

impl<L: IntoIterator<Item = u32>> FromIterator<L> for Lists {
    fn from_iter<I: IntoIterator<Item = L>>(all: I) -> Self {
        let mut lists = Self::new();
        all.into_iter().for_each(|list| lists.push(list));
        lists
    }
}
