//! What each oracle answers.

/// A function on instances: a target, or a hypothesis about it. Every closure is one.
pub trait Concept<X: ?Sized> {
    /// `bool` for a set; an output or a weight for other functions.
    type Label;

    /// The function's value.
    fn label(&self, instance: &X) -> Self::Label;
}

impl<X: ?Sized, L, F: Fn(&X) -> L> Concept<X> for F {
    type Label = L;

    fn label(&self, instance: &X) -> L {
        self(instance)
    }
}

/// An oracle that knows a distribution over instances.
pub trait Oracle {
    /// An element of the learning domain.
    type Instance;
}

/// EX (section 2.2): unlabelled examples.
pub trait Ex: Oracle {
    /// Draws an instance.
    fn unlabelled(&mut self) -> Self::Instance;
}

/// POS (Definition 2.5): positive examples alone.
pub trait Pos: Oracle {
    /// Draws an instance of the target. `None` says that they are too rare to be found.
    fn positive(&mut self) -> Option<Self::Instance>;
}

/// POS+EX (Definition 2.6): positive and unlabelled examples.
pub trait PosEx: Pos + Ex {}

impl<O: Pos + Ex> PosEx for O {}

/// PAC (Definition 2.4): labelled examples.
pub trait Pac: Oracle {
    /// The target's value.
    type Label;
    /// Why a real system gave no label.
    type Error;

    /// Draws an instance, with the target's value on it.
    fn example(&mut self) -> Result<(Self::Instance, Self::Label), Self::Error>;
}

/// CPCN (section 2.2.4): labelled examples, with a noise rate for each of a few hidden regions.
pub trait Cpcn: Oracle {
    /// Draws an instance, with a label that may be wrong.
    fn noisy_example(&mut self) -> (Self::Instance, bool);

    /// A bound below ½ on every region's noise rate.
    fn noise_bound(&self) -> f64;
}

/// CN (Definition 2.7): [`Cpcn`] with one noise rate everywhere.
pub trait Cn: Cpcn {}

/// EQUIV (section 2.3.1): counterexamples to a hypothesis of type `H`.
///
/// An oracle that tests the hypothesis asks the learner's own `System`, so that they share its cache
/// and its counts. The others ignore it, and take `&mut ()` where there is none.
pub trait Equivalence<H: ?Sized, System: ?Sized = ()> {
    /// An element of the learning domain.
    type Instance;
    /// Why there is no answer.
    type Error;

    /// An instance on which the hypothesis is wrong, or `None` if the oracle accepts it.
    fn counterexample(
        &mut self,
        hypothesis: &H,
        system: &mut System,
    ) -> Result<Option<Self::Instance>, Self::Error>;
}

/// STAT (section 2.3.2): statistics of labelled examples.
pub trait Stat: Oracle {
    /// The probability of `event` on a labelled example, to within `tolerance`.
    fn estimate(&mut self, event: impl Fn(&Self::Instance, bool) -> bool, tolerance: f64) -> f64;
}

/// POSSTAT (section 2.3.2): statistics of positive examples.
pub trait PosStat: Oracle {
    /// The probability of `event` on a positive example, to within `tolerance`.
    fn estimate_positive(&mut self, event: impl Fn(&Self::Instance) -> bool, tolerance: f64)
    -> f64;
}

/// EXSTAT (section 2.3.2): statistics of unlabelled examples.
pub trait ExStat: Oracle {
    /// The probability of `event` on an unlabelled example, to within `tolerance`.
    fn estimate_unlabelled(
        &mut self,
        event: impl Fn(&Self::Instance) -> bool,
        tolerance: f64,
    ) -> f64;
}

// A wrapper may borrow the oracle below it, so that the caller can read its counts afterwards.

impl<O: Oracle> Oracle for &mut O {
    type Instance = O::Instance;
}

impl<O: Ex> Ex for &mut O {
    fn unlabelled(&mut self) -> O::Instance {
        O::unlabelled(self)
    }
}

impl<O: Pos> Pos for &mut O {
    fn positive(&mut self) -> Option<O::Instance> {
        O::positive(self)
    }
}

impl<O: Pac> Pac for &mut O {
    type Label = O::Label;
    type Error = O::Error;

    fn example(&mut self) -> Result<(O::Instance, O::Label), O::Error> {
        O::example(self)
    }
}

impl<O: Cpcn> Cpcn for &mut O {
    fn noisy_example(&mut self) -> (O::Instance, bool) {
        O::noisy_example(self)
    }

    fn noise_bound(&self) -> f64 {
        O::noise_bound(self)
    }
}

impl<O: Cn> Cn for &mut O {}
