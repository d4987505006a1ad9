//! Mealy and Moore machines.

use std::fmt;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Serialize;

use crate::automata::transducer::{Transducer, UNDEFINED};
use crate::automata::{Alphabet, StateId, Word};
use crate::formats::automata::traces::Lines;
use crate::formats::transducer::traces::{self, Monitor};
use crate::model::check::Tally;
use crate::model::{Description, Samples};
use crate::{Error, Generator};

/// The mean length of a sampled trace.
const MEAN_STEPS: u32 = 8;

pub(crate) fn describe(transducer: &Transducer) -> Description {
    let Transducer { machine, inputs, outputs } = transducer;
    let states = || StateId::all(machine.states());
    let row = |from| {
        inputs.names().zip(machine.row(from)).map(move |(input, step)| Arrow {
            from,
            input,
            output: outputs.name(step.output),
            to: step.next,
        })
    };
    Description::of(&Report {
        kind: if machine.is_moore() { "moore" } else { "mealy" },
        states: machine.states(),
        inputs,
        outputs,
        state_outputs: states()
            .map(|state| Some(outputs.name(machine.state_output(state)?)))
            .collect(),
        transitions: states().flat_map(row).filter(|arrow| arrow.output != UNDEFINED).collect(),
    })
}

pub(in crate::model) fn check(
    transducer: &Transducer,
    lines: Lines,
    tally: &mut Tally,
) -> Result<(), Error> {
    let monitor = Monitor::new(transducer);
    tally.judge_traces(lines.with_colours_of(&transducer.outputs), |line| monitor.check(line).err())
}

pub(crate) fn sample(transducer: &Transducer, count: usize, generator: &mut Generator) -> Samples {
    let Transducer { machine, inputs, .. } = transducer;
    let defined = |state| inputs.symbols().filter(|&it| !transducer.lacks(state, it)).collect();
    let defined: Vec<Word> = StateId::all(machine.states()).map(defined).collect();
    let mut trace = |_| {
        let (mut word, mut state) = (Word::new(), StateId::START);
        while word.is_empty() || !generator.random_ratio(1, MEAN_STEPS) {
            let Some(&input) = defined[state.index()].choose(generator) else { break };
            word.push(input);
            state = machine.step(state, input).next;
        }
        traces::spell(transducer, &word)
    };
    Samples { header: None, lines: (0..count).map(&mut trace).collect() }
}

#[derive(Serialize)]
struct Report<'a> {
    kind: &'static str,
    states: usize,
    inputs: &'a Alphabet,
    outputs: &'a Alphabet,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_outputs: Option<Vec<&'a str>>,
    transitions: Vec<Arrow<'a>>,
}

#[derive(Serialize)]
struct Arrow<'a> {
    from: StateId,
    input: &'a str,
    output: &'a str,
    to: StateId,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.state_outputs.is_some() { "Moore" } else { "Mealy" };
        let (states, inputs, outputs) = (self.states, self.inputs.len(), self.outputs.len());
        writeln!(
            f,
            "{kind} machine, from s0; states: {states}, inputs: {inputs}, outputs: {outputs}"
        )?;
        let mut rest = &self.transitions[..];
        for state in 0..states {
            let row;
            (row, rest) = rest.split_at(rest.partition_point(|arrow| arrow.from.index() == state));
            match &self.state_outputs {
                Some(shown) => writeln!(f, "s{state} / {}", shown[state])?,
                None => writeln!(f, "s{state}")?,
            }
            let groups = row.iter().into_group_map_by(|arrow| (arrow.to, arrow.output));
            for ((to, output), alike) in groups.into_iter().sorted_unstable_by_key(|group| group.0)
            {
                write!(f, "  {}", alike.iter().map(|arrow| arrow.input).format(", "))?;
                if self.state_outputs.is_none() {
                    write!(f, " / {output}")?;
                }
                writeln!(f, " -> s{}", to.0)?;
            }
        }
        Ok(())
    }
}
