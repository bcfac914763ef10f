//! Small, large, light and heavy bodies.

use kinetra_collision::Shape;
use kinetra_math::{Fixed, Quat, Vec3};
use kinetra_samples::{Outcome, Sample};
use kinetra_scene::{Body, Collider, Constraint, Joint, Scene};
use kinetra_world::Number;

use crate::support::*;

/// Sizes (m) and masses (kg), out to the corners of what is accepted.
const SCALES: [(f64, f64); 8] =
    [(0.003, 0.01), (0.01, 1e-3), (0.01, 10.0), (1.0, 1e-6), (1.0, 1e7), (10.0, 1.0), (10.0, 1e6), (100.0, 1e4)];

/// Where the bodies are after the time in which one falls five times its size, in units of that size.
fn outcome<S: Number>(scene: &Scene, size: f64) -> Vec<Vec3<f64>> {
    let mut sample = Sample::<S>::empty(awake()).unwrap();
    sample.time_step = S::from_f64(size.sqrt().min(1.0) / 60.0);
    sample.world.spawn(scene).unwrap();
    run(&mut sample, (60.0 * size.sqrt().max(1.0)) as usize);
    positions(&sample, Vec3::ZERO).into_iter().map(|place| place / size).collect()
}

#[track_caller]
fn assert_follows_floating_point(scales: &[(f64, f64)], build: impl Fn(f64, f64) -> Outcome<Scene>) {
    for &(size, mass) in scales {
        let scene = build(size, mass).unwrap();
        let error = farthest_apart(&outcome::<f64>(&scene, size), &outcome::<Fixed>(&scene, size));
        assert!(error < 0.01, "{size} m and {mass} kg: off by {error} of the size");
    }
}

fn cube(size: f64, mass: f64) -> Collider {
    Collider::cuboid([size / 2.0; 3]).unwrap().with_mass(mass)
}

#[test]
fn every_convex_shape_lands_on_every_ground() {
    assert_follows_floating_point(&SCALES, |size, mass| {
        let (half, far) = (size / 2.0, 12.0 * size);
        let corners = [[-far, -far, 0.0], [far, -far, 0.0], [far, far, 0.0], [-far, far, 0.0]].map(Vec3::from);
        let wedge = [[-1.0, -1.0, -1.0], [1.0, -1.0, -1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, -1.0], [0.0, 0.3, 0.5]];
        let grounds = [
            None,
            Some(Collider::cuboid([far, far, half])?.at(Vec3::Z * -half)),
            Some(Shape::triangle_mesh(&corners, &[[0, 1, 2], [0, 2, 3]])?.into()),
            Some(Shape::height_field(&[0.0; 25], 5, [far / 2.0; 2], size)?.into()),
        ];
        let shapes = [
            Shape::sphere(half)?,
            Shape::capsule(half / 2.0, half / 2.0)?,
            Shape::cuboid([half; 3])?,
            Shape::cylinder(half, half)?,
            Shape::cone(half, half)?,
            Shape::ellipsoid([half, 0.8 * half, 0.5 * half])?,
            Shape::convex_hull(&wedge.map(|corner| Vec3::from(corner) * half))?,
        ];
        let (mut scene, tilt) = (Scene::new(), Quat::from_rotation_vector(Vec3::new(0.1, 0.05, 0.3)));
        for (ground, level) in grounds.into_iter().zip([0.0, 3.0, 6.0, 9.0]) {
            if let Some(ground) = ground {
                scene.add_body(Body::fixed().at(Vec3::Z * (level * size)).with_collider(ground));
            }
            for (shape, column) in shapes.iter().zip(-3..) {
                let body = Body::dynamic().with_collider(Collider::new(shape.clone()).with_mass(mass));
                scene
                    .add_body(body.at(Vec3::new(3.0 * f64::from(column), 0.0, level + 0.7) * size).with_rotation(tilt));
            }
        }
        Ok(scene)
    });
}

