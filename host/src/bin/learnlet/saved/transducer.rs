//! Saved Mealy and Moore machines.

use std::fmt;

use anyhow::Result;
use itertools::Itertools;
use learnlet::Generator;
use learnlet::automata::transducer::Transducer;
use learnlet::automata::{Alphabet, StateId, Symbol, Word};
use learnlet::formats::model::ModelFile;
use learnlet::formats::transducer::traces::{self, Monitor};
use learnlet::formats::transducer::{dot, stored};
use rand::RngExt;
use serde::Serialize;

use super::traces::check_traces;
use super::{Description, Input, Samples, Saved, Tally};

/// The mean length of a sampled trace.
const MEAN_STEPS: u32 = 8;

pub fn open(stored: &ModelFile) -> Result<Box<dyn Saved>> {
    Ok(Box::new(stored::read(stored)?))
}

impl Saved for Transducer {
    fn describe(&self) -> Result<Description> {
        let Self { machine, inputs, outputs } = self;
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
            transitions: states().flat_map(row).collect(),
        })
    }

    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()> {
        let monitor = Monitor::new(self);
        check_traces(input, &self.inputs, tally, |line| monitor.check(line).err())
    }

    fn sample(&self, count: u64, generator: &mut Generator) -> Result<Samples> {
        let mut trace = |_| {
            let mut word = Word::new();
            while word.is_empty() || !generator.random_ratio(1, MEAN_STEPS) {
                word.push(Symbol(generator.random_range(0..self.inputs.len()) as u16));
            }
            traces::spell(self, &word)
        };
        Ok(Samples { header: None, lines: (0..count).map(&mut trace).collect() })
    }

    fn dot(&self) -> Result<String> {
        Ok(dot::write(self).to_string())
    }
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
        for (state, row) in self.transitions.chunks(inputs).enumerate() {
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
