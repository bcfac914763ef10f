use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::internal::Resolved;
use kinetra_scene::{Body, Keyframe, Scene};

use crate::{arm, assert_close};

#[test]
fn a_scene_attached_to_a_link_keeps_its_references_under_the_prefix() {
    let mut scene = arm();
    scene.attach_to("fore", &arm(), Pose::from_translation([0.5, 0.0, 0.0]), "hand/").unwrap();
    let resolved = Resolved::new(&scene).unwrap();
    assert_eq!(resolved.actuators[3].joint, Some(3));
    assert_eq!((resolved.couplings[1].follower, resolved.couplings[1].leader), (3, Some(2)));
    assert_eq!(resolved.exclusions, [[0, 2], [3, 5]]);
    assert_eq!(resolved.pairs[1].colliders, [2, 3]);
    assert_eq!(resolved.placement(&[0.0; 4]).bodies[5].translation, Vec3::new(1.5, 0.0, 0.0));

    let (own, attached) = (scene.keyframe("bent").unwrap(), scene.keyframe("hand/bent").unwrap());
    assert_eq!((own.qpos, own.ctrl), (vec![0.1, 0.2, 0.0, 0.0], vec![3.0, 4.0, 0.0, 0.0]));
    assert_eq!((attached.qpos, attached.ctrl), (vec![0.0, 0.0, 0.1, 0.2], vec![0.0, 0.0, 3.0, 4.0]));
}

#[test]
fn a_free_bodys_keyframe_moves_with_the_scene() {
    let mut thrown = Scene::new();
    thrown.add_body(Body::dynamic());
    let flight = Keyframe::new("flight").with_qpos([1.0, 0.0, 0.0]).with_qvel([2.0, 0.0, 0.0, 3.0]);
    thrown.add_keyframe(flight).unwrap();
    let mut scene = Scene::new();
    scene.attach(&thrown, Pose::new(Vec3::Z, Quat::from_axis_angle(Vec3::Z, FRAC_PI_2)), "").unwrap();
    let flight = scene.keyframe("flight").unwrap();
    assert_close(&flight.qpos, &[0.0, 1.0, 1.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]);
    assert_close(&flight.qvel, &[0.0, 2.0, 0.0, 3.0, 0.0, 0.0]);
}

#[test]
fn a_clash_of_names_changes_nothing() {
    let mut scene = arm();
    assert!(scene.attach(&arm(), Pose::IDENTITY, "").unwrap_err().to_string().contains("another prefix"));
    assert_eq!(scene.bodies().len(), 3);
}

#[test]
fn options_that_are_lost_give_a_warning() {
    let (mut scene, mut other) = (Scene::new(), arm());
    other.options.timestep = 0.01;
    scene.attach(&other, Pose::IDENTITY, "a/").unwrap();
    assert!(matches!(&scene.warnings[..], [warning] if warning.message.contains("timestep")));
}
