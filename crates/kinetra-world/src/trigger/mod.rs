//! Triggers: colliders that push nothing, and notice what is in them.
//!
//! Only what moved or was edited is looked at, so occupants that sleep cost nothing.

mod view;

use kinetra_collision::broad::Bvh;
use kinetra_collision::internal::{self as collision, overlaps, time_of_impact};
use kinetra_collision::{Aabb, ImpactOptions};
use kinetra_math::{Pose, Scalar, Vec3};
use kinetra_record::{Read, ensure, overlay};

use crate::state::State;
use crate::store::{ActiveList, Adjacency, Arena, Vacant};
use crate::{BodyHandle, BodyKind, ColliderHandle, Event, Number, Party};

#[derive(Clone, Debug)]
pub(crate) struct Triggers<S> {
    /// Each trigger's box holds its last motion.
    tree: Bvh<S>,
    /// A trigger and an occupant each, as they were last seen: either may have been removed since.
    visits: Arena<[Party; 2]>,
    /// The visits at each collider.
    graph: Adjacency,
    /// The colliders to look at when the step ends.
    stale: ActiveList,
}

overlay!(Triggers<S> { saved { visits } cached { graph, stale } derived { tree } });

impl Vacant for [Party; 2] {
    fn vacant() -> Read<Self> {
        let (collider, body) = (ColliderHandle::from_bits(0), BodyHandle::from_bits(0));
        Ok([Party { collider, body, collider_user_data: 0, body_user_data: 0 }; 2])
    }
}

