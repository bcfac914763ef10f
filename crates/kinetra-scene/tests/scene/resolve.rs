use std::f64::consts::FRAC_PI_2;

use kinetra_dynamics::{Context, State};
use kinetra_math::{Quat, Vec3};
use kinetra_scene::internal::Resolved;
use kinetra_scene::{Body, Collider, Joint, Scene};

use crate::{arm, assert_close};

#[test]
fn coordinates_count_depth_first_whatever_the_order_of_adding() {
    let mut scene = Scene::new();
    let first = scene.add_body(Body::dynamic().named("first"));
    scene.add_body(Body::link(Joint::slide(Vec3::X).with_reference(0.5)).named("second"));
    let left = scene.add_child(first, Body::link(Joint::ball()).named("left")).unwrap();
    scene.add_child(first, Body::link(Joint::hinge(Vec3::X).with_initial_position(0.25)).named("right")).unwrap();
    scene.add_child(left, Body::fixed().named("welded")).unwrap();

    let resolved = Resolved::new(&scene).unwrap();
    let bodies: Vec<_> = resolved.bodies.iter().map(|it| (it.body.name.as_str(), it.parent, it.weld_root)).collect();
    let expected =
        [("first", None, 0), ("left", Some(0), 1), ("welded", Some(1), 1), ("right", Some(0), 3), ("second", None, 4)];
    assert_eq!(bodies, expected);
    let indices: Vec<_> = resolved.joints.iter().map(|joint| (joint.qpos_index, joint.qvel_index)).collect();
    assert_eq!(indices, [(0, 0), (7, 6), (11, 9), (12, 10)]);
    assert_eq!(resolved.initial.qpos[7..], [1.0, 0.0, 0.0, 0.0, 0.25, 0.5]);
    assert_eq!((resolved.trees[1].qpos.clone(), resolved.trees[1].qvel.clone()), (12..13, 10..11));
}

#[test]
fn references_become_indices() {
    let scene = arm();
    let resolved = Resolved::new(&scene).unwrap();
    assert_eq!(resolved.actuators.iter().map(|it| it.joint).collect::<Vec<_>>(), [Some(0), Some(1)]);
    assert_eq!((resolved.couplings[0].follower, resolved.couplings[0].leader), (1, Some(0)));
    assert_eq!(resolved.exclusions, [[0, 2]]);
    assert_eq!(resolved.pairs[0].colliders, [0, 1]);
}

#[test]
fn a_body_weighs_what_its_colliders_do_but_for_triggers() {
    let cube = Collider::cuboid([0.5; 3]).unwrap();
    let body = Body::dynamic()
        .with_collider(cube.clone().with_density(6.0))
        .with_collider(cube.clone().with_mass(6.0).at([2.0, 0.0, 0.0]))
        .with_collider(cube.with_trigger(true));
    let (_, mass) = kinetra_scene::internal::check_body(&body).unwrap();
    assert_close(&[mass.mass, mass.center.x, mass.inertia.xx, mass.inertia.yy], &[12.0, 1.0, 2.0, 14.0]);
}

#[test]
fn a_free_bodys_spin_starts_in_its_own_axes() {
    let mut scene = Scene::new();
    let turned = Body::dynamic().with_rotation(Quat::from_axis_angle(Vec3::Z, FRAC_PI_2));
    scene.add_body(turned.with_linear_velocity(Vec3::X).with_angular_velocity(Vec3::Y));
    assert_close(&scene.initial_state().unwrap().qvel, &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn a_chain_of_fifty_thousand_links_needs_no_deep_stack() {
    let mut scene = Scene::new();
    let mut last = scene.add_body(Body::fixed());
    for index in 0..50_000 {
        last = scene.add_child(last, Body::link(Joint::hinge(Vec3::X)).named(index.to_string())).unwrap();
    }
    assert_eq!(scene.clone().initial_state().unwrap().qpos.len(), 50_000);
}

#[test]
fn placement_agrees_with_the_dynamics_model() {
    let mut scene = arm();
    let joints = &mut scene.body_mut("fore").unwrap().joints;
    joints.push(Joint::slide([1.0, 2.0, 3.0]).with_reference(0.1));
    joints.push(Joint::ball().with_anchor([0.1, 0.2, 0.3]));
    let qpos = [0.3, -0.7, 0.4, 0.5, 0.5, -0.5, 0.5];
    let fore = Resolved::new(&scene).unwrap().placement(&qpos).bodies[2];

    let model = scene.to_model::<f64>().unwrap();
    let (mut context, state) = (Context::new(&model), State::new(qpos, [0.0; 6]));
    let tip = context.kinematics(&state).unwrap().pose(model.find_frame("tip").unwrap()).unwrap();
    assert_close(&tip.translation.to_array(), &(fore * Vec3::new(0.5, 0.0, 0.0)).to_array());
}

#[test]
fn one_tree_makes_a_model_of_its_own() {
    let mut scene = Scene::new();
    scene.add_body(Body::dynamic());
    scene.attach(&arm(), Default::default(), "").unwrap();
    let model = scene.tree_to_model::<f64>(scene.body_id("fore").unwrap()).unwrap();
    let mut torques = [0.0; 2];
    Context::new(&model).inverse_dynamics(&model.reference_state(), &[0.0; 2], &mut torques).unwrap();
    assert_close(&torques, &[-9.81 * 3.0, -9.81]);
}
