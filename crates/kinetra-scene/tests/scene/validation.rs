use kinetra_math::{MassProperties, Quat, Vec3};
use kinetra_scene::{Actuator, Body, Collider, Exclusion, Joint, Keyframe, Scene, SceneError};

use crate::arm;

#[track_caller]
fn assert_refused(edit: impl FnOnce(&mut Scene) -> Result<(), SceneError>, expected: &str) {
    let mut scene = arm();
    let message = edit(&mut scene).and_then(|()| scene.validate()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn bad_numbers_are_refused_by_the_items_name() {
    let negative = Some(MassProperties { mass: -0.3, ..MassProperties::ZERO });
    assert_refused(|s| s.body_mut("fore").map(|it| it.mass_properties = negative), r#"body "fore": its mass is -0.3"#);
    assert_refused(|s| s.body_mut("fore").map(|it| it.pose.translation.y = f64::NAN), "its position holds NaN");
    assert_refused(|s| s.site_mut("tip").map(|it| it.pose.rotation = Quat::from([0.0; 4])), r#"site "tip""#);
    assert_refused(|s| s.joint_mut("elbow").map(|it| it.axis = Vec3::ZERO), r#"joint "elbow" of body "fore""#);
    assert_refused(|s| s.joint_mut("elbow").map(|it| it.range = Some([1.0, -1.0])), "lower end first");
    assert_refused(|s| s.collider_mut("fore").map(|it| it.material.friction = -1.0), "friction is -1");
    assert_refused(|s| s.actuator_mut("elbow").map(|it| it.gain = f64::INFINITY), r#"actuator "elbow""#);
    assert_refused(|s| s.add_keyframe(Keyframe::new("long").with_qpos([0.0; 3])), "qpos has 3 numbers");
    assert_refused(|s| s.add_keyframe(Keyframe::new("odd").with_qvel([f64::NAN])), r#"keyframe "odd""#);
}

#[test]
fn dangling_and_repeated_names_are_refused() {
    let mut scene = arm();
    scene.add_actuator(Actuator::torque("wrist"));
    assert!(scene.validate().unwrap_err().to_string().contains(r#"actuator 2: the scene has no joint named "wrist""#));
    assert_refused(|s| s.body_mut("fore").map(|it| it.name = "upper".into()), r#"one body is named "upper""#);
    assert_refused(|s| s.body_mut("hand").map(drop), r#"no body named "hand""#);
    let mut scene = arm();
    scene.exclusions.push(Exclusion::new("base", ""));
    assert!(scene.validate().unwrap_err().to_string().starts_with("exclusion 1"));
}

#[test]
fn impossible_structures_are_refused() {
    let add = |body: Body| move |s: &mut Scene| s.add_child(s.body_id("fore")?, body).map(drop);
    assert_refused(add(Body::dynamic()), "body 3: it has a free joint and a parent");
    assert_refused(add(Body::kinematic()), "kinematic and has a parent");
    assert_refused(add(Body::fixed().with_collider(Collider::plane())), "collider 0 of body 3: a plane");
    assert_refused(add(Body::fixed().with_linear_velocity(Vec3::X)), "has a velocity");
    assert_refused(add(Body::link(Joint::ball().with_range(0.1, 1.0))), "cone");
    assert_refused(|s| s.body_mut("fore").map(|it| it.joints[0] = Joint::ball().named("elbow")), "several freedoms");
}
