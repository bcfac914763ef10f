//! `data/features.xml` against what MuJoCo makes of it.

use kinetra_formats::{LoadOptions, load};
use kinetra_math::{Mat3, Pose};
use kinetra_scene::Scene;
use kinetra_scene::internal::{Resolved, ResolvedBody};

use crate::{assert_within, bounds};

/// MuJoCo keeps meshes in single precision, and its principal axes are of about that accuracy.
const SINGLE: f64 = 1e-6;

fn scene() -> Scene {
    load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/data/features.xml"), &LoadOptions::default()).unwrap()
}

/// Compares each line of one kind, to within `tolerance` times the larger of its largest number and `least_scale`.
#[track_caller]
fn compare(kind: &str, tolerance: f64, least_scale: f64, ours: impl Fn(&str) -> Vec<f64>) {
    let lines = include_str!("data/features.txt").lines().map(|line| line.split(' ').collect::<Vec<_>>());
    let lines: Vec<_> = lines.filter(|words| words[0] == kind).collect();
    assert!(!lines.is_empty());
    for words in lines {
        let expected: Vec<f64> = words[2..].iter().map(|word| word.parse().unwrap()).collect();
        let scale = expected.iter().fold(least_scale, |scale, number| scale.max(number.abs()));
        println!("{kind} {}", words[1]);
        assert_within(&ours(words[1]), &expected, tolerance * scale);
    }
}

fn rows(matrix: Mat3<f64>) -> Vec<f64> {
    let Mat3 { x, y, z } = matrix.transpose();
    [x.to_array(), y.to_array(), z.to_array()].concat()
}

fn numbers(pose: Pose<f64>) -> Vec<f64> {
    [pose.translation.to_array().to_vec(), rows(pose.rotation.to_matrix())].concat()
}

fn index(bodies: &[ResolvedBody], name: &str) -> usize {
    bodies.iter().position(|it| it.body.name == name).unwrap()
}

#[test]
fn body_and_site_poses_match() {
    let scene = scene();
    let resolved = Resolved::new(&scene).unwrap();
    for (kind, state) in [("rest", resolved.initial.clone()), ("moved", scene.keyframe("moved").unwrap())] {
        let poses = resolved.placement(&state.qpos).bodies;
        compare(kind, 1e-13, 1.0, |name| numbers(poses[index(&resolved.bodies, name)]));
    }
    compare("site", 1e-13, 1.0, |name| numbers(scene.site(name).unwrap().pose));
}

#[test]
fn masses_match() {
    let scene = scene();
    let bodies = Resolved::new(&scene).unwrap().bodies;
    let mass = |name: &str| bodies[index(&bodies, name)].mass_properties;
    compare("mass", SINGLE, 0.0, |name| vec![mass(name).mass]);
    compare("center", SINGLE, 0.1, |name| mass(name).center.to_array().to_vec());
    // MuJoCo's hollow ellipsoid is a finite difference, with a step of 1e-6 m on radii of 0.05 m.
    compare("inertia", 2e-5, 0.0, |name| rows(mass(name).inertia.to_matrix()));
}

#[test]
fn shapes_match() {
    let scene = scene();
    let resolved = Resolved::new(&scene).unwrap();
    let poses = resolved.placement(&resolved.initial.qpos).bodies;
    compare("bounds", SINGLE, 1.0, |name| {
        let found = resolved.colliders.iter().find(|it| it.collider.name == name).unwrap();
        bounds(found.collider, poses[found.body])
    });
    compare("heights", SINGLE, 1.0, |name| crate::meshes::heights(scene.collider(name).unwrap()));
}

#[test]
fn joints_and_actuators_match() {
    let scene = scene();
    compare("joint", SINGLE, 0.0, |name| {
        let joint = scene.joint(name).unwrap();
        [[joint.stiffness, joint.damping], joint.range.unwrap_or_default()].concat()
    });
    compare("actuator", SINGLE, 0.0, |name| {
        let it = scene.actuator(name).unwrap();
        let ranges = [it.control_range, it.force_range].map(Option::unwrap_or_default);
        [&[it.gear, it.gain][..], &it.bias, ranges.as_flattened()].concat()
    });
}

#[test]
fn loop_closures_match() {
    let scene = scene();
    compare("equality", 1e-13, 1.0, |name| {
        let [a, b] = scene.constraint(name).unwrap().frames;
        let turn = if name == "connect" { Vec::new() } else { rows((a.rotation * b.rotation.inverse()).to_matrix()) };
        [&a.translation.to_array()[..], &b.translation.to_array(), &turn].concat()
    });
}
