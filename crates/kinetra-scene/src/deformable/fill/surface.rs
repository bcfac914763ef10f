//! A closed triangle mesh, as a region to fill.

use kinetra_collision::internal::{closest_point, ray_cast};
use kinetra_collision::{Interior, Shape};
use kinetra_math::Vec3;

use super::Region;
use super::lattice::Lattice;
use crate::SceneError;
use crate::deformable::prepare::{Prepared, bounds};

/// A point is on the surface within this share of an edge of the lattice.
const TOUCHING: f64 = 1e-6;

pub struct Surface<'a> {
    shape: Shape<f64>,
    lattice: &'a Lattice,
    /// Each triangle's corners, in half cells.
    triangles: Vec<[[f64; 3]; 3]>,
    /// For each column of cells along z, the triangles whose bounds reach into it.
    columns: Vec<Vec<u32>>,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &Prepared, lattice: &'a Lattice) -> Result<Self, SceneError> {
        let located = |triangle: &[u32; 3]| triangle.map(|corner| lattice.locate(mesh.positions[corner as usize]));
        let triangles: Vec<_> = mesh.triangles.iter().map(located).collect();
        let [width, depth, _] = lattice.counts.map(|count| count as usize);
        let mut columns = vec![Vec::new(); width * depth];
        for (index, triangle) in (0..).zip(&triangles) {
            let (low, high) = bounds(triangle.iter().copied().map(Vec3::from));
            for y in column(low.y)..=column(high.y) {
                (column(low.x)..=column(high.x)).for_each(|x| columns[x + y * width].push(index));
            }
        }
        Ok(Self { shape: Shape::triangle_mesh(&mesh.positions, &mesh.triangles)?, lattice, triangles, columns })
    }
}

fn column(half_cells: f64) -> usize {
    (half_cells / 2.0) as usize
}

/// Whether a point is to the left of an edge, seen from above, and twice the area between them.
///
/// The test is exact, and a point on the line counts as moved by (ε, ε²), so a ray slips between no two triangles.
fn left_of(from: [f64; 3], to: [f64; 3], point: [f64; 3]) -> (bool, f64) {
    let [a, b, c] = [from, to, point].map(|[x, y, _]| robust::Coord { x, y });
    let area = robust::orient2d(a, b, c);
    ([area, a.y - b.y, b.x - a.x].into_iter().find(|&sign| sign != 0.0).is_some_and(|sign| sign > 0.0), area)
}

impl Region for Surface<'_> {
    /// By whether a ray upward leaves more often than it enters.
    fn contains(&self, point: Vec3<f64>) -> bool {
        let point = self.lattice.locate(point);
        let Some(near) = self.columns.get(column(point[0]) + column(point[1]) * self.lattice.counts[0] as usize) else {
            return false;
        };
        let exits = |&index: &u32| {
            let [a, b, c] = self.triangles[index as usize];
            let [(up, u), (second, v), (third, w)] =
                [[b, c], [c, a], [a, b]].map(|[from, to]| left_of(from, to, point));
            let is_hit = up == second && up == third && (u * a[2] + v * b[2] + w * c[2]) / (u + v + w) > point[2];
            i32::from(is_hit) * if up { 1 } else { -1 }
        };
        near.iter().map(exits).sum::<i32>() > 0
    }

    fn entry(&self, outside: Vec3<f64>, inside: Vec3<f64>) -> f64 {
        let length = (inside - outside).length();
        let gap = |point, limit| closest_point(&self.shape, point, limit).map(|it| it.distance.abs());
        if let Some((share, _)) =
            [(0.0, outside), (1.0, inside)].into_iter().find(|it| gap(it.1, TOUCHING * length).is_some())
        {
            return share;
        }
        // Rounding may let this ray slip between two triangles.
        let by_gaps = || {
            let [before, after] = [outside, inside].map(|end| gap(end, length).unwrap_or(length));
            before / (before + after)
        };
        let hit = ray_cast(&self.shape, outside, (inside - outside) / length, length, Interior::Hollow);
        hit.map_or_else(by_gaps, |hit| hit.distance / length)
    }
}
