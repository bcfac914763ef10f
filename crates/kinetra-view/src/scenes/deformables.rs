//! Cloth, hair and soft solids.

use std::f64::consts::FRAC_PI_2;

use anyhow::Result;
use kinetra::Fluid;
use kinetra::prelude::*;

use super::{STONE, bar, color, loose_box, stage, world_of};

pub fn cloth() -> Result<World<f64>> {
    let mut scene = stage(60.0);
    scene.options.fluid = Fluid::AIR.with_wind([4.0, 2.5, 0.0]);
    scene.add_body(bar([-1.53, 0.6, 0.0], [-1.53, 0.6, 2.35], 0.02)?);
    let flag = Deformable::cloth_grid([1.2, 0.75], [22, 14])?.with_rotation(Quat::from_axis_angle(Vec3::X, FRAC_PI_2));
    let flag = flag.at([-0.9, 0.6, 1.9]).named("flag").with_mass(0.08).with_color(color(0));
    let hoist = flag.vertices_where(|at| at.x < -1.49);
    scene.add_deformable(flag.with_pins(hoist))?;

    let ball = Collider::sphere(0.4)?.with_friction(1.0).with_color(STONE);
    scene.add_body(Body::fixed().at([-0.5, -0.8, 0.4]).with_collider(ball));
    let sheet = Deformable::cloth_grid([1.4; 2], [28; 2])?.at([-0.5, -0.8, 1.3]).named("sheet").with_thickness(0.01);
    scene.add_deformable(sheet.with_mass(1.5).with_drag(0.05).with_friction(1.0).with_color(color(3)))?;

    let hammock = Deformable::cloth_grid([1.2; 2], [15; 2])?.at([1.0, 0.8, 0.9]).named("hammock").with_mass(2.0);
    let edges = hammock.vertices_where(|at| (at.x - 1.0).abs() > 0.59);
    let hammock = hammock.with_stretch_stiffness(250.0).with_drag(0.05).with_damping(5.0).with_thickness(0.01);
    scene.add_deformable(hammock.with_pins(edges).with_color(color(1)))?;
    for x in [0.37, 1.63] {
        scene.add_body(bar([x, 0.15, 0.9], [x, 1.45, 0.9], 0.02)?);
        for y in [0.15, 1.45] {
            scene.add_body(bar([x, y, 0.0], [x, y, 0.9], 0.02)?);
        }
    }
    scene.add_body(loose_box([0.17; 3], [1.0, 0.8, 1.5], color(4))?);
    world_of(&scene)
}

pub fn hair() -> Result<World<f64>> {
    const SKIN: [f32; 4] = [0.87, 0.7, 0.58, 1.0];
    const CENTER: Vec3<f64> = Vec3::new(0.0, 0.0, 0.4);
    let mut scene = stage(60.0);
    scene.add_body(bar([0.0; 3], [0.0, 0.0, 0.26], 0.025)?);
    let head = Body::link(Joint::hinge(Vec3::Z).named("spin")).with_joint(Joint::hinge(Vec3::Y).named("nod"));
    let skull = Collider::sphere(0.1)?.with_mass(4.0).with_friction(0.2).with_color(SKIN);
    let nose = Collider::sphere(0.016)?.at([0.1, 0.0, -0.015]).with_mass(0.01).with_color(SKIN);
    scene.add_body(head.named("head").at(CENTER).with_collider(skull).with_collider(nose));
    scene.add_actuator(Actuator::velocity("spin", 0.2).with_control_range(-15.0, 15.0).with_initial_control(6.0));
    scene.add_actuator(Actuator::position("nod", 4.0, 0.5).with_control_range(-0.8, 0.8));

    // Roots are spread evenly over the scalp, and each strand is combed away from the brow.
    let crown = Quat::from_axis_angle(Vec3::Y, -0.65);
    let strands = (0..220).map(|index| {
        let tilt = Quat::from_axis_angle(Vec3::Y, 1.35 * ((f64::from(index) + 0.5) / 220.0).sqrt());
        let outward = crown * Quat::from_axis_angle(Vec3::Z, 2.4 * f64::from(index)) * tilt * Vec3::Z;
        let along = (outward - Vec3::X * 0.6).normalized().unwrap_or(outward);
        (0..11).map(move |point| CENTER + outward * 0.103 + along * (0.026 * f64::from(point)))
    });
    let hair = Deformable::rods(strands, 0.002).named("hair").with_youngs_modulus(1.2e6).with_substeps(8);
    let roots = hair.roots();
    scene.add_deformable(
        hair.with_linear_damping(3.0).with_clamps_on("head", roots).with_color([0.5, 0.25, 0.12, 1.0]),
    )?;
    world_of(&scene)
}

pub fn soft_bodies() -> Result<World<f64>> {
    let mut scene = stage(60.0);
    for x in [-0.3, 0.3] {
        scene.add_body(bar([x, -1.0, 0.5], [x, 1.0, 0.5], 0.04)?);
        for y in [-1.0, 1.0] {
            scene.add_body(bar([x, y, 0.0], [x, y, 0.5], 0.04)?);
        }
    }
    let tilt = Quat::from_rotation_vector(Vec3::new(0.5, 0.4, 0.0));
    let solids = [
        Deformable::solid_box([0.7, 0.2, 0.06], [15, 5, 3])?.at([0.0, -0.5, 0.8]),
        Deformable::solid_box([0.17; 3], [5; 3])?.at([0.45, 0.4, 1.2]).with_rotation(tilt),
        Deformable::solid_sphere(0.18, 0.09)?.at([0.9, -0.3, 1.5]),
        Deformable::solid_box([0.12; 3], [4; 3])?.at([0.0, -0.5, 1.4]),
        Deformable::solid_sphere(0.3, 0.13)?.at([0.0, 0.45, 1.9]),
    ];
    for (index, solid) in (0..).zip(solids) {
        let solid = solid.with_density(400.0).with_youngs_modulus(2.5e4).with_radius(0.005).with_damping(3.0);
        scene.add_deformable(solid.with_substeps(10).with_color(color(index)))?;
    }
    world_of(&scene)
}
