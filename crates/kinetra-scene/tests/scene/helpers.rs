use kinetra_scene::{Body, Collider, Keyframe, Scene};

use crate::{arm, assert_close};

#[test]
fn free_bodies_are_raised_out_of_the_floor_together() {
    let mut scene = Scene::new();
    let ball = Body::dynamic().with_collider(Collider::sphere(0.25).unwrap());
    scene.add_body(ball.clone());
    let upper = scene.add_body(ball.at([0.0, 0.0, 0.5]));
    scene.add_keyframe(Keyframe::new("deep").with_qpos([0.0, 0.0, -1.0])).unwrap();
    let floor = scene.add_floor().unwrap();
    let height = |id| scene.get(id).unwrap().pose.translation.z;
    assert_close(&[height(floor), height(upper), scene.keyframe("deep").unwrap().qpos[2]], &[0.0, 0.751, 0.251]);
}

#[test]
fn the_floor_goes_under_a_fixed_robot() {
    let mut scene = arm();
    let floor = scene.add_floor().unwrap();
    assert_close(&[scene.get(floor).unwrap().pose.translation.z], &[-0.051]);
}

#[test]
fn holding_drives_carry_the_arm_within_the_old_limits() {
    let mut scene = arm();
    *scene.actuator_mut("elbow").unwrap() = scene.actuators()[1].clone().with_gear(50.0).with_control_range(-1.0, 2.0);
    scene.add_holding_drives().unwrap();
    // The elbow gives by 5 mrad under gravity's torque of g. The shoulder, under 3 g, would be slower than 50 rad/s
    // on its inertia of 2.504 kg·m², so that frequency rules.
    for (drive, stiffness) in scene.actuators().iter().zip([2.504 * 50.0 * 50.0, 9.81 / 0.005]) {
        assert_close(&[drive.gain / stiffness, drive.bias[1]], &[1.0, -drive.gain]);
    }
    assert_eq!(scene.actuator("elbow").unwrap().force_range, Some([-50.0, 100.0]));
    assert_eq!(scene.keyframe("bent").unwrap().ctrl, [0.1, 0.2]);
}

#[test]
fn a_passive_tree_is_held_but_for_its_followers() {
    let mut scene = arm();
    scene.retain_actuators(|_| false);
    scene.joint_mut("shoulder").unwrap().initial_position = Some(0.4);
    scene.add_holding_drives().unwrap();
    assert_eq!(scene.actuators()[0].joint(), Some("shoulder"));
    assert_eq!(scene.initial_state().unwrap().ctrl, [0.4]);
}

#[test]
fn a_limit_too_low_for_gravity_is_widened_with_a_warning() {
    let mut scene = arm();
    scene.actuator_mut("elbow").unwrap().force_range = Some([-2.0, 2.0]);
    scene.add_holding_drives().unwrap();
    assert_close(&scene.actuator("elbow").unwrap().force_range.unwrap(), &[-1.25 * 9.81, 2.0]);
    assert!(matches!(&scene.warnings[..], [warning] if warning.message.contains("\"elbow\"")));
}
