//! Opening a log as a trace a line. The rows of a table are first gathered by their ids.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::columns::{Columns, may_be_header};
use super::{Form, Known, MAX_BYTES, Options, Problem, verdict};
use crate::automata::Alphabet;
use crate::formats::automata::traces::Lines;
use crate::formats::names::{in_quotes, is_empty_trace, quote};
use crate::formats::table::{self, Role, Row, Table};
use crate::formats::{Error, file, lines};

/// How much of a file shows whether it is a table, and how many lines may come before its header.
const HEAD_BYTES: u64 = 1 << 16;
const HEAD_LINES: usize = 32;

type Input<'a> = Box<dyn Read + Send + 'a>;
type Traces = IndexMap<String, Trace, FxBuildHasher>;

/// What a table has said of its traces, beside their lines.
pub(crate) struct Gathered {
    pub known: Known,
    /// Whether each trace is good, if there is a column for that.
    pub verdicts: Vec<bool>,
}

#[derive(Default)]
struct Trace {
    line: u64,
    text: String,
    is_bad: bool,
}

/// The traces of a log as lines, for a model that has these `inputs`.
pub(crate) fn open<'a>(
    mut input: Input<'a>,
    name: &str,
    options: &Options,
    inputs: &Alphabet,
) -> Result<(Lines<'a>, Option<Gathered>), Error> {
    let Options { id, event, output, verdict, .. } = options;
    let mut head = Vec::new();
    let is_table = match options.form {
        Some(form) => form == Form::Table,
        None if [id, event, output, verdict].iter().any(|column| column.is_some()) => true,
        None => starts_a_table(&mut input, &mut head, options, inputs)
            .map_err(|cause| file::Error::Read { name: name.into(), cause })?,
    };
    let input = Box::new(Cursor::new(head).chain(input));
    if !is_table {
        return Ok((Lines::new(input, name.into(), inputs), None));
    }
    let mut table = Table::new(input, name, &for_table(options))?;
    let columns = Columns::find(&table, options)?;
    let (traces, incomplete) = gather(&mut table, columns)?;
    let known = match columns {
        Columns { output: Some(_), .. } => Known::Outputs,
        Columns { verdict: Some(_), .. } => Known::Verdicts,
        _ => Known::Events,
    };
    let verdicts = traces.values().map(|trace| !trace.is_bad).collect();
    let text: String = traces.values().flat_map(|trace| [&trace.text, "\n"]).collect();
    let origins = traces.into_iter().map(|(id, trace)| (trace.line, id)).collect();
    let lines = Lines::new(Box::new(Cursor::new(text)), name.into(), inputs)
        .gathered(origins, notes(&table, columns, incomplete));
    Ok((lines, Some(Gathered { known, verdicts })))
}

fn for_table(options: &Options) -> table::Options {
    table::Options { sensor: Role::None, ..options.table.clone() }
}

