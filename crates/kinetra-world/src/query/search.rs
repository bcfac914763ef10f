//! The queries on a state, for code that has checked its input. Inside a step they see the poses that it began with.

use kinetra_collision::internal::{self as collision, PairCache, cast_reach, part_surface};
use kinetra_collision::{Aabb, CastOptions, Interior, Shape};
use kinetra_math::{Pose, Scalar, Vec3};

use super::{Hit, QueryFilter, reported_material, with_scratch};
use crate::Number;
use crate::collider::ColliderData;
use crate::state::State;

/// A ray's origin, unit direction, reach and rule for interiors.
pub(crate) type CheckedRay<S> = (Vec3<S>, Vec3<S>, S, Interior);

/// A [`Hit`] whose normal is still in its collider's frame, and its point too unless it is a ray's.
#[derive(Clone, Copy)]
struct LocalHit<S> {
    part: u32,
    point: Vec3<S>,
    normal: Vec3<S>,
    distance: S,
    separation: S,
}

impl<S: Scalar> LocalHit<S> {
    /// From a query that does not move.
    fn still(part: u32, point: Vec3<S>, normal: Vec3<S>, distance: S) -> Self {
        Self { part, point, normal, distance, separation: distance }
    }
}

/// The nearest hit so far. Of equals it is the lowest collider's, so the order of the visits does not matter.
struct Nearest<S> {
    best: Option<(u32, LocalHit<S>)>,
    /// A little beyond the best, so that rounding in a search's pruning loses no tie. Never negative.
    limit: S,
    slack: S,
}

impl<S: Scalar> Nearest<S> {
    #[inline]
    fn within(limit: S, around: Vec3<S>) -> Self {
        Self { best: None, limit, slack: around.abs().max_component() * (S::EPSILON * S::from_int(8)) + S::TOLERANCE }
    }

    #[inline]
    fn offer(&mut self, collider: u32, hit: LocalHit<S>) {
        let rank = |collider: u32, hit: LocalHit<S>| (hit.distance, hit.separation, collider);
        if self.best.is_none_or(|(other, best)| rank(collider, hit) < rank(other, best)) {
            self.best = Some((collider, hit));
            let distance = hit.distance.larger(S::ZERO);
            self.limit = self.limit.smaller(distance + distance * S::TOLERANCE + self.slack);
        }
    }
}

impl<S: Number> State<S> {
    #[inline]
    fn hit(&self, collider: u32, point: Vec3<S>, local: LocalHit<S>) -> Hit<S> {
        let (data, LocalHit { part, normal, distance, separation, .. }) = (&self.colliders[collider], local);
        let material = reported_material(part_surface(&data.shape, part).unwrap_or(&data.surface));
        let normal = data.world_pose.rotation * normal;
        Hit { party: self.party(collider), part, point, normal, distance, separation, material }
    }

    fn placed_hit(&self, (collider, local): (u32, LocalHit<S>)) -> Hit<S> {
        self.hit(collider, self.colliders[collider].world_pose * local.point, local)
    }

    /// The nearest hit that `test` finds, given a limit, on the colliders in the way of a moving box.
    #[inline]
    fn first_along(
        &self,
        (start, direction, limit): (Aabb<S>, Vec3<S>, S),
        filter: &QueryFilter<'_, S>,
        mut test: impl FnMut(&ColliderData<S>, S) -> Option<LocalHit<S>>,
    ) -> Option<(u32, LocalHit<S>)> {
        let mut nearest = Nearest::within(limit, start.center());
        for tree in filter.trees() {
            self.broad.trees[tree].cast(&start, direction, nearest.limit, |collider, limit| {
                if filter.accepts(self, collider)
                    && let Some(hit) = test(&self.colliders[collider], limit)
                {
                    nearest.offer(collider, hit);
                }
                nearest.limit
            });
        }
        nearest.best
    }

