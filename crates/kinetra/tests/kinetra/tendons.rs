//! Tendons under the impulse solver.

use std::f64::consts::PI;

use kinetra::prelude::*;
use kinetra::{Coupling, Site, Tendon, Transmission, Visual, VisualGeometry, Waypoint};

use crate::support::*;

fn weight(name: &str, mass: f64, position: [f64; 3]) -> Body {
    ball(0.05, mass).named(name).at(position).with_site(Site::new(name))
}

/// A weight `depth` below a hook, on a tendon named `rope` that `rig` sets up.
fn hanging(hook: Body, mass: f64, depth: f64, rig: impl Fn(Tendon) -> Tendon) -> Scene {
    let mut scene = Scene::new();
    scene.add_body(hook.named("hook").with_site(Site::new("hook")));
    scene.add_body(weight("bob", mass, [0.0, 0.0, -depth]));
    scene.tendons.push(rig(Tendon::between("hook", "bob").named("rope")));
    scene
}

fn obstacle(shape: Shape<f64>) -> Body {
    Body::fixed().with_visual(Visual::new(VisualGeometry::Shape(shape)).named("obstacle"))
}

/// The length and velocity of a tendon from a fixed point, past an obstacle of radius 1, to a moving one.
fn past(shape: &Shape<f64>, start: [f64; 3], side: Option<[f64; 3]>, end: Vec3<f64>, velocity: Vec3<f64>) -> [f64; 2] {
    let mut scene = Scene::new();
    let sites = [Site::new("start").at(start), Site::new("side").at(side.unwrap_or_default())];
    scene.add_body(sites.into_iter().fold(obstacle(shape.clone()), Body::with_site));
    scene.add_body(weight("end", 1.0, end.to_array()).with_linear_velocity(velocity));
    let wrap = if side.is_some() { Waypoint::around_by("obstacle", "side") } else { Waypoint::around("obstacle") };
    scene.tendons.push(Tendon::spatial([Waypoint::site("start"), wrap, Waypoint::site("end")]).named("rope"));
    let (world, robot) = spawn::<f64>(&scene, awake());
    let robot = world.spawned(robot).unwrap();
    [robot.tendon_length("rope").unwrap(), robot.tendon_velocity("rope").unwrap()]
}

#[test]
fn wrapped_lengths_have_their_closed_forms() {
    let (sphere, cylinder) = (Shape::sphere(1.0).unwrap(), Shape::cylinder(1.0, 0.1).unwrap());
    let length = |shape, start, side, end: [f64; 3]| past(shape, start, side, end.into(), Vec3::ZERO)[0];
    let round = 2.0 * 3.0_f64.sqrt() + PI / 3.0;
    assert_near(length(&sphere, [-2.0, 0.0, 0.0], None, [2.0, 0.0, 0.0]), round, 1e-12);
    assert_near(length(&cylinder, [-2.0, 0.0, 0.0], None, [2.0, 0.0, 3.0]), (round * round + 9.0).sqrt(), 1e-12);
    for shape in [&sphere, &cylinder] {
        let (start, end) = ([-1.0, 2.0, 0.0], [1.0, 2.0, 0.0]);
        assert_near(length(shape, start, Some([0.0, 3.0, 0.0]), end), 2.0, 1e-12);
        assert_near(length(shape, start, Some([0.0, -3.0, 0.0]), end), 4.0 + PI, 1e-12);
        assert_near(length(shape, start, Some([0.0; 3]), end), 2.0 * 2.0_f64.sqrt(), 1e-12);
    }
}

