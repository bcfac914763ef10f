//! Actuators, tendons and fluids against MuJoCo, whose values `scripts/force_reference.py` stores.

use std::collections::BTreeMap;

use kinetra::prelude::*;
use kinetra::{Integrator, Number, Solver, SpawnHandle};
use serde::Deserialize;

use crate::support::{awake, spawn};

#[derive(Clone, Default, Deserialize)]
struct Case {
    qpos: Vec<f64>,
    qvel: Vec<f64>,
    act: Vec<f64>,
    ctrl: Vec<f64>,
    qacc: Vec<f64>,
    tendons: BTreeMap<String, [f64; 2]>,
    actuators: BTreeMap<String, f64>,
    /// By integrator, `qvel` and `act` after ten steps.
    after: BTreeMap<String, Vec<f64>>,
}

fn load(name: &str) -> (Scene, Vec<Case>) {
    let path = format!("{}/tests/reference/forces/{name}", env!("CARGO_MANIFEST_DIR"));
    let scene = kinetra::load(format!("{path}.xml"), &LoadOptions::default()).unwrap();
    (scene, serde_json::from_str(&std::fs::read_to_string(format!("{path}.json")).unwrap()).unwrap())
}

fn world_at<S: Number>(scene: &Scene, case: &Case, settings: Settings) -> (World<S>, SpawnHandle) {
    let (mut world, robot) = spawn(scene, settings.with_contacts(false));
    let state = scene.initial_state().unwrap().with_qpos(&*case.qpos).with_qvel(&*case.qvel);
    world.spawned_mut(robot).unwrap().set_keyframe(&state.with_act(&*case.act).with_ctrl(&*case.ctrl)).unwrap();
    (world, robot)
}

#[track_caller]
fn assert_matches(what: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    let scale = expected.iter().fold(1.0_f64, |most, value| most.max(value.abs()));
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance * scale);
    assert!(is_near && found.len() == expected.len(), "{what}: {found:?} is not {expected:?}");
}

#[test]
fn tendons_have_mujocos_lengths_and_velocities() {
    let (scene, cases) = load("tendons");
    for case in &cases {
        let (world, robot) = world_at::<f64>(&scene, case, awake());
        let robot = world.spawned(robot).unwrap();
        for (name, expected) in &case.tendons {
            let found = [robot.tendon_length(name).unwrap(), robot.tendon_velocity(name).unwrap()];
            // MuJoCo finds the point where a tendon passes through a ring only roughly.
            assert_matches(name, &found, expected, if name.starts_with("through") { 1e-5 } else { 1e-10 });
        }
    }
}

#[test]
fn a_very_short_step_of_the_impulse_solver_has_mujocos_forces() {
    const STEP: f64 = 1e-7;
    for name in ["actuators", "tendons", "fluid"] {
        let (scene, cases) = load(name);
        for case in &cases {
            let (mut world, robot) = world_at::<f64>(&scene, case, awake().with_iterations(50));
            world.step(STEP).unwrap();
            let robot = world.spawned(robot).unwrap();
            for (actuator, &force) in &case.actuators {
                assert_matches(actuator, &[robot.actuator_force(actuator).unwrap()], &[force], 1e-4);
            }
            let qacc: Vec<_> =
                robot.qvel().iter().zip(&case.qvel).map(|(after, before)| (after - before) / STEP).collect();
            assert_matches(name, &qacc, &case.qacc, 2e-5);
        }
    }
}

#[test]
fn newton_follows_mujoco_under_each_integrator() {
    let integrators = [
        ("Euler", Integrator::Euler),
        ("RK4", Integrator::Rk4),
        ("implicitfast", Integrator::ImplicitFast),
        ("implicit", Integrator::Implicit),
    ];
    for name in ["actuators", "tendons", "fluid", "constrained"] {
        let (scene, cases) = load(name);
        for (case, (label, integrator)) in cases.iter().flat_map(|case| integrators.map(|it| (case, it))) {
            let (mut world, robot) =
                world_at::<f64>(&scene, case, Settings::from(&scene.options).with_integrator(integrator));
            crate::support::run(&mut world, 0.02, 0.002);
            let robot = world.spawned(robot).unwrap();
            assert_matches(
                &format!("{name}, {label}"),
                &[robot.qvel(), robot.act()].concat(),
                &case.after[label],
                1e-5,
            );
        }
    }
}

