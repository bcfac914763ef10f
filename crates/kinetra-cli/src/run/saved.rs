//! `--save` and `--resume`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kinetra::math::{Fixed, Scalar};
use kinetra::{Number, SavedWorldError, Scene, Warning, World};

use super::trajectory::same_file;
use super::{Arguments, Controls, Report, Simulation};
use crate::output;

/// Refuses before a run what would otherwise fail at its end, or destroy another file.
pub fn check_destination(arguments: &Arguments) -> Result<()> {
    let Some(path) = &arguments.save else { return Ok(()) };
    let model = Some(&arguments.model.path).filter(|_| !arguments.resume);
    let mut others = arguments.controls.iter().chain(&arguments.out).chain(model);
    let shown = path.display();
    ensure!(!others.any(|it| it == path || same_file(it, path)), "--save {shown} is in use; name another file");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir() && !path.is_dir(), "--save {shown}: name a file in a folder that exists");
    kinetra_files::Draft::create(path).map(drop).with_context(|| format!("cannot write {shown}"))
}

/// Replaces the error for a model that is in fact a saved world.
pub fn hint_at_resuming(arguments: &Arguments, error: anyhow::Error) -> anyhow::Error {
    let path = &arguments.model.path;
    // A pipe that nothing writes to would never open.
    match path.is_file().then(|| World::<f64>::read_file(path)) {
        Some(Ok(_) | Err(SavedWorldError::NumberType { .. })) => {
            anyhow!("{} is a saved world; give --resume", path.display())
        }
        _ => error,
    }
}

pub fn resume(arguments: &Arguments) -> Result<Report> {
    let path = &arguments.model.path;
    let go_on = match World::<f64>::read_file(path) {
        Err(SavedWorldError::NumberType { found: f32::NAME, .. }) => {
            World::<f32>::read_file(path).map(|world| go_on(arguments, world))
        }
        Err(SavedWorldError::NumberType { found: Fixed::NAME, .. }) => {
            World::<Fixed>::read_file(path).map(|world| go_on(arguments, world))
        }
        Err(SavedWorldError::Io { source, .. }) => bail!("cannot read {}: {source}", path.display()),
        world => world.map(|world| go_on(arguments, world)),
    };
    go_on.with_context(|| path.display().to_string())?
}

/// All of the world is simulated. The report, the trajectory and the controls are of its first scene.
fn go_on<S: Number>(arguments: &Arguments, mut world: World<S>) -> Result<Report> {
    let mut settings = world.settings().with_threads(arguments.threads.into());
    settings.expected_timestep = arguments.timestep.unwrap_or(settings.expected_timestep);
    world.set_settings(settings)?;
    let spawns: Vec<_> = world.spawns().map(|spawned| spawned.handle()).collect();
    if spawns.len() > 1 {
        output::warn(Warning::new(format!("the world has {} scenes, and only the first is reported", spawns.len())));
    }
    let spawn = spawns.first().map_or_else(|| world.spawn(&Scene::new()), |&spawn| Ok(spawn))?;
    let mut scene = world.spawned(spawn)?.scene().clone();
    scene.options.timestep = settings.expected_timestep;

    let controls = arguments.controls.as_ref().map(|path| Controls::read(path, &scene, arguments.interpolate));
    let mut simulation = Simulation::of(world, spawn, scene.options.timestep, controls.transpose()?);
    simulation.start_from(simulation.time())?;
    let (model, (qpos, _)) = (arguments.model.compile(&scene)?, simulation.coordinates()?);
    super::run(arguments, scene, model, vec![simulation], qpos)
}
