//! Named values whose names come more than once, or have no mark that binds them.

use learnlet::formats::table::LineReason;

use super::{BANNER, NAMED, ROWS, gives, interrupted, lines, log, read, readings};

#[test]
fn a_name_is_another_reading_under_each_heading() {
    for form in [
        "Hall up: 1, air: $T\nLoft up: 2, air: $H",
        "Hall up: 1 air: $T Loft up: 2 air: $H",
        "Hall: up=1 air=$T | Loft: up=2 air=$H",
        "Hall up=1 air=$T Loft up=2 air=$H",
        "[$C] [Hall] up=1 air=$T [Loft] up=2 air=$H",
        "Hall:\n up = 1\n air = $T\nLoft:\n up = 2\n air = $H",
        "=== Hall ===\nup: 1 air: $T\n\n=== Loft ===\nup: 2 air: $H",
        "I ($M) app: Hall\nI ($M) app: up=1 air=$T\nI ($M) app: Loft\nI ($M) app: up=2 air=$H",
        "Room: Hall\nup: 1\nair: $T\nRoom: Loft\nup: 2\nair: $H",
    ] {
        for text in [log("", form), interrupted(BANNER, form, BANNER)] {
            let read = read(&text);
            assert_eq!(read.names, ["Hall up", "Hall air", "Loft up", "Loft air"], "{form}");
            assert!([&read.values[1], &read.values[3]] == readings().each_ref(), "{form}");
        }
    }
    gives(&log("", "Hall air: $T, ms: $M\nLoft air: $H, ms: $M"), ["Hall air", "Loft air"]);
    let mixed = read(&log("", "Hall: up:1, air: $T\nLoft up:2, air: $H"));
    assert_eq!(mixed.names, ["up", "Hall air", "Loft up", "Loft air"]);
    gives(&log("", "Fan 1 rpm=$T Fan 2 rpm=$H"), ["Fan 1 rpm", "Fan 2 rpm"]);
    gives(&log("", "Device: 1\nair: $T\nDevice: 2\nair: $H"), ["1 air", "2 air"]);
    let probes = read(&log("", "Probe 1: 5, air: $T\nProbe 2: 5, air: $H"));
    assert_eq!(probes.names, ["Probe 1", "Probe 1 air", "Probe 2", "Probe 2 air"]);
}

#[test]
fn a_message_is_no_heading() {
    for (usual, rare) in [("Reading", "Motion seen"), ("Fan on", "Fan off"), ("", "Warning:")] {
        let rows = lines("?\ntemp: $T, hum: $H").into_iter().enumerate();
        let rows = rows.map(|(row, it)| it.replace('?', if row % 5 == 0 { rare } else { usual }));
        gives(&rows.collect::<String>(), NAMED);
    }
    gives(&log("", "Sample $N\ntemp: $T\nhum: $H"), NAMED);
    gives(&log("", "sensor = $T\noutput = $H"), ["sensor", "output"]);
    assert_eq!(read(&log("", "LED on\nair: $T\nLED off\nair: $H")).values[0].len(), 2 * ROWS);
}

#[test]
fn two_sensors_lines_that_have_run_together_are_damage() {
    let text = interrupted("", "hall air=$T\nloft air=$H", "hall air=21.5 loft air=40\n");
    assert_eq!(gives(&text, ["hall air", "loft air"]).skipped(LineReason::Damaged), 2);
}

#[test]
fn a_word_names_the_number_after_it_among_named_values() {
    for (form, second) in [
        ("Received packet 'T=$T' with RSSI $H", "RSSI"),
        ("T: $T, SNR $H", "SNR"),
        ("T: $T C (raw $H)", "T raw"),
        ("Recv:  T:$T /$H", "T 2"),
    ] {
        gives(&log("", form), ["T", second]);
    }
    assert_eq!(read(&log("", "x=$T of 5 y=$H of 7")).names, ["x", "x of", "y", "y of"]);
    assert_eq!(read(&log("", "T:$T @:64 B@:$H")).names, ["T", "@", "B@"]);
    gives(&log("", "temp=$T hum=$H\nwifi: retry in 5 s"), NAMED);
}

#[test]
fn brackets_may_hold_a_value_or_a_remark() {
    for form in [
        "temp[$T] hum[$H]",
        "$C temp($T), hum($H)",
        "temp [ $T ], hum [ $H ]",
        "temp: $T (C) hum: $H (%)",
        "LOOP: 2024-01-31 $C UTC ($E) temp: $T, hum: $H",
    ] {
        gives(&log("", form), NAMED);
    }
    gives(&log("", "Acc (mg) [ $T, $H ]"), ["Acc (mg)[0]", "Acc (mg)[1]"]);
    gives(&log("", "('$TC', '$H%')"), ["column 1", "column 2"]);
    gives(&log("", "ADC[0] volts $T\nADC[1] volts $H"), ["ADC[0]", "ADC[1]"]);
}

#[test]
fn an_address_is_a_value_and_may_name_a_sensor() {
    let form = "found: c4:7f:51:0a:3b:e1 (RSSI $T)\nfound: 1f:19:6d:88:40:ab (RSSI $H)";
    gives(&log("", form), ["c4:7f:51:0a:3b:e1 RSSI", "1f:19:6d:88:40:ab RSSI"]);
}
