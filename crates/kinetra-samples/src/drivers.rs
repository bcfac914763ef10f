//! What a player steers.

use kinetra_math::Vec3;
use kinetra_math::functions::sin;
use kinetra_scene::{Body, Collider};
use kinetra_world::{Character, Number, Vehicle, WheelCast};

use crate::bodies::scene_of;
use crate::{Outcome, Sample, block};

/// It runs up two stairs, pushes a crate, and jumps and crouches every second.
pub fn character<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let cargo = Body::dynamic().at([2.0, 0.0, 0.65]).with_collider(Collider::cuboid([0.35; 3])?.with_mass(15.0));
    let stairs = [block([3.0, 2.0, 0.075], [3.5, 0.0, 0.075])?, block([3.0, 2.0, 0.15], [3.9, 0.0, 0.15])?];
    sample.place(&scene_of(stairs.into_iter().chain([cargo])), origin)?;
    let runner = sample.world.add_character(&Character::at(origin))?;
    sample.script(move |world, tick, readings| {
        readings.extend(world.character(runner)?.velocity().to_array());
        let mut runner = world.character_mut(runner)?;
        runner.walk(Vec3::new(3.0, 0.1, 0.0).cast())?;
        runner.set_crouching(tick % 60 > 50);
        if tick % 60 == 42 {
            runner.jump(S::from_int(3))?;
        }
        Ok(())
    });
    Ok(())
}

/// A car and a motorcycle that pull away over a kerb, weaving.
pub fn vehicles<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    sample.world.add_body(&block([0.3, 8.0, 0.02], origin + Vec3::new(3.0, 0.0, 0.02))?)?;
    let car = Vehicle::car(2.6, 1.6, 0.2).with_cast(WheelCast::Cylinder);
    let designs = [
        (car, Collider::cuboid([2.0, 0.85, 0.3])?.with_mass(1200.0), Vec3::new(0.0, -3.0, 0.53)),
        (
            Vehicle::two_wheeler(1.4, 0.3),
            Collider::cuboid([0.8, 0.15, 0.3])?.with_mass(250.0),
            Vec3::new(0.0, 3.0, 0.63),
        ),
    ];
    for (design, shell, place) in designs {
        let chassis = Body::dynamic().at(origin + place).with_collider(shell).with_linear_velocity([4.0, 0.0, 0.0]);
        let chassis = sample.world.add_body(&chassis)?;
        let vehicle = sample.world.add_vehicle(chassis, &design)?;
        sample.script(move |world, tick, readings| {
            readings.extend(world.vehicle(vehicle)?.wheels().map(|wheel| wheel.spin()));
            let (mut controls, is_braking) = (world.vehicle_mut(vehicle)?, tick % 60 > 50);
            controls.set_throttle(if is_braking { S::ZERO } else { S::HALF })?;
            controls.set_brake(if is_braking { S::HALF } else { S::ZERO })?;
            Ok(controls.set_steering(sin(S::from_int(tick as i32) / S::from_int(10)) * S::from_f64(0.2))?)
        });
    }
    Ok(())
}
