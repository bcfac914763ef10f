//! Contacts that are still to come.
//!
//! For a fast pair, the manifold is made at the time of impact. The solver gets it with the lever arms of that time,
//! and with gaps that the present velocities close just then. It lets a gap close and no further.

use kinetra_collision::ImpactOptions;
use kinetra_collision::internal::{self as collision, Manifold, PairCache, time_of_impact};
use kinetra_math::{Pose, Quat};

use super::blow::lead_with_center;
use super::{GRAZE, Path, Scratch, ball_bounds};
use crate::Number;
use crate::contact::{Patch, PatchForces};
use crate::state::State;
use crate::workers::{Workers, ahead};

/// Two patches are on one plane if the cosine between their normals is at least this.
const SAME_PLANE: f64 = 0.999;

#[derive(Default)]
pub(super) struct Piece<S> {
    collision: collision::Scratch<S>,
    manifolds: Vec<Manifold<S>>,
    /// A pair, a patch for the solver, and that patch as it is when its sides meet.
    coming: Vec<(u32, Patch<S>, Patch<S>)>,
    ghosts: Vec<u32>,
    fast: Vec<([u32; 2], u32)>,
}

impl<S: Number> State<S> {
    pub fn anticipate_impacts(&mut self, scratch: &mut Scratch<S>, workers: Workers) {
        let Scratch { pairs, pieces, added, .. } = scratch;
        pairs.clear();
        added.clear();
        if self.sweeps() {
            for piece in workers.collect(self.awake.len(), 256, pieces, &|range, piece| {
                piece.fast.clear();
                self.list_fast_pairs(&self.awake.members()[range], &mut piece.fast);
            }) {
                pairs.append(&mut piece.fast);
            }
            for &body in self.driven.members() {
                if self.bodies[body].top_speed() * self.clock.dt > self.safe_travel(S::ZERO) {
                    self.list_fast_pairs_of(body, true, pairs);
                }
            }
            pairs.sort_unstable();
            pairs.dedup();
        }
        let pieces = workers.collect(pairs.len(), 16, pieces, &|range, piece| {
            piece.coming.clear();
            piece.ghosts.clear();
            pairs[range].iter().for_each(|&(colliders, pair)| self.look_ahead(colliders, pair, piece));
        });
        for piece in pieces {
            piece.ghosts.iter().for_each(|&patch| self.contacts.mute(patch));
            for (pair, early, on_time) in &piece.coming {
                added.push((self.add_passing_patch(*pair, early), *on_time));
            }
        }
    }

    /// After the solver, puts the points of the added patches where their sides met, for events and for reading.
    pub(super) fn settle_anticipated(&mut self, added: &[(u32, Patch<S>)]) {
        for &(index, on_time) in added {
            let patch = &mut self.contacts.patches[index];
            // A blow is no guess at the next step's forces.
            let forces = PatchForces { last: [S::ZERO; 4], last_friction: Default::default(), ..patch.forces };
            *patch = on_time;
            patch.forces = forces;
        }
    }

    fn list_fast_pairs(&self, nodes: &[u32], pairs: &mut Vec<([u32; 2], u32)>) {
        for index in ahead(nodes, |node| self.bodies[node].prefetch()).flat_map(|node| self.node_bodies(node)) {
            let body = &self.bodies[index];
            if body.continuous {
                self.list_fast_pairs_of(index, true, pairs);
            } else if self.is_fast(body) {
                // Most fast bodies are in the air, where the tree says sooner than their pairs that nothing is near.
                let (center, mut near) = (body.pose.translation + body.center_offset(), false);
                let reach = ball_bounds(center, center + body.velocity.linear * self.clock.dt, body.extent);
                self.broad.trees[0].overlapping(&reach, |other| {
                    near = near || self.colliders_of(index).any(|own| self.may_collide([other, own]));
                });
                if near {
                    self.list_fast_pairs_of(index, false, pairs);
                }
            }
        }
    }

    /// Those with what forces do not move, or `all`.
    fn list_fast_pairs_of(&self, body: u32, all: bool, pairs: &mut Vec<([u32; 2], u32)>) {
        for collider in self.colliders_of(body) {
            for (pair, other) in self.contacts.graph.edges(collider) {
                if all || !self.bodies[self.colliders[other].body].is_movable() {
                    let colliders = self.contacts.pairs[pair].colliders;
                    pairs.extend(self.is_fast_pair(colliders).then_some((colliders, pair)));
                }
            }
        }
    }

    fn is_fast_pair(&self, colliders: [u32; 2]) -> bool {
        let [first, second] = colliders.map(|collider| &self.colliders[collider]);
        let core = if self.bodies[first.body].is_movable() { first.core.smaller(second.core) } else { second.core };
        let [first, second] = colliders.map(|collider| self.path_ahead(collider));
        first.travel_against(&second).is_some_and(|travel| travel > self.safe_travel(core))
    }

