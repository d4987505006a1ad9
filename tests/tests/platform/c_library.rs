//! The C library, as a C project meets it.

use std::fs;
use std::process::Command;

use learnlet_tests::c::{archive, costs, for_host};
use learnlet_tests::firmware::{Board, Firmware, cargo, succeed, value, values};
use learnlet_tests::link::Image;
use learnlet_tests::{learnlet, root};

use crate::budgets::Budgets;

/// The functions that the header declares, whose names start with `prefix`.
pub fn functions(prefix: &str) -> Vec<String> {
    let header = fs::read_to_string(root().join("core/c/include/learnlet.h")).unwrap();
    let names =
        header.lines().filter_map(|line| line.strip_prefix("learnlet_status ")?.split('(').next());
    names.filter(|name| name.starts_with(prefix)).map(String::from).collect()
}

#[test]
#[ignore = "builds cbindgen"]
fn the_committed_header_is_what_cbindgen_writes() {
    let written = succeed(cargo("core/c").args(["run", "--locked", "-p", "header"]));
    let committed = fs::read_to_string(root().join("core/c/include/learnlet.h")).unwrap();
    assert!(written == committed, "in core/c, run: cargo run -p header > include/learnlet.h");
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn misuse_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    succeed(&mut Command::new(for_host(&["tests/c/refusals.c"], folder.path())));
}

#[test]
#[ignore = "needs QEMU"]
fn the_cmake_example_runs_with_each_archive() {
    archive(None);
    for board in ["m0", "m4-soft", "m4-hard"] {
        let folder = tempfile::tempdir().unwrap();
        let mut configure = Command::new("cmake");
        configure.arg("-S").arg(root().join("core/c/example")).arg(format!("-DBOARD={board}"));
        succeed(configure.arg("-B").arg(folder.path()));
        let log = succeed(
            Command::new("cmake").arg("--build").arg(folder.path()).args(["--target", "run"]),
        );
        assert!(log.contains("training\nrestored\nALARM row=2851 "), "{board}: {log}");
    }
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn no_function_links_a_panic_or_floating_point() {
    let image = Image::link(archive(Some(Board::M0)), &functions("learnlet_")).unwrap();
    let panics =
        image.symbols.iter().filter(|name| name.contains("panic") || name.contains("unwind"));
    assert_eq!(panics.filter(|name| !name.starts_with("__aeabi")).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(image.soft_float(), [""; 0]);
}

#[test]
#[ignore = "needs QEMU"]
fn the_detector_costs_little_more_from_c() {
    let (file, mut budgets) = (tempfile::NamedTempFile::new().unwrap(), Budgets::default());
    let watch = ["watch", "examples/pump.csv", "--column", "current", "--scores", "--readings"];
    let scores = learnlet().args(watch).arg(file.path()).assert().success();
    let alarms = crate::device::rows_with(&scores.get_output().stdout, "alarm");
    for (board, stack) in [(Board::M0, 840), (Board::M4F, 768)] {
        let subject = ["tests/c/detector.c".as_ref(), archive(Some(board)).as_os_str()];
        let from_c = costs(board, &subject, file.path());
        assert_eq!(values::<usize>(&from_c, "row"), alarms);
        let from_rust = Firmware::build("detector", board).run(&[file.path().to_str().unwrap()]);
        let from_rust: u64 = value(&from_rust, "mean");
        println!("{board:?} from Rust, mean: {from_rust}");
        budgets.check(
            format_args!("{board:?} from C, mean"),
            value(&from_c, "mean"),
            from_rust * 11 / 10,
        );
        budgets.check(format_args!("{board:?} from C, stack"), value(&from_c, "stack"), stack);
    }
    let used =
        ["default_config", "detector_init", "detector_push", "detector_load", "detector_save"];
    let image = Image::link(archive(Some(Board::M0)), &used.map(|name| format!("learnlet_{name}")));
    budgets.check("M0 flash with loading and saving", image.unwrap().flash, 24_500);
    budgets.finish();
}
