//! Rays, casts and overlaps, in Bevy's types.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use kinetra::{BodyHandle, CastOptions, Hit, Number, QueryFilter, Ray, Shape, WorldError};

use crate::{Party, Physics, PhysicsError, ToBevy, ToPhysics};

/// What a query sees. By default that is every collider of an enabled body, but for triggers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpatialFilter {
    mask: Option<u32>,
    excluded: Vec<Entity>,
    triggers: bool,
}

impl SpatialFilter {
    /// Only colliders on one of these layers.
    #[must_use]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Not this collider, nor those of this body, character, link or robot. Calls add up.
    #[must_use]
    pub fn without(mut self, entity: Entity) -> Self {
        self.excluded.push(entity);
        self
    }

    /// Whether triggers are seen too.
    #[must_use]
    pub fn with_triggers(self, triggers: bool) -> Self {
        Self { triggers, ..self }
    }
}

/// Where a query met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpatialHit {
    /// What it met.
    pub party: Party,
    /// The triangle or child of the collider's shape; zero for any other shape.
    pub part: u32,
    /// On the collider (m).
    pub point: Vec3,
    /// The unit vector out of the collider.
    pub normal: Vec3,
    /// How far a ray or a shape travelled, or how far a point is outside the collider (m).
    pub distance: f32,
}

/// A system parameter that asks the world as the last tick left it. Systems that have one run side by side.
///
/// A direction may have any length. [`Physics::world`] has more queries, in the world's own number type.
#[derive(SystemParam)]
pub struct SpatialQuery<'w, S: Number = f32> {
    physics: Res<'w, Physics<S>>,
}

impl<S: Number> SpatialQuery<'_, S> {
    fn ask<T>(
        &self,
        filter: &SpatialFilter,
        query: impl FnOnce(&kinetra::World<S>, &QueryFilter<'_, S>) -> Result<T, WorldError>,
    ) -> Result<T, PhysicsError> {
        let (physics, mut bodies, mut colliders) = (&*self.physics, Vec::<BodyHandle>::new(), Vec::new());
        for &entity in &filter.excluded {
            let Some(entry) = physics.registry.entries.get(&entity) else { continue };
            bodies.extend(entry.body());
            colliders.extend(entry.collider.as_ref().map(|made| made.handle));
            let spawned = entry.robot().and_then(|made| physics.world.spawned(made.handle).ok());
            bodies.extend(spawned.into_iter().flat_map(|spawned| spawned.bodies().map(|(_, body)| body)));
        }
        bodies.retain(|&body| physics.world.body(body).is_ok());
        let is_seen = |collider: kinetra::ColliderRef<'_, S>| !colliders.contains(&collider.handle());
        let seen =
            QueryFilter::default().without_bodies(&bodies).with_triggers(filter.triggers).with_predicate(&is_seen);
        Ok(query(&physics.world, &filter.mask.map_or(seen, |mask| seen.with_mask(mask)))?)
    }

    fn hit(&self, hit: Hit<S>) -> SpatialHit {
        let (point, normal) = (hit.point.to_bevy(), hit.normal.to_bevy());
        SpatialHit {
            party: self.physics.party(hit.party),
            part: hit.part,
            point,
            normal,
            distance: hit.distance.cast(),
        }
    }

    fn physical<T: ToPhysics<S>>(value: T) -> T::Output {
        value.to_physics()
    }

    /// The nearest hit of a ray, within `max_distance` (m).
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: impl Into<Vec3>,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>, PhysicsError> {
        let ray = Self::ray(origin, direction.into(), max_distance);
        Ok(self.ask(filter, |world, filter| world.cast_ray(&ray, filter))?.map(|hit| self.hit(hit)))
    }

    /// All the hits of a ray, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: impl Into<Vec3>,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Vec<SpatialHit>, PhysicsError> {
        let (ray, mut hits) = (Self::ray(origin, direction.into(), max_distance), Vec::new());
        self.ask(filter, |world, filter| world.cast_ray_all(&ray, filter, &mut hits))?;
        Ok(hits.into_iter().map(|hit| self.hit(hit)).collect())
    }

    fn ray(origin: Vec3, direction: Vec3, max_distance: f32) -> Ray<S> {
        Ray::new(Self::physical(origin), Self::physical(direction)).with_max_distance(S::from_f64(max_distance.into()))
    }

    /// The first thing that a shape meets as it travels from `start`, whose scale is not used.
    pub fn cast_shape(
        &self,
        shape: &Shape<S>,
        start: Transform,
        direction: impl Into<Vec3>,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>, PhysicsError> {
        let (start, direction) = (Self::physical(start), Self::physical(direction.into()));
        let options = CastOptions::default().with_max_distance(S::from_f64(max_distance.into()));
        let hit = self.ask(filter, |world, filter| world.cast_shape(shape, start, direction, options, filter))?;
        Ok(hit.map(|hit| self.hit(hit)))
    }

    /// The colliders that share a point with a shape.
    pub fn overlaps(
        &self,
        shape: &Shape<S>,
        at: Transform,
        filter: &SpatialFilter,
    ) -> Result<Vec<Party>, PhysicsError> {
        let mut found = Vec::new();
        self.ask(filter, |world, filter| world.overlaps(shape, Self::physical(at), filter, &mut found))?;
        Ok(found.into_iter().map(|party| self.physics.party(party)).collect())
    }

    /// The nearest point of any surface within `max_distance` (m).
    pub fn closest_point(
        &self,
        point: Vec3,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>, PhysicsError> {
        let (point, limit) = (Self::physical(point), S::from_f64(max_distance.into()));
        Ok(self.ask(filter, |world, filter| world.closest_point(point, limit, filter))?.map(|hit| self.hit(hit)))
    }
}
