//! Contacts with what lies under the surface that a shape slides on.
//!
//! A resting shape sinks a little into its floor. Where two flush tiles meet, that sliver strikes the side of the
//! next tile. Such a contact adds nothing to the floor's own, and is felt as a bump.

use kinetra_math::{Scalar, Vec3};

use super::convex::Pair;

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
