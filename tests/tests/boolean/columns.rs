//! How the columns of a table are read, and found again.

use learnlet::boolean;
use learnlet::formats::Error;
use learnlet::formats::boolean::{NamedRules, Reason, Sample, Selection};
use learnlet::formats::table::{Options, Table};

fn table(text: &str) -> Table<'_> {
    Table::new(text.as_bytes(), "t.csv", &Options::default()).unwrap()
}

fn read(text: &str) -> Result<Sample, Error> {
    Sample::read(&mut table(text), &Selection::default())
}

fn learn(text: &str, width: usize) -> NamedRules {
    let sample = read(text).unwrap();
    let rules = boolean::learn_clauses(&sample.examples, width, &|_| ()).unwrap();
    // Everything below goes through the stored form.
    NamedRules::from_model(NamedRules::new(sample.schema, rules).model()).unwrap()
}

/// Each row's rejection, or `ok`.
fn judge(rules: &NamedRules, text: &str) -> Vec<String> {
    let mut table = table(text);
    let verdicts = rules.judge(&mut table).unwrap().flat_map(Result::unwrap);
    verdicts.map(|verdict| verdict.rejection.unwrap_or("ok".into())).collect()
}

fn column(name: &str, cells: impl Iterator<Item = String>) -> String {
    cells
        .enumerate()
        .fold(format!("{name},on\n"), |text, (row, cell)| format!("{text}{cell},{}\n", row % 2))
}

#[test]
fn words_are_recognised_in_each_notation() {
    for (text, summary, rows) in [
        ("s\n0x00F1\n0X0a_02\n", "1 of 16-bit hexadecimal words", [0xF1, 0xA02]),
        ("s\n0\n0x1f3\n", "1 of 16-bit hexadecimal words", [0, 0x1F3]),
        ("s\n0b101\n0b011\n", "1 of 3-bit binary words", [5, 3]),
        ("s\n00101\n11000\n", "1 of 5-bit binary words", [5, 24]),
        ("s\n1E000001\n0b10FFEE\n", "1 of 32-bit hexadecimal words", [0x1E00_0001, 0x0B10_FFEE]),
    ] {
        let sample = read(text).unwrap();
        assert_eq!(sample.schema.summary(), summary, "{text}");
        assert!(sample.examples.rows().map(|row| row[0]).eq(rows), "{text}");
    }
    assert_eq!(read("code\nE001\nE002\n").unwrap().schema.summary(), "1 of categories");

    let decimal = Selection { words: vec!["s".into()], ..Selection::default() };
    let sample = Sample::read(&mut table("s\n300\n7\n"), &decimal).unwrap();
    assert!(sample.examples.rows().eq([[300], [7]]));
}

#[test]
fn a_long_word_straddles_the_words_of_a_row() {
    let text = "on,s\n1,0x80000001FFFFFFFE\n";
    let rules = learn(text, 1);
    let rows = rules.pack(&mut table(text)).unwrap();
    assert_eq!(rows.row(0), [0xFFFF_FFFD, 0x0000_0003, 1]);
    assert!(rules.lines(rows.rows()).eq(text.lines()));
}

#[test]
fn many_different_words_are_all_kept() {
    let words = || (0..20_000_u32).map(|row| row.wrapping_mul(0x9E37_79B9) >> 1);
    let sample = read(&column("s", words().map(|word| format!("{word:#010x}")))).unwrap();
    assert!(sample.examples.rows().map(|row| row[0]).eq(words()));
}

