//! Why a shape cannot be made, and the checks that find out.

use kinetra_math::{Scalar, Vec3};

use crate::MaterialError;
use crate::numeric::REACH;

/// Why a shape cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A size is zero, negative, not finite, too large, or lost in the number type's resolution.
    #[error("the {name} is {value}; give a positive length of at most 1e8 m that the number type can hold")]
    #[non_exhaustive]
    InvalidSize {
        /// Which size.
        name: &'static str,
        /// What was given (m).
        value: f64,
    },
    /// A vertex or a height is not finite, or is too far out.
    #[error("point {index} is not finite, or is more than 1e8 m from the origin; check the data and its scale")]
    #[non_exhaustive]
    InvalidPoint {
        /// Which point.
        index: usize,
    },
    /// The points of a hull enclose no volume.
    #[error("the points lie in a plane, on a line or in one place; give a hull some thickness, or use a mesh")]
    Flat,
    /// A triangle names a vertex or a material that is not there.
    #[error("triangle {triangle} names {list} {index}, but there are only {count}; indices count from zero")]
    #[non_exhaustive]
    InvalidIndex {
        /// Which triangle.
        triangle: usize,
        /// `"vertex"` or `"material"`.
        list: &'static str,
        /// The index that it gives.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// A mesh has no triangle with an area, or a compound has no child.
    #[error("the shape is empty; give a mesh a triangle with an area, and a compound a child")]
    Empty,
    /// A shape has more parts than can be numbered.
    #[error("the shape has more than 2^28 parts; split it")]
    TooManyParts,
    /// The heights do not fill a grid of at least 2 × 2.
    #[error("{heights} heights do not make rows of {columns}; give at least two whole rows of at least two")]
    #[non_exhaustive]
    InvalidGrid {
        /// How many heights there are.
        heights: usize,
        /// The length of a row.
        columns: usize,
    },
    /// A list has not one entry for each triangle.
    #[error("{given} entries were given for {triangles} triangles; give one for each")]
    #[non_exhaustive]
    WrongCount {
        /// The length of the list.
        given: usize,
        /// How many triangles there are.
        triangles: usize,
    },
    /// Materials or holes were given to a kind of shape that cannot have them.
    #[error("only meshes and height fields take materials, and only height fields take holes")]
    WrongKind,
    /// A compound's child is a plane, a mesh or a height field, or its pose is not valid.
    #[error("child {index} of the compound must be convex and bounded, with a finite pose and a non-zero quaternion")]
    #[non_exhaustive]
    InvalidChild {
        /// Which child.
        index: usize,
    },
    /// The options of a convex decomposition are out of range.
    #[error("the decomposition's options are out of range; ask for 1 to 1024 pieces and a tolerance from 0 to 1")]
    InvalidDecomposition,
    /// A triangle's material is not valid.
    #[error(transparent)]
    Material(#[from] MaterialError),
}

/// `value` in the type `T`, if it is a valid size there.
pub(super) fn size<T: Scalar>(name: &'static str, value: impl Scalar) -> Result<T, ShapeError> {
    let converted = value.cast::<T>();
    if converted > T::TINY && converted <= T::from_f64(REACH) { Ok(converted) } else { Err(bad_size(name, value)) }
}

/// Inlined, its conversion would be hoisted out of the branch and run in a fixed-point step.
#[cold]
#[inline(never)]
fn bad_size(name: &'static str, value: impl Scalar) -> ShapeError {
    ShapeError::InvalidSize { name, value: value.to_f64() }
}

pub(super) fn sizes<T: Scalar>(name: &'static str, values: Vec3<impl Scalar>) -> Result<Vec3<T>, ShapeError> {
    Ok(Vec3::new(size(name, values.x)?, size(name, values.y)?, size(name, values.z)?))
}

/// The points in `f64`, in which all shapes are built, if they are in range.
pub(super) fn points<S: Scalar>(points: impl Iterator<Item = Vec3<S>>) -> Result<Vec<Vec3<f64>>, ShapeError> {
    let checked = |(index, point): (usize, Vec3<S>)| {
        let point = point.cast::<f64>();
        let valid = point.is_finite() && point.abs().max_component() <= REACH;
        // Adding zero turns −0 into 0, so that equal points have equal bits.
        if valid { Ok(point + Vec3::ZERO) } else { Err(ShapeError::InvalidPoint { index }) }
    };
    points.enumerate().map(checked).collect()
}

pub(super) fn part_count(count: usize) -> Result<(), ShapeError> {
    if count <= 1 << 28 { Ok(()) } else { Err(ShapeError::TooManyParts) }
}
