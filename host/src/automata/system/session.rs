//! Asking a system as little as possible.

use std::ops::ControlFlow;

use super::memory::{Memory, Rivals, Verdict};
use super::tree::Node;
use super::{Checkup, Entry, Error, Journal, System, describe};
use crate::automata::{Alphabet, Cost, LearnerError, Membership, Run, Statistics, Symbol, Word};

/// How often one word is tried before the system is given up as too flaky.
const MAX_ATTEMPTS: usize = 1000;
/// A run ends at an outvoted answer, since the system may then be in any state. But a long word
/// seldom gets through a noisy line, so after this many such runs in a row they go on.
const MAX_FALSE_STARTS: usize = 8;
/// The tree of answers is dropped when it has grown by this much, to bound a long test's memory.
const MAX_REMEMBERED_BYTES: usize = 256 << 20;

/// The most that may reach a system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Resets.
    pub queries: Option<u64>,
    /// Inputs.
    pub symbols: Option<u64>,
}

/// A system behind a cache, a counter, a vote on conflicts, a budget and perhaps a journal.
///
/// Nothing reaches the system until an unknown answer is needed, and it is only reset when it
/// cannot get to the word in question from where it stands.
pub struct Session<'a> {
    system: Box<dyn System + 'a>,
    inputs: Alphabet,
    outputs: Alphabet,
    /// Whether the answer to a reset counts.
    moore: bool,
    /// The first output, where the system cannot be asked for it.
    given_first: Option<Symbol>,
    memory: Memory,
    /// The size of the memory that the journal filled.
    recalled_bytes: usize,
    journal: Option<Box<dyn Journal + 'a>>,
    checkup: Option<Checkup<'a>>,
    budget: Budget,
    watcher: Box<dyn FnMut(Cost) -> ControlFlow<()> + 'a>,
    cost: Cost,
    /// The word that the caller has stepped through, and its node if there has been a step.
    asked: (Word, Option<Node>),
    /// The word that the system has taken since its reset, and its node if that is certain.
    live: (Word, Option<Node>),
}

impl<'a> Session<'a> {
    /// A session with a system that answers each input, and whose answer to a reset is ignored.
    pub fn mealy(system: impl System + 'a) -> Self {
        let inputs = system.inputs().clone();
        Self {
            memory: Memory::new(inputs.len()),
            outputs: system.outputs(),
            system: Box::new(system),
            inputs,
            moore: false,
            given_first: None,
            recalled_bytes: 0,
            journal: None,
            checkup: None,
            budget: Budget::default(),
            watcher: Box::new(|_| ControlFlow::Continue(())),
            cost: Cost::default(),
            asked: Default::default(),
            live: Default::default(),
        }
    }

    /// A session with a system that shows an output in each state, the first included.
    pub fn moore(system: impl System + 'a) -> Self {
        Self { moore: true, ..Self::mealy(system) }
    }

    /// As [`moore`](Self::moore), for a system that does not show its first output.
    pub(crate) fn moore_from(system: impl System + 'a, first: &str) -> Result<Self, Error> {
        let mut session = Self::mealy(system);
        session.given_first = Some(session.outputs.insert(first)?);
        Ok(session)
    }

    /// Limits what may reach the system. Answers from a journal are free.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Shows the cost to `watcher` as the work goes on. It may interrupt the work.
    pub(crate) fn with_watcher(self, watcher: impl FnMut(Cost) -> ControlFlow<()> + 'a) -> Self {
        Self { watcher: Box::new(watcher), ..self }
    }

    /// Has each answer examined for signs that the system is spoken to in the wrong way.
    pub(crate) fn with_checkup(self, checkup: Checkup<'a>) -> Self {
        Self { checkup: Some(checkup), ..self }
    }

    /// The settings that shape the system's outputs.
    pub(crate) fn settings(&self) -> Vec<String> {
        self.system.settings()
    }

    /// Whether the system has shown that it is there.
    pub(crate) fn has_answered(&self) -> bool {
        self.checkup.as_ref().is_none_or(|checkup| checkup.has_answered(&*self.system))
    }

    /// Ends the checkup, after a run that has `finished` or not.
    pub(crate) fn conclude(&mut self, finished: bool) -> Result<(), Error> {
        let checkup = self.checkup.take();
        checkup.map_or(Ok(()), |checkup| checkup.conclude(&*self.system, self.cost, finished))
    }