#[test]
fn bodies_stack_bounce_and_tumble() {
    assert_follows_floating_point(&SCALES, |size, mass| {
        let mut scene = Scene::new();
        for level in [0.0, 1.0, 2.0, 3.0] {
            scene.add_body(
                Body::dynamic().at(Vec3::new(0.1 * level, 0.0, level + 0.5) * size).with_collider(cube(size, mass)),
            );
        }
        let rubber = Collider::sphere(size / 2.0)?.with_mass(mass).with_restitution(0.8);
        let ball = Body::dynamic().at(Vec3::new(0.0, 3.0, 2.0) * size).with_collider(rubber);
        scene.add_body(ball.with_linear_velocity(Vec3::X * (3.0 * size.sqrt())));
        let plate = Collider::cuboid([size / 2.0, size / 3.0, size / 9.0])?.with_mass(mass).at(Vec3::X * size);
        let plate = Body::dynamic().at(Vec3::Z * (50.0 * size)).with_collider(plate);
        scene.add_body(plate.with_angular_velocity(Vec3::new(1.0, 3.0, 0.5) / size.sqrt()));
        Ok(scene)
    });
}

#[test]
fn constraints_and_links_swing() {
    // At 100 m a constraint's angular rows are too soft to hold, in any number type.
    assert_follows_floating_point(&SCALES[..7], |size, mass| {
        let hinge = Constraint::hinge().with_axes(Vec3::Y, Vec3::Y).with_range(-0.3, 0.3);
        let kinds = [Constraint::ball(), hinge, Constraint::fixed(), Constraint::slider().with_range(-size, size)];
        let mut scene = Scene::new();
        for (kind, row) in kinds.into_iter().zip(1..) {
            let pivot = Vec3::new(0.0, 3.0 * f64::from(row), 5.0) * size;
            let body = scene.add_body(Body::dynamic().at(pivot + Vec3::X * size).with_collider(cube(size, mass)));
            scene.add_constraint(None, body, kind.with_anchors(pivot, Vec3::X * -size))?;
        }
        let upper = Body::link(Joint::hinge(Vec3::Y)).at(Vec3::Z * (2.5 * size));
        let upper = scene.add_body(upper.with_collider(cube(size, mass).at(Vec3::X * size)));
        let lower = Body::link(Joint::ball().with_cone(0.5)).at(Vec3::X * (2.0 * size));
        scene.add_child(upper, lower.with_collider(cube(size, mass).at(Vec3::new(0.5, 0.1, 0.0) * size)))?;
        Ok(scene)
    });
}

#[test]
fn a_box_slides_as_far_as_friction_lets_it() {
    for (size, mass) in SCALES {
        let body = Body::dynamic().at(Vec3::Z * (size / 2.0)).with_collider(cube(size, mass));
        let friction = body.colliders[0].material.friction;
        let mut scene = Scene::new();
        scene.add_body(body.with_linear_velocity(Vec3::X * (3.0 * size.sqrt())));
        let (found, expected) = (outcome::<Fixed>(&scene, size)[0].x, 9.0 / (2.0 * friction * GRAVITY));
        assert!((found / expected - 1.0).abs() < 0.02, "{size} m and {mass} kg: {found}, not {expected}");
    }
}

#[test]
fn a_needle_whose_least_moment_rounds_to_nothing_still_rolls() {
    let needle = Collider::capsule(5e-4, 0.03).unwrap().with_mass(4e-4);
    let lying = Quat::from_axis_angle(Vec3::X, std::f64::consts::FRAC_PI_2);
    let needle = Body::dynamic().at([0.0, 0.0, 5e-4]).with_rotation(lying).with_collider(needle);
    let mut sample = Sample::<Fixed>::empty(awake()).unwrap();
    let needle = sample.world.add_body(&needle.with_linear_velocity([0.01, 0.0, 0.0])).unwrap();
    run(&mut sample, 30);
    let body = sample.world.body(needle).unwrap();
    let (speed, spin) = (body.linear_velocity().x.to_f64(), body.angular_velocity().y.to_f64());
    assert!(speed > 1e-4 && (spin * 5e-4 / speed - 1.0).abs() < 0.05, "{speed} m/s at {spin} rad/s");
}
