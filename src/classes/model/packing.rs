//! Symmetric matrices as flat lists: the lower triangle row by row, or the diagonal alone.

use nalgebra::DMatrix;

/// The place of entry (`i`, `j`) in a packed lower triangle.
#[inline(always)]
pub fn triangle(i: usize, j: usize) -> usize {
    let (row, column) = (i.max(j), i.min(j));
    row * (row + 1) / 2 + column
}

/// How the matrices of one mixture are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    /// The number of rows and of columns.
    pub size: usize,
    /// Whether entries off the diagonal are kept.
    pub full: bool,
}

impl Packing {
    /// The length of a packed matrix.
    pub fn entries(self) -> usize {
        if self.full { triangle(self.size, 0) } else { self.size }
    }

    /// The place of an entry that is kept.
    #[inline(always)]
    pub fn place(self, i: usize, j: usize) -> usize {
        if self.full { triangle(i, j) } else { i }
    }

    /// The row and column of each entry.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size).flat_map(move |i| (if self.full { 0 } else { i }..=i).map(move |j| (i, j)))
    }

    /// The diagonal of `matrix`.
    pub fn diagonal(self, matrix: &[f64]) -> impl Iterator<Item = f64> {
        (0..self.size).map(move |j| matrix[self.place(j, j)])
    }

    /// The matrix with this diagonal and nothing else.
    pub fn with_diagonal(self, diagonal: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut matrix = vec![0.0; self.entries()];
        diagonal.into_iter().enumerate().for_each(|(j, entry)| matrix[self.place(j, j)] = entry);
        matrix
    }

    /// Clears the entries whose row and column are in different `blocks`, if there are any.
    pub fn separate(self, matrix: &mut [f64], blocks: &[usize]) {
        if !blocks.is_empty() {
            matrix
                .iter_mut()
                .zip(self.pairs())
                .filter(|(_, (i, j))| blocks[*i] != blocks[*j])
                .for_each(|(entry, _)| *entry = 0.0);
        }
    }

    /// The product of `matrix` and `vector`.
    pub fn times(self, matrix: &[f64], vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = self.diagonal(matrix).zip(vector).map(|(entry, value)| entry * value).collect();
        for i in 0..if self.full { self.size } else { 0 } {
            let row = &matrix[triangle(i, 0)..][..i];
            product[i] += row.iter().zip(vector).map(|(entry, value)| entry * value).sum::<f64>();
            product.iter_mut().zip(row).for_each(|(sum, entry)| *sum += entry * vector[i]);
        }
        product
    }

    /// Adds `factor` times the outer product of `vector` with itself.
    pub fn add_outer(self, matrix: &mut [f64], factor: f64, vector: &[f64]) {
        for (i, value) in vector.iter().enumerate() {
            let first = if self.full { 0 } else { i };
            let row = matrix[self.place(i, first)..].iter_mut().zip(&vector[first..=i]);
            row.for_each(|(entry, other)| *entry += factor * value * other);
        }
    }

    /// The trace of the product of `a` and `b`.
    pub fn trace(self, a: &[f64], b: &[f64]) -> f64 {
        let kept = crate::simd::sum_over(a, b, |sum, a, b| sum + a * b);
        if self.full {
            2.0 * kept - self.diagonal(a).zip(self.diagonal(b)).map(|(a, b)| a * b).sum::<f64>()
        } else {
            kept
        }
    }

    /// The whole of `matrix`.
    pub fn unpack(self, matrix: &[f64]) -> DMatrix<f64> {
        DMatrix::from_fn(self.size, self.size, |i, j| if self.full || i == j { matrix[self.place(i, j)] } else { 0.0 })
    }
}
