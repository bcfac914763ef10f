//! The colliders' bounding boxes, and the trees that hold them.
//!
//! Each box is fatter than its collider and covers its coming motion, so that it seldom has to change.

mod pairing;

use kinetra_collision::Aabb;
use kinetra_collision::broad::Bvh;
use kinetra_math::{Pose, Real, Scalar, Vec3, with_compact_instructions};
use kinetra_record::{Read, ensure, record};

use crate::body::BodyData;
use crate::collider::ColliderData;
use crate::contact::displacement;
use crate::state::State;
use crate::store::{ActiveList, NONE, grown};
use crate::workers::{Slots, Workers, ahead};
use crate::{BodyHandle, BodyKind, Number};

/// A new box has room for this share of its collider's radius on each side, up to [`MOST_FAT`] (m).
const FAT_SHARE: f64 = 0.08;
const MOST_FAT: f64 = 0.1;
/// The share for a box that holds a ball, which is loose as it is.
const ROUND_FAT_SHARE: f64 = 0.3;
/// It also has room for this many further steps at the present velocity.
const STEPS_AHEAD: f64 = 2.0;
/// A box that holds a ball has room for this long (s) too, up to a share of its radius that does not make it too large.
const ROUND_TIME_AHEAD: f64 = 0.05;
const ROUND_SHARE_AHEAD: f64 = 1.1;

const AWAKE: usize = 1;
const ASLEEP: usize = 2;

#[derive(Clone, Debug)]
pub(crate) struct Broad<S> {
    /// The colliders that forces do not move, those that are [`AWAKE`], and those that are [`ASLEEP`].
    pub trees: [Bvh<S>; 3],
    /// By collider.
    boxes: Vec<Aabb<S>>,
    /// The colliders whose pairs are to be looked for again.
    changed: ActiveList,
}

record!(reusing Broad<S> { saved { boxes, changed } derived { trees: Default::default() } });

impl<S: Scalar> Default for Broad<S> {
    fn default() -> Self {
        Self { trees: Default::default(), boxes: Vec::new(), changed: ActiveList::default() }
    }
}

#[derive(Default)]
pub(crate) struct Scratch<S> {
    refits: Vec<Refits<S>>,
    /// The bodies that moved and may need new boxes.
    unsettled: Vec<BodyHandle>,
    moved_boxes: Vec<(u32, Aabb<S>)>,
    pairing: pairing::Scratch<S>,
}

#[derive(Default)]
struct Refits<S> {
    /// A collider, its pose, and the farthest that a point of it moves on the way there (m).
    poses: Vec<(u32, Pose<S>, S)>,
    /// A collider, its new box, and whether forces move it.
    boxes: Vec<(u32, Aabb<S>, bool)>,
}

#[inline(always)]
fn cube<S: Scalar>(center: Vec3<S>, half_side: S) -> Aabb<S> {
    Aabb { min: center, max: center }.expanded(half_side)
}

/// The trees need finite sums and areas, however absurd a speed or a position.
#[inline(always)]
fn bounded<S: Scalar>(aabb: Aabb<S>) -> Aabb<S> {
    let far = Vec3::repeat(S::from_f64(1e15).smaller(S::MAX * S::from_f64(0.25)));
    Aabb { min: aabb.min.max(-far).min(far), max: aabb.max.min(far).max(-far) }
}

#[inline(always)]
fn swept<S: Scalar>(aabb: Aabb<S>, shift: Vec3<S>) -> Aabb<S> {
    aabb.union(Aabb { min: aabb.min + shift, max: aabb.max + shift })
}

impl<S: Number> State<S> {
    /// Whether a body's boxes hold balls around its colliders.
    ///
    /// Links under Newton and PGS turn a lot, take short steps, and often have detailed hulls. Their few extra pairs
    /// cost less than tight boxes would.
    #[inline]
    fn has_round_boxes(&self, body: &BodyData<S>) -> bool {
        body.kind == BodyKind::Link && self.has_fresh_contacts()
    }

