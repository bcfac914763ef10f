//! The least of a small quadratic within a ball.

use kinetra_math::Scalar;

use crate::problem::dot;

const MOST_ROUNDS: usize = 30;

/// Minimises `½ g·A g + b·g` over `|g| ≤ radius`, in the first `size` coordinates. `A` is positive definite.
///
/// The answer is `−(A + λ)⁻¹ b` for some `λ ≥ 0`. Newton's method on `1 / |g(λ)|`, which is nearly straight, rises to
/// it from below (Moré and Sorensen's iteration for trust regions).
pub(crate) fn minimise<S: Scalar>(matrix: &[[S; 5]; 5], linear: &[S; 5], size: usize, radius: S) -> [S; 5] {
    let (mut shift, mut point, mut length) = (S::ZERO, [S::ZERO; 5], S::ZERO);
    for _ in 0..MOST_ROUNDS {
        let lower = cholesky(matrix, shift, size);
        point = substitute(&lower, linear.map(|value| -value), size);
        for row in (0..size).rev() {
            point[row] = (row + 1..size).fold(point[row], |sum, k| sum - lower[k][row] * point[k]) / lower[row][row];
        }
        length = dot(&point, &point).sqrt();
        if length <= radius * (S::ONE + S::EPSILON * S::from_int(16)) {
            break;
        }
        let half = substitute(&lower, point.map(|value| value / length), size);
        shift += (length - radius) / (radius * dot(&half, &half));
    }
    if length > radius { point.map(|value| value * (radius / length)) } else { point }
}

fn cholesky<S: Scalar>(matrix: &[[S; 5]; 5], shift: S, size: usize) -> [[S; 5]; 5] {
    let mut lower = [[S::ZERO; 5]; 5];
    for row in 0..size {
        for column in 0..row {
            let known = dot(&lower[row][..column], &lower[column][..column]);
            lower[row][column] = (matrix[row][column] - known) / lower[column][column];
        }
        let diagonal = matrix[row][row] + shift;
        lower[row][row] = (diagonal - dot(&lower[row][..row], &lower[row][..row])).larger(diagonal * S::EPSILON).sqrt();
    }
    lower
}

/// `L⁻¹ vector`.
fn substitute<S: Scalar>(lower: &[[S; 5]; 5], mut vector: [S; 5], size: usize) -> [S; 5] {
    for row in 0..size {
        vector[row] = (vector[row] - dot(&lower[row][..row], &vector[..row])) / lower[row][row];
    }
    vector
}
