//! Bringing the patches of the watched pairs up to date.
//!
//! A pair is collided again only when its sides have moved enough against each other: by their distance if they
//! are apart, and by a little play if they touch. The second is *contact recycling*, an idea of Erin Catto's Box3D.

use std::ops::Range;

use kinetra_collision::internal::{self as collision, Manifold, part_surface};
use kinetra_math::{Pose, Scalar, Vec3, with_compact_instructions};

use super::lent::{Due, LentPair, LentPairs};
use super::patch::PatchPoint;
use super::{Pair, Patch, Tie, displacement};
use crate::Number;
use crate::collider::ColliderData;
use crate::state::State;
use crate::store::NONE;
use crate::workers::Workers;

/// This many pairs are sifted before any is collided, while what those need is prefetched.
const SIFTED_AT_A_TIME: usize = 16;
/// A step that starts more patches than this, and than there were, does not keep the memory that they waited in.
const FLOOD: usize = 1000;
/// A patch goes on from an old one whose normal has at least this cosine to its own.
const SAME_NORMAL: f64 = 0.9;
/// Only points within this distance inherit the force of points that have gone (m).
const HEIR_GAP: f64 = 0.002;
/// A body this many times as heavy as its support, or as what it hits, is expected to press hard.
const HEAVY_RATIO: f64 = 8.0;

#[derive(Default)]
pub(crate) struct Scratch<S> {
    due: Due,
    manifolds: Vec<Manifold<S>>,
    pieces: Vec<Piece<S>>,
    /// The pairs that gain a patch, with the piece that has all their patches. They are stored last, in a fixed order.
    gains: Vec<([u32; 2], u32, usize, Range<usize>)>,
}

#[derive(Default)]
struct Piece<S> {
    collision: collision::Scratch<S>,
    manifolds: Vec<Manifold<S>>,
    /// The turns of the pairs that are to be collided, each with its second collider's pose in the first's frame.
    moved: Vec<(usize, Pose<S>)>,
    /// The pairs whose patches could not be renewed in place, and their new ones.
    changed: Vec<(u32, Range<usize>)>,
    patches: Vec<NewPatch<S>>,
}

#[derive(Clone, Copy)]
struct NewPatch<S> {
    patch: Patch<S>,
    /// The patch that it replaces, or [`NONE`].
    old: u32,
    expected_load: S,
}

impl<S: Number> State<S> {
    pub fn update_contacts(&mut self, scratch: &mut Scratch<S>, workers: Workers) {
        let Scratch { due, manifolds, pieces, gains } = scratch;
        due.find(&mut self.contacts.watches, &self.contacts.travel);
        if self.has_fresh_contacts() {
            with_compact_instructions(
                self.settings.instruction_set,
                #[inline(always)]
                || {
                    due.retain(
                        #[inline(always)]
                        |pair| !(self.renew_round(pair) || workers.0 == 1 && self.renew_in_place(pair, manifolds)),
                    )
                },
            );
            if due.pairs().is_empty() {
                return;
            }
        }

        let pieces = self.lend_pairs(due, workers, pieces, &Self::examine);
        for (index, piece) in pieces.iter_mut().enumerate() {
            for (pair, patches) in piece.changed.drain(..) {
                if piece.patches[patches.clone()].iter().all(|new| new.old != NONE) {
                    self.store_patches(pair, &piece.patches[patches]);
                } else {
                    gains.push((self.contacts.pairs[pair].colliders, pair, index, patches));
                }
            }
        }

        gains.sort_unstable_by_key(|gain| gain.0);
        let is_flood = gains.len() > FLOOD.max(self.contacts.active.len());
        for (_, pair, piece, patches) in gains.drain(..) {
            self.store_patches(pair, &pieces[piece].patches[patches]);
            self.wake_sides(pair);
        }
        if is_flood {
            *gains = Vec::new();
            pieces.iter_mut().for_each(|piece| (piece.patches, piece.changed) = Default::default());
        }
        if self.awake.len() + self.driven.len() < self.bodies.slots() as usize {
            self.unwatch_idle(due.pairs());
        }
    }

