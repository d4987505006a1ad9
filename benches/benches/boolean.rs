//! Boolean rules through the library: learning, judging and sampling.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use learnlet::boolean::{self, Assignments, Domain, Examples, Rules};
use learnlet_core::boolean::{self as device, ClauseLearner};
use learnlet_core::model::{Kind, Model};
use rand::RngExt;

/// A random target, and examples of it.
fn problem(variables: usize, terms: usize, rows: usize) -> (Rules, Examples) {
    let generator = &mut learnlet::generator(1);
    let target = boolean::random_dnf(&Domain::bits(variables).unwrap(), terms, 4..=6, generator);
    let examples = Examples::drawn_from(&target, rows, generator).unwrap();
    (target, examples)
}

fn learning(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("learn_terms");
    for (variables, terms, rows) in
        [(16, 2, 500), (64, 4, 5000), (64, 4, 50_000), (256, 3, 5000), (32, 6, 20_000)]
    {
        let (_, examples) = problem(variables, terms, rows);
        let name = format!("{terms} terms, {variables} variables");
        group.bench_function(BenchmarkId::new(name, rows), |bencher| {
            bencher.iter(|| boolean::learn_terms(&examples, terms, &|_| ()).unwrap());
        });
    }
}

fn running(criterion: &mut Criterion) {
    const ROWS: usize = 10_000;
    let (target, examples) = problem(32, 4, ROWS);
    let clauses = boolean::learn_clauses(&examples, 4, &|_| ()).unwrap();
    let body = target.to_body();
    let model = Model { kind: Kind::Rules, body: &body, labels: &[] };
    let in_place = device::Rules::from_model(&model).unwrap();
    let assignments = Assignments::of(&target).unwrap();
    let (uniform, mut generator) = (assignments.uniform().unwrap(), learnlet::generator(2));

    let mut group = criterion.benchmark_group("32-bit words");
    group.throughput(Throughput::Elements(ROWS as u64));
    group.bench_function("judge by 4 terms, one by one", |bencher| {
        let rules = black_box(&in_place);
        bencher.iter(|| examples.rows().filter(|row| rules.accepts_word(row[0])).count());
    });
    group.bench_function(format!("judge by {} clauses", clauses.patterns().len()), |bencher| {
        bencher.iter(|| clauses.accepted(&examples));
    });
    group.bench_function("learn at width 2, one by one", |bencher| {
        let mut learner = ClauseLearner::<u32, 2>::new();
        bencher.iter(|| examples.rows().filter(|row| learner.learn(row[0])).count());
    });
    group.bench_function("sample 4 terms", |bencher| {
        bencher.iter(|| (0..ROWS).for_each(|_| _ = black_box(generator.sample(uniform))));
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = learning, running
}
criterion_main!(benches);
