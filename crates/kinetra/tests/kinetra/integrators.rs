//! The integrators of the Newton and PGS solvers.

use kinetra::prelude::*;

use crate::support::*;

/// Each with its order of accuracy.
const INTEGRATORS: [(Integrator, i32); 6] = [
    (Integrator::Euler, 1),
    (Integrator::ExplicitEuler, 1),
    (Integrator::ImplicitFast, 1),
    (Integrator::Implicit, 1),
    (Integrator::Verlet, 2),
    (Integrator::Rk4, 4),
];

fn settings(integrator: Integrator) -> Settings {
    awake().with_solver(Solver::Newton).with_integrator(integrator)
}

fn scene_of(body: Body) -> Scene {
    let mut scene = Scene::new();
    scene.add_body(body);
    scene
}

/// `error` takes the number of steps. Twice as many must divide it by two to the power of the order.
fn assert_orders(error: impl Fn(Integrator, u32) -> f64) {
    for (integrator, order) in INTEGRATORS {
        let steps = if order == 4 { 100 } else { 1000 };
        let share = error(integrator, steps) / error(integrator, 2 * steps) / f64::from(1 << order);
        assert!((0.93..1.07).contains(&share), "{integrator}: {share} of the expected gain");
    }
}

#[test]
fn each_has_its_order_on_a_pendulum() {
    let bob = Collider::sphere(0.1).unwrap().with_mass(1.0).at([1.0, 0.0, 0.0]);
    let scene = scene_of(Body::link(Joint::hinge([0.0, 1.0, 0.0])).with_collider(bob));
    // From the level it reaches the bottom after K(1/√2) √(I / m g l), at the speed that its energy gives.
    let inertia = 1.0 + 0.4 * 0.1 * 0.1;
    let (quarter, speed) = (1.854_074_677_301_372 * (inertia / GRAVITY).sqrt(), (2.0 * GRAVITY / inertia).sqrt());
    assert_orders(|integrator, steps| {
        let (mut world, spawn) = spawn::<f64>(&scene, settings(integrator));
        run(&mut world, quarter, quarter / f64::from(steps));
        let it = world.spawned(spawn).unwrap();
        (it.qpos()[0] - std::f64::consts::FRAC_PI_2).abs() + (it.qvel()[0] - speed).abs()
    });
}

/// A brick with two equal sides, and its centre of mass away from its origin.
fn top() -> Body {
    let brick = Collider::cuboid([0.1, 0.1, 0.3]).unwrap().with_mass(3.0).at([0.05, -0.1, 0.2]);
    Body::dynamic().named("top").with_collider(brick).with_angular_velocity([2.0, 1.0, 5.0])
}

/// The same as an articulation, which a welded child makes it.
fn top_as_a_tree(body: Body) -> Scene {
    let mut scene = Scene::new();
    let root = scene.add_body(body);
    scene.add_child(root, Body::fixed()).unwrap();
    scene
}

#[test]
fn each_has_its_order_on_a_tumbling_body() {
    // A symmetric top turns about its angular momentum at L / I₁, and about its own axis at ω₃ (1 − I₃ / I₁).
    let (across, along) = (0.1, 0.02);
    let precession = Vec3::new(2.0, 1.0, 5.0 * along / across);
    let exact = Quat::from_rotation_vector(precession) * Quat::from_axis_angle(Vec3::Z, 5.0 * (1.0 - along / across));
    for scene in [scene_of(top()), top_as_a_tree(top())] {
        assert_orders(|integrator, steps| {
            let (mut world, spawn) = spawn::<f64>(&scene, settings(integrator).with_gravity([0.0; 3]));
            run(&mut world, 1.0, 1.0 / f64::from(steps));
            let rotation = world.spawned(spawn).unwrap().link("top").unwrap().pose().rotation;
            (exact.inverse() * rotation).to_rotation_vector().length()
        });
    }
}

#[test]
fn a_rigid_body_and_an_articulation_of_one_link_bounce_alike() {
    for (integrator, _) in INTEGRATORS {
        let [rigid, tree] =
            [scene_of(top().at([0.0, 0.0, 0.3])), top_as_a_tree(top().at([0.0, 0.0, 0.3]))].map(|scene| {
                let exact =
                    settings(integrator).with_optimizer(kinetra::OptimizerOptions::default().with_tolerance(1e-20));
                let (mut world, _) = with_floor::<f64>(exact);
                let spawn = world.spawn(&scene).unwrap();
                run(&mut world, 0.4, 0.002);
                world.spawned(spawn).unwrap().qvel()
            });
        assert!(rigid[2] > -2.0, "it has hit the floor");
        rigid.iter().zip(&tree).for_each(|(&a, &b)| assert_near(a, b, 1e-7));
    }
}

