//! Shapes that are drawn and touch nothing.

use std::path::PathBuf;
use std::sync::Arc;

use kinetra_collision::Shape;
use kinetra_math::{Pose, Vec3};

/// What a [`Visual`] looks like.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum VisualGeometry {
    /// A shape that could also collide.
    Shape(Shape<f64>),
    /// A mesh file, which is read only by whoever draws it.
    MeshFile {
        /// Where the file is.
        path: PathBuf,
        /// Multiplies its coordinates.
        scale: Vec3<f64>,
    },
    /// A mesh that has no file of its own.
    Triangles {
        /// The corners (m).
        vertices: Arc<[Vec3<f64>]>,
        /// Indices of corners, anticlockwise from outside.
        triangles: Arc<[[u32; 3]]>,
    },
}

/// A shape on a body that is only drawn. It has no mass.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visual {
    /// Any text.
    pub name: String,
    /// What it looks like.
    pub geometry: VisualGeometry,
    /// Where it is in the body's frame.
    pub pose: Pose<f64>,
    /// Red, green, blue and opacity, from 0 to 1. `None` leaves the choice to the mesh file or the viewer.
    pub color: Option<[f32; 4]>,
}

impl Visual {
    /// A visual at the body's origin.
    pub fn new(geometry: VisualGeometry) -> Self {
        Self { name: String::new(), geometry, pose: Pose::IDENTITY, color: None }
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose<f64>) -> Self {
        Self { pose, ..self }
    }

    /// Sets the [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: [f32; 4]) -> Self {
        Self { color: Some(color), ..self }
    }
}
