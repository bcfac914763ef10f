//! STL, in binary or as text. Each `solid` of a text file is a piece.

use std::collections::HashMap;

use super::{Mesh, widened};

pub fn decode(bytes: &[u8]) -> Result<Vec<Mesh>, String> {
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    // A binary file may begin with "solid" too, so only its length tells.
    let count = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u64::from(u32::from_le_bytes(count)));
    if let Some(length) = count.map(|count| 84 + 50 * count).filter(|&length| length <= bytes.len() as u64) {
        return Ok(vec![welded(&binary_corners(&bytes[84..length as usize]))?]);
    }
    let text = kinetra_files::decode_text(bytes).trim_start().to_ascii_lowercase();
    if !text.starts_with("solid") || text.contains('\0') {
        return Err(format!("its {} bytes are too few for the triangles that its header counts", bytes.len()));
    }
    solids(&text)
}

/// Each record is a normal, three corners and two spare bytes.
fn binary_corners(records: &[u8]) -> Vec<[f32; 3]> {
    let corners = records.as_chunks::<50>().0.iter().flat_map(|record| record[12..48].as_chunks().0.as_chunks().0);
    corners.map(|corner| corner.map(f32::from_le_bytes)).collect()
}

/// From text in lower case. Names and normals are not read: exporters put anything there.
fn solids(text: &str) -> Result<Vec<Mesh>, String> {
    let (mut solids, mut corners, mut in_a_row, mut is_open) = (Vec::new(), Vec::new(), 0, false);
    for line in text.split(['\n', '\r']) {
        let (mut words, faulty) = (line.split_whitespace(), || format!("it has the line \"{:.60}\"", line.trim()));
        let Some(keyword) = words.next() else { continue };
        if keyword == "vertex" {
            let mut number = || words.next().map(|word| word.parse().or_else(|_| word.replace(',', ".").parse()));
            let (Some(Ok(x)), Some(Ok(y)), Some(Ok(z)), None) = (number(), number(), number(), number()) else {
                return Err(faulty());
            };
            corners.push([x, y, z]);
            (in_a_row, is_open) = (in_a_row + 1, true);
            continue;
        }
        if ![0, 3].contains(&std::mem::take(&mut in_a_row)) {
            return Err("a facet does not have three vertices".to_owned());
        }
        if keyword.starts_with("endsolid") || keyword == "end" && words.next() == Some("solid") {
            solids.push(welded(&std::mem::take(&mut corners))?);
            is_open = false;
        } else if keyword.starts_with("solid") {
            is_open = true;
        } else if is_open && !["facet", "outer", "end", "color"].iter().any(|known| keyword.starts_with(known)) {
            return Err(faulty());
        }
    }
    if is_open { Err("it is cut short before `endsolid`".to_owned()) } else { Ok(solids) }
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
