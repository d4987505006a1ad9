//! The fuzzer's targets, on seeded mutations of the samples and fixtures.

#[path = "../../../fuzz/src/targets.rs"]
mod targets;

use std::fs;

use learnlet_tests::root;
use rand::RngExt;

/// Changes, repeats or drops a few bytes, or cuts the end off.
fn mutate(bytes: &mut Vec<u8>, generator: &mut learnlet::Generator) {
    for _ in 0..generator.random_range(1..4) {
        let [at, other] = [(); 2].map(|()| generator.random_range(0..bytes.len()));
        match generator.random_range(0..12) {
            0 => bytes.truncate(at + 1),
            1 if bytes.len() > 1 => drop(bytes.remove(at)),
            2 => bytes.insert(at, bytes[other]),
            3..6 => bytes[at] = bytes[other],
            6..9 => bytes[at] ^= 1 << generator.random_range(0..8),
            _ => bytes[at] = [0, 0x7F, 0x80, 0xFF, b'"', b'\n'][generator.random_range(0..6)],
        }
    }
}

#[test]
fn no_mutation_of_a_sample_panics() {
    let folders = ["examples", "tests/fixtures/v1", "tests/fixtures/v1/flash", "tests/fixtures/v2"]
        .map(|name| fs::read_dir(root().join(name)).unwrap());
    let mut paths: Vec<_> =
        folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut samples: Vec<_> = paths.iter().filter_map(|path| fs::read(path).ok()).collect();
    samples.iter_mut().filter(|sample| sample.is_ascii()).for_each(|sample| sample.truncate(1500));
    samples.push(b"(a|b)*a[a-c]{2,3}(?i:x)+".into());

    let mut generator = learnlet::generator(1);
    for (name, target) in targets::ALL {
        let sound: Vec<_> = samples.iter().filter(|sample| target(sample).is_some()).collect();
        assert!(!sound.is_empty(), "{name} reads no sample");
        for sample in sound.iter().cycle().take(600) {
            let mut bytes = sample.to_vec();
            mutate(&mut bytes, &mut generator);
            let outcome = std::panic::catch_unwind(|| target(&bytes));
            assert!(outcome.is_ok(), "{name} panics on b\"{}\"", bytes.escape_ascii());
        }
    }
}
