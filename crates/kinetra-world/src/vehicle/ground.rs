//! Finding the ground under each wheel.

use kinetra_collision::{Aabb, CastOptions};
use kinetra_math::{Motion, Pose, Quat, Vec3, Wrench};

use super::design::{Design, WheelDesign};
use super::{Footprint, VehicleData, WheelCast, WheelData};
use crate::Number;
use crate::body::BodyData;
use crate::nearby::{Nearby, Touch};
use crate::state::State;

/// A surface is ground only if its normal has at least this cosine to the suspension.
const LEAST_FACING: f64 = 0.2;
/// A cast looks ahead by the chassis's coming motion, up to this many of the wheel's radii.
const MOST_AHEAD: i32 = 4;

impl<S: Number> VehicleData<S> {
    pub(super) fn find_ground(&mut self, state: &State<S>, nearby: &mut Nearby<S>) {
        let (index, design) = (self.chassis.0.index, &*self.design);
        let chassis = &state.bodies[index];
        let up = chassis.pose.rotation * (design.frame * Vec3::Z);
        for (wheel, own) in self.wheels.iter_mut().zip(&design.wheels) {
            let hub = chassis.pose * own.position;
            let falling = -chassis.velocity_at(hub).dot(up) * state.clock.dt * S::TWO;
            // A ray starts at the hub's highest place, and a shape has its lowest point there.
            let above = own.bump + if own.shape.is_some() { own.radius } else { S::ZERO };
            let length =
                own.bump + own.droop + own.radius + falling.clamped(S::ZERO, own.radius * S::from_int(MOST_AHEAD));
            let (start, end) = (hub + up * above, hub + up * (above - length));
            let size = own.shape.as_ref().map_or(S::TOLERANCE, |shape| shape.outer_radius());
            nearby.gather(state, Aabb { min: start.min(end), max: start.max(end) }.expanded(size), &|other| {
                state.colliders[other].body != index && state.colliders[other].filter.collides_with(design.filter)
            });

            let axes = wheel.axes(chassis, design);
            let least_facing = S::from_f64(LEAST_FACING);
            let hit = match &own.shape {
                None => nearby.ray(state, start, -up, length).filter(|hit| hit.normal.dot(up) >= least_facing),
                Some(shape) => {
                    let lying = Quat::new(S::HALF.sqrt(), S::HALF.sqrt(), S::ZERO, S::ZERO);
                    let options = CastOptions::default().with_max_distance(length).with_sliding(true);
                    nearby.cast(state, (shape, Pose::new(start, axes * lying)), -up, options, least_facing)
                }
            };
            let compression = hit.map(|hit| own.bump + own.radius - hit.distance);
            wheel.compression = compression.unwrap_or(-own.droop);
            let hit = hit.map(|hit| on_tread(hit, start - up * hit.distance, axes * Vec3::Y, own, design.cast));
            wheel.stand_on(state, hit);
        }
    }
}

/// A cylinder on flat ground touches it anywhere along a line, and this takes the line's middle.
fn on_tread<S: Number>(
    hit: Touch<S>,
    hub: Vec3<S>,
    axle: Vec3<S>,
    wheel: &WheelDesign<S>,
    cast: WheelCast,
) -> Touch<S> {
    match (hit.normal - axle * hit.normal.dot(axle)).normalized() {
        Some(spoke) if cast == WheelCast::Cylinder => Touch { point: hub - spoke * wheel.radius, ..hit },
        _ => hit,
    }
}

impl<S: Number> WheelData<S> {
    /// From axes with x the way that it rolls and y along its axle, to the world's.
    pub(super) fn axes(&self, chassis: &BodyData<S>, design: &Design<S>) -> Quat<S> {
        chassis.pose.rotation * design.frame * Quat::from_axis_angle(Vec3::Z, self.steering_angle)
    }

    fn stand_on(&mut self, state: &State<S>, hit: Option<Touch<S>>) {
        let Some(touch) = hit else { return self.lift() };
        let party = state.party(touch.collider);
        let same_body = self.footprint.filter(|old| old.party.body == party.body);
        let ground = state.owner(touch.collider);
        self.footprint = Some(Footprint {
            touch,
            party,
            on_collider: state.placed_shape(touch.collider).1.inverse_point(touch.point),
            anchor: same_body.filter(|old| old.party.collider == party.collider).and_then(|old| old.anchor),
            ground_velocity: ground.velocity,
            ground_change: same_body.map_or(Motion::ZERO, |old| ground.velocity - old.ground_velocity),
            reaction: same_body.map_or(Wrench::ZERO, |old| old.reaction),
            velocity: ground.velocity_at(touch.point) + state.belt_velocity(&touch),
        });
    }

    pub(super) fn lift(&mut self) {
        (self.footprint, self.forces, self.slip) = (None, [S::ZERO; 3], [S::ZERO; 2]);
    }
}
