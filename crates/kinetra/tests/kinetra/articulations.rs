//! Articulations in a world.

use kinetra::math::{MassProperties, Real};
use kinetra::prelude::*;
use kinetra::{Coupling, Site, SpawnHandle};

use crate::support::*;

fn point_mass(mass: f64, center: Vec3<f64>) -> MassProperties<f64> {
    MassProperties { mass, center, ..MassProperties::ZERO }
}

/// Two links of 1 m that turn about z, with 1 kg at each tip.
fn planar_arm() -> Scene {
    let link = |name| {
        Body::link(Joint::hinge(Vec3::Z).named(name).with_armature(0.1)).with_mass_properties(point_mass(1.0, Vec3::X))
    };
    let mut scene = Scene::new();
    let upper = scene.add_body(link("shoulder"));
    scene.add_child(upper, link("elbow").at(Vec3::X).with_site(Site::new("tip").at(Vec3::X))).unwrap();
    scene
}

#[test]
fn a_spawned_arm_gives_its_mass_matrix_and_bias() {
    let (mut world, arm) = spawn::<f64>(&planar_arm(), awake());
    let mut arm = world.spawned_mut(arm).unwrap();
    arm.set_qpos(&[0.3, std::f64::consts::FRAC_PI_2]).unwrap();
    arm.set_qvel(&[2.0, 3.0]).unwrap();
    let (mut matrix, mut bias) = ([0.0; 4], [0.0; 2]);
    arm.mass_matrix(&mut matrix).unwrap();
    arm.bias_forces(&mut bias).unwrap();
    let expected = [3.1, 1.0, 1.0, 1.1, -(2.0 * 2.0 * 3.0 + 9.0), 4.0];
    matrix.iter().chain(&bias).zip(expected).for_each(|(&found, expected)| assert_near(found, expected, 1e-10));
}

#[test]
fn poses_never_lag_the_coordinates() {
    let (mut world, arm) = spawn::<f64>(&planar_arm(), awake());
    world.spawned_mut(arm).unwrap().set_qvel(&[10.0, 10.0]).unwrap();
    for _ in 0..30 {
        world.step(FRAME).unwrap();
        let arm = world.spawned(arm).unwrap();
        let [(s1, c1), (s2, c2)] = [arm.qpos()[0], arm.qpos().iter().sum()].map(Real::sine_cosine);
        assert!((arm.site("tip").unwrap().pose().translation - Vec3::new(c1 + c2, s1 + s2, 0.0)).length() < 1e-12);
    }
}

#[test]
fn a_mixed_scene_has_the_dynamics_of_its_model() {
    let mut scene = planar_arm();
    let lopsided = Collider::cuboid([0.1, 0.2, 0.3]).unwrap().at([0.2, -0.1, 0.3]).with_rotation([0.9, 0.1, 0.3, 0.2]);
    scene.add_body(
        Body::dynamic().at([0.0, 5.0, 0.0]).with_collider(lopsided).with_site(Site::new("corner").at([0.3, 0.2, 0.1])),
    );
    let model = scene.to_model::<f64>().unwrap();
    let mut state = model.reference_state();
    state.qvel_mut().copy_from_slice(&[0.4, -0.7, 0.2, 0.5, -0.3, 1.1, -0.8, 0.6]);
    model.integrate(&mut state, 1.0).unwrap();
    let (mut world, handle) = spawn::<f64>(&scene, awake());
    let (mut spawned, mut context) = (world.spawned_mut(handle).unwrap(), Context::new(&model));
    spawned.set_qvel(state.qvel()).unwrap();
    spawned.set_qpos(state.qpos()).unwrap();

    let (mut found, mut expected) = ([0.0; 72], [0.0; 72]);
    spawned.mass_matrix(&mut found[..64]).unwrap();
    spawned.bias_forces(&mut found[64..]).unwrap();
    context.mass_matrix(&state, &mut expected[..64]).unwrap();
    context.inverse_dynamics(&state, &[0.0; 8], &mut expected[64..]).unwrap();
    found.iter().zip(expected).for_each(|(&found, expected)| assert_near(found, expected, 1e-10));

    for name in ["tip", "corner"] {
        let (site, mut jacobian) = (spawned.get().site(name).unwrap(), [0.0; 48]);
        site.jacobian(&mut jacobian).unwrap();
        let rates = site.velocity().angular.to_array().into_iter().chain(site.velocity().linear.to_array());
        for (row, rate) in jacobian.chunks(8).zip(rates) {
            assert_near(row.iter().zip(state.qvel()).map(|(a, b)| a * b).sum(), rate, 1e-12);
        }
    }
}

