//! The Hankel-matrix learner of Beimel, Bergadano, Bshouty, Kushilevitz and Varricchio (2000).

use core::marker::PhantomData;

use super::asker::Asker;
use super::{Hypothesis, Layer, Representation, Runner, Shape};
use crate::automata::{Error, Learner, Limit, Membership, Symbol};
use crate::bits;
use crate::field::Field;
use crate::storage::{Full, Storage};

/// Learns a multiplicity automaton of the least dimension from a system that answers with weights,
/// or with `bool`s for 0 and 1.
///
/// It starts from the automaton without states. Each counterexample adds at least one, so dimension
/// n takes at most n + 1 equivalence queries. With counterexamples of up to m symbols, it takes
/// O(n² (inputs + log m)) other queries; for a fixed length, n² becomes n × the widest layer.
/// After any error, the last complete hypothesis stands.
///
/// `S` stores words, `L` the layers, and `Q` the query that is being asked.
#[derive(Clone, Debug)]
pub struct HankelLearner<F, S, L, Q> {
    hypothesis: Hypothesis<F, S, L>,
    scratch: S,
    query: Q,
    max_width: usize,
}

impl<F: Field, S: Storage<u32>, Q: Storage<Symbol>> HankelLearner<F, S, [Layer<F, S>; 1], Q> {
    /// A learner for words of any length. For n states, `scratch` will hold 2 × inputs + 3 vectors
    /// of length n + 1, and `query` a prefix of up to n symbols with a counterexample.
    pub fn any_length(inputs: usize, layer: Layer<F, S>, scratch: S, query: Q) -> Self {
        Self::new(layer.field(), inputs, Shape::AnyLength, [layer], scratch, query)
    }
}

impl<F, S, L, Q> HankelLearner<F, S, L, Q>
where
    F: Field,
    S: Storage<u32>,
    L: AsRef<[Layer<F, S>]> + AsMut<[Layer<F, S>]>,
    Q: Storage<Symbol>,
{
    /// A learner of either shape, with as many new `layers` as the shape has. With a fixed length,
    /// it asks only about words of that length.
    pub fn new(field: F, inputs: usize, shape: Shape, layers: L, scratch: S, query: Q) -> Self {
        let inputs = inputs.min(Symbol::MAX_COUNT);
        let hypothesis = Hypothesis { field, inputs, shape, layers, storage: PhantomData };
        Self { hypothesis, scratch, query, max_width: usize::MAX }
    }

    /// Refuses to put more than so many states in a layer.
    pub fn with_max_width(self, max_width: usize) -> Self {
        Self { max_width, ..self }
    }

    /// The last complete hypothesis.
    pub fn hypothesis(&self) -> &Hypothesis<F, S, L> {
        &self.hypothesis
    }

    fn predict(&mut self, word: &[Symbol]) -> Result<u32, Full> {
        self.scratch.try_resize(self.hypothesis.scratch_words(), 0)?;
        self.hypothesis.weight_in(word, &mut self.scratch)
    }

    /// Splits a counterexample of this `weight` where its suffix will show a new state.
    ///
    /// Let the hypothesis read some symbols, and the system the rest, from the states' prefixes on.
    /// With no symbol that gives the true weight, and with all of them the wrong one, so bisection
    /// finds a symbol whose transitions are at fault.
    fn find_cut<M: Membership<Answer: Into<u32>> + ?Sized>(
        &mut self,
        system: &mut M,
        word: &[Symbol],
        weight: u32,
    ) -> Result<usize, Error<M::Error>> {
        let Self { hypothesis, scratch, query, .. } = self;
        let field = hypothesis.field;
        let mut asker = Asker { field, system, query };
        let (mut right, mut wrong) = (0, if hypothesis.states_in(0) == 0 { 0 } else { word.len() });
        let mut runner = Runner::new(&*hypothesis, scratch)?;
        while wrong.saturating_sub(right) > 1 {
            let middle = right.midpoint(wrong);
            let (read, rest) = word.split_at_checked(middle).unwrap_or_default();
            runner.reset();
            runner.read(read);
            let layer = hypothesis.layer(hypothesis.shape.layer_after(middle)).ok_or(Full)?;
            let mut sum = 0;
            for (state, record) in (0..usize::MAX).zip(layer.records()) {
                let factor = field.entry(runner.state(), state);
                if factor != 0 {
                    sum = field.add(sum, field.mul(factor, asker.ask(record.prefix, None, rest)?));
                }
            }
            *if sum == weight { &mut right } else { &mut wrong } = middle;
        }
        Ok(wrong)
    }

    /// Adds a state with this suffix to a layer. The table changes only once all is asked.
    fn add_state<M: Membership<Answer: Into<u32>> + ?Sized>(
        &mut self,
        system: &mut M,
        at: usize,
        suffix: &[Symbol],
    ) -> Result<(), Error<M::Error>> {
        let Self { hypothesis, scratch, query, max_width } = self;
        let Hypothesis { field, inputs, shape, .. } = *hypothesis;
        let (layer, next) = (hypothesis.layer(at).ok_or(Full)?, shape.next(at));
        if layer.states() >= *max_width {
            return Err(Limit::fixed("states in a layer", *max_width).into());
        }
        let recurs = next == Some(at);
        let ahead = next.map_or(0, |next| hypothesis.states_in(next).wrapping_add(recurs.into()));
        let width = field.words(ahead.max(layer.states().wrapping_add(1)));
        let sizes = [
            field.words(layer.arrivals()),
            width,
            width,
            field.words(ahead).saturating_mul(inputs),
        ];
        let [column, basis, spare, leaving] = carve(scratch, sizes)?;
        let mut asker = Asker { field, system, query };

        // The new column: every arrival, followed by the suffix.
        for (arrival, prefix, symbol) in arrivals(hypothesis, at) {
            field.set_entry(column, arrival, asker.ask(prefix, symbol, suffix)?);
        }
        let arrival = layer.surprise(column, basis).ok_or(Error::Contradiction)?;
        let (_, prefix, symbol) = arrivals(hypothesis, at).find(|a| a.0 == arrival).ok_or(Full)?;

        // The new rows: that arrival, followed by each symbol and each suffix of the next layer.
        let weight =
            if at == shape.last() { asker.ask(prefix, symbol, &[] as &[u32])? } else { 0 };
        for input in Symbol::all(inputs) {
            let row = bits::row_mut(leaving, field.words(ahead), input.index());
            let middle = || symbol.into_iter().chain([input]);
            let records =
                next.and_then(|next| hypothesis.layer(next)).into_iter().flat_map(Layer::records);
            for (state, record) in (0..usize::MAX).zip(records) {
                field.set_entry(row, state, asker.ask(prefix, middle(), record.suffix)?);
            }
            if recurs {
                field.set_entry(row, layer.states(), asker.ask(prefix, middle(), suffix)?);
            }
        }

        let cut = asker.spell(prefix, symbol, suffix)?;
        let layers = hypothesis.layers.as_mut();
        if let Some(next) = next {
            layers.get_mut(next).ok_or(Full)?.reserve(recurs.into(), inputs)?;
        }
        let layer = layers.get_mut(at).ok_or(Full)?;
        layer.reserve(1, 0)?;
        layer.record(arrival, cut, query.iter().map(|symbol| symbol.0.into()))?;
        layer.promote(arrival, weight, (column, basis), spare)?;
        if let Some(next) = next.and_then(|next| layers.get_mut(next)) {
            next.add_arrivals(inputs, leaving, spare)?;
        }
        Ok(())
    }
}

