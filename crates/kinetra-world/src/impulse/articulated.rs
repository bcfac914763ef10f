//! The articulations of a group.
//!
//! Each substep redoes a tree's forward dynamics, whose factors whiten its velocity and its rows. Those rows share
//! velocities, so they are solved one after another, once the rigid bodies' colours are done.

use kinetra_dynamics::internal::integrate;

use super::group::{Group, LentTree, Pace};
use super::link_constraints::LinkConstraints;
use super::link_contacts::LinkContact;
use super::rigid::Rigid;
use super::softness::Pass;
use super::sparse::{Blocks, dot};
use super::tendon_rows::TendonRows;
use super::tree_rows::TreeRows;
use crate::Number;
use crate::state::State;

#[derive(Default)]
pub(super) struct Articulated<S> {
    /// By tree, its first index among the group's velocities.
    offsets: Vec<usize>,
    /// The velocities before any row acted, as far as they belong to trees.
    unconstrained: Vec<S>,
    change: Vec<S>,
    qvel: Vec<S>,
    blocks: Blocks<S>,
    tendon_rows: TendonRows<S>,
    own_rows: TreeRows<S>,
    constraints: LinkConstraints<S>,
    contacts: Vec<LinkContact<S>>,
}

impl<S: Number> Articulated<S> {
    pub fn start(&mut self, pace: &Pace<S>, state: &State<S>, group: &mut Group<S>, rigid: &mut Rigid<S>) {
        let mut end = 8 * rigid.velocities.len();
        self.offsets.clear();
        for LentTree { tree, .. } in &mut group.trees {
            tree.begin_step(&state.bodies, pace.gravity);
            self.offsets.push(end);
            end += tree.qvel.len();
        }
        rigid.velocities.resize(end.div_ceil(8), [S::ZERO; 8]);
        self.unconstrained.resize(end - self.offsets.first().unwrap_or(&end), S::ZERO);

        self.blocks.clear(state.settings.instruction_set);
        self.constraints.clear();
        for edge in &group.link_constraints {
            let (data, trees) = (&state.constraints.all[edge.id], (&group.trees[..], &self.offsets[..]));
            let (block, sides) = self.blocks.add(edge, (data.signature.row_count(), 0), state, trees, rigid);
            self.constraints.add(data, block, sides, pace.substep.length);
        }
        self.contacts.clear();
        for edge in &group.link_contacts {
            let (patch, trees) = (&state.contacts.patches[edge.id], (&group.trees[..], &self.offsets[..]));
            let (block, sides) = self.blocks.add(edge, LinkContact::rows_of(patch), state, trees, rigid);
            self.contacts.push(LinkContact::new(patch, block, &sides, &mut self.blocks, pace));
        }
    }

    pub fn begin_substep(&mut self, pace: &Pace<S>, trees: &mut [LentTree<S>], rigid: &mut Rigid<S>) {
        let velocities = rigid.velocities.as_flattened_mut();
        if !pace.first_substep {
            self.constraints.withdraw(&self.blocks, velocities);
        }
        self.tendon_rows.clear();
        self.own_rows.clear();
        for (slot, (LentTree { tree, singular, .. }, &offset)) in trees.iter_mut().zip(&self.offsets).enumerate() {
            *singular |= !tree.accelerate(pace.gravity, pace.substep.length);
            let whitened = &mut velocities[offset..][..tree.qvel.len()];
            if tree.outruns(pace.substep.length * S::TWO) {
                tree.restrain(whitened, pace.gravity, pace.substep.length);
            }
            tree.workspace.whiten(&tree.qvel, whitened);
            self.unconstrained[offset - self.offsets[0]..][..whitened.len()].copy_from_slice(whitened);
            self.tendon_rows.add_tree(tree, slot, offset, pace.substep.length);
            self.own_rows.add_tree(tree, slot, offset, pace.substep.length);
        }
        self.tendon_rows.warm_start(velocities);
        self.own_rows.warm_start(velocities);
        self.contacts.iter_mut().for_each(|contact| contact.linearise(&mut self.blocks, trees, velocities, pace));
        self.constraints.linearise(&mut self.blocks, pace, trees, rigid);
    }

