//! Scenes of everyday size.

use std::f64::consts::TAU;

use kinetra_math::{Fixed, Vec3};
use kinetra_samples::Sample;
use kinetra_scene::{Body, Collider, Constraint, Joint, Scene};
use kinetra_world::{Event, Settings};

use crate::support::*;

#[test]
fn a_pyramid_stands() {
    let mut sample = Sample::<Fixed>::pyramid(12, awake()).unwrap();
    let start = positions(&sample, Vec3::ZERO);
    run(&mut sample, 150);
    let settled = positions(&sample, Vec3::ZERO);
    run(&mut sample, 150);
    assert!(farthest_apart(&start, &settled) < 0.02);
    assert!(farthest_apart(&settled, &positions(&sample, Vec3::ZERO)) < 1e-4);
    let on_floor = sample.world.bodies().next().unwrap().contact_wrench().force.z.to_f64();
    assert!((on_floor / (-78.0 * 1000.0 * GRAVITY) - 1.0).abs() < 1e-4, "{on_floor}");
}

#[test]
fn a_pile_settles_and_sleeps_as_high_as_in_floating_point() {
    let mut fixed = Sample::<Fixed>::pile([4, 4, 4], Settings::default()).unwrap();
    let mut floating = Sample::<f64>::pile([4, 4, 4], Settings::default()).unwrap();
    run(&mut fixed, 480);
    run(&mut floating, 480);
    assert!(fixed.world.moved_bodies().is_empty(), "it is still awake");
    // The first four are the bin's walls.
    let [fixed, floating] =
        [positions(&fixed, Vec3::ZERO), positions(&floating, Vec3::ZERO)].map(|it| it[4..].to_vec());
    assert!(fixed.iter().all(|place| place.z > 0.135));
    let height = |places: &[Vec3<f64>]| places.iter().map(|place| place.z).sum::<f64>();
    assert!((height(&fixed) / height(&floating) - 1.0).abs() < 0.08);
}

#[test]
fn a_pendulum_keeps_its_period_for_a_minute() {
    const SPEED: f64 = 0.1;
    let bob = Collider::sphere(0.1).unwrap().with_mass(2.0);
    let mut on_joint = Scene::new();
    on_joint.add_body(Body::link(Joint::hinge(Vec3::Y)).at([0.0, 0.0, 2.0]).with_collider(bob.clone().at(-Vec3::Z)));
    let mut on_constraint = Scene::new();
    let body = on_constraint.add_body(Body::dynamic().at(Vec3::Z).with_collider(bob));
    on_constraint.add_constraint(None, body, Constraint::ball().with_anchors([0.0, 0.0, 2.0], Vec3::Z)).unwrap();

    let inertia = 1.0 + 0.4 * 0.1 * 0.1;
    let amplitude = SPEED * (inertia / GRAVITY).sqrt();
    let period = TAU * (inertia / GRAVITY).sqrt() * (1.0 + amplitude * amplitude / 16.0);
    for (scene, qvel) in [(on_joint, &[-SPEED][..]), (on_constraint, &[SPEED, 0.0, 0.0, 0.0, -SPEED, 0.0])] {
        let mut sample = Sample::<Fixed>::empty(awake()).unwrap();
        let spawn = sample.world.spawn(&scene).unwrap();
        let qvel: Vec<_> = qvel.iter().map(|&rate| Fixed::from_f64(rate)).collect();
        sample.world.spawned_mut(spawn).unwrap().set_qvel(&qvel).unwrap();
        let (mut crossings, mut before) = (Vec::new(), 0.0);
        for _ in 0..3660 {
            run(&mut sample, 1);
            let now = sample.world.bodies().last().unwrap().center_of_mass().x.to_f64();
            if before < 0.0 && now >= 0.0 {
                crossings.push(sample.world.time() - now / (now - before) / 60.0);
            }
            before = now;
        }
        assert_eq!(crossings.len(), 30);
        for pair in crossings.windows(2) {
            assert!((pair[1] - pair[0] - period).abs() < 5e-4, "{} s, not {period}", pair[1] - pair[0]);
        }
    }
}

#[test]
fn every_feature_follows_floating_point_near_the_origin_and_far_from_it() {
    for (name, _) in Sample::<f64>::features() {
        for origin in [Vec3::ZERO, Vec3::new(1e6, -1e6, 0.0)] {
            let mut floating = Sample::<f64>::feature(name, Vec3::ZERO, Settings::default()).unwrap();
            let mut fixed = Sample::<Fixed>::feature(name, origin, Settings::default()).unwrap();
            for _ in 0..60 {
                run(&mut floating, 1);
                run(&mut fixed, 1);
                for (expected, found) in floating.readings.iter().zip(&fixed.readings) {
                    assert!(
                        (found.to_f64() - expected).abs() < 0.02 * (1.0 + expected.abs()),
                        "{name}: {found}, {expected}"
                    );
                }
            }
            let (expected, found) = (positions(&floating, Vec3::ZERO), positions(&fixed, origin));
            let mut errors: Vec<_> = expected.iter().zip(&found).map(|(&a, &b)| (a - b).length()).collect();
            errors.sort_by(f64::total_cmp);
            // Bodies that tumble off each other magnify the least difference, so there the typical one counts.
            let is_chaotic = ["pile", "shapes", "bullets"].contains(&name);
            // A scene of deformables alone has no bodies, and is compared by its readings.
            assert!(!errors.is_empty() || !floating.readings.is_empty(), "{name}");
            let Some(&error) = (if is_chaotic { errors.get(errors.len() / 2) } else { errors.last() }) else {
                continue;
            };
            assert!(error < if is_chaotic { 0.02 } else { 0.005 }, "{name} at {origin:?} is off by {error} m");
        }
    }
}

#[test]
fn no_bullet_passes_its_wall() {
    let mut sample = Sample::<Fixed>::feature("bullets", Vec3::ZERO, Settings::default()).unwrap();
    run(&mut sample, 10);
    let places = positions(&sample, Vec3::ZERO);
    assert!(places[1..4].iter().all(|bullet| bullet.x < 0.0) && places[5].x < places[4].x, "{places:?}");
    assert!((places[7] - Vec3::new(5.0, -4.1, 0.05)).length() > 1.0, "the blade missed");
}

#[test]
fn a_second_of_everything_raises_every_kind_of_event() {
    let mut sample = Sample::<Fixed>::everything(Settings::default()).unwrap();
    let events = run(&mut sample, 60);
    let kinds: std::collections::HashSet<_> = events.iter().map(std::mem::discriminant).collect();
    assert!(!events.iter().any(|event| matches!(event, Event::Frozen(_))) && kinds.len() >= 8, "{kinds:?}");
    assert!(sample.world.moved_bodies().len() > 100, "too few are awake for threads to be used");
}
