//! The arguments that say which model to load, and how.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kinetra::dynamics::Model;
use kinetra::{LoadOptions, Scene};

use crate::output;

/// In all the dense matrices of one command.
const MOST_ENTRIES: usize = 100_000_000;

#[derive(clap::Args)]
pub struct ModelFile {
    /// An MJCF or a URDF file
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    /// Put a URDF's root link on a free joint, whose coordinates come first
    #[arg(long)]
    floating_base: bool,
    /// A ROS package, or a folder of them, to search first for package:// paths; may be repeated
    #[arg(long, value_name = "FOLDER")]
    package_folder: Vec<PathBuf>,
    /// Make anything in the file that is not applied an error, and not a warning
    #[arg(long)]
    strict: bool,
}

impl ModelFile {
    /// Loads the scene for a command that collides nothing, so that an absent collision mesh is only a warning.
    pub fn load_for_dynamics(&self) -> Result<Scene> {
        self.load(LoadOptions::default().with_skip_missing_geometry(true))
    }

    /// Loads the scene, and prints its warnings.
    pub fn load(&self, mut options: LoadOptions) -> Result<Scene> {
        options.floating_base = self.floating_base;
        options.strict = self.strict;
        options.package_folders.clone_from(&self.package_folder);
        let mut scene = kinetra::load(&self.path, &options)?;
        scene.warnings.drain(..).for_each(output::warn);
        Ok(scene)
    }

    pub fn compile(&self, scene: &Scene) -> Result<Model<f64>> {
        scene.to_model().with_context(|| self.path.display().to_string())
    }

    /// Refuses to make `count` dense matrices of a model that is too large for them.
    pub fn check_room_for_matrices(&self, model: &Model<f64>, count: usize) -> Result<()> {
        let (path, dofs) = (self.path.display(), model.dof_count());
        ensure!(
            dofs.saturating_mul(dofs).saturating_mul(count) <= MOST_ENTRIES,
            "{path}: {} of {dofs} × {dofs} would hold over {MOST_ENTRIES} numbers; give a smaller model, or fewer states",
            output::counted(count, "matrix", "matrices"),
        );
        Ok(())
    }

    /// Reports what a world would apply to the mass matrix, and the compiled model does not.
    pub fn warn_of_omissions(&self, scene: &Scene) -> Result<()> {
        for warning in scene.model_warnings() {
            let message = format!("{}: {warning}", self.path.display());
            ensure!(!self.strict, "{message}; remove it, or leave out --strict");
            output::warn(message);
        }
        Ok(())
    }

    /// The model's own name, or else its file's.
    pub fn name(&self, scene: &Scene) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        if scene.name.is_empty() { stem.into_owned() } else { scene.name.clone() }
    }
}
