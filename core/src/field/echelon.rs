//! Gaussian elimination, one vector at a time.

use super::{Field, Matrix, MatrixView};
use crate::storage::{Full, Storage};

/// A basis of the span of the vectors inserted so far. A row never changes once it is in, so
/// coordinates stay valid as the basis grows.
///
/// ```
/// use learnlet_core::field::{Echelon, Zp};
/// type Words = heapless::Vec<u32, 9>;
///
/// let mut span = Echelon::new(Zp::<5>, 3, Words::new(), Words::new());
/// let mut coordinates = [0; 3];
/// assert!(span.insert(&mut [1, 2, 3], &mut coordinates)?);
/// assert!(!span.insert(&mut [2, 4, 1], &mut coordinates)?);
/// assert_eq!((span.rank(), coordinates), (1, [2, 0, 0]));
/// # Ok::<(), learnlet_core::storage::Full>(())
/// ```
#[derive(Clone, Debug)]
pub struct Echelon<F, S> {
    basis: Matrix<F, S>,
    pivots: S,
}

impl<F: Field, S: Storage<u32>> Echelon<F, S> {
    /// The zero space among vectors of `length` scalars. Each basis vector will take a row's words
    /// of `rows`, and one word of `pivots`.
    pub fn new(field: F, length: usize, rows: S, mut pivots: S) -> Self {
        pivots.truncate(0);
        Self { basis: Matrix::empty(field, rows, length), pivots }
    }

    /// The dimension of the span.
    pub fn rank(&self) -> usize {
        self.basis.rows()
    }

    /// The basis, in the order of insertion.
    pub fn basis(&self) -> MatrixView<'_> {
        self.basis.view()
    }

    /// Extends the span to hold `vector`, which is overwritten, and says whether it grew.
    /// `coordinates` gets as many of the vector's coordinates as it has room for.
    /// An error leaves the span as it was.
    pub fn insert(&mut self, vector: &mut [u32], coordinates: &mut [u32]) -> Result<bool, Full> {
        let (field, rank) = (self.basis.field(), self.rank());
        field.eliminate(vector, self.basis.view(), &self.pivots, coordinates);
        let Some((pivot, leading)) = field.support(vector).next() else { return Ok(false) };
        field.scale(vector, field.inverse(leading));
        field.set_entry(coordinates, rank, leading);
        self.pivots.try_push(u32::try_from(pivot).map_err(|_| Full)?)?;
        self.basis.push(vector).inspect_err(|_| self.pivots.truncate(rank))?;
        Ok(true)
    }
}
