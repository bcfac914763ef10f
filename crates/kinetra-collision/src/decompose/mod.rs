//! Approximating a concave mesh by convex hulls.
//!
//! The most concave piece is cut in two until all are nearly convex, and then neighbours are merged while they stay
//! so. The outline is that of Wei, Liu, Ling and Su, *Approximate Convex Decomposition for 3D Meshes with
//! Collision-Aware Concavity and Tree Search* (2022), with a greedy choice of cuts. All of it runs in `f64`.

mod cell;
mod holes;
mod merge;
mod piece;
mod solid;

use kinetra_math::{Pose, Scalar, Vec3};

use crate::{Shape, ShapeError};
use cell::Cell;
use piece::Piece;
use solid::Solid;

/// The most pieces that can be asked for, which bounds the time.
const MOST_PIECES: usize = 1024;

/// How closely [`Shape::convex_decomposition`] follows a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecompositionOptions {
    max_pieces: usize,
    tolerance: f64,
}

impl Default for DecompositionOptions {
    fn default() -> Self {
        Self { max_pieces: 32, tolerance: 0.01 }
    }
}

impl DecompositionOptions {
    /// The most hulls, from 1 to 1,024; 32 by default. It takes precedence over the tolerance.
    #[must_use]
    pub fn with_max_pieces(self, max_pieces: usize) -> Self {
        Self { max_pieces, ..self }
    }

    /// How far a hull may stand off from the mesh, as a share of the diagonal of the mesh's bounds; 0.01 by default.
    /// It is checked at sample points, so it is a guide and not a bound.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }
}

impl<S: Scalar> Shape<S> {
    /// A compound of convex hulls that holds a mesh and keeps its cavities: the shape for a concave body that moves.
    ///
    /// The hulls cover the surface and what it encloses. Small holes in the surface are bridged, and a sheet that
    /// encloses nothing gets a slight thickness. The result is the same on every platform.
    pub fn convex_decomposition(
        vertices: &[Vec3<S>],
        triangles: &[[u32; 3]],
        options: DecompositionOptions,
    ) -> Result<Self, ShapeError> {
        if !(1..=MOST_PIECES).contains(&options.max_pieces) || !(0.0..=1.0).contains(&options.tolerance) {
            return Err(ShapeError::InvalidDecomposition);
        }
        let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.cast()).collect();
        decompose(&vertices, triangles, options)?.cast()
    }
}

fn decompose(
    vertices: &[Vec3<f64>],
    triangles: &[[u32; 3]],
    options: DecompositionOptions,
) -> Result<Shape<f64>, ShapeError> {
    let solid = Solid::new(vertices, triangles)?;
    let tolerance = (options.tolerance * solid.size).max(solid.resolution);
    let mut pieces = vec![fitted(&solid, Cell::whole(&solid))?];
    let mut split_and_merge = |count: usize| {
        split(&solid, &mut pieces, tolerance, count)?;
        merge::merge(&solid, pieces.iter().map(|(piece, _)| piece.clone()).collect(), tolerance, options.max_pieces)
    };
    let worst = |pieces: &[Piece]| pieces.iter().map(|piece| piece.concavity).fold(0.0, f64::max);
    let mut hulls = split_and_merge(options.max_pieces)?;
    if worst(&hulls) > tolerance {
        // Cutting past the limit and merging back often finds better pieces than stopping at it.
        hulls = Some(split_and_merge(2 * options.max_pieces)?)
            .filter(|finer| worst(finer) < worst(&hulls))
            .unwrap_or(hulls);
    }
    let placed = hulls.iter().map(|piece| {
        let points: Vec<_> = piece.vertices().iter().map(|&vertex| solid.mesh_from_solid * vertex).collect();
        Ok((Pose::IDENTITY, Shape::convex_hull(&points)?))
    });
    Shape::compound(placed.collect::<Result<Vec<_>, ShapeError>>()?)
}

/// A piece, and its cell while that may still be cut.
type Fitted = (Piece, Option<Cell>);

fn fitted(solid: &Solid, cell: Cell) -> Result<Fitted, ShapeError> {
    Ok((Piece::new(solid, &cell.points(solid), cell.probes())?, Some(cell)))
}

/// Cuts the most concave piece until all are within `tolerance` (m), or there are `count`.
fn split(solid: &Solid, pieces: &mut Vec<Fitted>, tolerance: f64, count: usize) -> Result<(), ShapeError> {
    while pieces.len() < count {
        let concave = pieces.iter_mut().filter(|(piece, cell)| piece.concavity > tolerance && cell.is_some());
        let Some(worst) = concave.max_by(|a, b| a.0.concavity.total_cmp(&b.0.concavity)) else { break };
        if let Some([low, high]) = worst.1.take().and_then(|cell| cell.best_halves(solid, &worst.0)) {
            *worst = fitted(solid, low)?;
            pieces.push(fitted(solid, high)?);
        }
    }
    Ok(())
}