    /// A short way to what [`Self::collide`] would give, for primitives that had a fresh patch. False if they have none now.
    #[inline(never)]
    fn renew_in_place(&mut self, index: u32, manifolds: &mut Vec<Manifold<S>>) -> bool {
        let Pair { colliders, first_patch, allowance, .. } = self.contacts.pairs[index];
        if first_patch == NONE || allowance >= S::ZERO || self.contacts.ties[first_patch as usize].next != NONE {
            return false;
        }
        let (a, b) = (&self.colliders[colliders[0]], &self.colliders[colliders[1]]);
        let pose = a.world_pose.inverse_mul(b.world_pose);
        manifolds.clear();
        collision::collide_pointwise([&a.shape, &b.shape], &pose, self.detection_distance(colliders), manifolds);
        let [manifold] = &manifolds[..] else { return false };
        self.contacts.patches[first_patch] = self.patch_from(colliders, [a, b], &pose, manifold);
        let tie = &mut self.contacts.ties[first_patch as usize];
        (tie.point_count, tie.expected_load) = (manifold.count, S::ZERO);
        tie.restless = self.contacts.patches[first_patch].surface_velocity != Vec3::ZERO;
        (self.contacts.pairs[index].pose, self.contacts.pairs[index].allowance) = (pose, -S::ONE);
        self.set_slack(index, -S::ONE);
        true
    }

    #[inline]
    fn set_slack(&mut self, pair: u32, slack: S) {
        let place = self.contacts.pairs[pair].watch;
        self.contacts.watches[place as usize].slack = slack;
    }

    /// An edit has a pair looked at once, even if both its sides are still.
    fn unwatch_idle(&mut self, looked_at: &[u32]) {
        for &pair in looked_at {
            let data = &self.contacts.pairs[pair];
            if data.first_patch == NONE && !self.is_lively(data.colliders[1]) && !self.is_lively(data.colliders[0]) {
                self.contacts.unwatch(pair);
            }
        }
    }

    fn examine(&self, mut pairs: LentPairs<S>, piece: &mut Piece<S>) {
        let count = pairs.len();
        piece.patches.clear();
        for first in (0..count).step_by(SIFTED_AT_A_TIME) {
            piece.moved.clear();
            for turn in first..count.min(first + SIFTED_AT_A_TIME) {
                pairs.prefetch(turn + 2 * SIFTED_AT_A_TIME);
                if turn + SIFTED_AT_A_TIME < count {
                    for collider in pairs.get(turn + SIFTED_AT_A_TIME).pair().colliders {
                        self.colliders[collider].prefetch_placement();
                    }
                }
                piece.moved.extend(self.sift(pairs.get(turn)).map(|pose| (turn, pose)));
            }
            for index in 0..piece.moved.len() {
                let (turn, pose) = piece.moved[index];
                self.collide(pairs.get(turn), pose, piece);
            }
        }
    }

    /// The second collider's pose in the first's frame, if they must be collided again.
    #[inline(always)]
    fn sift(&self, mut lent: LentPair<S>) -> Option<Pose<S>> {
        let pair = lent.pair();
        let (a, b) = (&self.colliders[pair.colliders[0]], &self.colliders[pair.colliders[1]]);
        let pose = a.world_pose.inverse_mul(b.world_pose);
        if pair.allowance >= S::ZERO {
            let radius = if pair.first_patch == NONE { b.swing } else { b.radius };
            let slack = pair.allowance - displacement(pair.pose, pose, radius);
            if slack >= S::ZERO {
                lent.set_slack(slack);
                return None;
            }
        }
        if pair.first_patch != NONE {
            lent.prefetch_patch();
            for collider in [a, b] {
                collider.prefetch();
                self.bodies[collider.body].prefetch();
            }
        }
        Some(pose)
    }

