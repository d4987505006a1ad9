//! Seeded randomness.

use rand::{Rng, SeedableRng};

/// The generator that the command line passes to the learners.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// The generator for a seed.
pub fn generator(seed: u64) -> Generator {
    Generator::seed_from_u64(seed)
}

/// The generator for one of many jobs, so that results do not depend on which thread runs it.
pub(crate) fn generator_for(seed: u64, job: u64) -> Generator {
    // Mixing the seed first keeps the jobs of neighbouring seeds apart.
    generator(generator(seed).next_u64() ^ job)
}
