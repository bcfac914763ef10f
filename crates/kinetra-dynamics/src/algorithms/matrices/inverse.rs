//! The inverse mass matrix, in O(n) for each column.
//!
//! These are the last two passes of the articulated-body algorithm without velocity or gravity, on the pivots of its
//! last run. In the world's axes no transform stands between one joint and the next.

use kinetra_math::{Lanes, MAX_LANES, Mask, Mat3, Motion, Row, Scalar, Vec3, Wrench};

use super::columns::Output;
use super::sweep::Sweep;
use crate::JointKind;
use crate::algorithms::aba::Pivot;
use crate::algorithms::joint::Components;
use crate::tree::{Tree, WORLD};

/// A [`Pivot`] about the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Elimination<S> {
    unit: Motion<S>,
    gain: Wrench<S>,
    inverse_inertia: S,
    /// A free joint's pivots have the turns first, and its coordinates the shifts.
    row: usize,
}

/// Writes one for each degree of freedom.
pub(super) fn find_eliminations<S: Scalar>(
    tree: &Tree<S>,
    sweep: &Sweep<S>,
    pivots: &[Pivot<S>],
    eliminations: &mut [Elimination<S>],
) {
    for (index, body) in tree.moving_bodies() {
        let pose = sweep.pose(index);
        for k in 0..body.kind.dof_count() {
            let (dof, Pivot { gain, inertia, .. }) = (body.first_dof + k, pivots[body.first_dof + k]);
            let (unit, row) = if body.kind == JointKind::Free {
                let along = std::array::from_fn(|axis| if axis == k { S::ONE } else { S::ZERO });
                (pose.motion_in_parent(Motion::from_components(along)), body.first_dof + (k + 3) % 6)
            } else {
                (sweep.unit(dof), dof)
            };
            eliminations[dof] =
                Elimination { unit, gain: pose.wrench_in_parent(gain), inverse_inertia: S::ONE / inertia, row };
        }
    }
}

pub(super) struct InverseMass<L: Lanes> {
    /// By row and block of columns: joint forces that turn into accelerations.
    table: Vec<L>,
    /// By branch and block of columns: what passes between joints.
    wrenches: Vec<Wrench<L>>,
    accelerations: Vec<Motion<L>>,
    /// The result, with rows of `stride` eights.
    padded: Vec<Row<L::Scalar>>,
    stride: usize,
}

impl<L: Lanes> InverseMass<L> {
    pub fn new(tree: &Tree<L::Scalar>, zero: L) -> Self {
        let size = tree.dof_bodies.len();
        let (width, stride) = (size.div_ceil(L::LANES), size.next_multiple_of(MAX_LANES) / 8);
        Self {
            table: vec![zero; size * width],
            wrenches: vec![Wrench::ZERO.broadcast(zero); tree.paths.len() * width],
            accelerations: vec![Motion::ZERO.broadcast(zero); tree.paths.len() * width],
            padded: vec![[L::Scalar::ZERO; 8]; size * stride],
            stride,
        }
    }

    /// The last result, and the length of its rows.
    #[inline(always)]
    pub fn padded(&self) -> (&[Row<L::Scalar>], usize) {
        (&self.padded, self.stride)
    }

    #[inline(always)]
    pub fn find(
        &mut self,
        tree: &Tree<L::Scalar>,
        sweep: &Sweep<L::Scalar>,
        eliminations: &[Elimination<L::Scalar>],
        output: &mut Output<L>,
        zero: L,
    ) {
        let (size, width) = (eliminations.len(), eliminations.len().div_ceil(L::LANES));
        self.table.fill(zero);
        for dof in 0..size {
            self.table[dof * width + dof / L::LANES].as_mut_slice()[dof % L::LANES] = L::Scalar::ONE;
        }
        self.carry_inward(tree, sweep, eliminations, zero);
        self.accelerate_outward(tree, sweep, eliminations, zero);
        let padded = self.padded.as_flattened_mut();
        for block in (0..width).rev() {
            for row in 0..size {
                let entries = self.table[row * width + block];
                padded[row * self.stride * 8 + block * L::LANES..][..L::LANES].copy_from_slice(entries.as_slice());
                output.put(row, block, entries);
            }
        }
    }

    /// Leaves in `table` each joint's acceleration if its parent had none.
    #[inline(always)]
    fn carry_inward(
        &mut self,
        tree: &Tree<L::Scalar>,
        sweep: &Sweep<L::Scalar>,
        eliminations: &[Elimination<L::Scalar>],
        zero: L,
    ) {
        let (table, wrenches) = (&mut self.table[..], &mut self.wrenches[..]);
        let width = eliminations.len().div_ceil(L::LANES);
        wrenches.fill(Wrench::ZERO.broadcast(zero));
        for (index, body) in tree.moving_bodies().rev() {
            if body.kind == JointKind::Free {
                turn_rows(sweep.pose(index).rotation.transpose(), &mut table[body.first_dof * width..], width);
            }
            let steps = &eliminations[body.first_dof..][..body.kind.dof_count()];
            let (place, end) = (zero.splat(sweep.places[body.first_dof]), zero.splat(sweep.ends[body.first_dof]));
            for (block, places) in sweep.places.chunks_exact(L::LANES).take(width).enumerate() {
                // Only a force on this joint or beyond it reaches here.
                if !(place.less_or_equal(zero.load(places)) & zero.load(places).less(end)).any() {
                    continue;
                }
                let mut wrench = wrenches[body.branch * width + block];
                for step in steps.iter().rev() {
                    let entry = &mut table[step.row * width + block];
                    let excess = *entry - step.unit.broadcast(zero).dot(wrench);
                    wrench += step.gain.broadcast(zero) * excess;
                    *entry = excess * zero.splat(step.inverse_inertia);
                }
                if body.parent != WORLD {
                    let sum = &mut wrenches[body.parent_branch * width + block];
                    *sum = if body.branch == body.parent_branch { wrench } else { *sum + wrench };
                }
            }
        }
    }

    #[inline(always)]
    fn accelerate_outward(
        &mut self,
        tree: &Tree<L::Scalar>,
        sweep: &Sweep<L::Scalar>,
        eliminations: &[Elimination<L::Scalar>],
        zero: L,
    ) {
        let (table, accelerations) = (&mut self.table[..], &mut self.accelerations[..]);
        let width = eliminations.len().div_ceil(L::LANES);
        for (index, body) in tree.moving_bodies() {
            let steps = &eliminations[body.first_dof..][..body.kind.dof_count()];
            for block in 0..width {
                let mut acceleration = accelerations[body.parent_branch * width + block];
                for step in steps {
                    let entry = &mut table[step.row * width + block];
                    *entry -= acceleration.dot(step.gain.broadcast(zero));
                    acceleration += step.unit.broadcast(zero) * *entry;
                }
                if !body.is_leaf {
                    accelerations[body.branch * width + block] = acceleration;
                }
            }
            if body.kind == JointKind::Free {
                turn_rows(sweep.pose(index).rotation, &mut table[body.first_dof * width..], width);
            }
        }
    }
}

/// Turns the first three rows. A free joint's shifts are along the world's axes, and their pivots along its body's.
#[inline(always)]
fn turn_rows<L: Lanes>(rotation: Mat3<L::Scalar>, rows: &mut [L], width: usize) {
    for block in 0..width {
        let [x, y, z] = [block, width + block, 2 * width + block];
        [rows[x], rows[y], rows[z]] = (rotation.broadcast(rows[x]) * Vec3::new(rows[x], rows[y], rows[z])).to_array();
    }
}
