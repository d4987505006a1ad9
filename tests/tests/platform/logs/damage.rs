//! Damaged lines, and sensors that fail.

use learnlet::formats::table::{ColumnReason, LineReason};

use super::{BANNER, NAMED, ROWS, gives, interrupted, lines, log, read, read_bytes, readings};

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
