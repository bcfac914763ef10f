//! Courses for the keys.

use anyhow::Result;
use kinetra::prelude::*;

use super::{STEEL, color, loose_box, stage, stone, world_of};

pub fn car() -> Result<World<f64>> {
    let mut scene = stage(60.0);
    scene.add_body(stone([4.0, 2.5, 0.25], [26.0, 0.0, 0.38])?.with_rotation(Quat::from_axis_angle(Vec3::Y, -0.16)));
    for index in 0..32 {
        let (level, column) = (index / 8, f64::from(index % 8) - 3.5);
        scene.add_body(loose_box([0.35; 3], [48.0, 0.72 * column, 0.35 + 0.7 * f64::from(level)], color(level))?);
    }
    for index in 0..12 {
        let barrel = Collider::cylinder(0.3, 0.45)?.with_mass(15.0).with_color(color(1));
        let place = [6.0 * f64::from(index / 2), if index % 2 == 0 { -4.5 } else { 4.5 }, 0.45];
        scene.add_body(Body::dynamic().at(place).with_collider(barrel));
        scene.add_body(stone([0.2, 2.0, 0.04], [8.0 + 2.0 * f64::from(index), 10.0, 0.04])?);
    }

    let mut world = world_of(&scene)?;
    let hull = Collider::cuboid([1.95, 0.72, 0.24])?.with_mass(1100.0).with_color(color(0));
    let cabin = Collider::cuboid([0.9, 0.64, 0.22])?.at([-0.3, 0.0, 0.46]).with_mass(80.0).with_color(STEEL);
    let chassis = world.add_body(&Body::dynamic().at([0.0, 0.0, 0.55]).with_collider(hull).with_collider(cabin))?;
    world.add_vehicle(chassis, &Vehicle::car(2.6, 1.64, 0.22).with_cast(kinetra::vehicle::WheelCast::Cylinder))?;
    Ok(world)
}

pub fn character() -> Result<World<f64>> {
    let mut scene = stage(60.0);
    for stair in 0..6 {
        let height = 0.1 * f64::from(stair + 1);
        scene.add_body(stone([0.2, 1.2, height], [3.0 + 0.4 * f64::from(stair), 1.5, height])?);
    }
    scene.add_body(stone([1.0, 1.2, 0.6], [6.2, 1.5, 0.6])?);
    scene.add_body(stone([1.9, 1.2, 0.1], [8.95, 1.5, 0.5])?.with_rotation(Quat::from_axis_angle(Vec3::Y, 0.32)));

    // A gate that is passed only by crouching.
    scene.add_body(stone([0.3, 1.2, 0.15], [1.5, 5.0, 1.55])?);
    for y in [3.95, 6.05] {
        scene.add_body(stone([0.3, 0.15, 0.7], [1.5, y, 0.7])?);
    }
    for (index, [y, z]) in (0..).zip([[-1.2, 0.3], [-1.85, 0.3], [-1.5, 0.9]]) {
        scene.add_body(loose_box([0.3; 3], [2.5, y, z], color(index))?);
    }
    let disc = Collider::cylinder(1.6, 0.08)?.with_color(color(3));
    let post = Collider::cylinder(0.12, 0.5)?.at([1.2, 0.0, 0.5]).with_color(color(1));
    let turntable = Body::kinematic().at([6.5, -2.5, 0.08]).with_angular_velocity([0.0, 0.0, 0.8]);
    scene.add_body(turntable.with_collider(disc).with_collider(post));
    let pivot = [7.0, 5.5, 0.45];
    let plank = scene.add_body(loose_box([2.0, 0.6, 0.05], pivot, color(5))?.with_damping(0.0, 2.0));
    scene.add_constraint(None, plank, Constraint::hinge().with_anchors(pivot, [0.0; 3]).with_axes(Vec3::Y, Vec3::Y))?;
    scene.add_body(stone([0.1, 0.6, 0.17], [7.0, 5.5, 0.17])?);

    let mut world = world_of(&scene)?;
    world.add_character(&Character::at([0.0; 3]))?;
    Ok(world)
}
