//! Constraints against closed forms.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use kinetra::math::{Fixed, Real};
use kinetra::prelude::*;
use kinetra::{ConstraintAxis as Axis, ConstraintHandle, Number, WorldError};

use crate::support::*;

fn weightless() -> Settings {
    awake().with_gravity([0.0; 3])
}

fn read<S: Number>(world: &World<S>, constraint: ConstraintHandle, axis: Axis) -> f64 {
    world.constraint(constraint).unwrap().position(axis).to_f64()
}

/// A cube with 1 kg·m² about each axis, joined to the world at its centre.
fn mounted(constraint: &Constraint) -> (World<f32>, BodyHandle, ConstraintHandle) {
    let mut world = empty(weightless());
    let body = world.add_body(&cube(1.0, 6.0)).unwrap();
    let constraint = world.add_constraint(None, body, constraint).unwrap();
    (world, body, constraint)
}

#[test]
fn a_plain_ball_joint_moves_as_one_whose_limit_is_never_reached() {
    let swing = |kind: Constraint| {
        let (mut world, mut last) = (empty::<f64>(awake()), None);
        for link in 0..3 {
            let plank = Collider::cuboid([0.4, 0.2, 0.05]).unwrap().with_mass(1.0 + f64::from(link));
            let body = Body::dynamic().with_collider(plank).at([0.5 + f64::from(link), 0.0, 0.0]);
            let body = world.add_body(&body.with_angular_velocity([1.0, 0.0, 0.0])).unwrap();
            let on_last = [if last.is_some() { 0.5 } else { 0.0 }, 0.1, 0.02];
            world.add_constraint(last, body, &kind.clone().with_anchors(on_last, [-0.5, 0.1, 0.02])).unwrap();
            last = Some(body);
        }
        run(&mut world, 0.5, FRAME);
        position(&world, last.unwrap())
    };
    let (plain, general) = (swing(Constraint::ball()), swing(Constraint::ball().with_cone(3.0)));
    assert!(plain.z < -1.0 && (plain - general).length() < 1e-9, "{plain:?} {general:?}");
}

#[test]
fn a_pendulum_keeps_its_period_in_every_number_type() {
    fn period<S: Number>(constraint: &Constraint) -> f64 {
        let mut world = empty::<S>(awake());
        let bob = world.add_body(&ball(0.05, 2.0).at([0.0, 0.0, -1.0]).with_linear_velocity([0.1, 0.0, 0.0])).unwrap();
        world.add_constraint(None, bob, constraint).unwrap();
        let mut crossings = 0;
        while crossings < 10 {
            let before = position(&world, bob).x;
            world.step(S::from_f64(FRAME)).unwrap();
            crossings += usize::from(before < 0.0 && position(&world, bob).x >= 0.0);
        }
        assert_near(velocity(&world, bob).x, 0.1, 0.002);
        world.time() / 10.0
    }
    let pivoted = |constraint: Constraint| constraint.with_anchors([0.0; 3], [0.0, 0.0, 1.0]);
    let hinge = pivoted(Constraint::hinge().with_axes(Vec3::Y, Vec3::Y));
    for constraint in [pivoted(Constraint::ball()), hinge, Constraint::distance(1.0), Constraint::rope(1.0)] {
        for period in [period::<f32>(&constraint), period::<f64>(&constraint), period::<Fixed>(&constraint)] {
            assert_near(period, TAU / GRAVITY.sqrt(), 0.004);
        }
    }
}

#[test]
fn a_hinge_holds_its_limit_on_a_body_of_any_size() {
    for side in [1.0, 30.0, 100.0, 1000.0] {
        let mut world = empty::<f64>(weightless());
        let body = world.add_body(&cube(side, 1e4).with_angular_velocity([0.0, 0.0, 1.0])).unwrap();
        let hinge = world.add_constraint(None, body, &Constraint::hinge().with_range(-0.3, 0.3)).unwrap();
        for _ in 0..60 {
            run(&mut world, FRAME, FRAME);
            assert!(read(&world, hinge, Axis::Twist) < 0.3 + 0.5_f64.to_radians(), "{side} m");
        }
    }
}

