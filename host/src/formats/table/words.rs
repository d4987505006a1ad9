//! The words that tables use for what is not a reading.

const MISSING: &[&str] = &[
    "",
    "-",
    "--",
    "?",
    ".",
    "na",
    "n/a",
    "n.a.",
    "<na>",
    "nan",
    "-nan",
    "+nan",
    "-nan(ind)",
    "nat",
    "null",
    "nil",
    "none",
    "missing",
    "undefined",
    "\\n",
    "#n/a",
    "#div/0!",
    "#value!",
    "#ref!",
    "#num!",
    "#name?",
    "#null!",
];
const UNITS: &str = "- % ° °C °F degC degF deg rad C F K s sec ms us µs ns min h Hz kHz rpm V mV uV µV \
                     kV A mA uA µA W mW kW kWh Ohm Pa hPa kPa MPa bar mbar psi g mg kg N Nm m mm cm km \
                     m/s m/s2 m/s^2 m/s² l/min L/min ppm dB dBm lux Volt Volts Second counts";
const MONTHS: &str = "january february march april may june july august september october november \
                      december";
const TIME_NAMES: &str = "time timestamp date datetime stamp epoch uptime elapsed millis micros ts \
                          zeit datum zeitstempel fecha hora";
const TIME_QUALIFIERS: &str = "s ms us µs ns sec secs second seconds min minutes h hours utc gmt \
                               local unix iso in";
const COUNTER_NAMES: &str = "index idx row id seq sequence tick ticks unnamed";
/// These may also name a reading, so they count only if the column starts at 0 or 1.
const WEAK_COUNTER_NAMES: &str = "i n no nr sample step frame second seconds minute hour day";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether a cell stands for no value: empty, `NaN`, `NA`, `null`, `?`, `#DIV/0!` and the like,
/// in any letter case.
pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|marker| marker.eq_ignore_ascii_case(cell))
}

pub fn is_unit(cell: &str) -> bool {
    cell.starts_with(['[', '(']) && cell.ends_with([']', ')'])
        || UNITS.split(' ').any(|unit| unit == cell)
}

/// Whether a cell is a word of hexadecimal digits with no prefix, as `C0FFEE01` is and `adc1` is not.
pub fn is_bare_hex(cell: &str) -> bool {
    let is_word =
        cell.len() >= 8 || cell.len() >= 4 && cell.starts_with(|c: char| c.is_ascii_digit());
    is_word && cell.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_total(cell: &str) -> bool {
    let word = cell.trim_end_matches(':');
    lists("total totals subtotal", word) || word.eq_ignore_ascii_case("grand total")
}

pub fn is_summary(cell: &str) -> bool {
    is_total(cell) || lists("sum average avg mean min max count", cell.trim_end_matches(':'))
}

/// Whether a line only frames a table: a code fence, or a rule such as `---+---`.
pub fn is_frame(line: &str) -> bool {
    line.starts_with("```")
        || (line.contains("---") || line.contains("==="))
            && line.chars().all(|c| "-=+|: ".contains(c))
}

/// The text of a comment line. `#N/A` is a cell, and `#,value` a header.
pub fn comment(line: &str) -> Option<&str> {
    let text = line.strip_prefix('#').or_else(|| line.strip_prefix("//"))?;
    let first = line.split([',', ';', '\t', '|']).next().unwrap_or(line);
    (!is_missing(first) && (first != "#" || text.is_empty())).then_some(text)
}

/// Whether a cell that is no number spells a date or a time of day.
pub fn is_time(cell: &str) -> bool {
    let cell = cell.trim_start_matches('[');
    let is_month = |word: &str| {
        let begins =
            |month: &str| month.get(..word.len()).is_some_and(|m| m.eq_ignore_ascii_case(word));
        word.len() >= 3 && MONTHS.split(' ').any(begins)
    };
    let mut words = cell.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_calendar = |word| is_month(word) || lists("mon tue wed thu fri sat sun", word);
    let numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    if cell.len() > 48 || numbers < 2 {
        return false;
    }
    if !cell.starts_with(|c: char| c.is_ascii_digit()) {
        return words.next().is_some_and(is_calendar);
    }
    let is_zone =
        |word: &str| word.len() <= 4 && word.ends_with(['T', 'Z']) || lists("am pm utc", word);
    let joins = |mark| cell.matches(mark).count();
    let shaped = joins(':') > 0
        || numbers >= 3 && ['-', '/', '.'].into_iter().any(|mark| joins(mark) == 2)
        || numbers == 2 && cell.len() == 7 && cell.find('-') == Some(4)
        || numbers == 2 && cell.find('T') == Some(8);
    (shaped || words.clone().any(is_month)) && words.all(|word| is_calendar(word) || is_zone(word))
}

/// Whether a name says that its column tells the time. `response_time` does not.
pub fn names_time(name: &str) -> bool {
    let words = || name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    // A capital T alone is a temperature.
    let is_time = |word| lists(TIME_NAMES, word) || word == "t" && !name.contains(char::is_numeric);
    words().any(|word| is_time(word) || word.to_ascii_lowercase().ends_with("timestamp"))
        && (name.to_ascii_lowercase().contains("timestamp")
            || words().all(|word| is_time(word) || lists(TIME_QUALIFIERS, word)))
}

/// Whether a name, and the column's first cell, say that it counts rows.
pub fn names_counter(name: &str, first: &str) -> bool {
    let name = name.trim_end_matches(": 0").trim_end_matches('.');
    let from_the_start = matches!(first, "0" | "1");
    // `Id` is also a current, so it must at least be whole.
    lists(COUNTER_NAMES, name) && first.bytes().all(|byte| byte.is_ascii_digit())
        || from_the_start
            && (matches!(name, "" | "#") || lists(WEAK_COUNTER_NAMES, name) && name != "I")
}
