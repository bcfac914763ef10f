//! Sensors under the impulse solver, against closed forms.

use kinetra::prelude::*;
use kinetra::{ContactChoice, SensorField, SensorTarget, Site, SpawnHandle};

use crate::support::*;

#[track_caller]
fn assert_reads(world: &World<f64>, spawn: SpawnHandle, sensor: &str, expected: &[f64], tolerance: f64) {
    let found = world.spawned(spawn).unwrap().sensor(sensor).unwrap();
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{sensor}: {found:?} is not {expected:?}"
    );
}

/// A crate of 3 kg over a floor, with a zone around its two corners at +x.
fn dropped_crate() -> Scene {
    let edge = Site::new("edge").at([0.5, 0.0, -0.5]).with_shape(Shape::cuboid([0.1, 0.6, 0.1]).unwrap());
    let down = Site::new("down").with_pose(Pose::from_rotation(Quat::new(0.0, 1.0, 0.0, 0.0)));
    let mut scene = Scene::new();
    scene.add_body(Body::fixed().with_collider(Collider::plane()));
    scene.add_body(cube(1.0, 3.0).named("crate").at([0.0, 0.0, 1.0]).with_site(edge).with_site(down));
    let on_crate = |kind| Sensor::new(kind).of(SensorTarget::Body("crate".into()));
    let net = on_crate(SensorKind::Contacts { slots: 1, choice: ContactChoice::Net });
    scene.sensors = vec![
        on_crate(SensorKind::Accelerometer).named("felt"),
        on_crate(SensorKind::Touch).named("all"),
        net.named("net").with_fields([SensorField::Found, SensorField::Force]),
        Sensor::at_site(SensorKind::Touch, "edge").named("edge"),
        Sensor::at_site(SensorKind::Rangefinder, "down").named("height"),
        Sensor::new(SensorKind::Clock).named("clock"),
    ];
    scene
}

#[test]
fn a_crate_feels_nothing_as_it_falls_and_its_weight_as_it_rests_or_sleeps() {
    let (mut world, spawn) = spawn::<f64>(&dropped_crate(), Settings::default());
    run(&mut world, FRAME, FRAME);
    assert_reads(&world, spawn, "felt", &[0.0; 3], 1e-9);
    assert_reads(&world, spawn, "height", &[1.0], 1e-12);
    assert_reads(&world, spawn, "net", &[0.0; 4], 0.0);
    run(&mut world, 3.0, FRAME);
    assert!(world.moved_bodies().is_empty());
    let weight = 3.0 * GRAVITY;
    assert_reads(&world, spawn, "clock", &[3.0], 1e-12);
    assert_reads(&world, spawn, "felt", &[0.0, 0.0, GRAVITY], 1e-6);
    assert_reads(&world, spawn, "all", &[weight], 1e-3);
    assert_reads(&world, spawn, "edge", &[weight / 2.0], 1e-2);
    assert_reads(&world, spawn, "net", &[4.0, 0.0, 0.0, -weight], 1e-3);
}

#[test]
fn an_accelerometer_misses_no_part_of_an_impact() {
    let (mut world, spawn) = spawn::<f64>(&dropped_crate(), awake());
    let mut impulse = 0.0;
    for _ in 0..120 {
        run(&mut world, FRAME, FRAME);
        impulse += world.spawned(spawn).unwrap().sensor("felt").unwrap()[2] * FRAME;
    }
    assert_near(impulse, 2.0 * GRAVITY, 1e-4);
}

#[test]
fn a_rangefinder_sees_other_scenes_and_a_removed_body_reads_zero() {
    let (mut world, spawn) = spawn::<f64>(&dropped_crate(), awake());
    world.add_body(&Body::fixed().at([0.0, 0.0, 0.2]).with_collider(Collider::sphere(0.1).unwrap())).unwrap();
    run(&mut world, FRAME, FRAME);
    assert_reads(&world, spawn, "height", &[0.7], 1e-12);
    world.remove_body(world.spawned(spawn).unwrap().body("crate").unwrap()).unwrap();
    world.add_body(&ball(0.1, 1.0).at([0.0, 0.0, 0.4])).unwrap();
    run(&mut world, 0.5, FRAME);
    assert_eq!(world.spawned(spawn).unwrap().sensordata()[..10], [0.0; 10]);
    assert!(world.spawned(spawn).unwrap().sensor("absent").is_err());
    world.despawn(spawn).unwrap();
    run(&mut world, FRAME, FRAME);
}

