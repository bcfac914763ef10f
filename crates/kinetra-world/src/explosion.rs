//! Blasts that push everything around them.

use kinetra_collision::Aabb;
use kinetra_collision::internal::{checked_vector, closest_point};
use kinetra_math::{Vec3, Wrench};

use crate::error::{finite, finite_vector, not_negative, positive};
use crate::impulse::Whitening;
use crate::state::State;
use crate::{BodyMut, Number, QueryFilter, World, WorldError};

/// A blast, for [`World::explode`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explosion<S = f32> {
    center: Vec3<S>,
    radius: S,
    impulse: S,
    full_radius: S,
}

impl<S: Number> Explosion<S> {
    /// It gives `impulse` (N·s) to a body at `center`, and linearly less out to none at `radius` (m).
    ///
    /// A negative impulse pulls.
    pub fn new(center: impl Into<Vec3<S>>, radius: S, impulse: S) -> Self {
        Self { center: center.into(), radius, impulse, full_radius: S::ZERO }
    }

    /// It keeps its full impulse out to this distance (m), and falls off only from there. Default 0.
    #[must_use]
    pub fn with_full_radius(self, full_radius: S) -> Self {
        Self { full_radius, ..self }
    }

    fn impulse_at(&self, distance: S) -> S {
        if distance <= self.full_radius {
            return self.impulse;
        }
        self.impulse * ((self.radius - distance) / (self.radius - self.full_radius))
    }
}

/// What a blast does to one body.
struct Blow<S> {
    body: u32,
    /// From the blast to the body; negative inside it (m).
    distance: S,
    point: Vec3<S>,
    impulse: Vec3<S>,
}

impl<S: Number> World<S> {
    /// Strikes each dynamic body and link in a blast once, at its nearest point, and returns how many there were.
    ///
    /// Nothing shelters a body. One that holds the centre is pushed at its centre of mass.
    pub fn explode(&mut self, explosion: &Explosion<S>, filter: &QueryFilter<'_, S>) -> Result<usize, WorldError> {
        let state = &mut self.state;
        filter.check(state)?;
        checked_vector("centre", explosion.center)?;
        positive("the radius", explosion.radius)?;
        not_negative("the full radius", explosion.full_radius)?;
        finite("the impulse", explosion.impulse)?;

        let blows = state.blows(explosion, filter);
        for blow in &blows {
            let body = &state.bodies[blow.body];
            let impulse = Wrench::from_force_at(blow.impulse, body.arm_to(blow.point));
            let after = body.velocity + Whitening::of(body).response(impulse);
            finite_vector("each velocity after the explosion", after.linear.abs() + after.angular.abs())?;
            if body.is_in_tree() {
                state.try_striking_link(blow.body, impulse)?;
            }
        }
        for blow in &blows {
            BodyMut { state, index: blow.body }.apply_impulse_at(blow.impulse, blow.point)?;
        }
        Ok(blows.len())
    }
}

impl<S: Number> State<S> {
    fn blows(&self, explosion: &Explosion<S>, filter: &QueryFilter<'_, S>) -> Vec<Blow<S>> {
        let (Explosion { center, radius, .. }, mut colliders) = (*explosion, Vec::new());
        self.colliders_near(&Aabb::new(center, center).expanded(radius), filter, &mut colliders);
        let blow = |&collider: &u32| {
            let collider = &self.colliders[collider];
            let (pose, body) = (collider.world_pose, Some(&self.bodies[collider.body]).filter(|it| it.is_movable())?);
            let nearest = closest_point(&collider.shape, pose.inverse_point(center), radius)?;
            let (mut point, mut direction) = (pose * nearest.point, -(pose.rotation * nearest.normal));
            if nearest.distance < S::ZERO {
                point = body.pose.translation + body.center_offset();
                direction = (point - center).normalized().unwrap_or(Vec3::ZERO);
            }
            let (body, distance) = (collider.body, nearest.distance);
            (distance < radius).then(|| Blow {
                body,
                distance,
                point,
                impulse: direction * explosion.impulse_at(distance),
            })
        };
        let mut blows: Vec<_> = colliders.iter().filter_map(blow).collect();
        blows.sort_by(|a, b| {
            (a.body, a.distance).partial_cmp(&(b.body, b.distance)).unwrap_or(std::cmp::Ordering::Equal)
        });
        blows.dedup_by_key(|blow| blow.body);
        blows
    }
}
