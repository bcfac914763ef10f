//! Contacts at links, one at a time. A patch keeps its arms for the step, and gets new Jacobians in each substep.

use super::bodies::Side;
use super::group::{LentTree, Pace};
use super::patch::{PatchFrame, PatchRows, ROLL, ROWS, RowSpace, SLIDE};
use super::softness::Pass;
use super::sparse::{Block, Blocks};
use crate::Number;
use crate::contact::{Patch, PatchColumns, PatchForces};

pub(super) struct LinkContact<S> {
    block: Block,
    sides: [Side<S>; 2],
    frame: PatchFrame<S>,
    rows: PatchRows<S>,
}

impl<S: Number> LinkContact<S> {
    pub fn new(patch: &Patch<S>, block: Block, sides: [Side<S>; 2], pace: &Pace<S>) -> Self {
        let (count, mut rows) = (patch.point_count(), PatchRows::blank(S::ZERO));
        let columns = PatchColumns::gather(S::ZERO, count, |_| patch);
        let frame = rows.start(&columns, count, &sides, pace.gravity, &pace.substep);
        let given = block.drifts(&sides);
        rows.set_drifts(patch.surface_velocity, &frame, |row| {
            given[0].dot(frame.wrench(row, 0)) + given[1].dot(frame.wrench(row, 1))
        });
        Self { block, sides, frame, rows }
    }

    /// Takes its share out of a rigid side's warm start, as [`Self::linearise`] applies it to both sides.
    pub fn withdraw(&self, blocks: &mut Blocks<S>, velocities: &mut [S]) {
        if self.block.has_rigid_end() {
            blocks.open(&self.block, velocities, |space| self.rows.apply(space, -S::ONE));
        }
    }

    pub fn linearise(&mut self, blocks: &mut Blocks<S>, trees: &[LentTree<S>], velocities: &mut [S]) {
        let (mut used, mut count) = ([0; ROWS], 0);
        for row in (0..self.rows.count).chain(SLIDE..if self.rows.rolls { ROWS } else { ROLL }) {
            (used[count], count) = (row, count + 1);
        }
        blocks.fill(&self.block, &used[..count], trees, &self.sides, |row, side| self.frame.wrench(row, side));
        blocks.open(&self.block, velocities, |space| self.rows.weigh_and_warm(|_| true, space));
    }

    pub fn solve(&mut self, blocks: &mut Blocks<S>, velocities: &mut [S], pass: Pass, pace: &Pace<S>) {
        let measure = pass == Pass::Relax && pace.ends_step();
        blocks.open(&self.block, velocities, |space| self.rows.solve(space, pass, &pace.substep, measure));
        if pass == Pass::Relax && pace.last_sweep {
            self.rows.end_substep();
        }
    }

    pub fn advance(&mut self, blocks: &mut Blocks<S>, velocities: &mut [S], substep: S) {
        blocks.open(&self.block, velocities, |space| {
            for (index, point) in self.rows.points.iter_mut().enumerate().take(self.rows.count) {
                point.gap += (space.speed(index) + point.drift) * substep;
            }
        });
    }

    pub fn bounce(&mut self, blocks: &mut Blocks<S>, velocities: &mut [S], pace: &Pace<S>) {
        if self.rows.bounces {
            blocks
                .open(&self.block, velocities, |space| self.rows.bounce(space, &pace.substep, pace.least_bounce_speed));
        }
    }

    pub fn forces(&self, pace: &Pace<S>) -> PatchForces<S> {
        self.rows.forces(self.frame.normal, &pace.substep, S::ONE / pace.dt)
    }
}
