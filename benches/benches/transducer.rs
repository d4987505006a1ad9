//! Learning, testing, reading and running Mealy machines.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use learnlet::automata::conformance::{Method, Suite};
use learnlet::automata::system::Session;
use learnlet::automata::transducer::{Exact, LSharp, Machine, Transducer};
use learnlet::automata::{Symbol, Word, learn};
use learnlet::formats::dot::Graph;
use learnlet::formats::transducer::traces::{self, Monitor};
use learnlet::formats::transducer::{dot, stored};
use learnlet_core::automata::transducer::Runner;
use rand::RngExt;

const INPUTS: usize = 10;

fn target(states: usize) -> Transducer {
    Transducer::numbered(Machine::random(states, INPUTS, 4, &mut learnlet::generator(1)))
}

fn by_size(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("transducer");
    group.sample_size(10);
    for states in [10, 100, 1000] {
        let (target, id) = (target(states), |name| BenchmarkId::new(name, states));
        group.bench_function(id("learn"), |bencher| {
            bencher.iter(|| {
                let mut session = Session::mealy(target.simulation());
                learn(&mut LSharp::new(INPUTS), &mut session, &mut Exact(&target.machine))
                    .finished()
            });
        });
        group.bench_function(id("hybrid ADS suite"), |bencher| {
            bencher.iter(|| Suite::new(&target.machine, Method::HybridAds).tests(1).count());
        });
        let text = dot::write(&target).to_string();
        group.bench_function(id("read DOT"), |bencher| {
            bencher.iter(|| Graph::parse(&text).and_then(|graph| dot::read(&graph, None)));
        });
    }
}

fn by_step(criterion: &mut Criterion) {
    let (target, mut generator) = (target(100), learnlet::generator(2));
    let word: Word =
        (0..10_000).map(|_| Symbol(generator.random_range(0..INPUTS as u16))).collect();
    let (model, line) =
        (stored::write(&target).expect("it is small"), traces::spell(&target, &word));
    let mut runner = Runner::from_model(&model.as_model()).expect("it is sound");
    let monitor = Monitor::new(&target);
    let mut group = criterion.benchmark_group("transducer");
    group.throughput(Throughput::Elements(word.len() as u64));
    group.bench_function("run", |bencher| {
        bencher.iter(|| word.iter().for_each(|&input| _ = black_box(runner.step(input))));
    });
    group.bench_function("check a trace", |bencher| {
        bencher.iter(|| monitor.check(black_box(&line)))
    });
}

criterion_group!(benches, by_size, by_step);
criterion_main!(benches);