#[test]
fn a_rangefinder_reads_the_same_among_few_colliders_and_many() {
    for count in [3, 100] {
        let (mut world, spawn) = spawn::<f64>(&dropped_crate(), awake());
        // The first is under it, the second behind it, and the others are aside.
        for (place, z) in (0..count).zip([0.2, 3.0].into_iter().cycle()) {
            let pebble = Body::fixed().at([f64::from(place / 2), 0.0, z]);
            world.add_body(&pebble.with_collider(Collider::sphere(0.1).unwrap())).unwrap();
        }
        run(&mut world, FRAME, FRAME);
        assert_reads(&world, spawn, "height", &[0.7], 1e-12);
    }
}

/// 2 kg at 0.5 m from a hinge.
fn pendulum(joint: Joint) -> Scene {
    let bob = Collider::sphere(0.05).unwrap().with_mass(2.0).at([0.5, 0.0, 0.0]);
    let mut scene = Scene::new();
    scene.add_body(Body::link(joint.named("pivot")).named("arm").with_collider(bob).with_site(Site::new("hub")));
    scene.sensors = vec![
        Sensor::at_site(SensorKind::Force, "hub").named("force"),
        Sensor::at_site(SensorKind::Torque, "hub").named("torque"),
        Sensor::at_joint(SensorKind::LimitForce, "pivot").named("stop"),
    ];
    scene
}

#[test]
fn a_limit_and_a_joint_carry_a_pushed_arm() {
    let (mut world, spawn) = spawn::<f64>(&pendulum(Joint::hinge(Vec3::Y).with_range(-1.0, 0.0)), awake());
    let arm = world.spawned(spawn).unwrap().body("arm").unwrap();
    for _ in 0..1000 {
        world.body_mut(arm).unwrap().apply_force([0.0, 4.0, -5.0]).unwrap();
        run(&mut world, 0.002, 0.002);
    }
    // The stop is soft, and the arm's axes sag with it by a fraction of a milliradian.
    let load = 2.0 * GRAVITY + 5.0;
    assert_reads(&world, spawn, "stop", &[0.5 * load], 1e-3);
    assert_reads(&world, spawn, "force", &[0.0, -4.0, load], 1e-2);
    assert_reads(&world, spawn, "torque", &[0.0, -0.5 * load, -2.0], 1e-2);
    let reaction = world.spawned(spawn).unwrap().joint_reaction("pivot").unwrap();
    assert_near((reaction.force - Vec3::new(0.0, -4.0, load)).length(), 0.0, 1e-6);
    assert_near((reaction.torque - Vec3::new(0.0, -0.5 * load, -2.0)).length(), 0.0, 1e-2);
}

#[test]
fn a_whirling_arm_pulls_on_its_hub() {
    let (mut world, spawn) = spawn::<f64>(&pendulum(Joint::hinge(Vec3::Z)), awake());
    world.spawned_mut(spawn).unwrap().set_qvel(&[3.0]).unwrap();
    run(&mut world, 0.2, 0.001);
    let pull = 2.0 * 0.5 * 3.0 * 3.0;
    assert_reads(&world, spawn, "force", &[-pull, 0.0, 2.0 * GRAVITY], 1e-4);
    let (spawned, along) = (world.spawned(spawn).unwrap(), Quat::from_axis_angle(Vec3::Z, 0.6) * Vec3::X);
    assert_near(spawned.joint_reaction("pivot").unwrap().force.dot(along), -pull, 1e-9);
}

#[test]
fn sensors_change_no_motion_and_allocate_nothing() {
    let mut blind = crate::sensor_reference::scene();
    blind.sensors.clear();
    let [mut with, mut without] =
        [crate::sensor_reference::scene(), blind].map(|scene| spawn::<f32>(&scene, awake()).0);
    run(&mut with, 4.0, 0.005);
    assert_eq!(allocation_counter::measure(|| run(&mut with, 1.0, 0.005)).count_total, 0);
    run(&mut without, 5.0, 0.005);
    assert_eq!(with.state_hash(), without.state_hash());
}
