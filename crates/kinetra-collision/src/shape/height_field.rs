//! Terrain over a regular grid.

use std::ops::ControlFlow;
use std::sync::Arc;

use kinetra_math::{Real, Scalar, Vec3};

use super::origin::Origin;
use super::{Palette, ShapeError, error};
use crate::Aabb;

/// Terrain over a regular grid. See [`Shape::height_field`](super::Shape::height_field).
///
/// As in MuJoCo, a cell is split from (row, column) to (row + 1, column + 1). Its triangles are the parts
/// `2 (row (columns − 1) + column)`, on the +x side of that diagonal, and the next number, on the +y side.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightField<S> {
    heights: Vec<S>,
    columns: usize,
    rows: usize,
    spacing: [S; 2],
    thickness: S,
    /// By triangle; empty if there are none.
    pub(super) holes: Vec<bool>,
    pub(crate) palette: Palette<S>,
    pub(crate) bounds: Aabb<S>,
    /// The heights as they were given, then the two spacings and the thickness.
    pub(super) origin: Origin<(Arc<[f64]>, [f64; 3])>,
}

pub(super) fn build(
    heights: Vec<f64>,
    columns: usize,
    spacing: [f64; 2],
    thickness: f64,
) -> Result<HeightField<f64>, ShapeError> {
    if columns < 2 || heights.len() / 2 < columns || !heights.len().is_multiple_of(columns) {
        return Err(ShapeError::InvalidGrid { heights: heights.len(), columns });
    }
    error::part_count(2 * heights.len())?;
    let rows = heights.len() / columns;
    let half = |count: usize, step: f64| error::size::<f64>("half width", 0.5 * (count - 1) as f64 * step);
    let spacing = [error::size("spacing", spacing[0])?, error::size("spacing", spacing[1])?];
    let (x, y) = (half(columns, spacing[0])?, half(rows, spacing[1])?);
    let thickness = error::size("thickness", thickness)?;
    let (low, high) = heights.iter().fold((f64::MAX, f64::MIN), |(low, high), &z| (low.smaller(z), high.larger(z)));
    let bounds = Aabb::new(Vec3::new(-x, -y, low - thickness), Vec3::new(x, y, high));
    Ok(HeightField {
        origin: Origin::new((heights.as_slice().into(), [spacing[0], spacing[1], thickness])),
        heights,
        columns,
        rows,
        spacing,
        thickness,
        holes: Vec::new(),
        palette: Palette::default(),
        bounds,
    })
}

impl<S: Scalar> HeightField<S> {
    /// The heights (m), row by row.
    pub fn heights(&self) -> &[S] {
        &self.heights
    }

    /// The length of a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The distance between columns, and between rows (m).
    pub fn spacing(&self) -> [S; 2] {
        self.spacing
    }

    /// How far below the surface it is solid (m).
    pub fn thickness(&self) -> S {
        self.thickness
    }

    /// The number of triangles, holes included.
    pub fn triangle_count(&self) -> usize {
        2 * (self.rows - 1) * (self.columns - 1)
    }

    /// The corners of a triangle, anticlockwise from above; `None` for a hole or a number out of range.
    pub fn triangle(&self, part: u32) -> Option<[Vec3<S>; 3]> {
        ((part as usize) < self.triangle_count() && !self.is_hole(part)).then(|| self.corners(part))
    }

    #[inline]
    pub(crate) fn is_hole(&self, part: u32) -> bool {
        self.holes.get(part as usize) == Some(&true)
    }

