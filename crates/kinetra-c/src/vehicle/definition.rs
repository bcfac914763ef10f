//! Describing a vehicle.

use std::mem::MaybeUninit;

use kinetra::Vehicle;
use kinetra::math::Vec3;
use kinetra::vehicle::{Balance, Differential, Wheel, WheelCast};

use crate::border::{Definition, Failure, Mirror, Outcome, items};
use crate::status::KinetraStatus;
use crate::values::{KinetraBool, KinetraFilter, KinetraVec3};

/// A definition of a wheel, with its suspension and its tyre.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraWheelDef {
    /// Set by `kinetra_wheel_def_init`.
    pub size: u32,
    /// The index of the wheel at the other end of its anti-roll bar.
    pub anti_roll_partner: u32,
    /// Of that bar (N/m). Give it at one end only. At 0, the default, there is none.
    pub anti_roll_stiffness: f64,
    /// Where its hub is when the vehicle rests on level ground, in the chassis's frame (m).
    pub position: KinetraVec3,
    /// In metres.
    pub radius: f64,
    /// For a cast cylinder (m).
    pub width: f64,
    /// About its axle (kg m^2).
    pub inertia: f64,
    /// Its angle at full left lock (rad); negative for a rear wheel. Default 0.
    pub max_steering: f64,
    /// Its share of the drive, relative to the other wheels'. Default 0.
    pub drive: f64,
    /// Under the full brake (N m).
    pub brake_torque: f64,
    /// Under the full handbrake (N m). Default 0.
    pub handbrake_torque: f64,
    /// Of its share of the chassis on its spring (Hz).
    pub frequency: f64,
    /// At 1 the spring just fails to oscillate.
    pub damping_ratio: f64,
    /// How far it rises from rest to its bump stop (m).
    pub bump: f64,
    /// How far it hangs below its place at rest (m).
    pub droop: f64,
    /// The tyre's coefficient at the peak of its grip, and at rest.
    pub friction: f64,
    /// The coefficient from four times the peak's slip.
    pub sliding_friction: f64,
    /// A material with less friction than this gives less grip, in proportion.
    pub road_friction: f64,
    /// The slip ratio at the peak.
    pub peak_slip_ratio: f64,
    /// The slip angle at the peak (rad).
    pub peak_slip_angle: f64,
    /// The force against rolling, per unit of load.
    pub rolling_resistance: f64,
}

mirror!(KinetraWheelDef, Wheel {
    position, radius, width, inertia, max_steering, drive, brake_torque, handbrake_torque,
    frequency = suspension.frequency, damping_ratio = suspension.damping_ratio, bump = suspension.bump,
    droop = suspension.droop, friction = tyre.friction, sliding_friction = tyre.sliding_friction,
    road_friction = tyre.road_friction, peak_slip_ratio = tyre.peak_slip_ratio, peak_slip_angle = tyre.peak_slip_angle,
    rolling_resistance = tyre.rolling_resistance,
});

definition!(KinetraWheelDef, it => it.reflect(&Wheel::at(Vec3::ZERO)));

/// Writes the defaults. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_wheel_def_init(def: *mut KinetraWheelDef, size: usize) -> KinetraStatus {
    call!(KinetraWheelDef::defaults().write(def, size)?)
}

/// Friction against the difference between the mean speeds of two sets of wheels.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraDifferential {
    /// The wheels on each side: the bit `1 << index` for each.
    pub sides: [u32; 2],
    /// The slower side gets up to this many times the other's torque. At 1 it is open; try 3.
    pub bias_ratio: f64,
    /// It also holds this difference between the torques (N m). A large one locks it; try 50.
    pub preload: f64,
}

mirror!(KinetraDifferential, Differential { bias_ratio, preload });

/// How a wheel finds the ground.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraWheelCast {
    /// The cheapest, but it drops into cracks.
    Ray,
    /// It rolls over edges.
    Sphere,
    /// Of the wheel's radius and width.
    Cylinder,
}

mirror_enum!(KinetraWheelCast, WheelCast { Ray, Sphere, Cylinder });

