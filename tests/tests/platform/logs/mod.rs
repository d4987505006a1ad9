//! Logs as devices write them. Each is made from the same readings, which it must give back.

mod clocks;
mod damage;
mod forms;
mod headers;
mod headings;
mod instruments;
mod payloads;
mod prefixes;
mod sensors;

use std::io::Cursor;

use learnlet::formats::stream::Stream;
use learnlet::formats::table::{Account, ColumnReason, Error, LineReason, Options, Signals, Table};
use rand::RngExt;

const ROWS: usize = 700;
const BANNER: &str = "ets Jun  8 2016 00:22:57\n\nrst:0x1 (POWERON_RESET),boot:0x13 (FLASH)\n\
    mode:DIO, clock div:1\nload:0x3fff0018,len:4\nload:0x3fff001c,len:1216\nentry 0x400806b4\n";

/// A temperature and a humidity for each row.
fn readings() -> [Vec<f64>; 2] {
    let mut generator = learnlet::generator(1);
    [(2100, 100.0), (350, 10.0)].map(|(least, scale)| {
        (0..ROWS).map(|_| f64::from(generator.random_range(least..least + 99)) / scale).collect()
    })
}

/// A line for each row. `$T` and `$H` are its readings, `$N` its number, `$M` the milliseconds since
/// the start, `$E` the seconds since 1970, and `$C` the time of day.
fn lines(form: &str) -> Vec<String> {
    let [temp, hum] = readings();
    let line = |row: usize| {
        let parts = [
            ("$T", temp[row].to_string()),
            ("$H", hum[row].to_string()),
            ("$N", row.to_string()),
            ("$M", (1000 * row + 500 + row % 3).to_string()),
            ("$E", (1_770_000_000 + row).to_string()),
            ("$C", format!("12:{:02}:{:02}", row / 60, row % 60)),
        ];
        parts.iter().fold(format!("{form}\n"), |line, (mark, text)| line.replace(mark, text))
    };
    (0..ROWS).map(line).collect()
}

fn log(head: &str, form: &str) -> String {
    head.to_owned() + &lines(form).concat()
}

/// The lines with something put in among those that decide the layout, and again after them.
fn interrupted(head: &str, form: &str, extra: &str) -> String {
    let mut lines = lines(form);
    lines.insert(600, extra.into());
    lines.insert(100, extra.into());
    head.to_owned() + &lines.concat()
}

#[derive(Debug, Default)]
struct Read {
    names: Vec<String>,
    values: Vec<Vec<f64>>,
    sets: usize,
    seconds: Vec<Option<f64>>,
    rate: Option<f64>,
    account: Account,
}

impl Read {
    fn skipped(&self, reason: LineReason) -> u64 {
        let lines = self.account.lines_left_out.iter().find(|lines| lines.reason == reason);
        lines.map_or(0, |it| it.lines.count)
    }

    fn left_out(&self) -> Vec<(&str, ColumnReason)> {
        self.account.columns_left_out.iter().map(|it| (&*it.column, it.reason)).collect()
    }
}

fn follow(mut table: Table) -> Result<Read, Error> {
    let (mut signals, mut read) = (Signals::new(&mut table, &[""; 0])?, Read::default());
    while let Some(row) = table.next_row()? {
        signals.read(&row)?;
        read.values.resize(signals.values().len(), Vec::new());
        for signal in signals.present().iter().flat_map(|&set| signals.sets()[set].clone()) {
            read.values[signal].push(signals.values()[signal]);
        }
        read.seconds.push(signals.seconds());
    }
    let (names, sets) = (signals.names().map(String::from).collect(), signals.sets().len());
    Ok(Read { names, sets, rate: table.layout().rate(), account: signals.account(&table), ..read })
}

fn read_with(text: &str, options: &Options) -> Read {
    let read = Table::new(text.as_bytes(), "log", options).and_then(follow);
    read.unwrap_or_else(|error| panic!("{error}\n{text:.300}"))
}

fn read(text: &str) -> Read {
    read_with(text, &Options::default())
}

fn read_bytes(bytes: Vec<u8>) -> Result<Read, Error> {
    follow(Table::from_stream(Stream::live(Cursor::new(bytes), "log"), &Options::default())?)
}

/// Reads a log, which must give the two readings under these names.
#[track_caller]
fn gives(text: &str, names: [&str; 2]) -> Read {
    let read = read(text);
    assert_eq!(read.names, names, "{text:.400}");
    assert!(read.values == readings(), "other values, {:?}, from\n{text:.400}", read.account);
    read
}

const NAMED: [&str; 2] = ["temp", "hum"];