    /// The box that a collider at `pose` needs for the coming step, and a roomier one to give it.
    #[inline(always)]
    fn boxes_for(
        &self,
        body: &BodyData<S>,
        collider: &ColliderData<S>,
        pose: Pose<S>,
    ) -> (Aabb<S>, impl Fn() -> Aabb<S>) {
        let dt = self.clock.dt;
        let mut velocity = body.velocity.linear;
        if body.is_movable() {
            let acceleration = self.tuning.gravity * body.gravity_scale;
            velocity += (acceleration + body.applied.force * body.mass.mass.inverse_or_zero()) * dt;
        }
        let turn = (body.velocity.angular * dt).length().smaller(S::TWO);
        let margin = self.tuning.contact_margin * S::HALF + turn * (collider.reach + collider.swing);
        let bounds = match self.has_round_boxes(body) {
            true => cube(pose.translation, collider.radius),
            false => collider.shape.aabb(pose),
        };
        let tight = bounds.expanded(margin + self.detection_padding(collider));
        let shift = velocity * dt;
        let fat = match self.has_round_boxes(body) {
            true => (collider.radius + margin) * S::from_f64(ROUND_FAT_SHARE),
            false if body.kind == BodyKind::Fixed => S::ZERO,
            false => collider.radius * S::from_f64(FAT_SHARE),
        };
        let ball = self.has_round_boxes(body).then_some(collider.radius + margin);
        let roomy = move || {
            let fat = fat.smaller(S::from_f64(MOST_FAT));
            let mut roomy = swept(tight, shift * S::from_f64(1.0 + STEPS_AHEAD));
            if let Some(most) = ball.map(|radius| Vec3::repeat(radius * S::from_f64(ROUND_SHARE_AHEAD))) {
                roomy = roomy.union(swept(tight, (velocity * S::from_f64(ROUND_TIME_AHEAD)).max(-most).min(most)));
            }
            bounded(roomy.expanded(fat))
        };
        (swept(tight, shift), roomy)
    }

    /// A collider's pose, and a new box if its own is too small or, after fast motion, far too large.
    #[inline]
    fn refit(&self, index: u32) -> (Pose<S>, Option<Aabb<S>>) {
        let collider = &self.colliders[index];
        let body = &self.bodies[collider.body];
        let pose = body.pose * collider.pose;
        let ((needed, roomy), held) = (self.boxes_for(body, collider, pose), self.broad.boxes[index as usize]);
        let spare = (held.half_extents() - needed.half_extents()).max_component();
        let fits = held.contains(needed) && spare <= needed.half_extents().max_component();
        (pose, (!fits).then(roomy))
    }

    fn set_box(&mut self, collider: u32, aabb: Aabb<S>) {
        *grown(&mut self.broad.boxes, collider, aabb) = aabb;
        let tree = self.tree_for(collider);
        self.broad.trees[tree].set(collider, &aabb);
        self.broad.changed.insert(collider);
    }

    fn tree_for(&self, collider: u32) -> usize {
        match self.bodies[self.colliders[collider].body].node {
            NONE => 0,
            node if self.awake.contains(node) => AWAKE,
            _ => ASLEEP,
        }
    }

    /// Moves a collider that has just woken or fallen asleep to the tree of those that have, unless it is hidden.
    pub fn refile_collider(&mut self, collider: u32) {
        let (to, Broad { trees, boxes, .. }) = (self.tree_for(collider), &mut self.broad);
        let from = &mut trees[if to == AWAKE { ASLEEP } else { AWAKE }];
        let before = from.len();
        from.remove(collider);
        if from.len() < before {
            trees[to].set(collider, &boxes[collider as usize]);
        }
    }

    /// Lets a collider be found, if its body is enabled.
    pub fn show_collider(&mut self, index: u32) {
        let collider = &self.colliders[index];
        let body = &self.bodies[collider.body];
        let pose = body.pose * collider.pose;
        if body.enabled {
            let aabb = self.boxes_for(body, collider, pose).1();
            self.set_box(index, aabb);
        }
        self.colliders[index].world_pose = pose;
        self.alert_triggers(index);
    }

    /// After reading: makes the trees anew, since no result depends on their shape.
    pub fn settle_boxes(&mut self, has_cache: bool) -> Read {
        let is_shown = |state: &Self, it| state.colliders.holds(it) && state.bodies[state.colliders[it].body].enabled;
        ensure(self.broad.changed.members().iter().all(|&it| is_shown(self, it)), "a changed collider is not there")?;
        let far = S::from_f64(1e18).smaller(S::MAX * S::HALF);
        for collider in 0..self.colliders.slots() {
            if !has_cache && self.colliders.contains(collider) {
                self.show_collider(collider);
            } else if is_shown(self, collider) {
                let sound =
                    |it: &&Aabb<S>| [it.min, it.max].iter().flat_map(|it| it.to_array()).all(|it| it.abs() <= far);
                let aabb = self.broad.boxes.get(collider as usize).filter(sound).copied();
                ensure(aabb.is_some(), "a collider has no finite box")?;
                let tree = self.tree_for(collider);
                aabb.inspect(|aabb| self.broad.trees[tree].set(collider, aabb));
            }
        }
        Ok(())
    }

