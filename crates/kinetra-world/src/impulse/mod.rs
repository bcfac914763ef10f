//! The impulse solver: soft sequential impulses with substeps, in lanes and on threads.
//!
//! Islands are gathered into groups that fit a cache, and each group takes all its substeps before the next begins.

mod articulated;
mod batches;
mod bodies;
mod constraint_lanes;
mod constraint_rows;
mod contact_lanes;
mod group;
mod islands;
mod link_constraints;
mod link_contacts;
mod patch;
mod schedule;
mod softness;
mod sparse;
mod tendon_rows;
mod tree_rows;

use std::sync::Mutex;

pub(crate) use bodies::Whitening;
use group::{Group, GroupScratch};
pub(crate) use islands::Islands;
use kinetra_math::{Motion, Wrench};

use crate::body::Strain;
use crate::constraint::Signature;
use crate::range;
use crate::state::State;
use crate::workers::Workers;
use crate::{Number, StepReport};

/// Threads share the work within a group of at least this many constraints, and otherwise take a group each.
const LEAST_SHARED: usize = 3000;

#[derive(Default)]
pub(crate) struct Solver<S> {
    islands: Islands<S>,
    /// Those past `group_count` are spare.
    groups: Vec<Group<S>>,
    group_count: usize,
    /// By thread.
    scratch: Vec<Mutex<GroupScratch<S>>>,
    failed: Vec<u32>,
}

impl<S: Number> Solver<S> {
    pub fn islands(&mut self) -> &mut Islands<S> {
        &mut self.islands
    }

    /// The nodes whose state stopped being finite in this step. They are where they were before it.
    pub fn failed_nodes(&self) -> &[u32] {
        &self.failed
    }

    /// How many rows the articulations' own joints and tendons had in the last substep.
    pub fn joint_rows(&self) -> usize {
        self.groups[..self.group_count].iter().map(|group| group.joint_rows).sum()
    }

    pub fn build_islands(&mut self, state: &mut State<S>) {
        self.islands.find(state);
        self.group_count = schedule::fill_groups(&mut self.islands, state, &mut self.groups);
    }

    pub fn solve_islands(&mut self, state: &mut State<S>, workers: Workers) -> StepReport<S> {
        let Self { groups, scratch, failed, .. } = self;
        let groups = &mut groups[..self.group_count];
        if scratch.len() < workers.0 {
            scratch.resize_with(workers.0, Mutex::default);
        }
        let solve = |group: &mut Group<S>, state: &State<S>, thread: usize, workers| {
            let mut scratch = scratch[thread].lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            group.solve(state, &mut scratch, workers);
        };
        let alone = |group: &Group<S>| workers.0 > 1 && group.contacts.len() + group.constraints.len() < LEAST_SHARED;
        if workers.0 > 1 {
            workers.split(groups, 1, &|_, groups| {
                let thread = rayon::current_thread_index().unwrap_or(0);
                groups
                    .iter_mut()
                    .filter(|group| alone(group))
                    .for_each(|group| solve(group, state, thread, Workers::ONE));
            });
        }

        failed.clear();
        let mut report = StepReport { islands: self.islands.islands.len(), ..StepReport::default() };
        for group in groups {
            if !alone(group) {
                solve(group, state, 0, workers);
            }
            store_results(group, state, &mut report, failed);
        }
        report
    }
}

fn store_results<S: Number>(
    group: &mut Group<S>,
    state: &mut State<S>,
    report: &mut StepReport<S>,
    failed: &mut Vec<u32>,
) {
    let memory = Strain::memory(state.clock.dt);
    report.substeps = report.substeps.max(state.settings.substeps << group.level);
    report.contacts += group.contacts.len() + group.link_contacts.len();
    report.residual = group.residual.larger(report.residual);
    for (edge, forces) in group.contacts.iter().chain(&group.link_contacts).zip(&group.forces) {
        state.contacts.set_forces(edge.id, forces, state.tuning.least_impact_speed);
    }
    let mut forces = group.constraint_forces.iter();
    for edges in group.constraints.chunks(32).chain(group.link_constraints.chunks(32)) {
        edges.iter().for_each(|edge| state.constraints.all[edge.id].warm_cache());
        for edge in edges {
            let data = &mut state.constraints.all[edge.id];
            for (coordinate, &forces) in Signature(edge.class).rows().zip(&mut forces) {
                data.coordinates[coordinate].store(coordinate, forces);
            }
        }
    }
    for (&index, &(pose, velocity, load)) in group.bodies.iter().zip(&group.motions) {
        let body = &mut state.bodies[index];
        body.applied = Wrench::ZERO;
        body.strain.note(group.level, load, S::ZERO, memory);
        if range::holds_pose(pose) && range::holds_velocity(velocity) {
            (body.pose, body.velocity) = (pose, velocity);
        } else {
            body.velocity = Motion::ZERO;
            failed.push(index);
        }
    }
    for mut lent in group.trees.drain(..) {
        let (tree, node) = (&mut *lent.tree, lent.node);
        if lent.singular || !range::holds_coordinates(&tree.qpos, &tree.qvel) {
            tree.abandon_step();
            failed.push(node);
        }
        let frequency = tree.end_step(&mut state.bodies, state.tuning.gravity, state.clock.dt);
        state.bodies[node].strain.note(group.level, lent.load, frequency, memory);
        state.trees.take_back(state.bodies[node].tree, lent.tree);
    }
}
