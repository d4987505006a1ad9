//! The habits of balances, oscilloscopes, weather stations and bus monitors.

use learnlet::formats::table::ColumnReason;
use rand::RngExt;

use super::{NAMED, ROWS, gives, lines, log, read, readings};

#[test]
fn a_sign_may_stand_apart_from_its_number() {
    let weights = readings()[0].iter().map(|it| ((it - 21.5) * 100.0).round()).collect::<Vec<_>>();
    for plus in ['+', ' '] {
        for form in ["# g", "ST,GS,# kg", "N     # g", "Net: # g", "[$C] # g", "$C - #", "$C;#"] {
            let line = |(line, weight): (String, &f64)| {
                let sign = if *weight < 0.0 { '-' } else { plus };
                line.replace('#', &format!("{sign}{:7.1}", weight.abs()))
            };
            // Some of these rows come after the reader's first buffer.
            let text = lines(form).into_iter().zip(&weights).map(line).collect::<String>();
            let read = read(&text.repeat(20));
            assert!(read.values == [weights.repeat(20)], "{form} {plus}: {:?}", read.account);
        }
    }
}

#[test]
fn a_dash_for_a_missing_cell_or_a_gap_is_no_sign() {
    let [temp, hum] = readings();
    let row = |row: usize| match row % 3 {
        0 => format!("{:>6} {:6.1}\n", "-", hum[row]),
        1 => format!("{:6.2} {:>6}\n", temp[row], "-"),
        _ => format!("{:6.2} {:6.1}\n", temp[row], hum[row]),
    };
    let gaps = read(&(0..ROWS).map(row).collect::<String>());
    assert!(
        gaps.values.len() == 2 && gaps.values.concat().iter().all(|it| it.is_nan() || *it > 0.0)
    );
    let levels = read(&log("", "$C - INFO -  21.5\n$C - ERROR - 21.5"));
    assert_eq!(levels.values, [[21.5; 2 * ROWS]]);
}

#[test]
fn a_time_stamp_may_have_a_column_for_each_part() {
    let dated = |head: &str, form: &str| {
        let line = |(row, line): (usize, String)| {
            // The hours run over the end of February.
            let (day, hour) = (20 + row / 24, row % 24);
            let (month, day) = if day > 29 { (3, day - 29) } else { (2, day) };
            line.replace("%m", &month.to_string())
                .replace("%d", &day.to_string())
                .replace("%h", &hour.to_string())
        };
        (head.to_owned(), lines(form).into_iter().enumerate().map(line).collect::<Vec<_>>())
    };
    for (head, mut rows) in [
        dated("No,year,month,day,hour,temp,hum\n", "$N,2024,%m,%d,%h,$T,$H"),
        dated("Day;Month;Year;Time;temp;hum\n", "%d;%m;24;%h:00;$T;$H"),
        dated("#YY MM DD hh mm temp hum\n#yr mo dy hr mn degC %\n", "2024 %m %d %h 0 $T $H"),
    ] {
        let seconds = gives(&(head.clone() + &rows.concat()), NAMED).seconds;
        let hours = (0..ROWS).map(|row| Some(1_708_387_200.0 + 3600.0 * row as f64));
        assert!(hours.eq(seconds), "{head}");
        if !head.starts_with("No") {
            rows.reverse();
            assert!(gives(&(head + &rows.concat()), NAMED).account.reversed);
        }
    }
    // Dates of birth keep no direction.
    let mut generator = learnlet::generator(3);
    let mut born = || [1950..2000, 1..13, 1..29].map(|it| generator.random_range(it).to_string());
    let people =
        lines("$T").iter().map(|it| format!("{},{it}", born().join(","))).collect::<String>();
    assert_eq!(read(&format!("year,month,day,size\n{people}")).names.len(), 4);
}

