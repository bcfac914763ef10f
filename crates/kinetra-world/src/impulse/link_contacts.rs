//! Contacts at links, one at a time. A patch keeps its arms for the step, and gets new Jacobians in each substep.

use super::bodies::Side;
use super::group::{LentTree, Pace};
use super::patch::{PatchParts, ROLL, ROWS, RowSpace, SLIDE};
use super::softness::Pass;
use super::sparse::{Block, Blocks, Reach};
use crate::Number;
use crate::contact::{Patch, PatchColumns, PatchForces};

pub(super) struct LinkContact<S> {
    block: Block,
    point_count: usize,
    rolls: bool,
    parts: PatchParts<S>,
}

impl<S: Number> LinkContact<S> {
    /// How many rows a patch has, and how many row numbers it skips.
    pub fn rows_of(patch: &Patch<S>) -> (usize, usize) {
        let skipped = SLIDE - patch.point_count();
        (if patch.rolls() { ROWS } else { ROLL } - skipped, skipped)
    }

    pub fn new(patch: &Patch<S>, block: Block, sides: &[Side<S>; 2], blocks: &mut Blocks<S>, pace: &Pace<S>) -> Self {
        let (point_count, rolls, mut parts) = (patch.point_count(), patch.rolls(), PatchParts::blank(S::ZERO));
        let (columns, mut rows) =
            (PatchColumns::gather(S::ZERO, point_count, |_| patch), parts.rows(point_count, rolls));
        let frame = rows.start(&columns, sides, pace.gravity, &pace.substep);
        let given = block.drifts(sides);
        rows.set_drifts(patch.surface_velocity, &frame, |row| {
            given[0].dot(frame.wrench(row, 0)) + given[1].dot(frame.wrench(row, 1))
        });
        blocks.aim(&block, sides, |row, side| frame.wrench(row, side));
        Self { block, point_count, rolls, parts }
    }

    pub fn linearise(&mut self, blocks: &mut Blocks<S>, trees: &[LentTree<S>], velocities: &mut [S], pace: &Pace<S>) {
        blocks.linearise(&self.block, trees);
        // A rigid side's rows stay as they are, so repeating its last change of velocity has been its warm start.
        let reach = if pace.first_substep { Reach::Pushes } else { Reach::PushesOnLinks };
        let mut rows = self.parts.rows(self.point_count, self.rolls);
        blocks.open(&self.block, reach, velocities, |space| rows.weigh_and_warm(|_| true, space));
    }

    pub fn solve(&mut self, blocks: &Blocks<S>, velocities: &mut [S], pass: Pass, pace: &Pace<S>) {
        let (block, mut rows, substep) = (&self.block, self.parts.rows(self.point_count, self.rolls), &pace.substep);
        if pass == Pass::Push {
            return blocks
                .open(block, Reach::Points, velocities, |space| rows.solve(space, Pass::Push, substep, false));
        }
        blocks.open(block, Reach::Whole, velocities, |space| rows.solve(space, Pass::Relax, substep, pace.ends_step()));
        if pace.last_sweep {
            rows.end_substep();
        }
    }

    pub fn advance(&mut self, blocks: &Blocks<S>, velocities: &mut [S], substep: S) {
        blocks.open(&self.block, Reach::Points, velocities, |space| {
            for (index, point) in self.parts.points.iter_mut().enumerate().take(self.point_count) {
                point.gap += (space.speed(index) + point.drift) * substep;
            }
        });
    }

    pub fn bounce(&mut self, blocks: &Blocks<S>, velocities: &mut [S], pace: &Pace<S>) {
        if self.parts.ends.bounces {
            let mut rows = self.parts.rows(self.point_count, self.rolls);
            blocks.open(&self.block, Reach::Points, velocities, |space| {
                rows.bounce(space, &pace.substep, pace.least_bounce_speed)
            });
        }
    }

    pub fn forces(&mut self, pace: &Pace<S>) -> PatchForces<S> {
        self.parts.rows(self.point_count, self.rolls).forces(&pace.substep, S::ONE / pace.dt)
    }
}
