//! Worlds under the Newton and PGS solvers.

use kinetra::math::{Fixed, InstructionSet};
use kinetra::prelude::*;
use kinetra::{ConstraintAxis, FrictionCone, LockedAxes, Number, OptimizerOptions, Softness};

use crate::support::*;

const STEP: f64 = 0.002;
const CONES: [FrictionCone; 2] = [FrictionCone::Pyramidal, FrictionCone::Elliptic];

fn newton() -> Settings {
    awake().with_solver(Solver::Newton)
}

fn with_cone(settings: Settings, cone: FrictionCone) -> Settings {
    settings.with_optimizer(settings.optimizer.with_cone(cone))
}

/// A constant impedance of 0.9, under which gravity sinks anything by `g (1 − d) (τ ζ)²`.
fn even() -> Softness {
    Softness::default().with_solref([0.05, 1.2]).with_solimp([0.9, 0.9, 0.001, 0.5, 2.0])
}

const SAG: f64 = GRAVITY * 0.1 * 0.06 * 0.06;

#[test]
fn a_ball_sinks_into_its_margin_as_far_as_its_softness_says() {
    for solver in [Solver::Newton, Solver::Pgs] {
        let (mut world, _) = with_floor::<f64>(awake().with_solver(solver));
        let material = Material::default().with_condim(1).with_priority(1).with_softness(even().with_margin(0.05));
        let collider = Collider::sphere(0.1).unwrap().with_mass(7.0).with_material(material.with_gap(0.1));
        let ball = world.add_body(&Body::dynamic().at([0.0, 0.0, 0.2]).with_collider(collider)).unwrap();
        run(&mut world, 3.0, STEP);
        assert_near(position(&world, ball).z, 0.15 - SAG, 1e-6);
        assert_near(world.body(ball).unwrap().contact_wrench().force.z, 7.0 * GRAVITY, 1e-3);
    }
}

#[test]
fn a_limit_sags_likewise_and_friction_loss_takes_its_bound() {
    let slider = |joint: Joint| Body::link(joint).with_collider(Collider::sphere(0.1).unwrap().with_mass(2.0));
    let mut limited = Joint::slide([0.0, 0.0, 1.0]).with_range(-0.01, 1.0);
    limited.limit_softness = even();
    let mut scene = Scene::new();
    scene.add_body(slider(limited));
    scene.add_body(slider(Joint::slide([0.0, 0.0, 1.0]).with_friction_loss(1.0)).at([1.0, 0.0, 0.0]));
    let (mut world, spawn) = spawn::<f64>(&scene, newton());
    run(&mut world, 3.0, STEP);
    assert_near(world.spawned(spawn).unwrap().qpos()[0], -0.01 - SAG, 1e-6);
    assert_near(world.spawned(spawn).unwrap().qvel()[1], -3.0 * (GRAVITY - 0.5), 1e-9);
}

#[test]
fn a_box_holds_below_the_friction_angle_and_slides_above_it() {
    for cone in CONES {
        let speed = |slope: f64| {
            let (mut world, _) = with_floor::<f64>(with_cone(newton(), cone).with_gravity([slope * 10.0, 0.0, -10.0]));
            let tile = Body::dynamic().at([0.0, 0.0, 0.02]).with_collider(Collider::cuboid([0.2, 0.2, 0.02]).unwrap());
            let tile = world.add_body(&tile).unwrap();
            run(&mut world, 2.0, STEP);
            velocity(&world, tile).x
        };
        assert_near(speed(0.3), 0.0, 0.005);
        assert_near(speed(0.7), 2.0 * 10.0 * (0.7 - 0.5), 0.1);
    }
}

#[test]
fn belts_and_lifts_carry_what_lies_on_them() {
    for integrator in [Integrator::Euler, Integrator::Rk4] {
        let mut world = empty::<f64>(newton().with_integrator(integrator));
        let belt = Material::default().with_surface_velocity([0.3, 0.0, 0.0]);
        let deck = Collider::cuboid([5.0, 5.0, 0.1]).unwrap().with_material(belt);
        world.add_body(&Body::kinematic().with_collider(deck).with_linear_velocity([0.0, 0.2, 1.0])).unwrap();
        let parcel = world.add_body(&cube(0.2, 1.0).at([0.0, 0.0, 0.2])).unwrap();
        run(&mut world, 1.5, STEP);
        assert_near((velocity(&world, parcel) - Vec3::new(0.3, 0.2, 1.0)).length(), 0.0, 1e-4);
        assert_near(position(&world, parcel).z, 1.7, 1e-3);
    }
}

