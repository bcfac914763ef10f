//! STL, in binary or as text. Each `solid` of a text file is a piece.

use std::collections::HashMap;

use super::{Mesh, widened};

pub fn decode(bytes: &[u8]) -> Result<Vec<Mesh>, String> {
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    // A binary file may begin with "solid" too, so only its length tells.
    let count = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u64::from(u32::from_le_bytes(count)));
    let binary_length = count.map(|count| 84 + 50 * count).filter(|&length| length <= bytes.len() as u64);
    let data = match binary_length {
        Some(length) => [&[0; 80], &bytes[80..length as usize]].concat(),
        None => {
            let text = kinetra_files::decode_text(bytes).trim_start().to_ascii_lowercase();
            if !text.starts_with("solid") || text.contains('\0') {
                return Err(format!("its {} bytes are too few for the triangles that its header counts", bytes.len()));
            }
            text.into_bytes()
        }
    };
    let solids = mesh_loader::stl::from_slice(&data).map_err(|error| error.to_string())?.meshes;
    solids.iter().map(|solid| welded(&solid.vertices)).collect()
}

/// STL repeats a vertex for each triangle that it is in.
fn welded(corners: &[[f32; 3]]) -> Result<Mesh, String> {
    let (mut vertices, mut indices) = (Vec::new(), HashMap::with_capacity(corners.len() / 4));
    let mut index_of = |corner: [f32; 3]| {
        *indices.entry(corner.map(f32::to_bits)).or_insert_with(|| {
            vertices.push(widened(corner));
            vertices.len() as u32 - 1
        })
    };
    let triangles = corners.as_chunks().0.iter().map(|triangle| triangle.map(&mut index_of)).collect();
    Mesh::new(vertices, triangles)
}