    #[inline(always)]
    fn collide(&self, mut lent: LentPair<S>, pose: Pose<S>, piece: &mut Piece<S>) {
        let Pair { colliders, mut cache, first_patch, .. } = *lent.pair();
        let (a, b, fresh) = (&self.colliders[colliders[0]], &self.colliders[colliders[1]], self.has_fresh_contacts());
        let margin = if fresh { self.detection_distance(colliders) } else { self.tuning.contact_margin };
        let Piece { collision: scratch, manifolds, patches, changed, .. } = piece;
        manifolds.clear();
        let (method, first) = (self.settings.convex_method, patches.len());
        let placed = fresh.then(|| collision::collide_pointwise([&a.shape, &b.shape], &pose, margin, manifolds));
        let distance = placed.flatten().unwrap_or_else(|| {
            collision::collide(&a.shape, &b.shape, &pose, margin, method, &mut cache, scratch, manifolds)
        });
        let allowance = match (fresh, manifolds.is_empty()) {
            (true, true) => distance - margin,
            (true, false) => -S::ONE,
            // The margin's outer half is a band in which a pair may or may not have a patch.
            (false, true) => distance.larger(margin) - margin * S::HALF,
            (false, false) => {
                let play = if self.bodies[a.body].is_movable() { b.play } else { b.ground_play };
                (distance.larger(margin) - margin * S::HALF).smaller(a.play).smaller(play)
            }
        };
        lent.set_collided(pose, allowance, cache);

        for manifold in manifolds.iter() {
            let mut patch = self.patch_from(colliders, [a, b], &pose, manifold);
            let old = forerunner(&lent, &patch, &patches[first..]);
            if let Some((_, old)) = old.filter(|_| !fresh) {
                inherit_forces(&mut patch, old);
                if old.forces.pressure() > S::ZERO {
                    self.center_arms_in_time(&mut patch, [a, b]);
                }
            }
            let expected_load = if fresh { S::ZERO } else { self.expected_load([a, b], manifold.normal) };
            let old = old.map_or(NONE, |(index, _)| index);
            if let Some((kept, tie)) = lent.only_patch().filter(|_| manifolds.len() == 1 && old != NONE) {
                *kept = patch;
                return tie.follow(&patch, expected_load);
            }
            patches.push(NewPatch { patch, old, expected_load });
        }
        if first_patch != NONE || !manifolds.is_empty() {
            changed.push((lent.index, first..patches.len()));
        }
    }

    /// `pose` is the second collider's in the first's frame.
    #[inline]
    pub fn patch_from(
        &self,
        indices: [u32; 2],
        [a, b]: [&ColliderData<S>; 2],
        pose: &Pose<S>,
        manifold: &Manifold<S>,
    ) -> Patch<S> {
        let first = part_surface(&a.shape, manifold.parts[0]).unwrap_or(&a.surface);
        let second = part_surface(&b.shape, manifold.parts[1]).unwrap_or(&b.surface);
        let material = match self.rules.explicit_surface(indices) {
            Some(own) => own.combine(&collision::Surface { priority: i32::MIN, ..*own }),
            None => first.combine(second),
        };
        let mut belt = Vec3::ZERO;
        if first.surface_velocity != Vec3::ZERO || second.surface_velocity != Vec3::ZERO {
            belt = b.world_pose.rotation * second.surface_velocity - a.world_pose.rotation * first.surface_velocity;
        }
        let mut patch = Patch::new(a.pose.rotation * manifold.normal, material, belt, manifold.parts);
        let second_from_first = b.pose * pose.inverse();
        for (index, point) in manifold.points.iter().enumerate().take(manifold.count as usize) {
            // Across a gap each anchor is on its own surface, which gives a sphere its true lever.
            let beyond = point.point + manifold.normal * point.separation;
            // In fixed point a position is finer than a turn at the far end of a plane, so subtract before turning.
            let on_second =
                if S::IS_FIXED_POINT { b.pose * pose.inverse_point(beyond) } else { second_from_first * beyond };
            let anchors = [a.pose * point.point, on_second];
            patch.set_point(index, PatchPoint { anchors, gap: point.separation, offset: S::ZERO }, point.feature);
        }
        patch
    }