#[test]
fn a_hinge_stops_at_limits_beyond_half_a_turn_and_never_jumps() {
    let driven = |low: f64, high: f64, speed: f64| {
        Constraint::hinge().with_range(low, high).with_motor(Motor::velocity(speed, 100.0).with_force_limit(50.0))
    };
    let servo =
        |target| (Constraint::hinge().with_motor(Motor::position(target, 100.0, 20.0).with_force_limit(50.0)), target);
    let stops =
        [(0.0, 1.5 * PI, 4.0, 1.5 * PI), (0.0, 1.5 * PI, -4.0, 0.0), (-TAU, TAU, 4.0, TAU), (-TAU, TAU, -4.0, -TAU)];
    let stops = stops.map(|(low, high, speed, stop)| (driven(low, high, speed), stop));
    for (constraint, expected) in stops.into_iter().chain([FRAC_PI_2, 0.75 * PI, 2.0 * TAU].map(servo)) {
        let (mut world, body, hinge) = mounted(&constraint);
        for _ in 0..300 {
            let before = read(&world, hinge, Axis::Twist);
            world.step(1.0 / 60.0).unwrap();
            assert_near(read(&world, hinge, Axis::Twist), before, 0.6);
        }
        assert_near(read(&world, hinge, Axis::Twist), expected, 0.5_f64.to_radians());
        assert!(
            world.body(body).unwrap().pose().rotation.dot(Quat::from_axis_angle(Vec3::Z, expected as f32)).abs()
                > 0.9999
        );
    }
}

#[test]
fn a_free_hinge_counts_turns_of_more_than_half_a_turn_a_step() {
    let (mut world, body, hinge) = mounted(&Constraint::hinge());
    world.body_mut(body).unwrap().set_angular_velocity([0.0, 0.0, 250.0]).unwrap();
    run(&mut world, 1.0, FRAME);
    assert_near(read(&world, hinge, Axis::Twist), 250.0, 0.01);
    assert_near(world.constraint(hinge).unwrap().velocity(Axis::Twist).into(), 250.0, 0.01);
}

#[test]
fn a_stiff_motor_deflects_alike_at_any_step() {
    for dt in [1e-4, 1e-3, 1e-2] {
        let mut world = empty::<f64>(weightless());
        let wheel = world.add_body(&cube(1.0, 60.0)).unwrap();
        let motor = Motor::position(0.0, 1e6, 2.0 * 1e7_f64.sqrt());
        let hinge = world.add_constraint(None, wheel, &Constraint::hinge().with_motor(motor)).unwrap();
        while world.time() < 0.3 {
            world.body_mut(wheel).unwrap().apply_torque([0.0, 0.0, 1000.0]).unwrap();
            world.step(dt).unwrap();
        }
        assert_near(read(&world, hinge, Axis::Twist), 1e-3, 1e-5);
        assert_near(world.constraint(hinge).unwrap().motor_force(Axis::Twist), -1000.0, 10.0);
    }
}

#[test]
fn a_motor_keeps_within_its_force_and_can_be_changed() {
    let (mut world, _, slider) =
        mounted(&Constraint::slider().with_motor(Motor::velocity(3.0, 1e9).with_force_limit(12.0)));
    let speed_after = |world: &mut World<f32>, seconds| {
        run(world, seconds, FRAME);
        f64::from(world.constraint(slider).unwrap().velocity(Axis::Z))
    };
    assert_near(speed_after(&mut world, 1.0), 2.0, 1e-4);
    assert_near(speed_after(&mut world, 1.0), 3.0, 1e-4);
    world.constraint_mut(slider).unwrap().set_motor(Axis::Z, None).unwrap();
    world.constraint_mut(slider).unwrap().set_range(Axis::Z, [0.0, 8.0]).unwrap();
    assert_near(speed_after(&mut world, 1.0), 3.0, 1e-4);
    assert_near(speed_after(&mut world, 1.0), 0.0, 1e-4);
    assert_near(read(&world, slider, Axis::Z), 8.0, 1e-3);
}

