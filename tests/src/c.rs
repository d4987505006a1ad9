//! Builds C programs against the C library.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::firmware::{Board, Firmware, isolated, succeed};
use crate::root;

/// What `core/c/build` makes: the boards' archives, the host's, and last the bundle.
static BUILT: LazyLock<String> =
    LazyLock::new(|| succeed(&mut isolated(root().join("core/c/build"))));

/// The folder that a C project gets.
pub fn bundle() -> &'static Path {
    Path::new(BUILT.lines().last().expect("there is a bundle"))
}

/// The archive for a board, or for the host.
pub fn archive(board: Option<Board>) -> &'static Path {
    let is_wanted =
        |path: &&str| board.is_none_or(|board| path.contains(&format!("/{}/", board.target())));
    Path::new(BUILT.lines().rev().skip(1).find(is_wanted).expect("there is such an archive"))
}

fn compiler(name: &str) -> Command {
    let mut compiler = Command::new(name);
    compiler.current_dir(root()).args(["-O2", "-Icore/c/include"]);
    compiler
}

/// Compiles strict C99 for the host into `folder`, which is also searched for headers.
pub fn for_host(arguments: &[&str], folder: &Path) -> PathBuf {
    let (mut cc, program) = (compiler("cc"), folder.join("program"));
    cc.args(["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I"]).arg(folder);
    succeed(cc.args(arguments).arg(archive(None)).args(["-lm", "-o"]).arg(&program));
    program
}

/// The compiler for an Arm board, set to link with the example's start-up code and newlib.
pub fn cross_compiler(board: Board) -> Command {
    let mut gcc = compiler("arm-none-eabi-gcc");
    gcc.args(match board {
        Board::M0 => &["-mcpu=cortex-m0"][..],
        Board::M4F => &["-mcpu=cortex-m4", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"],
        Board::RiscV => panic!("there is no newlib for RISC-V here"),
    });
    gcc.args(["-mthumb", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]);
    gcc.args(["-nostartfiles", "--specs=nano.specs"]);
    gcc
}

/// Runs `tests/c/costs.c` with a subject on a file of readings, and returns its log.
pub fn costs(board: Board, subject: &[&OsStr], readings: &Path) -> String {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let (mut gcc, elf) = (cross_compiler(board), folder.path().join("costs"));
    gcc.args(["--specs=rdimon.specs", "-Tcore/c/example/link.ld", "core/c/example/startup.c"]);
    gcc.arg(format!("-DREADINGS={readings:?}")).arg("tests/c/costs.c");
    succeed(gcc.args(subject).args(["-lm", "-o"]).arg(&elf));
    Firmware { board, elf }.run(&[])
}