    /// Ends a collider's pairs, and finds it no more.
    pub fn hide_collider(&mut self, collider: u32) {
        self.end_pairs(collider, |_, _| true);
        self.broad.trees.iter_mut().for_each(|tree| tree.remove(collider));
        self.broad.changed.remove(collider);
        self.alert_triggers(collider);
    }

    /// Follows a jump of a collider, or a change of its shape.
    pub fn place_collider(&mut self, collider: u32) {
        self.show_collider(collider);
        self.disturb_pairs(collider);
    }

    /// Follows a jump of a body.
    pub fn teleported(&mut self, body: u32) {
        self.for_colliders(body, Self::place_collider);
        self.trail.forget(body);
        self.for_constraints(body, Self::wake_joined);
        self.stir(body);
    }

    /// Ends those of a collider's pairs that the rules now forbid, and looks for those that they now allow.
    pub fn refilter_pairs(&mut self, collider: u32) {
        self.end_pairs(collider, |state, other| !state.may_collide([collider, other]));
        self.alert_triggers(collider);
        if self.bodies[self.colliders[collider].body].enabled {
            self.broad.changed.insert(collider);
        }
    }

    /// Follows a change in the rules between two bodies.
    pub fn refilter_between(&mut self, [a, b]: [u32; 2]) {
        // Either will do, and a fixed one may have thousands of pairs.
        self.for_colliders(if self.bodies[a].is_movable() { a } else { b }, Self::refilter_pairs);
    }

    /// Follows a change in the settings that pairs depend on.
    pub fn pair_afresh(&mut self, body: u32) {
        self.for_colliders(body, |state, collider| {
            state.refilter_pairs(collider);
            state.place_collider(collider);
        });
    }

    /// Moves the colliders of a body, which has itself been moved, against the new `origin`.
    pub fn shift_colliders(&mut self, body: u32, origin: Vec3<S>) {
        self.for_colliders(body, |state, index| {
            state.colliders[index].world_pose = state.bodies[body].pose * state.colliders[index].pose;
            if state.bodies[body].enabled {
                let Aabb { min, max } = state.broad.boxes[index as usize];
                let held = Aabb { min: min - origin, max: max - origin };
                let (needed, _) =
                    state.boxes_for(&state.bodies[body], &state.colliders[index], state.colliders[index].world_pose);
                state.set_box(index, bounded(held.union(needed)));
                state.alert_triggers(index);
            }
        });
    }

    /// Makes the boxes of edited bodies cover the coming step; or of all that move, if it is `longer` than the last.
    pub fn cover_coming_motion(&mut self, longer: bool) {
        let cover = |state: &mut Self, body| {
            state.for_colliders(body, |state, collider| {
                if let Some(aabb) = state.refit(collider).1 {
                    state.set_box(collider, aabb);
                }
            });
        };
        for place in 0..self.edited.len() {
            cover(self, self.edited.members()[place]);
        }
        self.edited.clear();
        if longer {
            (0..self.awake.len()).for_each(|place| self.for_node_bodies(self.awake.members()[place], cover));
            (0..self.driven.len()).for_each(|place| cover(self, self.driven.members()[place]));
        }
    }

