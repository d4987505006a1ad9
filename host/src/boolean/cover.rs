//! The few sets that together hold the most rows, by branch and bound (Algorithm 1, line 12).

use std::cmp::Reverse;

use super::effort::Effort;
use crate::bits::BitSet;

/// Some sets, by their indices, and the number of rows in their union.
#[derive(Clone, Debug, Default)]
pub(super) struct Cover {
    pub sets: Vec<usize>,
    pub rows: usize,
}

/// The best cover of `all` by up to `count` of `sets`; of complete ones, one with the fewest sets.
/// When `effort` runs out, it is the best so far, and no worse than the greedy choice.
pub(super) fn best(sets: &[BitSet], all: &BitSet, count: usize, effort: &mut Effort) -> Cover {
    let total = all.count();
    let mut search = Search { sets, total, to_beat: 0, chosen: Vec::new(), best: None, effort };
    let every: Vec<(usize, usize)> = (0..sets.len()).map(|set| (0, set)).collect();
    search.extend(all, 0, &every, count);
    let mut best = search.best.take().unwrap_or_default();
    while best.rows == total && best.sets.len() > 1 {
        search.to_beat = total - 1;
        search.extend(all, 0, &every, best.sets.len() - 1);
        let Some(smaller) = search.best.take() else { break };
        best = smaller;
    }
    best
}

struct Search<'a> {
    sets: &'a [BitSet],
    total: usize,
    to_beat: usize,
    chosen: Vec<usize>,
    best: Option<Cover>,
    effort: &'a mut Effort,
}

impl Search<'_> {
    /// Adds up to `picks` of `options`, which pair a gain with a set.
    fn extend(&mut self, left: &BitSet, covered: usize, options: &[(usize, usize)], picks: usize) {
        if covered > self.to_beat {
            self.to_beat = covered;
            self.best = Some(Cover { sets: self.chosen.clone(), rows: covered });
        }
        if picks == 0 {
            return;
        }
        self.effort.spend(64 + options.len() * (16 + left.words().len() / 8));
        let gains = options.iter().map(|&(_, set)| (left.count_common(&self.sets[set]), set));
        let mut options: Vec<(usize, usize)> = gains.filter(|&(gain, _)| gain > 0).collect();
        options.sort_unstable_by_key(|&(gain, set)| (Reverse(gain), set));

        for (place, &(gain, set)) in options.iter().enumerate() {
            // A set's gain only shrinks as others are added.
            let at_most: usize = options[place..].iter().take(picks).map(|&(gain, _)| gain).sum();
            let hopeless = (covered + at_most).min(self.total) <= self.to_beat;
            if hopeless || place > 0 && self.effort.is_spent() {
                break;
            }
            let mut rest = left.clone();
            rest -= &self.sets[set];
            self.chosen.push(set);
            self.extend(&rest, covered + gain, &options[place + 1..], picks - 1);
            self.chosen.pop();
        }
    }
}
