//! Reading and driving a vehicle.

use kinetra_math::{Pose, Quat, Vec3};

use super::solve::{ACROSS, ALONG, LOAD};
use super::{Controls, VehicleData, Wheel, WheelData};
use crate::error::{Checked, applicable, require};
use crate::state::State;
use crate::{BodyHandle, Number, Party, VehicleHandle, World, WorldError};

/// A vehicle of a world, to read.
#[derive(Clone, Copy)]
pub struct VehicleRef<'a, S> {
    state: &'a State<S>,
    index: u32,
}

/// A wheel of a vehicle, to read.
#[derive(Clone, Copy)]
pub struct WheelRef<'a, S> {
    vehicle: VehicleRef<'a, S>,
    index: usize,
}

/// A vehicle of a world, to drive. A control stays as it is set, and a change wakes the vehicle.
pub struct VehicleMut<'a, S> {
    state: &'a mut State<S>,
    index: u32,
}

/// How a tyre pressed on the ground in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelContact<S> {
    /// The ground's collider and body.
    pub party: Party,
    /// The triangle or child of the collider's shape.
    pub part: u32,
    /// In the world, when the step began (m).
    pub point: Vec3<S>,
    /// The ground's unit normal.
    pub normal: Vec3<S>,
    /// The force along the normal (N).
    pub load: S,
    /// The ground's force on the tyre, the way that it rolls (N).
    pub forward_force: S,
    /// The ground's force on the tyre, to its left (N).
    pub side_force: S,
    /// The rim's speed less the hub's, over the hub's: −1 for a wheel that is locked while going forward.
    pub slip_ratio: S,
    /// How far to the left of its heading the wheel moves (rad).
    pub slip_angle: S,
    /// Both slips as one, over their values at the peak of grip. Above 1, the tyre skids.
    pub combined_slip: S,
}

impl<S: Number> World<S> {
    /// A vehicle, to read.
    pub fn vehicle(&self, vehicle: VehicleHandle) -> Result<VehicleRef<'_, S>, WorldError> {
        Ok(VehicleRef { state: &self.state, index: self.state.find_vehicle(vehicle)? })
    }

    /// A vehicle, to drive.
    pub fn vehicle_mut(&mut self, vehicle: VehicleHandle) -> Result<VehicleMut<'_, S>, WorldError> {
        Ok(VehicleMut { index: self.state.find_vehicle(vehicle)?, state: &mut self.state })
    }

    /// All vehicles.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_, S>> {
        let all = self.state.vehicles.indices().map(|index| VehicleRef { state: &self.state, index });
        all.filter(|vehicle| vehicle.data().exists(&self.state))
    }
}

impl<S: Number> std::fmt::Debug for VehicleRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("VehicleRef")
            .field("speed", &self.speed())
            .field("gear", &self.gear())
            .finish_non_exhaustive()
    }
}

impl<S: Number> std::fmt::Debug for WheelRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("WheelRef");
        fields.field("spin", &self.spin()).field("contact", &self.contact()).finish_non_exhaustive()
    }
}

impl<S: Number> std::fmt::Debug for VehicleMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<'a, S: Number> VehicleRef<'a, S> {
    fn data(self) -> &'a VehicleData<S> {
        &self.state.vehicles[self.index]
    }

    /// Its handle.
    pub fn handle(self) -> VehicleHandle {
        VehicleHandle(self.state.vehicles.key(self.index))
    }

    /// Its body.
    pub fn chassis(self) -> BodyHandle {
        self.data().chassis
    }

    /// Its speed over the ground that it is on, negative in reverse (m/s).
    pub fn speed(self) -> S {
        self.data().speed(&self.state.bodies[self.chassis().0.index])
    }

    /// The engine's speed (rad/s).
    pub fn engine_speed(self) -> S {
        self.data().drivetrain.engine_speed
    }

    /// The engine's torque in the last step, negative while it brakes (N·m).
    pub fn engine_torque(self) -> S {
        self.data().drivetrain.engine_torque
    }

    /// The gear, counted from 1. Neutral is 0, and reverse is −1.
    pub fn gear(self) -> i32 {
        self.data().drivetrain.gear
    }

    /// Its wheels, in the description's order.
    pub fn wheels(self) -> impl ExactSizeIterator<Item = WheelRef<'a, S>> {
        (0..self.data().wheels.len()).map(move |index| WheelRef { vehicle: self, index })
    }
}

