//! Builds firmware and runs it under QEMU.
//!
//! Tests that call this are `#[ignore]`d, so that `cargo test` needs neither QEMU nor the
//! bare-metal targets. `tests/run` installs both, and runs them.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::str::FromStr;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use crate::root;

const PATIENCE: Duration = Duration::from_secs(180);

/// An emulated board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Board {
    /// The micro:bit: a Cortex-M0 with 16 KiB of RAM.
    M0,
    /// The MPS2 AN386: a Cortex-M4F.
    M4F,
    /// The `virt` machine: RV32IMAC.
    RiscV,
}

impl Board {
    /// Every board.
    pub const ALL: [Self; 3] = [Self::M0, Self::M4F, Self::RiscV];

    /// Its Rust target.
    pub fn target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M4F => "thumbv7em-none-eabihf",
            Self::RiscV => "riscv32imac-unknown-none-elf",
        }
    }

    fn machine(self) -> &'static str {
        match self {
            Self::M0 => "microbit",
            Self::M4F => "mps2-an386",
            Self::RiscV => "virt",
        }
    }
}

/// A linked program for a board.
pub struct Firmware {
    /// Where it runs.
    pub board: Board,
    /// Its ELF file.
    pub elf: PathBuf,
}

impl Firmware {
    /// Builds a program of `firmware-example`, or of one of its packages.
    pub fn build(program: &str, board: Board) -> Self {
        let packages = match program {
            "vibration" => &["-p", "vibration"][..],
            _ => &["-p", "learnlet-firmware", "-p", "measure"],
        };
        let mut build = cargo("firmware-example");
        succeed(
            build
                .args(["build", "--release", "--bin", program, "--target", board.target()])
                .args(packages),
        );
        let folder = root().join("firmware-example/target").join(board.target());
        Self { board, elf: folder.join("release").join(program) }
    }

    /// Runs it to its end, expects success, and returns its log: one message a line.
    pub fn run(&self, arguments: &[&str]) -> String {
        self.try_run(arguments).unwrap_or_else(|log| panic!("{:?} failed:\n{log}", self.board))
    }

    /// Runs it to its end, and returns its log, as an error if it failed.
    pub fn try_run(&self, arguments: &[&str]) -> Result<String, String> {
        let mut running = self.start(arguments);
        let mut output = running.0.stdout.take().expect("the output is piped");
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut log = String::new();
            sender.send(output.read_to_string(&mut log).map(|_| log))
        });
        let log =
            receiver.recv_timeout(PATIENCE).expect("the firmware ends").expect("it logs text");
        if running.0.wait().expect("the runner ends").success() { Ok(log) } else { Err(log) }
    }

    /// Starts it with its UART on a new serial port, whose path is returned.
    ///
    /// QEMU notices within a second that the port has been opened. Until then it holds back what
    /// the host sends, and drops what the firmware sends.
    pub fn start_with_serial(&self, arguments: &[&str]) -> (Running, PathBuf) {
        let mut running = self.start(&[&["--serial", "pty"], arguments].concat());
        let mut lines =
            BufReader::new(running.0.stdout.take().expect("the output is piped")).lines();
        let first = lines.next().expect("QEMU starts").expect("it prints text");
        let port =
            first.split(' ').find(|word| word.starts_with("/dev/")).expect("it names the port");
        thread::spawn(move || lines.count());
        (running, port.into())
    }

    fn start(&self, arguments: &[&str]) -> Running {
        static RUNNER: LazyLock<PathBuf> = LazyLock::new(|| {
            let build =
                ["build", "-p", "runner", "--target", "host-tuple", "--message-format=json"];
            let messages = succeed(cargo("firmware-example").args(build));
            let mut parsed = messages.lines().flat_map(serde_json::Value::from_str);
            parsed
                .find_map(|message| message["executable"].as_str().map(PathBuf::from))
                .expect("it is built")
        });
        let mut runner = Command::new(&*RUNNER);
        runner.arg(self.board.machine()).arg(&self.elf).args(arguments).current_dir(root());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut runner, 0);
        Running(runner.stdout(Stdio::piped()).spawn().expect("the runner starts"))
    }
}

/// Firmware that runs until this is dropped.
pub struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // The group is the runner and its QEMU.
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            }
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}

/// Every value that a log gives as `key=value`.
pub fn values<T: FromStr>(log: &str, key: &str) -> Vec<T> {
    let texts = log.split_whitespace().filter_map(|word| word.strip_prefix(key)?.strip_prefix('='));
    let parse = |text: &str| text.trim_end_matches([',', ':']).parse().ok();
    texts.map(|text| parse(text).unwrap_or_else(|| panic!("cannot read {key}={text}"))).collect()
}

/// The first value that a log gives as `key=value`.
pub fn value<T: FromStr>(log: &str, key: &str) -> T {
    values(log, key).into_iter().next().unwrap_or_else(|| panic!("no {key} in:\n{log}"))
}

/// Cargo, in another workspace of the checkout.
pub fn cargo(workspace: impl AsRef<Path>) -> Command {
    let mut cargo = isolated(env!("CARGO"));
    cargo.current_dir(root().join(workspace));
    cargo
}

/// A command that does not see the settings of the host's build.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for setting in ["CARGO_TARGET_DIR", "CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "DEFMT_LOG"] {
        command.env_remove(setting);
    }
    command
}

/// Runs a tool, expects success, and returns its output.
pub fn succeed(command: &mut Command) -> String {
    let done = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let [output, errors] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(done.status.success(), "{command:?} failed:\n{output}{errors}");
    output.into_owned()
}