#[test]
fn a_wrapped_tendons_velocity_is_the_rate_of_its_length() {
    let (sphere, cylinder) = (Shape::sphere(1.0).unwrap(), Shape::cylinder(1.0, 0.1).unwrap());
    let velocity = Vec3::new(0.3, -0.7, 0.5);
    let sides = [None, Some([0.2, 3.0, 0.1]), Some([0.1, -3.0, 0.4])].map(|side| [(&sphere, side), (&cylinder, side)]);
    for (shape, side) in sides.into_iter().flatten().chain([(&sphere, Some([0.1; 3]))]) {
        for end in [Vec3::new(2.0, 0.3, 0.6), Vec3::new(0.4, 2.5, -0.5), Vec3::new(-1.2, -1.1, 0.2)] {
            let at = |time: f64| past(shape, [-2.0, 0.4, 0.3], side, end + velocity * time, velocity);
            assert_near(at(0.0)[1], (at(1e-6)[0] - at(-1e-6)[0]) / 2e-6, 1e-8);
        }
    }
}

#[test]
fn a_rope_carries_its_weight_and_is_slack_when_short() {
    let scene = hanging(Body::fixed(), 3.0, 0.5, |rope| rope.with_range(0.0, 1.0));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 0.25, FRAME);
    assert_near(world.spawned(robot).unwrap().tendon_velocity("rope").unwrap(), GRAVITY * 0.25, 1e-9);
    run(&mut world, 1.0, FRAME);
    let robot = world.spawned(robot).unwrap();
    assert_near(robot.tendon_length("rope").unwrap(), 1.0, 1e-5);
    assert_near(robot.tendon_limit_force("rope").unwrap(), -3.0 * GRAVITY, 1e-6);
}

#[test]
fn a_moving_hook_wakes_and_lifts_what_hangs_from_it() {
    let scene = hanging(Body::kinematic(), 1.0, 1.0, |rope| rope.with_range(0.0, 1.0));
    let (mut world, robot) = spawn::<f64>(&scene, Settings::default());
    let [hook, bob] = ["hook", "bob"].map(|name| world.spawned(robot).unwrap().body(name).unwrap());
    run(&mut world, 1.0, FRAME);
    assert!(world.body(bob).unwrap().is_asleep());
    world.body_mut(hook).unwrap().set_linear_velocity([0.0, 0.0, 1e-4]).unwrap();
    run(&mut world, 2.0, FRAME);
    assert_near(velocity(&world, bob).z, 1e-4, 1e-9);
    world.body_mut(hook).unwrap().set_linear_velocity([0.0, 0.0, 2.0]).unwrap();
    run(&mut world, 1.0, FRAME);
    assert_near(position(&world, hook).z - position(&world, bob).z, 1.0, 1e-5);

    world.remove_body(hook).unwrap();
    run(&mut world, 0.1, FRAME);
    assert!(world.spawned(robot).unwrap().tendon_length("rope").is_err());
}

#[test]
fn atwoods_machine_accelerates_by_its_masses_armature_and_friction() {
    for (armature, friction) in [(0.0, 0.0), (2.0, 3.0), (0.0, 20.0)] {
        let mut scene = Scene::new();
        let sites = [Site::new("left").at([-1.0, 0.0, 0.0]), Site::new("right").at([1.0, 0.0, 0.0])];
        scene.add_body(sites.into_iter().fold(Body::fixed(), Body::with_site));
        scene.add_body(weight("light", 1.0, [-1.0, 0.0, -5.0]));
        scene.add_body(weight("heavy", 2.0, [1.0, 0.0, -5.0]));
        scene.tendons.push(Tendon::between("left", "light").named("up"));
        scene
            .tendons
            .push(Tendon::between("right", "heavy").named("down").with_armature(armature).with_friction_loss(friction));
        scene.tendon_couplings.push(Coupling::linear("up", "down", -1.0, 0.0));
        let (mut world, robot) = spawn::<f64>(&scene, awake());
        run(&mut world, 1.0, FRAME);
        let expected = (GRAVITY - friction).max(0.0) / (3.0 + armature);
        assert_near(world.spawned(robot).unwrap().tendon_velocity("up").unwrap(), -expected, 1e-3);
    }
}

