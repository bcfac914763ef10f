//! The bodies' frames, and the axes of their joints.
//!
//! A free joint is three shifts along the world's axes and then three turns about its body's.

use kinetra_math::{Mat3, Real, Transform, Vec3};

/// Where the bodies are.
#[derive(Clone, Copy)]
pub(crate) struct Frames<'a, R> {
    /// Only the rotations count.
    pub poses: &'a [Transform<R>],
    /// From each body's parent to itself (m).
    pub arms: &'a [Vec3<R>],
}

/// Calls a block with each degree of freedom of a body, from its parent outward, and the axis that it turns about or
/// shifts along.
macro_rules! for_each_axis {
    ($body:expr, $rotation:expr, |$dof:ident, $axis:ident| turn $turn:block shift $shift:block) => {{
        let (first, rotation): (usize, &Mat3<_>) = ($body.first_dof, &$rotation);
        match $body.kind {
            JointKind::Hinge => {
                let ($dof, $axis) = (first, rotation.z);
                $turn
            }
            JointKind::Slide => {
                let ($dof, $axis) = (first, rotation.z);
                $shift
            }
            kind => {
                let shifts = if kind == JointKind::Free { 3 } else { 0 };
                for k in 0..shifts {
                    let ($dof, $axis) = (first + k, unit(k, rotation.z.z));
                    $shift
                }
                for k in 0..3 {
                    let ($dof, $axis) = (first + shifts + k, column(rotation, k));
                    $turn
                }
            }
        }
    }};
}
pub(super) use for_each_axis;

#[inline(always)]
pub(super) fn column<R: Real>(matrix: &Mat3<R>, index: usize) -> Vec3<R> {
    match index {
        0 => matrix.x,
        1 => matrix.y,
        _ => matrix.z,
    }
}

#[inline(always)]
pub(super) fn unit<R: Real>(index: usize, like: R) -> Vec3<R> {
    column(&Mat3::IDENTITY, index).broadcast(like)
}
