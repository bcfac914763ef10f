//! Contacts of soft bodies with the shapes of rigid ones.
//!
//! Each step finds what may touch, with a plane for each. A plane is fixed in its proxy's frame, and is made afresh
//! from the shape when it is about to act far from where it was made.

mod find;
mod solve;

use std::ops::Range;

use kinetra_collision::internal::{self as collision, Surface, part_surface};
use kinetra_collision::{ClosestPoint, Shape};
use kinetra_math::{Pose, Scalar, Vec3};

use crate::SoftBody;

/// The most faces of one mesh, height field or compound that hold a particle at once.
const MOST_FACES: usize = 3;

/// A collider near a soft body.
#[derive(Clone, Debug)]
pub struct Obstacle<S> {
    pub proxy: u32,
    pub shape: Shape<S>,
    /// In the proxy's frame.
    pub pose: Pose<S>,
    pub surface: Surface<S>,
}

/// A plane that touches a shape, in its proxy's frame.
#[derive(Clone, Copy, Debug, Default)]
struct Plane<S> {
    normal: Vec3<S>,
    point: Vec3<S>,
}

/// How a surface rubs.
#[derive(Clone, Copy, Debug, Default)]
struct Rub<S> {
    friction: S,
    /// The velocity at which it runs over its own body, in its proxy's frame (m/s).
    belt: Vec3<S>,
}

impl<S: Scalar> Obstacle<S> {
    #[inline]
    fn plane(&self, nearest: &ClosestPoint<S>) -> Plane<S> {
        Plane { normal: self.pose.rotation * nearest.normal, point: self.pose * nearest.point }
    }

    fn rub(&self, part: u32, body: &SoftBody<S>) -> Rub<S> {
        let surface = part_surface(&self.shape, part).unwrap_or(&self.surface);
        Rub { friction: surface.combine(&body.surface).friction, belt: self.pose.rotation * surface.surface_velocity }
    }
}

/// How far a contact keeps from its plane: the body's radius, less what is left of an overlap that the step began with.
#[derive(Clone, Copy, Debug)]
struct Gap<S> {
    at_start: S,
    growth: S,
}

impl<S: Scalar> Gap<S> {
    #[inline(always)]
    fn at(self, progress: S) -> S {
        self.at_start + self.growth * progress
    }
}

/// A particle near a convex shape. On the outer side of its plane it is certainly clear.
#[derive(Clone, Copy, Debug)]
struct AtConvex<S> {
    particle: u32,
    plane: Plane<S>,
    gap: Gap<S>,
    /// Where on a body that moves it has taken hold in this step, in the proxy's frame.
    grip: Option<Vec3<S>>,
}

/// A particle near a shape of many parts.
#[derive(Clone, Copy, Debug)]
struct AtParts<S> {
    particle: u32,
    gap: Gap<S>,
    /// Within `clearance` of `seen`, which is in the proxy's frame, nothing but its faces can touch it.
    seen: Vec3<S>,
    clearance: S,
    faces: [(Plane<S>, Rub<S>); MOST_FACES],
    face_count: usize,
}

/// A triangle or a segment near a part of a shape that could come between its corners.
#[derive(Clone, Copy, Debug)]
struct AtFacet<S> {
    corners: [u32; 3],
    /// Of the corners, in its nearest point.
    shares: [S; 3],
    part: u32,
    plane: Plane<S>,
    rub: Rub<S>,
    gap: Gap<S>,
    /// How far the two have moved against each other since the plane was made (m).
    drift: S,
}

/// The contacts of one member with one obstacle.
#[derive(Clone, Debug)]
struct Meeting<S> {
    member: usize,
    obstacle: usize,
    rub: Rub<S>,
    at_convex: Range<usize>,
    at_parts: Range<usize>,
    at_facets: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Contacts<S> {
    meetings: Vec<Meeting<S>>,
    at_convex: Vec<AtConvex<S>>,
    at_parts: Vec<AtParts<S>>,
    at_facets: Vec<AtFacet<S>>,
    /// By particle of the member being looked at.
    sightings: Vec<find::Sighting<S>>,
    pinned: Vec<bool>,
    faces: Vec<ClosestPoint<S>>,
    collision: collision::Scratch<S>,
}
