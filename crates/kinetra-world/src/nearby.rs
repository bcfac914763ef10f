//! The colliders around a character or a wheel, found once for the many questions that a step asks of them.

use kinetra_collision::internal::{self as collision, Manifold, PairCache, Surface, part_surface};
use kinetra_collision::{Aabb, CastOptions, ConvexMethod, Interior, Shape};
use kinetra_math::{Pose, Scalar, Vec3, Wrench};
use kinetra_record::record;

use crate::Number;
use crate::body::BodyData;
use crate::impulse::Whitening;
use crate::state::State;

#[derive(Default)]
pub(crate) struct Nearby<S> {
    /// In order, so that the shape of the broad phase's trees decides no tie.
    colliders: Vec<u32>,
    collision: collision::Scratch<S>,
    manifolds: Vec<Manifold<S>>,
}

/// A place on a collider, in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<S> {
    pub collider: u32,
    pub part: u32,
    pub point: Vec3<S>,
    /// Out of the collider.
    pub normal: Vec3<S>,
    /// How far the cast went; or for a shape in place, its signed distance (m).
    pub distance: S,
}

record!(Touch<S> { saved { collider, part, point, normal, distance } });

impl<S: Number> Nearby<S> {
    /// Finds the solid colliders in a box that are `wanted`.
    pub fn gather(&mut self, state: &State<S>, aabb: Aabb<S>, wanted: &dyn Fn(u32) -> bool) {
        self.colliders.clear();
        for tree in state.broad.trees.iter().filter(|_| state.settings.contacts) {
            tree.overlapping(&aabb, &mut |collider| {
                if !state.colliders[collider].trigger && wanted(collider) {
                    self.colliders.push(collider);
                }
            });
        }
        self.colliders.sort_unstable();
    }

    pub fn colliders(&self) -> &[u32] {
        &self.colliders
    }

    /// The first hit of a ray with a unit `direction`. It hits a solid that it starts in at once.
    pub fn ray(&self, state: &State<S>, origin: Vec3<S>, direction: Vec3<S>, length: S) -> Option<Touch<S>> {
        let hits = self.colliders.iter().filter_map(|&collider| {
            let (shape, pose) = state.placed_shape(collider);
            let (start, along) = (pose.inverse_point(origin), pose.rotation.inverse() * direction);
            let hit = collision::ray_cast(shape, start, along, length, Interior::Solid)?;
            let (point, normal) = (origin + direction * hit.distance, pose.rotation * hit.normal);
            Some(Touch { collider, part: hit.part, point, normal, distance: hit.distance })
        });
        hits.reduce(|first, hit| if hit.distance < first.distance { hit } else { first })
    }

    /// The first hit of a shape that moves along a unit `direction`, among those whose normal has at least the
    /// cosine `least_facing` to the way back.
    pub fn cast(
        &mut self,
        state: &State<S>,
        (shape, start): (&Shape<S>, Pose<S>),
        direction: Vec3<S>,
        options: CastOptions<S>,
        least_facing: S,
    ) -> Option<Touch<S>> {
        let hits = self.colliders.iter().filter_map(|&collider| {
            let (obstacle, pose) = state.placed_shape(collider);
            let along = pose.rotation.inverse() * direction;
            let hit =
                collision::shape_cast(obstacle, shape, pose.inverse_mul(start), along, options, &mut self.collision)?;
            let (point, normal) = (pose * hit.point, pose.rotation * hit.normal);
            let touch = Touch { collider, part: hit.parts[0], point, normal, distance: hit.distance };
            (-normal.dot(direction) >= least_facing).then_some(touch)
        });
        hits.reduce(|first, hit| if hit.distance < first.distance { hit } else { first })
    }

    /// Lists the nearest point of each surface that is within `margin` of a shape.
    pub fn touches(
        &mut self,
        state: &State<S>,
        (shape, place): (&Shape<S>, Pose<S>),
        margin: S,
        found: &mut Vec<Touch<S>>,
    ) {
        let Self { colliders, collision: scratch, manifolds } = self;
        found.clear();
        for &collider in colliders.iter() {
            let (obstacle, pose) = state.placed_shape(collider);
            let (relative, cache) = (pose.inverse_mul(place), &mut PairCache::default());
            manifolds.clear();
            collision::collide(obstacle, shape, &relative, margin, ConvexMethod::Auto, cache, scratch, manifolds);
            found.extend(manifolds.iter().filter_map(|manifold| {
                let nearest =
                    manifold.points().iter().reduce(|a, b| if b.separation < a.separation { b } else { a })?;
                let (point, normal) = (pose * nearest.point, pose.rotation * manifold.normal);
                Some(Touch { collider, part: manifold.parts[0], point, normal, distance: nearest.separation })
            }));
        }
    }
}

impl<S: Number> State<S> {
    /// A collider's shape and pose, which is current even in the middle of a step.
    pub fn placed_shape(&self, collider: u32) -> (&Shape<S>, Pose<S>) {
        let data = &self.colliders[collider];
        (&data.shape, self.bodies[data.body].pose * data.pose)
    }

    pub fn owner(&self, collider: u32) -> &BodyData<S> {
        &self.bodies[self.colliders[collider].body]
    }

    pub fn surface_at(&self, touch: &Touch<S>) -> &Surface<S> {
        let collider = &self.colliders[touch.collider];
        part_surface(&collider.shape, touch.part).unwrap_or(&collider.surface)
    }

    /// The velocity at which a surface runs over its own body, as a conveyor belt does (m/s).
    pub fn belt_velocity(&self, touch: &Touch<S>) -> Vec3<S> {
        let velocity = self.placed_shape(touch.collider).1.rotation * self.surface_at(touch).surface_velocity;
        velocity - touch.normal * velocity.dot(touch.normal)
    }
}

impl<S: Scalar> BodyData<S> {
    pub fn velocity_at(&self, point: Vec3<S>) -> Vec3<S> {
        self.velocity.at(self.arm_to(point)).linear
    }

    /// The speed that a unit impulse gives a point along its unit `direction` (1/kg). A link counts as a free body.
    pub fn mobility(&self, point: Vec3<S>, direction: Vec3<S>) -> S {
        let impulse = Wrench::from_force_at(direction, self.arm_to(point));
        Whitening::of(self).response(impulse).dot(impulse)
    }
}
