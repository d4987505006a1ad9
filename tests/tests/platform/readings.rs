//! An exported model turns values in `float` into readings with no `double`.

use std::fs;
use std::process::Command;

use learnlet_tests::c::{cross_compiler, for_host};
use learnlet_tests::firmware::{Board, succeed};
use learnlet_tests::learnlet;
use learnlet_tests::link::Image;

#[test]
#[ignore = "needs the bare-metal targets"]
fn a_float_is_within_a_count_of_the_hosts_reading_and_links_no_double() {
    // As an `f32`, the second offset is 31 counts off.
    for (offset, scale) in [(0.0, 1000.0), (101_325.003_1, 10_000.0), (-3e-9, 7e12)] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let log = (0..50).map(|row| format!("{:e}\n", offset + f64::from(row % 7) / scale));
        let mut watch = learnlet();
        watch.args([
            "watch",
            "-",
            "--train=40",
            &format!("--offset={offset}"),
            &format!("--scale={scale}"),
        ]);
        watch
            .arg("--save")
            .arg(path("model"))
            .write_stdin(format!("x\n{}", log.collect::<String>()));
        watch.assert().success();
        for (format, file) in [("c", "model.h"), ("rust", "model.rs")] {
            let mut export = learnlet();
            export.arg("export").arg(path("model")).args(["--format", format, "--output"]);
            export.arg(path(file)).assert().success();
        }

        let defines = [format!("-DCENTRE={offset:e}"), format!("-DSTEP={:e}", 1.0 / scale)];
        let arguments = [&defines[0], &defines[1], "tests/c/readings.c"];
        succeed(&mut Command::new(for_host(&arguments, folder.path())));
        for board in [Board::M0, Board::M4F] {
            let mut gcc = cross_compiler(board);
            gcc.args(arguments).arg("-Wl,-e,convert").arg("-I").arg(folder.path());
            succeed(gcc.arg("--specs=nosys.specs").arg("-o").arg(path("image")));
            let image = Image::read(&path("image"));
            let routines = image.soft_float();
            assert_eq!(routines.is_empty(), board == Board::M4F);
            assert!(
                !routines.iter().any(|name| name.contains("_d") || name.ends_with("2d")),
                "{routines:?}"
            );
        }

        let main = format!(
            "include!(\"model.rs\");
            fn main() {{
                for step in (-2_000_000..2_000_000).step_by(7) {{
                    let value = ({offset:?} + f64::from(step) / {scale:?}) as f32;
                    assert!(learnlet_reading_f32(0, value).abs_diff(learnlet_reading(0, value.into())) <= 1);
                }}
            }}"
        );
        fs::write(path("main.rs"), main).unwrap();
        succeed(Command::new("rustc").current_dir(&folder).args(["--edition=2024", "main.rs"]));
        succeed(&mut Command::new(path("main")));
    }
}
