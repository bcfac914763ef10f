//! Numbers that are finite, and whose consequences are not. Each is refused, or freezes what it concerns.

use kinetra::math::{Fixed, MassProperties};
use kinetra::prelude::*;
use kinetra::{CompliantDistance, Explosion, Number, SpawnHandle};

use crate::support::*;

/// A wheel with its weight off its axle, and the handle of that link.
fn wheel<S: Number>(settings: Settings) -> (World<S>, SpawnHandle, BodyHandle) {
    let mut scene = Scene::new();
    let weight = Collider::sphere(0.1).unwrap().at([0.5, 0.0, 0.0]);
    scene.add_body(Body::link(Joint::hinge(Vec3::Z)).named("wheel").with_collider(weight));
    let (world, robot) = spawn(&scene, settings);
    let link = world.spawned(robot).unwrap().body("wheel").unwrap();
    (world, robot, link)
}

#[track_caller]
fn assert_sound<S: Number>(world: &World<S>) {
    for body in world.bodies() {
        let state = body.state();
        assert!(state.pose.is_finite() && (state.linear_velocity + state.angular_velocity).is_finite(), "{state:?}");
    }
    assert_eq!(World::<S>::from_bytes(&world.to_bytes()).unwrap().state_hash(), world.state_hash());
}

#[test]
fn a_hinge_that_turns_past_any_angle_is_frozen() {
    for solver in [Solver::Impulse, Solver::Newton] {
        let (mut world, robot, link) = wheel::<f64>(Settings::default().with_solver(solver));
        world.spawned_mut(robot).unwrap().set_qvel(&[1.234e40]).unwrap();
        world.step(FRAME).unwrap();
        assert_sound(&world);
        assert!(!world.body(link).unwrap().is_enabled());
    }
}

#[test]
fn an_angle_that_has_no_sine_is_refused() {
    let (mut world, robot, _) = wheel::<f32>(Settings::default());
    world.spawned_mut(robot).unwrap().set_qpos(&[8e6]).unwrap();
    let error = world.spawned_mut(robot).unwrap().set_qpos(&[1e30]).unwrap_err();
    assert!(error.to_string().starts_with("a hinge's angle must be below 8e6 rad in f32"), "{error}");
    let mut scene = world.spawned(robot).unwrap().scene().clone();
    scene.body_mut("wheel").unwrap().joints[0].reference = -1e30;
    assert!(world.spawn(&scene).unwrap_err().to_string().contains("a hinge's angle"));
    assert_sound(&world);
}

#[test]
fn a_compliant_distance_does_not_drag_a_link_out_of_range() {
    let (mut world, _, link) = wheel::<f64>(Settings::default());
    let distance = CompliantDistance::new(1.0, 0.0).with_anchors([0.0, 1.234e60, 0.0], [0.5, 0.0, 0.0]);
    world.add_compliant_distance(None, link, &distance.with_substeps(1)).unwrap();
    world.step(FRAME).unwrap();
    assert_sound(&world);
}

#[test]
fn a_spin_that_overflows_at_the_centre_of_mass_leaves_a_body_finite() {
    let mut world = World::<f64>::new();
    let body = Body::dynamic().with_collider(Collider::sphere(0.1).unwrap().at([3.0, 0.0, 0.0]));
    let body = world.add_body(&body.with_angular_velocity([0.0, 0.0, f64::MAX])).unwrap();
    assert_sound(&world);
    let mass = MassProperties { center: Vec3::X * 1e200, ..world.body(body).unwrap().mass_properties() };
    let error = world.body_mut(body).unwrap().set_mass_properties(mass).unwrap_err();
    assert!(error.to_string().starts_with("the centre of mass must be near"), "{error}");
}

#[test]
fn a_world_far_from_its_origin_is_read_back() {
    let mut world = World::<f64>::new();
    world.add_body(&cube(1.0, 1.0)).unwrap();
    world.shift_origin([1e30, 0.0, 0.0]).unwrap();
    assert_sound(&world);
}