impl<S: Scalar> Default for Triggers<S> {
    fn default() -> Self {
        Self {
            tree: Bvh::default(),
            visits: Arena::default(),
            graph: Adjacency::default(),
            stale: ActiveList::default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Scratch<S> {
    collision: collision::Scratch<S>,
    /// Each is a trigger, then another collider.
    visits: Vec<([u32; 2], u32)>,
    candidates: Vec<[u32; 2]>,
}

impl<S: Number> State<S> {
    /// Notes that a collider has come, gone, jumped or changed.
    #[inline]
    pub fn alert_triggers(&mut self, collider: u32) {
        // A trigger that comes later looks around for itself.
        if self.colliders[collider].trigger || self.has_triggers() {
            self.triggers.stale.insert(collider);
        }
    }

    /// After reading: checks each index, and makes the tree anew.
    pub fn settle_triggers(&mut self, has_cache: bool) -> Read {
        let Triggers { visits, stale, .. } = &self.triggers;
        let known = visits.indices().flat_map(|visit| &visits[visit]).all(|party| self.has_slots_of(party))
            && stale.members().iter().all(|&collider| collider < self.colliders.slots());
        ensure(known, "a trigger or its occupant has never been there")?;
        let edges: Vec<_> = visits.indices().map(|it| (it, visits[it].map(|party| party.collider.0.index))).collect();
        for collider in edges.iter().flat_map(|edge| edge.1).filter(|_| !has_cache) {
            self.triggers.stale.insert(collider);
        }
        for collider in 0..self.colliders.slots() {
            if self.is_present(collider) && self.colliders[collider].trigger {
                let bounds = self.bounds_behind(collider);
                self.triggers.tree.set(collider, &bounds);
            }
        }
        self.triggers.graph.settle(edges, has_cache)
    }

    pub fn has_triggers(&self) -> bool {
        !self.triggers.tree.is_empty() || self.triggers.stale.len() > 0
    }

    /// Comes after bodies have moved, and before their colliders follow.
    pub fn update_triggers(&mut self, moved: &[BodyHandle], scratch: &mut Scratch<S>) {
        if !self.has_triggers() {
            return;
        }
        for body in moved {
            self.for_colliders(body.0.index, |state, collider| _ = state.triggers.stale.insert(collider));
        }
        for place in 0..self.triggers.stale.len() {
            let collider = self.triggers.stale.members()[place];
            if self.is_present(collider) && self.colliders[collider].trigger {
                let bounds = self.bounds_behind(collider);
                self.triggers.tree.set(collider, &bounds);
            } else {
                self.triggers.tree.remove(collider);
            }
        }
        self.list_trigger_pairs(scratch);
        self.triggers.stale.clear();

        let Scratch { collision, visits, candidates } = scratch;
        visits.retain(|&(colliders, visit)| self.renew_visit(colliders, visit));
        for &colliders in candidates.iter() {
            if visits.binary_search_by_key(&colliders, |visit| visit.0).is_err() {
                self.look_for_entry(colliders, collision);
            }
        }
        for &(colliders, visit) in visits.iter() {
            if !self.is_inside(colliders) {
                self.end_visit(visit);
            }
        }
    }

    fn is_present(&self, collider: u32) -> bool {
        self.colliders.contains(collider) && self.bodies[self.colliders[collider].body].enabled
    }

    fn notices(&self, [trigger, other]: [u32; 2]) -> bool {
        let is_fixed = |collider: u32| self.bodies[self.colliders[collider].body].kind == BodyKind::Fixed;
        !(self.colliders[other].trigger || is_fixed(trigger) && is_fixed(other)) && self.may_meet([trigger, other])
    }

    fn pose_now(&self, collider: u32) -> Pose<S> {
        self.bodies[self.colliders[collider].body].pose * self.colliders[collider].pose
    }

    /// A box that holds a collider all through this step.
    fn bounds_behind(&self, collider: u32) -> Aabb<S> {
        let data = &self.colliders[collider];
        let both = data.shape.aabb(data.world_pose).union(data.shape.aabb(self.pose_now(collider)));
        // An arc strays from its chord by no more than half its length, nor than its diameter.
        let bulge = (self.path_behind(collider).swing * S::HALF).smaller((data.reach + data.swing) * S::TWO);
        let (Aabb { min, max }, far) =
            (both.expanded(bulge), Vec3::repeat(S::from_f64(1e15).smaller(S::MAX / S::from_int(4))));
        Aabb::new(min.max(-far).min(far), max.min(far).max(-far))
    }

    /// Lists the visits of the stale colliders, and what else they may have met, in the order of their indices.
    fn list_trigger_pairs(&self, Scratch { visits, candidates, .. }: &mut Scratch<S>) {
        let Triggers { tree, stale, graph, .. } = &self.triggers;
        visits.clear();
        candidates.clear();
        for &collider in stale.members() {
            let indices = |visit: u32| self.triggers.visits[visit].map(|party| party.collider.0.index);
            visits.extend(graph.edges(collider).map(|(visit, _)| (indices(visit), visit)));
            if !self.is_present(collider) {
                continue;
            }
            let data = &self.colliders[collider];
            if data.trigger {
                let bounds = self.bounds_behind(collider);
                for tree in &self.broad.trees {
                    tree.overlapping(&bounds, |other| {
                        candidates.extend((!stale.contains(other)).then_some([collider, other]))
                    });
                }
            } else {
                // Every collider that moved comes here, so its box is a rough one: that of a ball along its way.
                let body = &self.bodies[data.body];
                let (from, to) = (data.world_pose.translation, body.pose * data.pose.translation);
                let bounds = Aabb::new(from.min(to), from.max(to)).expanded(data.radius + data.reach * S::TWO);
                tree.overlapping(&bounds, |trigger| candidates.push([trigger, collider]));
            }
        }
        visits.sort_unstable();
        visits.dedup();
        candidates.retain(|&colliders| self.notices(colliders));
        candidates.sort_unstable();
    }

    /// Whether both parties to a visit are still there, and may meet.
    fn visit_stands(&self, parties: [Party; 2]) -> bool {
        let is_present = |party: &Party| self.colliders.find(party.collider.0).is_some_and(|it| self.is_present(it));
        parties.iter().all(is_present) && self.notices(parties.map(|party| party.collider.0.index))
    }

    /// Brings a visit's user data up to date, or ends it if it no longer stands. Returns whether it goes on.
    fn renew_visit(&mut self, colliders: [u32; 2], visit: u32) -> bool {
        let stands = self.visit_stands(self.triggers.visits[visit]);
        if stands {
            self.triggers.visits[visit] = colliders.map(|collider| self.party(collider));
        } else {
            self.end_visit(visit);
        }
        stands
    }

    fn end_visit(&mut self, visit: u32) {
        let [trigger, other] = self.triggers.visits[visit];
        self.events.push(Event::TriggerExited { trigger, other });
        self.triggers.graph.unlink(visit);
        self.triggers.visits.remove(visit);
    }

    fn is_inside(&self, [trigger, other]: [u32; 2]) -> bool {
        let pose = self.pose_now(trigger).inverse_mul(self.pose_now(other));
        overlaps(&self.colliders[trigger].shape, &self.colliders[other].shape, pose)
    }

    fn look_for_entry(&mut self, colliders: [u32; 2], scratch: &mut collision::Scratch<S>) {
        let inside = self.is_inside(colliders);
        if !inside && !self.passed_through(colliders, scratch) {
            return;
        }
        let [trigger, other] = colliders.map(|collider| self.party(collider));
        self.events.push(Event::TriggerEntered { trigger, other });
        if inside {
            self.triggers.graph.link(self.triggers.visits.insert([trigger, other]), colliders);
        } else {
            self.events.push(Event::TriggerExited { trigger, other });
        }
    }

    /// Whether two colliders that are apart overlapped at some time in this step.
    fn passed_through(&self, colliders: [u32; 2], scratch: &mut collision::Scratch<S>) -> bool {
        let [a, b] = colliders.map(|collider| &self.colliders[collider]);
        let [first, second] = colliders.map(|collider| self.path_behind(collider));
        // In less than this, they can only have brushed.
        let least = a.core.smaller(b.core) * S::HALF;
        first.travel_against(&second).is_some_and(|travel| travel > least)
            && (overlaps(&a.shape, &b.shape, a.world_pose.inverse_mul(b.world_pose))
                || time_of_impact(&a.shape, &first.sweep, &b.shape, &second.sweep, ImpactOptions::default(), scratch)
                    .is_some())
    }
}