/// A definition of the wheels and the drive of a chassis.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraVehicleDef {
    /// Set by `kinetra_vehicle_def_init`.
    pub size: u32,
    /// Default: rays.
    pub cast: MaybeUninit<KinetraWheelCast>,
    /// An array of one wheel or more.
    pub wheels: *const KinetraWheelDef,
    /// The length of that array.
    pub wheel_count: usize,
    /// An array of the differentials that limit slip. All others are open.
    pub differentials: *const KinetraDifferential,
    /// The length of that array.
    pub differential_count: usize,
    /// The way that it faces, in the chassis's frame. Default: x.
    pub forward: KinetraVec3,
    /// The way that its suspension compresses. Default: z.
    pub up: KinetraVec3,
    /// At 1, all wheels turn about one point. At 0, those of an axle stay parallel.
    pub ackermann: f64,
    /// How long the steering takes from straight to full lock (s).
    pub steering_time: f64,
    /// What its wheels meet.
    pub filter: KinetraFilter,
    /// Of the engine (N m).
    pub peak_torque: f64,
    /// Of the engine (rad/s). At zero it is an electric motor.
    pub idle_speed: f64,
    /// Where the engine's limiter cuts in (rad/s).
    pub max_speed: f64,
    /// Of all that turns with the engine (kg m^2).
    pub engine_inertia: f64,
    /// With the throttle closed, the engine's drag rises to this share of the peak torque.
    pub engine_braking: f64,
    /// Points of (speed over `max_speed`, torque over `peak_torque`), by rising speed.
    pub torque_curve: [[f64; 2]; 32],
    /// Of the forward gears, each lower than the last.
    pub gear_ratios: [f64; 32],
    /// How many points of the curve are used.
    pub torque_point_count: u32,
    /// How many ratios are used.
    pub gear_count: u32,
    /// As a positive number.
    pub reverse_ratio: f64,
    /// Applies to every gear.
    pub final_ratio: f64,
    /// How long a change of gear interrupts the drive (s).
    pub shift_time: f64,
    /// It changes up above this share of `max_speed`.
    pub upshift: f64,
    /// It changes down below this share.
    pub downshift: f64,
    /// Whether it chooses its gears. Default: true.
    pub automatic: KinetraBool,
    /// Whether a rider keeps it up, as a two-wheeler needs. Default: false.
    pub balanced: KinetraBool,
    /// Full lock turns no tighter than this lean allows (rad).
    pub max_lean: f64,
    /// The time constant with which the lean follows the steering (s).
    pub lean_time: f64,
    /// The rider's largest torque, per unit of the chassis's mass (N m/kg).
    pub lean_strength: f64,
}

mirror!(KinetraVehicleDef, Vehicle {
    cast, forward, up, ackermann, steering_time, filter, peak_torque = engine.peak_torque,
    idle_speed = engine.idle_speed, max_speed = engine.max_speed, engine_inertia = engine.inertia,
    engine_braking = engine.braking, reverse_ratio = gearbox.reverse_ratio, final_ratio = gearbox.final_ratio,
    shift_time = gearbox.shift_time, upshift = gearbox.upshift, downshift = gearbox.downshift,
    automatic = gearbox.automatic,
});

mirror!(KinetraVehicleDef, Balance { max_lean, lean_time = response_time, lean_strength = strength });

definition!(KinetraVehicleDef, it => it.imitate(&Vehicle::new([])));

fn used<T: Copy>(name: &str, all: &[T], count: u32) -> Outcome<Vec<T>> {
    let refusal = || Failure::invalid(format!("`{name}` is {count}; give at most {}", all.len()));
    all.get(..count as usize).map(<[T]>::to_vec).ok_or_else(refusal)
}

impl KinetraVehicleDef {
    /// Takes all but the wheels and what joins them.
    fn imitate(&mut self, vehicle: &Vehicle) {
        let (curve, ratios) = (&vehicle.engine.torque_curve, &vehicle.gearbox.ratios);
        self.reflect(vehicle);
        self.reflect(&vehicle.balance.unwrap_or_default());
        self.balanced = vehicle.balance.is_some().into();
        self.torque_curve[..curve.len()].copy_from_slice(curve);
        self.gear_ratios[..ratios.len()].copy_from_slice(ratios);
        (self.torque_point_count, self.gear_count) = (curve.len() as u32, ratios.len() as u32);
    }