#[test]
fn a_flipper_rests_on_its_stop_whatever_it_weighs() {
    for mass in [1e-4, 0.1] {
        let mut world = empty::<f32>(awake());
        let blade = Collider::cuboid([0.0355, 0.009, 0.009]).unwrap().with_mass(mass).at([0.0355, 0.0, 0.0]);
        let flipper = world.add_body(&Body::dynamic().with_collider(blade)).unwrap();
        let hinge = Constraint::hinge().with_axes(Vec3::Y, Vec3::Y).with_range(-1.0, PI / 6.0);
        let hinge = world.add_constraint(None, flipper, &hinge).unwrap();
        run(&mut world, 2.0, FRAME);
        assert_near(read(&world, hinge, Axis::Twist).to_degrees(), 30.0, 0.5);
    }
}

#[test]
fn a_spring_sags_by_its_load_and_a_rope_only_pulls() {
    let mut world = empty::<f32>(awake());
    let [sprung, roped] = [0.0, 5.0].map(|x| world.add_body(&ball(0.1, 2.0).at([x, 0.0, -1.0])).unwrap());
    world.add_constraint(None, sprung, &Constraint::spring(1.0, 200.0, 20.0)).unwrap();
    world.add_constraint(None, roped, &Constraint::rope(3.0).with_anchors([5.0, 0.0, 0.0], [0.0; 3])).unwrap();
    run(&mut world, 0.5, FRAME);
    assert_near(velocity(&world, roped).z, -0.5 * GRAVITY, 1e-4);
    run(&mut world, 3.0, FRAME);
    assert_near(position(&world, sprung).z, -1.0 - 2.0 * GRAVITY / 200.0, 1e-4);
    assert_near(position(&world, roped).z, -3.0, 1e-3);
}

#[test]
fn gears_share_a_torque_by_their_ratio() {
    let (mut world, driver, driver_axle) = mounted(&Constraint::hinge());
    let driven = world.add_body(&cube(1.0, 6.0).at([3.0, 0.0, 0.0])).unwrap();
    let axle = Constraint::hinge().with_anchors([3.0, 0.0, 0.0], [0.0; 3]).with_axes(Vec3::X, Vec3::X);
    let driven_axle = world.add_constraint(None, driven, &axle).unwrap();
    world.add_constraint(driver, driven, &Constraint::gear(-3.0).with_axes(Vec3::Z, Vec3::X)).unwrap();
    for _ in 0..240 {
        world.body_mut(driver).unwrap().apply_torque([0.0, 0.0, 10.0]).unwrap();
        world.step(1.0 / 60.0).unwrap();
    }
    // The driver feels 1 + 3² kg·m².
    assert_near(read(&world, driver_axle, Axis::Twist), 8.0, 0.02);
    assert_near(read(&world, driven_axle, Axis::Twist), -3.0 * read(&world, driver_axle, Axis::Twist), 1e-3);
}

#[test]
fn a_ball_keeps_within_its_cone_and_twist_and_six_axes_within_theirs() {
    let pushed = |constraint: Constraint, force: [f32; 3], torque: [f32; 3]| {
        let (mut world, body, handle) = mounted(&constraint);
        world.body_mut(body).unwrap().set_damping(3.0, 3.0).unwrap();
        for _ in 0..300 {
            world.body_mut(body).unwrap().apply_torque(torque).unwrap();
            world.body_mut(body).unwrap().apply_force(force).unwrap();
            world.step(1.0 / 60.0).unwrap();
        }
        move |axis| read(&world, handle, axis)
    };
    let ball = pushed(Constraint::ball().with_cone(0.7).with_twist(-0.2, 0.3), [9.0; 3], [6.0, -4.0, 8.0]);
    assert_near(ball(Axis::Cone), 0.7, 1e-3);
    assert_near(ball(Axis::Twist), 0.3, 1e-3);

    let ends = [(Axis::X, 0.5), (Axis::Y, 0.2), (Axis::SwingX, 0.4), (Axis::SwingY, 0.3), (Axis::Twist, 0.1)];
    let cage = ends.iter().fold(Constraint::six_axis(), |it, &(axis, end)| it.with_axis_range(axis, -end, end));
    let six = pushed(cage.with_locked_axis(Axis::Z, 0.01), [9.0; 3], [8.0; 3]);
    ends.into_iter().chain([(Axis::Z, 0.01)]).for_each(|(axis, end)| assert_near(six(axis), end, 1e-3));
}