/// Reads the `head` of an input. A live one waits for more than its first line only if that may be
/// a header.
fn starts_a_table(
    input: &mut Input,
    head: &mut Vec<u8>,
    options: &Options,
    inputs: &Alphabet,
) -> io::Result<bool> {
    let mut piece = [0; 4096];
    while !head.iter().any(|byte| b"\r\n".contains(byte)) && head.len() < HEAD_BYTES as usize {
        match input.read(&mut piece) {
            Ok(0) => break,
            Ok(length) => head.extend(&piece[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    let is_header = |line| may_be_header(line, |word| inputs.symbol(word).is_some());
    let mut plain = head.clone();
    lines::remove_colours(&mut plain);
    if !String::from_utf8_lossy(&plain).split(['\n', '\r']).take(2 * HEAD_LINES).any(is_header) {
        return Ok(false);
    }
    input.take(HEAD_BYTES).read_to_end(head)?;
    let whole = head.iter().rposition(|byte| b"\r\n".contains(byte)).unwrap_or(head.len());
    let Ok(mut table) = Table::new(&head[..whole], "", &for_table(options)) else {
        return Ok(false);
    };
    // In traces, the words that looked like a header come again as events.
    let names: Vec<_> = table.columns().iter().map(|column| column.name.clone()).collect();
    let mut is_table = table.has_header();
    loop {
        match table.next_row() {
            Ok(Some(row)) => {
                is_table &= !(0..names.len()).any(|at| names.iter().any(|it| it == row.text(at)))
            }
            Ok(None) => return Ok(is_table),
            Err(_) => return Ok(false),
        }
    }
}

/// The traces by their ids, and the rows that lack an id or an event.
fn gather(table: &mut Table, columns: Columns) -> Result<(Traces, Option<table::Lines>), Error> {
    // Ids that fall are no clock that runs backwards.
    if table.time_column().is_some_and(|clock| clock != columns.id && clock != columns.event) {
        table.put_oldest_first()?;
    }
    let name = table.name().to_owned();
    let verdict_column = columns.verdict.map(|at| (at, table.columns()[at].name.clone()));
    let (mut traces, mut bytes, mut incomplete) = (Traces::default(), 0, None);
    while let Some(row) = table.next_row()? {
        let (Some(id), Some(event)) = (row.filled(columns.id)?, row.filled(columns.event)?) else {
            table::Lines::add(&mut incomplete, row.line(), 1);
            continue;
        };
        let place = traces.get_index_of(id).unwrap_or_else(|| {
            bytes += id.len() + size_of::<Trace>();
            traces.insert_full(id.to_owned(), Trace { line: row.line(), ..Trace::default() }).0
        });
        let trace = &mut traces[place];
        let before = trace.text.len();
        trace.text.extend([" ", &field(event)]);
        if let Some(output) = columns.output {
            trace.text.extend(["/", &field(row.filled(output)?.unwrap_or_default())]);
        }
        if let Some((at, column)) = &verdict_column {
            trace.is_bad |= says_bad(&row, *at, column).map_err(|it| it.within(&name))?;
        }
        bytes += trace.text.len() - before;
        if bytes > MAX_BYTES {
            return Err(Problem::TooLarge.within(&name));
        }
    }
    Ok((traces, incomplete))
}

/// How a table was read, and what was left out of it.
fn notes(table: &Table, columns: Columns, incomplete: Option<table::Lines>) -> Vec<String> {
    let (name, all) = (table.name(), table.columns());
    let used = [Some(columns.id), Some(columns.event), columns.output, columns.verdict];
    let roles = ["ids", "events", "outputs", "verdicts"].into_iter().zip(used);
    let roles = roles.filter_map(|(role, at)| Some(format!("{role} from {:?}", all[at?].name)));
    let others =
        if all.len() > used.iter().flatten().count() { ", and no other column" } else { "" };
    let how = format!("{name}: read as a table, with {}{others}", itertools::join(roles, ", "));
    let skipped = incomplete.map(|table::Lines { count, first_line }| {
        format!("{name}: rows skipped for lack of an id or an event: {count} (the first is line {first_line})")
    });
    [how].into_iter().chain(table.account().notes()).chain(skipped).collect()
}

/// A name as a line must spell it to give it back.
pub(super) fn field(name: &str) -> Cow<'_, str> {
    let is_special = name.contains('/') || is_empty_trace(name, |_| false);
    if is_special { in_quotes(name).into() } else { quote(name) }
}

/// Whether a row calls its trace bad. A flag means what the name of its column says.
fn says_bad(row: &Row, at: usize, column: &str) -> Result<bool, Problem> {
    let (line, found) = (row.line(), row.text(at));
    let when_set = || verdict::of_word(column.to_lowercase().trim_start_matches("is_"));
    match (verdict::of_word(found), verdict::of_flag(found)) {
        (Some(is_good), _) => Ok(!is_good),
        (_, Some(flag)) => when_set().map(|is_good| flag != is_good).ok_or_else(|| {
            Problem::UnclearVerdict { line, column: column.into(), found: found.into() }
        }),
        _ if found.is_empty() => Ok(false),
        _ => Err(Problem::NoVerdict { line, found: found.into() }),
    }
}