    pub fn sweep(&mut self, pass: Pass, pace: &Pace<S>, trees: &[LentTree<S>], rigid: &mut Rigid<S>) {
        let velocities = rigid.velocities.as_flattened_mut();
        self.tendon_rows.solve(pass, &pace.substep, trees, velocities);
        self.own_rows.solve(pass, &pace.substep, trees, velocities);
        self.constraints.solve(&self.blocks, velocities, pass, pace);
        self.contacts.iter_mut().for_each(|contact| contact.solve(&self.blocks, velocities, pass, pace));
    }

    /// Leaves a tree's velocity, with what the rows have done so far, in `self.qvel`.
    fn unwhiten(&mut self, slot: usize, LentTree { tree, .. }: &mut LentTree<S>, velocities: &[S]) {
        let (offset, count) = (self.offsets[slot], tree.qvel.len());
        let before = &self.unconstrained[offset - self.offsets[0]..];
        self.change.clear();
        self.change.extend(velocities[offset..][..count].iter().zip(before).map(|(&now, &before)| now - before));
        self.qvel.clone_from(&tree.qvel);
        if self.change.iter().any(|&change| change != S::ZERO) {
            tree.workspace.add_unwhitened(&self.change, &mut self.qvel);
        }
    }

    /// Moves the joints, and the gaps with them.
    pub fn advance(&mut self, pace: &Pace<S>, trees: &mut [LentTree<S>], rigid: &mut Rigid<S>) {
        let (velocities, substep) = (rigid.velocities.as_flattened_mut(), pace.substep.length);
        for (slot, lent) in trees.iter_mut().enumerate() {
            self.unwhiten(slot, lent, velocities);
            integrate(&lent.tree.model, &mut lent.tree.qpos, &self.qvel, substep);
        }
        self.tendon_rows.advance(velocities, substep);
        self.own_rows.advance(velocities, substep);
        self.constraints.advance(&self.blocks, velocities, substep);
        self.contacts.iter_mut().for_each(|contact| contact.advance(&self.blocks, velocities, substep));
    }

    pub fn bounce(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        let velocities = rigid.velocities.as_flattened_mut();
        self.contacts.iter_mut().for_each(|contact| contact.bounce(&self.blocks, velocities, pace));
    }

    pub fn end_substep(&mut self, pace: &Pace<S>, trees: &mut [LentTree<S>], rigid: &Rigid<S>) {
        for (slot, lent) in trees.iter_mut().enumerate() {
            self.unwhiten(slot, lent, rigid.velocities.as_flattened());
            let tree = &mut *lent.tree;
            tree.qvel.copy_from_slice(&self.qvel);
            let whitened = &rigid.velocities.as_flattened()[self.offsets[slot]..][..self.qvel.len()];
            tree.twice_energy = Some(dot(whitened, whitened));
            tree.end_substep(pace.substep.rate);
            tree.workspace.update_positions(&tree.qpos);
        }
        self.tendon_rows.store_forces(trees, pace.substep.rate);
        self.own_rows.store_forces(trees, pace.substep.rate);
    }

    pub fn finish(&mut self, pace: &Pace<S>, group: &mut Group<S>) {
        for LentTree { tree, .. } in &mut group.trees {
            tree.workspace.update_velocities(&tree.qvel);
            tree.report_actuator_forces();
        }
        let forces = &mut group.forces[group.contacts.len()..];
        forces.iter_mut().zip(&mut self.contacts).for_each(|(forces, contact)| *forces = contact.forces(pace));
        self.constraints.finish(pace, group);
        group.joint_rows = self.own_rows.len() + self.tendon_rows.len();
        group.residual = self.own_rows.residual.larger(self.tendon_rows.residual).larger(group.residual);
    }
}