#[test]
fn names_are_found_beside_settings_and_under_serial_numbers() {
    let rigol = "X,temp,hum,Start,Increment,\nSequence,Volt,Volt,-1.5e-03,2.0e-06\n";
    gives(&log(rigol, "$N,$T,$H,"), NAMED);
    gives(&log("Details;Values;;\nno;temp;hum;eor\n", "$N;$T;$H;eor"), NAMED);
    let inverter = ";SN 7;SN 7\n;SB 40;SB 40\n;temp;hum\n;Analog;Analog\nHH:mm:ss;W;V\n";
    gives(&log(inverter, "$C;$T;$H"), ["SN 7 temp", "SN 7 hum"]);
    let banner = "[12:00:00][I][app:100]: Built on Jan 10:11:12\n";
    assert_eq!(read(&log(banner, "[$C][D][sensor:094]: temp $T hum $H")).names, NAMED);

    let scope = read(&log("Record Length,700,-0.5,21\n", ",,$N.5,$T"));
    assert!(scope.left_out().contains(&("column 3", ColumnReason::Clock)), "{:?}", scope.account);
}

#[test]
fn registers_and_fields_that_take_turns_are_sensors() {
    gives(&log("", "-- Polling slave 1... Ctrl-C to stop)\n[1]: \t$T\n[2]: \t$H"), ["1", "2"]);
    let fields = log("", "temp\t$T\nhum\t$H\nLOAD\tON\nERR\t0\nCS\t3\nChecksum\tX$N");
    let fields = read(&fields);
    assert!(fields.names == ["temp", "hum", "ERR", "CS"] && fields.values[..2] == readings());
    let cards = log("timestamp, index, power\n", "$C.000, 0, $T\n$C.003, 1, $H");
    gives(&cards, ["0 power", "1 power"]);
}

#[test]
fn the_number_of_a_row_is_no_reading_of_a_sensor_that_reports_at_random() {
    let mut generator = learnlet::generator(4);
    let mut row =
        |line: &String| line.replace('?', ["hall|1", "loft|5"][generator.random_range(0..2)]);
    let rows = lines("$N|2024-01-31 $C|?$T").iter().map(&mut row).collect::<String>();
    assert_eq!(read(&rows).names.len(), 2);
}

#[test]
fn an_idle_time_called_id_names_no_sensor() {
    let mut generator = learnlet::generator(5);
    let mut row = || {
        let busy = generator.random_range(10..15);
        format!("1 {} {busy} {} 0\n", generator.random_range(400..450), 100 - busy)
    };
    let rows = (0..ROWS).map(|_| row()).collect::<String>();
    assert_eq!(read(&format!("r in us id wa\n{rows}")).names, ["r", "in", "us", "id", "wa"]);
}

#[test]
fn a_banner_is_no_header_though_it_has_a_word_for_each_cell() {
    let found = "12:00:00 -> AHT10 or AHT20 found\n";
    gives(&log(found, "$C -> temp: $T degrees C\n$C -> hum: $H% rH"), NAMED);
    let booted = "I (29) boot: IDF second stage loader\n";
    gives(&log(booted, "I ($M) app: temp $T hum $H"), NAMED);
    gives(&log("*** Booting Zephyr OS build ***\n", "temp $T hum $H"), NAMED);
}

#[test]
fn the_means_above_a_header_are_no_rows() {
    let head = ",MEAN:,21.5,40\n,DEVIATION:,0.3,2.9\nTime (HH:mm:ss),Site,temp,hum\n";
    gives(&log(head, "$C,River,$T,$H"), NAMED);
}

#[test]
fn a_date_may_be_packed_into_a_number() {
    let stamps = |form: fn(usize, usize) -> String| {
        let rows = lines("$T,$H").into_iter().enumerate();
        let rows = rows.map(|(row, it)| format!("{},{it}", form(1 + row / 24, row % 24)));
        gives(&rows.collect::<String>(), ["column 2", "column 3"]).seconds
    };
    let hours =
        (0..ROWS).map(|row| Some(1_704_067_200.0 + 3600.0 * row as f64)).collect::<Vec<_>>();
    assert_eq!(stamps(|day, hour| format!("202401{day:02}{hour:02}")), hours);
    assert_eq!(stamps(|day, hour| format!("202401{day:02}{hour:02}0000")), hours);
    assert_eq!(
        gives(&log("date,time,temp,hum\n", "20240101,$C,$T,$H"), NAMED).seconds[0],
        hours[12]
    );
    let torn = log("date,time,temp,hum\n", "20240101,$C,$T,$H").replacen("20240101", "", 1);
    gives(&torn, NAMED);
    // The seconds since 1970 will start with 20 too.
    let later = (2_024_010_100..).zip(lines("$T,$H")).map(|(time, line)| format!("{time},{line}"));
    assert_eq!(read(&later.collect::<String>()).rate, Some(1.0));
}
