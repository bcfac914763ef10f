//! Rays, casts, overlaps and distances against everything in a world.

mod filter;
mod material;
mod scratch;
mod search;

pub use filter::QueryFilter;
use kinetra_collision::internal::{
    checked_cast, checked_gap, checked_limit, checked_pose, checked_ray, checked_vector,
};
use kinetra_collision::{CastOptions, Material, QueryError, Ray, Shape};
use kinetra_math::{Pose, Vec3};
pub(crate) use material::reported_material;
pub(crate) use scratch::with_scratch;

use crate::{Number, Party, World, WorldError};

/// Fewer rays than this do not repay handing them to another thread.
const LEAST_RAYS_PER_THREAD: usize = 64;

/// Where a query met a collider. Vectors are in the world's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<S> {
    /// The collider, its body and their user data.
    pub party: Party,
    /// The triangle or child of the collider's shape; zero for any other shape.
    pub part: u32,
    /// On the collider (m).
    pub point: Vec3<S>,
    /// The unit vector out of the collider.
    pub normal: Vec3<S>,
    /// How far a ray or a cast shape travelled (m). For a query that does not move, it equals `separation`.
    pub distance: S,
    /// From `point` along `normal` to the query's point or shape (m); negative where they overlap.
    pub separation: S,
    /// The triangle's material if it has one, else the collider's.
    pub material: Material,
}

/// Scene queries. They see the world as the last step or edit left it, and any number of threads may ask at once.
///
/// A query that fills a `Vec` clears it first; keep the `Vec`, and queries soon stop allocating.
impl<S: Number> World<S> {
    /// A ray's nearest hit.
    pub fn cast_ray(&self, ray: &Ray<S>, filter: &QueryFilter<'_, S>) -> Result<Option<Hit<S>>, WorldError> {
        filter.check(&self.state)?;
        Ok(self.state.cast_ray(checked_ray(ray)?, filter))
    }

    /// Whether a ray hits anything, as for a line of sight. It stops at the first hit that it finds.
    pub fn ray_hits_any(&self, ray: &Ray<S>, filter: &QueryFilter<'_, S>) -> Result<bool, WorldError> {
        filter.check(&self.state)?;
        Ok(self.state.ray_hits_any(checked_ray(ray)?, filter))
    }

    /// All a ray's hits, nearest first: one for each convex collider, child of a compound, and triangle of a mesh.
    pub fn cast_ray_all(
        &self,
        ray: &Ray<S>,
        filter: &QueryFilter<'_, S>,
        hits: &mut Vec<Hit<S>>,
    ) -> Result<(), WorldError> {
        filter.check(&self.state)?;
        self.state.cast_ray_all(checked_ray(ray)?, filter, hits);
        Ok(())
    }

    /// The nearest hit of each ray, as for a lidar, on the world's [threads](crate::Settings::threads).
    pub fn cast_rays(
        &self,
        rays: &[Ray<S>],
        filter: &QueryFilter<'_, S>,
        hits: &mut Vec<Option<Hit<S>>>,
    ) -> Result<(), WorldError> {
        let state = &self.state;
        filter.check(state)?;
        rays.iter().try_for_each(|ray| checked_ray(ray).map(drop))?;
        hits.resize(rays.len(), None);
        let cast = |first: usize, hits: &mut [Option<Hit<S>>]| {
            for (hit, ray) in hits.iter_mut().zip(&rays[first..]) {
                *hit = checked_ray(ray).ok().and_then(|ray| state.cast_ray(ray, filter));
            }
        };
        match self.threads().filter(|_| rays.len() >= 2 * LEAST_RAYS_PER_THREAD) {
            Some(threads) => threads.run(&mut |workers| workers.split(hits, LEAST_RAYS_PER_THREAD, &cast)),
            None => cast(0, hits),
        }
        Ok(())
    }

    /// The first thing that `shape` meets as it travels from `start` along `direction`, whose length does not matter.
    pub fn cast_shape(
        &self,
        shape: &Shape<S>,
        start: Pose<S>,
        direction: impl Into<Vec3<S>>,
        options: CastOptions<S>,
        filter: &QueryFilter<'_, S>,
    ) -> Result<Option<Hit<S>>, WorldError> {
        filter.check(&self.state)?;
        let direction = direction.into().normalized().ok_or(QueryError::InvalidDirection)?;
        Ok(self.state.cast_shape(shape, checked_pose(start)?, direction, checked_cast(options)?, filter))
    }

    /// The colliders that share a point with `shape`, in the order of their handles.
    pub fn overlaps(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        filter: &QueryFilter<'_, S>,
        found: &mut Vec<Party>,
    ) -> Result<(), WorldError> {
        filter.check(&self.state)?;
        let pose = checked_pose(pose)?;
        found.clear();
        self.state.for_overlaps(shape, pose, filter, |collider| found.push(self.state.party(collider)));
        Ok(())
    }

    /// The nearest point of any surface within `max_distance` (m). Inside solids, it is on the one that is deepest.
    pub fn closest_point(
        &self,
        point: impl Into<Vec3<S>>,
        max_distance: S,
        filter: &QueryFilter<'_, S>,
    ) -> Result<Option<Hit<S>>, WorldError> {
        filter.check(&self.state)?;
        let (point, limit) = (checked_vector("point", point.into())?, checked_limit("maximum distance", max_distance)?);
        Ok(self.state.closest_point(point, limit, filter))
    }

    /// The collider nearest to `shape` within `max_distance` (m), or the one that it overlaps most deeply.
    pub fn distance(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        max_distance: S,
        filter: &QueryFilter<'_, S>,
    ) -> Result<Option<Hit<S>>, WorldError> {
        filter.check(&self.state)?;
        Ok(self.state.distance(shape, checked_pose(pose)?, checked_limit("maximum distance", max_distance)?, filter))
    }

    /// The points of contact that `shape` would have with what is within `margin` (m) of it.
    ///
    /// They are in the order of the colliders' handles. The one to four points of a manifold follow each other.
    pub fn shape_contacts(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        margin: S,
        filter: &QueryFilter<'_, S>,
        hits: &mut Vec<Hit<S>>,
    ) -> Result<(), WorldError> {
        filter.check(&self.state)?;
        let (pose, margin) = (checked_pose(pose)?, checked_gap("margin", margin)?);
        hits.clear();
        self.state.for_shape_contacts(shape, pose, margin, filter, |manifold| hits.extend(manifold));
        Ok(())
    }
}
