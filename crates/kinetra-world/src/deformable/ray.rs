//! Rays against deformables.

use kinetra_collision::Ray;
use kinetra_collision::internal::checked_ray;
use kinetra_math::Vec3;

use crate::{DeformableHandle, Number, QueryFilter, World, WorldError};

/// Where a ray met a deformable. Vectors are in the world's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeformableHit<S> {
    /// What it met.
    pub deformable: DeformableHandle,
    /// The nearest vertex of the triangle or the segment that it met.
    pub vertex: u32,
    /// On that triangle itself, or at the radius of that segment (m).
    pub point: Vec3<S>,
    /// The unit normal there, on the side that the ray came from.
    pub normal: Vec3<S>,
    /// How far the ray travelled (m).
    pub distance: S,
}

impl<S: Number> World<S> {
    /// A ray's nearest hit among the deformables, which [`Self::cast_ray`] does not see.
    ///
    /// Of the filter, only its mask and what it is colliding with count.
    pub fn cast_ray_at_deformables(
        &self,
        ray: &Ray<S>,
        filter: &QueryFilter<'_, S>,
    ) -> Result<Option<DeformableHit<S>>, WorldError> {
        let ((origin, direction, mut limit, _), mut nearest) = (checked_ray(ray)?, None);
        for view in self.deformables().filter(|it| it.is_enabled() && filter.accepts_layers(it.filter())) {
            if let Some(hit) = view.soft().cast_ray(origin, direction, limit) {
                let (deformable, point) = (view.handle(), origin + direction * hit.distance);
                limit = hit.distance;
                nearest =
                    Some(DeformableHit { deformable, vertex: hit.vertex, point, normal: hit.normal, distance: limit });
            }
        }
        Ok(nearest)
    }
}