impl<'a, S: Number> WheelRef<'a, S> {
    fn data(self) -> &'a WheelData<S> {
        &self.vehicle.data().wheels[self.index]
    }

    /// What it was made from, with its radius and its width.
    pub fn description(self) -> &'a Wheel {
        &self.vehicle.data().design.brief.vehicle.wheels[self.index]
    }

    /// Its frame in the chassis's: at its hub, with y along its axle to the left. It steers and spins.
    pub fn local_pose(self) -> Pose<S> {
        let (design, wheel) = (&self.vehicle.data().design, self.data());
        let hub = design.wheels[self.index].position + design.frame * Vec3::Z * self.compression();
        let turn = Quat::from_axis_angle(Vec3::Z, wheel.steering_angle) * Quat::from_axis_angle(Vec3::Y, wheel.angle);
        Pose::new(hub, design.frame * turn)
    }

    /// [`Self::local_pose`], in the world's frame.
    pub fn pose(self) -> Pose<S> {
        self.vehicle.state.bodies[self.vehicle.chassis().0.index].pose * self.local_pose()
    }

    /// Its rate about its axle, positive when it rolls forward (rad/s).
    pub fn spin(self) -> S {
        self.data().spin
    }

    /// How far it is steered to the left (rad).
    pub fn steering_angle(self) -> S {
        self.data().steering_angle
    }

    /// How far it is above its place at rest (m).
    pub fn compression(self) -> S {
        let design = &self.vehicle.data().design.wheels[self.index];
        self.data().compression.clamped(-design.droop, design.bump)
    }

    /// What it presses on, unless it is in the air.
    pub fn contact(self) -> Option<WheelContact<S>> {
        let WheelData { footprint, forces, slip, .. } = *self.data();
        footprint.filter(|_| forces[LOAD] > S::ZERO).map(|footprint| WheelContact {
            party: footprint.party,
            part: footprint.touch.part,
            point: footprint.touch.point,
            normal: footprint.touch.normal,
            load: forces[LOAD],
            forward_force: forces[ALONG],
            side_force: forces[ACROSS],
            slip_ratio: slip[ALONG],
            slip_angle: slip[ACROSS].arctangent(S::ONE),
            combined_slip: self.vehicle.data().design.wheels[self.index].tyre.combined(slip),
        })
    }
}

impl<S: Number> VehicleMut<'_, S> {
    /// The vehicle, to read.
    pub fn get(&self) -> VehicleRef<'_, S> {
        VehicleRef { state: self.state, index: self.index }
    }

    fn wake(&mut self) {
        self.state.stir(self.state.vehicles[self.index].chassis.0.index);
    }

    fn set(&mut self, what: &'static str, value: S, signed: bool, control: fn(&mut Controls<S>) -> &mut S) -> Checked {
        let (least, requirement) = if signed { (-S::ONE, "from -1 to 1") } else { (S::ZERO, "from 0 to 1") };
        require(value >= least && value <= S::ONE, what, requirement)?;
        if std::mem::replace(control(&mut self.state.vehicles[self.index].controls), value) != value {
            self.wake();
        }
        Ok(())
    }

    /// From 0 to 1. With an automatic gearbox it goes down to −1, which brakes the vehicle and then reverses it.
    pub fn set_throttle(&mut self, throttle: S) -> Result<(), WorldError> {
        self.set("the throttle", throttle, self.get().data().design.drive.automatic, |it| &mut it.throttle)
    }

    /// From 0 to 1.
    pub fn set_brake(&mut self, brake: S) -> Result<(), WorldError> {
        self.set("the brake", brake, false, |it| &mut it.brake)
    }

    /// From 0 to 1.
    pub fn set_handbrake(&mut self, handbrake: S) -> Result<(), WorldError> {
        self.set("the handbrake", handbrake, false, |it| &mut it.handbrake)
    }

    /// From 0 to 1, at which the engine is free of the wheels. No start and no change of gear needs it.
    pub fn set_clutch(&mut self, pedal: S) -> Result<(), WorldError> {
        self.set("the clutch", pedal, false, |it| &mut it.clutch)
    }

    /// From −1, full right, to 1, full left.
    pub fn set_steering(&mut self, steering: S) -> Result<(), WorldError> {
        self.set("the steering", steering, true, |it| &mut it.steering)
    }

    /// Chooses a gear of a manual gearbox, counted from 1. Neutral is 0, and reverse is −1.
    pub fn set_gear(&mut self, gear: i32) -> Result<(), WorldError> {
        let VehicleData { design, drivetrain, .. } = &mut self.state.vehicles[self.index];
        applicable(!design.drive.automatic, "the gearbox is automatic", "use the throttle, or a manual gearbox")?;
        require((-1..=design.drive.top_gear()).contains(&gear), "the gear", "from -1 to the number of forward gears")?;
        if gear != drivetrain.gear {
            drivetrain.shift(&design.drive, gear);
            self.wake();
        }
        Ok(())
    }
}
