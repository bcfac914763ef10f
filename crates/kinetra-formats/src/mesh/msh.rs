//! MuJoCo's legacy MSH: four 32-bit counts, then positions, normals, texture coordinates and faces.

use super::{Mesh, widened};

pub fn decode(bytes: &[u8]) -> Result<Vec<Mesh>, String> {
    let (words, rest) = bytes.as_chunks();
    let (counts, body) = words.split_first_chunk().ok_or("it is cut short")?;
    let [vertices, normals, texture_coordinates, faces] = counts.map(|count| u64::from(u32::from_le_bytes(count)));
    if !rest.is_empty() || 3 * (vertices + normals + faces) + 2 * texture_coordinates != body.len() as u64 {
        return Err("its length is not what its header counts".to_owned());
    }
    let (positions, indices) = (&body[..3 * vertices as usize], &body[body.len() - 3 * faces as usize..]);
    let vertices = positions.as_chunks().0.iter().map(|point| widened(point.map(f32::from_le_bytes))).collect();
    let triangles = indices.as_chunks().0.iter().map(|triangle| triangle.map(u32::from_le_bytes)).collect();
    Ok(vec![Mesh::new(vertices, triangles)?])
}
