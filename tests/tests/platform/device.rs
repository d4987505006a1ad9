//! The detector on a board: the template, the replay of a log, and learning across reboots.

use std::fs;
use std::path::Path;

use learnlet::formats::model::ModelFile;
use learnlet_core::detector::{Config, Group, Verdict};
use learnlet_tests::firmware::{Board, Firmware, cargo, succeed, value, values};
use learnlet_tests::link::Image;
use learnlet_tests::signals::Signal;
use learnlet_tests::{json, learnlet, root};

/// The micro:bit's RAM that is kept for the stack: a save, its callers and an interrupt.
const STACK: u64 = 3072;

/// The rows that have 1 in a column of `watch --scores`.
pub fn rows_with(scores: &[u8], column: &str) -> Vec<usize> {
    let mut lines = str::from_utf8(scores).unwrap().lines().map(|line| line.split(','));
    let column = lines.next().unwrap().position(|name| name == column).unwrap();
    (1..)
        .zip(lines)
        .filter_map(|(row, mut cells)| (cells.nth(column)? == "1").then_some(row))
        .collect()
}

/// Watches `log`, leaves `readings` and the model in `folder`, and returns the
/// rows that were reported.
fn watch(log: &str, folder: &Path, model: &str, options: &[&str]) -> Vec<usize> {
    let mut watch = learnlet();
    watch.current_dir(folder).args(["watch", "-", "--scores"]).args(options);
    watch.args(["--readings", "readings", "--save", model]).write_stdin(log);
    rows_with(&watch.assert().success().get_output().stdout, "raised")
}

fn rows_reported(log: &str) -> Vec<usize> {
    let mut rows = values(log, "row");
    rows.dedup();
    rows
}

fn pump() -> String {
    fs::read_to_string(root().join("examples/pump.csv")).unwrap()
}

fn body(path: &Path) -> Vec<u32> {
    ModelFile::read(path).unwrap().body
}

#[test]
#[ignore = "needs QEMU"]
fn the_template_reports_each_fault_and_nothing_before() {
    let logs = Board::ALL.map(|board| Firmware::build("monitor", board).run(&[]));
    let alarms = |log: &String| -> Vec<(u32, String)> {
        let lines = log.lines().filter(|line| line.starts_with("ALARM row="));
        lines.map(|line| (value(line, "row"), value(line, "channel"))).collect()
    };
    let found = alarms(&logs[0]);
    assert!(logs.iter().all(|log| alarms(log) == found && !log.contains("lost")), "{logs:#?}");
    assert!(logs[0].contains("saved to flash"), "{}", logs[0]);
    assert_eq!(found[0].0, 3003, "{}", logs[0]);
    for (rows, channel) in [
        (3001..3031, "current"),
        (3801..3831, "current"),
        (4601..4701, "vibration"),
        (5401..7001, "temperature"),
    ] {
        assert!(
            found.iter().any(|alarm| rows.contains(&alarm.0) && alarm.1 == channel),
            "{rows:?}: {found:?}"
        );
    }
}

/// Nothing here can run it, but it must link, and leave the stack what a save takes.
#[test]
#[ignore = "needs the bare-metal targets"]
fn the_template_links_for_a_real_board() {
    // The result goes to a folder of its own, since other tests run the program of this name.
    let mut build = cargo("firmware-example");
    build.env("CARGO_BUILD_BUILD_DIR", "target");
    succeed(build.args([
        "build",
        "--release",
        "--features",
        "hardware",
        "--bin",
        "monitor",
        "--target-dir",
        "target/hardware",
    ]));
    let image = Image::read(
        &root().join("firmware-example/target/hardware/thumbv6m-none-eabi/release/monitor"),
    );
    assert!(image.symbols.iter().any(|name| name == "_SEGGER_RTT"));
    assert!(image.ram + STACK <= 16 * 1024, "{}", image.ram);
}