    pub(super) unsafe fn describe(&self) -> Outcome<Vehicle> {
        let mut vehicle = self.applied(Vehicle::new([]))?;
        vehicle.balance = (self.balanced != 0).then_some(self.applied(Balance::default())?);
        vehicle.engine.torque_curve = used("torque_point_count", &self.torque_curve, self.torque_point_count)?;
        vehicle.gearbox.ratios = used("gear_count", &self.gear_ratios, self.gear_count)?;
        for (index, wheel) in KinetraWheelDef::read_all("wheels", self.wheels, self.wheel_count)?.iter().enumerate() {
            vehicle.wheels.push(wheel.applied(Wheel::at(Vec3::ZERO))?);
            if wheel.anti_roll_stiffness != 0.0 {
                vehicle =
                    vehicle.with_anti_roll_bar([index, wheel.anti_roll_partner as usize], wheel.anti_roll_stiffness);
            }
        }
        for given in items("differentials", self.differentials, self.differential_count)? {
            let [first, second] = given.sides.map(|side| Vec::from_iter((0..32).filter(|bit| side >> bit & 1 == 1)));
            vehicle.differentials.push(given.applied(Differential::limited_slip(first, second))?);
        }
        Ok(vehicle)
    }
}

/// Writes the defaults, which have no wheels. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_vehicle_def_init(def: *mut KinetraVehicleDef, size: usize) -> KinetraStatus {
    call!(KinetraVehicleDef::defaults().write(def, size)?)
}

unsafe fn preset(
    def: *mut KinetraVehicleDef,
    vehicle: Vehicle,
    wheels: *mut KinetraWheelDef,
    wheel_size: usize,
    capacity: usize,
) -> Outcome {
    let (old, mut new) = (KinetraVehicleDef::read(def)?, KinetraVehicleDef::defaults());
    let vehicle = vehicle.with_axes(old.forward, old.up);
    if capacity < vehicle.wheels.len() {
        let message = format!("`wheels` has room for {capacity}; give it room for {}", vehicle.wheels.len());
        return Err(Failure::new(KinetraStatus::ShortBuffer, message));
    }
    for (index, wheel) in vehicle.wheels.iter().enumerate() {
        let mut mirror = KinetraWheelDef::defaults();
        mirror.reflect(wheel);
        if let Some(bar) = vehicle.anti_roll_bars.iter().find(|bar| bar.wheels[0] == index) {
            (mirror.anti_roll_partner, mirror.anti_roll_stiffness) = (bar.wheels[1] as u32, bar.stiffness);
        }
        mirror.write(wheels.byte_add(index * wheel_size), wheel_size)?;
    }
    new.imitate(&vehicle);
    KinetraVehicleDef { wheels, wheel_count: vehicle.wheels.len(), ..new }.overwrite(def)
}

/// Makes an initialised definition that of a rear-driven car, and keeps only its `forward` and `up`.
///
/// It writes and points to four wheels: front left, front right, rear left and rear right. Their hubs are `hub_depth`
/// below the chassis's origin (m). `wheel_size` is `sizeof *wheels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_vehicle_def_make_car(
    def: *mut KinetraVehicleDef,
    wheelbase: f64,
    track: f64,
    hub_depth: f64,
    wheels: *mut KinetraWheelDef,
    wheel_size: usize,
    capacity: usize,
) -> KinetraStatus {
    call!(preset(def, Vehicle::car(wheelbase, track, hub_depth), wheels, wheel_size, capacity)?)
}

/// The same for a motorcycle of about 250 kg with its rider: the front wheel, then the rear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_vehicle_def_make_two_wheeler(
    def: *mut KinetraVehicleDef,
    wheelbase: f64,
    hub_depth: f64,
    wheels: *mut KinetraWheelDef,
    wheel_size: usize,
    capacity: usize,
) -> KinetraStatus {
    call!(preset(def, Vehicle::two_wheeler(wheelbase, hub_depth), wheels, wheel_size, capacity)?)
}
