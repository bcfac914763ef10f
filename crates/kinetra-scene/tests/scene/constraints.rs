use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::internal::{Bound, Resolved, check_constraint, constraint_coordinates};
use kinetra_scene::{Body, Collider, Constraint, ConstraintAxis, Motor, Scene, SceneError};

use crate::{arm, assert_close};

/// One letter for each coordinate: free, locked, ranged or motor.
fn pattern(constraint: Constraint) -> String {
    let letters = constraint_coordinates(&constraint).all.map(|it| match (it.bound, it.motor) {
        (Bound::Locked(_), _) => 'L',
        (Bound::Limited(_), _) => 'R',
        (Bound::Free, Some(_)) => 'M',
        (Bound::Free, None) => '.',
    });
    letters.iter().collect()
}

#[test]
fn each_kind_holds_its_own_coordinates() {
    let motor = Motor::velocity(1.0, 2.0);
    for (constraint, expected) in [
        (Constraint::fixed(), "LLL......LLL"),
        (Constraint::ball().with_cone(0.5).with_twist(-1.0, 1.0), "LLL..R.R...."),
        (Constraint::ball().with_orientation_motor(Quat::IDENTITY, motor), "LLL......MMM"),
        (Constraint::hinge().with_range(-10.0, 10.0), "LLLLLR......"),
        (Constraint::slider().with_motor(motor), "LLM......LLL"),
        (Constraint::distance(1.0), "......L....."),
        (Constraint::rope(1.0), "......R....."),
        (Constraint::spring(1.0, 2.0, 3.0), "......M....."),
        (Constraint::gear(-2.0), "........L..."),
        (Constraint::six_axis().with_locked_axis(ConstraintAxis::Y, 0.2), ".L.........."),
        (Constraint::slider().with_free_axis(ConstraintAxis::Twist), "LL.LL......."),
        (Constraint::fixed().with_cone(0.3), "LLL..L.R...."),
    ] {
        assert_eq!(pattern(constraint), expected);
    }
}

#[test]
fn bad_values_are_named() {
    for (constraint, words) in [
        (Constraint::distance(-1.0), "length is -1"),
        (Constraint::hinge().with_range(1.0, -1.0), "lower end first"),
        (Constraint::hinge().with_axes(Vec3::X, Vec3::ZERO), "axis or quaternion is zero"),
        (Constraint::spring(1.0, f64::NAN, 0.0), "stiffness is NaN"),
        (Constraint::ball().with_range(0.0, 1.0), "no main axis"),
        (Constraint::fixed().with_break_force(-1.0), "breaking force"),
    ] {
        let message = check_constraint(&constraint).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

fn tethered_arm() -> Scene {
    let mut scene = arm();
    let rope = Constraint::rope(2.0).named("tether").with_anchors([1.0, 0.0, 0.0], [0.5, 0.0, 0.0]);
    scene.add_constraint(None, scene.body_id("fore").unwrap(), rope).unwrap();
    scene
}

#[test]
fn a_constraint_needs_two_live_bodies_and_goes_with_either() {
    let mut scene = tethered_arm();
    let upper = scene.body_id("upper").unwrap();
    assert!(scene.add_constraint(upper, upper, Constraint::ball()).is_err());
    scene.remove_body(upper).unwrap();
    assert_eq!(scene.constraints().len(), 0);
    assert_eq!(scene.add_constraint(None, upper, Constraint::ball()), Err(SceneError::UnknownBody));
}

#[test]
fn attaching_carries_the_world_end_along() {
    let mut scene = tethered_arm();
    scene.attach_to("fore", &tethered_arm(), Pose::from_translation([0.0, 0.0, 3.0]), "second/").unwrap();
    let resolved = Resolved::new(&scene).unwrap();
    let attached = &resolved.constraints[1];
    assert_eq!((attached.constraint.name.as_str(), attached.bodies), ("second/tether", [Some(2), Some(5)]));
    assert_close(&attached.frames.map(|it| it.translation.to_array()).concat(), &[1.0, 0.0, 3.0, 0.5, 0.0, 0.0]);
}

#[test]
fn a_body_that_the_floor_raises_keeps_its_anchor() {
    let mut scene = Scene::new();
    let ball = scene.add_body(Body::dynamic().with_collider(Collider::sphere(0.25).unwrap()));
    scene.add_constraint(ball, None, Constraint::ball().named("pin")).unwrap();
    scene.add_floor().unwrap();
    assert_eq!(scene.constraint("pin").unwrap().frames[1], scene.get(ball).unwrap().pose);
}
