//! Loggers that put a line's time, or a place in the code, among other words.

use super::{BANNER, NAMED, ROWS, gives, interrupted, log, read};

/// Reads a log, which must give both readings, and a second from each row to the next.
#[track_caller]
fn is_timed(text: &str, names: [&str; 2]) {
    let seconds = gives(text, names).seconds;
    let elapsed = seconds.iter().map(|it| Some((it.as_ref()? - seconds[0]?).round() as usize));
    assert!(elapsed.eq((0..ROWS).map(Some)), "{text:.200}");
}

#[test]
fn the_time_may_stand_anywhere_in_a_prefix() {
    for prefix in [
        "COM3 $C.120",
        "RX: $C",
        "Reading at $C:",
        "esp32 [$C]",
        "INFO main $C",
        "sensor-1  | 2024-01-31T$CZ INFO",
        "app.log:2024-01-31 $C",
        "root - 2024-01-31 $C,123 - INFO -",
        "Zigbee2MQTT:info  2024-01-31 $C:",
        "00> [$C.123,456] <inf> [app]",
        "<14>Jan  2 $C [pi]",
        "2 Jan $C - [info] [debug:env]",
        "[2024-01-31T$CZ INFO  app::env]",
        "[I $C.123 app:12]",
        "2024-01-31T$C.123456Z  INFO app::env:",
        "2024-01-31 $C.123 | INFO     | __main__:loop:12 -",
        "$C INFO main.c:42:",
        "I0131 $C.123456    1234 main.cc:12]",
    ] {
        is_timed(&log("", &format!("{prefix} temp=$T hum=$H")), NAMED);
        is_timed(&interrupted(BANNER, &format!("{prefix} temp: $T, hum: $H"), BANNER), NAMED);
        is_timed(&log("", &format!("{prefix} $T,$H")), ["column 3", "column 4"]);
    }
    gives(&log("", "00> $T,$H"), ["column 1", "column 2"]);
}

#[test]
fn a_time_without_a_name_may_stand_among_named_values() {
    for form in [
        "temp=$T hum=$H at $C",
        "temp=$T hum=$H [$C]",
        "temp=$T hum=$H 2024-01-31 $C",
        "temp: $T, $C, hum: $H",
        "DATA,$C,temp=$T,hum=$H",
        "$C temp=$T hum=$H next 07:30:00",
        "[$C] [temp: $T] [hum: $H]",
        "$C INFO  temp=$T hum=$H\n└─ app::main @ src/main.rs:42",
        "$C [INFO ] temp=$T hum=$H (app src/main.rs:42)",
    ] {
        is_timed(&log("", form), NAMED);
    }
}

#[test]
fn words_and_marks_that_run_into_a_reading_do_not_spoil_it() {
    for form in ["DATA $T,$H", "uart:~$ $T;$H", "Some(($T, $H))", "/*$T,$H*/"] {
        gives(&interrupted(BANNER, form, &format!("{BANNER}CFG 1,2\n")), ["column 1", "column 2"]);
    }
    for form in ["Sample $N: $T, $H", "$Mms: $T,$H"] {
        gives(&interrupted(BANNER, form, BANNER), ["column 2", "column 3"]);
    }
    is_timed(&log("", r"$C Received: b'$T,$H\r\n'"), ["column 3", "column 4"]);
    gives(&log("", "$PENV,$T,$H*5A").replace("5*5A", "5*07"), ["column 2", "column 3"]);
    // A number may belong to a name.
    gives(&log("", "PM 2.5,$T\nPM 1.0,$H"), ["PM 2.5", "PM 1.0"]);
    gives(&log("", "Lot $N,$T,$H"), ["column 2", "column 3"]);
    gives(&log("label,temp,hum\n", "Size $T,$T,$H"), NAMED);
}

#[test]
fn what_only_looks_like_a_prefix_stays_a_value() {
    gives(&log("", "status:error temp:$T hum:$H"), NAMED);
    gives(&log("", "ch 1:$T ch 2:$H"), ["ch 1", "ch 2"]);
    gives(&log("", "temp.c:$T hum.p:$H"), ["temp.c", "hum.p"]);
    gives(&log("", "accel.x:$T - accel.y:$H"), ["accel.x", "accel.y"]);
    is_timed(&log("", "temp:$T $C hum:$H"), NAMED);
    is_timed(&log("", "hall $T $C $H"), ["column 2", "column 4"]);
    assert_eq!(
        gives(&log("", "AA:BB:CC:12:34:56 $T $H"), ["column 2", "column 3"]).seconds[0],
        None
    );
}

#[test]
fn a_word_before_the_values_may_name_their_sensor() {
    for form in ["? | air=#", "?,air=#", "? | 2024-01-31 $C air=#", "? [$C] air: #"] {
        let [hall, loft] = [("hall", "$T"), ("loft", "$H")]
            .map(|(name, value)| form.replace('?', name).replace('#', value));
        gives(&log("", &format!("{hall}\n{loft}")), ["hall air", "loft air"]);
    }
    assert_eq!(read(&interrupted("", "OK,air=$T", "FAIL,air=60\n")).values[0][100], 60.0);
}

/// Looking to the end of such a line from each of its marks would take minutes.
#[test]
fn a_long_line_without_spaces_is_read_in_one_pass() {
    for piece in ["1:1", "{info:", "[", "a::", "error:", "+ ", "x=1,"] {
        let junk = piece.repeat(300_000 / piece.len()) + "\n";
        gives(&interrupted("", "$C temp=$T hum=$H", &junk), NAMED);
    }
}
