//! Logs as devices write them. Each is made from the same readings, which it must give back.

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
fn each_sensor_is_a_signal_of_its_own_in_whatever_order_they_come() {
    for (head, temp, hum) in [
        ("sensor,state\n", "temp,$T", "hum,$H"),
        ("entity_id,state,last_changed\n", "temp,$T,2024-01-31T$CZ", "hum,$H,2024-01-31T$CZ"),
        ("time;name;value;unit\n", "$E;temp;$T;C", "$E;hum;$H;%"),
        ("", "temp,$T C", "hum,$H %"),
        ("", "$E temp $T", "$E hum $H"),
        ("", ">temp:$T", ">hum:$H"),
        ("", r#"{"temp":$T}"#, r#"{"hum":$H}"#),
        ("", r#"{"sensor":"temp","value":$T}"#, r#"{"sensor":"hum","value":$H}"#),
    ] {
        for text in [log(head, &format!("{temp}\n{hum}")), log(head, temp) + &log("", hum)] {
            let read = gives(&text, NAMED);
            assert_eq!((read.sets, read.account.time_runs_backwards), (2, None), "{temp}");
        }
    }
    gives(&log("ts,sensor_id,value\n", "$E,7,$T\n$E,9,$H"), ["7", "9"]);
    gives(&log("time,device,level\n", "$C,A,$T\n$C,B,$H"), ["A level", "B level"]);
    gives(&log("time,device,temp,hum\n", "$C,A,$T,$H"), NAMED);

    let both = log("sensor,value\n", "temp,$T\nhum,$H");
    let numbers =
        |wanted: &[&str]| Table::new(both.as_bytes(), "log", &Options::default())?.numbers(wanted);
    assert_eq!(numbers(&["hum"]).unwrap().columns, readings()[1..]);
    assert!(numbers(&[]).unwrap_err().to_string().ends_with(r#"several sensors: "temp", "hum""#));
}

#[test]
fn a_sensor_is_also_known_by_its_device_and_its_unit() {
    let in_turn = |head, first, second| log(head, first) + &log("", second);
    gives(&in_turn("_value,_field,_measurement\n", "$T,temp,air", "$H,hum,air"), NAMED);
    gives(&in_turn("device,sensor,value\n", "a,temp,$T", "b,temp,$H"), ["a temp", "b temp"]);
    gives(&in_turn("value,type\n", "$T,temp", "$H,hum"), NAMED);
    let typed = in_turn("type,device,value\n", "temp,a,$T", "hum,a,$H");
    gives(&typed, ["temp a", "hum a"]);
    assert_eq!(read(&typed).left_out(), ["type", "device"].map(|it| (it, ColumnReason::Sensor)));
    gives(&in_turn("device,value,unit\n", "a,$T,°C", "a,$H,%"), ["a °C", "a %"]);
    gives(&log("", "$T °C\n$H %"), ["°C", "%"]);
    assert_eq!(read(&in_turn("value,type\n", "$T,normal", "$H,leak")).values.len(), 1);
    // Neither a change of range nor a failure may move a fault to a signal that has learned nothing.
    for fault in ["a,60,mV\n", "a,60,ERR\n", "a,60,\n"] {
        let read = read(&interrupted("device,value,unit\n", "a,$T,V", fault));
        assert_eq!((read.values.len(), read.values[0][601]), (1, 60.0), "{fault}");
    }
}

#[test]
fn a_column_that_changes_where_time_starts_again_names_sensors() {
    for (head, first, second, names) in [
        ("time,value,what\n", "$E,$T,temp", "$E,$H,hum", NAMED),
        ("t,value,what,unit\n", "$N,$T,temp,°C", "$N,$H,hum,%", NAMED),
        ("what,time,site,value\n", "temp,$C,lab,$T", "hum,$C,lab,$H", ["temp lab", "hum lab"]),
        (
            "time,room,air\n",
            "2024-01-31 $C,hall,$T",
            "2024-01-31 $C,loft,$H",
            ["hall air", "loft air"],
        ),
        ("device,air\n", "a,$T", "b,$H", ["a air", "b air"]),
        ("", "$E,$T,temp", "$E,$H,hum", ["temp", "hum"]),
        (
            "",
            r#"{"ts":$E,"air":$T,"in":"hall"}"#,
            r#"{"ts":$E,"air":$H,"in":"loft"}"#,
            ["hall air", "loft air"],
        ),
    ] {
        let whole = log(head, first) + &log("", second);
        assert_eq!(gives(&whole, names).account.time_runs_backwards, None, "{head}");
        let in_parts = [(first, 0..40), (second, 0..40), (first, 40..ROWS), (second, 40..ROWS)];
        let parts = in_parts.map(|(form, rows)| lines(form)[rows].concat());
        gives(&(head.to_owned() + &parts.concat()), names);
        for (name, values) in names.iter().zip(readings()) {
            let mut table = Table::new(whole.as_bytes(), "log", &Options::default()).unwrap();
            assert_eq!(table.numbers(&[name]).unwrap().columns, [values], "{head} {name}");
        }
    }
}

#[test]
fn numbers_name_sensors_if_the_header_or_the_clock_says_so() {
    for (head, first, second, names) in [
        ("time,node,air\n", "$E,4,$T", "$E,5,$H", ["4 air", "5 air"]),
        ("time,node,air\n", "$E,4.0,$T", "$E,5.0,$H", ["4.0 air", "5.0 air"]),
        ("time,can_id,value\n", "$E,0x1A0,$T", "$E,0x2E1,$H", ["0x1A0", "0x2E1"]),
        ("time,ID,value\n", "$E,100,$T", "$E,1A0,$H", ["100", "1A0"]),
        ("time,unit_id,air\n", "$E,4,$T", "$E,5,$H", ["4 air", "5 air"]),
    ] {
        gives(&log(head, &format!("{first}\n{second}")), names);
        let read = gives(&(log(head, first) + &log("", second)), names);
        assert_eq!(read.left_out()[1].1, ColumnReason::Sensor);
    }
    let numbered = read(&(log("time,pump,air\n", "$E,4,$T") + &log("", "$E,5,$H")));
    assert_eq!(numbered.names, ["4 pump", "4 air", "5 pump", "5 air"]);
    assert_eq!(numbered.left_out()[1], ("pump", ColumnReason::Sensor));
    gives(&log("time,pgn,air\n", "$E,7,$T\n$E,9,$H"), ["7 air", "9 air"]);
    let registers =
        read(&log("time,box,nr,value\n", "$E,1,7,$T\n$E,1,9,$H\n$E,2,7,1$T\n$E,2,9,1$H"));
    assert_eq!(registers.names, ["1 7", "1 9", "2 7", "2 9"]);
    assert_eq!(read(&log("time,part,value\n", "$E,0,$T\n$E,500,$T")).sets, 1);
    // Whole readings under such names stay readings, whether they are steady or noisy.
    for name in ["probe", "sensor", "std dev", "Id", "channel", "signal", "location"] {
        let steady = (0..ROWS).map(|row| 20 + row / 300).collect::<Vec<_>>();
        let noisy = readings()[0].iter().map(|it| (it * 100.0) as usize).collect();
        for counts in [steady, noisy] {
            let row = |(row, count)| format!("12:00:{:02},{count},1.{row}\n", row / 50);
            let rows = counts.iter().enumerate().map(row).collect::<String>();
            assert_eq!(read(&format!("time,{name},air\n{rows}")).names, [name, "air"]);
        }
    }
    // A relay that toggles is a reading.
    assert_eq!(read(&log("time,relay,air\n", "$E.0,0,$T\n$E.5,1,$H")).names, ["relay", "air"]);
}

#[test]
fn a_fleet_need_not_come_round_twice_in_the_first_lines() {
    for (column, prefix, size) in
        [("sensor_id", "", 32), ("sensor_id", "", 300), ("device", "d", 300)]
    {
        let fleet = (0..size).map(|id| format!("$E,{prefix}{id},$T")).collect::<Vec<_>>();
        let read =
            read(&(format!("time,{column},air\n") + &lines(&fleet.join("\n"))[..20].concat()));
        assert!(read.values == vec![&readings()[0][..20]; size], "{column} {size}");
    }
}

#[test]
fn a_sensor_has_the_same_name_whether_it_takes_turns_or_not() {
    for (head, first, second, names) in [
        ("time,_value,_field,room\n", "$E,$T,air,hall", "$E,$H,air,loft", ["air hall", "air loft"]),
        (
            "",
            r#"home/hall {"air":$T}"#,
            r#"home/loft {"air":$H}"#,
            ["home/hall air", "home/loft air"],
        ),
    ] {
        gives(&log(head, &format!("{first}\n{second}")), names);
        gives(&(log(head, first) + &log("", second)), names);
    }
    let [hall, loft] = [("Hall", "$T"), ("Loft", "$H")].map(|(name, value)| {
        format!("[$C][D][sensor:094]: '{name}': Sending state {value} °C with 1 decimals")
    });
    let in_turn = read(&(log("", &hall) + &log("", &loft)));
    assert_eq!(in_turn.names[2], "'Loft' Sending state");
    assert_eq!(in_turn.names, read(&log("", &format!("{hall}\n{loft}"))).names);
    let fields = read(&log(
        "",
        "env,room=hall t=$T\nenv,room=hall h=$H\nenv,room=loft t=$T\nenv,room=loft h=$H",
    ));
    assert_eq!(fields.names, ["hall t", "hall h", "loft t", "loft h"]);
}

#[test]
fn a_reboot_or_the_end_of_summer_time_makes_no_new_sensor() {
    let rebooted = read(&(log("millis,air,why\n", "$M,$T,power") + &log("", "$M,$H,watchdog")));
    assert_eq!(rebooted.values, [readings().concat()]);
    assert!(rebooted.left_out().contains(&("why", ColumnReason::PerhapsSensor)));
    let unset = log("time,air,why\n", "2024-01-31 $C,$T,power") + &log("", "2000-01-01 $C,$H,dog");
    assert_eq!(read(&unset).values, [readings().concat()]);

    // Some boards set their clock to the time of the build whenever they start.
    for (column, before, after) in [("fw", "a", "b"), ("boot", "1", "2"), ("x", "v1.1", "v1.2")] {
        let boot = |head: &str, cell, value| log(head, &format!("2024-01-31 $C,{value},{cell}"));
        let read =
            read(&(boot(&format!("time,air,{column}\n"), before, "$T") + &boot("", after, "$H")));
        assert_eq!(read.values[0], readings().concat(), "{column}");
    }
    let supplied = log("time,source,air\n", "$E,mains,$T") + "1770000700,battery,60\n";
    assert_eq!(read(&supplied).sets, 1);

    let hours = [(2, "CEST"), (2, "CET"), (3, "CET")];
    let minutes = hours.into_iter().flat_map(|(hour, zone)| {
        (0..60).map(move |minute| format!("2024-10-27 0{hour}:{minute:02}:00,{minute}.5,{zone}\n"))
    });
    assert_eq!(read(&("time,value,zone\n".to_owned() + &minutes.collect::<String>())).sets, 1);
    let switched =
        log("time,value,does\n", "$E,$T,heat") + "1770000699,1,cool\n1770000700,1,cool\n";
    assert_eq!(read(&switched).sets, 1);
    // A column that has changed while time went on tells a state.
    for (cooling, later) in [(300..400, "dry"), (ROWS - 3..ROWS, "cool")] {
        let mut rows = lines("$E,$T,heat");
        rows[cooling].iter_mut().for_each(|row| *row = row.replace("heat", "cool"));
        let text = "time,value,does\n".to_owned() + &rows.concat();
        assert_eq!(read(&(text + &log("", &format!("$E,$H,{later}")))).sets, 1, "{later}");
    }
}

#[test]
fn a_sensor_that_joins_late_is_known_by_a_shared_time_or_after_a_few_turns() {
    for (later, known_from) in [("$E,$H,hum", 301), ("$E.5,$H,hum", 304)] {
        let both = lines(&format!("$E,$T,temp\n{later}"));
        let text = lines("$E,$T,temp")[..300].concat() + &both[300..].concat();
        let read = read(&format!("time,value,what\n{text}"));
        assert_eq!(read.names, NAMED);
        assert_eq!(read.values[1], readings()[1][known_from..]);
        assert!(read.values[0].ends_with(&readings()[0][known_from..]));
    }
}

#[test]
fn the_jobs_parts_and_routes_of_one_machine_are_no_sensors() {
    let mut generator = learnlet::generator(2);
    for name in ["job_id", "cell_id", "gateway_id", "serial", "link"] {
        for (prefix, run) in [("", 1), ("", 5), ("", 300), ("x", 1), ("x", 5), ("x", 300)] {
            let runs = lines("$E,$T,?").chunks(run).map(<[_]>::concat).collect::<Vec<_>>();
            let mut cell = || format!("{prefix}{}", generator.random_range(1..4));
            let text = runs.iter().map(|rows| rows.replace('?', &cell())).collect::<String>();
            let read = read(&format!("time,air,{name}\n{text}"));
            assert_eq!(read.values[0], readings()[0], "{name} {prefix} {run}");
        }
    }
}

#[test]
fn a_damaged_name_does_not_pool_the_sensors() {
    for damaged in [0, 1, 2, 9, 500, ROWS - 1] {
        let mut rows = lines("$E,$T,temp");
        rows[damaged] = rows[damaged].replace("temp", "tmp");
        gives(&("time,value,what\n".to_owned() + &rows.concat() + &log("", "$E,$H,hum")), NAMED);
    }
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
fn a_state_names_no_sensor() {
    for head in ["", "status,value\n"] {
        let read = read(&interrupted(head, "OK,$T", "FAIL,60\n"));
        assert_eq!((read.values.len(), read.values[0][100]), (1, 60.0));
    }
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
        ("time", "01/02/24 23:00", "02/02/24 01:00", 7200.0),
        ("time", "Wed Feb 28 23:59:59 2024", "Thu Feb 29 00:00:00 2024", 1.0),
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
