//! Bad input is an error value, and harms nothing else.

use kinetra::math::MassProperties;
use kinetra::prelude::*;
use kinetra::{LockedAxes, WorldError};

use crate::support::*;

#[test]
fn a_stale_handle_is_an_error_and_spares_the_slots_new_owner() {
    let (mut world, _) = with_floor::<f32>(awake());
    let old = world.add_body(&cube(1.0, 1.0).at([0.0, 0.0, 0.5])).unwrap();
    let old_collider = world.body(old).unwrap().colliders().next().unwrap();
    world.remove_body(old).unwrap();
    let new = world.add_body(&cube(1.0, 1.0).at([0.0, 0.0, 0.5])).unwrap();
    assert_eq!(old.to_bits() as u32, new.to_bits() as u32, "the slot is reused");
    let mut untouched = world.clone();
    let attempts = [
        world.body(old).map(drop),
        world.body_mut(old).map(drop),
        world.remove_body(old),
        world.remove_collider(old_collider),
        world.add_collider(old, &Collider::sphere(1.0).unwrap()).map(drop),
        world.set_excluded(old, new, true),
        world.body(BodyHandle::from_bits(0)).map(drop),
        world.body(BodyHandle::from_bits(u64::MAX)).map(drop),
    ];
    assert!(attempts.iter().all(|attempt| matches!(attempt, Err(WorldError::StaleHandle { .. }))));
    run(&mut world, 0.5, FRAME);
    run(&mut untouched, 0.5, FRAME);
    assert_eq!(world.state_hash(), untouched.state_hash());
}

#[test]
fn a_despawned_robot_leaves_nothing_behind() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let robot = world.spawn(&sample("quadruped.xml")).unwrap();
    let trunk = world.spawned(robot).unwrap().body("trunk").unwrap();
    let cargo = world.add_body(&cube(0.1, 0.5).at([0.0, 0.0, 0.47])).unwrap();
    run(&mut world, 1.0, 0.004);
    assert!(position(&world, cargo).z > 0.4);
    assert!(matches!(world.remove_body(trunk), Err(WorldError::NotApplicable { .. })));
    world.despawn(robot).unwrap();
    assert!(world.despawn(robot).is_err() && world.body(trunk).is_err());
    run(&mut world, 1.0, 0.004);
    assert_eq!((world.bodies().count(), world.colliders().count(), world.contacts().count()), (2, 2, 1));
    assert_near(position(&world, cargo).z, 0.05, 1e-3);
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let (mut world, robot) = spawn::<f32>(&sample("quadruped.xml"), awake());
    let handle = world.add_body(&cube(1.0, 1.0).at([3.0, 0.0, 0.5])).unwrap();
    let mut clean = world.clone();
    let mut body = world.body_mut(handle).unwrap();
    let mut attempts = vec![
        body.apply_force([f32::NAN, 0.0, 0.0]),
        body.apply_impulse_at([1.0; 3], [f32::INFINITY; 3]),
        body.set_pose(Pose::from_rotation(Quat::new(0.0, 0.0, 0.0, 0.0))),
        body.set_linear_velocity([f32::NAN; 3]),
        body.set_damping(-1.0, 0.0),
        body.set_mass_properties(MassProperties { mass: -1.0, ..MassProperties::ZERO }),
        body.move_to(Pose::IDENTITY),
    ];
    let mut robot = world.spawned_mut(robot).unwrap();
    attempts.extend([robot.set_qpos(&[0.0; 19]), robot.set_qvel(&[0.0; 3]), robot.set_ctrl(&[f32::NAN; 12])]);
    attempts.push(robot.set_control("no such actuator", 0.0));
    attempts.extend([0.0, -1.0, f32::NAN, f32::INFINITY].map(|dt| world.step(dt).map(drop)));
    let bodies = [cube(1.0, -1.0), cube(1.0, 0.0), Body::dynamic(), cube(1.0, 1.0).at([1e300, 0.0, 0.0])];
    attempts.extend(bodies.map(|body| world.add_body(&body).map(drop)));
    attempts.extend([awake().with_substeps(0), awake().with_gravity([f64::NAN; 3])].map(|it| world.set_settings(it)));
    assert!(attempts.iter().all(Result::is_err), "{attempts:#?}");
    run(&mut world, 0.2, FRAME);
    run(&mut clean, 0.2, FRAME);
    assert_eq!(world.state_hash(), clean.state_hash());
}

#[test]
fn a_body_that_overflows_is_frozen_and_the_others_keep_their_bits() {
    let (mut world, _) = with_floor::<f32>(awake());
    let others: Vec<_> = (0..33).flat_map(|column| tower(&mut world, 2.0 * f64::from(column), 3)).collect();
    let mut clean = world.clone();
    let doomed = world.add_body(&cube(0.1, 1e-3).at([0.0, 5.0, 0.05])).unwrap();
    for frame in 0..30 {
        if frame == 10 {
            world.body_mut(doomed).unwrap().apply_force_at([f32::MAX / 2.0, 0.0, 0.0], [0.0, 5.5, 0.0]).unwrap();
        }
        assert_eq!(world.step(1.0 / 60.0).unwrap().frozen, usize::from(frame == 10));
        assert_eq!(world.events().contains(&Event::Frozen(doomed)), frame == 10);
        clean.step(1.0 / 60.0).unwrap();
    }
    assert!(!world.body(doomed).unwrap().is_enabled() && position(&world, doomed).is_finite());
    assert!(others.iter().all(|&body| world.body(body).unwrap().pose() == clean.body(body).unwrap().pose()));
}

#[test]
fn a_body_with_every_axis_locked_stays_put_in_the_floor() {
    let (mut world, _) = with_floor::<f32>(awake());
    let body = world.add_body(&cube(1.0, 1.0).at([0.0, 0.0, 0.2]).with_locked_axes(LockedAxes::ALL)).unwrap();
    run(&mut world, 5.0, FRAME);
    assert_eq!(world.body(body).unwrap().pose(), Pose::from_translation([0.0, 0.0, 0.2]));
}

#[test]
fn forces_do_not_pile_up_on_a_disabled_robot() {
    let mut scene = Scene::new();
    scene.add_body(Body::link(Joint::slide(Vec3::X)).named("slider").with_collider(Collider::sphere(0.1).unwrap()));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    let slider = world.spawned(robot).unwrap().body("slider").unwrap();
    for enabled in [false, false, true] {
        world.spawned_mut(robot).unwrap().apply_joint_forces(&[100.0]).unwrap();
        world.body_mut(slider).unwrap().set_enabled(enabled);
        world.step(FRAME).unwrap();
    }
    assert_eq!(world.spawned(robot).unwrap().qvel(), [0.0]);
}
