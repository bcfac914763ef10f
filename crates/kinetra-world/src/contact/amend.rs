//! Changing a pair's patches for one step, between the narrow phase and the solver.

use kinetra_math::{Scalar, Vec3};

use super::{Contacts, Patch, PatchForces};
use crate::Number;
use crate::state::State;
use crate::store::NONE;

impl<S: Scalar> Contacts<S> {
    /// Has the next step make a pair's patches afresh.
    pub(super) fn expire(&mut self, pair: u32) {
        self.pairs[pair].allowance = -S::ONE;
        self.watch(pair);
    }

    /// Keeps a patch from acting or touching in this step. Ending it instead would wake its sides in every step.
    pub fn mute(&mut self, patch: u32) {
        self.patches[patch].mute();
        self.patches[patch].forces = PatchForces::ZERO;
        let tie = &mut self.ties[patch as usize];
        (tie.restless, tie.expected_load) = (false, S::ZERO);
        let pair = tie.pair;
        self.expire(pair);
    }
}

/// A point of a patch, as the solver will see it.
pub(crate) struct Approach<S> {
    /// The distance between the surfaces (m).
    pub gap: S,
    /// The second side's velocity there, less the first's (m/s).
    pub velocity: Vec3<S>,
}

impl<S: Number> State<S> {
    /// Gives a pair one more patch, for this step alone, and wakes its sides.
    pub fn add_passing_patch(&mut self, pair: u32, patch: &Patch<S>) -> u32 {
        let (last, index) = (self.contacts.patches_of(pair).last(), self.start_patch(pair, patch));
        let contacts = &mut self.contacts;
        let tie = &mut contacts.ties[index as usize];
        (tie.next, tie.point_count) = (NONE, patch.point_count() as u8);
        match last {
            Some(last) => contacts.ties[last as usize].next = index,
            None => contacts.pairs[pair].first_patch = index,
        }
        contacts.expire(pair);
        self.wake_sides(pair);
        index
    }

    /// The state of a point of a patch between two bodies.
    pub fn approach(&self, bodies: [u32; 2], patch: &Patch<S>, index: usize) -> Approach<S> {
        let ([first, second], point) = (bodies.map(|body| &self.bodies[body]), patch.point(index));
        let [on_first, on_second] = [first.pose.rotation * point.anchors[0], second.pose.rotation * point.anchors[1]];
        let between = (second.pose.translation - first.pose.translation) + (on_second - on_first);
        Approach {
            gap: (first.pose.rotation * patch.normal()).dot(between) + point.offset,
            velocity: second.origin_velocity().at(on_second).linear - first.origin_velocity().at(on_first).linear,
        }
    }
}
