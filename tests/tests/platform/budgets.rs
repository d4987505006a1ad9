//! The detector stays within its budgets, and no input makes the core panic.
//!
//! Each budget is the design's goal, or where that is not met, a few percent above what is.
//! `docs/figures/device.md` says which. With `--nocapture`, these tests print the figures.

use learnlet_tests::firmware::{Board, Firmware, value};
use learnlet_tests::link::{Image, probes};

/// Fails at the end, so that one figure over its budget does not hide the others.
#[derive(Default)]
pub struct Budgets(Vec<String>);

impl Budgets {
    pub fn check(&mut self, what: impl std::fmt::Display, figure: u64, budget: u64) {
        let line = format!("{what}: {figure} of {budget}");
        println!("{line}");
        self.0.extend((figure > budget).then_some(line));
    }

    pub fn finish(self) {
        assert!(self.0.is_empty(), "over budget:\n{}", self.0.join("\n"));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_detector_keeps_to_its_instructions_ram_and_stack() {
    let mut budgets = Budgets::default();
    for (board, mean, worst, stack) in [(Board::M0, 655, 2620, 416), (Board::M4F, 480, 2000, 328)] {
        let log = Firmware::build("detector", board).run(&[]);
        assert_eq!(log.lines().count(), 7, "{log}");
        for line in log.lines() {
            let (name, figures) = line.split_once(": ").unwrap();
            let limits: &[_] = match name.split(' ').next().unwrap() {
                "default" => &[("mean", mean), ("worst", worst), ("stack", stack), ("ram", 2048)],
                "small" => &[("mean", 300), ("worst", 2000), ("ram", 256)],
                _ => &[("worst", 50)],
            };
            for &(key, budget) in limits {
                budgets.check(format_args!("{board:?} {name}, {key}"), value(figures, key), budget);
            }
        }
    }
    budgets.finish();
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn the_detector_keeps_to_its_flash_and_uses_no_floats() {
    let mut budgets = Budgets::default();
    let image =
        Image::link(&probes(Board::M0), &["probe_detector_push"]).unwrap_or_else(|e| panic!("{e}"));
    budgets.check("M0 flash", image.flash, 6380);
    assert_eq!(image.soft_float(), [""; 0]);
    budgets.finish();
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn no_probe_links_a_panic() {
    let archive = probes(Board::M0);
    let bytes = std::fs::read(&archive).unwrap();
    // The archive's index lists what it exports, between zero bytes.
    let names = bytes.split(|&byte| byte == 0).filter(|name| name.starts_with(b"probe_"));
    let names: std::collections::BTreeSet<_> = names.map(String::from_utf8_lossy).collect();
    assert!(names.len() > 8, "{names:?}");
    let panicking: Vec<_> =
        names.iter().filter(|name| Image::link(&archive, &[name]).is_err()).collect();
    assert!(panicking.is_empty(), "these can panic: {panicking:?}");
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn a_probe_that_can_panic_does_not_link() {
    let refusal = Image::link(&probes(Board::M0), &["index_out_of_bounds"]).err().unwrap();
    assert!(refusal.contains("undefined symbol: a_panic_is_reachable"), "{refusal}");
}
