//! Vehicles in a saved world.

use kinetra_math::{MassProperties, Scalar};
use kinetra_record::{Fault, Read, ensure, record, stored_as, variants};

use super::design::{Brief, Design};
use super::{
    AntiRollBar, Balance, Controls, Differential, Engine, Footprint, Gearbox, Suspension, Tyre, Vehicle, VehicleData,
    Wheel, WheelCast, WheelData,
};
use crate::state::State;
use crate::store::Vacant;
use crate::{BodyHandle, Number};

record!(Vehicle {
    saved {
        wheels, anti_roll_bars, engine, gearbox, differentials, forward, up, ackermann, steering_time, balance, cast, filter,
    }
});
record!(Wheel {
    saved { position, radius, width, inertia, max_steering, drive, brake_torque, handbrake_torque, suspension, tyre }
});
record!(Suspension { saved { frequency, damping_ratio, bump, droop } });
record!(Tyre {
    saved { friction, sliding_friction, road_friction, peak_slip_ratio, peak_slip_angle, rolling_resistance }
});
record!(AntiRollBar { saved { wheels, stiffness } });
record!(Engine { saved { peak_torque, torque_curve, idle_speed, max_speed, inertia, braking } });
record!(Gearbox { saved { ratios, reverse_ratio, final_ratio, automatic, shift_time, upshift, downshift } });
record!(Differential { saved { sides, bias_ratio, preload } });
record!(Balance { saved { max_lean, response_time, strength } });
variants!(WheelCast { Ray, Sphere, Cylinder });

record!(Brief { saved { vehicle, chassis as "chassis_mass", gravity } });
stored_as!(
    Design<S>: Brief,
    into |design| design.brief.clone(),
    from |it| Self::new(&it.vehicle, it.chassis, it.gravity).map_err(Fault::new),
);

record!(reusing VehicleData<S> {
    saved { wheels, drivetrain, controls, steering, lean_torque, chassis, design }
    check |it: &mut Self| {
        let fits = it.wheels.len() == it.design.wheels.len() && it.drivetrain.fits(&it.design.drive);
        ensure(fits, "its wheels, gear or differentials are not those of its design")
    }
});
record!(Controls<S> { saved { throttle, brake, handbrake, clutch, steering } });
record!(WheelData<S> { saved { spin, angle, steering_angle, compression, forces, braking, slip, footprint } });
record!(Footprint<S> {
    saved { touch, party, on_collider, anchor, velocity, ground_velocity, ground_change, reaction }
});

impl<S: Scalar> Vacant for VehicleData<S> {
    fn vacant() -> Read<Self> {
        let chassis = MassProperties { mass: 1.0, ..MassProperties::ZERO };
        let design = Design::new(&Vehicle::new([Wheel::at([0.0; 3])]), chassis, 1.0).map_err(Fault::new)?;
        Ok(Self::new(design, BodyHandle::from_bits(0), S::ZERO))
    }
}

impl<S: Number> State<S> {
    /// After reading: checks each index.
    pub fn settle_vehicles(&self) -> Read {
        let is_known =
            |it: &Footprint<S>| self.has_slots_of(&it.party) && it.touch.collider == it.party.collider.0.index;
        self.vehicles.indices().map(|index| &self.vehicles[index]).try_for_each(|it| {
            let known = it.chassis.0.index < self.bodies.slots() && it.footprints().all(is_known);
            ensure(known, "a vehicle's chassis or ground has never been there")
        })
    }
}
