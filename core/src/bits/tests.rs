//! Every kernel against a set of indices, on rows of unequal length.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

fn indices(row: &[u32]) -> BTreeSet<usize> {
    (0..32 * row.len()).filter(|index| row[index / 32] & 1 << (index % 32) != 0).collect()
}

/// Pairs that are nearly equal or nearly disjoint, so that each question gets both answers.
fn pairs() -> impl Iterator<Item = (Vec<u32>, Vec<u32>)> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..2000).map(move |_| {
        let left: Vec<u32> = (0..generator.random_range(0..20))
            .map(|_| if generator.random_bool(0.3) { generator.random() } else { 0 })
            .collect();
        let invert = if generator.random() { u32::MAX } else { 0 };
        let mut right: Vec<u32> = left.iter().map(|word| word ^ invert).collect();
        right.resize(generator.random_range(0..20), 0);
        flip(&mut right, generator.random_range(0..640));
        (left, right)
    })
}

#[test]
fn questions_agree_with_sets() {
    for (left, right) in pairs() {
        let (a, b) = (indices(&left), indices(&right));
        assert!(ones(&left).eq(a.iter().copied()));
        assert!((0..700).all(|index| get(&left, index) == a.contains(&index)));
        assert_eq!(is_zero(&left), a.is_empty());
        assert_eq!(equal(&left, &right), a == b);
        assert_eq!(is_subset(&left, &right), a.is_subset(&b));
        assert_eq!(intersects(&left, &right), !a.is_disjoint(&b));
        assert_eq!(count(&left), a.len());
        assert_eq!(count_common(&left, &right), (&a & &b).len());
        assert_eq!(dot(&left, &right), (&a & &b).len() % 2 == 1);
        assert_eq!(first_difference(&left, &right), (&a ^ &b).first().copied());
    }
}

#[test]
fn changes_agree_with_sets() {
    for (left, right) in pairs() {
        let (a, mut b) = (indices(&left), indices(&right));
        b.retain(|&index| index < 32 * left.len());
        let changed = |change: fn(&mut [u32], &[u32])| {
            let mut row = left.clone();
            change(&mut row, &right);
            indices(&row)
        };
        assert_eq!(changed(or_assign), &a | &b);
        assert_eq!(changed(and_assign), &a & &b);
        assert_eq!(changed(xor_assign), &a ^ &b);
        assert_eq!(changed(and_not_assign), &a - &b);
        assert_eq!(changed(copy), b);
    }
}

#[test]
fn writes_stay_inside_the_row() {
    let mut words = [0; 2];
    fill_first(&mut words, 35);
    clear(&mut words, 0);
    set(&mut words, 63);
    set(&mut words, 64);
    assert_eq!(words, [!1, 1 << 31 | 0b111]);
    assert_eq!(row(&[1, 2, 3, 4, 5], 2, 1), [3, 4]);
    assert!(row_mut(&mut [1, 2, 3, 4, 5], 2, 2).is_empty());
}