    fn look_ahead(&self, colliders: [u32; 2], pair: u32, piece: &mut Piece<S>) {
        let [a, b] = colliders.map(|collider| &self.colliders[collider]);
        // About the first's origin, poses keep their digits far from the world's.
        let [first, second] = colliders.map(|collider| {
            let (data, Path { shift, .. }) = (&self.colliders[collider], self.path_ahead(collider));
            let (body, pose) = (&self.bodies[data.body], data.world_pose);
            let start = Pose::new(pose.translation - a.world_pose.translation, pose.rotation);
            data.sweep_from(start, body, shift, body.velocity.angular * self.clock.dt)
        });
        let pose_at = |fraction: S| first.pose_at(fraction).inverse_mul(second.pose_at(fraction));
        let Piece { collision: scratch, manifolds, coming, ghosts, .. } = piece;
        let (margin, options) = (self.tuning.contact_margin, ImpactOptions::default().with_graze(S::from_f64(GRAZE)));

        let Some(impact) = time_of_impact(&a.shape, &first, &b.shape, &second, options, scratch) else {
            // A near miss. The plane of a patch reaches beyond its shapes, and must not deflect them.
            let mut closing = self.contacts.patches_of(pair).filter(|&patch| self.is_closing(patch)).peekable();
            if closing.peek().is_some()
                && collision::distance(&a.shape, &b.shape, pose_at(S::ONE), margin * S::HALF, scratch).is_none()
            {
                ghosts.extend(closing);
            }
            return;
        };
        let (pose, method) = (pose_at(impact.fraction), self.settings.convex_method);
        let (margin, mut cache) = (margin + impact.separation.larger(S::ZERO), PairCache::default());
        manifolds.clear();
        collision::collide(&a.shape, &b.shape, &pose, margin, method, &mut cache, scratch, manifolds);
        for manifold in manifolds.iter() {
            let mut on_time = self.patch_from(colliders, [a, b], &pose, manifold);
            let mut early = self.bring_forward(&on_time, [a.body, b.body], impact.fraction * self.clock.dt);
            if self.adds_to(pair, [a.body, b.body], &early) {
                if let Some(shares) = self.blow_shares(&early, [a.body, b.body]) {
                    lead_with_center(&mut early, shares);
                    lead_with_center(&mut on_time, shares);
                }
                coming.push((pair, early, on_time));
            }
        }
    }

    /// Whether a patch is open now, and would close within the step.
    fn is_closing(&self, index: u32) -> bool {
        let (patch, tie) = (&self.contacts.patches[index], &self.contacts.ties[index as usize]);
        let normal = self.bodies[tie.bodies[0]].pose.rotation * patch.normal();
        let points = || (0..patch.point_count()).map(|point| self.approach(tie.bodies, patch, point));
        !tie.touching
            && points().all(|point| point.gap > S::ZERO)
            && points().any(|point| point.gap + normal.dot(point.velocity) * self.clock.dt < S::from_f64(GRAZE))
    }

    /// The patch that acts, from the present poses, as `on_time` does after `delay` seconds.
    fn bring_forward(&self, on_time: &Patch<S>, bodies: [u32; 2], delay: S) -> Patch<S> {
        let sides = bodies.map(|body| &self.bodies[body]);
        let turns = sides
            .map(|body| Quat::from_rotation_vector(body.pose.rotation.inverse() * (body.velocity.angular * delay)));
        let mut early = *on_time;
        early.set_normal(turns[0] * on_time.normal());
        let normal = sides[0].pose.rotation * early.normal();
        for index in 0..on_time.point_count() {
            let mut point = on_time.point(index);
            for side in 0..2 {
                let center = sides[side].local_center();
                point.anchors[side] = center + turns[side] * (point.anchors[side] - center);
            }
            early.set_point(index, point, on_time.features[index]);
            let now = self.approach(bodies, &early, index);
            let closed = (-normal.dot(now.velocity)).larger(S::ZERO) * delay;
            point.offset = (point.gap + closed).larger(S::ZERO) - now.gap;
            early.set_point(index, point, on_time.features[index]);
        }
        early
    }

    /// Whether a patch says more than those that the pair has, which cover what is near on their own planes.
    fn adds_to(&self, pair: u32, bodies: [u32; 2], patch: &Patch<S>) -> bool {
        let is_near = |point| self.approach(bodies, patch, point).gap < self.tuning.contact_margin * S::HALF;
        let is_alike = |old: &Patch<S>| old.normal().dot(patch.normal()) > S::from_f64(SAME_PLANE);
        !(0..patch.point_count()).all(is_near)
            || !self.contacts.patches_of(pair).any(|old| is_alike(&self.contacts.patches[old]))
    }
}
