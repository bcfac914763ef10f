//! Triangle meshes.

use std::sync::Arc;

use kinetra_math::{MassProperties, Real, Scalar, Vec3};
use rustc_hash::FxHashMap;

use super::origin::Origin;
use super::tree::{self, Tree};
use super::{Palette, ShapeError, error, mass};
use crate::Aabb;

/// Stands for the vertex beyond an edge that has no triangle beyond it.
const OPEN: u32 = u32::MAX;

/// A surface of triangles. See [`Shape::triangle_mesh`](super::Shape::triangle_mesh).
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh<S> {
    vertices: Vec<Vec3<S>>,
    pub(super) triangles: Arc<[[u32; 3]]>,
    /// Zero for a triangle without area.
    pub(crate) normals: Vec<Vec3<S>>,
    adjacency: Adjacency,
    pub(crate) tree: Tree<S>,
    pub(crate) palette: Palette<S>,
    pub(crate) bounds: Aabb<S>,
    pub(crate) outer_radius: S,
    pub(crate) unit_mass: MassProperties<f64>,
    /// The vertices as they were given.
    pub(super) origin: Origin<Arc<[Vec3<f64>]>>,
}

/// What surrounds each triangle, with vertices in the same place counted as one.
#[derive(Clone, Debug, PartialEq)]
struct Adjacency {
    /// For the edge from each corner to the next, the far vertex of the triangle beyond it.
    wings: Vec<[u32; 3]>,
    /// For each vertex, the range of `rings` that lists the vertices joined to it by an edge.
    ring_ranges: Vec<[u32; 2]>,
    rings: Vec<u32>,
    /// For each vertex, whether an edge at it has no triangle beyond.
    on_border: Vec<bool>,
}

pub(super) fn build(vertices: Vec<Vec3<f64>>, triangles: &[[u32; 3]]) -> Result<TriangleMesh<f64>, ShapeError> {
    error::part_count(triangles.len().max(vertices.len()))?;
    let count = vertices.len();
    for (triangle, indices) in triangles.iter().enumerate() {
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(ShapeError::InvalidIndex { triangle, list: "vertex", index: index as usize, count });
        }
    }
    let corners = |indices: [u32; 3]| indices.map(|index| vertices[index as usize]);
    let normals: Vec<_> = triangles.iter().map(|&indices| normal(corners(indices))).collect();
    let with_area = || (0..).zip(triangles).filter(|&(part, _)| normals[part as usize] != Vec3::ZERO);
    let leaves: Vec<_> = with_area().map(|(part, &indices)| (part, Aabb::of_points(corners(indices)))).collect();
    let bounds = leaves.iter().map(|leaf| leaf.1).reduce(Aabb::union).ok_or(ShapeError::Empty)?;
    let used = with_area().flat_map(|(_, &indices)| corners(indices));
    let outer_radius = used.map(Vec3::length).fold(0.0, f64::larger);

    let mut first_at = FxHashMap::default();
    let weld =
        |(index, vertex): (u32, &Vec3<f64>)| *first_at.entry(vertex.to_array().map(f64::to_bits)).or_insert(index);
    let welded: Vec<u32> = (0..).zip(&vertices).map(weld).collect();
    let edges = sorted_edges(triangles, &welded);
    let unit_mass = match is_closed(&edges) {
        true => mass::enclosed(triangles.iter().map(|&indices| corners(indices)), bounds.center()),
        false => MassProperties::ZERO,
    };
    let adjacency = Adjacency::new(edges, &normals, &welded);
    let (tree, triangles, palette) = (tree::build(leaves), triangles.into(), Palette::default());
    let origin = Origin::new(vertices.as_slice().into());
    Ok(TriangleMesh { vertices, triangles, normals, adjacency, tree, palette, bounds, outer_radius, unit_mass, origin })
}

/// The unit normal, or zero if the area is lost in rounding.
fn normal([a, b, c]: [Vec3<f64>; 3]) -> Vec3<f64> {
    let cross = (b - a).cross(c - a);
    let has_area = cross.length() > 1e-12 * ((b - a).length_squared() + (c - a).length_squared());
    cross.normalized().filter(|_| has_area).unwrap_or(Vec3::ZERO)
}

/// One triangle's side of an edge. Sorting brings the sides of an edge together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    /// The lower vertex first.
    ends: [u32; 2],
    triangle: u32,
    corner: u8,
    ascending: bool,
    far_vertex: u32,
}

