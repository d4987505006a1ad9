//! The learners at their edges: trivial languages, limits, failing systems and fallible oracles.

use learnlet::automata::table::{Algorithm, Certify, Options, Suffixes, TableLearner};
use learnlet::automata::{
    Acceptor, Cache, Cost, Counter, Dfa, Exact, LearnerError, Limit, MAX_STATES, Membership,
    Sampling, Simulator, StateId, Symbol, Words, learn,
};
use learnlet::generator;
use learnlet::oracle::Accuracy;
use learnlet::theory::targets;
use rand::RngExt;
use rand::distr::Distribution;

use crate::support::{expression, learned, minimal};

fn sizes(target: &Acceptor) -> [usize; 5] {
    Algorithm::ALL.map(|algorithm| {
        let learner = learned(target, algorithm, Options::default()).0;
        assert_eq!(minimal(learner.hypothesis()), minimal(target));
        learner.hypothesis().states()
    })
}

#[test]
fn the_empty_and_the_full_language_need_no_state_where_a_formula_says_them() {
    for inputs in [0, 2] {
        let constant = |verdict| Dfa::from_fn(inputs, 1, |_| verdict, |_, _| StateId::START).into();
        assert_eq!(sizes(&constant(false)), [1, 0, 1, 0, 0]);
        assert_eq!(sizes(&constant(true)), [1, 1, 0, 0, 0]);
    }
}

#[test]
fn the_empty_residual_is_a_state_of_the_dfa_alone() {
    // A UFA makes it an intersection, and the others the empty union.
    assert_eq!(sizes(&expression("ab")), [4, 3, 3, 3, 3]);
}

#[test]
fn composite_rows_stay_out_of_the_table() {
    let target = expression("(a|b)*a(a|b){30}");
    for algorithm in [Algorithm::NlStar, Algorithm::AlStarStar] {
        assert_eq!(learned(&target, algorithm, Options::default()).0.hypothesis().states(), 32);
    }
}

#[test]
fn narrow_columns_save_queries_on_a_large_dfa() {
    let target = Acceptor::from(Dfa::random(8, 600, &mut generator(1)));
    let [full, sparing] = [Suffixes::One, Suffixes::Sparing].map(|suffixes| {
        let (learner, asked) =
            learned(&target, Algorithm::LStar, Options { suffixes, ..Options::default() });
        assert_eq!(minimal(learner.hypothesis()), minimal(&target));
        asked.total().queries
    });
    assert!(sparing * 10 < full * 9, "{sparing} against {full}");
}

#[test]
fn a_word_that_refutes_nothing_is_refused_and_harms_nothing() {
    let target = expression("(a|b)*abb");
    for algorithm in Algorithm::ALL {
        let (mut learner, mut system) = (TableLearner::new(algorithm, 2), Simulator::new(&target));
        learner.start(&mut system).unwrap();
        assert_eq!(
            learner.refine(&mut system, &[Symbol(0)]),
            Err(LearnerError::NotACounterexample)
        );
        assert_eq!(
            learner.refine(&mut system, &[Symbol(7)]),
            Err(LearnerError::UnknownSymbol(Symbol(7)))
        );
        learn(&mut learner, &mut system, &mut Exact::new(&target)).finished().unwrap();
        assert_eq!(minimal(learner.hypothesis()), minimal(&target));
    }
}

/// Fails at one query, and works again afterwards.
struct Faltering<'a>(Simulator<'a>, i32);

impl Membership for Faltering<'_> {
    type Answer = bool;
    type Error = &'static str;

    fn query(&mut self, word: &[Symbol]) -> Result<bool, &'static str> {
        self.1 -= 1;
        if self.1 == 0 { Err("no answer") } else { Ok(self.0.accepts(word)) }
    }
}

#[test]
fn learning_goes_on_after_a_failure_at_any_query() {
    let target = expression("(a|b)*a(a|b)b|ba*");
    for algorithm in Algorithm::ALL {
        for failing in 1.. {
            let mut learner = TableLearner::with_options(algorithm, 2, Options::default());
            let mut system = Faltering(Simulator::new(&target), failing);
            let Some(error) = learn(&mut learner, &mut system, &mut Exact::new(&target)).stopped
            else {
                assert!(failing > 50);
                break;
            };
            assert_eq!(error, LearnerError::System("no answer"));
            learn(&mut learner, &mut system, &mut Exact::new(&target)).finished().unwrap();
            assert_eq!(minimal(learner.hypothesis()), minimal(&target));
        }
    }
}

