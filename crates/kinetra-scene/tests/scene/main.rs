//! Tests of building, checking, editing and joining scenes.

mod attach;
mod constraints;
mod deformables;
mod edit;
mod filling;
mod helpers;
mod resolve;
mod sensors;
mod tendons;
mod validation;

use kinetra_math::Vec3;
use kinetra_scene::{Actuator, Body, Collider, ContactPair, Coupling, Exclusion, Joint, Keyframe, Scene, Site};

/// A fixed base, two level links along x, and one of everything that refers to them.
fn arm() -> Scene {
    let link = |name: &str, joint: &str| {
        let ball = Collider::sphere(0.05).unwrap().named(name).at([0.5, 0.0, 0.0]).with_mass(2.0);
        Body::link(Joint::hinge(Vec3::Y).named(joint)).named(name).with_collider(ball)
    };
    let mut scene = Scene::new();
    let base = scene.add_body(Body::fixed().named("base"));
    let upper = scene.add_child(base, link("upper", "shoulder")).unwrap();
    let fore = link("fore", "elbow").at([0.5, 0.0, 0.0]).with_site(Site::new("tip").at([0.5, 0.0, 0.0]));
    scene.add_child(upper, fore).unwrap();
    scene.add_actuator(Actuator::torque("shoulder").named("shoulder"));
    scene.add_actuator(Actuator::torque("elbow").named("elbow"));
    scene.couplings.push(Coupling::linear("elbow", "shoulder", -1.0, 0.0));
    scene.exclusions.push(Exclusion::new("fore", "base"));
    scene.pairs.push(ContactPair::new("upper", "fore", Default::default()));
    scene.add_keyframe(Keyframe::new("bent").with_qpos([0.1, 0.2]).with_ctrl([3.0, 4.0])).unwrap();
    scene
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64]) {
    let close = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(close, "{actual:?} is not {expected:?}");
}