    /// A heavy body needs its substeps from the first touch, or it sinks into a light one before any load is seen.
    #[inline]
    fn expected_load(&self, [a, b]: [&ColliderData<S>; 2], normal: Vec3<S>) -> S {
        let (first, second) = (&self.bodies[a.body], &self.bodies[b.body]);
        let (heavy, light, sign) =
            if first.mass.mass > second.mass.mass { (first, second, S::ONE) } else { (second, first, -S::ONE) };
        if heavy.mass.mass < light.mass.mass * S::from_f64(HEAVY_RATIO) || first.node == NONE || light.is_in_tree() {
            return S::ZERO;
        }
        let towards_light = a.world_pose.rotation * normal * sign;
        let acceleration = self.tuning.gravity * heavy.gravity_scale + heavy.velocity.linear / self.clock.dt;
        let ratio = heavy.mass.mass * light.mass.mass.inverse_or_zero();
        acceleration.dot(towards_light).larger(S::ZERO) * ratio.smaller(S::from_int(10_000))
    }

    /// Makes `patches` the pair's, in that order.
    fn store_patches(&mut self, pair: u32, patches: &[NewPatch<S>]) {
        let mut old = self.contacts.pairs[pair].first_patch;
        while old != NONE {
            if patches.iter().all(|new| new.old != old) {
                self.contacts.free_patch(old);
            }
            old = self.contacts.ties[old as usize].next;
        }
        let mut next = NONE;
        for NewPatch { patch, old, expected_load } in patches.iter().rev() {
            let index = if *old == NONE { self.start_patch(pair, patch) } else { *old };
            self.contacts.patches[index] = *patch;
            let tie = &mut self.contacts.ties[index as usize];
            tie.next = next;
            tie.follow(patch, *expected_load);
            next = index;
        }
        self.contacts.pairs[pair].first_patch = next;
    }
}

impl<S: Scalar> Tie<S> {
    /// Follows a new patch. It writes only if that changes something, as other threads have the ties in their caches.
    #[inline(always)]
    fn follow(&mut self, patch: &Patch<S>, expected_load: S) {
        let (point_count, restless) = (patch.point_count() as u8, patch.surface_velocity != Vec3::ZERO);
        if (self.point_count, self.restless, self.expected_load.bits()) != (point_count, restless, expected_load.bits())
        {
            (self.point_count, self.restless, self.expected_load) = (point_count, restless, expected_load);
        }
    }
}

/// The pair's old patch that is most like `patch` and that none of `earlier` replaces, with its index.
#[inline(always)]
fn forerunner<'a, S: Scalar>(
    pair: &'a LentPair<S>,
    patch: &Patch<S>,
    earlier: &[NewPatch<S>],
) -> Option<(u32, &'a Patch<S>)> {
    let (mut best, mut best_likeness) = (None, -S::TWO);
    for (index, old) in pair.patches() {
        let likeness = old.normal().dot(patch.normal()) + if old.parts == patch.parts { S::HALF } else { S::ZERO };
        if likeness > best_likeness && earlier.iter().all(|new| new.old != index) {
            (best, best_likeness) = (Some((index, old)), likeness);
        }
    }
    best
}

/// Carries the forces of an old patch over to a new one, as its warm start.
#[inline]
fn inherit_forces<S: Scalar>(patch: &mut Patch<S>, old: &Patch<S>) {
    if patch.normal().dot(old.normal()) < S::from_f64(SAME_NORMAL) {
        return;
    }
    let (mut left, mut heirs, mut heir_count) = (old.forces.last, [false; 4], 0);
    patch.forces = super::PatchForces { last: [S::ZERO; 4], mean: [S::ZERO; 4], ..old.forces };
    for (index, heir) in heirs.iter_mut().enumerate().take(patch.point_count()) {
        match old.features[..old.point_count()].iter().position(|&feature| feature == patch.features[index]) {
            Some(same) => patch.forces.last[index] = std::mem::take(&mut left[same]),
            None => *heir = patch.point(index).gap < S::from_f64(HEIR_GAP),
        }
        heir_count += i32::from(*heir);
    }
    if heir_count > 0 {
        let share = ((left[0] + left[1]) + (left[2] + left[3])) / S::from_int(heir_count);
        (0..4).filter(|&index| heirs[index]).for_each(|index| patch.forces.last[index] = share);
    }
}
