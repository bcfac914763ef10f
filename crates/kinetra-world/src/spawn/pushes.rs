//! Joint forces and wrenches that act on a spawned scene in every step, until they are written again.

use std::ops::Range;

use kinetra_math::Wrench;

use super::{Home, Layout, Quantity, SpawnMut, SpawnRef};
use crate::Number;
use crate::state::State;
use crate::store::NONE;
use crate::tree::vector_at;

impl<S> Layout<S> {
    /// The length of [`Spawn::pushes`](super::Spawn::pushes), unless that is empty.
    pub(super) fn push_count(&self) -> usize {
        self.dof_count + 6 * self.links.len()
    }

    fn push_range(&self, quantity: Quantity) -> Range<usize> {
        if quantity == Quantity::JointForces { 0..self.dof_count } else { self.dof_count..self.push_count() }
    }
}

impl<S: Number> SpawnRef<'_, S> {
    pub(super) fn read_pushes(self, quantity: Quantity, row: &mut [S]) {
        match self.state.spawns[self.index].pushes.as_slice() {
            [] => row.fill(S::ZERO),
            pushes => row.copy_from_slice(&pushes[self.layout().push_range(quantity)]),
        }
    }
}

impl<S: Number> SpawnMut<'_, S> {
    pub(super) fn write_pushes(&mut self, quantity: Quantity, row: &[S]) {
        let (pushes, acts) = (&mut self.state.spawns[self.index].pushes, |it: &[S]| it.iter().any(|&it| it != S::ZERO));
        if pushes.is_empty() && !acts(row) {
            return;
        }
        pushes.resize(self.layout.push_count(), S::ZERO);
        pushes[self.layout.push_range(quantity)].copy_from_slice(row);
        if acts(pushes) {
            self.state.pushed.insert(self.index);
        } else {
            pushes.clear();
            self.state.pushed.remove(self.index);
        }
    }
}

/// What was applied before [`State::push`] added to it.
#[derive(Default)]
pub(crate) struct Pushed<S> {
    bodies: Vec<(u32, Wrench<S>)>,
    /// Each with its tree.
    dofs: Vec<(u32, usize, S)>,
}

impl<S: Number> State<S> {
    /// Adds the spawns' lasting forces to those for the coming step, and wakes what they act on.
    pub fn push(&mut self, before: &mut Pushed<S>) {
        before.bodies.clear();
        before.dofs.clear();
        if self.pushed.len() == 0 {
            return;
        }
        // By index, since the order in which they wake things must not depend on that of the writes.
        for spawn in 0..self.spawns.slots() {
            if self.pushed.contains(spawn) {
                self.add_pushes(spawn, before);
            }
        }
        before.bodies.iter().for_each(|&(body, _)| self.stir(body));
        before.dofs.chunk_by(|a, b| a.0 == b.0).for_each(|dofs| self.stir(self.trees[dofs[0].0].moving_bodies[0]));
    }

    /// Takes back what [`Self::push`] added, when no step has used it up.
    pub fn unpush(&mut self, before: &Pushed<S>) {
        before.bodies.iter().rev().for_each(|&(body, applied)| self.bodies[body].applied = applied);
        before.dofs.iter().for_each(|&(tree, dof, applied)| self.trees[tree].applied[dof] = applied);
    }

    fn add_pushes(&mut self, spawn: u32, before: &mut Pushed<S>) {
        let Self { spawns, bodies, trees, .. } = self;
        let (layout, pushes) = (&spawns[spawn].layout, &spawns[spawn].pushes);
        let (forces, wrenches) = pushes.split_at(layout.dof_count);
        let mut add = |body: &mut crate::body::BodyData<S>, index: u32, wrench: Wrench<S>| {
            if body.node != NONE && wrench != Wrench::ZERO {
                before.bodies.push((index, body.applied));
                body.applied += wrench;
            }
        };
        for named in &layout.joints {
            let given = &forces[named.dofs()];
            match named.home {
                Home::Body(body) => {
                    let Some(index) = bodies.find(body.0) else { continue };
                    let body = &mut bodies[index];
                    let mut wrench = Wrench::from_force_at(vector_at(given, 0), -body.center_offset());
                    wrench.torque += body.pose.rotation * vector_at(given, 3);
                    add(body, index, wrench);
                }
                Home::Tree { tree: index, joint } if bodies[trees[index].moving_bodies[0]].enabled => {
                    let tree = &mut trees[index];
                    for (dof, &force) in tree.joints[joint].dofs().zip(given).filter(|(_, force)| **force != S::ZERO) {
                        before.dofs.push((index, dof, tree.applied[dof]));
                        tree.applied[dof] += force;
                    }
                }
                Home::Tree { .. } => {}
            }
        }
        for (link, given) in layout.links.iter().zip(wrenches.chunks(6)) {
            if let Some(index) = bodies.find(link.body.0) {
                add(&mut bodies[index], index, Wrench { torque: vector_at(given, 0), force: vector_at(given, 3) });
            }
        }
    }
}
