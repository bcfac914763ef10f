//! The dofs × dofs matrices: derivatives of the dynamics, the Coriolis matrix and the inverse mass matrix.
//!
//! Unlike the other passes, these work in the world's axes with spatial accelerations, where an entry is a dot product
//! of terms of its row and of its column. Lanes hold a *block* of neighbouring bodies, or of columns, of one state.

mod record;
mod solve;
mod sweep;
mod terms;

use kinetra_math::{InstructionSet, Kernel, LaneScratch, Lanes, Mask, Scalar};

use self::record::{Record, gather, scatter, unpack};
use self::solve::{Elimination, Solver};
use self::sweep::{Axis, Sweep};
use self::terms::{Composite, RowTerms};
use super::Inputs;
use super::aba::Pivot;
use super::placement::Placements;
use crate::check::all_finite;
use crate::tree::{BodyInertia, Tree, WORLD};

/// A matrix whose columns are joint forces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// The derivative of inverse dynamics by position.
    ByPosition,
    /// The same by velocity.
    ByVelocity,
    Mass,
    Coriolis,
    Identity,
}

#[derive(Clone, Debug)]
pub(crate) struct Matrices<S> {
    sweep: Sweep<S>,
    /// By body: the [`Composite`] of all that its joint carries.
    composites: Vec<Record<S, 4>>,
    /// By degree of freedom: its [`RowTerms`].
    rows: Vec<Record<S, 2>>,
    eliminations: Vec<Elimination<S>>,
    lanes: LaneScratch,
}

/// The matrices to write, and what they depend on.
pub(crate) struct Request<'a, 'b, S: Scalar> {
    pub tree: &'a Tree<S>,
    pub placements: &'a Placements<S>,
    /// `given` are the joints' accelerations.
    pub inputs: Inputs<'a, S>,
    /// With these, each matrix is multiplied by the inverse mass matrix, and all but the identity by −1: that takes
    /// the derivatives of inverse dynamics to those of forward dynamics.
    pub pivots: Option<&'a [Pivot<S>]>,
    pub outputs: &'a mut [(Quantity, &'b mut [S])],
}

impl<S: Scalar> Matrices<S> {
    pub fn new(tree: &Tree<S>, inertias: &[BodyInertia<S>]) -> Self {
        let sweep = Sweep::new(tree, inertias);
        Self {
            composites: vec![[[S::ZERO; 8]; 4]; sweep.bodies.len()],
            rows: vec![[[S::ZERO; 8]; 2]; sweep.axes.len()],
            eliminations: vec![Elimination::default(); tree.dof_bodies.len()],
            lanes: LaneScratch::default(),
            sweep,
        }
    }

    /// Returns whether every entry is finite.
    pub fn run(&mut self, request: Request<S>, instruction_set: InstructionSet) -> bool {
        if request.tree.dof_bodies.is_empty() {
            return true;
        }
        self.sweep.run(request.tree, request.placements, &request.inputs);
        if let Some(pivots) = request.pivots {
            solve::find_eliminations(request.tree, &self.sweep, pivots, &mut self.eliminations);
        }
        S::dispatch(instruction_set, InLanes { matrices: self, request })
    }
}

struct InLanes<'a, 'b, 'c, S: Scalar> {
    matrices: &'c mut Matrices<S>,
    request: Request<'a, 'b, S>,
}

/// The memory whose layout depends on the number of lanes.
struct Blocks<L> {
    /// By block of columns.
    joints: Vec<(Axis<L>, Composite<L>)>,
    /// One matrix, whose rows are padded to whole blocks with zeros.
    table: Vec<L>,
    solver: Solver<L>,
}

impl<S: Scalar> Kernel<S> for InLanes<'_, '_, '_, S> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> bool {
        let Matrices { sweep, composites, rows, eliminations, lanes } = self.matrices;
        let Request { tree, inputs, pivots, outputs, .. } = self.request;
        let size = tree.dof_bodies.len();
        let width = size.div_ceil(L::LANES);
        let Blocks { joints, table, solver } = lanes.get::<Option<Blocks<L>>>().get_or_insert_with(|| Blocks {
            joints: Vec::with_capacity(width),
            table: vec![zero; size * width],
            solver: Solver::new(tree, width, zero),
        });

        if !matches!(outputs, [(Quantity::Identity, _)]) {
            find_composites(tree, sweep, composites, zero);
            find_joints(sweep, composites, (joints, width), rows, zero);
        }
        let mut finite = true;
        for &mut (quantity, ref mut matrix) in outputs {
            if quantity == Quantity::Identity {
                table.fill(zero);
            } else {
                fill(quantity, sweep, joints, &rows[..size], table, zero);
            }
            if matches!(quantity, Quantity::Mass | Quantity::Identity) {
                for (dof, &armature) in inputs.armature.iter().enumerate() {
                    let added = if quantity == Quantity::Mass { armature } else { S::ONE };
                    table[dof * width + dof / L::LANES].as_mut_slice()[dof % L::LANES] += added;
                }
            }
            if pivots.is_some() {
                solver.run((tree, sweep), eliminations, (table, width), zero);
            }
            finite &= all_finite(table, zero).all();
            copy_out(table, size, pivots.is_some() && quantity != Quantity::Identity, matrix);
        }
        finite
    }
}

