//! Every shape rests and rolls on every ground, at any size and far from the origin.

use kinetra::Number;
use kinetra::math::Fixed;
use kinetra::prelude::*;

use crate::shapes::*;
use crate::support::*;

/// The size of a shape (m), where it is, the step (s), and how far it may stray (m).
#[derive(Clone, Copy, Debug)]
struct Setting {
    size: f64,
    origin: Vec3<f64>,
    dt: f64,
    tolerance: f64,
}

const PLAIN: Setting = Setting { size: 0.2, origin: Vec3::ZERO, dt: FRAME, tolerance: 0.001 };
/// There `f32` resolves half a millimetre.
const FAR: Setting = Setting { origin: Vec3::new(3000.0, -4000.0, 0.0), tolerance: 0.002, ..PLAIN };
/// A fall through its own size takes as many steps as for the plain one.
const TINY: Setting = Setting { size: 0.002, dt: FRAME / 10.0, tolerance: 1e-5, ..PLAIN };

fn on_side(collider: Collider) -> Collider {
    collider.with_rotation(Quat::between(Vec3::Z, Vec3::Y))
}

fn place<S: Number>(setting: Setting, ground: &Collider, body: Body, height: f64) -> (World<S>, BodyHandle, Vec3<f64>) {
    let mut world = empty(awake());
    world.add_body(&Body::fixed().with_collider(ground.clone()).at(setting.origin)).unwrap();
    let at = setting.origin + Vec3::new(0.4 * setting.size, 0.15 * setting.size, height);
    let body = world.add_body(&body.at(at)).unwrap();
    (world, body, at)
}

fn all_rest<S: Number>(setting: Setting) {
    let Setting { size, dt, tolerance, .. } = setting;
    let upright = solids(size).into_iter().take(7).map(|(name, shape, height)| (name, Collider::new(shape), height));
    let mut shapes: Vec<_> = upright.collect();
    shapes.push(("lying capsule", on_side(Collider::capsule(size, size).unwrap()), size));
    shapes.push(("lying cylinder", on_side(Collider::cylinder(size, size).unwrap()), size));
    let mut restless = Vec::new();
    for (ground_name, ground) in grounds(2.5 * size) {
        for (name, collider, height) in &shapes {
            let body = Body::dynamic().with_collider(collider.clone());
            let (mut world, body, start) = place::<S>(setting, &ground, body, height + 0.05 * size);
            run(&mut world, 30.0 * dt, dt);
            let landed = Vec3 { z: start.z - 0.05 * size, ..position(&world, body) };
            run(&mut world, 600.0 * dt, dt);
            let off = (position(&world, body) - landed).length();
            let spin = world.body(body).unwrap().angular_velocity().cast::<f64>().length();
            let speed = velocity(&world, body).length() + spin * size;
            if off > tolerance || speed * dt * 60.0 > tolerance {
                restless.push(format!("a {name} on a {ground_name} is {off} m off, at {speed} m/s"));
            }
        }
    }
    assert!(restless.is_empty(), "{setting:?}: {restless:#?}");
}

fn all_roll<S: Number>(setting: Setting) {
    let Setting { size, dt, tolerance, .. } = setting;
    let rollers = [
        ("sphere", Collider::sphere(size).unwrap()),
        ("capsule", on_side(Collider::capsule(size, size).unwrap())),
        ("cylinder", on_side(Collider::cylinder(size, size).unwrap())),
        ("ellipsoid", Shape::ellipsoid([size, 1.5 * size, size]).unwrap().into()),
    ];
    let (speed, mut astray) = (0.12 * size / dt, Vec::new());
    for (ground_name, ground) in grounds(2.5 * size) {
        for (name, collider) in &rollers {
            let body = Body::dynamic().with_collider(collider.clone()).with_linear_velocity([speed, 0.0, 0.0]);
            let body = body.with_angular_velocity([0.0, speed / size, 0.0]);
            let (mut world, body, start) = place::<S>(setting, &ground, body, size);
            let mut hop = 0.0f64;
            for _ in 0..240 {
                run(&mut world, dt, dt);
                hop = hop.max((position(&world, body).z - start.z).abs());
            }
            let (drift, kept) = ((position(&world, body).y - start.y).abs(), velocity(&world, body).x / speed);
            if hop > tolerance || drift > 10.0 * tolerance || (kept - 1.0).abs() > 0.01 {
                astray.push(format!("a {name} on a {ground_name} hops {hop} m, drifts {drift} m, keeps {kept}"));
            }
        }
    }
    assert!(astray.is_empty(), "{setting:?}: {astray:#?}");
}