    /// Takes in the answers that a journal holds, and adds each new one to it.
    pub fn with_journal(mut self, mut journal: impl Journal + 'a) -> Result<Self, Error> {
        let mut at = None;
        journal.recall(&mut |Entry { input, output }| {
            self.checkup.iter_mut().for_each(|checkup| checkup.recall(input, output));
            if let Some(step) = input.map_or(Some(None), |input| at.map(|at| Some((at, input)))) {
                let output = number(&mut self.outputs, output, self.moore || input.is_some())?;
                at = Some(self.memory.observe(step, output).0);
            }
            Ok(())
        })?;
        self.memory.revised = false;
        self.recalled_bytes = self.memory.tree.bytes();
        Ok(Self { journal: Some(Box::new(journal)), ..self })
    }

    /// The system's inputs.
    pub(crate) fn inputs(&self) -> &Alphabet {
        &self.inputs
    }

    /// The outputs that have been seen so far.
    pub fn outputs(&self) -> &Alphabet {
        &self.outputs
    }

    /// How many answers have conflicted with earlier ones.
    pub fn conflicts(&self) -> u64 {
        self.memory.conflicts
    }

    /// Repeats `learn` until it ends for another reason than [`Error::Revised`].
    ///
    /// It should start from scratch each time, with the same seed: then all that it asks up to
    /// the revised answer comes from the cache.
    pub fn until_settled<T>(
        &mut self,
        mut learn: impl FnMut(&mut Self) -> (T, Run<Error>),
    ) -> (T, Run<Error>) {
        let mut earlier = Statistics::default();
        loop {
            let (learned, mut run) = learn(self);
            run.statistics.learning = run.statistics.learning + earlier.learning;
            run.statistics.testing = run.statistics.testing + earlier.testing;
            if !matches!(run.stopped, Some(LearnerError::System(Error::Revised))) {
                return (learned, run);
            }
            earlier = run.statistics;
        }
    }

    /// Begins a new word. Gives the first output, if this is a Moore session.
    pub(crate) fn restart(&mut self) -> Result<Option<Symbol>, Error> {
        self.watch()?;
        if self.memory.tree.bytes().saturating_sub(self.recalled_bytes) > MAX_REMEMBERED_BYTES {
            self.memory.clear(self.inputs.len());
            (self.recalled_bytes, self.live.1) = (0, None);
        }
        self.asked.0.clear();
        self.asked.1 = Some(Node::ROOT);
        if self.moore { self.settle(Some(Node::ROOT)).map(Some) } else { Ok(self.given_first) }
    }

    /// Adds an input to the word, and gives its output.
    #[inline]
    pub(crate) fn step(&mut self, input: Symbol) -> Result<Symbol, Error> {
        if input.index() >= self.inputs.len() {
            return Err(Error::Other(format!("there is no input number {}", input.0).into()));
        }
        self.asked.0.push(input);
        self.settle(self.asked.1.and_then(|node| self.memory.tree.child(node, input)))
    }

    /// The output after the asked word, whose node is `known` or else missing.
    #[inline]
    fn settle(&mut self, known: Option<Node>) -> Result<Symbol, Error> {
        let node = match known.filter(|&node| self.memory.is_settled(node)) {
            Some(node) => node,
            None => {
                let word = std::mem::take(&mut self.asked.0);
                let node = self.ask_until_settled(&word);
                self.asked = (word, None);
                node?
            }
        };
        self.asked.1 = Some(node);
        Ok(self.memory.tell(node))
    }

    /// Runs `word` until all of its outputs are settled, and gives its node.
    fn ask_until_settled(&mut self, word: &[Symbol]) -> Result<Node, Error> {
        let (mut disputed, mut false_starts) = (None, 0);
        for _ in 0..MAX_ATTEMPTS {
            let persists = false_starts >= MAX_FALSE_STARTS;
            let (node, agreed) = self.run(word, persists)?;
            false_starts = if agreed && !persists { 0 } else { false_starts + 1 };
            if std::mem::take(&mut self.memory.revised) {
                return Err(Error::Revised);
            }
            if agreed && (self.conflicts() == 0 || self.recall(word).is_some()) {
                return Ok(node);
            }
            disputed = self.memory.rivals(node).map(|rivals| (node, rivals)).or(disputed);
        }
        Err(disputed.map_or_else(
            || Error::Other(format!("the answers to {} do not settle", self.describe(word)).into()),
            |(node, rivals)| self.conflict(node, rivals),
        ))
    }