    /// The nearest hit that `test` finds, given a limit, on the colliders around a box.
    #[inline]
    fn nearest_around(
        &self,
        (around, limit): (Aabb<S>, S),
        filter: &QueryFilter<'_, S>,
        mut test: impl FnMut(&ColliderData<S>, S) -> Option<LocalHit<S>>,
    ) -> Option<Hit<S>> {
        let mut nearest = Nearest::within(limit, around.center());
        for tree in filter.trees() {
            self.broad.trees[tree].near(&around, nearest.limit, |collider, limit| {
                if filter.accepts(self, collider)
                    && let Some(hit) = test(&self.colliders[collider], limit)
                {
                    nearest.offer(collider, hit);
                }
                nearest.limit
            });
        }
        nearest.best.map(|best| self.placed_hit(best))
    }

    /// Sets `found` to the colliders that pass `filter` and whose boxes meet `aabb`, in the order of their indices.
    pub fn colliders_near(&self, aabb: &Aabb<S>, filter: &QueryFilter<'_, S>, found: &mut Vec<u32>) {
        found.clear();
        filter.trees().for_each(|tree| self.broad.trees[tree].overlapping(aabb, |collider| found.push(collider)));
        found.sort_unstable();
        found.retain(|&collider| filter.accepts(self, collider));
    }

    pub fn cast_ray(&self, ray: CheckedRay<S>, filter: &QueryFilter<'_, S>) -> Option<Hit<S>> {
        let (origin, direction, limit, _) = ray;
        let path = (Aabb::new(origin, origin), direction, limit);
        let (collider, hit) = self.first_along(path, filter, |collider, limit| ray_hit(collider, ray, limit))?;
        Some(self.hit(collider, origin + direction * hit.distance, hit))
    }

    pub fn ray_hits_any(&self, ray: CheckedRay<S>, filter: &QueryFilter<'_, S>) -> bool {
        let (origin, direction, limit, _) = ray;
        filter.trees().any(|tree| {
            let mut found = false;
            self.broad.trees[tree].cast(&Aabb::new(origin, origin), direction, limit, |collider, _| {
                found =
                    found || filter.accepts(self, collider) && ray_hit(&self.colliders[collider], ray, limit).is_some();
                if found { -S::ONE } else { limit }
            });
            found
        })
    }

    pub fn cast_ray_all(&self, ray: CheckedRay<S>, filter: &QueryFilter<'_, S>, hits: &mut Vec<Hit<S>>) {
        let (origin, direction, limit, interior) = ray;
        hits.clear();
        for tree in filter.trees() {
            self.broad.trees[tree].cast(&Aabb::new(origin, origin), direction, limit, |collider, _| {
                let ColliderData { world_pose: pose, shape, .. } = &self.colliders[collider];
                if filter.accepts(self, collider) {
                    let (from, along) = (pose.inverse_point(origin), pose.rotation.inverse() * direction);
                    collision::ray_cast_all(shape, from, along, limit, interior, |hit, limit| {
                        hits.push(self.hit(collider, origin + direction * hit.distance, of_ray(hit)));
                        limit
                    });
                }
                limit
            });
        }
        let rank = |hit: &Hit<S>| (hit.distance, hit.party.collider, hit.part);
        hits.sort_unstable_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
    }

    /// `direction` is a unit vector.
    pub fn cast_shape(
        &self,
        shape: &Shape<S>,
        start: Pose<S>,
        direction: Vec3<S>,
        options: CastOptions<S>,
        filter: &QueryFilter<'_, S>,
    ) -> Option<Hit<S>> {
        let (reach, gap) = cast_reach(options);
        let path = (shape.aabb(start).expanded(gap), direction, reach);
        let first = with_scratch(|scratch| {
            // A sliding cast looks past its limit, so its verdict would depend on what had narrowed that limit.
            self.first_along(path, filter, |ColliderData { world_pose: pose, shape: obstacle, .. }, _| {
                let (start, direction) = (pose.inverse_mul(start), pose.rotation.inverse() * direction);
                let hit = collision::shape_cast(obstacle, shape, start, direction, options, &mut scratch.collision)?;
                let still = LocalHit::still(hit.parts[0], hit.point, hit.normal, hit.separation);
                Some(LocalHit { distance: hit.distance, ..still })
            })
        });
        first.map(|first| self.placed_hit(first))
    }

