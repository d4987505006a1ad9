//! Benchmarks of the table learners and of what is computed from acceptors.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use learnlet::automata::table::{Algorithm, TableLearner};
use learnlet::automata::{
    Acceptor, Cache, Counter, Dfa, Exact, MAX_STATES, Simulator, Words, learn,
};
use learnlet::formats::automata::regex;
use learnlet::generator;
use learnlet::theory::targets;
use rand::distr::Distribution;

fn learned(target: &Acceptor, algorithm: Algorithm) -> Acceptor {
    let mut learner = TableLearner::new(algorithm, target.inputs());
    let mut system = Cache::new(Counter::new(Simulator::new(target)), target.inputs());
    learn(&mut learner, &mut system, &mut Exact::new(target)).finished().unwrap();
    learner.into_automaton()
}

fn random_dfas(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("random DFA");
    group.sample_size(10);
    for (algorithm, inputs, sizes) in
        [(Algorithm::LStar, 10, [100, 1000, 10_000]), (Algorithm::NlStar, 2, [50, 500, 5000])]
    {
        for states in sizes {
            let target = Dfa::random(inputs, states, &mut generator(1)).into();
            group.bench_function(BenchmarkId::new(algorithm.name(), states), |bencher| {
                bencher.iter(|| learned(&target, algorithm));
            });
        }
    }
    let dfa = Dfa::random(10, 10_000, &mut generator(1));
    group.bench_function("minimise/10000", |bencher| bencher.iter(|| dfa.minimized()));
}

fn random_afas(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("20 RAT1 targets");
    let mut generator = generator(1);
    let all = [(); 20].map(|()| targets::rat1(&mut generator));
    for algorithm in Algorithm::ALL {
        group.sample_size(10).bench_function(algorithm.name(), |bencher| {
            bencher.iter(|| all.each_ref().map(|target| learned(target, algorithm)));
        });
    }
}

fn running(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    let nfa = Acceptor::from(regex::parse("(a|b)*a(a|b){8}", None).unwrap().0);
    let words = Vec::from_iter(Words::new(2).sample_iter(generator(1)).take(1000));
    group.throughput(Throughput::Elements(words.iter().map(|word| word.len() as u64).sum()));
    for automaton in [nfa.to_dfa(MAX_STATES).unwrap().into(), nfa.to_afa().into(), nfa] {
        let mut simulator = Simulator::new(&automaton);
        group.bench_function(automaton.class().name(), |bencher| {
            bencher.iter(|| words.iter().filter(|word| simulator.accepts(word)).count());
        });
    }
}

criterion_group!(benches, random_dfas, random_afas, running);
criterion_main!(benches);
