//! Newton's method on the primal problem.

use kinetra_math::{Chunk, Lanes, Scalar};

use crate::edges::{Edges, Lacking};
use crate::hessian::Hessian;
use crate::problem::chunk_dot;
use crate::rows::vectorized;
use crate::{Budget, Outcome, Problem};

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory<S> {
    hessian: Hessian<S>,
    edges: Edges<S>,
    lacking: Lacking<S>,
    /// Minus the gradient, and the Newton step.
    descent: Vec<Chunk<S>>,
    direction: Vec<Chunk<S>>,
}

/// [`Problem::excesses`] are those of the guess.
pub(crate) fn solve<S: Scalar, L: Lanes<Scalar = S>>(
    problem: &mut Problem<S>,
    budget: &Budget<S>,
    zero: L,
) -> Outcome<S> {
    let Problem { added, forces, rows, excesses: by_row, newton, .. } = problem;
    let Memory { hessian, edges, lacking, descent, direction } = newton;
    descent.resize(added.len(), Chunk::ZERO);
    direction.resize(added.len(), Chunk::ZERO);
    edges.start(rows, by_row);
    let [warm, cold] = edges.first_costs(rows, zero);
    let mut cost = warm + vectorized!(zero, chunk_dot(added, added, zero)) * S::HALF;
    if cold <= cost || !cost.is_finite() {
        added.fill(Chunk::ZERO);
        edges.start_cold();
        cost = cold;
    }
    edges.advance(rows, S::ZERO, (forces, lacking), zero);

    let mut outcome = Outcome::default();
    loop {
        vectorized!(zero, {
            for (descent, added) in descent.iter_mut().zip(added.iter()) {
                *descent = Chunk::of(-added.lanes(zero));
            }
            rows.apply_all(forces, descent, zero);
            // The curvature is at least the identity, so the cost can fall by no more than this.
            outcome.residual = chunk_dot(descent, descent, zero) * S::HALF;
        });
        if outcome.residual <= budget.tolerance || outcome.iterations == budget.iterations || !cost.is_finite() {
            return outcome;
        }

        if outcome.iterations == 0 {
            hessian.plan(rows, added.len());
        }
        if outcome.iterations == 0 || !lacking.blocks.is_empty() {
            hessian.add_lacking(rows, lacking, zero);
            hessian.factor(zero);
        }
        outcome.iterations += 1;
        let (slope, curvature, first_slope) = vectorized!(zero, {
            for (direction, descent) in direction.iter_mut().zip(descent.iter()) {
                *direction = Chunk::of(descent.lanes(zero));
            }
            hessian.solve(direction, zero);
            rows.project_all(direction, by_row, zero);
            (
                chunk_dot(added, direction, zero),
                chunk_dot(direction, direction, zero),
                -chunk_dot(descent, direction, zero),
            )
        });
        edges.aim(rows, by_row);

        let length = search(first_slope, budget, &|length| {
            let (own_slope, own_curvature) = edges.derivatives(rows, length, zero);
            (slope + curvature * length + own_slope, curvature + own_curvature)
        });
        let square = vectorized!(zero, {
            for (chunk, change) in added.iter_mut().zip(direction.iter()) {
                *chunk = Chunk::of(chunk.lanes(zero) + change.lanes(zero) * zero.splat(length));
            }
            chunk_dot(added, added, zero)
        });
        let (own_cost, was_straight) = edges.advance(rows, length, (forces, lacking), zero);
        cost = own_cost + square * S::HALF;
        // What the full step promised. Unlike a difference of costs, it is not lost in rounding.
        outcome.residual = -first_slope * S::HALF;
        if was_straight && length == S::ONE {
            // The cost was a parabola all the way, so only rounding is left of that.
            outcome.residual *= S::EPSILON;
        }
        if outcome.residual <= budget.tolerance.larger(cost * S::EPSILON * S::TOLERANCE) || length == S::ZERO {
            return outcome;
        }
    }
}

/// Where the slope is about zero. The slope only rises, so Newton's steps are kept within a bracket of its root.
pub(crate) fn search<S: Scalar>(first_slope: S, budget: &Budget<S>, derivatives: &dyn Fn(S) -> (S, S)) -> S {
    if first_slope >= S::ZERO {
        return S::ZERO;
    }
    let (mut below, mut above, mut length) = ((S::ZERO, first_slope), None, S::ONE);
    for _ in 0..budget.search_iterations {
        let (slope, curvature) = derivatives(length);
        if slope.abs() <= -first_slope * budget.search_tolerance.larger(S::TOLERANCE) {
            return length;
        }
        if slope < S::ZERO {
            below = (length, slope);
        } else {
            above = Some((length, slope));
        }
        length -= slope / curvature;
        if let Some((high, _)) = above.filter(|&(high, _)| length <= below.0 || length >= high) {
            length = (below.0 + high) * S::HALF;
        }
    }
    // Out of trials: the bracket's chord, or else the farthest point that is known to be better.
    above.map_or(below.0, |(high, slope)| below.0 + (high - below.0) * below.1 / (below.1 - slope))
}
