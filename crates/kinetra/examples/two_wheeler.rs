//! A motorcycle pulls away, leans into a left and a right turn, and stops upright.

use kinetra::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::<f32>::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    let frame = Collider::cuboid([0.8, 0.15, 0.3])?.with_mass(250.0);
    let chassis = world.add_body(&Body::dynamic().at([0.0, 0.0, 0.63]).with_collider(frame))?;
    let bike = world.add_vehicle(chassis, &Vehicle::two_wheeler(1.4, 0.3))?;

    println!("time  km/h  steering  lean to the left       x      y");
    for second in 0..18 {
        let (steering, speed) = match second {
            ..4 => (0.0, 12.0),
            4..8 => (1.0, 12.0),
            8..12 => (-0.5, 12.0),
            _ => (0.0, 0.0),
        };
        for _ in 0..60 {
            let mut controls = world.vehicle_mut(bike)?;
            let shortfall = speed - controls.get().speed();
            controls.set_throttle(shortfall.clamp(0.0, 1.0))?;
            controls.set_brake(if speed == 0.0 { 0.5 } else { 0.0 })?;
            controls.set_steering(steering)?;
            world.step(1.0 / 60.0)?;
        }

        let pose = world.body(chassis)?.pose();
        let (left, up) = (pose.rotation * Vec3::Y, pose.rotation * Vec3::Z);
        let lean = kinetra::math::Real::arctangent(-left.z, up.z).to_degrees();
        let (speed, Vec3 { x, y, .. }) = (world.vehicle(bike)?.speed() * 3.6, pose.translation);
        println!("{:4.0} {speed:5.0} {steering:9.1} {lean:16.1}° {x:7.1} {y:6.1}", world.time());
    }
    Ok(())
}