    /// Brings the colliders of the bodies that a step moved up to date.
    pub fn follow_moved_bodies(&mut self, moved: &[BodyHandle], scratch: &mut Scratch<S>, workers: Workers) {
        let Scratch { refits, unsettled, .. } = scratch;
        let mut moved = moved;
        if self.has_fresh_contacts() {
            unsettled.clear();
            with_compact_instructions(
                self.settings.instruction_set,
                #[inline(always)]
                || self.follow_within_round_boxes(moved, unsettled),
            );
            moved = unsettled;
        }
        if moved.is_empty() {
            return;
        }
        let pieces = &*workers.collect(moved.len(), 128, refits, &|range, refits| {
            refits.poses.clear();
            refits.boxes.clear();
            let own = &moved[range];
            for (turn, body) in ahead(own, |body| self.bodies[body.0.index].prefetch()).enumerate() {
                let coming =
                    own.get(turn + 4).and_then(|it| self.colliders.get(self.bodies[it.0.index].first_collider));
                coming.inspect(|collider| kinetra_math::prefetch(*collider));
                for index in self.colliders_of(body.0.index) {
                    let (pose, new_box) = self.refit(index);
                    let collider = &self.colliders[index];
                    refits.poses.push((index, pose, displacement(collider.world_pose, pose, collider.radius)));
                    refits.boxes.extend(new_box.map(|aabb| (index, aabb, self.bodies[collider.body].is_movable())));
                }
            }
        });
        if !self.has_fresh_contacts() {
            self.follow_poses(pieces, workers);
        }
        scratch.moved_boxes.clear();
        for &(collider, aabb, is_movable) in pieces.iter().flat_map(|piece| &piece.boxes) {
            if is_movable {
                self.broad.boxes[collider as usize] = aabb;
                self.broad.changed.insert(collider);
                scratch.moved_boxes.push((collider, aabb));
            } else {
                self.set_box(collider, aabb);
            }
        }
        if !scratch.moved_boxes.is_empty() {
            self.broad.trees[AWAKE].set_many(scratch.moved_boxes.iter().copied());
        }
    }

    fn follow_poses(&mut self, pieces: &[Refits<S>], workers: Workers) {
        let colliders = Slots::new(self.colliders.slots_mut());
        workers.each(pieces.len(), &|piece| {
            for &(collider, pose, _) in &pieces[piece].poses {
                #[expect(unsafe_code, reason = "each thread writes the colliders that are in its cache")]
                // SAFETY: a collider is in one body's list, and a body moves once.
                unsafe {
                    (*colliders.at(collider)).world_pose = pose;
                }
            }
        });
        // These are too close together for threads to write.
        for &(collider, _, travel) in pieces.iter().flat_map(|piece| &piece.poses) {
            self.contacts.travel[collider as usize] = travel;
        }
    }

    /// Moves the colliders of bodies under Newton and PGS. Lists those for which a quick look does not show that their
    /// boxes will do.
    #[inline(always)]
    fn follow_within_round_boxes(&mut self, moved: &[BodyHandle], unsettled: &mut Vec<BodyHandle>) {
        let (dt, margin, widest) = (self.clock.dt, self.tuning.contact_margin, self.rules.widest_reach);
        let (colliders, fall) = (self.colliders.slots_mut(), self.tuning.gravity * dt);
        let (boxes, travels) = (&self.broad.boxes[..], &mut self.contacts.travel[..]);
        for &handle in moved {
            let body = &self.bodies[handle.0.index];
            let Some(first) = colliders.get(body.first_collider as usize) else { continue };
            let shift = (body.velocity.linear + fall * body.gravity_scale) * dt;
            let turning = body.velocity.angular.length() * dt * body.extent;
            // Each box is tried against a cube about the middle of the coming motion.
            let (spare, ahead) = ((margin + shift.abs().max_component()) * S::HALF + turning, shift * S::HALF);
            // The chord between two quaternions is longer than the sine of half the turn. All colliders turn alike.
            let (before, mut rotation) = (first.world_pose.rotation, body.pose.rotation * first.pose.rotation);
            let (turn, bend) = (before.vector() - rotation.vector(), before.w - rotation.w);
            let sweep = (turn.length_squared() + bend * bend).sqrt() * S::TWO;
            let mut fits = (body.kind == BodyKind::Link) & (body.applied.force.abs().max_component() <= S::ZERO);
            let mut index = body.first_collider as usize;
            loop {
                let (collider, held) = (&mut colliders[index], &boxes[index]);
                let center = body.pose * collider.pose.translation;
                travels[index] = (center - collider.world_pose.translation).length() + sweep * collider.radius;
                collider.world_pose = Pose::new(center, rotation);
                let half = collider.radius + spare + S::from_f64(collider.surface.reach().larger(widest));
                let (below, above) = (center + ahead - held.min, held.max - (center + ahead));
                fits &= (below.min(above).min_component() >= half) & (below.x + above.x <= half * S::from_int(4));
                index = collider.next as usize;
                let Some(next) = colliders.get(index) else { break };
                rotation = body.pose.rotation * next.pose.rotation;
            }
            if !fits {
                unsettled.push(handle);
            }
        }
    }
}