impl<F, S, L, Q, M> Learner<M> for HankelLearner<F, S, L, Q>
where
    F: Field,
    S: Storage<u32>,
    L: AsRef<[Layer<F, S>]> + AsMut<[Layer<F, S>]>,
    Q: Storage<Symbol>,
    M: Membership<Answer: Into<u32>> + ?Sized,
{
    type Hypothesis = Hypothesis<F, S, L>;

    /// Asks nothing: the first hypothesis gives every word the weight 0.
    fn start(&mut self, _: &mut M) -> Result<(), Error<M::Error>> {
        Ok(())
    }

    fn hypothesis(&self) -> &Self::Hypothesis {
        &self.hypothesis
    }

    /// Adds states until the hypothesis is right on the counterexample. One that is not of the
    /// fixed length, if there is one, is a [contradiction](Error::Contradiction).
    fn refine(&mut self, system: &mut M, word: &[Symbol]) -> Result<(), Error<M::Error>> {
        let Hypothesis { field, inputs, shape, .. } = self.hypothesis;
        if let Some(&symbol) = word.iter().find(|symbol| symbol.index() >= inputs) {
            return Err(Error::UnknownSymbol(symbol));
        }
        let weight = field.reduce(system.query(word).map_err(Error::System)?.into());
        if self.predict(word)? == weight {
            return Err(Error::NotACounterexample);
        }
        if !shape.allows(word.len()) {
            return Err(Error::Contradiction);
        }
        loop {
            let cut = self.find_cut(system, word, weight)?;
            self.add_state(system, shape.layer_after(cut), word.get(cut..).unwrap_or_default())?;
            if self.predict(word)? == weight {
                return Ok(());
            }
        }
    }
}

/// The arrivals in a layer: their numbers, and their words as a state's prefix and a symbol.
fn arrivals<F: Field, S: Storage<u32>, L: AsRef<[Layer<F, S>]>>(
    hypothesis: &Hypothesis<F, S, L>,
    layer: usize,
) -> impl Iterator<Item = (usize, &[u32], Option<Symbol>)> {
    let before = hypothesis.shape.previous(layer).and_then(|layer| hypothesis.layer(layer));
    let extended = before.into_iter().flat_map(Layer::records).flat_map(|record| {
        Symbol::all(hypothesis.inputs).map(move |symbol| (record.prefix, Some(symbol)))
    });
    let all = (0..usize::MAX).zip([(&[][..], None)].into_iter().chain(extended));
    all.skip((layer != 0).into()).map(|(arrival, (prefix, symbol))| (arrival, prefix, symbol))
}

/// Zeroed parts of a buffer, of the given sizes.
fn carve<const N: usize>(
    buffer: &mut impl Storage<u32>,
    sizes: [usize; N],
) -> Result<[&mut [u32]; N], Full> {
    buffer.truncate(0);
    buffer.try_resize(sizes.into_iter().fold(0, usize::saturating_add), 0)?;
    let mut rest = &mut **buffer;
    Ok(sizes.map(|size| rest.split_off_mut(..size).unwrap_or_default()))
}