fn sorted_edges(triangles: &[[u32; 3]], welded: &[u32]) -> Vec<HalfEdge> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (triangle, indices) in (0..).zip(triangles) {
        for corner in 0..3u8 {
            let [from, to, far_vertex] = [0, 1, 2].map(|k| welded[indices[usize::from((corner + k) % 3)] as usize]);
            if from != to {
                let ends = [from.min(to), from.max(to)];
                edges.push(HalfEdge { ends, triangle, corner, ascending: from < to, far_vertex });
            }
        }
    }
    edges.sort_unstable();
    edges
}

/// Whether every edge is run along equally often in each direction.
fn is_closed(edges: &[HalfEdge]) -> bool {
    let balanced = |sides: &[HalfEdge]| 2 * sides.iter().filter(|side| side.ascending).count() == sides.len();
    edges.chunk_by(|a, b| a.ends == b.ends).all(balanced)
}

impl Adjacency {
    fn new(mut edges: Vec<HalfEdge>, normals: &[Vec3<f64>], welded: &[u32]) -> Self {
        edges.retain(|edge| normals[edge.triangle as usize] != Vec3::ZERO);
        let mut wings = vec![[OPEN; 3]; normals.len()];
        let mut links = Vec::with_capacity(edges.len());
        let mut on_border = vec![false; welded.len()];
        for sides in edges.chunk_by(|a, b| a.ends == b.ends) {
            let [low, high] = sides[0].ends;
            links.extend([[low, high], [high, low]]);
            // A doubled triangle is not its own neighbour. Where more than two meet, the first stands for all.
            let first = sides[0].far_vertex;
            let second = sides.iter().map(|side| side.far_vertex).find(|&far| far != first).unwrap_or(OPEN);
            if second == OPEN {
                (on_border[low as usize], on_border[high as usize]) = (true, true);
            }
            for side in sides {
                let wing = if side.far_vertex == first { second } else { first };
                wings[side.triangle as usize][usize::from(side.corner)] = wing;
            }
        }
        links.sort_unstable();
        let (mut ranges, mut start) = (vec![[0; 2]; welded.len()], 0);
        for ring in links.chunk_by(|a, b| a[0] == b[0]) {
            ranges[ring[0][0] as usize] = [start, start + ring.len() as u32];
            start += ring.len() as u32;
        }
        let ring_ranges = welded.iter().map(|&vertex| ranges[vertex as usize]).collect();
        let on_border = welded.iter().map(|&vertex| on_border[vertex as usize]).collect();
        Self { wings, ring_ranges, on_border, rings: links.iter().map(|link| link[1]).collect() }
    }
}

impl<S: Scalar> TriangleMesh<S> {
    /// The vertices, as given.
    pub fn vertices(&self) -> &[Vec3<S>] {
        &self.vertices
    }

    /// The triangles, as given. A triangle's place in this list is its part number.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    #[inline]
    pub(crate) fn corners(&self, part: u32) -> [Vec3<S>; 3] {
        let [a, b, c] = self.triangles[part as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The way from a corner to the far vertex of the triangle beyond the edge that starts there, if there is one.
    pub(crate) fn wing(&self, part: u32, corner: usize) -> Option<Vec3<S>> {
        let far = self.vertices.get(self.adjacency.wings[part as usize][corner] as usize)?;
        Some(*far - self.vertices[self.triangles[part as usize][corner] as usize])
    }

    /// Visits the edges out of a corner, and tells whether it is on a border.
    pub(crate) fn visit_ring(&self, part: u32, corner: usize, mut visit: impl FnMut(Vec3<S>)) -> bool {
        let vertex = self.triangles[part as usize][corner] as usize;
        let [start, end] = self.adjacency.ring_ranges[vertex];
        for &to in &self.adjacency.rings[start as usize..end as usize] {
            visit(self.vertices[to as usize] - self.vertices[vertex]);
        }
        self.adjacency.on_border[vertex]
    }

    pub(super) fn cast<T: Scalar>(&self) -> Result<TriangleMesh<T>, ShapeError> {
        error::size::<T>("size of the mesh", self.bounds.half_extents().max_component())?;
        Ok(TriangleMesh {
            vertices: self.vertices.iter().map(|vertex| vertex.cast()).collect(),
            triangles: self.triangles.clone(),
            normals: self.normals.iter().map(|normal| normal.cast()).collect(),
            adjacency: self.adjacency.clone(),
            tree: self.tree.cast(),
            palette: self.palette.cast()?,
            bounds: self.bounds.cast(),
            outer_radius: self.outer_radius.cast(),
            unit_mass: self.unit_mass,
            origin: self.origin.rounded_to::<T>(),
        })
    }
}
