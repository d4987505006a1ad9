//! The forms in which a log holds its readings, and the options that override them.

use std::io::Write;

use learnlet::formats::table::{Form, LineReason, Options, Role, Table};

use super::{BANNER, NAMED, gives, interrupted, lines, log, read, read_bytes, read_with, readings};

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
