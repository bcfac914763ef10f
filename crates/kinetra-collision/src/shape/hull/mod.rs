//! Convex polyhedra.

mod build;
mod merge;
mod quickhull;
mod support;

use std::sync::Arc;

use kinetra_math::{MassProperties, Scalar, Vec3};

pub(super) use build::build;

use super::origin::Origin;
use super::{ShapeError, error};
use crate::Aabb;

/// A convex polyhedron. See [`Shape::convex_hull`](super::Shape::convex_hull).
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull<S> {
    pub(crate) vertices: Vec<Vec3<S>>,
    pub(crate) faces: Vec<Face<S>>,
    /// The vertices of all faces, face by face.
    corners: Vec<u32>,
    /// Where each vertex's spokes start, and where the last one's end.
    spoke_starts: Vec<u32>,
    spokes: Vec<Spoke<S>>,
    /// A small hull's vertices by fours, each block as x, y and z. The last vertex fills the last block.
    blocks: Vec<[[S; 4]; 3]>,
    /// A large hull's farthest vertex for each cell of a cube map of directions.
    starts: Vec<u32>,
    /// The number of cells along an edge of that map.
    start_resolution: i32,
    pub(crate) bounds: Aabb<S>,
    /// The centre of mass, and of the inner ball.
    pub(crate) center: Vec3<S>,
    pub(crate) inner_radius: S,
    pub(crate) outer_radius: S,
    pub(crate) unit_mass: MassProperties<f64>,
    /// All the points that were given.
    pub(super) origin: Origin<Arc<[Vec3<f64>]>>,
}

/// A polygon in the plane `normal · x = offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face<S> {
    pub normal: Vec3<S>,
    pub offset: S,
    /// A range of [`ConvexHull::corners`].
    corners: [u32; 2],
}

/// An edge of the triangulated surface, leaving a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spoke<S> {
    /// A unit vector, taken before the vertices were rounded, so that it is right for the shortest edge too.
    pub direction: Vec3<S>,
    pub to: u32,
    /// The faces to its left and right. They are the same for a diagonal of a face.
    pub faces: [u32; 2],
}

impl<S: Scalar> ConvexHull<S> {
    /// The vertices.
    pub fn vertices(&self) -> &[Vec3<S>] {
        &self.vertices
    }

    /// Each face's outward unit normal, and its indices into [`Self::vertices`], anticlockwise from outside.
    ///
    /// Faces that are all but coplanar may overlap.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = (Vec3<S>, &[u32])> {
        self.faces.iter().map(|face| (face.normal, self.corners_of(face)))
    }

    #[inline]
    pub(crate) fn corners_of(&self, face: &Face<S>) -> &[u32] {
        &self.corners[face.corners[0] as usize..face.corners[1] as usize]
    }

    #[inline]
    pub(crate) fn spokes_of(&self, vertex: u32) -> &[Spoke<S>] {
        &self.spokes[self.spoke_starts[vertex as usize] as usize..self.spoke_starts[vertex as usize + 1] as usize]
    }

    pub(super) fn cast<T: Scalar>(&self) -> Result<ConvexHull<T>, ShapeError> {
        let face =
            |face: &Face<S>| Face { normal: face.normal.cast(), offset: face.offset.cast(), corners: face.corners };
        let spoke = |&Spoke { direction, to, faces }: &Spoke<S>| Spoke { direction: direction.cast(), to, faces };
        Ok(ConvexHull {
            inner_radius: error::size("half thickness of the hull", self.inner_radius)?,
            vertices: self.vertices.iter().map(|vertex| vertex.cast()).collect(),
            faces: self.faces.iter().map(face).collect(),
            corners: self.corners.clone(),
            spoke_starts: self.spoke_starts.clone(),
            spokes: self.spokes.iter().map(spoke).collect(),
            blocks: self.blocks.iter().map(|block| block.map(|axis| axis.map(S::cast))).collect(),
            starts: self.starts.clone(),
            start_resolution: self.start_resolution,
            bounds: self.bounds.cast(),
            center: self.center.cast(),
            outer_radius: self.outer_radius.cast(),
            unit_mass: self.unit_mass,
            origin: self.origin.rounded_to::<T>(),
        })
    }
}
