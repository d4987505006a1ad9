//! The C library, as a C project meets it.

use std::fs;
use std::process::Command;

use learnlet_tests::c::{archive, costs, cross_compiler, for_host};
use learnlet_tests::firmware::{Board, Firmware, cargo, succeed, value, values};
use learnlet_tests::link::Image;
use learnlet_tests::{json, learnlet, root};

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
#[ignore = "needs the bare-metal targets"]
fn the_store_keeps_three_channels_through_cuts_and_a_host_opens_its_dump() {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("dump");
    succeed(Command::new(for_host(&["tests/c/store.c"], folder.path())).arg(&dump));
    assert_eq!(json(learnlet().arg("show").arg(dump))["columns"][2]["readings"], 2000);
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn a_static_detector_costs_no_flash_for_its_start_value() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large] = [4, 128].map(|bins| {
        let (mut gcc, elf) = (cross_compiler(Board::M0), folder.path().join("image"));
        gcc.args(["-Wl,-e,set_up", &format!("-DBINS={bins}"), "tests/c/detector.c"]);
        succeed(gcc.arg(archive(Some(Board::M0))).arg("-o").arg(&elf));
        Image::read(&elf)
    });
    // Only the constants that name the sizes differ.
    assert!(large.ram > small.ram + 1000 && large.flash.abs_diff(small.flash) <= 8);
    assert!(small.flash < small.ram, "setting up takes {} bytes of flash", small.flash);
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn no_function_links_a_panic_or_floating_point() {
    let link = |names: &[String]| Image::link(archive(Some(Board::M0)), names).unwrap();
    let mut names = functions("learnlet_");
    let all = link(&names);
    assert_eq!([all.panics_besides_a_late_poll(), all.soft_float()], [[""; 0]; 2]);
    assert_ne!(all.panics(), [""; 0], "the archive has lost its symbols");
    names.retain(|name| !name.starts_with("learnlet_store_"));
    assert_eq!(link(&names).panics(), [""; 0]);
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
    budgets.check("M0 flash with loading and saving", image.unwrap().flash, 26_500);
    let stored = ["default_config", "detector_init", "detector_push"]
        .into_iter()
        .chain(["store_load_detectors", "store_save_detectors"]);
    let stored: Vec<_> = stored.map(|name| format!("learnlet_{name}")).collect();
    let image = Image::link(archive(Some(Board::M0)), &stored);
    budgets.check("M0 flash with the store", image.unwrap().flash, 36_500);
    budgets.finish();
}