#[test]
fn a_pulley_halves_the_load_on_a_rope_that_wraps_a_drum() {
    let mut scene = Scene::new();
    let drum = obstacle(Shape::sphere(0.5).unwrap()).with_site(Site::new("top").at([0.0, 0.0, 1.0]));
    scene.add_body(drum.with_site(Site::new("hook").at([2.0, 0.0, 0.0])));
    scene.add_body(weight("left", 1.0, [-0.5, 0.0, -5.0]));
    scene.add_body(weight("right", 1.0, [0.5, 0.0, -5.0]));
    scene.add_body(weight("block", 4.0, [2.0, 0.0, -5.0]));
    let over = [Waypoint::site("left"), Waypoint::around_by("obstacle", "top"), Waypoint::site("right")];
    let block = [Waypoint::Pulley(0.5), Waypoint::site("hook"), Waypoint::site("block")];
    scene.tendons.push(Tendon::spatial(over.into_iter().chain(block)).named("rope").with_range(0.0, 20.0 + PI / 2.0));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 0.5, FRAME);
    // The rope's length is steady when 2 (g − T) + 2 (g − 2 T / 4) = 0.
    assert_near(world.spawned(robot).unwrap().tendon_limit_force("rope").unwrap(), -GRAVITY * 4.0 / 3.0, 1e-6);
}

#[test]
fn springs_and_servos_are_stable_at_any_stiffness() {
    for stiffness in [1e2, 1e5, 1e9] {
        let spring = hanging(Body::fixed(), 0.01, 1.1, |rope| rope.with_spring(stiffness, 1.0).with_damping(1.0));
        let cable =
            hanging(Body::fixed(), 0.01, 0.9, |rope| rope.with_slack_spring(stiffness, 0.0, 1.0).with_damping(1.0));
        let mut servo = hanging(Body::fixed(), 0.01, 1.1, |rope| rope);
        let winch = Actuator::position("", stiffness, 1.0).on(Transmission::Tendon("rope".into()));
        servo.add_actuator(winch.with_initial_control(1.0));
        for scene in [spring, cable, servo] {
            let (mut world, robot) = spawn::<f64>(&scene, awake());
            run(&mut world, 3.0, FRAME);
            let stretch = world.spawned(robot).unwrap().tendon_length("rope").unwrap() - 1.0;
            assert_near(stretch * stiffness / (0.01 * GRAVITY), 1.0, 1e-3);
        }
    }
}

#[test]
fn a_light_bead_between_two_taut_springs_settles() {
    let mut scene = Scene::new();
    let sites = [Site::new("left").at([-1.0, 0.0, 0.0]), Site::new("right").at([1.0, 0.0, 0.0])];
    scene.add_body(sites.into_iter().fold(Body::fixed(), Body::with_site));
    scene.add_body(weight("bead", 0.01, [0.1, 0.05, 0.0]));
    scene.tendons.extend(["left", "right"].map(|end| Tendon::between(end, "bead").with_spring(1e6, 0.5)));
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    run(&mut world, 2.0, FRAME);
    let bead = position(&world, world.spawned(robot).unwrap().body("bead").unwrap());
    assert_near((bead - Vec3::new(0.0, 0.0, -0.01 * GRAVITY / 1e6)).length(), 0.0, 1e-10);
}

#[test]
fn armature_is_in_the_mass_matrix_and_the_bias() {
    let mut scene = hanging(Body::fixed(), 1.0, 2.0, |rope| rope.with_armature(3.0));
    scene.body_mut("bob").unwrap().linear_velocity = Vec3::new(4.0, 0.0, 0.0);
    let (mut world, robot) = spawn::<f64>(&scene, awake());
    let (mut robot, mut matrix, mut bias) = (world.spawned_mut(robot).unwrap(), [0.0; 36], [0.0; 6]);
    robot.mass_matrix(&mut matrix).unwrap();
    robot.bias_forces(&mut bias).unwrap();
    assert_near(matrix[0], 1.0, 1e-12);
    assert_near(matrix[14], 4.0, 1e-12);
    assert_near(bias[2], GRAVITY - 3.0 * 16.0 / 2.0, 1e-12);
}
