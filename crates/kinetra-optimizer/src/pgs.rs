//! Projected Gauss-Seidel on the dual problem. It keeps `x = Yᵀ f` up to date, and never forms `Y Yᵀ` whole.

use kinetra_math::{Chunk, Lanes, Scalar};

use crate::problem::{chunk_dot, dot};
use crate::rows::{Block, Rows, vectorized, with_row_count};
use crate::{Budget, Law, MOST_ROWS, Outcome, Problem, ball};

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory<S> {
    /// By block.
    cells: Vec<Cell<S>>,
}

#[derive(Clone, Debug)]
struct Cell<S> {
    /// The block's own part of `Y Yᵀ`.
    coupling: [[S; MOST_ROWS]; MOST_ROWS],
    /// By row, the diagonal of `R`. A pyramid has one, for all its edges.
    compliances: [S; MOST_ROWS],
    /// A pyramid's forces, by row and sign.
    edges: [[S; 2]; MOST_ROWS],
}

/// [`Problem::excesses`] are those of the guess.
pub(crate) fn solve<S: Scalar, L: Lanes<Scalar = S>>(
    problem: &mut Problem<S>,
    budget: &Budget<S>,
    zero: L,
) -> Outcome<S> {
    let Problem { added, forces, rows, excesses, pgs: Memory { cells }, .. } = problem;
    let mut cost = start(rows, excesses, forces, cells);
    added.fill(Chunk::ZERO);
    vectorized!(zero, {
        rows.apply_all(forces, added, zero);
        cost += chunk_dot(added, added, zero) * S::HALF;
    });
    // No force at all costs nothing.
    if cost > S::ZERO || !cost.is_finite() {
        added.fill(Chunk::ZERO);
        forces.fill(S::ZERO);
        cells.iter_mut().for_each(|cell| cell.edges = Default::default());
    }

    let mut outcome = Outcome::default();
    while outcome.iterations < budget.iterations {
        outcome = Outcome { iterations: outcome.iterations + 1, residual: S::ZERO };
        vectorized!(zero, {
            for (block, cell) in rows.blocks.iter().zip(cells.iter_mut()) {
                with_row_count!(block, |N| {
                    let projected = rows.project::<L, N>(block, added, zero);
                    let (change, gain) = cell.relax(block, projected, block.of(&rows.offsets), block.of_mut(forces));
                    rows.apply(block, &change, added, zero);
                    outcome.residual += gain;
                });
            }
        });
        if outcome.residual <= budget.tolerance || !outcome.residual.is_finite() {
            break;
        }
    }
    outcome
}

/// Gives each block the force that its law has at these excesses. Returns `½ f·R f + f·b`.
fn start<S: Scalar>(rows: &Rows<S>, excesses: &[S], forces: &mut [S], cells: &mut Vec<Cell<S>>) -> S {
    cells.clear();
    rows.blocks.iter().fold(S::ZERO, |cost, block| {
        with_row_count!(block, |N| {
            let (excess, force) = (block.of::<N>(excesses), block.of_mut::<N>(forces));
            let response = block.law.respond(block.stiffness, excess);
            *force = response.force;
            cells.push(Cell::new(rows, block, excess));
            // From the definition of `s`.
            cost + (dot(force, block.of::<N>(&rows.offsets)) - dot(force, excess) - response.cost)
        })
    })
}

/// The change of one force that minimises the cost within its bounds, and what the cost falls by.
#[inline(always)]
fn scalar_step<S: Scalar>(force: S, gradient: S, curvature: S, [low, high]: [S; 2]) -> (S, S) {
    let change = (force - gradient / curvature).clamped(low, high) - force;
    (change, -change * (gradient + curvature * change * S::HALF))
}

impl<S: Scalar> Cell<S> {
    #[inline(always)]
    fn new<const N: usize>(rows: &Rows<S>, block: &Block<S>, excess: &[S; N]) -> Self {
        let compliances = [S::ONE / block.stiffness; MOST_ROWS];
        let mut cell = Self { coupling: Default::default(), compliances, edges: Default::default() };
        for chunks in rows.values::<N>(block) {
            for (row, other) in (0..N).flat_map(|row| (0..=row).map(move |other| (row, other))) {
                cell.coupling[row][other] += dot(&chunks[row].0, &chunks[other].0);
                cell.coupling[other][row] = cell.coupling[row][other];
            }
        }
        for row in 1..N {
            match block.law {
                Law::Pyramid { friction } => {
                    let edges = [friction[row - 1], -friction[row - 1]].map(|slope| excess[0] + slope * excess[row]);
                    cell.edges[row] = edges.map(|edge| (-block.stiffness * edge).larger(S::ZERO));
                }
                Law::Ellipse { friction, ratio } => {
                    cell.compliances[row] *= ratio / (friction[row - 1] * friction[row - 1]);
                }
                _ => {}
            }
        }
        cell
    }