#[test]
fn game_constraints_hold_as_soft_rows() {
    let mut world = empty::<f64>(newton());
    let mut hang = |x: f64, constraint: Constraint, anchor: [f64; 3]| {
        let body = world.add_body(&cube(0.5, 2.0).at([x, 0.0, 0.0])).unwrap();
        let constraint = constraint.with_anchors([x + anchor[0], anchor[1], anchor[2]], anchor);
        (body, world.add_constraint(None, body, &constraint).unwrap())
    };
    let (_, weld) = hang(0.0, Constraint::fixed(), [-0.5, 0.0, 0.0]);
    let flap = Constraint::hinge().with_axes([0.0, 1.0, 0.0], [0.0, 1.0, 0.0]).with_range(-0.1, 0.4);
    let (_, flap) = hang(2.0, flap, [-0.3, 0.0, 0.0]);
    let (on_spring, _) = hang(4.0, Constraint::slider().with_motor(Motor::position(0.0, 200.0, 40.0)), [0.0; 3]);
    let (on_rope, _) = hang(6.0, Constraint::rope(0.7), [0.0; 3]);
    let (driver, _) = hang(8.0, Constraint::hinge().with_motor(Motor::velocity(3.0, 1e4)), [0.0; 3]);
    let (driven, _) = hang(10.0, Constraint::hinge(), [0.0; 3]);
    let (weak, _) =
        hang(12.0, Constraint::hinge().with_motor(Motor::velocity(50.0, 1e4).with_force_limit(0.1)), [0.0; 3]);
    let (dropped, _) = hang(14.0, Constraint::ball().with_break_force(10.0), [0.0; 3]);
    world.add_constraint(driver, driven, &Constraint::gear(-0.5)).unwrap();
    run(&mut world, 3.0, STEP);

    let reaction = world.constraint(weld).unwrap().reaction();
    assert_near(reaction.force.z, 2.0 * GRAVITY, 1e-4);
    assert_near(reaction.torque.y, -0.5 * 2.0 * GRAVITY, 0.01);
    assert_near(world.constraint(flap).unwrap().position(ConstraintAxis::Twist), 0.4, 0.005);
    assert_near(position(&world, on_spring).z, -2.0 * GRAVITY / 200.0, 1e-6);
    assert_near(position(&world, on_rope).z, -0.7, 1e-3);
    let spin = |body| world.body(body).unwrap().angular_velocity().z;
    assert_near(spin(driver), 3.0, 1e-6);
    assert_near(spin(driven), -1.5, 1e-6);
    assert_near(spin(weak), 3.0 * 0.1 / (2.0 * 0.25 / 6.0), 1e-6);
    assert!(position(&world, dropped).z < -40.0);
}

#[test]
fn a_whirled_rod_keeps_its_length() {
    let mut world = empty::<f64>(newton().with_integrator(Integrator::Rk4).with_gravity([0.0; 3]));
    let stone = world.add_body(&ball(0.1, 1.0).at([1.0, 0.0, 0.0]).with_linear_velocity([0.0, 10.0, 0.0])).unwrap();
    let mut rod = Constraint::distance(1.0);
    rod.softness = even().with_solimp([0.9999; 5]);
    world.add_constraint(None, stone, &rod).unwrap();
    run(&mut world, 2.0, STEP);
    // Were the centripetal term left out, it would stretch by 100 (τ ζ)², or 0.36.
    assert_near(position(&world, stone).length(), 1.0 + 100.0 * 1e-4 * 0.06 * 0.06, 1e-6);
}

#[test]
fn locked_axes_stay_locked() {
    let (mut world, _) = with_floor::<f64>(newton().with_gravity([1.0, 1.0, -10.0]));
    let egg = Collider::capsule(0.1, 0.2).unwrap().at([0.1, 0.2, 0.0]);
    let locks = LockedAxes::PLANAR_XZ;
    let egg = world.add_body(&Body::dynamic().at([0.0, 0.0, 0.5]).with_collider(egg).with_locked_axes(locks)).unwrap();
    run(&mut world, 2.0, STEP);
    let egg = world.body(egg).unwrap();
    assert_near(egg.center_of_mass().y, 0.2, 1e-12);
    assert!(egg.pose().rotation.x.abs() < 1e-12 && egg.pose().rotation.y.abs() > 0.5);
}

