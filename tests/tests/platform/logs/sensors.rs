//! Logs with one sensor a row, and logs of one machine that look like them.

use learnlet::formats::table::{ColumnReason, Options, Table};
use rand::RngExt;

use super::{NAMED, ROWS, gives, interrupted, lines, log, read, readings};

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
fn sensors_that_report_in_any_order_are_known_by_their_readings() {
    for (head, hall, loft, names) in [
        ("time,room,air\n", "$E,hall,$T", "$E,loft,$H", ["hall air", "loft air"]),
        ("air,truck,millis\n", "$T C,T-7,$M", "$H C,T-9,$M", ["T-7 air", "T-9 air"]),
        ("", "$C in=hall air=$T", "$C in=loft air=$H", ["hall air", "loft air"]),
        ("", "hall: air=$T", "loft: air=$H", ["hall air", "loft air"]),
        // The second column of words changes within one sensor.
        ("time,sky,room,air\n", "$E,?,hall,$T", "$E,dark,loft,$H", ["hall air", "loft air"]),
    ] {
        let mut generator = learnlet::generator(3);
        let (rows, all) = ([hall, loft].map(lines), readings());
        let (mut text, mut expected) = (head.to_owned(), [vec![], vec![]]);
        for row in 0..ROWS {
            let sensor = usize::from(row > 0 && generator.random_bool(0.4));
            let sky = if generator.random_bool(0.9) { "sunny" } else { "dark" };
            text += &rows[sensor][row].replace('?', sky);
            expected[sensor].push(all[sensor][row]);
        }
        let read = read(&text);
        assert_eq!(read.names, names);
        assert!(read.values == expected, "{hall}");
    }
}

#[test]
fn the_classes_of_a_reading_and_the_kinds_in_a_list_are_no_sensors() {
    let mut generator = learnlet::generator(4);
    let mut table = |head: &str, row: &dyn Fn(usize, u32) -> String| {
        let rows = (0..ROWS).map(|number| row(number, generator.random_range(0..3600)) + "\n");
        read(&format!("{head}\n{}", rows.collect::<String>())).sets
    };
    let point = |tenths: u32| {
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW", "N"][(tenths as usize + 225) / 450]
    };
    let wind = |row, it| format!("{},{}.{},{}", 1_770_000_000 + row, it / 10, it % 10, point(it));
    assert_eq!(table("time,bearing,from", &wind), 1);
    let eggs =
        |row, it| format!("{},{it},{}", 1_770_000_000 + row, ["S", "M", "XL"][it as usize / 1200]);
    assert_eq!(table("time,weight,size", &eggs), 1);
    let spelled = |row, it: u32| {
        format!("{},{},{}", 1_770_000_000 + row, it % 2, ["cw", "ccw"][it as usize % 2])
    };
    assert_eq!(table("time,turn,way", &spelled), 1);
    let listed = |row, it: u32| {
        format!("{row},{},{}", 9000 * (it % 2) + it, ["car", "van"][it as usize % 2])
    };
    assert_eq!(table("no,price,body", &listed), 1);
}

/// The number of sensors in a log that has a row every `step` seconds, each with a number and the
/// level of a noisy reading.
fn sensors(name: &str, step: usize, mut row: impl FnMut(usize) -> (String, f64)) -> usize {
    let line = |(number, noise): (usize, &f64)| {
        let (cell, level) = row(number);
        format!("{},{cell},{:.2}\n", 1_770_000_000 + number * step, level + noise)
    };
    let rows = readings()[0].iter().enumerate().map(line).collect::<String>();
    read(&format!("time,{name},air\n{rows}")).sets
}

#[test]
fn numbers_under_any_name_are_ids_if_they_count_off_or_put_levels_in_no_order() {
    let mut generator = learnlet::generator(5);
    for (numbers, levels, in_turn, in_any_order) in [
        ([1, 2, 3], [0.0, 30.0, 10.0], 3, 3),
        ([99, 104, 112], [20.0, 0.0, 10.0], 3, 3),
        // In any order, these may be a load and what it draws.
        ([1, 2, 3], [0.0, 10.0, 20.0], 3, 1),
        // A wave, and what follows it.
        ([0, 32, 64], [0.0, 10.0, 20.0], 1, 1),
        ([1, 2, 3], [0.0; 3], 1, 1),
    ] {
        let row = |place: usize| (numbers[place].to_string(), levels[place]);
        assert_eq!(sensors("pump", 10, |number| row(number % 3)), in_turn, "{numbers:?}");
        let any = |_| row(generator.random_range(0..3));
        assert_eq!(sensors("pump", 10, any), in_any_order, "{numbers:?} {levels:?}");
    }
}

#[test]
fn what_goes_round_with_the_calendar_names_no_sensor() {
    let level = |place: usize| [0.0, 30.0, 10.0][place % 3];
    let numbered = |row: usize| ((row % 3 + 1).to_string(), level(row));
    let named = |row: usize| (["early", "late", "night"][row % 3].to_owned(), level(row));
    assert_eq!(sensors("shift", 8 * 3600, numbered), 1);
    assert_eq!(sensors("shift", 8 * 3600, named), 1);
    assert_eq!(sensors("step", 10, numbered), 1);
    assert_eq!(sensors("sensor", 8 * 3600, named), 3);
    let day = |row: usize| ("MTWTFSS"[row % 7..][..1].to_owned() + "day", level(row % 7 / 5));
    assert_eq!(sensors("on", 86_400, day), 1);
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
fn a_state_names_no_sensor() {
    for head in ["", "status,value\n"] {
        let read = read(&interrupted(head, "OK,$T", "FAIL,60\n"));
        assert_eq!((read.values.len(), read.values[0][100]), (1, 60.0));
    }
}
