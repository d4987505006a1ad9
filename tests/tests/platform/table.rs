//! Tables as people save them.

use std::io::{self, Read};

use learnlet::formats::table::{
    Decimal, Error, Kind, MAX_COLUMNS, MAX_LINE_BYTES, Numbers, Options, Separator, Table,
};

const ALL: &[&str] = &[];

/// Hands out its text a few bytes at a time. Then it ends or, as a live pipe, pauses once.
struct Trickle<'a> {
    text: &'a [u8],
    step: usize,
    live: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        assert!(self.step > 0, "the reader waits for a later line");
        if self.live && self.text.is_empty() {
            self.step = 0;
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let length = self.step.min(buffer.len());
        self.text.read(&mut buffer[..length])
    }
}

fn table(text: &str) -> Table<'_> {
    Table::new(text.as_bytes(), "log", &Options::default()).unwrap()
}

/// Loads a table, and checks that the way in which its bytes arrive changes nothing.
fn load_with(text: &str, options: Options) -> Result<Numbers, String> {
    let load = |step| -> Result<Numbers, Error> {
        Table::new(Trickle { text: text.as_bytes(), step, live: false }, "log", &options)?
            .numbers(ALL)
    };
    let [whole, pieces @ ..] = [usize::MAX, 1, 7].map(|step| load(step).map_err(|e| e.to_string()));
    assert!(pieces.iter().all(|result| *result == whole), "{text:?}: {pieces:?}, not {whole:?}");
    whole
}

fn load(text: &str) -> Result<Numbers, String> {
    load_with(text, Options::default())
}