#[test]
fn pgs_converges_to_newtons_answer() {
    let scene = sample("humanoid.xml");
    for cone in CONES {
        let options = OptimizerOptions::default().with_cone(cone).with_tolerance(0.0);
        let (mut world, spawn) = spawn::<f64>(&scene, with_cone(newton(), cone));
        let shove = scene.keyframes().unwrap().into_iter().find(|it| it.name == "shove").unwrap();
        world.spawned_mut(spawn).unwrap().set_keyframe(&shove).unwrap();
        let mut worst = [0.0_f64; 2];
        for _ in 0..10 {
            run(&mut world, 0.2, STEP);
            let after = |solver, iterations| {
                let mut world = world.clone();
                world
                    .set_settings(newton().with_solver(solver).with_optimizer(options.with_iterations(iterations)))
                    .unwrap();
                world.step(STEP).unwrap();
                world.spawned(spawn).unwrap().qvel()
            };
            let exact = after(Solver::Newton, 100);
            for (worst, sweeps) in worst.iter_mut().zip([3, 5000]) {
                *worst =
                    after(Solver::Pgs, sweeps).iter().zip(&exact).fold(*worst, |most, (a, b)| most.max((a - b).abs()));
            }
        }
        assert!(worst[0] > 1e-4 && worst[1] < 1e-7, "{cone:?}: {worst:?}");
    }
}

#[test]
fn a_lone_robot_under_a_budget_of_one_iteration_moves_as_under_three() {
    let scene = sample("humanoid.xml");
    let shove = scene.keyframes().unwrap().into_iter().find(|it| it.name == "shove").unwrap();
    let after = |iterations| {
        let settings = newton().with_optimizer(OptimizerOptions::default().with_iterations(iterations));
        let (mut world, spawn) = spawn::<f64>(&scene, settings);
        world.spawned_mut(spawn).unwrap().set_keyframe(&shove).unwrap();
        let most = (0..300).map(|_| world.step(STEP).unwrap().iterations).max();
        (most, world.spawned(spawn).unwrap().qpos())
    };
    let (most, qpos) = after(1);
    assert!(matches!(most, Some(2 | 3)), "{most:?}");
    assert_eq!(qpos, after(3).1);
}

#[test]
fn a_dozen_different_robots_each_move_as_they_do_alone() {
    let arm = |number: u32| {
        let hinge = Joint::hinge([0.0, 1.0, 0.0]).with_range(-0.2, 0.2).with_damping(0.01 * f64::from(number % 2));
        let bob = Collider::sphere(0.05).unwrap().at([0.1 + 0.02 * f64::from(number), 0.0, 0.0]);
        let link = || Body::link(hinge.clone()).with_collider(bob.clone());
        let mut scene = Scene::new();
        let root = scene.add_body(link().at([0.0, f64::from(number), 0.0]));
        (0..number % 3).fold(root, |last, _| scene.add_child(last, link().at([0.5, 0.0, 0.0])).unwrap());
        scene
    };
    let mut world = empty::<f64>(newton());
    let spawns: Vec<_> = (0..12).map(|number| world.spawn(&arm(number)).unwrap()).collect();
    run(&mut world, 0.6, STEP);
    for (number, together) in (0..).zip(spawns) {
        let (mut lonely, alone) = spawn::<f64>(&arm(number), newton());
        run(&mut lonely, 0.6, STEP);
        let qpos = world.spawned(together).unwrap().qpos();
        assert_eq!(qpos, lonely.spawned(alone).unwrap().qpos());
        assert!(qpos[0] > 0.15, "{number} has fallen to its limit");
    }
}

/// A robot, short towers that are islands of their own, and a heap that is one.
fn yard<S: Number>(settings: Settings) -> World<S> {
    let (mut world, _) = spawn::<S>(&sample("quadruped.xml"), settings);
    for column in 0..40 {
        tower(&mut world, 3.0 + 2.0 * f64::from(column), 2);
    }
    for index in 0..24 {
        let place = [-3.0 - 0.39 * f64::from(index % 6), 0.39 * f64::from(index / 6), 0.2];
        world.add_body(&cube(0.4, 1.0).at(place)).unwrap();
    }
    world
}

#[test]
fn threads_and_lanes_change_no_bit() {
    for settings in [newton().with_integrator(Integrator::Rk4), awake().with_solver(Solver::Pgs)] {
        let hash = |settings| {
            let mut world = yard::<f32>(settings);
            run(&mut world, 20.0 * STEP, STEP);
            world.state_hash()
        };
        let expected = hash(settings);
        assert_eq!(hash(settings.with_threads(3)), expected);
        assert_eq!(hash(settings.with_instruction_set(InstructionSet::Scalar)), expected);
    }
}