#[test]
fn a_system_that_changes_its_mind_is_named() {
    for algorithm in Algorithm::ALL {
        let mut learner = TableLearner::new(algorithm, 1);
        learner.start(&mut |_: &[Symbol]| false).unwrap();
        assert_eq!(learner.refine(&mut |_: &[Symbol]| true, &[]), Err(LearnerError::Contradiction));
    }
}

#[test]
fn a_system_without_end_meets_a_limit() {
    let options = Options { max_states: 40, max_columns: Some(500), ..Options::default() };
    for algorithm in Algorithm::ALL {
        let mut noise = generator(1);
        let mut system = Cache::new(|_: &[Symbol]| noise.random::<bool>(), 2);
        let mut learner = TableLearner::with_options(algorithm, 2, options);
        let run = learn(
            &mut learner,
            &mut system,
            &mut Sampling::random(Words::new(2), 100, generator(2)),
        );
        assert_eq!(run.stopped, Some(Limit::states(40).into()));
    }
}

#[test]
fn alstarstar_is_residual_even_when_its_oracle_errs() {
    let (mut generator, mut wrong) = (generator(6), 0);
    for certify in [Certify::Locally, Certify::Oracle].into_iter().cycle().take(120) {
        let target = targets::rat1(&mut generator);
        let mut learner = TableLearner::with_options(
            Algorithm::AlStarStar,
            3,
            Options { certify, ..Options::default() },
        );
        let mut oracle = Sampling::random(Words::new(3), 10, &mut generator);
        learn(&mut learner, &mut Simulator::new(&target), &mut oracle).finished().unwrap();
        assert!(learner.hypothesis().is_residual(MAX_STATES).unwrap());
        wrong += usize::from(minimal(learner.hypothesis()) != minimal(&target));
    }
    assert!(wrong > 30);
}

#[test]
fn the_pac_oracle_keeps_its_promise() {
    let (mut generator, words) = (generator(7), Words::new(3));
    let misses = (0..60).filter(|_| {
        let target = targets::rat1(&mut generator);
        let (mut learner, mut system) =
            (TableLearner::new(Algorithm::LStar, 3), Simulator::new(&target));
        let mut oracle = Sampling::pac(words, Accuracy::new(0.05, 0.05).unwrap(), &mut generator);
        learn(&mut learner, &mut system, &mut oracle).finished().unwrap();
        let fresh = words.sample_iter(&mut generator).take(2000);
        fresh.filter(|word| system.accepts(word) != learner.hypothesis().accepts(word)).count()
            > 100
    });
    assert!(misses.count() <= 3);
}

#[test]
fn random_words_have_geometric_lengths_and_uniform_symbols() {
    let drawn =
        Vec::from_iter(Words { inputs: 3, mean_length: 4 }.sample_iter(generator(8)).take(20_000));
    for length in 0..6 {
        let share = drawn.iter().filter(|word| word.len() == length).count() as f64 / 20_000.0;
        assert!((share - 0.2 * 0.8f64.powi(length as i32)).abs() < 0.01);
    }
    for symbol in Symbol::all(3) {
        assert!(
            drawn.iter().flatten().filter(|&&own| own == symbol).count().abs_diff(80_000 / 3) < 800
        );
    }
}

#[test]
fn a_cache_lets_each_word_through_once_however_long() {
    let mut system = Cache::new(Counter::new(|word: &[Symbol]| word.to_vec()), 2);
    let words = Vec::from_iter(
        (0..100).flat_map(|length| [0, 1, 2].map(|symbol| vec![Symbol(symbol); length])),
    );
    for word in words.iter().chain(&words) {
        assert_eq!(system.query(word).as_ref(), Ok(word));
    }
    assert_eq!(system.cost(), Cost { queries: 298, symbols: 3 * 4950 });
}
