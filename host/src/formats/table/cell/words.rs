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
/// What a device writes in place of a reading that it could not take.
const FAILURES: &str = "err error errors fail failed failure fault timeout unavailable unknown invalid \
                        offline disconnected nodata ovf overflow overload ol bad";
const LEVELS: &str =
    "trace debug dbg verbose info inf notice warn warning wrn err error critical fatal";
/// Words that tell a state, and so name no sensor.
const STATES: &str =
    "ok good on off true false yes no idle run running normal high low open closed";
const TIME_NAMES: &str = "time timestamp date datetime stamp epoch uptime elapsed millis micros ts \
                          zeit datum zeitstempel fecha hora";
const TIME_QUALIFIERS: &str = "s ms us µs ns sec secs second seconds min minutes h hours utc gmt \
                               local unix iso in log";
/// These name a clock or a counter as often as a reading.
const COUNTER_NAMES: &str = "t i n no nr index idx row id seq sequence tick ticks unnamed sample step \
                             frame s ms us µs ns sec secs second seconds minute hour day";
const SENSOR_NAMES: &str = "sensor entity name topic metric channel ch tag key parameter param \
                            variable measurement measurand quantity signal field series item source \
                            register dev location probe machine";
/// A number under one of these names is no reading.
const ID_NAMES: &str = "id device node host station address addr mac slave";
const VALUE_NAMES: &str = "value val v state reading payload data measurement result wert valor";
/// Columns that say something of a reading, but not whose it is.
const REMARK_NAMES: &str = "status state mode phase level quality flag flags unit units note notes \
                            remark remarks comment message label class event boot reboot reset \
                            reason cause fw firmware version build session run tz timezone ip ssid \
                            job batch lot order program recipe cycle step trip test trial";

pub(crate) fn lists(list: &str, word: &str) -> bool {
    !word.is_empty() && entries(list).any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// The words of a list, which has a space between each two.
pub(crate) fn entries(list: &str) -> impl Iterator<Item = &[u8]> {
    list.as_bytes().split(|&byte| byte == b' ')
}

/// Whether a cell stands for no value: empty, `NaN`, `NA`, `null`, `?`, `#DIV/0!` and the like,
/// in any letter case.
pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|marker| marker.eq_ignore_ascii_case(cell))
}

/// Whether a cell stands for a reading that failed: `ERR`, `unavailable`, `ERR_5`, `---`.
pub(crate) fn is_failure(cell: &str) -> bool {
    let mut words = words(cell);
    match (words.next(), words.next()) {
        (Some(word), None) => lists(FAILURES, word),
        (Some(_), Some(_)) => cell.len() <= 16 && tells_of_failure(cell),
        (None, _) => !cell.is_empty() && cell.chars().all(|c| "-*#?".contains(c)),
    }
}

/// Whether a message says that something failed.
pub(crate) fn tells_of_failure(text: &str) -> bool {
    words(text).any(|word| lists(FAILURES, word))
}

pub(crate) fn is_log_level(word: &str) -> bool {
    lists(LEVELS, word)
}

pub(crate) fn is_state(cell: &str) -> bool {
    let is_word = || lists(STATES, cell) || is_log_level(cell);
    cell.starts_with(char::is_alphabetic) && is_word() || is_failure(cell)
}

/// Whether a cell is such as `v1.2`.
pub(crate) fn is_version(cell: &str) -> bool {
    let number = cell.strip_prefix(['v', 'V']).and_then(|rest| rest.split_once('.'));
    number.is_some_and(|(major, _)| major.parse::<u32>().is_ok())
}

/// Whether a word is such as `src/main.rs`.
pub(crate) fn is_source_file(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, end)| lists("c cc cpp h hpp ino rs py java go js", end))
}

/// Whether a word is such as `c4:7f:51:0a:3b:e1`.
pub(crate) fn is_address(word: &str) -> bool {
    let is_byte = |part: &str| part.len() == 2 && part.bytes().all(|it| it.is_ascii_hexdigit());
    word.len() >= 17 && word.split(':').all(is_byte)
}

