//! No bumps where separate fixed or kinematic colliders meet flush.
//!
//! A body that slides on one tile meets the edge or the side of the next, which lie under the surface that carries
//! it. Such a patch is muted: it is under the plane of the other, and its normal is not the surface's.

use kinetra_collision::internal::closest_point;
use kinetra_math::Vec3;

use crate::Number;
use crate::range::resolution_at;
use crate::state::State;

/// Surfaces are flush within this distance (m), and within this share of the moving shape's inner radius.
const FLUSH: f64 = 0.001;
const FLUSH_SHARE: f64 = 0.02;
/// The obstacle is looked at from this many times that tolerance above the floor.
const PROBE_HEIGHT: i32 = 4;
/// Normals that differ by less than this are the same (rad).
const SAME_NORMAL: f64 = 1e-4;
/// Only so many of a collider's patches are tried as floors, which bounds the cost.
const MOST_FLOORS: usize = 32;

/// A patch against something immovable, in the world's axes and about the origin of the moving body.
#[derive(Clone, Copy)]
pub(crate) struct Footing<S> {
    patch: u32,
    obstacle: u32,
    /// The child of the moving shape.
    part: u32,
    normal: Vec3<S>,
    /// On the obstacle. The last is repeated if there are fewer.
    points: [Vec3<S>; 4],
    muted: bool,
}

impl<S: Number> State<S> {
    pub fn mute_seams(&mut self, footings: &mut Vec<Footing<S>>) {
        for place in (0..self.contacts.grounded.len()).rev() {
            let collider = self.contacts.grounded.members()[place];
            self.list_footings(collider, footings);
            if footings.iter().all(|footing| footing.obstacle == footings[0].obstacle) {
                self.contacts.grounded.remove(collider);
                continue;
            }
            for index in 0..footings.len() {
                let (contact, mut floors) = (&footings[index], footings.iter().take(MOST_FLOORS));
                if !contact.muted && floors.any(|floor| self.hides(collider, floor, contact)) {
                    footings[index].muted = true;
                    self.contacts.mute(footings[index].patch);
                }
            }
        }
    }

    fn list_footings(&self, collider: u32, footings: &mut Vec<Footing<S>>) {
        footings.clear();
        if !self.colliders.contains(collider) || !self.is_lively(collider) {
            return;
        }
        let origin = self.bodies[self.colliders[collider].body].pose.translation;
        for (pair, obstacle) in self.contacts.graph.edges(collider) {
            let body = &self.bodies[self.colliders[obstacle].body];
            for index in self.contacts.patches_of(pair).filter(|_| !body.is_movable()) {
                let patch = &self.contacts.patches[index];
                let anchor = |point: usize| patch.point(point.min(patch.point_count() - 1)).anchors[0];
                footings.push(Footing {
                    patch: index,
                    obstacle,
                    part: patch.parts[1],
                    normal: body.pose.rotation * patch.normal(),
                    points: std::array::from_fn(|at| {
                        (body.pose.translation - origin) + body.pose.rotation * anchor(at)
                    }),
                    muted: patch.is_muted(),
                });
            }
        }
    }

    /// Whether `contact` is a ghost beneath the surface that `floor` is on.
    fn hides(&self, collider: u32, floor: &Footing<S>, contact: &Footing<S>) -> bool {
        let tilt = (floor.normal - contact.normal).abs().max_component();
        if floor.muted
            || floor.obstacle == contact.obstacle
            || floor.part != contact.part
            || tilt < S::from_f64(SAME_NORMAL)
        {
            return false;
        }
        let (mover, obstacle) = (&self.colliders[collider], &self.colliders[contact.obstacle]);
        let origin = self.bodies[mover.body].pose.translation;
        let rounding = resolution_at(origin);
        let flush = S::from_f64(FLUSH).smaller(mover.core * S::from_f64(FLUSH_SHARE)).larger(rounding);
        let height = |point: Vec3<S>| floor.normal.dot(point - floor.points[0]);
        if contact.points.iter().any(|&point| height(point) > flush) {
            return false;
        }
        // From just above the floor, a real wall is at no distance, and a real slope has the contact's normal.
        let (pose, lift) = (obstacle.world_pose, flush * S::from_int(PROBE_HEIGHT));
        // A point on an edge may be rounded to just beside it, so the look is from a little farther in.
        let inward = (floor.normal * floor.normal.dot(contact.normal) - contact.normal).normalized();
        let inward = inward.unwrap_or(Vec3::ZERO) * flush;
        contact.points.iter().all(|&point| {
            let above = (origin - pose.translation) + point + inward + floor.normal * (lift - height(point));
            closest_point(&obstacle.shape, pose.rotation.inverse() * above, S::MAX).is_some_and(|nearest| {
                let surface = pose.rotation * nearest.normal;
                let is_floor = (surface - floor.normal).length() * S::TWO < (surface - contact.normal).length();
                nearest.distance > lift * S::HALF && is_floor
            })
        })
    }
}
