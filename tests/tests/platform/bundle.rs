//! The bundle for C: its archives, and a CMake project that has nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use learnlet_tests::c::bundle;
use learnlet_tests::firmware::succeed;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use tempfile::TempDir;

use crate::c_library::functions;

fn archives(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { archives(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|ending| ending == "a")).collect()
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn every_archive_defines_the_headers_functions_alone_and_needs_nothing() {
    assert_eq!(archives(&bundle().join("lib")).len(), 9);
    for path in archives(bundle()) {
        let (bytes, mut global) = (fs::read(&path).unwrap(), BTreeSet::new());
        for member in ArchiveFile::parse(&*bytes).unwrap().members() {
            let object = object::File::parse(member.unwrap().data(&*bytes).unwrap()).unwrap();
            for symbol in object.symbols().filter(|symbol| !symbol.is_local()) {
                let name = symbol.name().unwrap();
                // A PC has a C library. A board may not.
                let is_on_a_pc = object.is_64() && (name.starts_with("mem") || name == "bcmp");
                assert!(!symbol.is_undefined() || is_on_a_pc, "{path:?} needs {name}");
                global.extend((!symbol.is_undefined()).then(|| name.to_owned()));
            }
            let mut sections = object.sections().filter(|section| section.size() > 0);
            let variables = [SectionKind::Data, SectionKind::UninitializedData];
            assert!(
                object.is_64() || !sections.any(|it| variables.contains(&it.kind())),
                "{path:?}"
            );
        }
        assert_eq!(global, functions("learnlet_").into_iter().collect(), "{path:?}");
    }
}

/// A copy of the bundle, in a folder with a space in its name.
fn copy() -> TempDir {
    let folder = tempfile::Builder::new().prefix("my firmware").tempdir().unwrap();
    succeed(Command::new("cp").arg("-R").arg(bundle()).arg(folder.path()));
    folder
}

fn cmake(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut cmake = Command::new("cmake");
    cmake.current_dir(folder).args(arguments);
    cmake
}

#[test]
#[ignore = "needs QEMU"]
fn the_example_finds_its_archive_and_runs_on_every_board() {
    let (folder, mut logs) = (copy(), BTreeSet::new());
    for (board, target) in [
        ("m0", "thumbv6m-none-eabi"),
        ("m3", "thumbv7m-none-eabi"),
        ("m4-soft", "thumbv7em-none-eabi"),
        ("m4-softfp", "thumbv7em-none-eabi"),
        ("m4-hard", "thumbv7em-none-eabihf"),
        ("m7-soft", "thumbv7em-none-eabi"),
        ("m7-hard", "thumbv7em-none-eabihf"),
        ("m33-soft", "thumbv8m.main-none-eabi"),
        ("m33-hard", "thumbv8m.main-none-eabihf"),
        ("rv32imc", "riscv32imc-unknown-none-elf"),
        ("rv32imac", "riscv32imac-unknown-none-elf"),
    ] {
        let choice = format!("-DBOARD={board}");
        succeed(&mut cmake(&folder, &["-S", "learnlet/extras/qemu", "-B", board, &choice]));
        let log = succeed(&mut cmake(&folder, &["--build", board, "--target", "run", "-v"]));
        assert!(log.contains(&format!("/lib/{target}/liblearnlet.a")), "{board}: {log}");
        assert!(log.contains("training\nrestored\nALARM row=2851 "), "{board}: {log}");
        logs.insert(log.lines().filter(|line| line.starts_with("ALARM")).collect::<String>());
    }
    assert_eq!(logs.len(), 1, "{logs:#?}");
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn a_pc_gets_its_own_archive_and_a_processor_without_one_is_told() {
    let folder = copy();
    let project = "cmake_minimum_required(VERSION 3.16)
        project(app C)
        add_subdirectory(learnlet)
        add_executable(app app.c)
        target_link_libraries(app learnlet::learnlet)";
    let program = "#include <learnlet.h>
        int main(void) { learnlet_config config; return learnlet_default_config(&config); }";
    fs::write(folder.path().join("CMakeLists.txt"), project).unwrap();
    fs::write(folder.path().join("app.c"), program).unwrap();
    succeed(&mut cmake(&folder, &["-B", "pc"]));
    succeed(&mut cmake(&folder, &["--build", "pc"]));
    succeed(&mut Command::new(folder.path().join("pc/app")));

    let mut cross = cmake(&folder, &["-B", "a7", "-DCMAKE_SYSTEM_NAME=Generic"]);
    cross.args(["-DCMAKE_C_COMPILER=arm-none-eabi-gcc", "-DCMAKE_C_FLAGS=-mcpu=cortex-a7"]);
    let done = cross.arg("-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY").output().unwrap();
    let errors = String::from_utf8_lossy(&done.stderr);
    assert!(!done.status.success() && errors.contains("LEARNLET_TARGET"), "{errors}");
}
