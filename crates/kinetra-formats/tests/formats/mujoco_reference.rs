//! The models in `data` against what MuJoCo makes of them.

use kinetra_formats::{LoadOptions, load};
use kinetra_math::{Mat3, Pose};
use kinetra_scene::internal::{Resolved, ResolvedBody};
use kinetra_scene::{Elements, Scene};

use crate::{assert_within, bounds};

/// MuJoCo keeps meshes in single precision, and its principal axes are of about that accuracy.
const SINGLE: f64 = 1e-6;

const MODELS: [&str; 2] = ["features", "assembly"];

fn data(file: &str) -> String {
    format!("{}/tests/formats/data/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn scene(model: &str) -> Scene {
    load(data(&format!("{model}.xml")), &LoadOptions::default()).unwrap()
}

/// Compares each line of one kind, to within `tolerance` times the larger of its largest number and `least_scale`.
#[track_caller]
fn compare(model: &str, kind: &str, tolerance: f64, least_scale: f64, ours: impl Fn(&str) -> Vec<f64>) {
    let text = std::fs::read_to_string(data(&format!("{model}.txt"))).unwrap();
    let lines = text.lines().map(|line| line.split(' ').collect::<Vec<_>>());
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
    // An aligned body takes its pose from principal axes.
    for (model, tolerance) in MODELS.into_iter().zip([1e-13, SINGLE]) {
        let scene = scene(model);
        let resolved = Resolved::new(&scene).unwrap();
        for (kind, state) in [("rest", resolved.initial.clone()), ("moved", scene.keyframe("moved").unwrap())] {
            let poses = resolved.placement(&state.qpos).bodies;
            compare(model, kind, tolerance, 1.0, |name| numbers(poses[index(&resolved.bodies, name)]));
        }
        compare(model, "site", tolerance, 1.0, |name| numbers(scene.site(name).unwrap().pose));
    }
}

#[test]
fn masses_match() {
    for model in MODELS {
        let scene = scene(model);
        let bodies = Resolved::new(&scene).unwrap().bodies;
        let mass = |name: &str| bodies[index(&bodies, name)].mass_properties;
        compare(model, "mass", SINGLE, 0.0, |name| vec![mass(name).mass]);
        compare(model, "center", SINGLE, 0.1, |name| mass(name).center.to_array().to_vec());
        // MuJoCo's hollow ellipsoid is a finite difference, with a step of 1e-6 m on radii of 0.05 m.
        compare(model, "inertia", 2e-5, 0.0, |name| rows(mass(name).inertia.to_matrix()));
    }
}

#[test]
fn shapes_match() {
    for model in MODELS {
        let scene = scene(model);
        let resolved = Resolved::new(&scene).unwrap();
        let poses = resolved.placement(&resolved.initial.qpos).bodies;
        compare(model, "bounds", SINGLE, 1.0, |name| {
            let found = resolved.colliders.iter().find(|it| it.collider.name == name).unwrap();
            bounds(found.collider, poses[found.body])
        });
    }
    let scene = scene("features");
    compare("features", "heights", SINGLE, 1.0, |name| crate::meshes::heights(scene.collider(name).unwrap()));
}

#[test]
fn joints_and_actuators_match() {
    for model in MODELS {
        let scene = scene(model);
        compare(model, "joint", SINGLE, 0.0, |name| {
            let joint = scene.joint(name).unwrap();
            [[joint.stiffness, joint.damping], joint.range.unwrap_or_default()].concat()
        });
        compare(model, "actuator", SINGLE, 0.0, |name| {
            let it = scene.actuator(name).unwrap();
            let ranges = [it.control_range, it.force_range].map(Option::unwrap_or_default);
            [&[it.gear, it.gain][..], &it.bias, ranges.as_flattened()].concat()
        });
    }
}

#[test]
fn loop_closures_match() {
    let model = "features";
    let scene = scene(model);
    compare(model, "equality", 1e-13, 1.0, |name| {
        let [a, b] = scene.constraint(name).unwrap().frames;
        let turn = if name == "connect" { Vec::new() } else { rows((a.rotation * b.rotation.inverse()).to_matrix()) };
        [&a.translation.to_array()[..], &b.translation.to_array(), &turn].concat()
    });
}

#[test]
fn copies_have_the_same_order_and_keyframes() {
    let scene = scene("assembly");
    let resolved = Resolved::new(&scene).unwrap();
    let joint = |name: &str| resolved.joints.iter().position(|it| it.joint.name == name).unwrap() as f64;
    compare("assembly", "joint_number", 0.0, 1.0, |name| vec![joint(name)]);
    compare("assembly", "actuator_number", 0.0, 1.0, |name| {
        vec![scene.actuator_index(name).unwrap() as f64, joint(scene.actuator(name).unwrap().joint().unwrap())]
    });
    compare("assembly", "key", SINGLE, 1.0, |name| {
        scene.keyframe(name).map(|key| [key.qpos, key.ctrl].concat()).unwrap()
    });
    assert_eq!(scene.keyframe("frame/bent").unwrap().qpos[..9], [0.0, 0.0, 0.0, 0.1, 0.2, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(crate::warnings(&scene), [""; 0]);
}

#[test]
fn flexes_have_the_vertices_elements_masses_and_pins() {
    let scene = scene("flexes");
    assert_eq!(scene.warnings, []);
    let flex = |name: &str| scene.deformable(name).unwrap();
    compare("flexes", "vertices", SINGLE, 1.0, |name| {
        flex(name).vertices.iter().flat_map(|&vertex| (flex(name).pose * vertex).to_array()).collect()
    });
    compare("flexes", "elements", 0.0, 1.0, |name| {
        let mut elements: Vec<_> = match &flex(name).elements {
            Elements::Rope(segments) => segments.iter().map(|it| it.to_vec()).collect(),
            Elements::Cloth(triangles) => triangles.iter().map(|it| it.to_vec()).collect(),
            Elements::Solid(tetrahedra) => tetrahedra.iter().map(|it| it.to_vec()).collect(),
            _ => unreachable!(),
        };
        elements.iter_mut().for_each(|element| element.sort_unstable());
        elements.sort();
        elements.concat().into_iter().map(f64::from).collect()
    });
    compare("flexes", "pinned", 0.0, 1.0, |name| flex(name).pins.iter().map(|pin| pin.vertex.into()).collect());
    compare("flexes", "flex", 1e-9, 1.0, |name| {
        let (it, masses) = (flex(name), flex(name).vertex_masses().unwrap());
        let (lightest, heaviest) = masses.iter().fold((f64::MAX, 0.0), |(low, high), &it| (it.min(low), it.max(high)));
        let condim = it.material.condim.unwrap().into();
        vec![lightest, heaviest, it.radius, it.material.friction, condim, it.filter.layers().into()]
    });
}
