//! Constraints at links, one at a time.

use std::ops::Range;

use kinetra_math::{Motion, Quat, Vec3, Wrench};

use super::bodies::{Side, Whitened, least_joint_coupling};
use super::constraint_rows::{ConstraintRow, ConstraintRows, triangle};
use super::group::{Group, LentTree, Pace};
use super::patch::RowSpace;
use super::rigid::Rigid;
use super::softness::Pass;
use super::sparse::{Block, Blocks, End, Reach};
use crate::Number;
use crate::constraint::{Anchoring, COORDINATES, ConstraintData, Gauge, Signature};

struct LinkConstraint<S> {
    block: Block,
    sides: [Side<S>; 2],
    signature: Signature,
    /// At the start of the step.
    anchoring: Anchoring<S>,
    rows: Range<usize>,
    factors: Range<usize>,
}

#[derive(Default)]
pub(super) struct LinkConstraints<S> {
    constraints: Vec<LinkConstraint<S>>,
    rows: Vec<ConstraintRow<S>>,
    factors: Vec<S>,
    residual: S,
}

/// How a side has turned about its centre since the step began, and how that has shifted.
fn travel<S: Number>(
    end: End,
    side: &Side<S>,
    elapsed: S,
    trees: &[LentTree<S>],
    rigid: &Rigid<S>,
) -> (Quat<S>, Vec3<S>) {
    let row = match end {
        End::Immovable => 0,
        End::Rigid { row } => row,
        End::Link { tree, link } => {
            let tree = &*trees[tree].tree;
            let pose = tree.workspace.link_state(link, Vec3::ZERO).0;
            let origin_shift = (pose.translation + tree.origin) - side.pose.translation;
            let shift = origin_shift + (pose.rotation * tree.masses[link].center - side.center_offset);
            return (pose.rotation * side.pose.rotation.inverse(), shift);
        }
    };
    let travel = side.travel(elapsed, Whitened::from_columns(rigid.displacements[row]));
    (Quat::from_rotation_vector(travel.angular), travel.linear)
}

impl<S: Number> LinkConstraints<S> {
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.rows.clear();
        self.factors.clear();
    }

    pub fn add(&mut self, data: &ConstraintData<S>, block: Block, sides: [Side<S>; 2], substep: S) {
        let (signature, first_row, first_factor) = (data.signature, self.rows.len(), self.factors.len());
        for coordinate in signature.rows() {
            let mut row = ConstraintRow::blank(S::ZERO);
            row.load(signature, coordinate, substep, |_| data);
            self.rows.push(row);
        }
        self.factors.resize(first_factor + triangle(signature.row_count()), S::ZERO);
        let anchoring = data.anchoring(signature, sides.map(|side| side.pose), sides.map(|side| side.center_offset));
        let (rows, factors) = (first_row..self.rows.len(), first_factor..self.factors.len());
        self.constraints.push(LinkConstraint { block, sides, signature, anchoring, rows, factors });
    }

    fn for_each(&mut self, mut visit: impl FnMut(&LinkConstraint<S>, ConstraintRows<S>)) {
        for it in &self.constraints {
            let (rows, factors) = (&mut self.rows[it.rows.clone()], &mut self.factors[it.factors.clone()]);
            visit(it, ConstraintRows { signature: it.signature, rows, factors });
        }
    }

    /// Takes their share out of the rigid sides' warm start, as [`Self::linearise`] applies it to both sides.
    pub fn withdraw(&mut self, blocks: &Blocks<S>, velocities: &mut [S]) {
        self.for_each(|it, rows| {
            if it.block.has_rigid_end() {
                blocks.open(&it.block, Reach::Pushes, velocities, |space| rows.apply(space, -S::ONE));
            }
        });
    }

    pub fn linearise(&mut self, blocks: &mut Blocks<S>, pace: &Pace<S>, trees: &[LentTree<S>], rigid: &mut Rigid<S>) {
        self.for_each(|it, mut rows| {
            let [a, b] = [0, 1].map(|side| travel(it.block.ends[side], &it.sides[side], pace.elapsed, trees, rigid));
            let (anchoring, given): (_, [Motion<S>; 2]) =
                (it.anchoring.moved([a.0, b.0], [a.1, b.1]), it.block.drifts(&it.sides));
            let (gauge, mut wrenches) = (Gauge::new(&anchoring, it.signature), [[Wrench::ZERO; 2]; COORDINATES]);
            for (row, wrenches) in rows.rows.iter_mut().zip(&mut wrenches) {
                let measure = gauge.measure(row.coordinate, row.position);
                (row.position, row.drift, *wrenches) = (measure.position, measure.rate(&given), measure.wrenches);
            }
            blocks.aim(&it.block, &it.sides, |row, side| wrenches[row][side]);
            blocks.linearise(&it.block, trees);
            blocks.open(&it.block, Reach::Pushes, rigid.velocities.as_flattened_mut(), |space| {
                rows.factor(space, least_joint_coupling(&it.sides));
                rows.apply(space, S::ONE);
            });
        });
    }

    pub fn solve(&mut self, blocks: &Blocks<S>, velocities: &mut [S], pass: Pass, pace: &Pace<S>) {
        let (relaxing, mut residual) = (pass == Pass::Relax, S::ZERO);
        self.for_each(|it, mut rows| {
            let own = blocks.open(&it.block, Reach::Whole, velocities, |space| {
                rows.solve(space, pass, &pace.substep, pace.ends_step())
            });
            residual = own.larger(residual);
            if relaxing && pace.last_sweep {
                rows.end_substep();
            }
        });
        self.residual = residual;
    }

    pub fn advance(&mut self, blocks: &Blocks<S>, velocities: &mut [S], substep: S) {
        self.for_each(|it, mut rows| {
            if it.signature.follows_positions() {
                blocks.open(&it.block, Reach::Whole, velocities, |space| {
                    rows.advance(|row| space.speed(row) * substep, substep)
                });
            }
        });
    }

    /// Appends the forces of each constraint's rows to the group's.
    pub fn finish(&self, pace: &Pace<S>, group: &mut Group<S>) {
        let step_rate = S::ONE / pace.dt;
        for it in &self.constraints {
            let heaviest = &mut group.trees[it.block.tree()].load;
            for (index, row) in self.rows[it.rows.clone()].iter().enumerate() {
                let (forces, load) =
                    row.unload(index < it.signature.locked_count(), &pace.substep, step_rate, |value| *value);
                group.constraint_forces.push(forces);
                *heaviest = load.larger(*heaviest);
            }
        }
        group.residual = self.residual.larger(group.residual);
    }
}
