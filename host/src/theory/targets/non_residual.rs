//! Lemma 4.23: a language and an oracle with which AL* ends in an AFA that is not residual.

use crate::automata::{
    Acceptor, Alphabet, Equivalence, Exact, LearnerError, Membership, NfaBuilder, Word,
};

const INPUTS: &str = "σ_c σ_nr σ_c1f σ_c1w σ_c2f σ_c2w σ_w1 σ_w2 \
                      ρ_nr ρ_c1f ρ_c1w ρ_c2f ρ_c2w ρ_w1 ρ_w2 γ_1 γ_2 ω";

/// L_x, in the order in which the oracle offers it.
const OFFERED: &str = "σ_c σ_nr ρ_nr, σ_c1f ρ_c1f, σ_c2f ρ_c2f, σ_c γ_2, σ_c γ_1, \
                       σ_c2w ρ_c2w, σ_c1w ρ_c1w, σ_w1 ρ_w1, σ_w2 ρ_w2";

/// L_y, L_z, and the word that AL* never sees.
const OTHERS: &str = "σ_c1f γ_1, σ_c1f σ_nr ρ_nr, σ_c1w γ_1, σ_c1w σ_nr ρ_nr, \
                      σ_c2f γ_2, σ_c2f σ_nr ρ_nr, σ_c2w γ_2, σ_c2w σ_nr ρ_nr, \
                      σ_w2 ω, σ_w1 ω ω, σ_w1 ω ρ_w2, σ_c1f σ_nr, σ_c2f σ_nr, \
                      σ_c1w σ_nr ρ_w1, σ_c1w σ_nr ω ρ_w2, σ_c1w σ_nr ω ω, \
                      σ_c2w σ_nr ρ_w1, σ_c2w σ_nr ω ρ_w2, σ_c2w σ_nr ω ω, \
                      σ_c σ_nr ω ω";

/// The language L₂ of the lemma. A reference to it is the lemma's equivalence oracle, which is exact.
#[derive(Clone, Debug)]
pub struct NonResidual {
    /// An automaton for the language.
    pub target: Acceptor,
    /// Its inputs.
    pub alphabet: Alphabet,
    offered: Vec<Word>,
}

impl Default for NonResidual {
    fn default() -> Self {
        let alphabet = Alphabet::new(INPUTS.split(' ')).expect("there are 18 inputs");
        let symbol = |name| alphabet.symbol(name).expect("the words are over the inputs");
        let word = |text: &'static str| text.split(' ').map(symbol).collect::<Word>();
        let offered: Vec<_> = OFFERED.split(", ").map(word).collect();

        let mut nfa = NfaBuilder::new(alphabet.len());
        let end = nfa.add_state(true);
        nfa.add_transition(end, symbol("ω"), end);
        for word in offered.iter().cloned().chain(OTHERS.split(", ").map(word)) {
            let start = word.into_iter().rfold(end, |to, symbol| {
                let from = nfa.add_state(false);
                nfa.add_transition(from, symbol, to);
                from
            });
            nfa.add_initial(start);
        }
        Self { target: nfa.build().into(), alphabet, offered }
    }
}

impl<M: Membership + ?Sized> Equivalence<Acceptor, M> for &NonResidual {
    type Instance = Word;
    type Error = LearnerError<M::Error>;

    fn counterexample(
        &mut self,
        hypothesis: &Acceptor,
        system: &mut M,
    ) -> Result<Option<Word>, Self::Error> {
        match self.offered.iter().find(|word| !hypothesis.accepts(word)) {
            Some(missed) => Ok(Some(missed.clone())),
            None => Exact::new(&self.target).counterexample(hypothesis, system),
        }
    }
}
