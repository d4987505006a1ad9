//! Logs of messages, whose readings are in an object within a string or a cell.

use learnlet::formats::table::{ColumnReason, Form, LineReason, Options};

use super::{ROWS, gives, interrupted, lines, log, read, read_with, readings};

const PAYLOAD: [&str; 2] = ["payload.temp", "payload.hum"];
const HEADER: &str = "time,topic,payload\n";
const ROW: &str = r#"$E,hall,"{""temp"":$T,""hum"":$H}""#;

#[test]
fn an_object_is_read_within_a_string_or_a_cell() {
    for (head, form) in [
        ("", r#"{"tst":$E,"topic":"hall","payload":"{\"temp\":$T,\"hum\":$H}"}"#),
        ("", r#"ts=$E payload="{\"temp\": $T, \"hum\": $H}""#),
        ("", r#"info  2024-01-31 $C: MQTT publish: topic 'hall', payload '{"temp":$T,"hum":$H}'"#),
        (HEADER, ROW),
        ("Export of the broker\n\ntime,topic,payload\n", ROW),
        ("time;payload;topic\n", r#"$E;{"temp":$T,"hum":$H};hall"#),
        ("time,payload\n", r#"$E,"{'temp': $T, 'hum': $H}""#),
    ] {
        assert_eq!(gives(&log(head, form), PAYLOAD).sets, 1, "{form}");
    }
    gives(&log("", ROW), ["column 3.temp", "column 3.hum"]);
    gives(&log("time,temp,more\n", r#"$E,$T,"{""hum"":$H}""#), ["temp", "more.hum"]);
    // A spreadsheet gives its own cells decimal commas, and leaves the JSON as it is.
    let respell = |line: &String| {
        let (cells, object) = line.split_once('{').unwrap();
        format!("{}{{{object}", cells.replace('.', ","))
    };
    let saved = lines(r#"$E;$T;"{""hum"":$H}""#).iter().map(respell).collect::<String>();
    gives(&format!("time;temp;more\n{saved}"), ["temp", "more.hum"]);
}

#[test]
fn topics_name_sensors_whose_payloads_differ() {
    let message = |topic, payload| {
        format!(
            "[2024-01-31 $C] info: \tz2m:mqtt: MQTT publish: topic '{topic}', payload '{payload}'"
        )
    };
    let published = [("z/Hall 1", r#"{"temp":$T}"#), ("z/loft", r#"{"hum":$H}"#)];
    let names = ["z/Hall 1 payload.temp", "z/loft payload.hum"];
    gives(&log("", &published.map(|(topic, payload)| message(topic, payload)).join("\n")), names);
    let rows = published.map(|(topic, payload)| format!("$E;{topic};{payload}"));
    gives(&log("time;topic;payload\n", &rows.join("\n")), names);
}

#[test]
fn a_line_that_is_no_message_costs_that_line() {
    for (extra, reason) in [
        ("1770000000,hall,\"{\"\"temp\"\":6\n", LineReason::Damaged),
        ("1770000000,ha\n", LineReason::Damaged),
        ("1770000000,hall,\"{\"\"temp\"\":6}\",hall\n", LineReason::Damaged),
        (HEADER, LineReason::Message),
    ] {
        let read = gives(&interrupted(HEADER, ROW, extra), PAYLOAD);
        assert_eq!((read.skipped(reason), read.skipped(LineReason::Preamble)), (2, 0), "{extra}");
    }
}

#[test]
fn empty_rows_and_quoted_line_breaks_are_as_in_any_table() {
    let spread = "$E,\"{\n  \"\"temp\"\": $T,\n  \"\"hum\"\": $H\n}\"";
    for text in [interrupted(HEADER, ROW, ",,\n"), log("time,payload\n", spread)] {
        let read = gives(&text, PAYLOAD);
        assert_eq!((read.seconds.len(), read.account.lines_left_out), (ROWS, vec![]));
    }
}

#[test]
fn a_torn_quote_does_not_swallow_a_next_row_that_has_quotes() {
    for (head, row) in [("time,payload\n", r#"$E,"{""temp"":$T}""#), ("temp,note\n", r#"$T,"ok""#)]
    {
        let read = read(&interrupted(head, row, "1770000000,\"{\"\"te\n"));
        assert!(read.values == readings()[..1], "{row}");
        assert_eq!(read.skipped(LineReason::Damaged), 2);
    }
}

#[test]
fn a_cell_stays_text_if_it_has_no_readings_or_the_layout_is_given() {
    let tagged = read(&log("temp,tags\n", r#"$T,"{""site"":""lab""}""#));
    let separated = Options { form: Some(Form::Separated), ..Options::default() };
    let given = read_with(&log("temp,tags\n", r#"$T,"{""hum"":$H}""#), &separated);
    for read in [tagged, given] {
        assert_eq!(read.values, readings()[..1]);
        assert_eq!(read.left_out(), [("tags", ColumnReason::Text)]);
    }
    let noted = read(&log("", r#"{"temp":$T,"note":"{see} the {manual}"}"#));
    assert_eq!((noted.names, noted.values[0].len()), (vec!["temp".to_owned()], ROWS));
}
