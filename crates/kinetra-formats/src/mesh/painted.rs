//! A mesh file as it is drawn.

use std::collections::HashMap;
use std::path::Path;

use kinetra_math::Vec3;

use super::{Mesh, collada, obj};
use crate::{LoadProblem, files};

/// A piece of a file, with the colour of each of its triangles.
pub(super) type PaintedPiece = (Mesh, Vec<Option<[f32; 4]>>);

/// The triangles of a mesh file that have one colour.
#[derive(Clone, Debug, Default)]
pub struct Painted {
    /// The corners (m).
    pub vertices: Vec<Vec3<f64>>,
    /// Indices of corners, anticlockwise from outside. There are none in a cloud of points.
    pub triangles: Vec<[u32; 3]>,
    /// Red, green, blue and opacity, if the file gives them. A texture is no colour.
    pub color: Option<[f32; 4]>,
}

/// Reads an STL, OBJ or COLLADA file, with its coordinates multiplied by `scale`.
pub fn read_painted(path: &Path, scale: Vec3<f64>) -> Result<Vec<Painted>, LoadProblem> {
    // A saved world may name any path, and a device or a pipe might never end.
    let path = &files::Finder::default().find(&path.to_string_lossy(), [path.to_owned()])?;
    let format = files::extension(path);
    let pieces = match &*format {
        "obj" => files::decode(path, |bytes| obj::decode_painted(bytes, path))?,
        "dae" => files::decode(path, collada::decode_painted)?,
        _ => Vec::new(),
    };
    if pieces.iter().all(|(mesh, _)| mesh.triangles.is_empty()) {
        let Mesh { vertices, triangles } = Mesh::joined(super::read(path, &format)?).scaled(scale);
        return Ok(vec![Painted { vertices, triangles, color: None }]);
    }
    let (mut groups, mut group_of) = (Vec::<Painted>::new(), HashMap::new());
    for (mesh, colors) in pieces {
        let mesh = mesh.scaled(scale);
        for (triangle, color) in mesh.triangles.iter().zip(colors.into_iter().chain(std::iter::repeat(None))) {
            let group = *group_of.entry(color.map(|color| color.map(f32::to_bits))).or_insert_with(|| {
                groups.push(Painted { color, ..Painted::default() });
                groups.len() - 1
            });
            let Painted { vertices, triangles, .. } = &mut groups[group];
            triangles.push([0, 1, 2].map(|corner| vertices.len() as u32 + corner));
            vertices.extend(triangle.map(|vertex| mesh.vertices[vertex as usize]));
        }
    }
    Ok(groups)
}
