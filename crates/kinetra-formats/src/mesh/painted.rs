//! A mesh file as it is drawn.

use std::path::Path;

use kinetra_math::Vec3;

use super::Mesh;
use crate::{Problem, files};

/// The triangles of a mesh file that have one colour.
#[derive(Clone, Debug)]
pub struct Painted {
    /// The corners (m).
    pub vertices: Vec<Vec3<f64>>,
    /// Indices of corners, anticlockwise from outside. There are none in a cloud of points.
    pub triangles: Vec<[u32; 3]>,
    /// Red, green, blue and opacity, if the file gives them.
    pub color: Option<[f32; 4]>,
}

/// Reads an STL, OBJ or COLLADA file, with its coordinates multiplied by `scale`.
pub fn read_painted(path: &Path, scale: Vec3<f64>) -> Result<Vec<Painted>, Problem> {
    // A saved world may name any path, and a device or a pipe might never end.
    files::Finder::default().find(&path.to_string_lossy(), [path.to_owned()]).and_then(|path| {
        let Mesh { vertices, triangles } = Mesh::joined(super::read(&path, &files::extension(&path))?).scaled(scale);
        Ok(vec![Painted { vertices, triangles, color: None }])
    })
}
