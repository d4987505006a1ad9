//! Linear algebra over Z_p, and learning multiplicity automata.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use learnlet::automata::weighted::{self, Automaton};
use learnlet::field::{self, Matrix, Vectorized};
use learnlet::generator;
use learnlet::theory::targets::weighted as families;
use rand::Rng;

/// The cases of `peers/weighted.c`.
fn matrices(criterion: &mut Criterion) {
    let mut generator = generator(0);
    for prime in [2, 3, 251, 65_521, 2_147_483_647] {
        let field = Vectorized::new(prime).expect("it is a prime");
        for size in [16, 32, 64, 128, 256, 512] {
            let [a, b] = [(); 2].map(|()| {
                Matrix::from_fn(field, Default::default(), size, size, |_, _| generator.next_u32())
                    .expect("it fits")
            });
            let case = format!("{prime}/{size}");
            criterion.bench_function(&format!("product/{case}"), |bencher| {
                bencher.iter(|| field::product(black_box(&a), &b));
            });
            criterion.bench_function(&format!("rank/{case}"), |bencher| {
                bencher.iter(|| field::rank(black_box(&a)));
            });
        }
    }
}

fn learning(criterion: &mut Criterion) {
    let targets = || -> Result<[(&str, Automaton); 4], Box<dyn std::error::Error>> {
        let (binary, generator) = (Vectorized::BINARY, &mut generator(0));
        Ok([
            ("500 over GF(2)", families::dense(binary, 2, 500, generator)?),
            ("200 over Z_251", families::dense(Vectorized::new(251)?, 2, 200, generator)?),
            ("tree", families::tree(64, 200, generator)?.formula().automaton(binary)?),
            ("Sat-2-DNF", families::sat_k_dnf(64, 20, 12, 2, generator)?.automaton(binary)?),
        ])
    };
    let mut group = criterion.benchmark_group("learn");
    for (name, target) in targets().expect("the targets are within the limits") {
        group.bench_function(BenchmarkId::from_parameter(name), |bencher| {
            bencher.iter(|| weighted::learn_exactly(&target, generator(0), &|_| ()));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(15)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(60));
    targets = matrices, learning
}
criterion_main!(benches);
