//! Multiplying a matrix by the inverse mass matrix, in O(n) for each column.
//!
//! These are the last two passes of the articulated-body algorithm without velocity or gravity, on the pivots of its
//! last run. In the world's axes no transform stands between one joint and the next.

use kinetra_math::{Lanes, Mat3, Motion, Scalar, Vec3, Wrench};

use super::sweep::Sweep;
use crate::JointKind;
use crate::algorithms::aba::Pivot;
use crate::algorithms::joint::{Components, first_axis};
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
            let (mut unit, Pivot { gain, inertia, .. }) = ([S::ZERO; 6], pivots[body.first_dof + k]);
            unit[first_axis(body.kind) + k] = S::ONE;
            eliminations[body.first_dof + k] = Elimination {
                unit: pose.motion_in_parent(Motion::from_components(unit)),
                gain: pose.wrench_in_parent(gain),
                inverse_inertia: S::ONE / inertia,
                row: body.first_dof + if body.kind == JointKind::Free { (k + 3) % 6 } else { k },
            };
        }
    }
}

/// What passes between joints, by branch and by block of columns.
pub(super) struct Solver<L> {
    wrenches: Vec<Wrench<L>>,
    accelerations: Vec<Motion<L>>,
}

impl<L: Lanes> Solver<L> {
    pub fn new(tree: &Tree<L::Scalar>, width: usize, zero: L) -> Self {
        let count = tree.paths.len() * width;
        Self {
            wrenches: vec![Wrench::ZERO.broadcast(zero); count],
            accelerations: vec![Motion::ZERO.broadcast(zero); count],
        }
    }

    /// Replaces the joint forces in each column of `table`, whose rows have `width` blocks, by their accelerations.
    #[inline(always)]
    pub fn run(
        &mut self,
        (tree, sweep): (&Tree<L::Scalar>, &Sweep<L::Scalar>),
        eliminations: &[Elimination<L::Scalar>],
        (table, width): (&mut [L], usize),
        zero: L,
    ) {
        let (wrenches, accelerations) = (&mut self.wrenches[..], &mut self.accelerations[..]);
        for (index, body) in tree.moving_bodies().rev() {
            if body.kind == JointKind::Free {
                turn_rows(sweep.pose(index).rotation.transpose(), &mut table[body.first_dof * width..], width);
            }
            let steps = &eliminations[body.first_dof..][..body.kind.dof_count()];
            for block in 0..width {
                let mut wrench =
                    if body.is_leaf { Wrench::ZERO.broadcast(zero) } else { wrenches[body.branch * width + block] };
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
