//! Vehicles whose wheels are casts from a chassis, and not bodies.
//!
//! Before the solver, each vehicle finds the forces of its suspension, tyres, brakes and drive, and applies them to
//! its chassis and its ground for the step.

mod description;
mod design;
mod drivetrain;
mod ground;
mod powertrain;
mod rows;
mod solve;
mod steering;
mod stored;
mod tyre;
mod view;

use std::sync::Arc;

pub use description::{AntiRollBar, Balance, Suspension, Tyre, Vehicle, Wheel, WheelCast};
use design::Design;
use drivetrain::Drivetrain;
use kinetra_math::{Motion, Scalar, Vec3, Wrench};
pub use powertrain::{Differential, Engine, Gearbox};
pub use view::{VehicleMut, VehicleRef, WheelContact, WheelRef};

use crate::body::BodyData;
use crate::error::{Checked, applicable, finite};
use crate::nearby::{Nearby, Touch};
use crate::state::State;
use crate::{BodyHandle, BodyKind, Number, Party, VehicleHandle, World, WorldError};

/// A sleeping vehicle wakes when the ground under a wheel has moved this far (m).
const WAKING_SHIFT: f64 = 0.001;

#[derive(Clone, Debug)]
pub(crate) struct VehicleData<S> {
    design: Arc<Design<S>>,
    pub chassis: BodyHandle,
    controls: Controls<S>,
    /// Where the steering is, on its way to its control.
    steering: S,
    lean_torque: S,
    drivetrain: Drivetrain<S>,
    wheels: Vec<WheelData<S>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Controls<S> {
    throttle: S,
    brake: S,
    handbrake: S,
    clutch: S,
    steering: S,
}

#[derive(Clone, Copy, Debug, Default)]
struct WheelData<S> {
    /// About its axle, positive forward (rad/s), and the integral of that.
    spin: S,
    angle: S,
    steering_angle: S,
    /// Above its place at rest (m). Beyond its travel, this is where it would have to be to touch the ground.
    compression: S,
    /// The ground's on the tyre: along, across and normal (N).
    forces: [S; 3],
    /// The torque of its brakes and its rolling resistance (N·m).
    braking: S,
    /// The slip ratio, and the tangent of the slip angle.
    slip: [S; 2],
    footprint: Option<Footprint<S>>,
}

/// Where a wheel met the ground, or was about to, when the last step began.
#[derive(Clone, Copy, Debug)]
struct Footprint<S> {
    touch: Touch<S>,
    party: Party,
    /// The touch's point, and where a tyre that sticks belongs, in the collider's frame.
    on_collider: Vec3<S>,
    anchor: Option<Vec3<S>>,
    /// Of the ground's surface at that point.
    velocity: Vec3<S>,
    /// Of the ground's body, and its change in the step before.
    ground_velocity: Motion<S>,
    ground_change: Motion<S>,
    /// The wheel's on the ground's body, about its centre of mass.
    reaction: Wrench<S>,
}

#[derive(Default)]
pub(crate) struct Scratch<S> {
    nearby: Nearby<S>,
    partners: Vec<rows::Partner<S>>,
    /// By wheel.
    treads: Vec<Option<solve::Tread<S>>>,
    /// By wheel, when the step began.
    spins: Vec<S>,
}

impl<S: Number> World<S> {
    /// Puts a dynamic rigid body on wheels. Its springs are tuned to the mass and the gravity that it has now, and
    /// its wheels roll at its speed.
    pub fn add_vehicle(&mut self, chassis: BodyHandle, vehicle: &Vehicle) -> Result<VehicleHandle, WorldError> {
        let state = &mut self.state;
        let body = &state.bodies[chassis.find(&state.bodies)?];
        applicable(body.kind == BodyKind::Dynamic, "the chassis is not a dynamic rigid body", "give one that is")?;
        let gravity = (state.tuning.gravity.length() * body.gravity_scale.abs()).to_f64();
        let design = Design::new(vehicle, body.mass.cast(), gravity)?;
        let speed = body.velocity.linear.dot(body.pose.rotation * (design.frame * Vec3::X));
        let data = VehicleData::new(design, chassis, speed);
        data.wheels
            .iter()
            .try_for_each(|it| finite("the spin of each wheel at the chassis's speed", it.spin).map(drop))?;
        let index = state.vehicles.insert(data);
        state.stir(chassis.0.index);
        Ok(VehicleHandle(state.vehicles.key(index)))
    }

