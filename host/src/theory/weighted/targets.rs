//! A target for each theorem, built as its proof says, with the dimension that the proof allows.

use std::num::NonZeroUsize;

use rand::RngExt;

use super::Setting;
use crate::Generator;
use crate::automata::Nfa;
use crate::automata::weighted::{self, Automaton, Error, SatDnf, Sparse};
use crate::field::Prime;
use crate::theory::targets::weighted as families;

pub(super) struct Target {
    pub automaton: Automaton,
    /// The same language, if the weights are 0 and 1.
    pub nfa: Option<Nfa>,
    pub paper_bound: f64,
}

pub(super) fn dense(
    Setting { field, size, .. }: Setting,
    generator: &mut Generator,
) -> Result<Target, Error> {
    let automaton = families::dense(field, 2, size.get(), generator)?;
    Ok(Target { automaton, nfa: None, paper_bound: size.get() as f64 })
}

pub(super) fn k_ambiguous(
    Setting { field, size, k }: Setting,
    generator: &mut Generator,
) -> Result<Target, Error> {
    let nfa = families::k_ambiguous(size.get(), k, generator);
    let automaton = weighted::inclusion_exclusion(&nfa, k, field)?.minimized()?;
    Ok(Target { automaton, paper_bound: fermat_bound(nfa.states(), k), nfa: Some(nfa) })
}

/// The first probe goes the whole distance, and the others each somewhere nearer, if there is room.
pub(super) fn two_way(
    Setting { field, size, k }: Setting,
    generator: &mut Generator,
) -> Result<Target, Error> {
    let nearer = rand::seq::index::sample(generator, size.get() - 1, (k / 2).min(size.get() - 1));
    let distances = nearer.iter().map(|nearer| NonZeroUsize::MIN.saturating_add(nearer));
    let distances = [size].into_iter().chain(distances).take(k / 2);
    let machine =
        families::probing(&distances.map(|far| (far, generator.random())).collect::<Vec<_>>())?;
    let nfa = machine.crossing_nfa()?;
    let paper_bound = (machine.states() as f64).powi(k as i32 + 1);
    Ok(Target {
        automaton: Sparse::paths_of(&nfa, field).minimized()?,
        nfa: Some(nfa),
        paper_bound,
    })
}

pub(super) fn sat_k_dnf(
    variables: usize,
    literals: usize,
    setting: Setting,
    generator: &mut Generator,
) -> Result<Target, Error> {
    formula(
        &families::sat_k_dnf(variables, setting.size.get(), literals, setting.k, generator)?,
        setting,
    )
}

pub(super) fn tree(
    variables: usize,
    setting: Setting,
    generator: &mut Generator,
) -> Result<Target, Error> {
    formula(families::tree(variables, setting.size.get(), generator)?.formula(), setting)
}

fn formula(formula: &SatDnf, Setting { field, k, .. }: Setting) -> Result<Target, Error> {
    let nfa = formula.nfa();
    Ok(Target {
        automaton: formula.automaton(field)?,
        paper_bound: fermat_bound(nfa.states(), k),
        nfa: Some(nfa),
    })
}

/// n^(p − 1), for the least prime p above k.
fn fermat_bound(states: usize, k: usize) -> f64 {
    let exponent = (k as u32..).find(|&exponent| Prime::new(exponent + 1).is_ok());
    (states as f64).powf(exponent.unwrap_or_default().into())
}
