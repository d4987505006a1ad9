//! The oracles of Lutter (2019), chapter 2, and the simulations of one by another.
//!
//! | Oracle | Trait | Answered by | Simulated by |
//! |---|---|---|---|
//! | EX | [`Ex`] | [`Teacher`] | [`FromPac`], [`StatFromCn`] |
//! | POS, POS+EX | [`Pos`], [`PosEx`] | [`Teacher`] | [`FromPac`] |
//! | PAC | [`Pac`] | [`Teacher`] | |
//! | CN | [`Cn`] | [`Noisy`] | |
//! | CPCN | [`Cpcn`] | [`Noisy`] | [`CpcnFromPosEx`] |
//! | MEMBER | [`Membership`] | [`Teacher`] | |
//! | EQUIV | [`Equivalence`] | [`Teacher`] | [`EquivalenceFromPac`] |
//! | STAT | [`Stat`] | [`Teacher`] | [`StatFromCn`] |
//! | POSSTAT, EXSTAT | [`PosStat`], [`ExStat`] | [`Teacher`] | |
//!
//! Sections 2.2 and 2.3 define the oracles, and section 2.4 has the simulations, the distributions
//! and the errors. A [`Teacher`] answers exactly by listing every row, which suits some 20
//! variables.
//!
//! ```
//! use learnlet::bits::BitSet;
//! use learnlet::oracle::{Accuracy, Equivalence, EquivalenceFromPac, Teacher, Uniform};
//!
//! let target = |x: &BitSet| x.contains(0) && x.contains(1);
//! let mut teacher = Teacher::new(target, Uniform::new(8), learnlet::generator(1));
//! let mut oracle = EquivalenceFromPac::new(&mut teacher, Accuracy::new(0.01, 0.01)?);
//!
//! let Ok(found) = oracle.counterexample(&|x: &BitSet| x.contains(0), &mut ());
//! assert!(found.is_some_and(|x| x.contains(0) && !x.contains(1)));
//! assert_eq!(oracle.counterexample(&target, &mut ()), Ok(None));
//! assert!(teacher.counts().pac > 500);
//! # Ok::<(), learnlet::oracle::Error>(())
//! ```

mod accuracy;
mod distribution;
mod error;
mod from_pac;
mod noise;
mod teacher;
mod traits;
mod trials;

pub use accuracy::Accuracy;
pub use distribution::{Disagreement, Finite, Product, QBounded, Uniform};
pub use error::Error;
pub use from_pac::{EquivalenceFromPac, FromPac};
pub use learnlet_core::automata::Membership;
pub use noise::{CpcnFromPosEx, NoiseRate, Noisy, Partition, StatFromCn, learn_through_noise};
pub use teacher::{Counts, Teacher};
pub use traits::{
    Cn, Concept, Cpcn, Equivalence, Ex, ExStat, Oracle, Pac, Pos, PosEx, PosStat, Stat,
};
pub(crate) use trials::Trials;
