//! The triangles of a mesh or a height field, and what surrounds each.

use std::ops::ControlFlow;

use kinetra_math::{Scalar, Vec3};

use super::simplex::triangle_normal;
use crate::numeric::unit;
use crate::{Aabb, HeightField, TriangleMesh};

/// A shape that is made of triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface<'a, S> {
    Mesh(&'a TriangleMesh<S>),
    HeightField(&'a HeightField<S>),
}

impl<S: Scalar> Surface<'_, S> {
    /// Visits the triangles near `bounds`, with their corners and unit normals.
    #[inline]
    pub fn visit(self, bounds: Aabb<S>, mut visit: impl FnMut(u32, [Vec3<S>; 3], Vec3<S>)) {
        let _: ControlFlow<()> = match self {
            Self::Mesh(mesh) => mesh.tree.visit(bounds, |part| {
                visit(part, mesh.corners(part), mesh.normals[part as usize]);
                ControlFlow::Continue(())
            }),
            Self::HeightField(field) => field.visit(bounds, |part, [a, b, c]| {
                visit(part, [a, b, c], unit(triangle_normal(a, b, c)).unwrap_or(Vec3::Z));
                ControlFlow::Continue(())
            }),
        };
    }

    pub fn bounds(self) -> Aabb<S> {
        match self {
            Self::Mesh(mesh) => mesh.bounds,
            Self::HeightField(field) => field.bounds,
        }
    }

    /// How far below its triangles it is solid (m).
    pub fn thickness(self) -> S {
        match self {
            Self::Mesh(_) => S::ZERO,
            Self::HeightField(field) => field.thickness(),
        }
    }

    /// Whether a point is below the solid of a height field. `None` for a mesh, whose triangles each have two sides.
    pub fn covers(self, point: Vec3<S>) -> Option<bool> {
        match self {
            Self::Mesh(_) => None,
            Self::HeightField(field) => Some(point.z < field.height_near(point) - field.thickness()),
        }
    }

    pub fn material(self, part: u32) -> Option<u16> {
        match self {
            Self::Mesh(mesh) => mesh.palette.index(part),
            Self::HeightField(field) => field.palette.index(part),
        }
    }

    /// The way from a corner to the far vertex of the triangle beyond the edge that starts there, if there is one.
    pub fn wing(self, part: u32, corner: usize) -> Option<Vec3<S>> {
        match self {
            Self::Mesh(mesh) => mesh.wing(part, corner),
            Self::HeightField(field) => field.wing(part, corner),
        }
    }

    /// The least and the most that the edges out of a corner rise along a unit `direction`, as sines, and whether
    /// the corner is on the surface's border.
    pub fn slopes(self, part: u32, corner: usize, direction: Vec3<S>) -> ([S; 2], bool) {
        let mut range = [S::ONE, -S::ONE];
        let widen = |edge: Vec3<S>| {
            let slope = unit(edge).map_or(S::ZERO, |edge| edge.dot(direction));
            range = [range[0].smaller(slope), range[1].larger(slope)];
        };
        let is_open = match self {
            Self::Mesh(mesh) => mesh.visit_ring(part, corner, widen),
            Self::HeightField(field) => field.visit_ring(part, corner, widen),
        };
        (range, is_open)
    }
}