#[test]
fn an_oscillators_energy_stays_bounded_unless_euler_is_explicit() {
    let mass = Collider::sphere(0.1).unwrap().with_mass(1.0);
    let spring = Joint::slide([1.0, 0.0, 0.0]).with_spring(1.0, 0.0).with_initial_position(1.0);
    let scene = scene_of(Body::link(spring).with_collider(mass));
    let dt = 0.01;
    let largest_change = |integrator| {
        let (mut world, spawn) = spawn::<f64>(&scene, settings(integrator));
        let (mut qpos, mut qvel) = ([0.0], [0.0]);
        (0..100_000).fold(0.0, |largest: f64, _| {
            world.step(dt).unwrap();
            world.spawned(spawn).unwrap().read_state(&mut qpos, &mut qvel).unwrap();
            largest.max((qpos[0] * qpos[0] + qvel[0] * qvel[0] - 1.0).abs())
        })
    };
    // The first two keep a nearby energy exactly. The third multiplies it by 1 + dt² in each step.
    assert_near(largest_change(Integrator::Euler), dt / (2.0 - dt), 1e-6);
    assert_near(largest_change(Integrator::Verlet), dt * dt / 4.0, 1e-8);
    let growth = (0..100_000).fold(1.0, |energy, _| energy * (1.0 + dt * dt));
    assert_near(largest_change(Integrator::ExplicitEuler), growth - 1.0, 1e-6);
}

#[test]
fn implicit_terms_give_backward_eulers_decay() {
    // With m = 1 and dt = 0.1, a damping of 50 leaves 1 / 6 of the speed if it is implicit, and −4 if not.
    let slider =
        |joint: Joint| Body::link(joint.named("x")).with_collider(Collider::sphere(0.1).unwrap().with_mass(1.0));
    let damped = scene_of(slider(Joint::slide([1.0, 0.0, 0.0]).with_damping(50.0)));
    let mut servo = scene_of(slider(Joint::slide([1.0, 0.0, 0.0])));
    servo.add_actuator(Actuator::velocity("x", 50.0));
    for (scene, integrator, expected) in [
        (&damped, Integrator::Euler, 1.0 / 6.0),
        (&damped, Integrator::ExplicitEuler, -4.0),
        (&servo, Integrator::Euler, -4.0),
        (&servo, Integrator::ImplicitFast, 1.0 / 6.0),
        (&servo, Integrator::Implicit, 1.0 / 6.0),
    ] {
        let (mut world, spawn) = spawn::<f64>(scene, settings(integrator));
        world.spawned_mut(spawn).unwrap().set_qvel(&[1.0]).unwrap();
        world.step(0.1).unwrap();
        assert_near(world.spawned(spawn).unwrap().qvel()[0], expected, 1e-12);
    }
}

#[test]
fn a_tendon_across_two_branches_stays_explicit_as_in_mujoco() {
    let finger = |name| format!(r#"<body><joint name="{name}" type="slide"/><geom size="0.1" mass="1"/></body>"#);
    let tendon = r#"<fixed damping="2"><joint joint="a" coef="1"/><joint joint="b" coef="1"/></fixed>"#;
    let (a, b) = (finger("a"), finger("b"));
    let text = format!("<mujoco><worldbody>{a}{b}</worldbody><tendon>{tendon}</tendon></mujoco>");
    let scene = kinetra::load_str(&text, ".", &LoadOptions::default()).unwrap();
    let alone = settings(Integrator::ImplicitFast).with_gravity([0.0; 3]).with_contacts(false);
    let (mut world, spawn) = spawn::<f64>(&scene, alone);
    world.spawned_mut(spawn).unwrap().set_qvel(&[1.0, 1.0]).unwrap();
    world.step(0.1).unwrap();
    assert_near(world.spawned(spawn).unwrap().qvel()[0], 1.0 - 0.1 * 2.0 * 2.0, 1e-12);
}

#[test]
fn the_impulse_solver_warns_of_an_integrator() {
    assert!(settings(Integrator::Rk4).warnings().is_empty() && Settings::default().warnings().is_empty());
    let warnings = Settings::default().with_integrator(Integrator::Rk4).warnings();
    assert_eq!(warnings[0].to_string(), "the integrator rk4 is not applied: the impulse solver has its own");
}
