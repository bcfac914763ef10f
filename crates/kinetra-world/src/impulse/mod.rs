//! The impulse solver: soft sequential impulses with substeps, in lanes and on threads.
//!
//! Islands are gathered into groups that fit a cache, and each group takes all its substeps before the next begins.

mod articulated;
mod ball_rows;
mod batches;
mod bodies;
mod constraint_lanes;
mod constraint_rows;
mod contact_lanes;
mod gather;
mod group;
mod islands;
mod link_constraints;
mod link_contacts;
mod order;
mod patch;
mod results;
mod rigid;
mod schedule;
mod softness;
mod sparse;
mod tendon_rows;
mod tree_rows;

use std::sync::{Mutex, TryLockError};

pub(crate) use bodies::Whitening;
use group::{Group, GroupScratch};
pub(crate) use islands::Islands;

use crate::state::State;
use crate::workers::Workers;
use crate::{Number, StepReport};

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

    pub fn build_islands(&mut self, state: &mut State<S>, workers: Workers) {
        self.islands.find(state, workers);
        if !schedule::groups_hold(&self.islands, state, &self.groups[..self.group_count]) {
            self.group_count = schedule::fill_groups(&mut self.islands, state, &mut self.groups);
        }
    }

    pub fn solve_islands(&mut self, state: &mut State<S>, workers: Workers) -> StepReport<S> {
        let Self { groups, scratch, failed, .. } = self;
        let groups = &mut groups[..self.group_count];
        if scratch.len() < workers.0 {
            scratch.resize_with(workers.0, Mutex::default);
        }
        let solve = |group: &mut Group<S>, state: &State<S>, seat: usize, workers| {
            let mut spare = scratch.iter().cycle().skip(seat).filter_map(|scratch| match scratch.try_lock() {
                Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
                other => other.ok(),
            });
            group.solve(state, &mut spare.next().expect("there is one for each thread"), workers);
        };

        failed.clear();
        let mut report = StepReport { islands: self.islands.islands.len(), ..StepReport::default() };
        if workers.0 == 1 {
            // Each group's results are stored while they are in the cache.
            for group in groups {
                solve(group, state, 0, workers);
                results::store(std::slice::from_mut(group), state, &mut report, failed, workers);
            }
            return report;
        }
        workers.split(groups, 1, &|first, groups| {
            let seat = first * workers.0 / self.group_count.max(1);
            groups
                .iter_mut()
                .filter(|group| !group.is_shared())
                .for_each(|group| solve(group, state, seat, Workers::ONE));
        });
        groups.iter_mut().filter(|group| group.is_shared()).for_each(|group| solve(group, state, 0, workers));
        results::store(groups, state, &mut report, failed, workers);
        report
    }
}
