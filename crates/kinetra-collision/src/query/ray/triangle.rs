//! Rays against triangles, with no cracks between neighbours.
//!
//! After Woop, Benthin and Wald, *Watertight Ray/Triangle Intersection* (2013). The corners are projected along the
//! ray, each in the same way whatever its triangle. Rounding can then turn an edge's test to zero, which counts as
//! inside, but never to the wrong sign.

use kinetra_math::{Scalar, Vec3};

use crate::numeric::conditioner;

/// A frame whose z axis is the ray.
pub(super) struct View<S> {
    origin: Vec3<S>,
    axes: [Vec3<S>; 3],
}

impl<S: Scalar> View<S> {
    #[inline(always)]
    pub fn new(origin: Vec3<S>, direction: Vec3<S>) -> Self {
        let [x, y] = direction.perpendiculars();
        Self { origin, axes: [x, y, direction] }
    }

    /// How far along the ray the triangle is, from either side, if that is within `limit`.
    #[inline(always)]
    pub fn distance_to(&self, [a, b, c]: [Vec3<S>; 3], limit: S) -> Option<S> {
        let project = |corner: Vec3<S>| {
            let offset = corner - self.origin;
            Vec3::new(offset.dot(self.axes[0]), offset.dot(self.axes[1]), offset.dot(self.axes[2]))
        };
        let (a, b, c) = (project(a), project(b), project(c));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        // Scaling up is exact, so aim high: only a triangle that is kilometres wide is scaled down.
        let factor = conditioner((high.x - low.x).larger(high.y - low.y) * S::from_f64(1.0 / 4096.0));
        let area = |p: Vec3<S>, q: Vec3<S>| (p.x * factor) * (q.y * factor) - (p.y * factor) * (q.x * factor);
        let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
        let outside = (areas.min_component() < S::ZERO) & (areas.max_component() > S::ZERO);
        // Seen edge on, the areas are all rounding error, and only the bounds tell a miss.
        let beside = (low.x.larger(low.y) > S::ZERO) | (high.x.smaller(high.y) < S::ZERO);
        let total = areas.x + areas.y + areas.z;
        if outside | beside | (total == S::ZERO) {
            return None;
        }
        let distance = a.z + (b.z - a.z) * (areas.y / total) + (c.z - a.z) * (areas.z / total);
        (distance >= S::ZERO && distance <= limit).then_some(distance)
    }
}
