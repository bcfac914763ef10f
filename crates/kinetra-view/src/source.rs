//! Opening whatever the user names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use kinetra::draw::Recording;
use kinetra::math::{Fixed, Scalar};
use kinetra::{LoadOptions, SavedWorldError, World};

use crate::replay::Replay;
use crate::scenes::{BuiltIn, SCENES};
use crate::simulation::Simulation;
use crate::subject::{Subject, label};

/// The flags of `kinetra run` that say how to set a model up.
#[derive(Clone, Default, PartialEq, clap::Args)]
pub struct ModelOptions {
    /// Begin at the keyframe with this name or index
    #[arg(long, value_name = "NAME")]
    pub keyframe: Option<String>,
    /// Add a floor under it
    #[arg(long)]
    pub ground: bool,
    /// Hold its pose with position drives, in place of its actuators
    #[arg(long)]
    pub hold: bool,
    /// Let a URDF's root link move freely
    #[arg(long)]
    pub floating_base: bool,
    /// Let its links pass through each other
    #[arg(long)]
    no_self_collision: bool,
    /// Go on without collision meshes whose files are absent
    #[arg(long)]
    skip_missing_geometry: bool,
    /// Where to look first for package:// paths; may be repeated
    #[arg(long, value_name = "FOLDER")]
    package_folder: Vec<PathBuf>,
}

#[derive(Clone)]
pub enum Source {
    BuiltIn(&'static BuiltIn),
    File(PathBuf, ModelOptions),
}

/// What opening gives.
pub struct Opened {
    pub subject: Box<dyn Subject>,
    pub warnings: Vec<String>,
    /// The names of a model's keyframes. `None` for anything but a model.
    pub keyframes: Option<Vec<String>>,
}

const ONLY_FOR_MODELS: &str = "--keyframe, --ground, --hold and the like apply only to MJCF and URDF files";

impl Source {
    /// A file wins over a scene of the same name.
    pub fn find(name: &Path, options: &ModelOptions) -> Result<Self> {
        if let Some(scene) = SCENES.iter().find(|scene| name == Path::new(scene.name) && !name.is_file()) {
            ensure!(*options == ModelOptions::default(), "{} is a built-in scene; {ONLY_FOR_MODELS}", scene.name);
            return Ok(Self::BuiltIn(scene));
        }
        let scenes = SCENES.each_ref().map(|scene| scene.name).join(", ");
        ensure!(name.exists(), "there is no file {}; name one, or a built-in scene: {scenes}", name.display());
        Ok(Self::File(name.into(), options.clone()))
    }

    pub fn title(&self) -> String {
        match self {
            Self::BuiltIn(scene) => scene.name.into(),
            Self::File(path, _) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }

    pub fn open(&self) -> Result<Opened> {
        let subject = match self {
            Self::BuiltIn(scene) => Simulation::boxed((scene.build)()?)?,
            Self::File(path, options) => {
                let read = read_unless_model(path).with_context(|| format!("cannot read {}", path.display()))?;
                let Some(subject) = read else { return open_model(path, options) };
                ensure!(*options == ModelOptions::default(), "{} is no model; {ONLY_FOR_MODELS}", path.display());
                subject
            }
        };
        Ok(Opened { subject, warnings: Vec::new(), keyframes: None })
    }
}

/// A recording, or a saved world in the number type that it was saved in.
fn read_unless_model(path: &Path) -> Result<Option<Box<dyn Subject>>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() > 0, "the file is empty");
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb")) {
        return Ok(Some(Box::new(Replay::new(Recording::read_file(path)?)?)));
    }
    let simulation = match World::<f64>::read_file(path) {
        Err(SavedWorldError::Foreign) => return Ok(None),
        Err(SavedWorldError::NumberType { found: f32::NAME, .. }) => Simulation::boxed(World::<f32>::read_file(path)?),
        Err(SavedWorldError::NumberType { .. }) => Simulation::boxed(World::<Fixed>::read_file(path)?),
        world => Simulation::boxed(world?),
    };
    simulation.map(Some)
}

fn open_model(path: &Path, options: &ModelOptions) -> Result<Opened> {
    let mut loading = LoadOptions::default()
        .with_floating_base(options.floating_base)
        .with_self_collision(!options.no_self_collision)
        .with_skip_missing_geometry(options.skip_missing_geometry);
    loading.package_folders.clone_from(&options.package_folder);
    let mut scene = kinetra::load(path, &loading)?;
    if options.ground {
        scene.add_floor()?;
    }
    if options.hold {
        scene.add_holding_drives()?;
    }
    let (mut world, spawn) = World::<f64>::from_scene(&scene).with_context(|| path.display().to_string())?;

    let keyframes = scene.keyframes()?;
    let names: Vec<_> = keyframes.iter().enumerate().map(|(index, it)| label(&it.name, "keyframe", index)).collect();
    if let Some(wanted) = &options.keyframe {
        let index = names.iter().position(|name| name == wanted).or(wanted.parse().ok());
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        let start = index.and_then(|index| keyframes.get(index));
        let start = start.ok_or_else(|| anyhow!("there is no keyframe {wanted:?}; the model has {known}"))?;
        world.set_time(start.time)?;
        world.spawned_mut(spawn)?.set_keyframe(start)?;
    }
    let warnings = scene.warnings.iter().chain(&world.settings().warnings()).map(ToString::to_string).collect();
    Ok(Opened { subject: Simulation::boxed(world)?, warnings, keyframes: Some(names) })
}
