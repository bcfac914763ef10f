//! A car accelerates through its gears, takes a bend and brakes to a stop.

use kinetra::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::<f32>::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    let shell = Collider::cuboid([2.0, 0.85, 0.3])?.with_mass(1200.0);
    let chassis = world.add_body(&Body::dynamic().at([0.0, 0.0, 0.53]).with_collider(shell))?;
    let car = world.add_vehicle(chassis, &Vehicle::car(2.6, 1.6, 0.2))?;

    println!("time  km/h  gear   rpm       x      y  wheel loads (N)");
    for second in 0..22 {
        let (throttle, steering, brake) = match second {
            ..10 => (1.0, 0.0, 0.0),
            10..15 => (0.2, 0.05, 0.0),
            _ => (0.0, 0.0, 0.3),
        };
        let mut controls = world.vehicle_mut(car)?;
        controls.set_throttle(throttle)?;
        controls.set_steering(steering)?;
        controls.set_brake(brake)?;
        for _ in 0..60 {
            world.step(1.0 / 60.0)?;
        }

        let (car, at) = (world.vehicle(car)?, world.body(chassis)?.position());
        let (speed, rpm) = (car.speed() * 3.6, car.engine_speed() * 60.0 / std::f32::consts::TAU);
        let loads: Vec<_> = car.wheels().map(|wheel| wheel.contact().map_or(0.0, |contact| contact.load)).collect();
        println!("{:4.0} {speed:5.0} {:5} {rpm:5.0} {:7.1} {:6.1}  {loads:4.0?}", world.time(), car.gear(), at.x, at.y);
    }
    Ok(())
}