    #[inline]
    pub(crate) fn corners(&self, part: u32) -> [Vec3<S>; 3] {
        let [a, b, c] = self.grid_corners(part);
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    /// The column and row of each corner.
    #[inline]
    fn grid_corners(&self, part: u32) -> [[i32; 2]; 3] {
        let across = self.columns as u32 - 1;
        let (x, y) = ((part / 2 % across) as i32, (part / 2 / across) as i32);
        if part & 1 == 0 { [[x, y], [x + 1, y], [x + 1, y + 1]] } else { [[x, y], [x + 1, y + 1], [x, y + 1]] }
    }

    #[inline]
    pub(crate) fn vertex(&self, [column, row]: [i32; 2]) -> Vec3<S> {
        Vec3::new(
            self.bounds.min.x + self.spacing[0] * S::from_int(column),
            self.bounds.min.y + self.spacing[1] * S::from_int(row),
            self.heights[row as usize * self.columns + column as usize],
        )
    }

    /// Visits the triangles, with their corners, whose prisms may overlap `bounds`.
    #[inline]
    pub(crate) fn visit<B>(
        &self,
        bounds: Aabb<S>,
        mut visit: impl FnMut(u32, [Vec3<S>; 3]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if !bounds.overlaps(self.bounds) {
            return ControlFlow::Continue(());
        }
        let cells = |axis: usize, count: usize| {
            let cell = |at: S| ((at - self.bounds.min[axis]) / self.spacing[axis]).floor_to_int();
            cell(bounds.min[axis]).clamp(0, count as i32 - 2)..=cell(bounds.max[axis]).clamp(0, count as i32 - 2)
        };
        for y in cells(1, self.rows) {
            for x in cells(0, self.columns) {
                let (low, high) = (self.vertex([x, y]), self.vertex([x + 1, y + 1]));
                let first = 2 * (y as u32 * (self.columns as u32 - 1) + x as u32);
                let halves = [[low, self.vertex([x + 1, y]), high], [low, high, self.vertex([x, y + 1])]];
                for (part, [a, b, c]) in (first..).zip(halves) {
                    let (bottom, top) = (a.z.smaller(b.z).smaller(c.z) - self.thickness, a.z.larger(b.z).larger(c.z));
                    if bottom <= bounds.max.z && bounds.min.z <= top && !self.is_hole(part) {
                        visit(part, [a, b, c])?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The height over `point`, or at the border if it is beyond that. Holes are ignored.
    pub(crate) fn height_near(&self, point: Vec3<S>) -> S {
        let locate = |axis: usize, count: usize| {
            let at = (point[axis] - self.bounds.min[axis]) / self.spacing[axis];
            let cell = at.floor_to_int().clamp(0, count as i32 - 2);
            (cell, (at - S::from_int(cell)).clamped(S::ZERO, S::ONE))
        };
        let ((x, across), (y, along)) = (locate(0, self.columns), locate(1, self.rows));
        let middle = self.vertex(if across >= along { [x + 1, y] } else { [x, y + 1] }).z;
        let (low, high) = (self.vertex([x, y]).z, self.vertex([x + 1, y + 1]).z);
        low + (middle - low) * across.larger(along) + (high - middle) * across.smaller(along)
    }

    /// Whether the grid has a triangle with these corners, and it is no hole.
    fn has_triangle(&self, corners: [[i32; 2]; 3]) -> bool {
        let [x, y] = [0, 1].map(|axis| corners[0][axis].min(corners[1][axis]).min(corners[2][axis]));
        let across = self.columns as i32 - 1;
        (0..across).contains(&x)
            && (0..self.rows as i32 - 1).contains(&y)
            && !self.is_hole(2 * (y * across + x) as u32 + u32::from(corners.contains(&[x, y + 1])))
    }

    /// The way from a corner to the far vertex of the triangle beyond the edge that starts there, if there is one.
    pub(crate) fn wing(&self, part: u32, corner: usize) -> Option<Vec3<S>> {
        let corners = self.grid_corners(part);
        let [from, to, opposite] = [0, 1, 2].map(|turn| corners[(corner + turn) % 3]);
        let far = [0, 1].map(|axis| from[axis] + to[axis] - opposite[axis]);
        self.has_triangle([from, to, far]).then(|| self.vertex(far) - self.vertex(from))
    }

    /// Visits the edges out of a corner, and tells whether it is on the border or at a hole.
    pub(crate) fn visit_ring(&self, part: u32, corner: usize, mut visit: impl FnMut(Vec3<S>)) -> bool {
        let [x, y] = self.grid_corners(part)[corner];
        let ring = [[x + 1, y], [x + 1, y + 1], [x, y + 1], [x - 1, y], [x - 1, y - 1], [x, y - 1]];
        let present: [bool; 6] = std::array::from_fn(|k| self.has_triangle([[x, y], ring[k], ring[(k + 1) % 6]]));
        for k in (0..6).filter(|&k| present[k] || present[(k + 5) % 6]) {
            visit(self.vertex(ring[k]) - self.vertex([x, y]));
        }
        present.contains(&false)
    }

    pub(super) fn set_holes(&mut self, per_triangle: &[bool]) -> Result<(), ShapeError> {
        if per_triangle.len() != self.triangle_count() {
            return Err(ShapeError::WrongCount { given: per_triangle.len(), triangles: self.triangle_count() });
        }
        self.holes = per_triangle.to_vec();
        Ok(())
    }

    pub(super) fn cast<T: Scalar>(&self) -> Result<HeightField<T>, ShapeError> {
        Ok(HeightField {
            heights: self.heights.iter().map(|height| height.cast()).collect(),
            columns: self.columns,
            rows: self.rows,
            spacing: [error::size("spacing", self.spacing[0])?, error::size("spacing", self.spacing[1])?],
            thickness: error::size("thickness", self.thickness)?,
            holes: self.holes.clone(),
            palette: self.palette.cast()?,
            bounds: self.bounds.cast(),
            origin: self.origin.rounded_to::<T>(),
        })
    }
}
