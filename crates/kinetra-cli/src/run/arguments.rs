//! The flags of `kinetra run`, and the scene and settings that they ask for.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, value_parser};
use kinetra::{Integrator, Keyframe, LoadOptions, Scene, Settings, Solver, Warning};

use crate::coordinates::label;
use crate::model_file::ModelFile;
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub model: ModelFile,
    /// How long to simulate, rounded to whole steps
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = duration, allow_negative_numbers = true)]
    time: f64,
    /// How many steps to take, in place of --time
    #[arg(long, value_name = "N", conflicts_with = "time", allow_negative_numbers = true)]
    steps: Option<u64>,
    /// Write the positions, velocities and vertices at every step to a CSV file; or, to FILE.glb, an animated glTF
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// The frames of that animation in a simulated second [default: 30]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// Write the whole world to a file at the end, for --resume
    #[arg(long, value_name = "FILE", conflicts_with = "states")]
    pub save: Option<PathBuf>,
    /// MODEL is a saved world: go on from where it stopped, with its scene, settings and number type
    #[arg(long, conflicts_with_all = SETTLED_BY_A_SAVED_WORLD)]
    pub resume: bool,
    /// Report the time of each stage of a step, and counts of pairs, contacts and more
    #[arg(long)]
    pub profile: bool,

    /// Start from the keyframe with this name or index
    #[arg(long, value_name = "NAME", help_heading = "Scene")]
    keyframe: Option<String>,
    /// A JSON list of objects with any of qpos, qvel, act and ctrl; each runs in a world of its own
    #[arg(long, value_name = "FILE", help_heading = "Scene")]
    pub states: Option<PathBuf>,
    /// A CSV file with a `time` column, and a column of controls for each actuator that it names
    #[arg(long, value_name = "FILE", help_heading = "Scene")]
    pub controls: Option<PathBuf>,
    /// Ramp the controls from each row to the next, instead of holding them
    #[arg(long, requires = "controls", help_heading = "Scene")]
    pub interpolate: bool,
    /// Add a floor, and lift free bodies clear of it
    #[arg(long, help_heading = "Scene")]
    ground: bool,
    /// Replace the actuators by drives that hold the starting pose
    #[arg(long, help_heading = "Scene")]
    pub hold: bool,
    /// Let nothing collide
    #[arg(long, help_heading = "Scene")]
    no_contacts: bool,
    /// Let the links of one robot pass through each other
    #[arg(long, help_heading = "Scene")]
    no_self_collision: bool,
    /// Only warn of a collision mesh whose file is absent
    #[arg(long, help_heading = "Scene")]
    skip_missing_geometry: bool,

    /// The length of a step [default: the file's, or 0.002]
    #[arg(long, value_name = "SECONDS", value_parser = timestep, allow_negative_numbers = true)]
    #[arg(help_heading = "Solver")]
    pub timestep: Option<f64>,
    /// How contacts and limits are solved [default: an MJCF file's, or impulse]
    #[arg(long, value_parser = one_of(&SOLVERS), help_heading = "Solver")]
    solver: Option<Solver>,
    /// How newton and pgs take a step [default: the file's, or euler]
    #[arg(long, value_parser = one_of(&INTEGRATORS), help_heading = "Solver")]
    integrator: Option<Integrator>,
    /// The least number of substeps in a step
    #[arg(long, value_name = "N", default_value_t = Settings::default().substeps, help_heading = "Solver")]
    #[arg(value_parser = value_parser!(u32).range(1..=1024))]
    substeps: u32,
    /// The substeps of every deformable in a step [default: 960 a second]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1024), help_heading = "Solver")]
    deformable_substeps: Option<u32>,
    /// The most iterations of newton or pgs [default: the file's], or impulse's sweeps in each half substep [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Solver")]
    iterations: Option<u32>,
    /// The most trials in each of newton's line searches [default: the file's, or 50]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Solver")]
    ls_iterations: Option<u32>,
    /// The gain in cost below which newton and pgs stop [default: the file's, or 1e-8]
    #[arg(long, value_name = "X", value_parser = tolerance, allow_negative_numbers = true, help_heading = "Solver")]
    tolerance: Option<f64>,
    /// The number type
    #[arg(long, default_value = "f64", help_heading = "Solver")]
    pub precision: Precision,
    /// How many threads to use; it changes no result
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Solver")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: u16,
    /// Keep simulating whatever has come to rest
    #[arg(long, help_heading = "Solver")]
    no_sleep: bool,
}

#[rustfmt::skip]
const SETTLED_BY_A_SAVED_WORLD: [&str; 18] = [
    "floating_base", "package_folder", "keyframe", "states", "ground", "hold", "no_contacts", "no_self_collision",
    "skip_missing_geometry", "solver", "integrator", "substeps", "iterations", "ls_iterations", "tolerance",
    "precision", "no_sleep", "deformable_substeps",
];