#[test]
fn every_spelling_of_a_table_gives_the_same_numbers() {
    let expected = Numbers {
        names: vec!["amps".into(), "rpm".into()],
        columns: vec![vec![1.5, -2.25], vec![1200.0, 980.0]],
        skipped: 0,
    };
    for text in [
        "amps,rpm\n1.5,1200\n-2.25,980\n",
        "amps,rpm\r\n1.5,1200\r\n-2.25,980",
        "amps,rpm\r1.5,1200\r-2.25,980\r",
        "amps;rpm\n1,5;1.200\n-2,25;980\n",
        "amps;rpm\n1,5;1\u{A0}200\n−2,25;980\n",
        "amps,rpm\n1.5,\"1,200\"\n(2.25),980\n",
        "amps\trpm\n15e-1\t0x4B0\n2.25-\t+980\n",
        "  amps   rpm\n  1,5  1200\n -2,25\t980 \n",
        "| amps | rpm |\n|---|---|\n| 1.5 | 1200 |\n| -2.25 | 980 |\n",
        "\"amps\", \"rpm\"\n\"1.5\", \"1200\"\n\"-2.25\", \"980\"\n",
        "sep=;\namps;rpm;\n1.5;1200;\n\n-2.25;980;\n;;\n",
        "Pump 7, east\nRate,100\n\namps,rpm\n[A],[1/min]\n1.5,1200\n-2.25,980\nTotal,2180\n",
        "# logger 2.1\n# amps rpm\n1.5 1200\n# restart\n-2.25 980\n",
        "```\namps,rpm\n1.5,1200\namps,rpm\n-2.25,980\nEnd of report\n```\n",
        "Log,,\ntime,amps,rpm\n,-,-\n31.01.2024 10:00,1.5,1200\n31.01.2024 10:01,-2.25,980\n",
        "amps,when,rpm\n1.5,31 Jan 2024,1200\n-2.25,1 Feb 2024,980\n",
        ",Time (s),amps,rpm\n0,0.1,1.5,1200\n1,0.2,-2.25,980\n",
        "unit,amps,rpm,note\npump,1.5,1200,\npump,-2.25,980,\"two\nlines, \"\"quoted\"\"\"\n",
    ] {
        assert_eq!(load(text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn tables_without_a_header_keep_their_first_row() {
    for (text, columns) in [
        ("1.5\n2\n", vec![vec![1.5, 2.0]]),
        ("１．５\n2\n", vec![vec![1.5, 2.0]]),
        ("1,5\n2\n", vec![vec![1.5, 2.0]]),
        ("1,5\n2,05\n", vec![vec![1.5, 2.05]]),
        ("1,5\n2,-5\n", vec![vec![1.0, 2.0], vec![5.0, -5.0]]),
        ("0,7\n1,9\n2,7\n3,8\n", vec![vec![0.0, 1.0, 2.0, 3.0], vec![7.0, 9.0, 7.0, 8.0]]),
        ("100 200\n300 400\n", vec![vec![100.0, 300.0], vec![200.0, 400.0]]),
        ("booting\n1.5,2\n", vec![vec![1.5], vec![2.0]]),
        ("a,1\nb,2\n", vec![vec![1.0, 2.0]]),
        ("12:00:01.120 -> 512\n12:00:01.220 -> 514\n", vec![vec![512.0, 514.0]]),
    ] {
        assert_eq!(load(text).map(|numbers| numbers.columns), Ok(columns), "{text:?}");
    }
}

#[test]
fn what_can_be_read_in_two_ways_is_refused_until_an_option_decides() {
    let decimal = |decimal| Options { decimal: Some(decimal), ..Options::default() };
    let first = |text, options| load_with(text, options).unwrap().columns[0][0];

    let grouped = "a;b\n1,250;7\n";
    assert!(load(grouped).unwrap_err().starts_with("log, line 2: the comma in \"1,250\""));
    assert_eq!(first(grouped, decimal(Decimal::Comma)), 1.25);
    assert_eq!(first(grouped, decimal(Decimal::Point)), 1250.0);
    assert_eq!(first("a;b\n1,250;7\n0,5;7\n", Options::default()), 1.25);

    let pairs = "1,5\n7,2\n";
    assert!(load(pairs).unwrap_err().starts_with("log, line 1: \"1,5\" may be one number"));
    assert_eq!(first(pairs, decimal(Decimal::Comma)), 1.5);
    assert_eq!(
        first(pairs, Options { separator: Some(Separator::Comma), ..Options::default() }),
        1.0
    );

    assert!(load("a;b\n1.250;7\n1,5;7\n").unwrap_err().contains("line 3: \"1,5\" has another"));
}

#[test]
fn faults_are_named_with_their_place() {
    let (long, wide) = ("1".repeat(MAX_LINE_BYTES + 1), "1;".repeat(MAX_COLUMNS + 1));
    for (text, message) in [
        ("", "log: there are no rows"),
        ("a,b\n", "log: column \"a\" holds no numbers"),
        ("a,b\nx,y\n", "log: no column holds numbers"),
        ("a,b\n1,2\n1,5,2\n", "log, line 3: this is the first of 1 damaged"),
        ("a,b\n1,5,2,5\n", "log, line 2: expected 2 cells, found 4"),
        ("a,b\n1,2\n3\n", "log, line 3: this is the first of 1 damaged"),
        ("a,b\n1,about 2\n3,4\n5,6\n", "log, line 2: \"about 2\" in column \"b\" is not a number"),
        ("a,b\n1,2\n2,3\nb,a\n4,3\n", "log, line 4: the header comes again"),
        ("a\0,\0b\0\n", "log, line 1: this is not UTF-8"),
        (&long, "log, line 1: the line is longer"),
        (&wide, "log, line 1: there are more columns"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn missing_cells_are_rows_even_at_the_start() {
    let numbers = load("value\nNaN\n\"\"\n#N/A\n4\n-INF\nnull\n5\n").unwrap();
    assert_eq!((numbers.columns, numbers.skipped), (vec![vec![4.0, 5.0]], 5));
    let numbers = load("a,b\n1,\n2,3\n").unwrap();
    assert_eq!((numbers.columns, numbers.skipped), (vec![vec![2.0], vec![3.0]], 1));
}

#[test]
fn a_first_row_of_readings_is_delivered_without_a_later_line() {
    for text in ["17\n", "1.250\r", "value\n3\n", "time,a,b\n2024-01-31 10:00,,2\n", "t;a\n0;1,5\n"]
    {
        let input = Trickle { text: text.as_bytes(), step: 1, live: true };
        let mut table = Table::new(input, "log", &Options::default()).unwrap();
        assert!(table.buffered_row().unwrap().is_some(), "{text:?}");
        assert!(table.buffered_row().unwrap().is_none(), "{text:?}");
    }
}

#[test]
fn a_header_of_words_is_told_from_a_row_of_words() {
    let names = |text| table(text).columns().iter().map(|c| c.name.clone()).collect::<Vec<_>>();
    assert_eq!(
        names("Survey,,\nmode,fan,door\nidle,off,shut\nrun,on,shut\n"),
        ["mode", "fan", "door"]
    );
    assert_eq!(names("idle;off\nrun;on\nidle;on\n"), ["column 1", "column 2"]);
    assert_eq!(names("state\nidle\nrun\n3\n"), ["state"]);
    assert_eq!(names("status\nC0FFEE01\nDEADBEEF\n12345678\n"), ["status"]);
    assert_eq!(names("0b1_01\n0b011\n"), ["column 1"]);
    assert_eq!(names("city\nNew York\nSan Jose\n"), ["city"]);
}

#[test]
fn clocks_are_told_from_readings() {
    let kinds = |text| table(text).columns().iter().map(|column| column.kind).collect::<Vec<_>>();
    assert_eq!(
        kinds("epoch_ms,response_time,T\n17,3,21\n"),
        [Kind::Time, Kind::Number, Kind::Number]
    );
    assert_eq!(kinds("time_ms\n17\n"), [Kind::Number]);
}

#[test]
fn columns_are_found_by_name_or_position() {
    let table = table("a,B,a\n1,2,3\n");
    assert_eq!(table.select(&["b", "3"]).unwrap(), [1, 2]);
    assert!(table.find("a").unwrap_err().to_string().contains("several columns"));
    assert!(table.find("c").unwrap_err().to_string().ends_with(r#"are "a", "B", "a""#));
}
