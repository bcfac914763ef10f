//! What is around a deformable, and whether that has changed.

use kinetra_collision::Aabb;
use kinetra_math::{Pose, Scalar, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::DeformableData;
use crate::Number;
use crate::state::State;

impl<S: Scalar> DeformableData<S> {
    /// The box in the world that it may reach in `dt`, if nothing strikes it hard.
    pub(super) fn reach(&self, gravity: Vec3<S>, dt: S) -> Aabb<S> {
        let soft = self.soft();
        let mut bounds = soft.bounds.expanded(soft.model.radius + soft.model.spacing * S::HALF);
        if self.asleep_among.is_none() {
            let (speeds, fall) = (soft.velocity_bounds(), gravity * dt);
            bounds.min += speeds.min.min(speeds.min + fall).min(Vec3::ZERO) * dt;
            bounds.max += speeds.max.max(speeds.max + fall).max(Vec3::ZERO) * dt;
        }
        Aabb::new(bounds.min + soft.origin, bounds.max + soft.origin)
    }
}

impl<S: Number> State<S> {
    /// Appends the colliders that a deformable may touch in a box, in order. `start_of` gives a body's last pose.
    pub(super) fn colliders_around(
        &self,
        index: u32,
        bounds: Aabb<S>,
        start_of: &dyn Fn(u32) -> Pose<S>,
        found: &mut Vec<u32>,
    ) {
        let (filter, first) = (self.deformables.all[index].soft().filter, found.len());
        for tree in self.broad.trees.iter().filter(|_| self.settings.contacts) {
            tree.overlapping(&bounds, &mut |index| {
                let collider = &self.colliders[index];
                let at = |pose: Pose<S>| collider.shape.aabb(pose * collider.pose);
                // The trees' boxes depend on the past, and a saved world may have lost them.
                let passes = || at(start_of(collider.body)).union(at(self.bodies[collider.body].pose)).overlaps(bounds);
                if !collider.trigger && filter.collides_with(collider.filter) && passes() {
                    found.push(index);
                }
            });
        }
        found[first..].sort_unstable();
    }

    /// The bodies that a deformable is pinned to, and those of some colliders. A body may come more than once.
    pub(super) fn bodies_at<'a>(&'a self, index: u32, colliders: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        let pins = self.deformables.all[index].pins.chunk_by(|a, b| a.body == b.body);
        let pinned = pins.filter_map(|pins| pins[0].body).map(|body| body.0.index);
        pinned.chain(colliders.iter().map(|&collider| self.colliders[collider].body))
    }

    /// Whether a body is being moved, by forces or by its user.
    pub(super) fn is_under_way(&self, body: u32) -> bool {
        self.awake.contains(self.bodies[body].node) || self.driven.contains(body)
    }

    /// A hash of these colliders, and of where they and a deformable's pins are. No edit need tell a sleeper of itself.
    pub(super) fn fingerprint(&self, index: u32, colliders: &[u32]) -> u64 {
        let mut hash = 0;
        let mut add = |bits: u64| hash = xxh3_64_with_seed(&bits.to_le_bytes(), hash);
        for collider in colliders.iter().map(|&collider| &self.colliders[collider]) {
            let (shape, pose) = (collider.shape.aabb(Pose::IDENTITY), collider.pose);
            let vectors =
                [shape.min, shape.max, pose.translation, pose.rotation.vector(), collider.surface.surface_velocity];
            let numbers = vectors.into_iter().flat_map(Vec3::to_array).chain([collider.surface.friction]);
            numbers.for_each(|number| add((number + S::ZERO).bits()));
        }
        for body in self.bodies_at(index, colliders) {
            self.bodies[body].pose_row().into_iter().for_each(|number| add((number + S::ZERO).bits()));
            add(u64::from(self.is_under_way(body)));
        }
        hash
    }

    /// The colliders around a deformable as all stands now.
    fn colliders_at_rest(&self, index: u32, found: &mut Vec<u32>) {
        found.clear();
        let bounds = self.deformables.all[index].reach(Vec3::ZERO, S::ZERO);
        self.colliders_around(index, bounds, &|body| self.bodies[body].pose, found);
    }

    pub(super) fn put_deformable_to_sleep(&mut self, index: u32, colliders: &mut Vec<u32>) {
        self.colliders_at_rest(index, colliders);
        self.deformables.all[index].asleep_among = Some(self.fingerprint(index, colliders));
        self.deformables.all[index].soft_mut().stop();
    }

    /// Calls `shift`, which moves everything alike, and keeps that from waking deformables.
    pub fn unnoticed_by_deformables(&mut self, shift: impl FnOnce(&mut Self)) {
        let (mut colliders, mut sleepers) = (Vec::new(), Vec::new());
        self.for_deformables(|state, index| {
            state.colliders_at_rest(index, &mut colliders);
            if state.deformables.all[index].asleep_among == Some(state.fingerprint(index, &colliders)) {
                sleepers.push(index);
            }
        });
        shift(self);
        sleepers.into_iter().for_each(|index| self.put_deformable_to_sleep(index, &mut colliders));
    }

    /// Wakes a deformable and all that may rest on it, before it is moved or removed.
    pub(super) fn disturb_deformable(&mut self, index: u32) {
        let mut colliders = Vec::new();
        self.colliders_at_rest(index, &mut colliders);
        let bodies: Vec<_> = self.bodies_at(index, &colliders).collect();
        bodies.into_iter().for_each(|body| self.wake(self.bodies[body].node));
        let bounds = self.deformables.all[index].reach(Vec3::ZERO, S::ZERO);
        self.for_deformables(|state, other| {
            if state.deformables.all[other].reach(Vec3::ZERO, S::ZERO).overlaps(bounds) {
                state.wake_deformable(other);
            }
        });
    }
}