#[test]
fn a_standing_quadruped_weighs_on_its_feet() {
    let scene = sample("quadruped.xml");
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 3.0, 0.002);
    let robot = world.spawned(robot).unwrap();
    let force = |foot| world.body(robot.body(&format!("{foot}_foot")).unwrap()).unwrap().contact_wrench().force.z;
    let carried: f64 = ["front_left", "front_right", "rear_left", "rear_right"].map(force).iter().sum();
    let weight = scene.to_model::<f64>().unwrap().link_masses().iter().map(|link| link.mass).sum::<f64>() * GRAVITY;
    assert_near(carried, weight, 0.005 * weight);
    assert!(robot.qpos()[2] > 0.3);
}

/// Twenty links of 0.25 m and 1 kg, level, with 100 kg at the end.
fn loaded_chain() -> (World<f64>, SpawnHandle) {
    let mut scene = Scene::new();
    let rod = Collider::capsule_between([0.0; 3], [0.25, 0.0, 0.0], 0.02).unwrap().with_mass(1.0);
    let link = Body::link(Joint::hinge(Vec3::Y)).with_collider(rod);
    let mut last = scene.add_body(link.clone());
    for _ in 1..20 {
        last = scene.add_child(last, link.clone().at([0.25, 0.0, 0.0])).unwrap();
    }
    let load = Body::fixed().at([0.25, 0.0, 0.0]).with_collider(Collider::sphere(0.15).unwrap().with_mass(100.0));
    scene.add_child(last, load).unwrap();
    spawn(&scene, awake().with_contacts(false))
}

#[test]
fn a_loaded_chain_swings_without_gaining_energy() {
    let drop_energy = (20.0 * 2.5 + 100.0 * 5.0) * GRAVITY;
    // At 60 Hz the cracks of the whip are too short for the substeps, and the chain need only stay bounded.
    for (rate, most) in [(60, 1.0), (1000, 0.02)] {
        let (mut world, _) = loaded_chain();
        let mut lowest = 0.0_f64;
        for _ in 0..10 * rate {
            assert_eq!(world.step(1.0 / f64::from(rate)).unwrap().frozen, 0);
            let potential: f64 =
                world.bodies().map(|it| it.mass_properties().mass * GRAVITY * it.center_of_mass().z).sum();
            let energy = potential + world.bodies().map(|body| body.kinetic_energy()).sum::<f64>();
            assert!(energy < most * drop_energy, "{energy} J at {rate} Hz after {} s", world.time());
            lowest = lowest.min(potential);
        }
        assert!(lowest < -0.95 * drop_energy);
    }
}

/// One hinge with 10 kg·m² about it, in no gravity.
fn flywheel(joint: Joint, actuator: Actuator) -> (World<f64>, SpawnHandle) {
    let mut scene = Scene::new();
    scene.add_body(Body::link(joint.named("axle")).with_mass_properties(point_mass(10.0, Vec3::X)));
    scene.add_actuator(actuator);
    spawn(&scene, awake().with_gravity([0.0; 3]))
}

#[test]
fn a_stiff_drive_deflects_alike_at_any_step() {
    for dt in [1e-4, 1e-3, 1e-2] {
        let (mut world, wheel) = flywheel(Joint::hinge(Vec3::Z), Actuator::position("axle", 1e6, 2.0 * 1e7_f64.sqrt()));
        while world.time() < 0.3 {
            world.spawned_mut(wheel).unwrap().apply_joint_forces(&[1000.0]).unwrap();
            world.step(dt).unwrap();
        }
        assert_near(world.spawned(wheel).unwrap().joint_position("axle").unwrap(), 1e-3, 1e-5);
        assert_near(world.spawned(wheel).unwrap().joint_actuator_force("axle").unwrap(), -1000.0, 10.0);
    }
}

#[test]
fn a_drive_keeps_within_its_force_and_its_speed() {
    let mut servo = Actuator::position("axle", 1e7, 1e6);
    (servo.force_range, servo.speed_limit) = (Some([-50.0, 50.0]), Some(2.0));
    let (mut world, wheel) = flywheel(Joint::hinge(Vec3::Z), servo);
    world.spawned_mut(wheel).unwrap().set_ctrl(&[3.0]).unwrap();
    for (seconds, speed) in [(0.2, 1.0), (0.8, 2.0), (4.0, 0.0)] {
        run(&mut world, seconds, 0.01);
        assert_near(world.spawned(wheel).unwrap().qvel()[0], speed, 1e-6);
    }
    assert_near(world.spawned(wheel).unwrap().qpos()[0], 3.0, 1e-6);
}

