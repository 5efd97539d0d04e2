//! The Cholesky factorisation of a covariance matrix, A = L·Lᵀ.

use linfa_linalg::cholesky::Cholesky as _;
use linfa_linalg::triangular::{SolveTriangular, UPLO};
use ndarray::Array2;

/// The lower triangular factor L.
pub struct Cholesky(Array2<f64>);

impl Cholesky {
    /// The factor of `matrix`, unless that is not positive definite.
    pub fn new(matrix: &Array2<f64>) -> Option<Self> {
        matrix.cholesky().ok().map(Self)
    }

    /// L⁻¹·`columns`. Columns whose covariance is A come out uncorrelated, with a variance of 1.
    pub fn whiten(&self, columns: &Array2<f64>) -> Array2<f64> {
        self.0.solve_triangular(columns, UPLO::Lower).expect("a column has a row for each of A's")
    }

    /// ln det A.
    pub fn log_determinant(&self) -> f64 {
        2.0 * self.0.diag().ln().sum()
    }

    /// A⁻¹.
    pub fn inverse(&self) -> Array2<f64> {
        let root = self.whiten(&Array2::eye(self.0.nrows()));
        root.t().dot(&root)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn agrees_with_a_hand_calculation() {
        let factor = Cholesky::new(&array![[4.0, 2.0], [2.0, 3.0]]).unwrap();
        assert!((factor.inverse() * 8.0 - array![[3.0, -2.0], [-2.0, 4.0]]).abs().sum() < 1e-12);
        assert!((factor.log_determinant() - 8f64.ln()).abs() < 1e-12);
        assert!(Cholesky::new(&array![[1.0, 2.0], [2.0, 1.0]]).is_none());
    }
}
