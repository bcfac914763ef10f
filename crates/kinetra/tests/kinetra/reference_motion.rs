//! Soft constraints and integrators against MuJoCo. `scripts/solver_reference.py` makes the stored values.

use kinetra::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Reference {
    steps: u32,
    qvel: Vec<f64>,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    option: String,
    qvel: Vec<f64>,
}

#[test]
fn every_kind_of_constraint_moves_as_in_mujoco() {
    let reference: Reference = serde_json::from_str(include_str!("../reference/contraption.json")).unwrap();
    for Run { option, qvel } in reference.runs {
        let text = include_str!("../reference/contraption.xml").replace("<worldbody>", &format!("{option}<worldbody>"));
        let scene = kinetra::load_str(&text, ".", &LoadOptions::default()).unwrap();
        assert_eq!(scene.warnings, []);
        let (mut world, spawn) = World::<f64>::from_scene(&scene).unwrap();
        world.spawned_mut(spawn).unwrap().set_qvel(&reference.qvel).unwrap();
        for _ in 0..reference.steps {
            world.step(scene.options.timestep).unwrap();
        }
        let found = world.spawned(spawn).unwrap().qvel();
        assert_eq!(found.len(), qvel.len());
        for (dof, (found, expected)) in found.iter().zip(qvel).enumerate() {
            assert!((found - expected).abs() < 1e-6, "{option}: qvel[{dof}] is {found}, not {expected}");
        }
    }
}