#[test]
fn a_steady_step_allocates_nothing() {
    let pgs = awake().with_solver(Solver::Pgs).with_integrator(Integrator::Implicit);
    for settings in [newton(), newton().with_integrator(Integrator::Rk4), pgs] {
        let (mut world, _) = spawn::<f32>(&sample("quadruped.xml"), settings);
        tower(&mut world, 3.0, 3);
        run(&mut world, 1.5, STEP);
        assert_eq!(allocation_counter::measure(|| run(&mut world, 0.5, STEP)).count_total, 0);
    }
}

#[test]
fn the_solver_can_change_at_any_step_and_islands_sleep_under_each() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let top = tower(&mut world, 0.0, 3)[2];
    for solver in [Solver::Newton, Solver::Impulse, Solver::Pgs] {
        world.set_settings(Settings::default().with_solver(solver)).unwrap();
        assert!(!world.body(top).unwrap().is_asleep());
        run(&mut world, 2.0, 0.005);
        assert!(world.body(top).unwrap().is_asleep(), "{solver}");
        assert_near(position(&world, top).z, 2.5, 0.01);
    }
}

#[test]
fn forward_finds_the_forces_and_moves_nothing() {
    let (mut world, _) = with_floor::<f64>(newton());
    let material = Material::default().with_condim(1).with_priority(1).with_softness(even());
    let collider = Collider::sphere(0.1).unwrap().with_mass(2.0).with_material(material);
    let ball = world.add_body(&Body::dynamic().at([0.0, 0.0, 0.1 - SAG]).with_collider(collider)).unwrap();
    let before = world.state_hash();
    assert_eq!(world.forward().unwrap().contacts, 1);
    assert_near(world.body(ball).unwrap().contact_wrench().force.z, 2.0 * GRAVITY, 1e-9);
    assert_eq!((world.state_hash(), world.time()), (before, 0.0));
}

#[test]
fn what_overflows_is_frozen_and_the_rest_goes_on() {
    for integrator in [Integrator::Euler, Integrator::Rk4] {
        let (mut world, _) = with_floor::<f32>(newton().with_integrator(integrator));
        let (wild, calm) = (tower(&mut world, 0.0, 1)[0], tower(&mut world, 3.0, 1)[0]);
        let speck = kinetra::math::MassProperties { mass: 1e-9, ..world.body(wild).unwrap().mass_properties() };
        world.body_mut(wild).unwrap().set_mass_properties(speck).unwrap();
        world.body_mut(wild).unwrap().apply_force([3e38, 0.0, 0.0]).unwrap();
        assert_eq!(world.step(0.002).unwrap().frozen, 1);
        run(&mut world, 0.5, STEP);
        assert_eq!(position(&world, wild), Vec3::new(0.0, 0.0, 0.5));
        assert_near(position(&world, calm).z, 0.5, 1e-3);
    }
}

#[test]
fn a_turn_by_an_absurd_angle_leaves_a_rotation_or_freezes() {
    for (integrator, exponent) in
        [Integrator::Verlet, Integrator::Rk4].into_iter().flat_map(|it| (10..150).step_by(7).map(move |k| (it, k)))
    {
        let mut world = empty::<f64>(newton().with_integrator(integrator));
        let speed: f64 = format!("1e{exponent}").parse().unwrap();
        let body = world.add_body(&ball(0.1, 1.0).with_angular_velocity([speed, 0.3 * speed, 0.0])).unwrap();
        world.step(0.01).unwrap();
        let rotation = world.body(body).unwrap().pose().rotation;
        assert_near(rotation.dot(rotation), 1.0, 1e-9);
    }
}

#[test]
fn fixed_point_and_bad_options_are_refused() {
    let message = "the Newton and PGS solvers need f32 or f64; use one of those, or the impulse solver";
    assert_eq!(World::<Fixed>::with_settings(newton()).unwrap_err().to_string(), message);
    assert_eq!(World::<Fixed>::new().forward().unwrap_err().to_string(), message);
    let options = OptimizerOptions::default();
    for options in [options.with_tolerance(f64::NAN), options.with_impedance_ratio(0.0)] {
        assert!(World::<f64>::with_settings(newton().with_optimizer(options)).is_err());
    }
    let odd = Collider::plane().with_material(Material::default().with_condim(2));
    let error = World::<f64>::new().add_body(&Body::fixed().with_collider(odd)).unwrap_err();
    assert!(error.to_string().contains("condim is 2; give 1, 3, 4 or 6"), "{error}");
}
