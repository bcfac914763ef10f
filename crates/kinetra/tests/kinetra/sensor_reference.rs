//! Every sensor against MuJoCo. `scripts/sensor_reference.py` makes the stored values.

use kinetra::prelude::*;
use kinetra::{Keyframe, Number};
use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct Reference {
    states: Vec<ReferenceState>,
}

#[derive(Deserialize)]
struct ReferenceState {
    qpos: Vec<f64>,
    qvel: Vec<f64>,
    ctrl: Vec<f64>,
    sensordata: Vec<f64>,
}

pub fn scene() -> Scene {
    kinetra::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/sensors.xml"), &LoadOptions::default()).unwrap()
}

/// Compares the sensors before the one named `end`, relative to the larger of 1 and each one's largest value.
fn compare<S: Number>(settings: Settings, end: &str, tolerance: f64, read: impl Fn(&mut World<S>)) {
    let Reference { states } = serde_json::from_str(include_str!("../reference/sensors.json")).unwrap();
    let (mut wrong, scene) = (Vec::new(), scene());
    for (index, ReferenceState { qpos, qvel, ctrl, sensordata }) in states.into_iter().enumerate() {
        let (mut world, spawn) = spawn::<S>(&scene, settings);
        let state = Keyframe::new("").with_qpos(qpos).with_qvel(qvel).with_ctrl(ctrl);
        world.spawned_mut(spawn).unwrap().set_keyframe(&state).unwrap();
        read(&mut world);
        let spawned = world.spawned(spawn).unwrap();
        assert_eq!(spawned.sensordata().len(), sensordata.len());
        for (name, range) in spawned.sensors().take_while(|&(name, _)| name != end) {
            let found: Vec<f64> = spawned.sensor(name).unwrap().iter().map(|value| value.to_f64()).collect();
            let expected = &sensordata[range];
            let scale = expected.iter().fold(1.0, |scale, value| value.abs().max(scale));
            if !found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * scale) {
                wrong.push(format!("state {index}, {name}: {found:.7?} is not {expected:.7?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// MuJoCo keeps the model's one mesh in single precision.
const MESH: f64 = 1e-6;

#[test]
fn a_step_of_the_impulse_solver_reads_the_state_that_it_began_in() {
    compare::<f64>(awake(), "accelerometer", MESH, |world| run(world, 0.002, 0.002));
    compare::<f32>(awake(), "accelerometer", 1e-4, |world| run(world, 0.002, 0.002));
    compare::<kinetra::math::Fixed>(awake(), "accelerometer", 1e-4, |world| run(world, 0.002, 0.002));
}

#[test]
fn newton_reads_them_all_in_an_evaluation_and_in_a_step() {
    let settings = Settings::from(&scene().options);
    compare::<f64>(settings, "", MESH, |world| world.forward().map(drop).unwrap());
    compare::<f64>(settings, "", MESH, |world| run(world, 0.002, 0.002));
}

#[test]
fn an_unsupported_sensor_warns_by_name() {
    assert!(scene().warnings.iter().any(|it| it.message.starts_with(r#"<user name="user">: it is not supported"#)));
}
