//! The flags of `kinetra run`, and the scene and settings that they ask for.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{ValueEnum, value_parser};
use kinetra::{Keyframe, LoadOptions, Scene, Settings};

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
    /// Write the positions and velocities at every step to a CSV file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Start from the keyframe with this name or index
    #[arg(long, value_name = "NAME", help_heading = "Scene")]
    keyframe: Option<String>,
    /// A JSON list of objects with any of qpos, qvel, act and ctrl; each runs in a world of its own
    #[arg(long, value_name = "FILE", help_heading = "Scene")]
    pub states: Option<PathBuf>,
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
    timestep: Option<f64>,
    /// How contacts and limits are solved
    #[arg(long, default_value = "impulse", help_heading = "Solver")]
    pub solver: Solver,
    /// The least number of substeps in a step
    #[arg(long, value_name = "N", default_value_t = Settings::default().substeps, help_heading = "Solver")]
    #[arg(value_parser = value_parser!(u32).range(1..=1024))]
    substeps: u32,
    /// Sweeps over the constraints in each half of a substep
    #[arg(long, value_name = "N", default_value_t = Settings::default().iterations, help_heading = "Solver")]
    #[arg(value_parser = value_parser!(u32).range(1..=1024))]
    iterations: u32,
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

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Solver {
    Impulse,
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
        if self.ground {
            scene.add_floor().context("--ground")?;
        }
        if self.hold {
            scene.add_holding_drives().context("--hold")?;
        }
        scene.warnings.drain(..).for_each(output::warn);
        Ok(scene)
    }

    /// For a world that steps on one thread.
    pub fn settings(&self, scene: &Scene) -> Settings {
        let settings = Settings::from(&scene.options);
        settings
            .with_substeps(self.substeps)
            .with_max_substeps(settings.max_substeps.max(self.substeps))
            .with_iterations(self.iterations)
            .with_sleep(!self.no_sleep)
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
