//! Hands libFuzzer's inputs to the target that `LEARNLET_FUZZ` names.

#![no_main]

mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> = LazyLock::new(|| {
    let name = std::env::var("LEARNLET_FUZZ").expect("LEARNLET_FUZZ names a target");
    targets::ALL.iter().find(|target| target.0 == name).expect("there is such a target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    TARGET(bytes);
});
