//! `kinetra run`: simulating a model from one state or from many.

mod animation;
mod arguments;
mod controls;
mod profile;
mod progress;
mod report;
mod saved;
mod simulation;
mod stepping;
mod trajectory;

use anyhow::{Context, Result, ensure};
use kinetra::dynamics::Model;
use kinetra::math::Fixed;
use kinetra::{Keyframe, Number, Scene};

use animation::Animation;
pub use arguments::Arguments;
use arguments::Precision;
use controls::Controls;
use profile::MeanProfile;
use progress::Progress;
use report::Report;
use simulation::Simulation;
use stepping::{step_in_batches, step_in_turn, step_recording};
use trajectory::Trajectory;

use crate::states_file;

/// The memory that the worlds of one run may be expected to take. One world is never refused.
const MOST_BYTES: usize = 4_000_000_000;

pub fn simulate(arguments: &Arguments) -> Result<Report> {
    saved::check_destination(arguments)?;
    if arguments.resume {
        return saved::resume(arguments);
    }
    let scene = arguments.scene().map_err(|error| saved::hint_at_resuming(arguments, error))?;
    let model = arguments.model.compile(&scene)?;
    let starts = starts(arguments, &scene, &model)?;
    match arguments.precision {
        Precision::F32 => simulate_in::<f32>(arguments, scene, model, &starts),
        Precision::F64 => simulate_in::<f64>(arguments, scene, model, &starts),
        Precision::Fixed => simulate_in::<Fixed>(arguments, scene, model, &starts),
    }
}

/// The state in which each world starts.
fn starts(arguments: &Arguments, scene: &Scene, model: &Model<f64>) -> Result<Vec<Keyframe>> {
    let base = arguments.start(scene)?;
    let states = states_file::read(arguments.states.as_deref(), &base, &["qpos", "qvel", "act", "ctrl"])?;
    let (count, most) = (states.len(), (MOST_BYTES / bytes_of_a_world(scene, model)).max(1));
    ensure!(count <= most, "{count} worlds of this model would take over 4 GB; give at most {most} states at a time");
    let starts = states.into_iter().map(|given| {
        let mut start = base.clone();
        start.qpos = given.qpos.unwrap_or(start.qpos);
        start.qvel = given.qvel.unwrap_or(start.qvel);
        if arguments.hold {
            aim_at_own_pose(&mut start, scene, model);
        }
        start.ctrl = given.ctrl.unwrap_or(start.ctrl);
        start.act = given.act.unwrap_or(start.act);
        start
    });
    Ok(starts.collect())
}

/// Roughly, before it has contacts.
fn bytes_of_a_world(scene: &Scene, model: &Model<f64>) -> usize {
    let solids: usize = scene.bodies().map(|(_, body)| 1 + body.colliders.len()).sum();
    let parts = solids + model.dof_count() + scene.actuators().len() + scene.tendons.len() + scene.constraints().len();
    let vertices: usize = scene.deformables().iter().map(|it| it.vertices.len()).sum();
    let readings: usize = scene.sensors.iter().map(|it| it.size()).sum();
    10_000 + 1000 * parts + 200 * vertices + 16 * readings
}

/// Sets the target of each holding drive to its joint's position.
fn aim_at_own_pose(start: &mut Keyframe, scene: &Scene, model: &Model<f64>) {
    for (control, actuator) in start.ctrl.iter_mut().zip(scene.actuators()) {
        if let Some(joint) =
            actuator.joint().and_then(|name| model.find_joint(name)).filter(|it| it.qpos_range().len() == 1)
        {
            *control = start.qpos[joint.qpos_range().start];
        }
    }
}

fn simulate_in<S: Number>(
    arguments: &Arguments,
    scene: Scene,
    model: Model<f64>,
    starts: &[Keyframe],
) -> Result<Report> {
    let threads = if side_by_side(arguments, starts.len()) { 1 } else { arguments.threads.into() };
    let settings = arguments.settings(&scene).with_threads(threads);

    let controls = arguments.controls.as_ref().map(|path| Controls::read(path, &scene, arguments.interpolate));
    let original = Simulation::<S>::new(&scene, settings, controls.transpose()?)
        .with_context(|| arguments.model.path.display().to_string())?;
    let mut simulations = Vec::new();
    for (index, (mut simulation, start)) in std::iter::repeat_n(original, starts.len()).zip(starts).enumerate() {
        simulation.start_at(start).with_context(|| format!("state {index}"))?;
        simulations.push(simulation);
    }
    run(arguments, scene, model, simulations, starts[0].qpos.clone())
}

/// Whole worlds share lanes and threads better than the stages of one step do, but a trajectory is written in order,
/// and only a world that steps alone has a profile.
fn side_by_side(arguments: &Arguments, worlds: usize) -> bool {
    worlds > 1 && worlds >= arguments.threads.into() && arguments.out.is_none() && !arguments.profile
}

fn run<S: Number>(
    arguments: &Arguments,
    scene: Scene,
    model: Model<f64>,
    mut simulations: Vec<Simulation<S>>,
    first_qpos: Vec<f64>,
) -> Result<Report> {
    let steps = arguments.step_count(&scene)?;
    let progress = Progress::new(steps.saturating_mul(simulations.len() as u64));
    simulations.iter_mut().for_each(|simulation| simulation.world.set_profiling(arguments.profile));
    let stepping = if let Some(animation) = Animation::asked_by(arguments)? {
        animation.film(&mut simulations, steps, &progress)?
    } else if side_by_side(arguments, simulations.len()) {
        step_in_batches(&mut simulations, steps, arguments.threads.into(), &progress)?
    } else if let Some(file) = Trajectory::create(arguments, &scene, &model)? {
        step_recording(&mut simulations, steps, file, &progress)?
    } else {
        step_in_turn(&mut simulations, steps, &progress)?
    };
    let world = &simulations[0].world;
    arguments.save.iter().try_for_each(|path| world.write_file(path)).context("cannot save the world")?;

    Ok(Report {
        name: arguments.model.name(&scene),
        solver: world.settings().solver.to_string(),
        precision: S::NAME,
        timestep: scene.options.timestep,
        steps,
        step_seconds: stepping.as_secs_f64(),
        profile: arguments.profile.then(|| MeanProfile::of(simulations.iter().map(|it| &it.profile))),
        states: simulations.iter().map(Simulation::outcome).collect::<Result<_, _>>()?,
        first_qpos,
        model,
    })
}
