//! What fixed point cannot simulate is refused or reported.

use kinetra_collision::Shape;
use kinetra_math::{Fixed, Pose, Vec3};
use kinetra_samples::Sample;
use kinetra_scene::{Body, Collider, Joint, Scene};
use kinetra_world::{BodyKind, Event, World};

use crate::support::*;

fn ball(radius: f64, mass: f64) -> Collider {
    Collider::sphere(radius).unwrap().with_mass(mass)
}

#[test]
fn a_description_out_of_range_is_refused_by_name() {
    let (mass, moment) = ("the mass must be from 1e-6 to 1e7 kg", "moment of inertia must be from 4e-9 to 1e8");
    let cases = [
        (Body::dynamic().with_collider(ball(1.0, 2e7)), mass),
        (Body::dynamic().with_collider(ball(1.0, 1e12)), mass),
        (Body::dynamic().with_collider(ball(1.0, 1e-7)), mass),
        (Body::link(Joint::hinge(Vec3::X)).with_collider(ball(1.0, 2e7)), mass),
        (Body::dynamic().with_collider(ball(100.0, 1e6)), moment),
        (Body::dynamic().with_collider(ball(1e-3, 1e-5)), moment),
        (Body::fixed().at([2e8, 0.0, 0.0]), "the pose must be within 1e8 m"),
        (Body::fixed().at([0.0, -5e9, 0.0]), "the pose must be"),
        (Body::dynamic().with_collider(ball(1.0, 1.0)).with_linear_velocity([3e9, 0.0, 0.0]), "velocity must be"),
    ];
    for (body, complaint) in cases {
        let mut scene = Scene::new();
        scene.add_body(body.named("rock"));
        let error = World::<Fixed>::new().spawn(&scene).unwrap_err().to_string();
        assert!(error.contains("\"rock\"") && error.contains(complaint), "{error}");
        assert!(World::<f64>::new().spawn(&scene).is_ok());
    }
}

#[test]
fn a_joint_that_carries_too_much_inertia_is_refused_by_name() {
    let mut crane = Scene::new();
    let boom = crane.add_body(Body::link(Joint::hinge(Vec3::Z)).named("boom").with_collider(ball(1.0, 1.0)));
    crane
        .add_child(boom, Body::link(Joint::slide(Vec3::X)).at([100.0, 0.0, 0.0]).with_collider(ball(1.0, 1e6)))
        .unwrap();
    let error = World::<Fixed>::new().spawn(&crane).unwrap_err().to_string();
    assert!(error.contains("\"boom\"") && error.contains("inertia about its joint"), "{error}");
}

#[test]
fn an_edit_out_of_range_is_refused_and_changes_nothing() {
    let mut world = World::<Fixed>::new();
    let body = world.add_body(&Body::dynamic().with_collider(ball(1.0, 4e6))).unwrap();
    let collider = world.add_collider(body, &ball(1.0, 4e6)).unwrap();
    let mut mass = world.body(body).unwrap().mass_properties();
    let (before, larger) = (mass, Shape::sphere(Fixed::from(2)).unwrap());
    mass.mass *= Fixed::from(2);
    let errors = [
        world.add_collider(body, &ball(1.0, 4e6)).map(drop),
        world.collider_mut(collider).unwrap().set_shape(larger),
        world.collider_mut(collider).unwrap().set_local_pose(Pose::from_translation(Vec3::X * Fixed::from(50))),
        world.body_mut(body).unwrap().set_mass_properties(mass),
        world.body_mut(body).unwrap().set_position(Vec3::X * Fixed::MAX),
    ];
    assert!(
        errors.iter().all(|it| it.as_ref().is_err_and(|error| error.to_string().contains("in fixed point"))),
        "{errors:?}"
    );
    let body = world.body(body).unwrap();
    assert!(body.mass_properties() == before && body.colliders().count() == 2 && body.position() == Vec3::ZERO);
}

#[test]
fn scenery_may_be_of_any_mass_but_cannot_then_move() {
    let mut world = World::<Fixed>::new();
    let ground = world.add_body(&Body::fixed().with_collider(ball(1.0, 1.0))).unwrap();
    let slab = world.add_collider(ground, &Collider::cuboid([5000.0, 5000.0, 10.0]).unwrap()).unwrap();
    world.collider_mut(slab).unwrap().set_shape(Shape::cuboid([Fixed::from(9000); 3]).unwrap()).unwrap();
    assert!(world.body_mut(ground).unwrap().set_kind(BodyKind::Dynamic).is_err());
}

#[test]
fn a_body_that_leaves_the_range_is_frozen_where_it_was() {
    let pebble = |place: [f64; 3]| Body::dynamic().at(place).with_collider(ball(0.01, 1e-3));
    let mut slider = Scene::new();
    slider.add_body(Body::link(Joint::slide(Vec3::X)).at([0.0, 9.0, 1.0]).with_collider(ball(0.01, 1e-3)));
    let mut sample = Sample::<Fixed>::empty(awake()).unwrap();
    let world = &mut sample.world;
    let bystander = world.add_body(&pebble([0.0, 5.0, 1.0])).unwrap();
    let leaving = world.add_body(&pebble([1e8 - 1.0, 0.0, 1.0]).with_linear_velocity([100.0, 0.0, 0.0])).unwrap();
    let pushed = world.add_body(&pebble([0.0, 0.0, 1.0])).unwrap();
    world.spawn(&slider).unwrap();
    let link = world.bodies().last().unwrap().handle();
    // The acceleration saturates, but the speed that follows from it would be finite.
    for body in [pushed, link] {
        world.body_mut(body).unwrap().apply_force(Vec3::X * Fixed::from(1_000_000_000)).unwrap();
    }
    let before = [leaving, pushed, link].map(|body| position(&sample, body));
    assert_eq!(sample.step().unwrap().frozen, 3);
    assert!([leaving, pushed, link].iter().all(|&body| sample.world.events().contains(&Event::Frozen(body))));
    assert_eq!([leaving, pushed, link].map(|body| position(&sample, body)), before);
    run(&mut sample, 60);
    assert!((position(&sample, bystander).z - 0.01).abs() < 1e-3);
}