#[test]
fn a_weld_reports_its_load_and_breaks_above_its_threshold() {
    let mut world = empty::<f32>(awake());
    let beam = world.add_body(&cube(1.0, 10.0).at([0.5, 0.0, 0.0])).unwrap();
    let weld = Constraint::fixed().with_anchors([0.0; 3], [-0.5, 0.0, 0.0]).with_break_force(150.0).with_user_data(7);
    let weld = world.add_constraint(None, beam, &weld).unwrap();
    run(&mut world, 1.0, FRAME);
    let reaction = world.constraint(weld).unwrap().reaction();
    assert!((reaction.force - Vec3::Z * 98.1).length() < 0.1 && (reaction.torque + Vec3::Y * 49.05).length() < 0.1);

    let mut broke = Vec::new();
    for frame in 0..100 {
        world.body_mut(beam).unwrap().apply_force([0.0, 0.0, -(frame as f32)]).unwrap();
        world.step(1.0 / 60.0).unwrap();
        if let [Event::Broke(breakage)] = world.events() {
            broke.push((frame, breakage.constraint, breakage.user_data));
        }
    }
    assert_eq!(broke, [(52, weld, 7)]);
    assert!(!world.constraint(weld).unwrap().is_enabled() && position(&world, beam).z < -1.0);
}

#[test]
fn a_constraint_closes_a_loop_of_links() {
    // A parallelogram: the coupler stays level, and hangs straight down in the end.
    let bar = |to: [f64; 3]| Collider::capsule_between([0.0; 3], to, 0.02).unwrap().with_mass(1.0);
    let hinge = |name| Body::link(Joint::hinge(Vec3::Y).named(name).with_damping(1.0));
    let mut scene = Scene::new();
    let crank = scene.add_body(hinge("crank").with_collider(bar([0.6, 0.0, -0.8])));
    let coupler =
        scene.add_child(crank, hinge("knee").at([0.6, 0.0, -0.8]).with_collider(bar([2.0, 0.0, 0.0]))).unwrap();
    let rocker = scene.add_body(hinge("rocker").at([2.0, 0.0, 0.0]).with_collider(bar([0.6, 0.0, -0.8])));
    let pin = Constraint::ball().named("pin").with_anchors([2.0, 0.0, 0.0], [0.6, 0.0, -0.8]);
    scene.add_constraint(coupler, rocker, pin).unwrap();
    let (mut world, linkage) = spawn::<f32>(&scene, awake());
    let pin = world.spawned(linkage).unwrap().constraint("pin").unwrap();
    for _ in 0..900 {
        world.step(1.0 / 60.0).unwrap();
        assert!(read(&world, pin, Axis::Distance) < 5e-4);
    }
    let (qpos, hanging) = (world.spawned(linkage).unwrap().qpos(), 0.6_f64.arctangent(0.8));
    qpos.iter()
        .zip([hanging, -hanging, hanging])
        .for_each(|(&found, expected)| assert_near(found.into(), expected, 2e-3));
}

#[test]
fn a_rigid_body_welded_to_a_link_loads_its_drive() {
    let mut scene = Scene::new();
    let arm = Body::link(Joint::hinge(Vec3::Y).named("shoulder")).named("arm");
    scene.add_body(arm.with_collider(Collider::sphere(0.2).unwrap().with_mass(20.0)));
    scene.add_actuator(Actuator::position("shoulder", 5000.0, 200.0));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    let (arm, load) = (
        world.spawned(robot).unwrap().body("arm").unwrap(),
        world.add_body(&cube(0.2, 3.0).at([0.5, 0.0, 0.0])).unwrap(),
    );
    world.add_constraint(arm, load, &Constraint::fixed().with_anchors([0.5, 0.0, 0.0], [0.0; 3])).unwrap();
    run(&mut world, 2.0, FRAME);
    assert_near(world.spawned(robot).unwrap().joint_actuator_force("shoulder").unwrap(), -1.5 * GRAVITY, 0.01);
}

