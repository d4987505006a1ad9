//! The field's shortcuts against the `%` operator and the definitions.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::*;

type Words = heapless::Vec<u32, 4096>;

/// Each side of every boundary between two ways of reducing.
const PRIMES: [u32; 8] = [2, 3, 251, 16_381, 65_521, 65_537, 1_073_741_827, 2_147_483_647];

fn fields() -> impl Iterator<Item = (Prime, Generator)> {
    PRIMES.into_iter().map(|p| (Prime::new(p).unwrap(), Generator::seed_from_u64(p.into())))
}

/// Half of the scalars are the largest or the smallest, where sums overflow first.
fn scalar(field: Prime, generator: &mut Generator) -> u32 {
    match generator.random_range(0..8) {
        0 => 0,
        1..4 => field.get() - 1,
        _ => generator.random_range(0..field.get()),
    }
}

fn random(field: Prime, rows: usize, columns: usize, rng: &mut Generator) -> Matrix<Prime, Words> {
    Matrix::from_fn(field, Words::new(), rows, columns, |_, _| scalar(field, rng)).unwrap()
}

fn sum_of_products(field: Prime, pairs: impl Iterator<Item = (u32, u32)>) -> u32 {
    (pairs.map(|(a, b)| u128::from(a) * u128::from(b)).sum::<u128>() % u128::from(field.get()))
        as u32
}

#[test]
fn primes_are_those_of_trial_division() {
    let pseudoprimes = [2047, 1_373_653, 25_326_001, 314_821, 2_269_093, 46_337 * 46_337];
    for n in (0..70_000).chain(pseudoprimes).chain((1 << 31) - 200..1 << 31) {
        let is_prime = n >= 2 && (2..=u32::isqrt(n)).all(|divisor| n % divisor != 0);
        assert_eq!(Prime::new(n).is_ok(), is_prime, "{n}");
    }
    assert_eq!(Prime::new(4_294_967_291), Err(Error::NotAPrime(4_294_967_291)));
    assert_eq!(Ok(Zp::<251>.prime()), Prime::new(251));
}

#[test]
fn scalars_agree_with_the_remainder_operator() {
    for (field, mut generator) in fields() {
        let p = u64::from(field.get());
        for _ in 0..5000 {
            let (a, b) = (scalar(field, &mut generator), scalar(field, &mut generator));
            let (x, y, any) = (u64::from(a), u64::from(b), generator.random::<u64>());
            let found = [field.add(a, b), field.sub(a, b), field.mul(a, b), field.reduce_wide(any)];
            assert_eq!(found.map(u64::from), [x + y, x + p - y, x * y, any].map(|n| n % p));
            assert_eq!(field.mul(a, field.inverse(a)), u32::from(a != 0));
        }
    }
}

#[test]
fn products_follow_their_definitions() {
    for (field, mut generator) in fields() {
        for (n, m, k) in [(0, 3, 2), (2, 0, 3), (3, 16, 1), (2, 17, 5), (3, 40, 33)] {
            let (a, b) = (random(field, n, m, &mut generator), random(field, m, k, &mut generator));
            let product = a.product(b.view(), Words::new()).unwrap();
            let entry = |i, j| sum_of_products(field, (0..m).map(|l| (a.get(i, l), b.get(l, j))));
            assert_eq!(Ok(product), Matrix::from_fn(field, Words::new(), n, k, entry));
            let dot = sum_of_products(field, (0..m).map(|l| (a.get(0, l), a.get(1, l))));
            assert_eq!(field.dot(a.row(0), a.row(1)), dot);
        }
        let (a, b) = (random(field, 2, 7, &mut generator), random(field, 3, 9, &mut generator));
        let entry = |i, j| field.mul(a.get(i / 3, j / 9), b.get(i % 3, j % 9));
        let expected = Matrix::from_fn(field, Words::new(), 6, 63, entry);
        assert_eq!(a.kronecker(b.view(), Words::new()), expected);
        assert_eq!(a.product(b.view(), Words::new()), Err(Error::Shape));
    }
}

#[test]
fn elimination_finds_a_planted_rank_and_coordinates() {
    for (field, mut generator) in fields() {
        // Rows with a 1 in distinct columns where the others have 0 are independent.
        let mut entry =
            |i, j| if j < 40 { scalar(field, &mut generator) } else { u32::from(j == 40 + i) };
        let independent = Matrix::from_fn(field, Words::new(), 20, 60, &mut entry).unwrap();
        let mixtures = random(field, 50, 20, &mut generator);
        let vectors = mixtures.product(independent.view(), Words::new()).unwrap();
        let mut span = Echelon::new(field, 60, Words::new(), Words::new());
        for vector in vectors.view().iter().chain(independent.view().iter()) {
            let (mut coordinates, mut rebuilt) = ([7; 20], vector.to_vec());
            span.insert(&mut rebuilt, &mut coordinates).unwrap();
            field.transform(&coordinates, span.basis(), &mut rebuilt);
            assert_eq!(rebuilt, vector);
        }
        assert_eq!(span.rank(), 20);
    }
}

#[test]
fn growing_keeps_the_entries_and_a_full_storage_keeps_the_matrix() {
    for (field, mut generator) in fields() {
        for (at, rows, columns) in [(0, 2, 0), (2, 1, 1), (5, 3, 40), (1, 0, 2)] {
            let old = random(field, 5, 31, &mut generator);
            let mut grown = old.clone();
            assert_eq!((grown.grow(at, 5000, 1), &grown), (Err(Full), &old));
            grown.grow(at, rows, columns).unwrap();
            let entry = |i, j| match i {
                _ if i < at => old.get(i, j),
                _ if i < at + rows => 0,
                _ => old.get(i - rows, j),
            };
            assert_eq!(
                Ok(grown),
                Matrix::from_fn(field, Words::new(), 5 + rows, 31 + columns, entry)
            );
        }
    }
}