#[test]
fn a_bad_word_is_never_misread() {
    let error = read("s,on\n0x01,1\n0x02,0\n0x0G,1\n0x03,1\n").unwrap_err().to_string();
    assert!(
        error.starts_with(r#"t.csv: line 4: "0x0G" in column "s" is not a status word"#),
        "{error}"
    );
    assert!(
        read("C0FFEE01\nC0FFEE02\n").unwrap_err().to_string().contains("looks like a status word")
    );
    assert_eq!(read("s,on\n0x01,1\n,0\n0x03,1\n").unwrap().skipped, 1);

    let verdicts =
        judge(&learn("s,on\n0x01,1\n0x03,1\n", 1), "s,on\n0x3,1\n0x103,1\n3,1\n,1\n0x81,1\n");
    let expected = [
        "ok",
        r#"s = "0x103" is wider than the 8 bits of training"#,
        r#"s = "3" is not a hexadecimal word"#,
        "s is missing",
        "breaks the rule: s[7] = 0",
    ];
    assert_eq!(verdicts, expected);
}

#[test]
fn ids_times_and_empty_columns_are_left_out_but_flags_with_such_names_are_not() {
    let reason = |name, rows, cell: fn(usize) -> String| {
        read(&column(name, (0..rows).map(cell)))
            .unwrap()
            .left_out
            .first()
            .map(|column| column.reason)
    };
    assert_eq!(reason("serial", 50, |row| format!("u{row}")), Some(Reason::Identifier));
    assert_eq!(reason("serial", 30_000, |row| format!("u{}", row / 3)), Some(Reason::ManyValues));
    assert_eq!(reason("id", 4, |row| row.to_string()), Some(Reason::Clock));
    assert_eq!(reason("id", 50, |row| format!("{row:#06x}")), Some(Reason::Identifier));
    assert_eq!(reason("when", 50, |row| format!("2024-01-0{}", 1 + row / 20)), Some(Reason::Clock));
    assert_eq!(reason("note", 50, |_| String::new()), Some(Reason::Empty));
    assert_eq!(reason("n", 50, |row| (row % 2).to_string()), None);
    assert_eq!(reason("step", 50, |row| (row % 5).to_string()), None);
    assert_eq!(reason("site", 2000, |row| format!("s{}", row % 300)), None);
}

#[test]
fn a_value_that_training_never_showed_is_rejected_though_no_rule_names_its_column() {
    let rules = learn("fault,on\nnone,yes\nsoft,no\nnone,no\nsoft,yes\n", 2);
    assert_eq!(rules.rules().patterns().len(), 0);
    let verdicts = judge(
        &rules,
        "ON,extra,fault\nTRUE,x,none\n0.0,x,soft\nno,x,hard\nno,x,Soft\nno,x,\nmaybe,x,none\n",
    );
    let expected = [
        "ok",
        "ok",
        r#"fault = "hard", which training never showed"#,
        r#"fault = "Soft", which training never showed (it had "soft")"#,
        "fault is missing, which training never showed",
        r#"on = "maybe", which training never showed"#,
    ];
    assert_eq!(verdicts, expected);
}

#[test]
fn to_clauses_missing_is_a_value() {
    let rules = learn("vote,party\ny,a\nn,a\n?,b\ny,b\nY,b\n", 2);
    let verdicts = judge(&rules, "vote,party\nNA,b\nN,a\n,a\nf,a\n");
    let never = r#"vote = "f", which training never showed"#;
    assert_eq!(
        verdicts,
        ["ok", "ok", "breaks the rule: if vote = (missing) then party = b", never]
    );
}

#[test]
fn columns_are_never_matched_by_accident() {
    let error =
        |trained, checked| learn(trained, 1).judge(&mut table(checked)).err().unwrap().to_string();
    assert!(error("a,b\n0,1\n", "a,c\n0,1\n").contains(r#""b""#));
    assert!(error("a,A\n0,1\n", "a,c\n0,1\n").contains(r#"named "A""#));
    assert!(
        error("a,b,c\n0,1,1\n", "0,1,1,0\n")
            .contains("4 columns where the rules were learned from 3")
    );
    assert!(error("0,1,1\n", "a,b,c\n0,1,1\n").contains("looks like a header"));
    assert!(read("a,a\n0,1\n").unwrap_err().to_string().contains(r#"two columns are named "a""#));
    assert_eq!(
        judge(&learn("id,a,b\n1,0,1\n2,0,0\n", 1), "7,0,1\n8,1,1\n"),
        ["ok", "breaks the rule: a = 0"]
    );
}

#[test]
fn awkward_text_survives_sampling_and_stays_text() {
    let text = "\"a,\"\"b\",c\n\"x;y\",\"\u{1b}[2J\"\n#1,é\n\"x;y\",\"\u{1b}[2J\"\n#1,é\n";
    let rules = learn(text, 2);
    let rows = rules.pack(&mut table(text)).unwrap();
    let written: String = rules.lines(rows.rows()).map(|line| line + "\n").collect();
    assert_eq!((rows.len(), rules.pack(&mut table(&written)).unwrap()), (4, rows));
    assert!(!rules.listing(9).to_string().contains('\u{1b}'));
}

#[test]
fn numbers_that_were_saved_as_floats_are_the_same_values() {
    let rules = learn("on,gear\n1.000000e+00,2.0\n0.000000e+00,1\n1.000000e+00,2\n", 2);
    assert_eq!(rules.schema().summary(), "1 Boolean, 1 of categories");
    let verdicts = judge(&rules, "on,gear\n1,2\n0,1.00\n0,1.000\n");
    assert_eq!(verdicts, ["ok", "ok", r#"gear = "1.000", which training never showed"#]);
}

#[test]
fn values_that_differ_only_in_case_are_pointed_out() {
    let notes = read("door,on\nshut,1\nopen,0\nSHUT,1\n").unwrap().notes();
    assert_eq!(notes, [r#"column "door" has both "SHUT" and "shut", which count as two values"#]);
}

#[test]
fn the_constant_bits_of_a_word_are_one_mask() {
    let listing = learn("s\n0x8000\n0x8002\n0x8003\n", 2).listing(9).to_string();
    let expected =
        "A good row keeps these 15 clauses:\n  s & 0xFFFC = 0x8000\n  if s[0] = 1 then s[1] = 1\n";
    assert_eq!(listing, expected);
}

#[test]
fn the_bits_of_a_category_do_not_depend_on_the_order_of_the_rows() {
    let layout = learn("gear,on\n10,1\n9,0\n2,1\n", 1).layout();
    assert_eq!(layout, ["gear: one bit of 0 for 2, 1 for 9, 2 for 10", "on: bit 3, set for 1"]);
}
