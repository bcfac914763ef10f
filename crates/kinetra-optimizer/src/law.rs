//! The force that each kind of constraint gives, as a function of its rows' accelerations.

use kinetra_math::Scalar;

/// The forces that a constraint can give. A contact's rows are its normal, two tangents, the twist and two ways to
/// roll, as far as it has them; `friction` has a positive coefficient for each after the first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are described with their variants")]
pub enum Law<S> {
    /// One row, and any force.
    Equality,
    /// One row, and no negative force.
    Unilateral,
    /// One row, and a force of at most this size.
    Bounded(S),
    /// A sum of forces along the edges `normal ± frictionᵢ · rowᵢ`, none of them negative. The compliance is an edge's.
    Pyramid { friction: [S; 5] },
    /// The cone `f₀ ≥ |fᵢ / frictionᵢ|`. The compliance is the normal's, and row `i` has `ratio / frictionᵢ²` of it.
    Ellipse { friction: [S; 5], ratio: S },
}

/// `s(u)`, with `force = −∂s/∂u` and `curvature = ∂²s/∂u²`.
pub(crate) struct Response<S, const N: usize> {
    pub cost: S,
    pub force: [S; N],
    pub curvature: [[S; N]; N],
}

impl<S: Scalar, const N: usize> Response<S, N> {
    /// Makes a row a plain spring.
    #[inline(always)]
    fn hold(&mut self, row: usize, stiffness: S, excess: S) {
        self.force[row] = -stiffness * excess;
        self.cost += stiffness * excess * excess * S::HALF;
        self.curvature[row][row] = stiffness;
    }
}

impl<S: Scalar> Law<S> {
    /// In another number type.
    #[inline(always)]
    pub fn cast<T: Scalar>(&self) -> Law<T> {
        let all = |&[a, b, c, d, e]: &[S; 5]| [a.cast(), b.cast(), c.cast(), d.cast(), e.cast()];
        match self {
            Self::Equality => Law::Equality,
            Self::Unilateral => Law::Unilateral,
            Self::Bounded(bound) => Law::Bounded(bound.cast()),
            Self::Pyramid { friction } => Law::Pyramid { friction: all(friction) },
            Self::Ellipse { friction, ratio } => Law::Ellipse { friction: all(friction), ratio: ratio.cast() },
        }
    }

    /// The least and the most force of a law of one row.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> [S; 2] {
        match *self {
            Self::Equality => [-S::MAX, S::MAX],
            Self::Bounded(bound) => [-bound, bound],
            _ => [S::ZERO, S::MAX],
        }
    }

    /// The slope and the curvature of an elliptic cone's cost as its excess moves along `change`. See [`ellipse`].
    #[inline(always)]
    pub(crate) fn derivatives<const N: usize>(&self, stiffness: S, excess: &[S; N], change: &[S; N]) -> (S, S) {
        let Self::Ellipse { friction, ratio } = self else { return (S::ZERO, S::ZERO) };
        let (mut square, mut mixed, mut change_square) = (S::ZERO, S::ZERO, S::ZERO);
        for row in 1..N {
            let (slip, rate) = (friction[row - 1] * excess[row], friction[row - 1] * change[row]);
            (square, mixed, change_square) = (square + slip * slip, mixed + slip * rate, change_square + rate * rate);
        }
        let slip = square.sqrt();
        if excess[0] >= slip {
            return (S::ZERO, S::ZERO);
        }
        if slip <= -*ratio * excess[0] {
            let across = stiffness / *ratio;
            let pressing = stiffness * change[0];
            return (pressing * excess[0] + across * mixed, pressing * change[0] + across * change_square);
        }
        let (stiffness, depth, slip_rate) = (stiffness / (S::ONE + *ratio), slip - excess[0], mixed / slip);
        let (rate, bending) = (slip_rate - change[0], (change_square - slip_rate * slip_rate) / slip);
        (stiffness * depth * rate, stiffness * (rate * rate + depth * bending))
    }

    /// `excess` is each row's acceleration less its reference, and `stiffness` one over the compliance.
    #[inline(always)]
    pub(crate) fn respond<const N: usize>(&self, stiffness: S, excess: &[S; N]) -> Response<S, N> {
        let mut it = Response { cost: S::ZERO, force: [S::ZERO; N], curvature: [[S::ZERO; N]; N] };
        let first = excess[0];
        match self {
            Self::Pyramid { friction } if N > 1 => pyramid(friction, stiffness, excess, &mut it),
            Self::Ellipse { friction, ratio } if N > 1 => ellipse(friction, *ratio, stiffness, excess, &mut it),
            _ if N > 1 => {}
            &Self::Bounded(bound) if (stiffness * first).abs() > bound => {
                it.force[0] = if first > S::ZERO { -bound } else { bound };
                it.cost = bound * (first.abs() - bound * S::HALF / stiffness);
            }
            Self::Equality | Self::Bounded(_) => it.hold(0, stiffness, first),
            _ if first < S::ZERO => it.hold(0, stiffness, first),
            _ => {}
        }
        it
    }
}

#[inline(always)]
fn pyramid<S: Scalar, const N: usize>(friction: &[S; 5], stiffness: S, excess: &[S; N], it: &mut Response<S, N>) {
    for row in 1..N {
        for slope in [friction[row - 1], -friction[row - 1]] {
            let edge = excess[0] + slope * excess[row];
            let held = if edge < S::ZERO { stiffness } else { S::ZERO };
            let force = -held * edge;
            it.cost -= force * edge * S::HALF;
            it.force[0] += force;
            it.force[row] += force * slope;
            it.curvature[0][0] += held;
            it.curvature[0][row] += held * slope;
            it.curvature[row][row] += held * slope * slope;
        }
        it.curvature[row][0] = it.curvature[0][row];
    }
}

/// With `T = |frictionᵢ uᵢ|`, it lets go where `u₀ ≥ T`, sticks where `T ≤ −ratio u₀`, and slides between, with
/// `s = ½ stiffness (T − u₀)² / (1 + ratio)`.
#[inline(always)]
fn ellipse<S: Scalar, const N: usize>(
    friction: &[S; 5],
    ratio: S,
    stiffness: S,
    excess: &[S; N],
    it: &mut Response<S, N>,
) {
    let square = |value: S| value * value;
    let slip = (1..N).fold(S::ZERO, |sum, row| sum + square(friction[row - 1] * excess[row])).sqrt();
    if excess[0] >= slip {
        return;
    }
    if slip <= -ratio * excess[0] {
        it.hold(0, stiffness, excess[0]);
        let across = stiffness / ratio;
        (1..N).for_each(|row| it.hold(row, across * square(friction[row - 1]), excess[row]));
        return;
    }
    let (stiffness, depth, per_slip) = (stiffness / (S::ONE + ratio), slip - excess[0], S::ONE / slip);
    let (pressure, mut gradient) = (stiffness * depth, [-S::ONE; N]);
    (1..N).for_each(|row| gradient[row] = square(friction[row - 1]) * excess[row] * per_slip);
    it.cost = pressure * depth * S::HALF;
    let bending = pressure * per_slip;
    for row in 0..N {
        it.force[row] = -pressure * gradient[row];
        for column in 0..N {
            let weight = if row > 0 && column > 0 { stiffness - bending } else { stiffness };
            it.curvature[row][column] = weight * (gradient[row] * gradient[column]);
        }
        if row > 0 {
            it.curvature[row][row] += bending * square(friction[row - 1]);
        }
    }
}