const SOLVERS: [Solver; 3] = [Solver::Impulse, Solver::Pgs, Solver::Newton];

const INTEGRATORS: [Integrator; 6] = {
    use Integrator::{Euler, ExplicitEuler, Implicit, ImplicitFast, Rk4, Verlet};
    [Euler, ExplicitEuler, Verlet, Rk4, ImplicitFast, Implicit]
};

/// Reads each choice by the name that it prints as.
fn one_of<T: Copy + Display + Send + Sync>(choices: &'static [T]) -> impl TypedValueParser<Value = T> {
    let named = |name: String| choices.iter().copied().find(|it| it.to_string() == name).ok_or("no such choice");
    PossibleValuesParser::new(choices.iter().map(T::to_string)).try_map(named)
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Precision {
    F32,
    F64,
    Fixed,
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| (0.0..f64::INFINITY).contains(time)).ok_or("give a number of seconds, 0 or more")
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..f64::INFINITY).contains(value)).ok_or("give a number, 0 or more")
}

fn timestep(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|step| (1e-7..=1e3).contains(step)).ok_or("give a number of seconds from 1e-7 to 1000")
}

impl Arguments {
    /// The file's scene, with the changes that the flags ask for.
    pub fn scene(&self) -> Result<Scene> {
        let options = LoadOptions::default()
            .with_self_collision(!self.no_self_collision)
            .with_skip_missing_geometry(self.skip_missing_geometry || self.no_contacts);
        let mut scene = self.model.load(options)?;
        scene.options.timestep = self.timestep.unwrap_or(scene.options.timestep);
        scene.options.contacts &= !self.no_contacts;
        scene.deformables_mut().iter_mut().for_each(|it| it.substeps = self.deformable_substeps.or(it.substeps));
        self.choose_solver(&mut scene);
        if self.ground {
            scene.add_floor().context("--ground")?;
        }
        if self.hold {
            scene.add_holding_drives().context("--hold")?;
        }
        scene.warnings.drain(..).for_each(output::warn);
        Ok(scene)
    }

    fn choose_solver(&self, Scene { options, warnings, .. }: &mut Scene) {
        if self.solver.is_none() && matches!(self.precision, Precision::Fixed) && options.solver != Solver::Impulse {
            warnings.push(Warning::new(format!("{} needs f32 or f64, so the impulse solver is used", options.solver)));
            options.solver = Solver::Impulse;
        }
        options.solver = self.solver.unwrap_or(options.solver);
        options.integrator = self.integrator.unwrap_or(options.integrator);
        let optimizer = &mut options.optimizer;
        optimizer.iterations = self.iterations.unwrap_or(optimizer.iterations);
        optimizer.line_search_iterations = self.ls_iterations.unwrap_or(optimizer.line_search_iterations);
        optimizer.tolerance = self.tolerance.unwrap_or(optimizer.tolerance);
        if options.solver == Solver::Impulse && (self.ls_iterations.is_some() || self.tolerance.is_some()) {
            warnings.push(Warning::new("--ls-iterations and --tolerance are not applied by the impulse solver"));
        }
        warnings.extend(Settings::from(&*options).warnings());
    }

    /// For a world that steps on one thread.
    pub fn settings(&self, scene: &Scene) -> Settings {
        let settings = Settings::from(&scene.options);
        settings
            .with_substeps(self.substeps)
            .with_max_substeps(settings.max_substeps.max(self.substeps))
            .with_iterations(
                self.iterations.filter(|_| settings.solver == Solver::Impulse).unwrap_or(settings.iterations),
            )
            .with_sleep(settings.sleep && !self.no_sleep)
    }

    pub fn step_count(&self, scene: &Scene) -> Result<u64> {
        let (time, timestep) = (self.time, scene.options.timestep);
        let Some(steps) = self.steps else {
            let steps = (time / timestep).round();
            ensure!(steps < 1e15, "--time {time:e} is too many steps of {timestep} s; give a shorter time");
            ensure!(steps > 0.0 || time == 0.0, "--time {time} is less than a step of {timestep} s; give a longer one");
            return Ok(steps as u64);
        };
        Ok(steps)
    }

    /// The chosen keyframe, or the initial state.
    pub fn start(&self, scene: &Scene) -> Result<Keyframe> {
        let Some(wanted) = &self.keyframe else { return Ok(scene.initial_state()?) };
        let keyframes = scene.keyframes()?;
        let names: Vec<_> = keyframes.iter().enumerate().map(|(i, it)| label(&it.name, "keyframe", i)).collect();
        let index = names.iter().position(|name| name == wanted).or(wanted.parse().ok());
        match index.and_then(|index| keyframes.into_iter().nth(index)) {
            Some(keyframe) => Ok(keyframe),
            None if names.is_empty() => bail!("there is no keyframe {wanted:?}; the model has none"),
            None => bail!("there is no keyframe {wanted:?}; give one of: {}", names.join(", ")),
        }
    }
}
