//! The sample models against MuJoCo and Pinocchio. `scripts/reference_values.py` makes the stored values.

use std::collections::BTreeMap;

use kinetra::prelude::*;
use serde::Deserialize;

use crate::sample_models::load;

#[derive(Deserialize)]
struct Reference {
    states: Vec<ReferenceState>,
}

#[derive(Deserialize)]
struct ReferenceState {
    qpos: Vec<f64>,
    qvel: Vec<f64>,
    qacc: Vec<f64>,
    tau: Vec<f64>,
    lower_mass_matrix: Vec<f64>,
    inverse_dynamics: Vec<f64>,
    forward_dynamics: Vec<f64>,
    link_origins: BTreeMap<String, [f64; 3]>,
}

/// The stored values have 13 digits.
#[track_caller]
fn assert_close(what: &str, found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() < 1e-10 * (1.0 + expected.abs()), "{what}[{index}]: {found}, not {expected}");
    }
}

fn compare(file: &str, stored: &str) {
    let model: Model<f64> = load(file).to_model().unwrap();
    let (mut context, dofs) = (Context::new(&model), model.dof_count());
    let Reference { states } = serde_json::from_str(stored).unwrap();
    assert!(!states.is_empty());
    for expected in states {
        let state = State::new(expected.qpos, expected.qvel);
        let (mut matrix, mut result) = (vec![0.0; dofs * dofs], vec![0.0; dofs]);

        context.mass_matrix(&state, &mut matrix).unwrap();
        let lower: Vec<f64> = (0..dofs).flat_map(|row| &matrix[row * dofs..][..=row]).copied().collect();
        assert_close("mass matrix", &lower, &expected.lower_mass_matrix);

        context.inverse_dynamics(&state, &expected.qacc, &mut result).unwrap();
        assert_close("inverse dynamics", &result, &expected.inverse_dynamics);

        context.forward_dynamics(&state, &expected.tau, &mut result).unwrap();
        assert_close("forward dynamics", &result, &expected.forward_dynamics);

        let kinematics = context.kinematics(&state).unwrap();
        for (link, origin) in &expected.link_origins {
            let pose = kinematics.pose(model.find_link(link).unwrap()).unwrap();
            assert_close(link, &pose.translation.to_array(), origin);
        }
    }
}

#[test]
fn the_arm_agrees_with_pinocchio() {
    compare("arm.urdf", include_str!("../reference/arm.json"));
}

#[test]
fn the_humanoid_agrees_with_mujoco() {
    compare("humanoid.xml", include_str!("../reference/humanoid.json"));
}

#[test]
fn the_quadruped_agrees_with_mujoco() {
    compare("quadruped.xml", include_str!("../reference/quadruped.json"));
}
