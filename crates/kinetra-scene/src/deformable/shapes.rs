//! Deformables of common shapes.

use kinetra_math::Vec3;

use super::{Deformable, Elements};
use crate::error::Item;
use crate::{ItemKind, SceneError};

/// The most vertices that a shape is made with. More would be a slip that exhausts the memory.
pub(super) const MOST_VERTICES: usize = 1 << 22;

/// The six tetrahedra around a cube's diagonal (Kuhn's). A corner's bits 0, 1 and 2 are its x, y and z.
const CUBE: [[usize; 4]; 6] = [[0, 1, 3, 7], [0, 3, 2, 7], [0, 2, 6, 7], [0, 6, 4, 7], [0, 4, 5, 7], [0, 5, 1, 7]];

impl Deformable {
    /// Cloth in the shape of any triangle mesh, open or closed.
    pub fn cloth(
        vertices: impl IntoIterator<Item = impl Into<Vec3<f64>>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self::new(vertices, Elements::Cloth(triangles.into_iter().collect()))
    }

    /// A rectangle of cloth about the origin, in the plane z = 0, from its sides (m) and the vertices along each.
    ///
    /// The vertex `i` along x and `j` along y has the index `i + j * counts[0]`.
    pub fn cloth_grid(size: [f64; 2], counts: [u32; 2]) -> Result<Self, SceneError> {
        check_grid(&size, &counts)?;
        let [columns, rows] = counts;
        let place = |axis: usize, index| size[axis] * (fraction(index, counts[axis]) - 0.5);
        let vertices = (0..rows).flat_map(|j| (0..columns).map(move |i| Vec3::new(place(0, i), place(1, j), 0.0)));
        let squares = (0..rows - 1).flat_map(|j| (0..columns - 1).map(move |i| (i, j)));
        // The diagonals alternate, so that the cloth leans to neither side.
        let triangles = squares.flat_map(|(i, j)| {
            let [a, b, c, d] = [0, 1, columns + 1, columns].map(|offset| i + j * columns + offset);
            if (i + j) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
        });
        Ok(Self::cloth(vertices, triangles))
    }

    /// A rope through some points.
    pub fn rope(points: impl IntoIterator<Item = impl Into<Vec3<f64>>>, radius: f64) -> Self {
        let rope = Self::new(points, Elements::Rope(Vec::new()));
        let segments = (1..rope.vertices.len() as u32).map(|end| [end - 1, end]).collect();
        Self { elements: Elements::Rope(segments), radius, ..rope }
    }

    /// A straight rope of equal segments.
    pub fn rope_between(
        start: impl Into<Vec3<f64>>,
        end: impl Into<Vec3<f64>>,
        segments: u32,
        radius: f64,
    ) -> Result<Self, SceneError> {
        Ok(Self::rope(line(start.into(), end.into(), segments)?, radius))
    }

    /// Strands of hair or cable, each through its points from root to tip. Vertices count on from strand to strand.
    pub fn rods(
        strands: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vec3<f64>>>>,
        radius: f64,
    ) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for strand in strands {
            let root = vertices.len() as u32;
            vertices.extend(strand.into_iter().map(Into::into));
            indices.push((root..vertices.len() as u32).collect());
        }
        Self::new(vertices, Elements::Rods(indices)).with_radius(radius)
    }

    /// One straight rod of equal segments.
    pub fn rod_between(
        start: impl Into<Vec3<f64>>,
        end: impl Into<Vec3<f64>>,
        segments: u32,
        radius: f64,
    ) -> Result<Self, SceneError> {
        Ok(Self::rods([line(start.into(), end.into(), segments)?], radius))
    }

    /// A solid of given tetrahedra. The first three corners of each run anticlockwise, as seen from its fourth.
    pub fn solid(
        vertices: impl IntoIterator<Item = impl Into<Vec3<f64>>>,
        tetrahedra: impl IntoIterator<Item = [u32; 4]>,
    ) -> Self {
        Self::new(vertices, Elements::Solid(tetrahedra.into_iter().collect()))
    }

    /// A solid box about the origin, from half the length of each side (m) and the vertices along each.
    ///
    /// The vertex `i` along x, `j` along y and `k` along z has the index `i + (j + k * counts[1]) * counts[0]`. Each cell
    /// has six tetrahedra.
    pub fn solid_box(half_extents: impl Into<Vec3<f64>>, counts: [u32; 3]) -> Result<Self, SceneError> {
        let half_extents = half_extents.into();
        check_grid(&half_extents.to_array(), &counts)?;
        let vertices = lattice(counts).map(|at| {
            Vec3::from([0, 1, 2].map(|axis| half_extents[axis] * (2.0 * fraction(at[axis], counts[axis]) - 1.0)))
        });
        // Each cell mirrors its neighbours, so that the solid leans to no side.
        let tetrahedra = lattice(counts.map(|count| count - 1)).flat_map(|cell| {
            let corner = move |bits: usize| {
                let [i, j, k] = [0, 1, 2].map(|axis| cell[axis] + ((cell[axis] ^ (bits >> axis) as u32) & 1));
                i + (j + k * counts[1]) * counts[0]
            };
            let mirrored = cell.iter().sum::<u32>() % 2 == 1;
            CUBE.map(|[a, b, c, d]| if mirrored { [a, c, b, d] } else { [a, b, c, d] }.map(corner))
        });
        Ok(Self::solid(vertices, tetrahedra))
    }
}

fn check_grid(size: &[f64], counts: &[u32]) -> Result<(), SceneError> {
    let item = Item::new(ItemKind::Deformable, "");
    size.iter().try_for_each(|&length| item.positive("size", length))?;
    item.require(counts.iter().all(|&count| count >= 2), "a side has fewer than two vertices; give it more")?;
    let total = counts.iter().fold(1usize, |total, &count| total.saturating_mul(count as usize));
    if total > MOST_VERTICES {
        return Err(item.error(format_args!("it would have {total} vertices; give it at most {MOST_VERTICES}")));
    }
    Ok(())
}

fn fraction(index: u32, count: u32) -> f64 {
    f64::from(index) / f64::from(count - 1)
}

fn line(start: Vec3<f64>, end: Vec3<f64>, segments: u32) -> Result<impl Iterator<Item = Vec3<f64>>, SceneError> {
    let count = segments.saturating_add(1);
    check_grid(&[(end - start).length()], &[count])?;
    Ok((0..count).map(move |index| start + (end - start) * fraction(index, count)))
}

/// Every triple below `counts`, with the first changing fastest.
pub(super) fn lattice(counts: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..counts[2]).flat_map(move |k| (0..counts[1]).flat_map(move |j| (0..counts[0]).map(move |i| [i, j, k])))
}