/// An implicit step solves `Δv / dt = a + (∂a/∂v) Δv`, and explicit steps give that derivative by differences.
#[test]
fn the_implicit_integrator_has_the_derivative_of_the_forces() {
    const STEP: f64 = 0.02;
    let rigged = r#"<mujoco><worldbody><site name="hook" pos="0 0 1"/><body><joint axis="0 1 0"/><geom size=".1"/>
        <body pos=".3 0 0"><joint type="ball"/><geom size=".1"/><site name="tip" pos=".2 .1 0"/></body></body></worldbody>
        <tendon><spatial name="cable" springlength="0 .9" stiffness="20" damping="9"><site site="hook"/><site site="tip"/>
        </spatial></tendon><actuator><damper tendon="cable" kv="3" gear="2" ctrlrange="0 1"/>
        <velocity site="tip" gear="1 2 0 0 .1 0"/></actuator></mujoco>"#;
    let rigged = kinetra::load_str(rigged, "", &LoadOptions::default()).unwrap();
    let qpos = rigged.initial_state().unwrap().qpos;
    let moving = Case { qpos, qvel: vec![1.0, -2.0, 0.5, 3.0], ctrl: vec![0.7, 1.0], ..Case::default() };
    for (scene, cases) in [load("fluid"), (rigged, vec![moving])] {
        let acceleration = |case: &Case, integrator| {
            let settings = awake().with_solver(Solver::Newton).with_integrator(integrator);
            let (mut world, robot) = world_at::<f64>(&scene, case, settings);
            world.step(STEP).unwrap();
            let qvel = world.spawned(robot).unwrap().qvel();
            qvel.iter().zip(&case.qvel).map(|(after, before)| (after - before) / STEP).collect::<Vec<_>>()
        };
        for case in &cases {
            let implicit = acceleration(case, Integrator::Implicit);
            let [behind, here, ahead] = [-1e-5, 0.0, 1e-5].map(|share| {
                let qvel = case.qvel.iter().zip(&implicit).map(|(speed, rate)| speed + share * rate * STEP).collect();
                acceleration(&Case { qvel, ..case.clone() }, Integrator::ExplicitEuler)
            });
            let expected: Vec<_> = (0..here.len()).map(|dof| here[dof] + (ahead[dof] - behind[dof]) / 2e-5).collect();
            assert_matches("the acceleration", &implicit, &expected, 1e-7);
        }
    }
}

#[test]
fn every_number_type_follows_the_same_motion() {
    fn velocities<S: Number>(scene: &Scene, case: &Case) -> Vec<f64> {
        let (mut world, robot) = world_at::<S>(scene, case, awake());
        crate::support::run(&mut world, 0.04, 0.004);
        world.spawned(robot).unwrap().qvel().into_iter().map(S::to_f64).collect()
    }
    for name in ["actuators", "tendons", "fluid"] {
        let (scene, cases) = load(name);
        let expected = velocities::<f64>(&scene, &cases[0]);
        assert_matches(name, &velocities::<f32>(&scene, &cases[0]), &expected, 1e-3);
        assert_matches(name, &velocities::<kinetra::math::Fixed>(&scene, &cases[0]), &expected, 1e-3);
    }
}

#[test]
fn a_steady_step_allocates_nothing() {
    for name in ["actuators", "tendons", "fluid", "constrained"] {
        let (scene, cases) = load(name);
        let (mut world, _) = world_at::<f64>(&scene, &cases[0], awake());
        crate::support::run(&mut world, 0.2, 0.002);
        assert_eq!(
            allocation_counter::measure(|| crate::support::run(&mut world, 0.02, 0.002)).count_total,
            0,
            "{name}"
        );
    }
}
