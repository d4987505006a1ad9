//! What a count of independent trials says about a rate.

use statrs::function::factorial::ln_binomial;

/// Clopper and Pearson's one-sided bound: the true rate of `hits` is higher than this with a
/// probability of at most `risk`, which is below a half.
///
/// It bisects the binomial tail, as the inverse beta function of `statrs` is inexact for millions of
/// trials.
pub(crate) fn rate_at_most(hits: u64, trials: u64, risk: f64) -> f64 {
    if hits >= trials {
        return 1.0;
    }
    let (mut low, mut high) = (hits as f64 / trials as f64, 1.0f64);
    loop {
        let middle = low.midpoint(high);
        if middle == low || middle == high {
            return high;
        }
        *(if chance_of_at_most(hits, trials, middle) > risk { &mut low } else { &mut high }) =
            middle;
    }
}

/// For a rate that expects `hits` or more, so that the terms fall from the first.
fn chance_of_at_most(hits: u64, trials: u64, rate: f64) -> f64 {
    let powers = hits as f64 * rate.ln() + (trials - hits) as f64 * (-rate).ln_1p();
    let mut term = (ln_binomial(trials, hits) + powers).exp();
    let mut sum = term;
    for count in (1..=hits).rev() {
        if term <= sum * f64::EPSILON {
            break;
        }
        term *= count as f64 / (trials - count + 1) as f64 * (1.0 - rate) / rate;
        sum += term;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f64, wanted: f64) {
        assert!((found / wanted - 1.0).abs() < 1e-6, "{found} is not {wanted}");
    }

    #[test]
    fn the_bound_matches_the_closed_form_for_no_hits() {
        for trials in [1, 30, 500, 5_000_000, 1 << 40] {
            assert_near(rate_at_most(0, trials, 0.05), -(0.05f64.ln() / trials as f64).exp_m1());
        }
        assert_eq!([rate_at_most(0, 0, 0.05), rate_at_most(7, 7, 0.05)], [1.0; 2]);
    }

    #[test]
    fn the_bound_matches_scipy() {
        // `scipy.stats.beta.ppf(0.95, hits + 1, trials - hits)`
        for (hits, trials, bound) in [
            (3, 20, 3.43663804e-01),
            (19, 20, 9.97438621e-01),
            (5, 5_000_000, 2.10260582e-06),
            (2_000_000, 5_000_000, 4.00360512e-01),
        ] {
            assert_near(rate_at_most(hits, trials, 0.05), bound);
        }
    }
}
