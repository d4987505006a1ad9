//! Headers as instruments write them, and columns that are padded under them.

use super::{NAMED, ROWS, gives, log, read, readings};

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