    /// Improves one block's forces, given `Y x`. Returns their change, and what the cost fell by.
    #[inline(never)]
    fn relax<const N: usize>(
        &mut self,
        block: &Block<S>,
        projected: [S; N],
        offsets: &[S; N],
        force: &mut [S; N],
    ) -> ([S; N], S) {
        let (mut excess, mut change) = (projected, [S::ZERO; N]);
        (0..N).for_each(|row| excess[row] += offsets[row]);
        let gain = match &block.law {
            Law::Pyramid { friction } if N > 1 => self.relax_pyramid(friction, excess, &mut change),
            Law::Ellipse { friction, .. } if N > 1 => self.relax_ellipse(block, friction, excess, force, &mut change),
            law => {
                let (gradient, curvature) =
                    (excess[0] + self.compliances[0] * force[0], self.coupling[0][0] + self.compliances[0]);
                let (step, gain) = scalar_step(force[0], gradient, curvature, law.bounds());
                change[0] = step;
                gain
            }
        };
        (0..N).for_each(|row| force[row] += change[row]);
        (change, gain)
    }

    fn relax_pyramid<const N: usize>(&mut self, friction: &[S; 5], mut excess: [S; N], change: &mut [S; N]) -> S {
        let (coupling, compliance, mut gain) = (&self.coupling, self.compliances[0], S::ZERO);
        for row in 1..N {
            for (edge, slope) in self.edges[row].iter_mut().zip([friction[row - 1], -friction[row - 1]]) {
                let response = |other: usize| coupling[0][other] + slope * coupling[row][other];
                let gradient = excess[0] + slope * excess[row] + compliance * *edge;
                let curvature = (response(0) + slope * response(row)).larger(S::ZERO) + compliance;
                let (step, own_gain) = scalar_step(*edge, gradient, curvature, [S::ZERO, S::MAX]);
                (0..N).for_each(|other| excess[other] += response(other) * step);
                change[0] += step;
                change[row] += step * slope;
                *edge += step;
                gain += own_gain;
            }
        }
        gain
    }

    /// Steps along single rows would stall on the cone's surface. So it moves along the ray from the cone's tip, and
    /// then within the slice of that normal force, as MuJoCo's manual describes.
    fn relax_ellipse<const N: usize>(
        &self,
        block: &Block<S>,
        friction: &[S; 5],
        excess: [S; N],
        force: &[S; N],
        change: &mut [S; N],
    ) -> S {
        let matrix = |row: usize, other: usize| {
            self.coupling[row][other] + if row == other { self.compliances[row] } else { S::ZERO }
        };
        let times = |vector: &[S; N]| -> [S; N] {
            std::array::from_fn(|row| (0..N).fold(S::ZERO, |sum, other| sum + matrix(row, other) * vector[other]))
        };
        // The gradient where the block has no force.
        let bare: [S; N] = std::array::from_fn(|row| excess[row] - dot(&self.coupling[row][..N], force));
        // At the tip there is no ray. The law's own force then points downhill, if anything in the cone does.
        let downhill = force[0] > S::ZERO && dot(force, &bare) < S::ZERO;
        let ray = if downhill { *force } else { block.law.respond(block.stiffness, &bare).force };
        let mut next = [S::ZERO; N];
        if ray[0] > S::TINY {
            let unit = ray.map(|value| value / ray[0]);
            next[0] = (-dot(&unit, &bare) / dot(&unit, &times(&unit))).larger(S::ZERO);
        }
        if next[0] > S::TINY {
            let (mut slice, mut linear) = ([[S::ZERO; 5]; 5], [S::ZERO; 5]);
            for row in 1..N {
                linear[row - 1] = (bare[row] + matrix(row, 0) * next[0]) * friction[row - 1];
                for other in 1..N {
                    slice[row - 1][other - 1] = matrix(row, other) * friction[row - 1] * friction[other - 1];
                }
            }
            let within = ball::minimise(&slice, &linear, N - 1, next[0]);
            (1..N).for_each(|row| next[row] = within[row - 1] * friction[row - 1]);
        }
        (0..N).for_each(|row| change[row] = next[row] - force[row]);
        let curved = times(change);
        let mean_gradient = |row: usize| excess[row] + self.compliances[row] * force[row] + curved[row] * S::HALF;
        (0..N).fold(S::ZERO, |gain, row| gain - change[row] * mean_gradient(row))
    }
}
