//! A vehicle's description, checked, tuned to its chassis and in the world's number type.

use kinetra_collision::{Filter, Shape};
use kinetra_math::{MassProperties, Mat3, Quat, Real, Scalar, Vec3};

use super::drivetrain::DriveDesign;
use super::tyre::TyreDesign;
use super::{Balance, Vehicle, Wheel, WheelCast};
use crate::WorldError;
use crate::error::{Checked, finite_vector, not_negative, positive, require};

#[derive(Clone, Debug)]
pub(super) struct Design<S> {
    pub brief: Brief,
    pub wheels: Vec<WheelDesign<S>>,
    pub drive: DriveDesign<S>,
    /// From axes with x forward, y left and z up, to the chassis's.
    pub frame: Quat<S>,
    /// In full locks per second.
    pub steering_rate: S,
    pub balance: Option<BalanceDesign<S>>,
    pub cast: WheelCast,
    pub filter: Filter,
}

/// What a design follows from.
#[derive(Clone, Debug)]
pub(super) struct Brief {
    pub vehicle: Vehicle,
    /// Those that its springs were tuned to.
    pub chassis: MassProperties<f64>,
    pub gravity: f64,
}

#[derive(Clone, Debug)]
pub(super) struct WheelDesign<S> {
    pub position: Vec3<S>,
    pub radius: S,
    /// What is cast, if not a ray. A cylinder is along z.
    pub shape: Option<Shape<S>>,
    pub inertia: S,
    pub max_steering: S,
    /// How far it is left of the middle, over how far it is ahead of the axle that does not steer.
    pub ackermann: S,
    pub brake_torque: S,
    pub handbrake_torque: S,
    /// The spring's force at rest (N), its stiffness (N/m), and the damper's rate (N·s/m).
    pub preload: S,
    pub stiffness: S,
    pub damping: S,
    pub bump: S,
    pub droop: S,
    /// The other wheel of each of its anti-roll bars, and that bar's stiffness (N/m).
    pub bars: Vec<(usize, S)>,
    pub tyre: TyreDesign<S>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BalanceDesign<S> {
    pub max_lean_tangent: S,
    pub response_time: S,
    pub strength: S,
    /// Of the path at full lock and a crawl (1/m).
    pub max_curvature: S,
}

pub(super) fn frame(forward: Vec3<f64>, up: Vec3<f64>) -> Checked<Quat<f64>> {
    let axes = forward.normalized().zip(up.normalized()).filter(|(forward, up)| forward.dot(*up).abs() < 1e-6);
    let requirement = "finite, not zero, and at right angles";
    let (forward, up) = axes.ok_or(WorldError::InvalidValue { what: "the forward and up axes", requirement })?;
    Ok(Quat::from_matrix(Mat3::from_columns(forward, up.cross(forward), up)))
}

pub(super) fn tangent<S: Scalar>(angle: S) -> S {
    let (sine, cosine) = angle.sine_cosine();
    sine / cosine
}

fn mean(places: impl Iterator<Item = Vec3<f64>> + Clone) -> Option<Vec3<f64>> {
    let count = places.clone().count() as f64;
    places.reduce(|sum, place| sum + place).map(|sum| sum / count)
}

/// Each wheel's share of the weight: the most even shares that have no moment about the centre of mass.
///
/// `places` are from that centre, with x forward and y left.
fn weight_shares(places: &[Vec3<f64>]) -> Vec<f64> {
    let (middle, even) = (mean(places.iter().copied()).unwrap_or_default(), 1.0 / places.len() as f64);
    let moment = |a: usize, b: usize| places.iter().map(|&it| (it - middle)[a] * (it - middle)[b]).sum::<f64>();
    // Wheels in one line can carry no moment about it.
    let ridge = (moment(0, 0) + moment(1, 1)) * 1e-9 + 1e-12;
    let (xx, xy, yy) = (moment(0, 0) + ridge, moment(0, 1), moment(1, 1) + ridge);
    let slope = Vec3::new(xy * middle.y - yy * middle.x, xy * middle.x - xx * middle.y, 0.0) / (xx * yy - xy * xy);
    places.iter().map(|&place| (even + slope.dot(place - middle)).clamped(0.1 * even, 1.0)).collect()
}

impl<S: Scalar> Design<S> {
    /// `gravity` is its size (m/s²).
    pub fn new(vehicle: &Vehicle, chassis: MassProperties<f64>, gravity: f64) -> Checked<Self> {
        require(!vehicle.wheels.is_empty(), "the number of wheels", "at least 1")?;
        require((0.0..=1.0).contains(&vehicle.ackermann), "the Ackermann share", "from 0 to 1")?;
        let frame = frame(vehicle.forward, vehicle.up)?;
        let place = |wheel: &Wheel| frame.inverse() * (wheel.position - chassis.center);
        let places: Vec<_> = vehicle.wheels.iter().map(place).collect();
        let middle = mean(places.iter().copied()).unwrap_or_default();
        let pivot = mean(vehicle.wheels.iter().filter(|wheel| wheel.max_steering == 0.0).map(place)).unwrap_or(middle);

        let (mut wheels, mut max_curvature) = (Vec::new(), 0.0);
        for (index, (wheel, share)) in vehicle.wheels.iter().zip(weight_shares(&places)).enumerate() {
            let within = |error: WorldError| error.within("wheel", &index.to_string());
            let mut design = WheelDesign::new(wheel, vehicle.cast, chassis.mass * share, gravity).map_err(within)?;
            let lever = places[index].x - pivot.x;
            if lever.abs() > 0.01 * wheel.radius {
                design.ackermann = (vehicle.ackermann * (places[index].y - middle.y) / lever).cast();
                max_curvature = (tangent(wheel.max_steering) / lever).larger(max_curvature);
            }
            wheels.push(design);
        }
        for bar in &vehicle.anti_roll_bars {
            let [first, second] = bar.wheels;
            let valid = first != second && first.max(second) < wheels.len();
            require(valid, "an anti-roll bar's wheels", "two different wheels of the vehicle")?;
            let stiffness = not_negative("an anti-roll bar's stiffness", bar.stiffness.cast())?;
            wheels[first].bars.push((second, stiffness));
            wheels[second].bars.push((first, stiffness));
        }
        Ok(Self {
            brief: Brief { vehicle: vehicle.clone(), chassis, gravity },
            wheels,
            drive: DriveDesign::new(vehicle)?,
            frame: frame.cast(),
            steering_rate: (1.0 / not_negative("the steering time", vehicle.steering_time)?.larger(1e-6)).cast(),
            balance: vehicle.balance.map(|balance| BalanceDesign::new(&balance, max_curvature)).transpose()?,
            cast: vehicle.cast,
            filter: vehicle.filter,
        })
    }
}

impl<S: Scalar> WheelDesign<S> {
    /// `mass` is its share of the chassis's (kg).
    fn new(wheel: &Wheel, cast: WheelCast, mass: f64, gravity: f64) -> Checked<Self> {
        let position = finite_vector("the position", wheel.position.cast())?;
        let radius = positive("the radius", wheel.radius.cast())?;
        let half_width = positive("the width", (wheel.width / 2.0).cast())?;
        require(wheel.max_steering.abs() <= 1.4, "the steering angle", "from -1.4 to 1.4 rad")?;
        let rate = positive("the suspension's frequency", wheel.suspension.frequency)? * std::f64::consts::TAU;
        let damping = 2.0 * wheel.suspension.damping_ratio * mass * rate;
        Ok(Self {
            position,
            radius,
            shape: match cast {
                WheelCast::Ray => None,
                WheelCast::Sphere => Some(Shape::sphere(radius)?),
                WheelCast::Cylinder => Some(Shape::cylinder(radius, half_width)?),
            },
            inertia: positive("the inertia", wheel.inertia.cast())?,
            max_steering: wheel.max_steering.cast(),
            ackermann: S::ZERO,
            brake_torque: not_negative("the brake's torque", wheel.brake_torque.cast())?,
            handbrake_torque: not_negative("the handbrake's torque", wheel.handbrake_torque.cast())?,
            preload: not_negative("the weight on it", (mass * gravity).cast())?,
            stiffness: positive("the suspension's stiffness", (mass * rate * rate).cast())?,
            damping: not_negative("the suspension's damping", damping.cast())?,
            bump: not_negative("the suspension's bump", wheel.suspension.bump.cast())?,
            droop: not_negative("the suspension's droop", wheel.suspension.droop.cast())?,
            bars: Vec::new(),
            tyre: TyreDesign::new(&wheel.tyre)?,
        })
    }
}

impl<S: Scalar> BalanceDesign<S> {
    fn new(balance: &Balance, max_curvature: f64) -> Checked<Self> {
        require((0.0..=1.2).contains(&balance.max_lean), "the largest lean", "from 0 to 1.2 rad")?;
        Ok(Self {
            max_lean_tangent: tangent(balance.max_lean).cast(),
            response_time: positive("the balance's response time", balance.response_time.cast())?,
            strength: not_negative("the balance's strength", balance.strength.cast())?,
            max_curvature: max_curvature.cast(),
        })
    }
}
