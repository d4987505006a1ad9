//! The library's errors and notes, with the options that help.

use itertools::Itertools;
use learnlet::automata::system::VERDICTS;
use learnlet::automata::{self, Counted, Limit};
use learnlet::formats::{self, boolean::Problem, table};
use learnlet::learn::Unsuitable;
use learnlet::learn::automaton::Learner;
use learnlet::{Choice, Error, Note, detector, traces};

/// The message for an error, and for each of its causes.
pub fn for_error(error: &anyhow::Error) -> String {
    let message = |cause: &(dyn std::error::Error + 'static)| match (
        cause.downcast_ref(),
        cause.downcast_ref(),
    ) {
        (Some(error), _) => library(error),
        (_, Some(error)) => format!("{error}{}", for_table(error)),
        _ => cause.to_string(),
    };
    error.chain().map(message).join(": ")
}

pub fn for_note(note: &Note) -> String {
    match note {
        Note::ShortSensors => format!("{note}; if the rows are all from one, add --sensor none"),
        Note::SlowAnswers => {
            format!(
                "{note}; if it is meant to be silent at times, a shorter --timeout saves the wait"
            )
        }
        Note::VaryingFields { masks, .. } => {
            let quoted = |mask: &String| format!("--mask '{}'", mask.replace('\'', r"\x27"));
            format!(
                "{note}; if it is an id, a counter or a time, add {}",
                masks.iter().map(quoted).join(" ")
            )
        }
        _ => note.to_string(),
    }
}

fn library(error: &Error) -> String {
    match error {
        Error::In { place, cause } => format!("{place}: {}", library(cause)),
        Error::Format(error) => format(error),
        Error::Detector(detector::Error::NoRate) => format!("{error}; give it with --rate"),
        Error::Detector(detector::Error::Frozen(_)) => format!("{error}; add --thaw"),
        Error::Detector(detector::Error::NotCounts(_) | detector::Error::MixedUnits) => {
            format!("{error}; give the model that it was exported from with --units")
        }
        Error::Automata(error) => automata(error),
        Error::Traces(traces::Error::Outputs { .. }) => {
            format!("{error}; if steps such as a/b are plain events, add --monitor")
        }
        Error::Traces(traces::Error::TooManyStates(_)) => {
            format!("{error}; raise --max-states, or learn the good traces alone with --monitor")
        }
        Error::Unsuitable(error) => unsuitable(error),
        _ => error.to_string(),
    }
}

fn format(error: &formats::Error) -> String {
    let advice = match error {
        formats::Error::In { name, cause } => return format!("{name}: {}", format(cause)),
        formats::Error::Table(error) => for_table(error),
        formats::Error::Traces(problem) => for_traces(problem),
        formats::Error::Columns(problem) => match problem {
            Problem::NoColumns(_) => {
                "; name status words with --word, and categories with --category"
            }
            Problem::NotAWord { .. } => "; mend it, or read the column with --category",
            Problem::WordAsName(_) => {
                "; give --no-header if the first line is a row, or --header if it has the names"
            }
            Problem::UnwantedHeader => {
                "; give --no-header if it is a row, or --no-header --skip 1 if it is not"
            }
            _ => "",
        },
        _ => "",
    };
    format!("{error}{advice}")
}

fn for_traces(problem: &formats::traces::Problem) -> &'static str {
    use formats::traces::Problem::*;
    match problem {
        SingleWords => {
            "; write a trace a line or add a column of ids, or pass --read-as letters or lines"
        }
        UnnamedTable => "; name them with --id and --event, or pass --read-as lines",
        WhichColumn { .. } => "; name it with --id, --event, --output or --labels",
        NoOutput(_) => "; if steps such as a/b are plain events, add --monitor",
        _ => "",
    }
}

