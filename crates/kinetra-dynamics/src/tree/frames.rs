//! Choosing the bodies' axes so that a hinge's fixed rotation is as sparse as it can be.
//!
//! This is the rotational part of Denavit and Hartenberg's convention. Origins stay at the anchors, since the
//! common normal of nearly parallel axes can be far from the mass.

use kinetra_math::{Mat3, Real, Scalar, Transform, Vec3};

use super::{HingeMount, Tilt, Turn};

/// A direction's component below this is taken for rounding error in the description's quaternions.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// Axes whose z is `axis`, and whose x is perpendicular to the first of `child_axes` that is not parallel to it,
/// which saves that child its heading. Failing that, x is nearest to `preferred_x`.
pub(super) fn axes_along(
    axis: Vec3<f64>,
    child_axes: impl Iterator<Item = Vec3<f64>>,
    preferred_x: Vec3<f64>,
) -> Mat3<f64> {
    let y = child_axes
        .map(|child| axis.cross(child))
        .chain([preferred_x])
        .map(|x| axis.cross(x))
        .find(|y| y.length() > f64::TOLERANCE)
        .and_then(Vec3::normalized)
        .unwrap_or(axis.perpendiculars()[1]);
    Mat3::from_columns(y.cross(axis), y, axis)
}

/// The mount of a hinge at `offset` along `axis`, and the mount's x axis, all in the parent's frame.
pub(super) fn hinge_mount<S: Scalar>(offset: Vec3<f64>, axis: Vec3<f64>) -> (HingeMount<S>, Vec3<f64>) {
    // Heading φ and tilt α take z to (sin φ sin α, −cos φ sin α, cos α).
    let (heading, tilt_sine) = if axis.x.abs() <= ROUNDING && axis.y <= ROUNDING {
        (None, -axis.y)
    } else {
        let sine = (axis.x * axis.x + axis.y * axis.y).sqrt();
        (Some((axis.x / sine, -axis.y / sine)), sine)
    };
    let turn = |(sine, cosine)| Turn { sine: S::from_f64(sine), cosine: S::from_f64(cosine) };
    let tilt = if axis.z.abs() <= ROUNDING {
        Tilt::RightAngle
    } else if tilt_sine > ROUNDING {
        Tilt::By(turn((tilt_sine, axis.z)))
    } else if axis.z < 0.0 {
        Tilt::By(turn((0.0, -1.0)))
    } else {
        Tilt::None
    };
    let mount = HingeMount { offset: (offset != Vec3::ZERO).then(|| offset.cast()), heading: heading.map(turn), tilt };
    (mount, heading.map_or(Vec3::X, |(sine, cosine)| Vec3::new(cosine, sine, 0.0)))
}

/// The angle about a hinge's z from its mount's x axis to its body's (rad).
pub(super) fn hinge_phase(mount_x: Vec3<f64>, parent_from_body: Transform<f64>) -> f64 {
    let x = parent_from_body.rotation.transpose_mul(mount_x);
    (-x.y).arctangent(x.x)
}