#[test]
#[ignore = "needs QEMU"]
fn a_replay_gives_the_hosts_verdicts_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    // Extremes test the arithmetic, and a missing cell the counting of rows.
    let log = pump().replacen(
        "\n2026-03-07 00:00",
        "\n0,NaN,,\n0,1e30,,\n0,-1e30,,\n2026-03-07 00:00",
        1,
    );
    let raised = watch(&log, folder.path(), "model", &[]);
    assert!(raised.len() > 1 && log.contains("NaN"));

    let mut group: Group<3> = Group::new(Config::DEFAULT);
    group.channels.iter_mut().for_each(|detector| detector.control().keep_score(true));
    let readings = fs::read_to_string(folder.path().join("readings")).unwrap();
    let verdicts = readings.lines().flat_map(|line| {
        let mut cells = line.split(',');
        group.push([(); 3].map(|()| cells.next().unwrap().parse::<i32>().ok()))
    });
    let parts =
        verdicts.flat_map(|Verdict { reasons, raised, cleared, worst, severity, score }| {
            let flags = u32::from(raised) | u32::from(cleared) << 1;
            [reasons.bits().into(), flags, worst.bits().into(), severity as u32, score]
        });
    let digest = parts.fold(0_u32, |digest, part| (digest ^ part).wrapping_mul(0x0100_0193));

    for board in Board::ALL {
        let log = Firmware::build("replay", board).run(&[folder.path().to_str().unwrap()]);
        assert_eq!(rows_reported(&log), raised, "{board:?}");
        assert_eq!(value::<u32>(&log, "digest"), digest, "{board:?}");
        assert_eq!(body(&folder.path().join("state")), body(&folder.path().join("model")));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_device_relates_channels_as_the_host_does_and_keeps_one_standing_alarm() {
    let folder = tempfile::tempdir().unwrap();
    let (speed, noise) = (Signal::Correlated.draw(4000, 1), Signal::Normal.draw(4000, 2));
    let flow =
        |row: usize| 2.0 * speed[row] + 0.1 * noise[row] + if row < 2000 { 0.0 } else { 1.5 };
    let rows = (0..4000).map(|row| format!("{},{}\n", speed[row], flow(row)));
    let raised =
        watch(&format!("speed,flow\n{}", rows.collect::<String>()), folder.path(), "model", &[]);
    let log = Firmware::build("replay", Board::M0).run(&[folder.path().to_str().unwrap()]);
    assert!(log.contains("reason=misfit") && !log.contains("cleared"), "{log}");
    assert_eq!(
        (rows_reported(&log), raised[0], value(&log, "in_alarm")),
        (raised.clone(), 2001, 2000)
    );
    assert_eq!(body(&folder.path().join("state")), body(&folder.path().join("model")));
}

#[test]
#[ignore = "needs QEMU"]
fn a_hosts_model_resumes_learning_on_a_device() {
    let (folder, log) = (tempfile::tempdir().unwrap(), pump());
    let lines: Vec<_> = log.lines().collect();
    watch(&lines[..1200].join("\n"), folder.path(), "model", &[]);
    let rest = [&lines[..1], &lines[1200..]].concat().join("\n");
    let raised = watch(&rest, folder.path(), "later", &["--model", "model"]);

    let log =
        Firmware::build("replay", Board::M0).run(&["--resume", folder.path().to_str().unwrap()]);
    assert_eq!(rows_reported(&log), raised);
    let [before, host, device] =
        ["model", "later", "state"].map(|name| body(&folder.path().join(name)));
    assert!(device == host && device != before);
}

#[test]
#[ignore = "needs QEMU"]
fn learning_goes_on_across_reboots_and_a_dump_of_flash_opens() {
    let dump = tempfile::NamedTempFile::new().unwrap();
    let log = Firmware::build("reboot", Board::M0).run(&[dump.path().to_str().unwrap()]);
    assert_eq!(values::<u32>(&log, "readings"), [0, 640, 1280, 1920, 2560, 3200, 3840, 4480]);
    let stack = values::<u64>(&log, "stack").into_iter().max().unwrap();
    println!("{log}");
    assert!(stack + 512 <= STACK, "{stack}");
    // QEMU's flash starts as zeros, which take longer to search than pages that have been used.
    assert!(values::<u32>(&log, "instructions").iter().rev().take(2).all(|&it| it < 2_700_000));
    let shown = json(learnlet().arg("show").arg(dump.path()));
    let readings: Vec<_> =
        shown["columns"].as_array().unwrap().iter().map(|c| &c["readings"]).collect();
    assert_eq!(readings, [4480; 3]);
}

#[test]
#[ignore = "needs QEMU"]
fn on_embassy_saves_lose_no_readings_and_the_next_run_goes_on_from_them() {
    let (folder, firmware) =
        (tempfile::tempdir().unwrap(), Firmware::build("vibration", Board::M4F));
    let flash = folder.path().join("flash");
    // The program ends just before its third save, so each run keeps 3,200 rows.
    for before in [0, 3200] {
        let log = firmware.run(&[flash.to_str().unwrap()]);
        assert_eq!(
            [value::<u32>(&log, "readings"), value(&log, "lost_blocks")],
            [before, 0],
            "{log}"
        );
        // Far more rows came during the saves than the queue of 128 holds.
        assert!(
            log.matches("saved").count() == 2 && value::<u32>(&log, "during_saves") > 1000,
            "{log}"
        );
        assert!((4001..4020).contains(&value::<u32>(&log, "row")), "{log}");
        assert_eq!(
            json(learnlet().arg("show").arg(&flash))["columns"][2]["readings"],
            before + 3200
        );
    }
}
