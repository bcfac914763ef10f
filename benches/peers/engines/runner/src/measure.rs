//! Steps one scene in an engine, and prints the time and the quality as one line of JSON. Both runners use it.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Instant;

use serde_json::{Value, json};

use crate::scene::{Joint, Quat, Scene, V3, add, length, rotate, sub};

const USAGE: &str = "give: ENGINE SCENE.json --threads 1..255";
/// Steps between two looks at the joints.
const GAP_INTERVAL: usize = 10;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Puts a scene into the engine of a name, with so many threads.
pub type Build = fn(&str, &Scene, u8) -> Result<Box<dyn Engine>>;

/// One body, in the world frame.
#[derive(Default)]
#[repr(C)]
pub struct State {
    pub pos: V3,
    pub quat: Quat,
    pub vel: V3,
    pub mass: f32,
    pub awake: bool,
}

pub trait Engine {
    fn step(&mut self, dt: f32);
    fn state(&self, body: usize) -> State;
    /// Body pairs that gave the solver a contact in the last step. It comes last, and may take another.
    fn touching_pairs(&self) -> usize;
    /// The engine's own figures for the last step: counts where the name starts with `n_`, else times (ms).
    fn profile(&self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }
}

/// The largest distance between the two anchors of any joint (m).
fn joint_gap(scene: &Scene, engine: &dyn Engine) -> f32 {
    let point = |body, local| {
        let state = engine.state(body);
        add(state.pos, rotate(state.quat, local))
    };
    let gap = |joint: &Joint| {
        let [a, b] = scene.local_anchors(joint);
        length(sub(point(joint.a, a), point(joint.b, b)))
    };
    scene.joints.iter().map(gap).fold(0.0, f32::max)
}

/// Takes a step and gives its wall time (ms).
fn timed_step(engine: &mut dyn Engine, dt: f32) -> f64 {
    let start = Instant::now();
    engine.step(dt);
    start.elapsed().as_secs_f64() * 1e3
}

fn measure(scene: &Scene, engine: &mut dyn Engine) -> Value {
    // The first step builds the trees and finds every pair, so it is reported apart.
    let first_step_ms = timed_step(engine, scene.dt);
    let later_steps = (scene.steps.max(2) - 1) as f64;
    let (mut later_ms, mut max_joint_gap, mut profile) = (0.0, 0.0f32, BTreeMap::new());
    for step in 2..=scene.steps {
        later_ms += timed_step(engine, scene.dt);
        for (key, value) in engine.profile() {
            *profile.entry(key).or_insert(0.0) += value / later_steps;
        }
        if step % GAP_INTERVAL == 0 {
            max_joint_gap = max_joint_gap.max(joint_gap(scene, engine));
        }
    }

    let moving = scene.bodies.iter().enumerate().filter(|(_, body)| !body.fixed);
    let (states, moved): (Vec<State>, Vec<f32>) =
        moving.map(|(index, body)| (engine.state(index), length(sub(engine.state(index).pos, body.pos)))).unzip();
    let sum = |value: fn(&State) -> f32| states.iter().map(|state| f64::from(value(state))).sum::<f64>();
    let is_outside_bin = |[x, y, z]: V3| {
        scene.bin.as_ref().is_some_and(|bin| x.abs().max(y.abs()) > bin.half || z < 0.0 || z > bin.height)
    };
    json!({
        "scene": scene.name,
        "bodies": states.len(),
        "steps": scene.steps,
        "first_step_ms": first_step_ms,
        "ms_per_step": later_ms / later_steps,
        "profile": profile,
        "max_displacement": moved.iter().copied().fold(0.0, f32::max),
        "max_speed": states.iter().map(|state| length(state.vel)).fold(0.0, f32::max),
        "mean_z": sum(|state| state.pos[2]) / states.len() as f64,
        "max_joint_gap": max_joint_gap,
        "poses": states.iter().map(|state| [&state.pos[..], &state.quat].concat()).collect::<Vec<_>>(),
        // These show that the engine simulated the whole scene.
        "left_bin": states.iter().filter(|state| is_outside_bin(state.pos)).count(),
        "not_finite": moved.iter().filter(|distance| !distance.is_finite()).count(),
        "asleep": states.iter().filter(|state| !state.awake).count(),
        "total_mass": sum(|state| state.mass),
        "touching_pairs": engine.touching_pairs(),
    })
}

fn run(build: Build) -> Result<Value> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_str()).collect();
    let [Some(name), Some(path), Some("--threads"), Some(threads)] = arguments[..] else {
        return Err(USAGE.into());
    };
    let threads = threads.parse::<NonZeroU8>().map_err(|_| USAGE)?.get();
    let scene = Scene::read(path).map_err(|error| format!("{path}: {error}"))?;
    Ok(measure(&scene, &mut *build(name, &scene, threads)?))
}

pub fn main(build: Build) -> ExitCode {
    match run(build) {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}