    /// The node of a word whose outputs are all settled.
    fn recall(&self, word: &[Symbol]) -> Option<Node> {
        let settled = |node: &Node| self.memory.is_settled(*node);
        let root = Some(Node::ROOT).filter(|root| !self.moore || settled(root))?;
        word.iter()
            .try_fold(root, |node, &input| self.memory.tree.child(node, input).filter(settled))
    }

    /// Sends `word`, as far as the outputs are the leading ones unless it `persists`. Gives
    /// the last node reached, and whether its output agreed.
    fn run(&mut self, word: &[Symbol], persists: bool) -> Result<(Node, bool), Error> {
        let on_the_way = self.live.0.len() < word.len() && word.starts_with(&self.live.0);
        let mut node = match self.live.1.filter(|_| on_the_way) {
            Some(node) => node,
            None => self.send(None)?,
        };
        while let Some(&input) = word.get(self.live.0.len())
            && (self.live.1.is_some() || persists && self.memory.is_settled(node))
        {
            node = self.send(Some((node, input)))?;
        }
        Ok((node, self.live.1.is_some()))
    }

    /// Sends one input from the node where the system stands, or a reset.
    fn send(&mut self, step: Option<(Node, Symbol)>) -> Result<Node, Error> {
        self.watch()?;
        let spent = |used, most: Option<u64>| most.is_some_and(|most| used >= most);
        if spent(self.cost.symbols, self.budget.symbols)
            || step.is_none() && spent(self.cost.queries, self.budget.queries)
        {
            return Err(Error::Budget);
        }
        self.live.1 = None;
        let input = step.map(|(_, input)| input);
        let output = match input {
            Some(input) => {
                self.cost.symbols += 1;
                self.live.0.push(input);
                self.system.step(input)?
            }
            None => {
                self.cost.queries += 1;
                self.live.0.clear();
                self.system.reset()?
            }
        };
        if let Some(journal) = &mut self.journal {
            journal.record(Entry { input, output })?;
        }
        let output = number(&mut self.outputs, output, self.moore || input.is_some())?;
        if let (Some(checkup), Some((parent, input))) = (&mut self.checkup, step) {
            let Memory { tree, .. } = &self.memory;
            let expected = tree.child(parent, input).map(|node| tree.output(node));
            checkup.watch_fields(&self.inputs, &self.outputs, input, output, expected)?;
            checkup.watch_silence(&*self.system, self.cost, input, self.outputs.name(output))?;
        }
        let (node, verdict) = self.memory.observe(step, output);
        match verdict {
            Verdict::Agreed => self.live.1 = Some(node),
            Verdict::Outvoted => {}
            Verdict::Hopeless(rivals) => return Err(self.conflict(node, rivals)),
        }
        Ok(node)
    }

    /// Fails if the work is to stop.
    pub(crate) fn watch(&mut self) -> Result<(), Error> {
        (self.watcher)(self.cost).continue_value().ok_or(Error::Interrupted)
    }

    pub(super) fn describe(&self, word: &[Symbol]) -> String {
        describe(word.iter().map(|&input| self.inputs.name(input)))
    }

    fn conflict(&self, node: Node, rivals: Rivals) -> Error {
        let [first, second] =
            rivals.map(|(output, votes)| (self.outputs.name(output).into(), votes));
        Error::Conflict { after: self.describe(&self.memory.tree.word(node)), first, second }
    }
}

/// The symbol for an output. All outputs that do not count get the same one.
fn number(outputs: &mut Alphabet, output: &str, counts: bool) -> Result<Symbol, Error> {
    Ok(if counts { outputs.insert(output)? } else { Symbol::default() })
}

/// The answer is an output for each input, after the first output in a Moore session.
impl Membership for Session<'_> {
    type Answer = Word;
    type Error = Error;

    fn query(&mut self, word: &[Symbol]) -> Result<Word, Error> {
        let mut outputs = Vec::with_capacity(word.len() + 1);
        outputs.extend(self.restart()?);
        // Where answers need confirming, the whole word is repeated, and not each of its prefixes.
        let known = word.iter().all(|input| input.index() < self.inputs.len());
        if self.conflicts() > 0 && known && self.recall(word).is_none() {
            self.ask_until_settled(word)?;
        }
        for &input in word {
            outputs.push(self.step(input)?);
        }
        Ok(outputs)
    }

    fn cost(&self) -> Cost {
        self.cost
    }
}
