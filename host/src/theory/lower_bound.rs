//! The growth behind Theorem 3.19, measured on the best learner that there can be.

use rand::Rng;
use rand::distr::Distribution;

use crate::bits::BitSet;
use crate::boolean::Error;
use crate::oracle::{self, Finite};

/// The largest number of variables for [`examples_to_learn_a_clause`], which lists all assignments.
pub const MAX_CLAUSE_VARIABLES: usize = 24;

/// Draws positive examples of the clause x₁ ∨ … ∨ x_⌈d/2⌉ until a learner without false positives
/// can have a relative error below `epsilon`, and returns their number.
///
/// The learner knows that its target is a monotone clause with at least half of the variables. It
/// accepts just what all such clauses that fit the examples accept, and no safe learner can accept
/// more: the assignments with fewer than d/2 zeros, and those above an example.
pub fn examples_to_learn_a_clause(
    variables: usize,
    distribution: &(impl Distribution<BitSet> + Finite<BitSet>),
    epsilon: f64,
    generator: &mut impl Rng,
) -> Result<u64, Error> {
    if !(1..=MAX_CLAUSE_VARIABLES).contains(&variables) {
        return Err(Error::Variables { found: variables, limit: MAX_CLAUSE_VARIABLES });
    }
    // Far above the rounding of the sums below.
    oracle::Error::unless((1e-6..1.0).contains(&epsilon), "epsilon", epsilon, "from 1e-6 to 1")?;
    let half = variables.div_ceil(2);
    let number = |x: &BitSet| x.words().first().map_or(0, |&x| x as usize % (1 << variables));
    let in_target = |x: usize| !x.is_multiple_of(1 << half);

    // The weight of each assignment of the target that is not accepted yet.
    let mut missed: Vec<Option<f32>> = vec![None; 1 << variables];
    let (mut target, mut error) = (0.0, 0.0);
    for (x, weight) in distribution.weights().map(|(x, weight)| (number(&x), weight as f32)) {
        if in_target(x) {
            target += f64::from(weight);
            if variables - x.count_ones() as usize >= half {
                missed[x] = Some(weight);
                error += f64::from(weight);
            }
        }
    }
    if target == 0.0 {
        return Err(Error::Unsatisfiable);
    }

    let mut positives =
        distribution.sample_iter(generator).map(|x| number(&x)).filter(|&x| in_target(x));
    let (mut examples, mut rising) = (0, Vec::new());
    while error >= epsilon * target {
        examples += 1;
        rising.extend(positives.next());
        while let Some(x) = rising.pop() {
            if let Some(weight) = missed[x].take() {
                error -= f64::from(weight);
                let above = (0..variables).map(|variable| x | 1 << variable);
                rising.extend(above.filter(|&above| missed[above].is_some()));
            }
        }
    }
    Ok(examples)
}
