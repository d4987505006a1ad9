//! What a count of independent trials says about a rate.

use statrs::function::beta::inv_beta_reg;

/// Clopper and Pearson's one-sided bound: the rate of `hits` is lower than this with a probability
/// of at most `risk`.
pub fn rate_at_least(hits: u64, trials: u64, risk: f64) -> f64 {
    match hits {
        0 => 0.0,
        _ => inv_beta_reg(hits as f64, (trials - hits + 1) as f64, risk),
    }
}
