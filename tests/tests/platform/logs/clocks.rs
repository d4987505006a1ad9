//! Clocks and row counters, and the order of the rows.

use learnlet::formats::table::{ColumnReason, Options};

use super::{NAMED, ROWS, gives, lines, log, read, read_with, readings};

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
