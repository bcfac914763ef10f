//! Actuators beyond a servo on a hinge, under the impulse solver.

use kinetra::prelude::*;
use kinetra::{Activation, Keyframe, Site, Solver, Tendon, Transmission};

use crate::support::*;

/// A mass on a slide named `lift`, along z.
fn lift(mass: f64) -> Scene {
    let mut scene = Scene::new();
    let body = Body::link(Joint::slide([0.0, 0.0, 1.0]).named("lift")).named("car");
    scene.add_body(body.with_collider(Collider::sphere(0.1).unwrap().with_mass(mass)));
    scene
}

/// Two links of 0.5 m and 0.1 kg in the x-z plane, with a site at the base and one at the tip.
fn arm() -> Scene {
    let rod = || Collider::capsule_between([0.0; 3], [0.5, 0.0, 0.0], 0.02).unwrap().with_mass(0.1);
    let hinge = |name, start| Joint::hinge([0.0, 1.0, 0.0]).named(name).with_initial_position(start);
    let mut scene = Scene::new();
    scene.add_body(Body::fixed().with_site(Site::new("base")));
    let upper = scene.add_body(Body::link(hinge("shoulder", -0.5)).with_collider(rod()));
    let lower = Body::link(hinge("elbow", 1.0)).at([0.5, 0.0, 0.0]).with_collider(rod());
    scene.add_child(upper, lower.with_site(Site::new("tip").at([0.5, 0.0, 0.0]))).unwrap();
    scene
}

fn cartesian_servo(axis: usize, stiffness: f64, target: f64) -> Actuator {
    let mut axes = [0.0; 6];
    axes[axis] = 1.0;
    let transmission = Transmission::SiteFrom { site: "tip".into(), reference: "base".into() };
    Actuator::position("", stiffness, 0.0).on(transmission).with_axes(axes).with_initial_control(target)
}

#[test]
fn a_filter_lags_by_its_time_constant_even_if_that_is_below_the_step() {
    for lag in [0.25, 1e-4] {
        let mut scene = lift(1.0);
        scene.add_actuator(Actuator::torque("lift").with_activation(Activation::Filter(lag)).with_initial_control(3.0));
        let (mut world, robot) = spawn::<f64>(&scene, awake());
        run(&mut world, 0.5, FRAME);
        assert_near(world.spawned(robot).unwrap().act()[0], 3.0 * (1.0 - libm::exp(-0.5 / lag)), 1e-12);
    }
}

#[test]
fn a_slow_integrator_keeps_its_joint_awake_until_it_reaches_its_bound() {
    let mut scene = lift(1.0);
    let servo = Actuator::integrated_velocity("lift", 1e6, 1e3).with_activation_range(0.0, 2e-4);
    scene.add_actuator(servo.with_initial_control(1e-4));
    let (mut world, robot) = spawn::<f64>(&scene, Settings::default());
    run(&mut world, 4.0, FRAME);
    let robot = world.spawned(robot).unwrap();
    assert_near(robot.joint_position("lift").unwrap(), 2e-4 - GRAVITY / 1e6, 1e-9);
    assert!(world.body(robot.body("car").unwrap()).unwrap().is_asleep());
}

#[test]
fn a_brake_sets_the_speed_of_a_fall() {
    let mut scene = lift(2.0);
    scene.add_actuator(Actuator::damper("lift", 1e4).named("brake").with_initial_control(0.5));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 0.5, FRAME);
    let robot = world.spawned(robot).unwrap();
    assert_near(robot.joint_velocity("lift").unwrap(), -2.0 * GRAVITY / 5e3, 1e-12);
    assert_near(robot.actuator_force("brake").unwrap(), 2.0 * GRAVITY, 1e-8);
}

#[test]
fn a_thruster_lifts_and_spins_a_free_body() {
    let mut scene = Scene::new();
    scene.add_body(ball(0.5, 2.0).named("drone").with_site(Site::new("rotor")));
    scene.add_actuator(Actuator::thruster("rotor", [0.0, 0.0, 1.0, 0.0, 0.0, 0.01]).with_initial_control(30.0));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 1.0, FRAME);
    let qvel = world.spawned(robot).unwrap().qvel();
    assert_near(qvel[2], 15.0 - GRAVITY, 1e-9);
    assert_near(qvel[5], 0.3 / (0.4 * 2.0 * 0.25), 1e-9);
}

#[test]
fn a_servo_on_a_ball_takes_the_short_way_round() {
    let mut scene = Scene::new();
    scene.add_body(Body::link(Joint::ball().named("ball")).with_collider(Collider::sphere(0.1).unwrap()));
    let servo = Actuator::position("ball", 50.0, 0.0).with_axes([0.0, 0.0, 1.0, 0.0, 0.0, 0.0]).with_damping_ratio(1.0);
    scene.add_actuator(servo.with_initial_control(std::f64::consts::TAU - 0.5));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, FRAME, FRAME);
    assert!(world.spawned(robot).unwrap().qvel()[2] < 0.0);
    run(&mut world, 1.0, FRAME);
    assert_near(world.spawned(robot).unwrap().qpos()[3], libm::sin(-0.25), 1e-9);
}

