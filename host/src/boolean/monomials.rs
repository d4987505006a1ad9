//! MaxMonomials (Algorithm 2): the prime implicants of a CNF that contain one example.
//!
//! Cut each clause down to the literals that the example satisfies. The monomials are then the
//! minimal hitting sets of what is left (Claim 3.6). They are listed as in Murakami and Uno's MMCS,
//! not by the thesis's search through O(d^c) assignments.

use itertools::Itertools;

use super::domain::Missing;
use super::effort::Effort;
use super::patterns::Patterns;
use super::{Domain, Form, Literal, Rules, Variable};

/// A (ψ, a, c)-set: up to `count` of the maximal monomials of `clauses` that `example` satisfies, as
/// a DNF. It is empty if the example breaks a clause.
///
/// # Panics
/// If the rules are terms.
pub fn max_monomials(clauses: &Rules, example: &[u32], count: usize) -> Rules {
    assert_eq!(clauses.form, Form::Clauses, "monomials are cut from clauses");
    let cnf = Cnf { domain: &clauses.domain, forbidden: &clauses.patterns };
    let patterns = cnf.monomials(example, count, |_| 0, &mut { Effort::UNLIMITED });
    Rules { domain: clauses.domain.clone(), form: Form::Terms, patterns }
}

#[derive(Clone, Copy)]
pub(super) struct Cnf<'a> {
    pub domain: &'a Domain,
    pub forbidden: &'a Patterns,
}

impl Cnf<'_> {
    /// Tries literals of greater `support` first, so that the monomials found tend to be large.
    pub(super) fn monomials(
        self,
        example: &[u32],
        count: usize,
        support: impl Fn(Literal) -> usize,
        effort: &mut Effort,
    ) -> Patterns {
        let Self { domain, forbidden } = self;
        let variables = domain.variables().len();
        effort.spend(3 * forbidden.size() + 8 * domain.row_bits());

        // For each literal, the example's own literal that contradicts it, if there is one.
        let mut refuters = vec![None; 2 * domain.row_bits()];
        // The literals that every monomial has.
        let mut forced = vec![false; refuters.len()];
        for variable in 0..variables {
            let values = || domain.literals(variable, Missing::Value);
            let Some(own) = domain.literals(variable, Missing::Unknown).find(|l| l.holds(example))
            else {
                continue;
            };
            values().filter(|&other| other != own).for_each(|l| refuters[l.index()] = Some(own));
            // A category of one value needs no clause, but a reader should see it in each term.
            forced[own.index()] =
                domain.variables()[variable].0 == Variable::Category { values: 1, missing: false };
        }
        let cut = |index| forbidden.get(index).iter().filter_map(|l| refuters[l.index()]);

        let mut open = Vec::new();
        for index in 0..forbidden.len() {
            if cut(index).any(|own| forced[own.index()]) {
                continue;
            }
            match cut(index).at_most_one() {
                Ok(None) => return Patterns::default(),
                Ok(Some(only)) => forced[only.index()] = true,
                Err(several) => open.push((several.count(), index)),
            }
        }
        open.retain(|&(_, index)| !cut(index).any(|own| forced[own.index()]));
        open.sort_unstable();
        let sets: Patterns = open.iter().map(|&(_, index)| cut(index).collect_vec()).collect();
        effort.spend(16 * sets.size());

        let chosen = forced.iter().positions(|&forced| forced).map(Literal::from_index).collect();
        let mut search = HittingSets::new(&sets, chosen, forced.len(), count, effort);
        search.extend(0, &support);
        search.found
    }
}

/// Lists the minimal sets of literals that meet each of `sets`.
struct HittingSets<'a> {
    sets: &'a Patterns,
    /// For each set, how many chosen literals it has, and the XOR of their indices. When it has one,
    /// that is the literal which it needs.
    hits: Vec<(u32, usize)>,
    literals: Vec<Candidate>,
    chosen: Vec<Literal>,
    found: Patterns,
    wanted: usize,
    effort: &'a mut Effort,
}

#[derive(Clone, Default)]
struct Candidate {
    sets: Vec<u32>,
    /// The number of sets that it alone meets, while it is chosen.
    needed_by: u32,
    /// Whether an earlier branch has listed everything that has it.
    barred: bool,
}

impl<'a> HittingSets<'a> {
    fn new(
        sets: &'a Patterns,
        chosen: Vec<Literal>,
        literals: usize,
        wanted: usize,
        effort: &'a mut Effort,
    ) -> Self {
        let mut literals = vec![Candidate::default(); literals];
        for (index, set) in (0..).zip(sets.iter()) {
            set.iter().for_each(|literal| literals[literal.index()].sets.push(index));
        }
        let (hits, found) = (vec![(0, 0); sets.len()], Patterns::default());
        Self { sets, hits, literals, chosen, found, wanted, effort }
    }

    /// Meets the sets from `from` on; those before it are met.
    fn extend(&mut self, from: usize, support: &impl Fn(Literal) -> usize) {
        if self.found.len() >= self.wanted {
            return;
        }
        let Some(unmet) = (from..self.sets.len()).find(|&set| self.hits[set].0 == 0) else {
            return self.found.push(&self.chosen.iter().copied().sorted().collect_vec());
        };
        self.effort.spend(64 + unmet - from);
        let mut branches = self.sets.get(unmet).to_vec();
        branches.retain(|literal| !self.literals[literal.index()].barred);
        branches.sort_by_key(|&literal| std::cmp::Reverse(support(literal)));
        for &literal in &branches {
            if self.found.len() >= self.wanted || self.effort.is_spent() {
                break;
            }
            if self.choose(literal) {
                self.extend(unmet + 1, support);
            }
            self.retract(literal);
            self.literals[literal.index()].barred = true;
        }
        branches.iter().for_each(|literal| self.literals[literal.index()].barred = false);
    }

    /// Adds a literal, and says whether every earlier one is still needed.
    fn choose(&mut self, literal: Literal) -> bool {
        let (index, mut minimal) = (literal.index(), true);
        self.effort.spend(4 * self.literals[index].sets.len());
        for place in 0..self.literals[index].sets.len() {
            let (count, sum) = &mut self.hits[self.literals[index].sets[place] as usize];
            match count {
                0 => self.literals[index].needed_by += 1,
                1 => {
                    self.literals[*sum].needed_by -= 1;
                    minimal &= self.literals[*sum].needed_by > 0;
                }
                _ => (),
            }
            (*count, *sum) = (*count + 1, *sum ^ index);
        }
        self.chosen.push(literal);
        minimal
    }

    fn retract(&mut self, literal: Literal) {
        let index = literal.index();
        for place in 0..self.literals[index].sets.len() {
            let (count, sum) = &mut self.hits[self.literals[index].sets[place] as usize];
            (*count, *sum) = (*count - 1, *sum ^ index);
            if *count == 1 {
                self.literals[*sum].needed_by += 1;
            }
        }
        self.literals[index].needed_by = 0;
        self.chosen.pop();
    }
}
