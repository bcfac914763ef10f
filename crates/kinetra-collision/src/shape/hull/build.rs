//! From a cloud of points to a [`ConvexHull`].

use kinetra_math::{Real, Vec3};

use super::merge::{Polygons, merge};
use super::quickhull::{Facet, triangulate};
use super::{ConvexHull, Spoke};
use crate::Aabb;
use crate::shape::origin::Origin;
use crate::shape::{ShapeError, error, mass};

/// Points this close to a face, as a share of the largest coordinate, lie in it. Mesh files hold single precision.
const COPLANAR: f64 = 4.0 * f32::EPSILON as f64;
/// The same as a share of the hull's size, which limits it for a hull far from its origin.
const MOST_COPLANAR: f64 = 1e-5;
/// No number type's arithmetic is at home on a hull smaller than this (m).
const SMALLEST: f64 = 1e-9;
/// How often the hull is rebuilt without the vertices that lie in a face or on an edge.
const MOST_REBUILDS: usize = 2;

pub(in crate::shape) fn build(points: &[Vec3<f64>]) -> Result<ConvexHull<f64>, ShapeError> {
    error::part_count(points.len())?;
    let bounds = Aabb::of_points(points.iter().copied());
    let size = (bounds.max - bounds.min).max_component();
    if size < SMALLEST {
        return Err(ShapeError::Flat);
    }
    let tolerance = (COPLANAR * bounds.min.abs().max(bounds.max.abs()).max_component()).smaller(MOST_COPLANAR * size);
    let (given, mut points) = (points, points.to_vec());
    for rebuilds in 0.. {
        let mut facets = triangulate(&points, 4.0 * tolerance).ok_or(ShapeError::Flat)?;
        let numbers = keep_only(&mut points, facets.iter().flat_map(|facet| facet.corners));
        facets.iter_mut().for_each(|facet| facet.corners = facet.corners.map(|index| numbers[index as usize]));
        let polygons = merge(&points, &facets, tolerance);
        let mut corners = points.clone();
        keep_only(&mut corners, polygons.corners.iter().copied());
        // On a finely rounded hull a few spare vertices cost less than a rebuild.
        if rebuilds == MOST_REBUILDS || points.len() - corners.len() <= points.len() / 256 {
            return Ok(assemble(given, points, &facets, polygons));
        }
        points = corners;
    }
    Err(ShapeError::Flat)
}

/// Keeps the points that are named, in order, and returns their new numbers by their old ones.
fn keep_only(points: &mut Vec<Vec3<f64>>, named: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers = vec![u32::MAX; points.len()];
    named.for_each(|index| numbers[index as usize] = 0);
    let mut count = 0;
    for (index, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number == 0) {
        (points[count], *number) = (points[index], count as u32);
        count += 1;
    }
    points.truncate(count);
    numbers
}

fn assemble(given: &[Vec3<f64>], vertices: Vec<Vec3<f64>>, facets: &[Facet], polygons: Polygons) -> ConvexHull<f64> {
    let (spoke_starts, spokes) = spokes(&vertices, facets, &polygons.face_of_facet);
    let bounds = Aabb::of_points(vertices.iter().copied());
    let triangles = facets.iter().map(|facet| facet.corners.map(|index| vertices[index as usize]));
    let unit_mass = mass::enclosed(triangles, bounds.center());
    let center = unit_mass.center;
    let depths = polygons.faces.iter().map(|face| face.offset - face.normal.dot(center));
    let hull = ConvexHull {
        inner_radius: depths.fold(f64::MAX, f64::smaller),
        outer_radius: vertices.iter().map(|vertex| vertex.length()).fold(0.0, f64::larger),
        vertices,
        faces: polygons.faces,
        corners: polygons.corners,
        spoke_starts,
        spokes,
        blocks: Vec::new(),
        starts: Vec::new(),
        start_resolution: 0,
        bounds,
        center,
        unit_mass,
        origin: Origin::new(given.into()),
    };
    hull.with_support_tables()
}

/// The edges out of each vertex, and where each vertex's list starts.
fn spokes(vertices: &[Vec3<f64>], facets: &[Facet], face_of_facet: &[u32]) -> (Vec<u32>, Vec<Spoke<f64>>) {
    let mut starts = vec![0u32; vertices.len() + 1];
    facets.iter().flat_map(|facet| facet.corners).for_each(|vertex| starts[vertex as usize + 1] += 1);
    (0..vertices.len()).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
    let (mut next, mut spokes) = (starts.clone(), vec![Spoke::default(); 3 * facets.len()]);
    for (facet, &face) in facets.iter().zip(face_of_facet) {
        for edge in 0..3 {
            let (from, to) = (facet.corners[edge] as usize, facet.corners[(edge + 1) % 3]);
            let direction = (vertices[to as usize] - vertices[from]).normalized().unwrap_or(Vec3::ZERO);
            let faces = [face, face_of_facet[facet.neighbors[edge] as usize]];
            spokes[next[from] as usize] = Spoke { direction, to, faces };
            next[from] += 1;
        }
    }
    (starts, spokes)
}
