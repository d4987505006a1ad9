//! A distribution with k modes that is close to the sample, to resample from.

use rand::{Rng, RngExt};
use rand_distr::{Binomial, Exp1};

use super::string::TautString;

/// The share of the slack that is given back to the modes.
pub fn restored() -> f64 { std::env::var("C").map_or(0.5, |c| c.parse().unwrap()) }
/// The number of straight pieces in a rounded top.
const PIECES: u32 = 12;

/// A distribution function that is straight between its corners.
pub struct Null {
    /// Places, and the share of the mass up to each, from 0 to 1.
    corners: Vec<(f64, f64)>,
}

impl Null {
    /// The density of the tightest string that has no more than the tested number of modes.
    ///
    /// The string cuts each mode flat, and flat tops make larger statistics than round ones do.
    /// So each gets a part of its lost mass back, as a parabola.
    pub fn new(string: &TautString, slack: f64) -> Self {
        let mut tops = string.modes().into_iter().map(|peak| peak.knot).peekable();
        let (mut corners, mut added) = (Vec::new(), 0.0);
        let cap = restored() * slack;
        for (index, knot) in string.knots.iter().enumerate() {
            corners.push((knot.at, knot.height + added));
            if tops.next_if_eq(&index).is_some() {
                let next = string.knots[index + 1];
                corners.extend((1..PIECES).map(|piece| {
                    let part = f64::from(piece) / f64::from(PIECES);
                    let flat = knot.height + part * (next.height - knot.height);
                    let round = cap * part * part * (3.0 - 2.0 * part);
                    (knot.at + part * (next.at - knot.at), flat + round + added)
                }));
                added += cap;
            }
        }
        let total = corners[corners.len() - 1].1;
        corners.iter_mut().for_each(|(_, mass)| *mass /= total);
        Self { corners }
    }

    /// Draws values, already sorted: running sums of exponentials are sorted uniform draws.
    pub fn draw(&self, count: usize, generator: &mut impl Rng) -> Vec<f64> {
        let mut sum = 0.0;
        let mut step = || {
            sum += generator.sample::<f64, _>(Exp1);
            sum
        };
        let mut values: Vec<f64> = (0..count).map(|_| step()).collect();
        let (scale, mut corner) = (1.0 / step(), 0);
        for value in &mut values {
            let share = *value * scale;
            while corner + 2 < self.corners.len() && self.corners[corner + 1].1 <= share {
                corner += 1;
            }
            let ((left, below), (right, above)) = (self.corners[corner], self.corners[corner + 1]);
            *value = (left + (right - left) * (share - below) / (above - below)).min(right);
        }
        values
    }

    /// The share of the mass below `place`, and with `inclusive` at it too.
    pub fn share(&self, place: f64, inclusive: bool) -> f64 {
        let next = self.corners.partition_point(|&(at, _)| at < place || inclusive && at == place);
        match (self.corners.get(next.wrapping_sub(1)), self.corners.get(next)) {
            (Some((left, below)), Some((right, above))) => {
                below + (above - below) * (place - left) / (right - left)
            }
            (None, _) => 0.0,
            (_, None) => 1.0,
        }
    }
}

/// Counts how many of some draws fall below each of a rising series of shares.
pub struct Counter {
    left: u64,
    counted: u64,
    share: f64,
}

impl Counter {
    pub fn new(draws: u64) -> Self {
        Self { left: draws, counted: 0, share: 0.0 }
    }

    pub fn below(&mut self, share: f64, generator: &mut impl Rng) -> f64 {
        if share > self.share {
            let chance = ((share - self.share) / (1.0 - self.share)).min(1.0);
            let binomial = Binomial::new(self.left, chance).expect("the chance is from 0 to 1");
            let count = generator.sample(binomial);
            *self = Self { left: self.left - count, counted: self.counted + count, share };
        }
        self.counted as f64
    }
}
