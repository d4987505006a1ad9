//! The oracles that labelled examples can stand in for (section 2.4.1).

use std::convert::Infallible;

use super::{Accuracy, Concept, Equivalence, Ex, Oracle, Pac, Pos, Trials};

/// EQUIV from PAC (Angluin 1988): a hypothesis passes if it agrees with enough fresh examples.
///
/// However many hypotheses are tried, one with an error of ε passes with a probability of at most
/// δ. The i-th query draws up to about ln(i (i + 1) / δ) / ε examples.
#[derive(Clone, Debug)]
pub struct EquivalenceFromPac<P> {
    /// Where the examples come from.
    pub examples: P,
    trials: Trials,
}

impl<P> EquivalenceFromPac<P> {
    /// An oracle that has not been asked yet.
    pub fn new(examples: P, accuracy: Accuracy) -> Self {
        Self { examples, trials: Trials::pac(accuracy) }
    }
}

impl<P, H, System: ?Sized> Equivalence<H, System> for EquivalenceFromPac<P>
where
    P: Pac<Label: PartialEq>,
    H: Concept<P::Instance, Label = P::Label> + ?Sized,
{
    type Instance = P::Instance;
    type Error = P::Error;

    fn counterexample(
        &mut self,
        hypothesis: &H,
        _: &mut System,
    ) -> Result<Option<P::Instance>, P::Error> {
        self.trials.find(|| {
            let (instance, label) = self.examples.example()?;
            Ok((hypothesis.label(&instance) != label).then_some(instance))
        })
    }
}

/// POS and EX from PAC (Denis 1998): wait for a positive label, or drop the label.
///
/// If the target has a probability of ε or more, every wait succeeds, but with probability δ. So
/// when one fails, the empty hypothesis is good enough.
#[derive(Clone, Debug)]
pub struct FromPac<P> {
    examples: P,
    accuracy: Accuracy,
    waits: u64,
}

impl<P> FromPac<P> {
    /// An oracle that has not been asked yet.
    pub fn new(examples: P, accuracy: Accuracy) -> Self {
        Self { examples, accuracy, waits: 0 }
    }
}

impl<P: Oracle> Oracle for FromPac<P> {
    type Instance = P::Instance;
}

impl<P: Pac<Error = Infallible>> Ex for FromPac<P> {
    fn unlabelled(&mut self) -> P::Instance {
        let Ok((instance, _)) = self.examples.example();
        instance
    }
}

impl<P: Pac<Label = bool, Error = Infallible>> Pos for FromPac<P> {
    fn positive(&mut self) -> Option<P::Instance> {
        self.waits += 1;
        (0..self.accuracy.for_step(self.waits).draws_to_meet()).find_map(|_| {
            let Ok((instance, label)) = self.examples.example();
            label.then_some(instance)
        })
    }
}
