//! Triangles from mesh files.

mod collada;
mod msh;
mod obj;
mod painted;
mod simplify;
mod stl;

use std::path::Path;

use kinetra_collision::{Shape, ShapeError};
use kinetra_math::Vec3;

pub use painted::{Painted, read_painted};
pub use simplify::limit_corners;

use crate::{LoadOptions, LoadProblem, files};

/// Points, with triangles between them or none. Every index is in range.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3<f64>>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn new(vertices: Vec<Vec3<f64>>, triangles: Vec<[u32; 3]>) -> Result<Self, String> {
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            return Err(format!("vertex {index} is not finite"));
        }
        match triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len()) {
            Some(index) => Err(format!("a face names vertex {index}, and there are only {}", vertices.len())),
            None => Ok(Self { vertices, triangles }),
        }
    }

    /// What it counts for among the limits.
    pub fn part_count(&self) -> usize {
        self.vertices.len() + self.triangles.len()
    }

    pub fn joined(pieces: Vec<Self>) -> Self {
        let mut whole = Self::default();
        for Self { vertices, triangles } in pieces {
            let first = whole.vertices.len() as u32;
            whole.vertices.extend(vertices);
            whole.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        }
        whole
    }

    /// Its decomposition if that is asked for; otherwise its convex hull, or its triangles if it is flat.
    pub fn collision_shape(&self, options: &LoadOptions) -> Result<Shape<f64>, ShapeError> {
        if let Some(decomposition) = options.convex_decomposition.filter(|_| !self.triangles.is_empty()) {
            return Shape::convex_decomposition(&self.vertices, &self.triangles, decomposition);
        }
        match Shape::convex_hull(&self.vertices) {
            Err(ShapeError::Flat) if !self.triangles.is_empty() => self.surface(),
            hull => hull,
        }
    }

    pub fn surface(&self) -> Result<Shape<f64>, ShapeError> {
        Shape::triangle_mesh(&self.vertices, &self.triangles)
    }

    /// A mirror image keeps its outside out.
    pub fn scaled(mut self, scale: Vec3<f64>) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = vertex.scale(scale));
        if scale.x * scale.y * scale.z < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }
}

/// The separate objects of a mesh file, of which there is at least one. `format` is an extension in lower case.
pub fn read(path: &Path, format: &str) -> Result<Vec<Mesh>, LoadProblem> {
    let decoder = match format {
        "stl" => stl::decode,
        "obj" => obj::decode,
        "msh" => msh::decode,
        "dae" => collada::decode,
        _ => {
            let message = format!("{} is of no known mesh format; convert it to STL, OBJ or COLLADA", path.display());
            return Err(LoadProblem::Rule(message));
        }
    };
    files::decode(path, |bytes| {
        let mut pieces = decoder(bytes)?;
        pieces.retain(|piece| !piece.vertices.is_empty());
        if pieces.is_empty() { Err("it holds no triangles".to_owned()) } else { Ok(pieces) }
    })
}

/// A whole mesh file as one, with its vertices numbered as the file lists them.
pub fn read_in_order(path: &Path, format: &str) -> Result<Mesh, LoadProblem> {
    if format == "obj" { files::decode(path, obj::decode_in_order) } else { read(path, format).map(Mesh::joined) }
}

/// Splits a polygon about its first corner.
fn fan(polygon: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    polygon.windows(2).skip(1).map(|edge| [polygon[0], edge[0], edge[1]])
}

fn widened(point: [f32; 3]) -> Vec3<f64> {
    Vec3::from(point).cast()
}
