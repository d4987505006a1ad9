//! The `check` verb.

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::PathBuf;

use anyhow::Result;
use learnlet::model::{Checked, Input, Rejection, Rejections};
use learnlet::{Error, Model};

use super::Outcome;
use crate::console::{self, Console};
use crate::escape::Escaping;
use crate::options::TableFormat;

/// Judge rows or traces against a saved model; exit with 1 if any is rejected
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet check pump.model examples/pump.csv")]
pub struct Args {
    /// A model that `--save` wrote
    model: PathBuf,
    /// A table, or for an automaton one trace a line; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    format: TableFormat,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let model = Model::open(&args.model)?;
    let input = Input::file(&args.file).with_format(args.format.options());
    let mut printer = Printer { out: console.stream(), json: console.json, has_begun: false };
    let checked = match model.check(input, &mut printer, console) {
        // Nothing but a rejection is printed before the end.
        Err(Error::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => {
            return Ok(Outcome::Rejected);
        }
        checked => checked?,
    };
    console::unless_closed(printer.finish(&checked))?;
    Ok(if checked.rejected == 0 { Outcome::Done } else { Outcome::Rejected })
}

/// Prints each rejection as it comes. In JSON they are a list, which the totals follow.
struct Printer {
    out: BufWriter<Escaping<Stdout>>,
    json: bool,
    has_begun: bool,
}

const OPENING: &str = r#"{"rejections":["#;

impl Rejections for Printer {
    fn push(&mut self, rejection: &Rejection) -> io::Result<()> {
        if !self.json {
            return writeln!(self.out, "{rejection}");
        }
        let before = if std::mem::replace(&mut self.has_begun, true) { "," } else { OPENING };
        self.out.write_all(before.as_bytes())?;
        Ok(serde_json::to_writer(&mut self.out, rejection)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Printer {
    fn finish(mut self, checked: &Checked) -> io::Result<()> {
        if self.json {
            let before = if self.has_begun { "" } else { OPENING };
            // The keys of the totals go on in the object that is open.
            writeln!(self.out, "{before}],{}", &serde_json::to_string(checked)?[1..])?;
        } else {
            write!(self.out, "{checked}")?;
        }
        self.out.flush()
    }
}