#[inline(always)]
fn find_composites<S: Scalar, L: Lanes<Scalar = S>>(
    tree: &Tree<S>,
    sweep: &Sweep<S>,
    composites: &mut [Record<S, 4>],
    zero: L,
) {
    for first in (0..tree.bodies.len()).step_by(L::LANES) {
        let (motions, inertias) = (&sweep.bodies[first..][..L::LANES], &sweep.inertias[first..][..L::LANES]);
        let own = Composite::of_body(gather(zero, motions, |lane| lane), gather(zero, inertias, |lane| lane));
        scatter(zero, own, &mut composites[first..]);
    }
    for (index, body) in tree.moving_bodies().rev() {
        if body.parent != WORLD {
            let (above, below) = composites.split_at_mut(index);
            let sums = above[body.parent].as_flattened_mut().chunks_exact_mut(L::LANES);
            for (sum, own) in sums.zip(below[0].as_flattened().chunks_exact(L::LANES)) {
                let total = zero.load(sum) + zero.load(own);
                sum.copy_from_slice(total.as_slice());
            }
        }
    }
}

/// Gathers `width` blocks of columns, and writes the terms of the rows.
#[inline(always)]
fn find_joints<S: Scalar, L: Lanes<Scalar = S>>(
    sweep: &Sweep<S>,
    composites: &[Record<S, 4>],
    (joints, width): (&mut Vec<(Axis<L>, Composite<L>)>, usize),
    rows: &mut [Record<S, 2>],
    zero: L,
) {
    joints.clear();
    for block in 0..width {
        let first = block * L::LANES;
        let bodies = &sweep.dof_bodies[first..][..L::LANES];
        let axis: Axis<L> = gather(zero, &sweep.axes[first..][..L::LANES], |lane| lane);
        let composite: Composite<L> = gather(zero, composites, |lane| bodies[lane]);
        scatter(zero, composite.row(axis.unit), &mut rows[first..]);
        joints.push((axis, composite));
    }
}

/// Writes every entry of `table`, by the formulas of [`terms`].
#[inline(always)]
fn fill<S: Scalar, L: Lanes<Scalar = S>>(
    quantity: Quantity,
    sweep: &Sweep<S>,
    joints: &[(Axis<L>, Composite<L>)],
    rows: &[Record<S, 2>],
    table: &mut [L],
    zero: L,
) {
    let (row_places, row_ends) = (&sweep.places[..rows.len()], &sweep.ends[..rows.len()]);
    for (block, (axis, composite)) in joints.iter().enumerate() {
        let column = composite.column(quantity, axis);
        let places = zero.load(&sweep.places[block * L::LANES..][..L::LANES]);
        let ends = zero.load(&sweep.ends[block * L::LANES..][..L::LANES]);
        for (row, record) in rows.iter().enumerate() {
            let RowTerms::<S> { unit, momentum, coupling } = unpack(record);
            let (place, end) = (zero.splat(row_places[row]), zero.splat(row_ends[row]));
            let (above, below) =
                (places.less_or_equal(place) & place.less(ends), place.less(places) & places.less(end));
            let mut entries = zero;
            if above.any() {
                let sums =
                    column.acceleration.dot(momentum.broadcast(zero)) + column.spin.dot(coupling.broadcast(zero));
                entries = L::select(above, sums, entries);
            }
            if below.any() {
                entries = L::select(below, unit.broadcast(zero).dot(column.wrench), entries);
            }
            table[row * joints.len() + block] = entries;
        }
    }
}

/// Copies a padded table to a `size` × `size` matrix. A row's padding spills into the next, which then overwrites it.
#[inline(always)]
fn copy_out<L: Lanes>(table: &[L], size: usize, negated: bool, matrix: &mut [L::Scalar]) {
    for (row, blocks) in table.chunks_exact(size.div_ceil(L::LANES)).enumerate() {
        for (block, &entries) in blocks.iter().enumerate() {
            let entries = if negated { entries.zero() - entries } else { entries };
            let rest = &mut matrix[row * size + block * L::LANES..];
            match rest.get_mut(..L::LANES) {
                Some(whole) => whole.copy_from_slice(entries.as_slice()),
                None => rest.copy_from_slice(&entries.as_slice()[..rest.len()]),
            }
        }
    }
}
