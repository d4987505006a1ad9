//! What `cargo run` starts: boots firmware under QEMU, and prints its log.
//!
//! `runner MACHINE ELF [--serial DEVICE] [ARGUMENT]…`, where DEVICE is one of QEMU's, such as
//! `pty`. The firmware reads the arguments through semihosting.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use defmt_decoder::{DecodeError, Table};

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (machine, elf, serial, arguments) = match &arguments[..] {
        [machine, elf, flag, serial, rest @ ..] if flag == "--serial" => {
            (machine, elf, &**serial, rest)
        }
        [machine, elf, rest @ ..] => (machine, elf, "null", rest),
        _ => bail!("usage: runner MACHINE ELF [--serial DEVICE] [ARGUMENT]..."),
    };
    let table = Table::parse(&fs::read(elf).with_context(|| format!("cannot read {elf}"))?)?;
    let mut command = qemu(machine, elf, serial, arguments);
    let mut qemu =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().with_context(|| {
            format!("cannot start {}; tests/run installs it", command.get_program().display())
        })?;
    let log = BufReader::new(qemu.stdout.take().expect("the output is piped"));
    if let Err(error) = print(log, table.as_ref(), serial == "pty") {
        qemu.kill()?;
        if error.kind() != io::ErrorKind::BrokenPipe {
            return Err(error.into());
        }
    }
    Ok(if qemu.wait()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn qemu(machine: &str, elf: &str, serial: &str, arguments: &[String]) -> Command {
    let is_riscv = machine == "virt";
    let mut qemu = Command::new(if is_riscv { "qemu-system-riscv32" } else { "qemu-system-arm" });
    if is_riscv {
        qemu.args(["-bios", "none"]);
    } else if machine == "microbit" {
        // Programs are linked for its 16 KiB. The memory benchmarks use the rest.
        qemu.args(["-global", "nrf51-soc.sram-size=32768"]);
    }
    let arguments = arguments.iter().map(|word| format!(",arg={}", word.replace(',', ",,")));
    let semihosting =
        format!("enable=on,target=native,arg=firmware{}", String::from_iter(arguments));
    qemu.args(["-machine", machine, "-kernel", elf, "-semihosting-config", &semihosting])
        .args(["-display", "none", "-monitor", "none", "-serial", serial])
        // Time is 2⁷ ns an instruction, and skips ahead while the processor sleeps.
        .args(["-icount", "shift=7,sleep=off"]);
    qemu
}

/// Prints the log, which is plain text if the firmware has no defmt table.
fn print(mut log: impl BufRead, table: Option<&Table>, names_a_port: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if names_a_port {
        let mut line = String::new();
        log.read_line(&mut line)?;
        write!(out, "{line}")?;
    }
    let Some(table) = table else { return io::copy(&mut log, &mut out).map(drop) };
    let (mut decoder, mut bytes) = (table.new_stream_decoder(), [0; 1024]);
    loop {
        match decoder.decode() {
            Ok(frame) => writeln!(out, "{}", frame.display_message())?,
            Err(DecodeError::Malformed) => return Err(io::Error::other("the log is garbled")),
            Err(DecodeError::UnexpectedEof) => match log.read(&mut bytes)? {
                0 => return Ok(()),
                length => decoder.received(&bytes[..length]),
            },
        }
    }
}
