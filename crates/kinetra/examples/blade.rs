//! A thin kinematic blade swung at 30 rad/s. Its tip moves half a metre in a step, and it misses no target.

use std::collections::BTreeSet;

use kinetra::prelude::*;

const TARGETS: u32 = 12;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world: World = World::with_settings(Settings::default().with_gravity([0.0; 3]))?;
    let edge = Collider::cuboid([0.5, 0.005, 0.5])?.at([0.5, 0.0, 0.0]);
    let blade = world.add_body(&Body::kinematic().with_collider(edge).with_angular_velocity([0.0, 0.0, 30.0]))?;
    for number in 1..=TARGETS {
        // Each is at a height of its own, so that they do not hit each other.
        let turn = Quat::from_axis_angle(Vec3::Z, 0.47 * f64::from(number));
        let place = turn * Vec3::new(0.9, 0.0, 0.07 * f64::from(number) - 0.45);
        let target = Body::dynamic().with_collider(Collider::sphere(0.02)?).at(place);
        world.add_body(&target.with_user_data(number.into()))?;
    }

    let mut struck = BTreeSet::new();
    while world.time() < 0.25 {
        world.step(1.0 / 60.0)?;
        for event in world.events() {
            if let Event::Impact(impact) = event
                && let [first, target] = impact.parties
                && first.body == blade
                && struck.insert(target.body_user_data)
            {
                println!("{:.3} s: target {} struck at {:.1} m/s", world.time(), target.body_user_data, impact.speed);
            }
        }
    }
    println!("{} of {TARGETS} struck", struck.len());
    Ok(())
}
