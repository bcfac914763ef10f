//! Wavefront OBJ. Each object or group is a piece.

use std::cell::Cell;
use std::path::Path;

use kinetra_math::Vec3;

use super::painted::PaintedPiece;
use super::{Mesh, fan, widened};
use crate::files;
use crate::limits::Limit;

pub fn decode(bytes: &[u8]) -> Result<Vec<Mesh>, String> {
    let mut text = lines(bytes);
    if !text.lines().any(|line| line.split_whitespace().next() == Some("f")) {
        text.push_str(&face_through_every_vertex(&text));
        let clouds = models(&text)?.into_iter().map(|model| Mesh::new(points(&model.mesh), Vec::new()));
        return clouds.collect();
    }
    models(&text)?.iter().map(|model| piece(&model.mesh)).collect()
}

/// A file of materials that cannot be read, or a material with a texture, gives no colour.
pub fn decode_painted(bytes: &[u8], path: &Path) -> Result<Vec<PaintedPiece>, String> {
    let is_first = Cell::new(true);
    // A file has one library, but could name it without end.
    let library = |name: &Path| {
        let path = path.with_file_name(files::portable(&name.to_string_lossy()));
        let text = is_first.replace(false).then(|| files::read(&path).ok()).flatten().unwrap_or_default();
        Ok(tobj::load_mtl_buf(&mut lines(&text).as_bytes()).unwrap_or_default())
    };
    let (models, materials) = models_with(&lines(bytes), &library)?;
    let paint = |model: &tobj::Model| {
        let material =
            model.mesh.material_id.and_then(|id| materials.get(id)).filter(|it| it.diffuse_texture.is_none());
        let opacity = material.and_then(|it| it.dissolve).filter(|&opacity| opacity > 0.0).unwrap_or(1.0);
        let color = material.and_then(|it| it.diffuse).map(|[red, green, blue]| [red, green, blue, opacity]);
        let mesh = piece(&model.mesh)?;
        let colors = vec![color; mesh.triangles.len()];
        Ok((mesh, colors))
    };
    models.iter().map(paint).collect()
}

/// The decoder numbers vertices as faces first use them, so it is given one object, which starts with a face through all.
pub fn decode_in_order(bytes: &[u8]) -> Result<Mesh, String> {
    let text = lines(bytes);
    let is_geometry = |line: &&str| matches!(line.split_whitespace().next(), Some("v" | "vt" | "vn" | "f"));
    let geometry = text.lines().filter(is_geometry).collect::<Vec<_>>().join("\n");
    let whole = models(&(face_through_every_vertex(&text) + &geometry))?.pop().map(|model| model.mesh);
    let mut whole = whole.filter(|whole| whole.positions.len() >= 9).ok_or("it holds no triangles")?;
    whole.indices.drain(..whole.positions.len() / 3);
    whole.face_arities.drain(..whole.face_arities.len().min(1));
    piece(&whole)
}

/// The text in the one spelling that the decoder takes, and without the normals and texture coordinates.
fn lines(bytes: &[u8]) -> String {
    let (text, mut plain) = (kinetra_files::decode_text(bytes), String::with_capacity(bytes.len()));
    let (mut keyword, mut is_continued) = ("", false);
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        if !is_continued {
            keyword = line.split_whitespace().next().unwrap_or_default();
        }
        if ["v", "f"].contains(&keyword) {
            let numbers = line.split('#').next().unwrap_or_default();
            is_continued = numbers.ends_with('\\');
            // Some exporters write in their user's locale.
            for (index, part) in numbers.trim_end_matches('\\').split(',').enumerate() {
                plain.extend([if index == 0 { "" } else { "." }, part]);
            }
            plain.push(if is_continued { ' ' } else { '\n' });
        } else if !["vn", "vt"].contains(&keyword) && !["usemtl", "mtllib"].contains(&line) {
            plain.extend([line, "\n"]);
        }
    }
    plain
}

/// The decoder holds some 80 bytes for a face that the file gives in 8, so a large file is counted first.
fn check_size(text: &str) -> Result<(), String> {
    let parts = |line: &str| match line.trim_start().split_at_checked(2) {
        Some(("v " | "v\t", _)) => 1,
        Some(("f " | "f\t" | "l " | "l\t", corners)) => corners.split_ascii_whitespace().count().max(3) - 2,
        _ => 0,
    };
    let count =
        Limit::MeshParts.check(text.len() / 2).or_else(|_| Limit::MeshParts.check(text.lines().map(parts).sum()));
    count.map_err(|problem| problem.to_string())
}

fn models(text: &str) -> Result<Vec<tobj::Model>, String> {
    models_with(text, &|_| Ok(Default::default())).map(|(models, _)| models)
}

type Library<'a> = &'a dyn Fn(&Path) -> tobj::MTLLoadResult;

fn models_with(text: &str, library: Library) -> Result<(Vec<tobj::Model>, Vec<tobj::Material>), String> {
    check_size(text)?;
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, library).map_err(|error| error.to_string())?;
    Ok((loaded.0, loaded.1.unwrap_or_default()))
}

/// The decoder keeps only the vertices that a face uses, and a point cloud has no face.
fn face_through_every_vertex(text: &str) -> String {
    let count = text.lines().filter(|line| line.split_whitespace().next() == Some("v")).count();
    let corners: String = (1..=count).map(|index| format!(" {index}")).collect();
    if count == 0 { String::new() } else { format!("\nf{corners}\n") }
}

fn points(source: &tobj::Mesh) -> Vec<Vec3<f64>> {
    source.positions.as_chunks().0.iter().copied().map(widened).collect()
}

fn piece(source: &tobj::Mesh) -> Result<Mesh, String> {
    let vertices = points(source);
    if source.face_arities.is_empty() {
        return Mesh::new(vertices, source.indices.as_chunks().0.to_vec());
    }
    let span = |a: u32, b: u32| Some((*vertices.get(a as usize)? - *vertices.get(b as usize)?).length_squared());
    let (mut triangles, mut rest) = (Vec::new(), &source.indices[..]);
    for &corners in &source.face_arities {
        let (polygon, after) = rest.split_at_checked(corners as usize).ok_or("a face is cut short")?;
        match *polygon {
            // Along the shorter diagonal, as MuJoCo splits it: that decides the volume if it is not flat.
            [a, b, c, d] if span(a, c) >= span(b, d) => triangles.extend([[a, b, d], [b, c, d]]),
            _ => triangles.extend(fan(polygon)),
        }
        rest = after;
    }
    Mesh::new(vertices, triangles)
}