    /// Takes a vehicle's wheels away, and leaves its chassis. Removing the chassis removes the vehicle too.
    pub fn remove_vehicle(&mut self, vehicle: VehicleHandle) -> Result<(), WorldError> {
        let (index, state) = (self.state.find_vehicle(vehicle)?, &mut self.state);
        state.stir(state.vehicles[index].chassis.0.index);
        let mut vehicles = std::mem::take(&mut state.vehicles);
        vehicles[index].leave_ground(state);
        vehicles.remove(index);
        state.vehicles = vehicles;
        Ok(())
    }
}

impl<S: Number> State<S> {
    fn find_vehicle(&self, vehicle: VehicleHandle) -> Checked<u32> {
        let index = vehicle.find(&self.vehicles)?;
        if self.vehicles[index].exists(self) { Ok(index) } else { Err(WorldError::StaleHandle { kind: "vehicle" }) }
    }

    /// Wakes the vehicles that stand on a collider, which has changed. They have no patch to be woken through.
    pub fn wake_vehicles_on(&mut self, collider: u32) {
        let key = self.colliders.key(collider);
        for index in 0..self.vehicles.slots() {
            let vehicle = &self.vehicles[index];
            let present = self.vehicles.contains(index) && vehicle.exists(self);
            if present && vehicle.footprints().any(|footprint| footprint.party.collider.0 == key) {
                self.stir(vehicle.chassis.0.index);
            }
        }
    }

    /// Comes after all other waking, so that no chassis takes a step without its wheels.
    pub fn drive_vehicles(&mut self, scratch: &mut Scratch<S>) {
        if self.vehicles.slots() == 0 {
            return;
        }
        let mut vehicles = std::mem::take(&mut self.vehicles);
        for index in 0..vehicles.slots() {
            if !vehicles.contains(index) {
                continue;
            }
            if vehicles[index].is_active(self) {
                vehicles[index].wake_as_needed(self);
                continue;
            }
            vehicles[index].leave_ground(self);
            if !vehicles[index].exists(self) {
                vehicles.remove(index);
            }
        }
        for index in 0..vehicles.slots() {
            if vehicles.contains(index) && vehicles[index].is_active(self) {
                vehicles[index].step(self, scratch);
            }
        }
        self.vehicles = vehicles;
    }
}

impl<S: Scalar> VehicleData<S> {
    /// Its wheels roll at `speed` (m/s).
    fn new(design: Design<S>, chassis: BodyHandle, speed: S) -> Self {
        let wheels: Vec<_> =
            design.wheels.iter().map(|it| WheelData { spin: speed / it.radius, ..Default::default() }).collect();
        Self {
            drivetrain: Drivetrain::new(&design.drive, &wheels),
            design: Arc::new(design),
            chassis,
            controls: Controls::default(),
            steering: S::ZERO,
            lean_torque: S::ZERO,
            wheels,
        }
    }

    pub fn shift_origin(&mut self, origin: Vec3<S>) {
        self.wheels.iter_mut().flat_map(|wheel| &mut wheel.footprint).for_each(|it| it.touch.point -= origin);
    }

    fn footprints(&self) -> impl Iterator<Item = &Footprint<S>> {
        self.wheels.iter().flat_map(|wheel| &wheel.footprint)
    }

