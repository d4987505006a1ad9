//! Logs as devices write them. Each is made from the same readings, which it must give back.

mod headings;
mod instruments;
mod payloads;
mod prefixes;
mod sensors;

use std::io::{Cursor, Write};

use learnlet::formats::stream::Stream;
use learnlet::formats::table::{
    Account, ColumnReason, Error, Form, LineReason, Options, Role, Signals, Table,
};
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

#[test]
fn named_values_are_read_behind_any_prefix_and_through_a_reboot() {
    for form in [
        "temp:$T,hum:$H",
        "temp=$T hum=$H",
        "temp = $T C, hum = $H %",
        "temp: $T*C  hum: $H%",
        "$C.120 -> temp:$T\thum:$H",
        "2024-01-31 $C,123 - app.env - INFO - temp=$T hum=$H",
        "\x1B[0;32mI ($M) env: temp=$T hum=$H\x1B[0m",
        "[$C.123,456] <inf> main: temp: $T, hum: $H",
        "Jan  2 $C pi sensord[412]: temp=$T hum=$H",
        "$N.000100 INFO Reading { temp: $T, hum: $H }",
        r#"{"ts": $E, "id": "a1", "temp": $T, "hum": "$H", "ok": true}"#,
        "home/room {'temp': $T, 'hum': $H}",
        r#"time="2024-01-31T$C" level=info msg="read ok" temp=$T hum=$H"#,
        "weather,site=lab temp=$T,hum=$H $E000000000",
        "temp $T hum $H",
        "I ($M) env: temp=$T hum=$H\nD ($M) wifi: beacon ok\nD ($M) app: loop done",
    ] {
        assert_eq!(gives(&log("", form), NAMED).sets, 1, "{form}");
        let rebooted = gives(&interrupted(BANNER, form, BANNER), NAMED);
        assert_eq!(rebooted.skipped(LineReason::Preamble), 6, "{form}");
    }
    gives(&log("", r#"{"env": {"temp": $T}, "v": [$H]}"#), ["env.temp", "v[0]"]);
    gives(&(log("[\n", "  {\n    \"temp\": $T,\n    \"hum\": $H\n  },") + "]\n"), NAMED);
    gives(&log("", "Air temp: $T C Rel hum: $H %"), ["Air temp", "Rel hum"]);
    gives(&log("", "temp=$T hum=$H").replace('.', ","), NAMED);
}

#[test]
fn cells_are_read_behind_a_prefix() {
    for form in
        ["$C.120 -> $T,$H", "[2024-01-31 $C] $T;$H", "[$N.000100] $T, $H", "Jan  2 $C $T $H"]
    {
        gives(&interrupted(BANNER, form, BANNER), ["column 2", "column 3"]);
    }
    gives(&log("11:59:59.000 -> temp,hum\n", "$C.120 -> $T,$H"), NAMED);
    gives(&log("I (10) main: temp,hum\n", "I ($M) main: $T,$H"), NAMED);
    gives(&log("", "($T, $H)"), ["column 1", "column 2"]);
}

#[test]
fn what_python_prints_of_a_serial_port_is_read() {
    gives(&log("", r"b'$T,$H\r\n'"), ["column 1", "column 2"]);
    gives(&log("", r"$C b'temp:$T hum:$H\r\n'"), NAMED);
}

#[test]
fn a_json_array_is_read_as_its_records_on_lines_are() {
    let records = lines(r#"{"temp": $T, "note": "a 12\" pipe}, [old]", "hum": $H}"#);
    gives(&records.concat(), NAMED);
    let joined = records.join(", ").replace('\n', "");
    for array in [format!("[{joined}]\n"), format!("[[{joined}]]")] {
        let read = read_bytes(array.into()).unwrap();
        assert!(read.names == NAMED && read.values == readings(), "{:?}", read.account);
    }
}

#[test]
fn a_word_in_hexadecimal_is_no_message() {
    let mut table =
        Table::new(&b"status\n00000012\n00000013\nA0000012\n"[..], "log", &Options::default())
            .unwrap();
    let words = std::iter::from_fn(|| Some(table.next_row().unwrap()?.text(0).to_owned()));
    assert_eq!(words.last().unwrap(), "A0000012");
}

#[test]
fn units_belong_to_their_column() {
    gives(&log("time,temp,hum\n", "$N,$T °C,$H%"), NAMED);
    gives(&log("temp hum\n", "$T C $H %"), NAMED);
    let volts = &read("supply\n3.3 V\n3.2 V\n980 mV\n3 A\n3.1\n").values[0];
    assert!(volts[..3] == [3.3, 3.2, 0.98] && volts[3].is_nan() && volts[4] == 3.1, "{volts:?}");
}

#[test]
fn a_column_is_not_judged_by_its_first_cells() {
    let [temp, _] = readings();
    // An unknown word must give way to 16 numbers, once the first 256 lines have held nothing else.
    for (word, rows, lost) in [
        ("unavailable", 2, 0),
        ("ERR", 400, 0),
        ("", 400, 0),
        ("warming", 200, 0),
        ("warming", 400, 15),
    ] {
        let text = lines(&format!("{word},$H"))[..rows].concat() + &lines("$T,$H")[rows..].concat();
        let read = read(&format!("temp,hum\n{text}"));
        let values = &read.values[read.names.iter().position(|name| name == "temp").unwrap()];
        assert!(values.iter().filter(|it| !it.is_nan()).eq(&temp[rows + lost..]), "{word} {rows}");
    }
    let read = gives(&log("temp,note,hum,spare\n", "$T,fine,$H,"), NAMED);
    assert_eq!(read.left_out(), [("note", ColumnReason::Text), ("spare", ColumnReason::Empty)]);
}

#[test]
fn clocks_are_known_by_how_they_behave() {
    for form in ["$E,$T,$H", "$M,$T,$H", "$N,$T,$H", "$N.25,$T,$H"] {
        let read = gives(&log("", form), ["column 2", "column 3"]);
        assert_eq!(read.left_out(), [("column 1", ColumnReason::Clock)]);
    }
    gives(&log("x,temp,hum,packet\n", "$M,$T,$H,$N"), NAMED);
    for name in ["time", "t", "id", "index", "ms"] {
        gives(&log(&format!("{name},hum\n"), "$T,$H"), [name, "hum"]);
    }
    // A ramp that ends is a reading after all, and a meter is one from the start.
    let ramp = lines("$N,$H")[..300].concat() + &lines("$T,$H")[300..].concat();
    assert_eq!(read(&format!("setpoint,hum\n{ramp}")).names, ["hum", "setpoint"]);
    let mut total = 0.0;
    let meter = readings()[1]
        .iter()
        .map(|step| {
            total += step;
            format!("{total:.1},7\n")
        })
        .collect::<String>();
    assert_eq!(read(&format!("energy,mode\n{meter}")).names, ["energy", "mode"]);
}

#[test]
fn a_row_has_a_time_in_any_usual_spelling() {
    for (name, first, second, step) in [
        ("time", "2024-01-31T23:59:59.5Z", "2024-02-01T01:00:01+01:00", 1.5),
        ("time", "31.01.2024 23:59", "01.02.2024 00:04", 300.0),
        ("time", "1/2/2024 11:59:00 PM", "1/3/2024 12:01:00 AM", 120.0),
        ("time", "1/2/24 11:30 a", "1/2/24 1:00 p", 5400.0),
        ("time", "01/02/24 23:00", "02/02/24 01:00", 7200.0),
        ("time", "Wed Feb 28 23:59:59 2024", "Thu Feb 29 00:00:00 2024", 1.0),
        ("time", "31 Jan 12:59:59", "31 Jan 13:00:01", 2.0),
        ("time", "28-Feb-2023", "01-Mar-2023", 86_400.0),
        ("time", "20240131T235959", "20240201T000002", 3.0),
        ("time", "23:59:59.75", "00:00:00.25", 0.5),
        ("date;time", "31/01/2024;23:59:59", "01/02/2024;00:00:09", 10.0),
        ("timestamp", "1770000000000", "1770000000250", 0.25),
        ("Time (ms)", "1000", "1500", 0.5),
        ("date", "45322.25", "45322.5", 21_600.0),
        ("time", "45322.25", "45322.5", 0.25),
        ("time", "45322", "45322.0078125", 0.0078125),
    ] {
        let read = read(&format!("{name};temp\n{first};21.5\n{second};21.6\n"));
        let [Some(first), Some(second)] = read.seconds[..] else { panic!("{first}: {read:?}") };
        assert_eq!((second - first, read.rate), (step, Some(1.0 / step)), "{read:?}");
        assert_eq!(read.account.time_runs_backwards, None);
    }
    // A spreadsheet writes its days with ten decimals.
    let days = read("time,temp\n45322,21.5\n45322.0001157407,21.6\n");
    assert!((days.rate.unwrap() - 0.1).abs() < 1e-6, "{days:?}");
    assert_eq!(read("time,temp\n2026-02-02 02:40:00,1.5\n").seconds, [Some(1_770_000_000.0)]);
    assert_eq!(read(&log("count,temp\n", "$N,$T")).seconds[0], None);
}

#[test]
fn time_that_runs_backwards_is_noticed() {
    let falling = lines("$N,$T,$H").into_iter().rev().collect::<String>();
    assert!(gives(&format!("id,temp,hum\n{falling}"), NAMED).account.reversed);
    for form in ["2024-01-31 $C,$T,$H", "$E,$T,$H"] {
        let newest_first =
            "time,temp,hum\n".to_owned() + &lines(form).into_iter().rev().collect::<String>();
        assert!(gives(&newest_first, NAMED).account.reversed);
        let kept = read_with(&newest_first, &Options { keep_order: true, ..Options::default() });
        assert_eq!(kept.account.time_runs_backwards.unwrap().count, ROWS as u64 - 1);

        let backwards =
            read(&(log("time,temp,hum\n", form) + &log("", form))).account.time_runs_backwards;
        assert_eq!(backwards.map(|it| (it.count, it.first_line)), Some((1, ROWS as u64 + 2)));
    }
}

#[test]
fn headers_are_found_as_instruments_write_them() {
    let settings: String = (0..300).map(|line| format!("Setting {line}: {}\n", 3 * line)).collect();
    for (head, form) in [
        (
            "\"TOA5\",\"station\",\"CR1000\"\nTIMESTAMP,RECORD,temp,hum\nTS,RN,Deg C,%\n,,Avg,Smp\n",
            "\"2024-01-31 $C\",$N,$T,$H",
        ),
        (
            "LabVIEW Measurement\t\nChannels\t2\t\nDelta_X\t1\t1\t\n***End_of_Header***\t\t\t\nX_Value\ttemp\thum\tComment\n",
            "$N.0\t$T\t$H",
        ),
        ("Device,TH-1\nSerial,1234\ntemp,hum\nC,%\n", "$T,$H"),
        ("timestamp temp hum\n", "2024-01-31 $C $T $H"),
        (&(settings + "temp,hum\n"), "$T,$H"),
    ] {
        gives(&log(head, form), NAMED);
    }
    gives(&log("x-axis,1,2\nsecond,Volt,Volt\n", "$N.0,$T,$H"), ["1", "2"]);
    gives(&log(",Motor,Pump\ntime,temp,temp\n", "$C,$T,$H"), ["Motor temp", "Pump temp"]);
    gives(&log("time temp (C) hum (%)\n", "$N $T $H"), ["temp (C)", "hum (%)"]);
}

#[test]
fn a_name_in_quotes_may_take_two_lines_whatever_it_starts_with() {
    for name in ["Temp\n(C)", "(air)\nTemp", "*/ a\n#b", "a\"\n#b"] {
        let text = format!("x,\"{}\"\n1.5,2\n2.5,4\n1,3\n", name.replace('"', "\"\""));
        assert_eq!(read(&text).names, ["x", name]);
    }
}

#[test]
fn an_empty_cell_shifts_nothing_in_aligned_columns() {
    let [temp, hum] = readings();
    let has_gap = |row: usize| row % 90 == 89;
    let cell = |row: usize| if has_gap(row) { String::new() } else { temp[row].to_string() };
    let right = (0..ROWS).map(|row| format!("{row:6} {:>16} {:>10}\n", cell(row), hum[row]));
    let left = (0..ROWS).map(|row| format!("{row:<6} {:<17} {}\n", cell(row), hum[row]));
    let right = "  time  Air temperature   Sensor 2\n".to_owned() + &right.collect::<String>();
    for text in [
        right.replace("  ", "\u{A0}\u{A0}"),
        right.replace("  ", " \u{A0}"),
        right,
        "time   Air temperature   Sensor 2\n----   ---\n".to_owned() + &left.collect::<String>(),
    ] {
        let read = read(&text);
        assert_eq!(read.names, ["Air temperature", "Sensor 2"]);
        assert!((0..ROWS).all(|row| if has_gap(row) {
            read.values[0][row].is_nan()
        } else {
            read.values[0][row] == temp[row]
        }));
        assert_eq!(read.values[1], hum);
    }
}

#[test]
fn a_damaged_line_costs_that_line() {
    for (head, form, damage) in [
        ("temp,hum\n", "$T,$H", "21.4,421.3,40.2\n"),
        ("temp,hum\n", "$T,$H", "2\n"),
        ("temp,hum\n", "$T,$H", "\"21.5,40\n"),
        ("temp,hum\n", "$T,$H", "21.5\",40\n"),
        ("temp,hum\n", "$T,$H", "\u{FFFD}\u{1},\u{FFFD}\n"),
        ("note,temp,hum\n", "fine,$T,$H", "\"fine,21.5,40\n"),
        ("", "temp:$T,hum:$H", "temp:21.5,hum:4temp:21.5,hum:40\n"),
        ("", r#"{"temp":$T,"hum":$H}"#, "{\"temp\":2\n"),
    ] {
        let read = gives(&interrupted(head, form, damage), NAMED);
        assert_eq!(read.skipped(LineReason::Damaged), 2, "{damage}");
    }
    for (torn, form, names) in [
        ("9.1\n", "$T,$H", ["column 1", "column 2"]),
        ("mp:21.5,hum:40\n", "temp:$T,hum:$H", NAMED),
    ] {
        assert_eq!(gives(&log(torn, form), names).skipped(LineReason::Preamble), 1);
    }
    let restart = format!("{BANNER}temp,hum\n");
    let read = gives(&interrupted(&restart, "$T,$H", &restart), NAMED);
    assert_eq!(read.account.lines_left_out.iter().map(|it| it.lines.count).sum::<u64>(), 6 + 2 * 7);

    let erased = log("temp,hum\n", "$T,$H") + &"\0".repeat(3 << 20);
    assert_eq!(gives(&erased, NAMED).skipped(LineReason::Damaged), 1);
}

#[test]
fn a_log_that_is_mostly_damage_is_an_error() {
    for damage in ["1,2,3\n4", "no carrier, retrying\nstill waiting"] {
        let error = read_bytes(log("temp,hum\n", &format!("$T,$H\n{damage}")).into()).unwrap_err();
        assert!(
            error.to_string().starts_with("log, line 3: this is the first of 1400 damaged"),
            "{error}"
        );
    }
}

#[test]
fn a_sensor_that_dies_leaves_missing_readings() {
    for (dead, lost) in [("Failed to read from the sensor!\n", 1), ("21.5\n", 2), ("nan,nan\n", 0)]
    {
        let read = read(&(log("temp,hum\n", "$T,$H") + &dead.repeat(50)));
        assert_eq!(read.values[1].iter().filter(|it| it.is_nan()).count(), 50 - lost, "{dead}");
    }
}

#[test]
fn the_code_of_a_failure_is_no_reading() {
    for (form, dead) in [
        ("temp=$T hum=$H", "Failed to read the sensor: -5\n"),
        ("temp=$T hum=$H", "Failed to read the sensor (-5)\n"),
        ("temp=$T hum=$H", "i2c: read FAILED -5\n"),
        ("[$C] <inf> app: temp=$T hum=$H", "[12:30:00] <err> app: fetch failed: -5\n"),
    ] {
        for start in [0, 20] {
            let read = read(&(log(&dead.repeat(start), form) + &dead.repeat(50)));
            assert_eq!(read.names, NAMED, "{dead}");
            assert!(
                read.values[1].iter().skip(ROWS).map(|it| it.is_nan()).eq([true; 49]),
                "{dead}"
            );
        }
    }
    let objects = log("", r#"{"temp":$T,"hum":$H}"#) + &"{\"error\":-5}\n".repeat(50);
    assert_eq!(read(&objects).values[1].len(), ROWS + 49);
    gives(&log("", "temp: $T\nposition error: $H"), ["temp", "position error"]);
}

#[test]
fn each_part_of_a_layout_can_be_overridden() {
    let names = |text: &str, options| read_with(text, &options).names;
    let (all, counted) = (Options::default, log("n,temp\n", "$N,$T"));
    assert_eq!(names(&counted, Options { clock: Role::None, ..all() }), ["n", "temp"]);
    assert_eq!(names(&counted, Options { clock: "temp".into(), ..all() }), ["n"]);
    let modes = log("mode,amps\n", "idle,$T\nidle,$T\nrun,$H");
    assert_eq!(names(&modes, all()), ["amps"]);
    assert_eq!(
        names(&modes, Options { sensor: "mode".into(), ..all() }),
        ["idle amps", "run amps"]
    );
    assert_eq!(
        names(&log("sensor,value\n", "a,$T\nb,$H"), Options { sensor: Role::None, ..all() }),
        ["value"]
    );
    let separated = Options { form: Some(Form::Separated), ..all() };
    assert_eq!(read_with(&log("", "temp: $T"), &separated).account.layout, "cells between spaces");
}

#[test]
fn gzip_and_wav_are_read_and_other_formats_are_named() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(log("temp,hum\n", "$T,$H").as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(read_bytes(packed.clone()).unwrap().values, readings());
    assert!(read_bytes(packed[..packed.len() / 2].into()).is_err());

    // Two channels of 16 bits at 8 kHz. The header promises four instants, and three are there.
    let header = b"RIFF\x34\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x40\x1F\0\0\0\x7D\0\0\x04\0\x10\0data\x10\0\0\0";
    let samples = [1i16, -1, 300, -300, 32767, -32768].map(i16::to_le_bytes);
    let sound = read_bytes([header, samples.as_flattened()].concat()).unwrap();
    assert_eq!(sound.values, [[1.0, 300.0, 32767.0], [-1.0, -300.0, -32768.0]]);
    assert_eq!((sound.rate, sound.seconds[2]), (Some(8000.0), Some(0.00025)));

    for (start, name) in [
        (&b"PAR1"[..], "Parquet"),
        (b"PK\x03\x04", "ZIP"),
        (b"\x28\xB5\x2F\xFD", "ZST"),
        (b"\x89HDF", "HDF5"),
    ] {
        let error = read_bytes([start, &[0; 100]].concat()).unwrap_err().to_string();
        assert!(error.contains(&format!("the {name} format")), "{error}");
    }
    assert_eq!(read_bytes(b"BME280,MZ\n1.5,2\n".into()).unwrap().names, ["BME280", "MZ"]);
}
