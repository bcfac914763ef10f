//! The choices that a file leaves to its user.

use std::collections::BTreeMap;
use std::path::PathBuf;

use kinetra_collision::DecompositionOptions;

/// What moves a URDF joint. Each drive stays within the joint's `effort` and `velocity`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Drive {
    /// Nothing: the joint has no actuator.
    Passive,
    /// The control is a torque (N·m) or a force (N).
    #[default]
    Torque,
    /// The control is a target position, and starts at the joint's initial one.
    Position {
        /// Force per unit of distance from the target.
        stiffness: f64,
        /// Force per unit of velocity.
        damping: f64,
    },
    /// The control is a target velocity.
    Velocity {
        /// Force per unit of velocity short of the target.
        damping: f64,
    },
}

/// How to load a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Whether a URDF's root link moves freely. The default is false: it is fixed to the world.
    pub floating_base: bool,
    /// The drive of each URDF joint that mimics no other. The default is [`Drive::Torque`].
    pub drive: Drive,
    /// Drives of single URDF joints, by name, in place of [`drive`](Self::drive).
    pub joint_drives: BTreeMap<String, Drive>,
    /// Whether the links of one robot collide with each other. The default is true.
    pub self_collision: bool,
    /// ROS packages, or folders of them, that are searched first for `package://` paths.
    pub package_folders: Vec<PathBuf>,
    /// Whether a collision mesh or height field whose file is absent is only a warning. The default is false.
    ///
    /// A mesh that gives a body its mass is always needed.
    pub skip_missing_geometry: bool,
    /// How to cut each collision mesh into convex pieces, so that it keeps its cavities. The default, `None`, takes
    /// its convex hull.
    pub convex_decomposition: Option<DecompositionOptions>,
    /// Whether anything that the file asks for and is not applied is an error, and not a warning. The default is false.
    pub strict: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            floating_base: false,
            drive: Drive::default(),
            joint_drives: BTreeMap::new(),
            self_collision: true,
            package_folders: Vec::new(),
            skip_missing_geometry: false,
            convex_decomposition: None,
            strict: false,
        }
    }
}

impl LoadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`floating_base`](Self::floating_base).
    #[must_use]
    pub fn with_floating_base(self, floating_base: bool) -> Self {
        Self { floating_base, ..self }
    }

    /// Sets the [`drive`](Self::drive).
    #[must_use]
    pub fn with_drive(self, drive: Drive) -> Self {
        Self { drive, ..self }
    }

    /// Adds to the [`joint_drives`](Self::joint_drives).
    #[must_use]
    pub fn with_joint_drive(mut self, joint: impl Into<String>, drive: Drive) -> Self {
        self.joint_drives.insert(joint.into(), drive);
        self
    }

    /// Sets [`self_collision`](Self::self_collision).
    #[must_use]
    pub fn with_self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Adds to the [`package_folders`](Self::package_folders).
    #[must_use]
    pub fn with_package_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.package_folders.push(folder.into());
        self
    }

    /// Sets [`skip_missing_geometry`](Self::skip_missing_geometry).
    #[must_use]
    pub fn with_skip_missing_geometry(self, skip_missing_geometry: bool) -> Self {
        Self { skip_missing_geometry, ..self }
    }

    /// Sets [`strict`](Self::strict).
    #[must_use]
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Turns [`convex_decomposition`](Self::convex_decomposition) on.
    #[must_use]
    pub fn with_convex_decomposition(self, options: DecompositionOptions) -> Self {
        Self { convex_decomposition: Some(options), ..self }
    }
}