    /// Forward, over the ground that it is on (m/s).
    fn speed(&self, chassis: &BodyData<S>) -> S {
        let sum = self.footprints().fold(Vec3::ZERO, |sum, footprint| sum + footprint.velocity);
        let ground = sum / S::from_int(self.footprints().count().max(1) as i32);
        (chassis.velocity.linear - ground).dot(chassis.pose.rotation * (self.design.frame * Vec3::X))
    }
}

impl<S: Number> VehicleData<S> {
    fn exists(&self, state: &State<S>) -> bool {
        state.bodies.find(self.chassis.0).is_some()
    }

    /// It waits while its chassis is disabled or of another kind.
    fn is_active(&self, state: &State<S>) -> bool {
        let chassis = &state.bodies[self.chassis.0.index];
        self.exists(state) && chassis.enabled && chassis.kind == BodyKind::Dynamic
    }

    /// Wakes what it stood on, which no longer has its weight.
    fn leave_ground(&mut self, state: &mut State<S>) {
        self.wake_ground(state);
        self.wheels.iter_mut().for_each(WheelData::lift);
    }

    fn wake_ground(&self, state: &mut State<S>) {
        for footprint in self.footprints() {
            if let Some(ground) = state.bodies.find(footprint.party.body.0) {
                state.wake(state.bodies[ground].node);
            }
        }
    }

    /// A vehicle and its ground are in different islands. Each wakes the other only by moving, so both can sleep.
    fn wake_as_needed(&self, state: &mut State<S>) {
        let chassis = self.chassis.0.index;
        let asleep = !state.awake.contains(chassis);
        let stirs = |footprint: &Footprint<S>| {
            let Some(collider) = state.colliders.find(footprint.party.collider.0) else { return true };
            let strayed = || state.placed_shape(collider).1 * footprint.on_collider - footprint.touch.point;
            state.driven.contains(footprint.party.body.0.index)
                || state.colliders[collider].surface.surface_velocity != Vec3::ZERO
                || asleep && (!state.owner(collider).enabled || strayed().length() > S::from_f64(WAKING_SHIFT))
        };
        let busy = self.controls.throttle != S::ZERO || (self.steering - self.controls.steering).abs() > S::TOLERANCE;
        if busy || self.footprints().any(stirs) {
            state.wake(chassis);
        }
        if state.awake.contains(chassis) && state.bodies[chassis].rest.time == S::ZERO {
            self.wake_ground(state);
        }
    }

    fn step(&mut self, state: &mut State<S>, scratch: &mut Scratch<S>) {
        if state.awake.contains(self.chassis.0.index) {
            let wrench = self.find_forces(state, scratch);
            if wrench.is_finite() && self.drivetrain.engine_speed.is_finite() {
                state.bodies[self.chassis.0.index].applied += wrench;
            } else {
                self.wheels.fill(WheelData::default());
                self.stop();
            }
        } else {
            self.stop();
        }
        for footprint in self.footprints() {
            let ground = &mut state.bodies[footprint.party.body.0.index];
            if state.awake.contains(ground.node) {
                ground.applied += footprint.reaction;
            }
        }
    }

    fn stop(&mut self) {
        self.drivetrain.idle(&self.design.drive);
        self.wheels.iter_mut().for_each(|wheel| wheel.spin = S::ZERO);
        self.lean_torque = S::ZERO;
    }

    /// The wrench on the chassis, about its centre of mass.
    fn find_forces(&mut self, state: &State<S>, scratch: &mut Scratch<S>) -> Wrench<S> {
        let (chassis, dt) = (&state.bodies[self.chassis.0.index], state.clock.dt);
        let speed = self.speed(chassis);
        let controls = self.drivetrain.choose_gear(&self.design.drive, &self.design.wheels, speed, self.controls);
        let lean = self.steer(chassis, speed, state.tuning.gravity * chassis.gravity_scale, dt);
        self.find_ground(state, &mut scratch.nearby);
        let lean = lean.filter(|_| self.footprints().next().is_some());
        self.prepare(state, scratch);
        self.solve(scratch, controls, lean.as_ref(), dt);
        let torque = lean.map_or(Vec3::ZERO, |lean| lean.axis * self.lean_torque);
        self.conclude(state, scratch) + Wrench { torque, force: Vec3::ZERO }
    }
}
