//! Rays against a soft body's skin.

use kinetra_collision::internal::{ray_cast, ray_cast_triangle};
use kinetra_collision::{Aabb, Interior, Shape};
use kinetra_math::{Quat, Scalar, Vec3};

use crate::SoftBody;
use crate::body::CLUSTER;
use crate::model::Facet;

#[derive(Clone, Copy, Debug)]
pub struct SkinHit<S> {
    pub distance: S,
    /// On the side that the ray came from.
    pub normal: Vec3<S>,
    /// The user's vertex at the facet's corner that is nearest to the hit.
    pub vertex: u32,
}

impl<S: Scalar> SoftBody<S> {
    /// The first hit within `limit` of a ray with a unit `direction`: on a triangle itself, or on a segment's capsule.
    pub fn cast_ray(&self, origin: Vec3<S>, direction: Vec3<S>, mut limit: S) -> Option<SkinHit<S>> {
        let (origin, mut nearest) = (origin - self.origin, None);
        let margin = self.model.radius + self.model.spacing * S::from_f64(0.01);
        let may_hit = |bounds: &Aabb<S>, limit: S| crosses(bounds.expanded(margin), origin, direction, limit);
        if !may_hit(&self.bounds, limit) {
            return None;
        }
        for (bounds, facets) in self.clusters.iter().zip(self.model.skin.facets.chunks(CLUSTER)) {
            for facet in if may_hit(bounds, limit) { facets } else { &[] } {
                if let Some((distance, normal)) = self.hit_facet(facet, origin, direction, limit) {
                    let apart =
                        |corner: u32| (self.positions[corner as usize] - (origin + direction * distance)).length();
                    let nearer = |best: u32, &corner: &u32| if apart(corner) < apart(best) { corner } else { best };
                    let vertex =
                        self.model.vertex_of_particle[facet.corners.iter().fold(facet.corners[0], nearer) as usize];
                    (limit, nearest) = (distance, Some(SkinHit { distance, normal, vertex }));
                }
            }
        }
        nearest
    }

    fn hit_facet(&self, facet: &Facet, origin: Vec3<S>, direction: Vec3<S>, limit: S) -> Option<(S, Vec3<S>)> {
        let corners @ [a, b, c] = facet.corners.map(|corner| self.positions[corner as usize]);
        if !self.model.skin.is_line {
            let (distance, scale) =
                (ray_cast_triangle(corners, origin, direction, limit)?, S::ONE / self.model.spacing);
            let normal = ((b - a) * scale).cross((c - a) * scale).normalized().unwrap_or(-direction);
            return Some((distance, if normal.dot(direction) > S::ZERO { -normal } else { normal }));
        }
        let axis = (b - a).normalized().unwrap_or(Vec3::Z);
        let capsule = Shape::capsule(self.model.radius, (b - a).dot(axis) * S::HALF).ok()?;
        let to_local = Quat::between(axis, Vec3::Z);
        let start = to_local * (origin - (a + b) * S::HALF);
        let hit = ray_cast(&capsule, start, to_local * direction, limit, Interior::Solid)?;
        Some((hit.distance, to_local.inverse() * hit.normal))
    }
}

fn crosses<S: Scalar>(bounds: Aabb<S>, origin: Vec3<S>, direction: Vec3<S>, limit: S) -> bool {
    let (mut near, mut far) = (S::ZERO, limit);
    for axis in 0..3 {
        let (low, high) = (bounds.min[axis] - origin[axis], bounds.max[axis] - origin[axis]);
        if direction[axis] != S::ZERO {
            let (low, high) = (low / direction[axis], high / direction[axis]);
            (near, far) = (near.larger(low.smaller(high)), far.smaller(low.larger(high)));
        } else if low > S::ZERO || high < S::ZERO {
            return false;
        }
    }
    near <= far
}
