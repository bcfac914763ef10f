//! Sensors of geometry alone: rays, gaps and containment.

use kinetra_collision::internal::{closest_point, distance, ray_cast};
use kinetra_collision::{Interior, Shape, ShapeView};
use kinetra_math::{Pose, Vec3};
use kinetra_scene::{SensorField, SensorKind};

use super::Reader;
use super::plan::{Form, Part, Probe};
use crate::query::with_scratch;
use crate::{ColliderRef, Number, QueryFilter};

/// In a world of up to this many colliders, a ray tries them all sooner than it would search the trees.
const MOST_LISTED: u32 = 64;

/// A shape that rangefinders can see, in a ball about its origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight<S> {
    pose: Pose<S>,
    radius: S,
    seen: Seen,
}

#[derive(Clone, Copy, Debug)]
enum Seen {
    Collider(u32),
    /// One of [`SensorPlan::surfaces`](super::SensorPlan::surfaces).
    Surface(usize),
}

impl<'a, S: Number> Reader<'a, S> {
    /// Whether a point of the world is in a site's shape.
    pub(super) fn holds(self, site: &Part<S>, point: Vec3<S>) -> Option<bool> {
        let Form::Site(Some(shape)) = &site.form else { return None };
        Some(closest_point(shape, self.frame(site)?.pose().inverse_point(point), S::ZERO).is_some())
    }

    /// Whether rangefinders see a body's colliders.
    fn shows_colliders(self, body: u32) -> bool {
        !self.spawn.link_of(body).is_some_and(|link| self.plan.links[link].has_surfaces)
    }

    /// Lists the surfaces, and the colliders if those are few.
    #[inline]
    pub(super) fn find_sights(self, sights: &mut Vec<Sight<S>>) {
        if !self.plan.has_rays {
            return;
        }
        let (colliders, bodies) = (&self.state.colliders, &self.state.bodies);
        sights.clear();
        if colliders.slots() <= MOST_LISTED {
            for (index, it) in colliders.indices().map(|index| (index, &colliders[index])) {
                if !it.trigger && bodies[it.body].enabled && self.shows_colliders(it.body) {
                    sights.push(Sight { pose: it.world_pose, radius: it.radius, seen: Seen::Collider(index) });
                }
            }
        }
        for (index, &(link, pose, _, radius)) in self.plan.surfaces.iter().enumerate() {
            let body = self.body(link).filter(|body| body.enabled);
            sights.extend(body.map(|body| Sight { pose: body.pose * pose, radius, seen: Seen::Surface(index) }));
        }
    }

    /// The distance to the nearest surface along a ray, and the normal there. The ray passes through `link`.
    fn nearest_surface(
        self,
        link: usize,
        (origin, direction): (Vec3<S>, Vec3<S>),
        sights: &[Sight<S>],
    ) -> Option<(S, Vec3<S>)> {
        let (own, mut nearest) = (self.spawn.body_index(link)?, None);
        if self.state.colliders.slots() > MOST_LISTED {
            let is_seen = |it: ColliderRef<'_, S>| it.data().body != own && self.shows_colliders(it.data().body);
            let filter = QueryFilter::default().with_predicate(&is_seen);
            let hit = self.state.cast_ray((origin, direction, S::MAX, Interior::Hollow), &filter);
            nearest = hit.map(|hit| (hit.distance, hit.normal));
        }
        for Sight { pose, radius, seen } in sights {
            let (way, limit) = (pose.translation - origin, nearest.map_or(S::MAX, |(distance, _)| distance));
            let ahead = way.dot(direction);
            let is_aside = way.cross(direction).length_squared() > *radius * *radius + S::TINY;
            if is_aside | (ahead < -*radius) | (ahead - *radius > limit) {
                continue;
            }
            let (shape, interior) = match *seen {
                Seen::Collider(index) if self.state.colliders[index].body == own => continue,
                Seen::Collider(index) => (&self.state.colliders[index].shape, Interior::Hollow),
                Seen::Surface(index) => match &self.plan.surfaces[index] {
                    (owner, ..) if *owner == link => continue,
                    (_, _, shape, _) if matches!(shape.view(), ShapeView::Plane) => (shape, Interior::Ignored),
                    (_, _, shape, _) => (shape, Interior::Hollow),
                },
            };
            let (from, along) = (pose.inverse_point(origin), pose.rotation.inverse() * direction);
            let hit = ray_cast(shape, from, along, limit, interior);
            nearest = hit.map(|hit| (hit.distance, pose.rotation * hit.normal)).or(nearest);
        }
        nearest
    }

    pub(super) fn read_ray(
        self,
        part: &Part<S>,
        fields: &[SensorField],
        sights: &[Sight<S>],
        mut values: &mut [S],
    ) -> Option<()> {
        let Pose { translation: origin, rotation } = self.frame(part)?.pose();
        let direction = rotation * Vec3::Z;
        let hit = self.nearest_surface(part.link, (origin, direction), sights);
        for field in fields {
            let vector = match (field, hit) {
                (SensorField::Distance, _) => Vec3::X * hit.map_or(-S::ONE, |(distance, _)| distance),
                (SensorField::Origin, _) => origin,
                (SensorField::Direction, Some(_)) => direction,
                (SensorField::Point, Some((distance, _))) => origin + direction * distance,
                (_, hit) => hit.map_or(Vec3::ZERO, |(_, normal)| normal),
            };
            values.split_off_mut(..field.size())?.copy_from_slice(&vector.to_array()[..field.size()]);
        }
        Some(())
    }

    /// The shapes of a site, a collider or a body, with their poses in the world.
    fn shapes<'p>(self, part: &'p Part<S>) -> Option<impl Iterator<Item = (&'p Shape<S>, Pose<S>)>>
    where
        'a: 'p,
    {
        let (frame, body) = (self.frame(part)?, self.spawn.body_index(part.link)?);
        let own = match &part.form {
            Form::Site(shape) => shape.as_ref(),
            &Form::Collider(index) => Some(&self.state.colliders[self.spawn.collider_index(index)?].shape),
            _ => None,
        };
        let colliders = self.state.colliders_of(body).map(move |index| &self.state.colliders[index]);
        let of_body = colliders.filter(move |it| own.is_none() && !it.trigger);
        Some(
            own.map(|shape| (shape, frame.pose()))
                .into_iter()
                .chain(of_body.map(move |it| (&it.shape, frame.body.pose * it.pose))),
        )
    }

    pub(super) fn read_gap(self, probe: &Probe<S>, part: &Part<S>, values: &mut [S]) -> Option<()> {
        let (mut least, mut points) = (probe.reach, None);
        with_scratch::<S, _>(|scratch| {
            for (first, pose) in self.shapes(part)? {
                for (second, other) in self.shapes(probe.reference.part()?)? {
                    let limit = least.larger(S::ZERO);
                    let gap = distance(first, second, pose.inverse_mul(other), limit, &mut scratch.collision);
                    if let Some(gap) = gap.filter(|gap| gap.distance < least) {
                        (least, points) = (gap.distance, Some(gap.points.map(|point| pose * point)));
                    }
                }
            }
            Some(())
        })?;
        match probe.kind {
            SensorKind::Distance => values[0] = least,
            SensorKind::DistanceNormal => values.copy_from_slice(&(points?[1] - points?[0]).normalized()?.to_array()),
            _ => values.copy_from_slice(points?.map(Vec3::to_array).as_flattened()),
        }
        Some(())
    }
}
