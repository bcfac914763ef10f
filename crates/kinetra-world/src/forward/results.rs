//! Storing what the solvers found where the world's readers look for it.

use super::island::Solutions;
use super::nodes::Nodes;
use crate::Number;
use crate::state::State;

/// A force that can be read, and that a row contributes to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reading {
    JointLimit { tree: u32, dof: usize },
    JointFriction { tree: u32, dof: usize },
    Coupling { tree: u32, coupling: usize },
    TendonLimit { tree: u32, tendon: usize },
    TendonFriction { tree: u32, tendon: usize },
    TendonCoupling { tree: u32, coupling: usize },
    Bound { constraint: u32, coordinate: usize },
    Motor { constraint: u32, coordinate: usize },
}

/// Zeroes every [`Reading`] of what is awake.
pub(super) fn forget_forces<S: Number>(state: &mut State<S>) {
    for &node in state.awake.members() {
        if let Some(tree) = state.trees.get_mut(state.bodies[node].tree) {
            tree.dofs.iter_mut().for_each(|dof| (dof.limit, dof.friction) = (S::ZERO, S::ZERO));
            tree.tendons.iter_mut().for_each(|it| (it.forces.limit, it.forces.friction) = (S::ZERO, S::ZERO));
            tree.couplings.iter_mut().chain(&mut tree.tendon_couplings).for_each(|coupling| coupling.force = S::ZERO);
        }
    }
    for &constraint in state.constraints.awake.members() {
        for forces in state.constraints.all[constraint].coordinates.iter_mut().map(|it| &mut it.forces) {
            (forces.bound, forces.motor, forces.mean) = (S::ZERO, S::ZERO, S::ZERO);
        }
    }
}

impl<S: Number> Solutions<S> {
    pub(super) fn store(&self, state: &mut State<S>, nodes: &mut Nodes<S>) {
        let (mut added, mut results) = (&self.added[..], &self.lone_results[..]);
        for (place, zones) in &self.lone_places {
            let place = *place as usize;
            let counts = [
                state.trees[state.bodies[nodes.all[place].body].tree].qacc.len(),
                nodes.factored[place].implicit.len(),
            ];
            let own = counts.map(|count| results.split_off(..count).expect("each has its results"));
            nodes.take_solved(place, own, &self.lone_zones[zones.clone()], state);
        }
        for &place in &self.places {
            let (own, rest) = added.split_at(nodes.all[place as usize].chunks as usize);
            nodes.take_added(place as usize, own, state);
            added = rest;
        }
        for (patch, forces) in self.patches.iter().filter(|(_, forces)| forces.pressure().is_finite()) {
            state.contacts.set_forces(*patch, forces, state.tuning.least_impact_speed);
        }
        for &(reading, force) in self.readings.iter().filter(|(_, force)| force.is_finite()) {
            match reading {
                Reading::JointLimit { tree, dof } => state.trees[tree].dofs[dof].limit += force,
                Reading::JointFriction { tree, dof } => state.trees[tree].dofs[dof].friction += force,
                Reading::Coupling { tree, coupling } => state.trees[tree].couplings[coupling].force += force,
                Reading::TendonLimit { tree, tendon } => state.trees[tree].tendons[tendon].forces.limit += force,
                Reading::TendonFriction { tree, tendon } => state.trees[tree].tendons[tendon].forces.friction += force,
                Reading::TendonCoupling { tree, coupling } => {
                    state.trees[tree].tendon_couplings[coupling].force += force
                }
                Reading::Bound { constraint, coordinate } | Reading::Motor { constraint, coordinate } => {
                    let forces = &mut state.constraints.all[constraint].coordinates[coordinate].forces;
                    *if matches!(reading, Reading::Motor { .. }) { &mut forces.motor } else { &mut forces.bound } +=
                        force;
                    forces.mean += force;
                }
            }
        }
    }
}
