//! The whole-matrix kernels against the core's, at sizes on each side of every block length.

use learnlet_core::field as core;
use rand::RngExt;

use super::*;
use crate::Generator;

fn random(field: Vectorized, rows: usize, columns: usize, generator: &mut Generator) -> Matrix {
    let largest = field.prime().get() - 1;
    let entry =
        |_, _| if generator.random() { largest } else { generator.random_range(0..largest) };
    Matrix::from_fn(field, <_>::default(), rows, columns, entry).unwrap()
}

#[test]
fn product_and_rank_are_those_of_the_core() {
    let mut generator = crate::generator(1);
    for prime in [2, 3, 1021, 1031, 16_381, 65_521, 2_147_483_647] {
        let field = Vectorized::new(prime).unwrap();
        let wide = if prime == 2 { vec![100, 129, 512, 530] } else { vec![] };
        for columns in [0, 1, 3, 7, 16, 17, 32, 33, 70].into_iter().chain(wide) {
            for (rows, inner) in [(0, 2), (3, 0), (9, 5), (38, 35), (70, 75)] {
                let left = random(field, rows, inner, &mut generator);
                let right = random(field, inner, columns, &mut generator);
                let found = product(&left, &right).unwrap();
                assert_eq!(found, left.product(right.view(), <_>::default()).unwrap());

                let mut span =
                    core::Echelon::new(field.0, columns, Growing::default(), <_>::default());
                for (row, found) in left.view().iter().zip(found.view().iter()) {
                    let mut expected = vec![0; found.len()];
                    field.0.transform(row, right.view(), &mut expected);
                    assert_eq!(found, expected);
                    span.insert(&mut expected, &mut []).unwrap();
                }
                assert_eq!(rank(&found), span.rank(), "Z_{prime}, {rows} × {inner} × {columns}");
            }
        }
    }
}