#[test]
fn limits_springs_and_dry_friction_balance_a_torque() {
    let settle = |joint: Joint, torque: f64| {
        let (mut world, wheel) = flywheel(joint.with_damping(40.0), Actuator::torque("axle"));
        world.spawned_mut(wheel).unwrap().set_ctrl(&[torque]).unwrap();
        run(&mut world, 10.0, FRAME);
        world.spawned(wheel).unwrap().qpos()[0]
    };
    let hinge = Joint::hinge(Vec3::Z);
    // A limit is a spring of 8 rad a substep on the inertia, of which implicit damping is a part.
    let substep = FRAME / 4.0;
    let give = 500.0 / (10.0 + 40.0 * substep) * substep * substep / 64.0;
    assert_near(settle(hinge.clone().with_range(-7.0, 4.7), 500.0), 4.7 + give, 1e-7);
    assert_near(settle(hinge.clone().with_range(-7.0, 4.7), -500.0), -7.0 - give, 1e-7);
    assert_near(settle(hinge.clone().with_spring(50.0, 0.2), 10.0), 0.4, 1e-4);
    assert_near(settle(hinge.clone().with_friction_loss(5.0), 4.9), 0.0, 1e-12);
    // 4 N·m against the damping gives 0.1 rad/s, after a lag of a quarter of a second.
    assert_near(settle(hinge.with_friction_loss(5.0), 9.0), 0.975, 1e-3);
}

#[test]
fn a_ball_joint_stops_at_its_cone() {
    let mut scene = Scene::new();
    let bob = Collider::sphere(0.1).unwrap().at([1.0, 0.0, 0.0]);
    scene.add_body(Body::link(Joint::ball().with_range(0.0, 0.5).with_damping(2.0)).with_collider(bob));
    let (mut world, handle) = spawn::<f64>(&scene, awake());
    run(&mut world, 3.0, FRAME);
    assert_near(world.spawned(handle).unwrap().qpos()[0], 0.25_f64.sine_cosine().1, 1e-5);
}

#[test]
fn a_loaded_follower_mirrors_its_leader() {
    let mut scene = Scene::new();
    let finger =
        |name| Body::link(Joint::slide(Vec3::X).named(name)).with_mass_properties(point_mass(0.05, Vec3::ZERO));
    scene.add_body(finger("leader"));
    scene.add_body(finger("follower"));
    scene.couplings.push(Coupling::linear("follower", "leader", -1.0, 0.01));
    scene.add_actuator(Actuator::position("leader", 1e6, 1e3));
    let (mut world, hand) = spawn::<f32>(&scene, awake());
    world.spawned_mut(hand).unwrap().set_ctrl(&[0.03]).unwrap();
    for _ in 0..120 {
        world.spawned_mut(hand).unwrap().apply_joint_forces(&[0.0, 10.0]).unwrap();
        world.step(1.0 / 60.0).unwrap();
    }
    assert_near(world.spawned(hand).unwrap().joint_position("follower").unwrap().into(), -0.02, 1e-4);
}

#[test]
fn a_link_and_a_rigid_body_trade_momentum() {
    let mut scene = Scene::new();
    let shape = Collider::sphere(0.1).unwrap().with_restitution(1.0);
    scene.add_body(Body::link(Joint::slide(Vec3::X)).named("ram").with_collider(shape.clone().with_mass(3.0)));
    let (mut world, handle) = spawn::<f64>(&scene, awake().with_gravity([0.0; 3]));
    let target = world.add_body(&Body::dynamic().at([0.5, 0.0, 0.0]).with_collider(shape.with_mass(1.0))).unwrap();
    let ram = world.spawned(handle).unwrap().body("ram").unwrap();
    world.body_mut(ram).unwrap().apply_impulse([6.0, 5.0, 0.0]).unwrap();
    run(&mut world, 0.5, 0.005);
    assert_near(velocity(&world, ram).x, 1.0, 1e-9);
    assert_near(velocity(&world, target).x, 3.0, 1e-9);
}

#[test]
fn links_collide_with_each_other_unless_the_robot_says_not() {
    let folded = |self_collision| {
        let rod = |from| Collider::capsule_between([from, 0.0, 0.0], [1.0, 0.0, 0.0], 0.05).unwrap().with_mass(1.0);
        let mut scene = Scene::new();
        let base = scene.add_body(Body::fixed().with_collider(rod(0.5)).with_self_collision(self_collision));
        let hinge = Joint::hinge(Vec3::Y).with_damping(1.0);
        scene.add_child(base, Body::link(hinge).at([0.0, 0.0, 0.1]).with_collider(rod(0.0))).unwrap();
        let (mut world, handle) = spawn::<f64>(&scene, awake());
        run(&mut world, 8.0, FRAME);
        world.spawned(handle).unwrap().qpos()[0]
    };
    assert_near(folded(true), 0.0, 1e-3);
    assert_near(folded(false), std::f64::consts::FRAC_PI_2, 1e-3);
}