#[test]
fn an_explosion_that_cannot_move_a_link_moves_nothing() {
    let mut world = World::<f64>::new();
    world.add_body(&cube(0.2, 1.0).at([0.0, 1.0, 0.0])).unwrap();
    let (wheel, robot, _) = wheel::<f64>(Settings::default());
    let robot = world.spawn(wheel.spawned(robot).unwrap().scene()).unwrap();
    let link = world.spawned(robot).unwrap().body("wheel").unwrap();
    world.body_mut(link).unwrap().set_mass_properties(MassProperties::ZERO).unwrap();
    let before = world.state_hash();
    assert!(world.explode(&Explosion::new([0.5, 0.5, 0.0], 3.0, 10.0), &QueryFilter::default()).is_err());
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_chassis_too_fast_for_any_wheel_is_refused() {
    let mut world = World::<f64>::new();
    let chassis = world.add_body(&cube(1.0, 500.0).with_linear_velocity([f64::MAX, 0.0, 0.0])).unwrap();
    let error = world.add_vehicle(chassis, &Vehicle::car(2.6, 1.6, 0.2)).unwrap_err();
    assert!(error.to_string().starts_with("the spin of each wheel"), "{error}");
}

#[test]
fn a_deformable_is_not_put_at_the_end_of_the_number_range() {
    let mut world = World::<f64>::new();
    let rope = world.add_deformable(&Deformable::rope_between([0.0; 3], [1.0; 3], 1, 0.01).unwrap()).unwrap();
    let (mut rope, far) = (world.deformable_mut(rope).unwrap(), Vec3::Y * f64::MAX);
    assert!(rope.transform(Pose::from_translation(far)).is_err() && rope.set_vertices(&[far, far]).is_err());
}

#[test]
fn a_deformable_is_not_brought_back_across_the_whole_number_range() {
    let mut world = World::<f64>::new();
    let far = Deformable::rope_between([0.0; 3], [1.0; 3], 1, 0.01).unwrap().at([0.0, 0.0, f64::MAX]);
    let rope = world.add_deformable(&far).unwrap();
    assert!(world.deformable_mut(rope).unwrap().set_vertices(&[Vec3::ZERO, Vec3::X]).is_err());
    assert!(world.deformable(rope).unwrap().vertices().all(|vertex| vertex.is_finite()));
}

#[test]
fn a_cell_far_larger_than_the_mesh_is_refused() {
    let triangles = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
    let error = Deformable::filled([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z], triangles, f64::MAX).unwrap_err();
    assert!(error.to_string().ends_with("give a smaller cell size"), "{error}");
}

#[test]
fn a_collider_is_not_put_where_turning_it_overflows() {
    let mut world = World::<f64>::new();
    let body = world.add_body(&Body::fixed().with_rotation(Quat::from_axis_angle(Vec3::Z, 2.0))).unwrap();
    let (sphere, far) = (Collider::sphere(0.1).unwrap(), Vec3::X * f64::MAX);
    let collider = world.add_collider(body, &sphere).unwrap();
    assert!(world.collider_mut(collider).unwrap().set_local_pose(Pose::from_translation(far)).is_err());
    assert!(world.add_collider(body, &sphere.at(far)).is_err());
}

#[test]
fn in_fixed_point_a_far_centre_and_a_saturated_speed_are_refused() {
    let (mut world, _, link) = wheel::<Fixed>(Settings::default());
    let mass = MassProperties { center: (Vec3::X * 1e9).cast(), ..world.body(link).unwrap().mass_properties() };
    assert!(world.body_mut(link).unwrap().set_mass_properties(mass).unwrap_err().to_string().contains("within 1e4 m"));

    // The speed along x saturates, and the spin about x has the other sign.
    let light = world.add_body(&cube(10.0, 0.5).with_angular_velocity([-1.0, 0.0, 0.0])).unwrap();
    assert!(world.body_mut(light).unwrap().apply_impulse((Vec3::X * 2e9).cast::<Fixed>()).is_err());
}

#[test]
fn a_kinematic_body_jumps_to_a_target_that_no_speed_reaches() {
    fn check<S: Number>(far: f64) {
        let mut world = World::<S>::new();
        let paddle = world.add_body(&Body::kinematic().with_collider(Collider::sphere(0.5).unwrap())).unwrap();
        let target = Vec3::X * S::from_f64(far);
        world.body_mut(paddle).unwrap().move_to(Pose::from_translation(target)).unwrap();
        world.step(S::from_f64(1e-4)).unwrap();
        assert_sound(&world);
        assert_eq!(world.body(paddle).unwrap().position(), target);
    }
    check::<f32>(1e36);
    check::<f64>(1e306);
    check::<Fixed>(1e7);
}
