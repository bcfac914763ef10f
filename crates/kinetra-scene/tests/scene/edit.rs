use kinetra_math::Vec3;
use kinetra_scene::{Body, Joint, SceneError};

use crate::arm;

#[test]
fn keyframes_follow_a_body_added_in_the_middle() {
    let mut scene = arm();
    scene.add_body(Body::link(Joint::slide(Vec3::X)));
    scene.add_keyframe(scene.initial_state().unwrap().with_qpos([1.0, 2.0, 3.0])).unwrap();
    scene.add_child(scene.body_id("upper").unwrap(), Body::link(Joint::slide(Vec3::X).with_reference(9.0))).unwrap();
    let positions: Vec<_> = scene.keyframes().unwrap().into_iter().map(|keyframe| keyframe.qpos).collect();
    assert_eq!(positions, [[0.1, 0.2, 9.0, 0.0], [1.0, 2.0, 9.0, 3.0]]);
}

#[test]
fn removing_a_joint_removes_what_used_it() {
    let mut scene = arm();
    scene.remove_joint("shoulder").unwrap();
    let bent = scene.keyframe("bent").unwrap();
    assert_eq!((bent.qpos, bent.ctrl), (vec![0.2], vec![4.0]));
    assert!(scene.couplings.is_empty());
}

#[test]
fn removing_a_body_removes_its_subtree_and_what_used_it() {
    let mut scene = arm();
    let fore = scene.body_id("fore").unwrap();
    scene.remove_body(scene.body_id("upper").unwrap()).unwrap();
    scene.validate().unwrap();
    assert_eq!((scene.bodies().len(), scene.actuators().len(), scene.pairs.len()), (1, 0, 0));
    assert_eq!(scene.add_child(fore, Body::fixed()), Err(SceneError::UnknownBody));
    assert!(scene.keyframe("bent").unwrap().qpos.is_empty());
}

#[test]
fn removing_a_collider_removes_its_pairs() {
    let mut scene = arm();
    scene.remove_collider("fore").unwrap();
    assert!(scene.pairs.is_empty() && scene.body("fore").unwrap().colliders.is_empty());
}

#[test]
fn a_keyframe_is_never_applied_to_joints_that_were_swapped_under_it() {
    let mut scene = arm();
    scene.body_mut("fore").unwrap().joints.insert(0, Joint::ball());
    assert!(scene.keyframe("bent").unwrap_err().to_string().contains(r#"joints of body "fore" have changed"#));
}