#[test]
fn servos_on_a_site_are_stable_at_any_stiffness() {
    for stiffness in [1e3, 1e6, 1e9] {
        let mut scene = arm();
        scene.add_actuator(cartesian_servo(0, stiffness, 0.5));
        scene.add_actuator(cartesian_servo(2, stiffness, 0.3));
        let (mut world, robot) = spawn::<f64>(&scene, awake());
        run(&mut world, 5.0, FRAME);
        let tip = world.spawned(robot).unwrap().site("tip").unwrap();
        assert_near((tip.pose().translation - Vec3::new(0.5, 0.0, 0.3)).length(), 0.0, 3.0 / stiffness + 1e-7);
        assert_near(tip.velocity().linear.length(), 0.0, 1e-4);
    }
}

#[test]
fn a_stiff_servo_that_cannot_reach_its_target_holds_the_arm_straight() {
    let mut scene = arm();
    scene.add_actuator(cartesian_servo(0, 1e6, 1.5));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 3.0, FRAME);
    let robot = world.spawned(robot).unwrap();
    assert_near(robot.site("tip").unwrap().pose().translation.x, 1.0, 1e-6);
    robot.qvel().into_iter().for_each(|speed| assert_near(speed, 0.0, 1e-4));
}

#[test]
fn a_joint_bounds_what_a_tendon_and_gravity_compensation_give_it() {
    for (compensation, stiffness) in [(0.0, 1e7), (1.0, 1e7), (1.0, 0.0)] {
        let mut scene = lift(2.0);
        scene.body_mut("car").unwrap().gravity_compensation = compensation;
        let joint = scene.joint_mut("lift").unwrap();
        (joint.actuator_force_range, joint.actuators_compensate_gravity) = (Some([-5.0, 5.0]), true);
        scene.tendons.push(Tendon::fixed([("lift", 2.0)]).named("belt"));
        let servo = Actuator::position("", stiffness, 0.0).on(Transmission::Tendon("belt".into()));
        scene.add_actuator(servo.with_initial_control(1.0));
        let (mut world, robot) = spawn::<f64>(&scene, awake());
        run(&mut world, 0.5, FRAME);
        let robot = world.spawned(robot).unwrap();
        assert_near(robot.joint_velocity("lift").unwrap(), (2.5 - GRAVITY) * 0.5, 1e-6);
        assert_near(robot.joint_actuator_force("lift").unwrap(), 5.0, 1e-6);
    }
}

#[test]
fn adhesion_holds_what_weighs_less_than_its_force() {
    let cases = [("pad", 1.0, true), ("pad", 0.6, false), ("load", 1.0, true)];
    for (solver, (holder, control, holds)) in
        [Solver::Impulse, Solver::Newton].into_iter().flat_map(|it| cases.map(|case| (it, case)))
    {
        let mut scene = Scene::new();
        scene.add_body(
            Body::kinematic().named("pad").at([0.0, 0.0, 0.5]).with_collider(Collider::cuboid([0.4; 3]).unwrap()),
        );
        scene.add_body(cube(0.2, 1.0).named("load").at([0.0, 0.0, 1e-4]));
        scene.add_actuator(Actuator::adhesion(holder, 15.0).named("suction").with_initial_control(control));
        let (mut world, robot) = spawn::<f64>(&scene, Settings::default().with_solver(solver));
        let load = world.spawned(robot).unwrap().body("load").unwrap();
        run(&mut world, 1.0, 0.002);
        assert_eq!(position(&world, load).z > -0.001, holds);
        if holds {
            assert_near(world.body(load).unwrap().contact_wrench().force.z, GRAVITY - 15.0, 0.01);
            world.spawned_mut(robot).unwrap().set_control("suction", 0.0).unwrap();
            run(&mut world, 0.5, 0.002);
            assert!(position(&world, load).z < -1.0);
        }
    }
}

#[test]
fn a_keyframe_sets_activations_and_kinematic_bodies_or_nothing() {
    let mut scene = lift(1.0);
    scene.add_body(Body::kinematic().named("target"));
    scene.add_actuator(Actuator::idle().with_activation(Activation::Integrator));
    scene.add_actuator(Actuator::torque("lift"));
    scene.add_actuator(Actuator::integrated_velocity("lift", 1.0, 0.0));
    let pose = Pose::from_translation([1.0, 2.0, 3.0]);
    scene
        .add_keyframe(Keyframe::new("key").with_qpos([0.5]).with_act([4.0, 5.0]).with_kinematic_poses([pose]))
        .unwrap();
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    let (key, before) = (scene.keyframe("key").unwrap(), world.state_hash());

    let error = world.spawned_mut(robot).unwrap().set_keyframe(&key.clone().with_act([1.0])).unwrap_err();
    assert_eq!((error.to_string().as_str(), world.state_hash()), ("act has 1 numbers; give 2", before));
    world.spawned_mut(robot).unwrap().set_keyframe(&key).unwrap();
    let robot = world.spawned(robot).unwrap();
    assert_eq!((robot.act(), robot.link("target").unwrap().pose()), (vec![4.0, 5.0], pose));
}
