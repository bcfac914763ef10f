//! Newton's method on the primal problem.

use kinetra_math::{Chunk, Lanes, Scalar};

use crate::hessian::Hessian;
use crate::problem::{chunk_dot, dot};
use crate::rows::{Rows, with_row_count};
use crate::{Budget, Outcome, Problem};

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory<S> {
    hessian: Hessian<S>,
    /// By row, `Y x + b`, and its change along the direction.
    excesses: Vec<S>,
    changes: Vec<S>,
    /// Minus the gradient, and the Newton step.
    descent: Vec<Chunk<S>>,
    direction: Vec<Chunk<S>>,
    /// The blocks whose curvature is not zero, and those curvatures.
    curved: Vec<u32>,
    curvatures: Vec<S>,
}

pub(crate) fn solve<S: Scalar, L: Lanes<Scalar = S>>(
    problem: &mut Problem<S>,
    budget: &Budget<S>,
    zero: L,
) -> Outcome<S> {
    let Problem { added, forces, rows, newton, .. } = problem;
    let Memory { hessian, excesses, changes, descent, direction, curved, curvatures } = newton;
    rows.excesses(added, excesses, zero);
    let (cold, mut cost) = (cost_of(rows, &rows.offsets), total_cost(rows, added, excesses, forces));
    if cold <= cost || !cost.is_finite() {
        added.fill(Chunk::ZERO);
        excesses.copy_from_slice(&rows.offsets);
        cost = total_cost(rows, added, excesses, forces);
    }

    let mut outcome = Outcome::default();
    loop {
        descent.clear();
        descent.extend(added.iter().map(|chunk| Chunk(chunk.0.map(|value| -value))));
        rows.apply_all(forces, descent, zero);
        // The curvature is at least the identity, so the cost can fall by no more than this.
        outcome.residual = chunk_dot(descent, descent) * S::HALF;
        if outcome.residual <= budget.tolerance || outcome.iterations == budget.iterations || !cost.is_finite() {
            return outcome;
        }

        if outcome.iterations == 0 {
            hessian.plan(rows, added.len());
        }
        outcome.iterations += 1;
        find_curvatures(rows, excesses, curved, curvatures);
        hessian.assemble(rows, curved, curvatures, zero);
        hessian.factor(zero);
        direction.clone_from(descent);
        hessian.solve(direction, zero);
        rows.project_all(direction, changes, zero);

        let (slope, curvature) = (chunk_dot(added, direction), chunk_dot(direction, direction));
        let first_slope = -chunk_dot(descent, direction);
        let length = Line { rows, excesses, changes, slope, curvature }.search(first_slope, budget);
        added.iter_mut().zip(direction.iter()).for_each(|(chunk, change)| advance(&mut chunk.0, &change.0, length));
        advance(excesses, changes, length);
        cost = total_cost(rows, added, excesses, forces);
        // What the full step promised. Unlike a difference of costs, it is not lost in rounding.
        outcome.residual = -first_slope * S::HALF;
        if outcome.residual <= budget.tolerance.larger(cost * S::EPSILON * S::TOLERANCE) || length == S::ZERO {
            return outcome;
        }
    }
}

#[inline(always)]
fn advance<S: Scalar>(values: &mut [S], changes: &[S], length: S) {
    values.iter_mut().zip(changes).for_each(|(value, &change)| *value += change * length);
}

/// Writes the forces too.
#[inline(never)]
fn total_cost<S: Scalar>(rows: &Rows<S>, added: &[Chunk<S>], excesses: &[S], forces: &mut [S]) -> S {
    rows.blocks.iter().fold(chunk_dot(added, added) * S::HALF, |cost, block| {
        with_row_count!(block, |N| {
            let response = block.law.respond::<N>(block.stiffness, block.of(excesses));
            *block.of_mut(forces) = response.force;
            cost + response.cost
        })
    })
}

/// The constraints' cost.
#[inline(never)]
fn cost_of<S: Scalar>(rows: &Rows<S>, excesses: &[S]) -> S {
    rows.blocks.iter().fold(S::ZERO, |cost, block| {
        cost + with_row_count!(block, |N| block.law.respond::<N>(block.stiffness, block.of(excesses)).cost)
    })
}

#[inline(never)]
fn find_curvatures<S: Scalar>(rows: &Rows<S>, excesses: &[S], curved: &mut Vec<u32>, curvatures: &mut Vec<S>) {
    curved.clear();
    curvatures.clear();
    for (index, block) in (0..).zip(&rows.blocks) {
        with_row_count!(block, |N| {
            let response = block.law.respond::<N>(block.stiffness, block.of(excesses));
            if response.curved {
                curved.push(index);
                curvatures.extend_from_slice(response.curvature.as_flattened());
            }
        });
    }
}

/// The cost along a direction.
struct Line<'a, S> {
    rows: &'a Rows<S>,
    excesses: &'a [S],
    changes: &'a [S],
    /// Of `½ |x|²`, at the start.
    slope: S,
    curvature: S,
}

impl<S: Scalar> Line<'_, S> {
    /// The slope and the curvature at `length`.
    fn derivatives(&self, length: S) -> (S, S) {
        let (mut slope, mut curvature) = (self.slope + self.curvature * length, self.curvature);
        for block in &self.rows.blocks {
            with_row_count!(block, |N| {
                let (mut excess, change) = (*block.of::<N>(self.excesses), block.of::<N>(self.changes));
                (0..N).for_each(|row| excess[row] += change[row] * length);
                let response = block.law.respond(block.stiffness, &excess);
                slope -= dot(&response.force, change);
                (0..N).for_each(|row| curvature += change[row] * dot(&response.curvature[row], change));
            });
        }
        (slope, curvature)
    }

    /// Where the slope is about zero. The slope only rises, so Newton's steps are kept within a bracket of its root.
    #[inline(never)]
    fn search(&self, first_slope: S, budget: &Budget<S>) -> S {
        if first_slope >= S::ZERO {
            return S::ZERO;
        }
        let (mut below, mut above, mut length) = ((S::ZERO, first_slope), None, S::ONE);
        for _ in 0..budget.search_iterations {
            let (slope, curvature) = self.derivatives(length);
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
}
