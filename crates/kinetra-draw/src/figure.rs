//! The things that are drawn.

use std::sync::Arc;

use kinetra_math::Pose;
use kinetra_world::{BodyHandle, DeformableHandle, VehicleHandle};

use crate::id::new_id;
use crate::{Color, Mesh};

/// What a [`Figure`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// A body, a link, or the body of a character.
    Body(BodyHandle),
    /// A vehicle's wheel, by its index.
    Wheel(VehicleHandle, usize),
    /// Cloth, rope, rods or a soft solid.
    Deformable(DeformableHandle),
}

/// Parts that move as one. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) id: u64,
    pub(crate) owner: Owner,
    pub(crate) name: Arc<str>,
    pub(crate) pose: Pose<f64>,
    pub(crate) asleep: bool,
    pub(crate) parts: Arc<[Part]>,
}

/// A mesh of a [`Figure`], with its place and its colour.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) name: String,
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) pose: Pose<f64>,
    pub(crate) color: Color,
}

impl Figure {
    pub(crate) fn new(owner: Owner, name: &str, parts: Vec<Part>) -> Self {
        Self { id: new_id(), owner, name: name.into(), pose: Pose::IDENTITY, asleep: false, parts: parts.into() }
    }

    /// It lasts from frame to frame while the parts do. A figure whose shapes or colours change gets a new one.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// What it shows.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// The name of its body or deformable, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its frame in the world's. That of a deformable is the world's own.
    pub fn pose(&self) -> Pose<f64> {
        self.pose
    }

    /// Whether what it shows is asleep. A recording does not keep this.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Its parts. There is at least one, and a deformable has only one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }
}

impl Part {
    /// `color` is brought into range.
    pub(crate) fn new(name: &str, mesh: Arc<Mesh>, pose: Pose<f64>, color: Color) -> Self {
        let color = color.map(|channel| if channel.is_nan() { 1.0 } else { channel.clamp(0.0, 1.0) });
        Self { name: name.into(), mesh, pose, color }
    }

    /// The name of its visual, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its triangles. Equal shapes share them.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// Its frame in its figure's.
    pub fn pose(&self) -> Pose<f64> {
        self.pose
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }

    /// Whether it stands for the endless plane z = 0 of its frame. Its mesh is then a square with sides of 100 m.
    pub fn is_plane(&self) -> bool {
        self.mesh.form == crate::mesh::Form::Plane
    }

    /// Whether it may be open, so that the backs of its triangles must be drawn too.
    pub fn is_double_sided(&self) -> bool {
        self.mesh.form == crate::mesh::Form::Sheet
    }
}
