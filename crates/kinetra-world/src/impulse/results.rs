//! Writing what the groups found into the state.
//!
//! Each thread writes what it solved, which is in its cache, to wherever that belongs.

#![expect(unsafe_code, reason = "see above")]

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use kinetra_math::{Motion, Wrench, prefetch_start};

use super::group::Group;
use super::schedule::Edge;
use crate::body::{BodyData, Strain};
use crate::constraint::{ConstraintData, CoordinateForces, Signature};
use crate::contact::Patch;
use crate::state::State;
use crate::workers::{Slots, Workers, ahead};
use crate::{Number, StepReport};

/// What the results go to. The groups have each awake body, active patch and awake constraint once.
struct Targets<'a, S> {
    bodies: Slots<'a, BodyData<S>>,
    patches: Slots<'a, Patch<S>>,
    constraints: Slots<'a, ConstraintData<S>>,
    /// How much of a strain's peak outlasts the step.
    memory: S,
    any_failed: AtomicBool,
}

/// Adds the nodes whose state stopped being finite to `failed`.
pub(super) fn store<S: Number>(
    groups: &mut [Group<S>],
    state: &mut State<S>,
    report: &mut StepReport<S>,
    failed: &mut Vec<u32>,
    workers: Workers,
) {
    let memory = Strain::memory(state.clock.dt);
    let targets = Targets {
        bodies: Slots::new(state.bodies.slots_mut()),
        patches: Slots::new(state.contacts.patches.slots_mut()),
        constraints: Slots::new(state.constraints.all.slots_mut()),
        memory,
        any_failed: AtomicBool::new(false),
    };
    workers.split(groups, 1, &|_, groups| {
        groups.iter().filter(|group| !group.is_shared()).for_each(|group| targets.take(group, 0, 1));
    });
    for group in groups.iter().filter(|group| group.is_shared()) {
        workers.each(workers.0, &|share| targets.take(group, share, workers.0));
    }
    let any_failed = targets.any_failed.into_inner();

    for group in groups {
        report.substeps = report.substeps.max(state.settings.substeps << group.level);
        report.contacts += group.contacts.len() + group.link_contacts.len();
        report.residual = group.residual.larger(report.residual);
        for (edge, touch) in group.contacts.iter().zip(&group.touches) {
            touch.inspect(|&touch| state.contacts.note_touch(edge.id, touch));
        }
        for (edge, forces) in group.link_contacts.iter().zip(&group.forces[group.contacts.len()..]) {
            state.contacts.set_forces(edge.id, forces, state.tuning.least_impact_speed);
        }
        let mut forces = &group.constraint_forces[group.constraints.len() * group.most_rows..];
        for edge in &group.link_constraints {
            store_rows(&mut state.constraints.all[edge.id], edge, forces);
            forces = &forces[Signature(edge.class).row_count()..];
        }
        if any_failed {
            failed
                .extend(group.bodies.iter().zip(&group.motions).filter(|it| it.1.checked().is_none()).map(|it| *it.0));
        }
        for mut lent in group.trees.drain(..) {
            let (tree, node) = (&mut *lent.tree, lent.node);
            if lent.singular || !tree.is_in_range() {
                tree.abandon_step();
                failed.push(node);
            }
            let frequency = tree.end_step(&mut state.bodies, state.tuning.gravity, state.clock.dt);
            state.bodies[node].strain.note(group.level, lent.load, frequency, memory);
            state.trees.take_back(state.bodies[node].tree, lent.tree);
        }
    }
}

#[inline]
fn store_rows<S: Number>(data: &mut ConstraintData<S>, edge: &Edge, forces: &[CoordinateForces<S>]) {
    for (coordinate, &forces) in Signature(edge.class).rows().zip(forces) {
        data.coordinates[coordinate].store(coordinate, forces);
    }
}

fn part(whole: Range<usize>, share: usize, shares: usize) -> Range<usize> {
    whole.start + whole.len() * share / shares..whole.start + whole.len() * (share + 1) / shares
}

/// One of so many equal parts of each colour.
fn of_each_colour(edges: &[Edge], share: usize, shares: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let colour = edges.get(start)?.colour;
        let end = if shares == 1 { edges.len() } else { edges.partition_point(|edge| edge.colour <= colour) };
        Some(part(std::mem::replace(&mut start, end)..end, share, shares))
    })
}

impl<S: Number> Targets<'_, S> {
    /// Stores one of so many equal shares of what a group found for its rigid bodies.
    fn take(&self, group: &Group<S>, share: usize, shares: usize) {
        for own in of_each_colour(&group.contacts, share, shares) {
            let prefetch = |edge: Edge| Patch::prefetch_forces(self.patches.at(edge.id));
            for (edge, forces) in ahead(&group.contacts[own.clone()], prefetch).zip(&group.forces[own]) {
                // SAFETY: see `Targets`; and no two shares overlap.
                unsafe { (*self.patches.at(edge.id)).forces = *forces };
            }
        }
        for own in of_each_colour(&group.constraints, share, shares) {
            let bytes = |edge: Edge| ConstraintData::<S>::bytes_used(Signature(edge.class));
            let prefetch = |edge: Edge| prefetch_start(self.constraints.at(edge.id), bytes(edge));
            for (edge, place) in ahead(&group.constraints[own.clone()], prefetch).zip(own) {
                // SAFETY: likewise.
                let data = unsafe { &mut *self.constraints.at(edge.id) };
                store_rows(data, &edge, &group.constraint_forces[place * group.most_rows..]);
            }
        }
        let own = part(0..group.bodies.len(), share, shares);
        for (index, place) in ahead(&group.bodies[own.clone()], |index| self.bodies.prefetch(index)).zip(own) {
            // SAFETY: likewise.
            let body = unsafe { &mut *self.bodies.at(index) };
            body.applied = Wrench::ZERO;
            body.strain.note(group.level, group.peaks[place + 1].load, S::ZERO, self.memory);
            (body.pose, body.velocity) = group.motions[place].checked().unwrap_or_else(|| {
                self.any_failed.store(true, Ordering::Relaxed);
                (body.pose, Motion::ZERO)
            });
        }
    }
}
