//! The dofs × dofs matrices: derivatives of the dynamics, the Coriolis matrix and the inverse mass matrix.
//!
//! Unlike the other passes, these work in the world's axes with spatial accelerations, where an entry is a dot product
//! of terms of its row and of its column. Lanes hold a *block* of neighbouring bodies, or of columns, of one state.

mod columns;
mod inverse;
mod record;
mod sweep;
mod terms;

use kinetra_math::{InstructionSet, Kernel, LaneScratch, Lanes, Scalar};

use self::columns::Output;
use self::inverse::{Elimination, InverseMass};
use self::record::{Record, gather, scatter};
use self::sweep::{Axis, Sweep};
use self::terms::Composite;
use super::Inputs;
use super::aba::Pivot;
use super::placement::Placements;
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
}

#[derive(Clone, Debug)]
pub(crate) struct Matrices<S> {
    sweep: Sweep<S>,
    /// By body: the [`Composite`] of all that its joint carries.
    composites: Vec<Record<S, 4>>,
    /// By degree of freedom: its [`RowTerms`](terms::RowTerms).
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
    /// The pivots of the articulated-body algorithm, and where to write `M⁻¹`. With these, each output is multiplied by
    /// `−M⁻¹`, which takes the derivatives of inverse dynamics to those of forward dynamics.
    pub inverse: Option<(&'a [Pivot<S>], &'a mut [S])>,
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
        if let Some((pivots, _)) = request.inverse {
            inverse::find_eliminations(request.tree, &self.sweep, pivots, &mut self.eliminations);
        }
        S::dispatch(instruction_set, InLanes { matrices: self, request })
    }
}

struct InLanes<'a, 'b, 'c, S: Scalar> {
    matrices: &'c mut Matrices<S>,
    request: Request<'a, 'b, S>,
}

/// A degree of freedom in each lane, with all that its joint carries.
type JointBlock<L> = (Axis<L>, Composite<L>);

/// The memory whose layout depends on the number of lanes.
struct Blocks<L: Lanes> {
    /// By block of columns.
    joints: Vec<JointBlock<L>>,
    /// By block of columns: the rows in which it is not zero.
    related: Vec<Vec<usize>>,
    /// One block's entries in those rows.
    entries: Vec<L>,
    inverse: InverseMass<L>,
}

impl<S: Scalar> Kernel<S> for InLanes<'_, '_, '_, S> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> bool {
        let Matrices { sweep, composites, rows, eliminations, lanes } = self.matrices;
        let Request { tree, inputs, inverse: wanted_inverse, outputs, .. } = self.request;
        let size = tree.dof_bodies.len();
        let width = size.div_ceil(L::LANES);
        let Blocks { joints, related, entries, inverse } =
            lanes.get::<Option<Blocks<L>>>().get_or_insert_with(|| Blocks {
                joints: Vec::with_capacity(width),
                related: columns::related_rows(sweep, size, L::LANES),
                entries: vec![zero; size],
                inverse: InverseMass::new(tree, zero),
            });

        let (mut finite, is_forward) = (true, wanted_inverse.is_some());
        if let Some((_, matrix)) = wanted_inverse {
            let mut output = Output::new(matrix, size, zero);
            inverse.find(tree, sweep, eliminations, &mut output, zero);
            finite = output.is_finite();
        }
        if !outputs.is_empty() {
            find_composites(tree, sweep, composites, zero);
            find_joints(sweep, composites, (joints, width), rows, zero);
        }
        for &mut (quantity, ref mut matrix) in outputs {
            if !is_forward {
                matrix.fill(S::ZERO);
            }
            let mut output = Output::new(matrix, size, zero);
            for block in (0..width).rev() {
                let ((axis, composite), related) = (&joints[block], &related[block]);
                columns::find_entries((sweep, rows), (block, composite.column(quantity, axis)), related, entries);
                if is_forward {
                    output.put_negated_product(inverse.padded(), block, (related, entries));
                } else {
                    for (&row, &entries) in related.iter().zip(entries.iter()) {
                        output.put(row, block, entries);
                    }
                }
            }
            finite &= output.is_finite();
            if quantity == Quantity::Mass {
                for (entry, &armature) in matrix.iter_mut().step_by(size + 1).zip(inputs.armature) {
                    *entry += armature;
                    finite &= entry.is_finite();
                }
            }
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
    (joints, width): (&mut Vec<JointBlock<L>>, usize),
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