/// The runs of letters in a text.
pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a cell is a word of hexadecimal digits with no prefix, as `C0FFEE01` is and `adc1` is not.
pub(crate) fn is_bare_hex(cell: &str) -> bool {
    let is_word =
        cell.len() >= 8 || cell.len() >= 4 && cell.starts_with(|c: char| c.is_ascii_digit());
    is_word && cell.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) fn is_total(cell: &str) -> bool {
    let word = cell.trim_end_matches(':');
    ["total", "totals", "subtotal", "grand total"]
        .iter()
        .any(|total| total.eq_ignore_ascii_case(word))
}

pub(crate) fn is_summary(cell: &str) -> bool {
    is_total(cell) || lists("sum average avg mean min max count", cell.trim_end_matches(':'))
}

/// Whether a line only frames a table: a code fence, or a rule such as `---+---`.
pub(crate) fn is_frame(line: &str) -> bool {
    line.starts_with("```")
        || line.bytes().all(|byte| b"-=+|: ".contains(&byte))
            && (line.contains("---") || line.contains("==="))
}

/// The text of a comment line, or of one in which defmt says where a message comes from. `#N/A` is a
/// cell, and `#,value` a header.
pub(crate) fn comment(line: &str) -> Option<&str> {
    let text = ["#", "//", "└─"].iter().find_map(|mark| line.strip_prefix(mark))?;
    let first = line.split([',', ';', '\t', '|']).next().unwrap_or(line);
    (!is_missing(first) && (first != "#" || text.is_empty())).then_some(text)
}

/// Whether a name says that its column tells the time. `response_time` does not.
pub(crate) fn names_time(name: &str) -> bool {
    let is_time = |word| lists(TIME_NAMES, word);
    name.to_ascii_lowercase().contains("timestamp")
        || words(name).any(is_time)
            && words(name).all(|word| is_time(word) || lists(TIME_QUALIFIERS, word))
}

/// Whether a name may be that of a clock or a row counter: `t`, `ms`, `seq`, `Sample No.`, `#`.
pub(crate) fn may_name_counter(name: &str) -> bool {
    // Capitals are quantities: `T` is a temperature, and `I` a current.
    let is_symbol = name.len() == 1 && name != name.to_lowercase();
    let is_numbered = name.trim_end_matches(": 0").ends_with(|c: char| c.is_ascii_digit());
    !is_symbol && !is_numbered && words(name).all(|word| lists(COUNTER_NAMES, word))
}

/// Whether a name is that of a count that goes round with time: `seq`, `hour`, `day_of_week`.
pub(crate) fn names_phase(name: &str) -> bool {
    let is_phase = |word| {
        lists(COUNTER_NAMES, word) || lists("weekday dow week month quarter season period", word)
    };
    words(name).any(is_phase) && !names_index(name)
}

/// Whether a name says no more than that its column numbers something.
pub(crate) fn names_index(name: &str) -> bool {
    lists("index idx no nr", name)
}

/// Whether a name says that its column tells sensors apart: `entity_id`, `Device`, `TagName`.
pub(crate) fn names_sensor(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = ["id", "name"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    let is_listed = |word| lists(SENSOR_NAMES, word) || lists(ID_NAMES, word);
    words(stem).next_back().map_or(stem.len() < name.len(), is_listed)
}

/// Whether a name says that even numbers in its column stand for things: `can_id`, `nodeId`.
pub(crate) fn names_id(name: &str) -> bool {
    let is_joined = || name.to_lowercase().ends_with("id") && names_sensor(name);
    // `Id` is also a drain current.
    name != "Id"
        && (words(name).next_back().is_some_and(|word| lists(ID_NAMES, word)) || is_joined())
}

/// Whether a name says no more than that its column holds values.
pub(crate) fn names_value(name: &str) -> bool {
    words(name).next_back().is_some_and(|word| lists(VALUE_NAMES, word) && word != "V")
        && (words(name).count() == 1 || name.to_lowercase().ends_with("value"))
}

pub(crate) fn names_unit(name: &str) -> bool {
    words(name).next().is_some_and(|word| lists("unit units uom einheit", word))
}

/// Whether a name is such as `type`. That says what was measured only in a table with one value a row.
pub(crate) fn names_kind(name: &str) -> bool {
    words(name).next_back().is_some_and(|word| lists("type kind typ", word))
}

pub(crate) fn names_remark(name: &str) -> bool {
    // A `unit` is one of volts, but a `unit_id` is that of a machine.
    words(name).any(|word| lists(REMARK_NAMES, word)) && !(names_unit(name) && names_id(name))
}