fn for_table(error: &table::Error) -> &'static str {
    use table::Problem::*;
    let table::Error::Content { problem, .. } = error else { return "" };
    match **problem {
        LongPreamble => "; pass over what comes before it with --skip",
        Width { .. } => "; mend the line, or say how to read the table with --separator or --skip",
        MostlyDamaged { .. } => {
            "; see `learnlet table`, and say how to read it with --layout, --separator or --skip"
        }
        AmbiguousSeparator(_) => "; pass --decimal comma or --separator comma",
        AmbiguousDecimal(_) => "; pass --decimal comma or --decimal point",
        MixedDecimals(_) => "; mend it, or pass --decimal comma or --decimal point",
        NoCompleteRow => "; choose columns with --column",
        SeveralSensors(_) => "; choose one with --column, or pool them with --sensor none",
        TooLargeToReverse => "; sort it first, or pass --keep-order",
        _ => "",
    }
}

fn automata(error: &automata::Error) -> String {
    use automata::Error::{Endless, ExtraLine, NoAnswer, NotAVerdict, Unfinished, Unfit};
    let advice = match error {
        ExtraLine { .. } => {
            ": use --until or --linger if a reply has several lines, --greeting if the system \
             speaks first, or a longer --timeout"
        }
        Unfinished { .. } => {
            ": say how a reply ends with --until, --line-ending or --replies hex, or give a longer \
             --timeout"
        }
        NoAnswer { ending: None, .. } => {
            ": check --line-ending, and that it flushes each line; if it is silent until some \
             sequence of inputs, give a shorter --timeout"
        }
        Endless { .. } => {
            ": leave it out with --mask or, if it is a state, give --max-states 10000"
        }
        Unfit { at_start: true, .. } => ": give it with --initial-output",
        NotAVerdict { at_start: true, .. } => ": give that answer with --initial-output",
        _ => "",
    };
    match error {
        Unfit { output, after, prime: Some(prime), .. } => format!(
            "the system answered {output:?} after {after}, but this kind of model needs a whole \
             number below --prime, which is {prime}, or {VERDICTS}{advice}"
        ),
        _ => format!("{error}{advice}"),
    }
}

fn unsuitable(error: &Unsuitable) -> String {
    use Unsuitable::*;
    let with = |advice| format!("{error}{advice}");
    match error {
        SeveralColumns { .. } => with(": choose one with --column"),
        Resolution => "--resolution needs a single column; rows of several are exact points".into(),
        NoWidth => with(": give them a width with --resolution"),
        Units => "--scale must be finite and above 0, and --offset finite".into(),
        Learner { given, suitable } => other_choice("--learner", *given, suitable),
        Oracle { given, suitable } => other_choice("--oracle", *given, suitable),
        Kind { algorithm, wanted } => {
            format!(
                "{} learns --as {}, not {}",
                algorithm.name(),
                algorithm.class().name(),
                wanted.word()
            )
        }
        TablesOnly { option, learner } => {
            let other =
                if *learner == self::Learner::Hankel { "--as weighted" } else { learner.name() };
            format!("--{} is for the table learners, not for {other}", option.replace('_', "-"))
        }
        Tests => "L# takes --effort, not --tests, for the amount of random testing".into(),
        WeightedOnly => "--formula, --tree and --prime need --as weighted".into(),
        HasWeights(_) => with(": learn it with --as weighted"),
        HasOutputs(_) => with(": learn it with --as mealy or moore, whose learner is lsharp"),
        NoInputs => with(": give --inputs"),
        OwnInputs => with(": leave out --inputs"),
        OwnPrime { .. } => with(": leave out --prime"),
        LargeTarget { reversed: true, .. } => with("; try --as dfa or nfa, or raise --max-states"),
        LargeTarget { .. } => with("; try --as nfa, afa or weighted, or raise --max-states"),
        Unfinished { cause, .. } => with(match **cause {
            automata::Error::Limit(Limit { what: Counted::States, .. }) => {
                "; try another --as, or raise --max-states"
            }
            automata::Error::Limit(Limit { what: Counted::Columns, .. }) => {
                "; try another --as, or raise --max-columns"
            }
            _ => "",
        }),
        _ => error.to_string(),
    }
}

fn other_choice<T: Choice>(option: &str, given: T, suitable: &[T]) -> String {
    let (given, suitable) = (given.word(), suitable.iter().map(|choice| choice.word()).join(", "));
    format!("{option} {given} does not suit this kind of automaton: choose from {suitable}")
}
