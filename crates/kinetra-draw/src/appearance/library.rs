//! The meshes that have been made, so that equal shapes share one.

use std::any::Any;
use std::sync::Arc;

use kinetra_collision::Shape;
use kinetra_formats::read_painted;
use kinetra_math::{Quat, Scalar, Vec3};
use kinetra_scene::{Visual, VisualGeometry, Warning};
use rustc_hash::FxHashMap;

use super::key::{Key, Tag};
use super::palette;
use crate::mesh::MeshBuilder;
use crate::piece::{self, Piece, Round, Visitor};
use crate::{Color, Mesh, Part, Point, Pose};

#[derive(Default)]
pub(super) struct Library {
    entries: FxHashMap<Key, Entry>,
    pub warnings: Vec<Warning>,
}

/// One for each colour of a file. There are none if it could not be drawn.
type Meshes = Vec<(Arc<Mesh>, Option<Color>)>;

struct Entry {
    meshes: Meshes,
    /// Keeps the key's addresses from being used again.
    _source: Box<dyn Any + Send + Sync>,
}

fn built(pieces: &dyn Fn(Visitor)) -> Meshes {
    let mut builder = MeshBuilder::default();
    pieces(&mut |pose, piece| builder.add(pose, piece));
    builder.finish().map(|mesh| (mesh, None)).into_iter().collect()
}

/// Points without triangles are drawn as their hull.
fn of_triangles(vertices: &[Point], triangles: &[[u32; 3]]) -> Result<Meshes, String> {
    if triangles.as_flattened().iter().any(|&vertex| vertex as usize >= vertices.len()) {
        return Err("a triangle names a vertex that is not there".to_owned());
    } else if triangles.is_empty() {
        let hull = Shape::convex_hull(vertices).map_err(|error| error.to_string())?;
        return Ok(built(&|visit| piece::of_shape(&hull, Pose::IDENTITY, visit)));
    }
    let corners = |triangle: &[u32; 3]| Piece::Triangle(triangle.map(|vertex| vertices[vertex as usize]));
    Ok(built(&|visit| triangles.iter().for_each(|triangle| visit(Pose::IDENTITY, corners(triangle)))))
}

fn of_geometry(geometry: &VisualGeometry) -> Result<Meshes, String> {
    let mut meshes = Vec::new();
    match geometry {
        VisualGeometry::Shape(shape) => meshes = built(&|visit| piece::of_shape(shape, Pose::IDENTITY, visit)),
        VisualGeometry::Triangles { vertices, triangles } => meshes = of_triangles(vertices, triangles)?,
        VisualGeometry::MeshFile { path, scale } => {
            for it in read_painted(path, *scale).map_err(|problem| problem.to_string())? {
                meshes.extend(of_triangles(&it.vertices, &it.triangles)?.into_iter().map(|(mesh, _)| (mesh, it.color)));
            }
        }
        _ => {}
    }
    if meshes.is_empty() { Err("it has no triangle of a finite area".to_owned()) } else { Ok(meshes) }
}

impl Library {
    pub fn shape<S: Scalar>(&mut self, shape: &Shape<S>) -> Option<Arc<Mesh>> {
        let pieces = |visit: Visitor| piece::of_shape(shape, Pose::IDENTITY, visit);
        self.single(Key::default().shape(shape), Box::new(shape.clone()), &pieces)
    }

    /// The parts of a body's visuals, or `None` if not one of them can be drawn.
    pub fn visuals(&mut self, body: &str, visuals: &[Visual], plain: Color) -> Option<Vec<Part>> {
        let mut parts = None;
        for visual in visuals {
            if visual.color.is_some_and(|color| color[3] <= 0.0) {
                parts.get_or_insert_with(Vec::new);
                continue;
            }
            let key = std::mem::take(Key::default().geometry(&visual.geometry));
            let entry = self.entries.entry(key).or_insert_with(|| {
                let warn = |why| {
                    self.warnings.push(Warning::new(format!("a visual of the body {body:?} is not drawn: {why}")))
                };
                let meshes = of_geometry(&visual.geometry).map_err(warn).unwrap_or_default();
                Entry { meshes, _source: Box::new(visual.geometry.clone()) }
            });
            for (mesh, own) in &entry.meshes {
                let (pose, color) = (visual.pose.normalized().unwrap_or_default(), visual.color.or(*own));
                let part = Part::new(&visual.name, mesh.clone(), pose, color.unwrap_or(plain));
                parts.get_or_insert_with(Vec::new).push(part);
            }
        }
        parts
    }

    /// A tyre about y, and two spokes that stand out of its sides to show it turn.
    pub fn wheel(&mut self, radius: f64, width: f64) -> Vec<Part> {
        let size = Vec3::new(radius, radius, width);
        let tyre = Round::Frustum { bottom: radius, top: radius, half_height: width / 2.0 };
        let spokes = |visit: Visitor| {
            for [x, y] in [[0.7, 0.1], [0.1, 0.7]] {
                piece::of_cuboid(size.scale(Vec3::new(x, y, 0.53)), Pose::IDENTITY, visit);
            }
        };
        let tyre = |visit: Visitor| visit(Pose::IDENTITY, Piece::Round(tyre));
        let tyre = self.single(Key::default().sized(Tag::Tyre, size), Box::new(()), &tyre);
        let spokes = self.single(Key::default().sized(Tag::Spokes, size), Box::new(()), &spokes);
        let pose = Pose::from_rotation(Quat::between(Vec3::Z, Vec3::Y));
        let parts = [("tyre", tyre, palette::TYRE), ("spokes", spokes, palette::LINK)];
        parts.into_iter().filter_map(|(name, mesh, color)| Some(Part::new(name, mesh?, pose, color))).collect()
    }

    /// Forgets the meshes that nobody holds. What failed is kept, so that it is tried and reported once.
    pub fn forget_unused(&mut self) {
        let is_held = |(mesh, _): &(Arc<Mesh>, _)| Arc::strong_count(mesh) > 1;
        self.entries.retain(|_, entry| entry.meshes.is_empty() || entry.meshes.iter().any(is_held));
    }

    fn single(
        &mut self,
        key: &mut Key,
        source: Box<dyn Any + Send + Sync>,
        pieces: &dyn Fn(Visitor),
    ) -> Option<Arc<Mesh>> {
        let entry = self.entries.entry(std::mem::take(key));
        let entry = entry.or_insert_with(|| Entry { meshes: built(pieces), _source: source });
        entry.meshes.first().map(|(mesh, _)| mesh.clone())
    }
}
