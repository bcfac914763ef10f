//! Cars and two-wheelers.

pub mod definition;

use kinetra::Number;
use kinetra::math::Scalar;
use kinetra::vehicle::WheelRef;

use self::definition::KinetraVehicleDef;
use crate::border::{Buffer, Definition, number};
use crate::character::KinetraTouch;
use crate::handles::{KinetraBody, KinetraVehicle, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::KinetraPose;

/// Puts a dynamic body on wheels. Its springs are tuned to the mass and the gravity that it has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_vehicle_add(
    world: KinetraWorld,
    chassis: KinetraBody,
    def: *const KinetraVehicleDef,
    mut vehicle: Option<&mut KinetraVehicle>,
) -> KinetraStatus {
    call! {
        let (vehicle, description) = (need!(vehicle), KinetraVehicleDef::read(def)?.describe()?);
        *vehicle = changing!(world => world.add_vehicle(chassis.handle(), &description)?).into();
    }
}

/// Takes a vehicle's wheels away, and leaves its chassis.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_remove(world: KinetraWorld, vehicle: KinetraVehicle) -> KinetraStatus {
    call!(changing!(world => world.remove_vehicle(vehicle.handle())?))
}

/// A vehicle as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraVehicleInfo {
    /// Its body.
    pub chassis: KinetraBody,
    /// Over its ground, negative in reverse (m/s).
    pub speed: f64,
    /// In rad/s.
    pub engine_speed: f64,
    /// In the last step, negative while the engine brakes (N m).
    pub engine_torque: f64,
    /// Counted from 1. Neutral is 0, and reverse is -1.
    pub gear: i32,
    /// The number of its wheels.
    pub wheel_count: u32,
}

/// Reads a vehicle.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_get_info(
    world: KinetraWorld,
    vehicle: KinetraVehicle,
    mut info: Option<&mut KinetraVehicleInfo>,
) -> KinetraStatus {
    call! {
        *need!(info) = reading!(world => {
            let it = world.vehicle(vehicle.handle())?;
            let [speed, engine_speed, engine_torque] =
                [it.speed(), it.engine_speed(), it.engine_torque()].map(Scalar::to_f64);
            let (chassis, gear, wheel_count) = (it.chassis().into(), it.gear(), it.wheels().len() as u32);
            KinetraVehicleInfo { chassis, speed, engine_speed, engine_torque, gear, wheel_count }
        })
    }
}

/// A wheel as it is now. In the air, the fields from `ground` on are zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraWheelInfo {
    /// In the world: at its hub, with y along its axle to the left. It steers and spins.
    pub pose: KinetraPose,
    /// The same, in the chassis's frame.
    pub local_pose: KinetraPose,
    /// About its axle, positive when it rolls forward (rad/s).
    pub spin: f64,
    /// To the left (rad).
    pub steering_angle: f64,
    /// How far it is above its place at rest (m).
    pub compression: f64,
    /// What it presses on.
    pub ground: KinetraTouch,
    /// Along the normal (N).
    pub load: f64,
    /// On the tyre, the way that it rolls (N).
    pub forward_force: f64,
    /// On the tyre, to its left (N).
    pub side_force: f64,
    /// It is -1 for a wheel that is locked while going forward.
    pub slip_ratio: f64,
    /// How far to the left of its heading it moves (rad).
    pub slip_angle: f64,
    /// Above 1, the tyre skids.
    pub combined_slip: f64,
}

impl<S: Number> From<WheelRef<'_, S>> for KinetraWheelInfo {
    fn from(wheel: WheelRef<'_, S>) -> Self {
        let pressing = wheel.contact().map(|it| Self {
            ground: KinetraTouch::new(it.party, it.part, it.point, it.normal),
            load: it.load.to_f64(),
            forward_force: it.forward_force.to_f64(),
            side_force: it.side_force.to_f64(),
            slip_ratio: it.slip_ratio.to_f64(),
            slip_angle: it.slip_angle.to_f64(),
            combined_slip: it.combined_slip.to_f64(),
            ..Self::default()
        });
        Self {
            pose: wheel.pose().into(),
            local_pose: wheel.local_pose().into(),
            spin: wheel.spin().to_f64(),
            steering_angle: wheel.steering_angle().to_f64(),
            compression: wheel.compression().to_f64(),
            ..pressing.unwrap_or_default()
        }
    }
}

/// Lists a vehicle's wheels, in its definition's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_vehicle_get_wheels(
    world: KinetraWorld,
    vehicle: KinetraVehicle,
    wheels: *mut KinetraWheelInfo,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let wheels = Buffer::list("wheels", wheels, capacity, need!(count))?;
        reading!(world => wheels.fill(&mut world.vehicle(vehicle.handle())?.wheels().map(Into::into))?)
    }
}

/// From 0 to 1. With an automatic gearbox it goes down to -1, which brakes and then reverses. Controls stay as set.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_set_throttle(
    world: KinetraWorld,
    vehicle: KinetraVehicle,
    throttle: f64,
) -> KinetraStatus {
    call!(changing!(world => world.vehicle_mut(vehicle.handle())?.set_throttle(number(throttle))?))
}

/// From 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_set_brake(world: KinetraWorld, vehicle: KinetraVehicle, brake: f64) -> KinetraStatus {
    call!(changing!(world => world.vehicle_mut(vehicle.handle())?.set_brake(number(brake))?))
}

/// From 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_set_handbrake(
    world: KinetraWorld,
    vehicle: KinetraVehicle,
    handbrake: f64,
) -> KinetraStatus {
    call!(changing!(world => world.vehicle_mut(vehicle.handle())?.set_handbrake(number(handbrake))?))
}

/// From 0 to 1, at which the engine is free of the wheels.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_set_clutch(
    world: KinetraWorld,
    vehicle: KinetraVehicle,
    pedal: f64,
) -> KinetraStatus {
    call!(changing!(world => world.vehicle_mut(vehicle.handle())?.set_clutch(number(pedal))?))
}

/// From -1, full right, to 1, full left.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_set_steering(
    world: KinetraWorld,
    vehicle: KinetraVehicle,
    steering: f64,
) -> KinetraStatus {
    call!(changing!(world => world.vehicle_mut(vehicle.handle())?.set_steering(number(steering))?))
}

/// Chooses a gear of a manual gearbox, counted from 1. Neutral is 0, and reverse is -1.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_vehicle_set_gear(world: KinetraWorld, vehicle: KinetraVehicle, gear: i32) -> KinetraStatus {
    call!(changing!(world => world.vehicle_mut(vehicle.handle())?.set_gear(gear)?))
}