#[test]
fn a_loaded_chain_of_ball_joints_hardly_stretches() {
    let mut world = empty::<f32>(awake().with_contacts(false));
    let (mut last, mut joints) = (None, Vec::new());
    for index in 0..21 {
        let rod = Collider::capsule_between([0.0; 3], [0.25, 0.0, 0.0], 0.02).unwrap().with_mass(1.0);
        let body = if index == 20 { ball(0.15, 100.0) } else { Body::dynamic().with_collider(rod) };
        let body = world.add_body(&body.at([0.25 * f64::from(index), 0.0, 0.0])).unwrap();
        let anchor = Vec3::X * if last.is_some() { 0.25 } else { 0.0 };
        joints.push(
            world.add_constraint(last.replace(body), body, &Constraint::ball().with_anchors(anchor, [0.0; 3])).unwrap(),
        );
    }
    let (mut stretch, mut lowest) = (0.0_f64, 0.0_f64);
    for _ in 0..600 {
        assert_eq!(world.step(1.0 / 60.0).unwrap().frozen, 0);
        stretch = stretch.max(joints.iter().map(|&joint| read(&world, joint, Axis::Distance)).sum());
        lowest = lowest.min(position(&world, last.unwrap()).z);
        assert!(position(&world, last.unwrap()).z < 0.01);
    }
    // All its joints together open by less than the worst single one does in Box3D 0.1. In Rapier 0.36 it bursts.
    assert!(stretch < 0.0747 && lowest < -4.9, "stretched by {stretch} m");
}

#[test]
fn a_sleeping_bob_follows_an_anchor_that_starts_to_creep() {
    let mut world = empty::<f32>(Settings::default());
    let anchor = world.add_body(&Body::kinematic()).unwrap();
    let bob = world.add_body(&ball(0.1, 1.0).at([0.0, 0.0, -1.0])).unwrap();
    world.add_constraint(anchor, bob, &Constraint::distance(1.0)).unwrap();
    run(&mut world, 1.0, FRAME);
    assert!(world.body(bob).unwrap().is_asleep());
    world.body_mut(anchor).unwrap().set_linear_velocity([0.01, 0.0, 0.0]).unwrap();
    run(&mut world, 10.0, FRAME);
    assert_near(position(&world, bob).x, 0.1, 0.004);
}

/// Three limbs in a row, level, whose joints have orientation motors. The first limb is held to the world.
fn puppet(world: &mut World<f32>) -> (Vec<BodyHandle>, Vec<ConstraintHandle>) {
    let limb = Body::dynamic()
        .with_collider(Collider::capsule_between([0.0; 3], [0.4, 0.0, 0.0], 0.05).unwrap().with_mass(2.0));
    let limbs: Vec<_> =
        (0..3).map(|index| world.add_body(&limb.clone().at([0.4 * f64::from(index), 0.0, 2.0])).unwrap()).collect();
    let muscle = Constraint::ball()
        .with_orientation_motor(Quat::IDENTITY, Motor::position(0.0, 2000.0, 60.0).with_force_limit(40.0));
    let joints = (0..3_usize).map(|index| {
        let (parent, anchor) =
            index.checked_sub(1).map_or((None, Vec3::Z * 2.0), |parent| (Some(limbs[parent]), Vec3::X * 0.4));
        world.add_constraint(parent, limbs[index], &muscle.clone().with_anchors(anchor, [0.0; 3])).unwrap()
    });
    let joints = joints.collect();
    (limbs, joints)
}

#[test]
fn a_jointed_ragdoll_follows_a_pose_takes_a_hit_and_recovers() {
    let mut world = empty::<f32>(Settings::default());
    let (limbs, joints) = puppet(&mut world);
    world
        .constraint_mut(joints[1])
        .unwrap()
        .set_target_orientation(Quat::from_axis_angle(Vec3::Y, -FRAC_PI_2 as f32))
        .unwrap();
    let off_pose = |world: &World<f32>| (position(world, limbs[2]) - Vec3::new(0.4, 0.0, 2.4)).length();
    run(&mut world, 2.0, FRAME);
    assert!(off_pose(&world) < 0.01);
    world.body_mut(limbs[2]).unwrap().apply_impulse([0.0, 20.0, 0.0]).unwrap();
    run(&mut world, 0.1, FRAME);
    assert!(off_pose(&world) > 0.05);
    run(&mut world, 3.0, FRAME);
    assert!(off_pose(&world) < 0.01 && world.body(limbs[0]).unwrap().is_asleep());
}