    /// Calls `visit` for each collider that the shape overlaps, in the order of their indices.
    pub fn for_overlaps(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        filter: &QueryFilter<'_, S>,
        mut visit: impl FnMut(u32),
    ) {
        with_scratch::<S, _>(|scratch| {
            self.colliders_near(&shape.aabb(pose), filter, &mut scratch.colliders);
            for &index in &scratch.colliders {
                let collider = &self.colliders[index];
                if collision::overlaps(&collider.shape, shape, collider.world_pose.inverse_mul(pose)) {
                    visit(index);
                }
            }
        });
    }

    pub fn closest_point(&self, point: Vec3<S>, max_distance: S, filter: &QueryFilter<'_, S>) -> Option<Hit<S>> {
        self.nearest_around((Aabb::new(point, point), max_distance), filter, |collider, limit| {
            let at = collision::closest_point(&collider.shape, collider.world_pose.inverse_point(point), limit)?;
            Some(LocalHit::still(at.part, at.point, at.normal, at.distance))
        })
    }

    pub fn distance(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        max_distance: S,
        filter: &QueryFilter<'_, S>,
    ) -> Option<Hit<S>> {
        with_scratch(|scratch| {
            self.nearest_around((shape.aabb(pose), max_distance), filter, |collider, limit| {
                let pose = collider.world_pose.inverse_mul(pose);
                let at = collision::distance(&collider.shape, shape, pose, limit, &mut scratch.collision)?;
                Some(LocalHit::still(at.parts[0], at.points[0], at.normal, at.distance))
            })
        })
    }

    /// Calls `visit` with the points of each manifold between a free shape and the colliders within `margin` (m).
    pub fn for_shape_contacts(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        margin: S,
        filter: &QueryFilter<'_, S>,
        mut visit: impl FnMut(&[Hit<S>]),
    ) {
        with_scratch(|super::scratch::Scratch { collision: scratch, manifolds, colliders }| {
            self.colliders_near(&shape.aabb(pose).expanded(margin), filter, colliders);
            for &index in colliders.iter() {
                let (collider, method) = (&self.colliders[index], self.settings.convex_method);
                let (pose, mut cache) = (collider.world_pose.inverse_mul(pose), PairCache::default());
                manifolds.clear();
                collision::collide(&collider.shape, shape, &pose, margin, method, &mut cache, scratch, manifolds);
                for manifold in manifolds.iter() {
                    let hits = manifold.points.map(|at| {
                        let local = LocalHit::still(manifold.parts[0], at.point, manifold.normal, at.separation);
                        self.placed_hit((index, local))
                    });
                    visit(&hits[..usize::from(manifold.count)]);
                }
            }
        });
    }
}

#[inline]
fn of_ray<S: Scalar>(hit: kinetra_collision::RayHit<S>) -> LocalHit<S> {
    LocalHit { part: hit.part, point: Vec3::ZERO, normal: hit.normal, distance: hit.distance, separation: S::ZERO }
}

#[inline]
fn ray_hit<S: Scalar>(collider: &ColliderData<S>, ray: CheckedRay<S>, limit: S) -> Option<LocalHit<S>> {
    let (pose, (origin, direction, _, interior)) = (collider.world_pose, ray);
    let (origin, direction) = (pose.inverse_point(origin), pose.rotation.inverse() * direction);
    collision::ray_cast(&collider.shape, origin, direction, limit, interior).map(of_ray)
}
