//! Contacts with what lies under the surface that a shape slides on.
//!
//! A resting shape sinks a little into its floor. Where two flush tiles meet, that sliver strikes the side of the
//! next tile. Such a contact adds nothing to the floor's own, and is felt as a bump.

use kinetra_math::{Pose, Scalar, Vec3};

use super::convex::{Convex, Pair};
use super::manifold::{Manifold, ManifoldPoint, deepest};
use super::triangle::FLAT;
use crate::Shape;

/// How far a shape may be sunk into a floor that carries it, in slacks: an eighth of its half thickness.
const MOST_SUNK: i32 = 128;
/// The cosine of the least angle between a floor's normal and that of a contact which it hides.
const ACROSS: f64 = 0.5;

/// The plane of a contact, with its normal towards the shape that it carries.
pub(crate) struct Floor<S> {
    pub normal: Vec3<S>,
    pub point: Vec3<S>,
    pub slack: S,
}

impl<S: Scalar> Floor<S> {
    pub fn height(&self, point: Vec3<S>) -> S {
        self.normal.dot(point - self.point)
    }

    /// Whether the point is below the plane, or flush with it.
    pub fn is_over(&self, point: Vec3<S>) -> bool {
        self.height(point) <= self.slack * S::TWO
    }

    /// Whether a contact with this normal pushes along the floor, and is not a second floor a little lower.
    pub fn is_across(&self, normal: Vec3<S>) -> bool {
        self.normal.dot(normal) < S::from_f64(ACROSS)
    }

    /// Whether all of `pair.b` is above the plane, but for a sliver.
    pub fn carries(&self, pair: &Pair<'_, S>) -> bool {
        let lowest = pair.place(pair.b.support(-pair.rotation.transpose_mul(self.normal)).0);
        self.height(lowest) - pair.b.radius >= -self.slack * S::from_int(MOST_SUNK)
    }
}

/// Whether `contact` is a bump at a seam in the surface that `floor` is on, and should be dropped.
///
/// Both manifolds have an obstacle as `a` and the convex `shape` as `b`, and are in one frame, in which `shape` is at
/// `pose` and `inside` is a point well within the obstacle of `contact`. A dropped contact must not serve as a floor.
pub(super) fn is_seam<S: Scalar>(
    shape: &Shape<S>,
    pose: &Pose<S>,
    floor: &Manifold<S>,
    contact: &Manifold<S>,
    inside: Vec3<S>,
) -> bool {
    if (floor.normal - contact.normal).abs().max_component() <= S::from_f64(FLAT) {
        return false;
    }
    let (Some(convex), Some(carried), Some(struck)) =
        (Convex::of(shape), deepest(floor.points()), deepest(contact.points()))
    else {
        return false;
    };
    let slack = convex.slack(convex.scale() + carried.point.abs().max_component());
    let floor = Floor { normal: floor.normal, point: carried.point, slack };
    // A round shape meets the next tile's edge with a normal that is only a little tilted.
    let is_flush = |point: &ManifoldPoint<S>| floor.height(point.point) >= -slack * S::TWO;
    let is_grazing =
        contact.count <= 2 && struck.separation > carried.separation && contact.points().iter().all(is_flush);
    (is_grazing || floor.is_across(contact.normal))
        && floor.height(inside) < S::ZERO
        && contact.points().iter().all(|point| floor.is_over(point.point))
        && floor.carries(&Pair::new(convex, convex, pose))
}