#[test]
fn every_shape_rests_on_every_ground() {
    all_rest::<f32>(PLAIN);
    all_rest::<f64>(PLAIN);
    all_rest::<Fixed>(PLAIN);
}

#[test]
fn every_shape_rests_five_kilometres_out() {
    all_rest::<f32>(FAR);
}

#[test]
fn every_shape_rests_at_millimetre_size() {
    all_rest::<f32>(TINY);
}

#[test]
fn round_shapes_roll_straight_on_every_ground() {
    all_roll::<f32>(PLAIN);
    all_roll::<Fixed>(PLAIN);
}

#[test]
fn round_shapes_roll_five_kilometres_out() {
    all_roll::<f32>(FAR);
}

#[test]
fn round_shapes_roll_at_millimetre_size() {
    all_roll::<f32>(TINY);
}

#[test]
fn every_shape_tumbles_to_sleep_on_every_ground() {
    let (mut random, mut awake) = (Random(3), Vec::new());
    let material = Material::default().with_rolling_friction(0.01).with_torsional_friction(0.01);
    for (ground_name, ground) in grounds(0.5) {
        for (name, shape, _) in solids(0.2) {
            let mut world = empty::<f32>(Settings::default());
            world.add_body(&Body::fixed().with_collider(ground.clone())).unwrap();
            let body = Body::dynamic().with_collider(Collider::new(shape).with_material(material));
            let body = body.with_pose(random.pose(0.0)).at([0.1, 0.2, 1.0]).with_angular_velocity(random.vector(3.0));
            let body = world.add_body(&body).unwrap();
            run(&mut world, 12.0, FRAME);
            let collider = world.collider(first_collider(&world, body)).unwrap();
            let below = Shape::plane().distance(Pose::IDENTITY, collider.shape(), collider.pose(), 1e3).unwrap();
            let gap = below.unwrap().distance;
            if !world.body(body).unwrap().is_asleep() || gap.abs() > 0.001 {
                awake.push(format!("a {name} is {gap} m above a {ground_name}, at {:?}", velocity(&world, body)));
            }
        }
    }
    assert!(awake.is_empty(), "{awake:#?}");
}

/// The torque that rights such a body once lagged by half a step, and an ellipsoid rocked itself up to 7 rad/s.
#[test]
fn a_body_that_rocks_gains_no_energy_and_keeps_its_period() {
    // Each has its centre of mass at `height`, below a centre of curvature at `radius`.
    let ellipsoid = Body::dynamic().with_collider(Shape::ellipsoid([0.2, 0.16, 0.1]).unwrap());
    let weight = Collider::sphere(0.02).unwrap().with_mass(30.0).at([0.0, 0.0, -0.12]);
    let weighted = |shell: Collider| Body::dynamic().with_collider(shell.with_mass(10.0)).with_collider(weight.clone());
    let drum = Collider::cylinder(0.2, 0.2).unwrap().with_rotation(Quat::between(Vec3::Z, Vec3::X));
    for (body, origin, height, radius) in [
        (ellipsoid, 0.1, 0.1, 0.256),
        (weighted(Collider::sphere(0.2).unwrap()), 0.2, 0.11, 0.2),
        (weighted(drum), 0.2, 0.11, 0.2),
    ] {
        let (mut world, _) = with_floor::<f32>(awake());
        let body = body.with_rotation(Quat::from_axis_angle(Vec3::X, 0.05)).at([0.0, 0.0, origin + 2e-4]);
        let body = world.add_body(&body).unwrap();
        let mass = world.body(body).unwrap().mass_properties().cast::<f64>();
        let rate = (mass.mass * GRAVITY * (radius - height) / (mass.inertia.xx + mass.mass * height * height)).sqrt();
        let mut spins = Vec::new();
        for _ in 0..1200 {
            run(&mut world, FRAME, FRAME);
            spins.push(world.body(body).unwrap().angular_velocity().cast::<f64>());
        }
        assert!(spins.iter().all(|spin| spin.length() < 1.05 * 0.05 * rate));
        let turns: Vec<_> = (20..300).filter(|&step| spins[step].x * spins[step + 1].x < 0.0).collect();
        let half_period = (turns[turns.len() - 1] - turns[0]) as f64 * FRAME / (turns.len() - 1) as f64;
        assert_near(half_period * rate, std::f64::consts::PI, 0.05);
    }
}