#[test]
fn a_sleeping_ragdoll_can_be_removed_in_either_order() {
    for joints_first in [true, false] {
        let mut world = empty::<f32>(Settings::default());
        let (limbs, joints) = puppet(&mut world);
        run(&mut world, 3.0, FRAME);
        assert!(world.body(limbs[1]).unwrap().is_asleep());
        if joints_first {
            joints.iter().for_each(|&joint| world.remove_constraint(joint).unwrap());
        }
        limbs.iter().for_each(|&limb| world.remove_body(limb).unwrap());
        let (_, new_joints) = puppet(&mut world);
        assert!(
            joints.iter().all(|&joint| matches!(world.remove_constraint(joint), Err(WorldError::StaleHandle { .. })))
        );
        run(&mut world, 1.0, FRAME);
        assert!(new_joints.iter().all(|&joint| read(&world, joint, Axis::Distance) < 1e-3));
    }
}

#[test]
fn bad_constraints_are_refused_and_joined_bodies_collide_only_on_request() {
    let mut world = empty::<f32>(weightless());
    let [a, b] = [0.0, 0.5].map(|x| world.add_body(&cube(1.0, 1.0).at([x, 0.0, 0.0])).unwrap());
    assert!(world.add_constraint(a, a, &Constraint::ball()).is_err());
    assert!(world.add_constraint(None, None, &Constraint::ball()).is_err());
    assert!(world.add_constraint(a, b, &Constraint::distance(f64::NAN)).is_err());
    assert!(world.add_constraint(a, b, &Constraint::hinge().with_range(1.0, -1.0)).is_err());
    assert_eq!(world.constraints().count(), 0);

    let rope = world.add_constraint(a, b, &Constraint::rope(5.0)).unwrap();
    assert!(world.constraint_mut(rope).unwrap().set_motor(Axis::Z, Motor::velocity(f64::NAN, 1.0)).is_err());
    run(&mut world, 0.5, FRAME);
    assert_eq!(position(&world, b).x, 0.5);
    world.constraint_mut(rope).unwrap().set_enabled(false);
    run(&mut world, 1.0, FRAME);
    assert!(read(&world, rope, Axis::Distance) > 0.999);
}

#[test]
fn an_articulated_ragdoll_follows_a_pose_takes_a_hit_and_recovers() {
    let limb = Collider::capsule_between([0.0; 3], [0.4, 0.0, 0.0], 0.05).unwrap().with_mass(2.0);
    let limb = Body::link(Joint::ball()).with_collider(limb);
    let muscle = Motor::position(0.0, 2000.0, 60.0).with_force_limit(40.0);
    let muscle = |target| Constraint::six_axis().with_orientation_motor(target, muscle);
    let mut scene = Scene::new();
    let upper = scene.add_body(limb.clone().at([0.0, 0.0, 2.0]));
    let lower = scene.add_child(upper, limb.clone().at([0.4, 0.0, 0.0])).unwrap();
    let hand = scene.add_child(lower, limb.named("hand").at([0.4, 0.0, 0.0])).unwrap();
    scene.add_constraint(None, upper, muscle(Quat::IDENTITY)).unwrap();
    scene.add_constraint(upper, lower, muscle(Quat::from_axis_angle(Vec3::Y, -FRAC_PI_2))).unwrap();
    scene.add_constraint(lower, hand, muscle(Quat::IDENTITY)).unwrap();
    let (mut world, doll) = spawn::<f32>(&scene, Settings::default());
    let hand = world.spawned(doll).unwrap().body("hand").unwrap();
    let off_pose = |world: &World<f32>| (position(world, hand) - Vec3::new(0.4, 0.0, 2.4)).length();
    run(&mut world, 2.0, FRAME);
    assert!(off_pose(&world) < 0.01);
    world.body_mut(hand).unwrap().apply_impulse([0.0, 20.0, 0.0]).unwrap();
    run(&mut world, 0.1, FRAME);
    assert!(off_pose(&world) > 0.05);
    run(&mut world, 3.0, FRAME);
    assert!(off_pose(&world) < 0.01 && world.body(hand).unwrap().is_asleep());
}
