//! Vehicles on cast wheels.

mod drive;
mod ground;
mod handles;
mod suspension;
mod two_wheeler;
mod tyres;

use kinetra::math::Real;
use kinetra::prelude::*;
use kinetra::vehicle::{WheelCast, WheelContact};
use kinetra::{BodyRef, VehicleHandle, VehicleMut, VehicleRef};

use crate::support::*;

const MASS: f64 = 1200.0;
const RADIUS: f64 = 0.33;
/// Of the chassis's centre, at rest (m).
const HEIGHT: f64 = 0.53;
const CASTS: [WheelCast; 3] = [WheelCast::Ray, WheelCast::Sphere, WheelCast::Cylinder];

fn car() -> Vehicle {
    Vehicle::car(2.6, 1.6, 0.2)
}

/// On z = 0, facing x.
fn shell() -> Body {
    Body::dynamic().at([0.0, 0.0, HEIGHT]).with_collider(Collider::cuboid([2.0, 0.7, 0.25]).unwrap().with_mass(MASS))
}

fn road() -> Body {
    Body::fixed().with_collider(Collider::plane())
}

struct Track {
    world: World<f32>,
    vehicle: VehicleHandle,
    road: BodyHandle,
}

impl Track {
    fn new(settings: Settings, road: &Body, chassis: &Body, vehicle: &Vehicle) -> Self {
        let mut world = empty(settings);
        let (road, chassis) = (world.add_body(road).unwrap(), world.add_body(chassis).unwrap());
        Self { vehicle: world.add_vehicle(chassis, vehicle).unwrap(), world, road }
    }

    fn level(vehicle: &Vehicle, speed: f64) -> Self {
        Self::new(Settings::default(), &road(), &shell().with_linear_velocity([speed, 0.0, 0.0]), vehicle)
    }

    fn get(&self) -> VehicleRef<'_, f32> {
        self.world.vehicle(self.vehicle).unwrap()
    }

    fn drive(&mut self) -> VehicleMut<'_, f32> {
        self.world.vehicle_mut(self.vehicle).unwrap()
    }

    fn chassis(&self) -> BodyRef<'_, f32> {
        self.world.body(self.get().chassis()).unwrap()
    }

    fn position(&self) -> Vec3<f64> {
        self.chassis().position().cast()
    }

    fn speed(&self) -> f64 {
        self.get().speed().into()
    }

    fn contacts(&self) -> Vec<WheelContact<f32>> {
        self.get().wheels().map(|wheel| wheel.contact().unwrap()).collect()
    }

    fn run(&mut self, seconds: f64) {
        run(&mut self.world, seconds, FRAME);
    }

    /// Works the throttle to keep a speed.
    fn cruise(&mut self, speed: f64, seconds: f64) {
        for _ in 0..(seconds / FRAME).round() as usize {
            let throttle = (speed - self.speed()).clamp(0.0, 0.6) as f32;
            self.drive().set_throttle(throttle).unwrap();
            self.run(FRAME);
        }
    }
}

fn tangent(angle: f64) -> f64 {
    let (sine, cosine) = angle.sine_cosine();
    sine / cosine
}
