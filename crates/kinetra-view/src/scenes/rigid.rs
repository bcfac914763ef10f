//! Rigid bodies and articulations.

use anyhow::Result;
use kinetra::draw::Color;
use kinetra::math::{cos, sin};
use kinetra::prelude::*;

use super::{STEEL, bar, color, loose_box, stage, stone, world_of};

const HUMANOID: &str = include_str!("../../../../models/humanoid.xml");
const QUADRUPED: &str = include_str!("../../../../models/quadruped.xml");

pub fn stacks() -> Result<World<f64>> {
    const LEVELS: u32 = 8;
    let mut scene = stage(60.0);
    for level in 0..LEVELS {
        let side = LEVELS - level;
        let place = |index: u32| 0.51 * (f64::from(index) - f64::from(side - 1) / 2.0);
        for index in 0..side * side {
            let center = [place(index % side), place(index / side), 0.25 + 0.5 * f64::from(level)];
            scene.add_body(loose_box([0.25; 3], center, color(level))?);
        }
    }
    // In each level of a tower, two planks lie across the two below.
    for (x, y) in [(4.0, 1.0), (-2.5, -4.0)] {
        for index in 0..36 {
            let (level, offset) = (index / 2, if index % 2 == 0 { -0.4 } else { 0.4 });
            let z = 0.125 + 0.25 * f64::from(level);
            scene.add_body(match level % 2 {
                0 => loose_box([0.6, 0.125, 0.125], [x, y + offset, z], color(level / 3))?,
                _ => loose_box([0.125, 0.6, 0.125], [x + offset, y, z], color(level / 3))?,
            });
        }
    }

    let (pivot, reach) = (Vec3::new(-1.0, 0.3, 8.5), Vec3::new(-6.0, 0.0, -1.0));
    let rod = Collider::capsule_between(Vec3::ZERO, -reach, 0.03)?.with_mass(10.0).with_color(STEEL);
    let ball =
        Body::dynamic().at(pivot + reach).with_collider(Collider::sphere(0.6)?.with_mass(400.0).with_color(STEEL));
    let ball = scene.add_body(ball.with_collider(rod));
    scene.add_constraint(None, ball, Constraint::ball().with_anchors(pivot, -reach))?;
    world_of(&scene)
}

pub fn ragdolls() -> Result<World<f64>> {
    let mut scene = stage(120.0);
    for stair in 0..10 {
        let height = 0.125 * f64::from(10 - stair);
        scene.add_body(stone([0.17, 2.2, height], [0.34 * f64::from(stair), 0.0, height])?);
    }
    let mut doll = without_floor(HUMANOID, &scene)?;
    doll.retain_actuators(|_| false);
    doll.bodies_mut().flat_map(|body| &mut body.joints).for_each(|joint| joint.damping *= 0.05);
    for index in 0..6 {
        paint(&mut doll, color(index));
        let (row, column) = (f64::from(index / 3), f64::from(index % 3) - 1.0);
        let turn = Quat::from_axis_angle(Vec3::Y, 0.5) * Quat::from_axis_angle(Vec3::Z, 0.5 * column + 0.3 * row);
        let place = Vec3::new(0.7 * row - 0.1, 1.2 * column + 0.3 * row, 2.7 + 0.5 * row);
        scene.attach(&doll, Pose::new(place, turn), &format!("doll{index}_"))?;
    }
    world_of(&scene)
}

pub fn robot_in_a_pile() -> Result<World<f64>> {
    let mut scene = stage(250.0);
    let mut robot = without_floor(QUADRUPED, &scene)?;
    paint(&mut robot, STEEL);
    scene.attach(&robot, Pose::IDENTITY, "")?;
    for [from, to] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, y]| [[x, y], [y, -x]]) {
        let corner = |[x, y]: [f64; 2]| [0.6 * x, 0.6 * y, 0.04];
        scene.add_body(bar(corner(from), corner(to), 0.04)?);
    }
    let shapes = [Collider::cuboid([0.04; 3])?, Collider::sphere(0.045)?, Collider::capsule(0.03, 0.035)?];
    let rough = Material::default().with_rolling_friction(0.005).with_torsional_friction(0.005);
    for index in 0..144 {
        // Each layer is a sunflower's spiral, so no two start in touch.
        let (layer, seed) = (f64::from(index / 24), f64::from(index % 24));
        let (radius, angle) = (0.095 * (seed + 0.5).sqrt(), 2.4 * seed + layer);
        let collider = shapes[index as usize % 3].clone().with_density(200.0).with_material(rough);
        let body = Body::dynamic().at([radius * cos(angle), radius * sin(angle), 0.6 + 0.16 * layer]);
        scene.add_body(body.with_collider(collider.with_color(color(index / 3))));
    }
    world_of(&scene)
}

fn paint(model: &mut Scene, color: Color) {
    model.bodies_mut().flat_map(|body| &mut body.colliders).for_each(|collider| collider.color = Some(color));
}

/// A sample model, ready to be attached to a scene.
fn without_floor(text: &str, scene: &Scene) -> Result<Scene> {
    let mut model = kinetra::load_str(text, "", &LoadOptions::default())?;
    model.options = scene.options.clone();
    model.bodies_mut().for_each(|body| body.colliders.retain(|collider| collider.name != "floor"));
    Ok(model)
}
