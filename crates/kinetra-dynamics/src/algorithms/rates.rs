//! The motions that joints allow, and how fast they change.

use kinetra_math::{Mat3, Motion, Scalar, Transform, Vec3};

use super::joint::Components;
use crate::tree::WORLD;
use crate::workspace::Workspace;
use crate::{DynamicsScalar, JointKind};

/// The motion at `point` that a unit rate of each degree of freedom gives, of a joint whose body is at `pose`. All is
/// in the world's frame, and the entries beyond the joint's count mean nothing.
pub(crate) fn units<S: Scalar>(kind: JointKind, pose: Transform<S>, point: Vec3<S>) -> [Motion<S>; 6] {
    let (Mat3 { x, y, z }, lever) = (pose.rotation, point - pose.translation);
    let turn = |axis: Vec3<S>| Motion { angular: axis, linear: axis.cross(lever) };
    let shift = |axis| Motion { angular: Vec3::ZERO, linear: axis };
    match kind {
        JointKind::Hinge => [turn(z); 6],
        JointKind::Slide => [shift(z); 6],
        JointKind::Ball => [turn(x), turn(y), turn(z), Motion::ZERO, Motion::ZERO, Motion::ZERO],
        JointKind::Free => [shift(Vec3::X), shift(Vec3::Y), shift(Vec3::Z), turn(x), turn(y), turn(z)],
    }
}

/// Writes the rate of change of [`jacobian`](super::poses::jacobian). Poses and velocities must be current.
///
/// A column turns with its joint's body, and its lever grows as the point moves on that body.
pub(crate) fn jacobian_rate<S: DynamicsScalar>(
    workspace: &Workspace<S>,
    (mut index, point): (usize, Vec3<S>),
    matrix: &mut [S],
) {
    let (tree, poses) = (&workspace.model.0.tree, &workspace.poses);
    let width = tree.dof_bodies.len();
    let (position, velocity) = (poses[index] * point, workspace.point_velocity(index, point).linear);
    matrix.fill(S::ZERO);
    while index != WORLD {
        let (body, pose) = (&tree.bodies[index], poses[index]);
        let carrier = workspace.point_velocity(index, Vec3::ZERO).at(position - pose.translation);
        let units = units(body.kind, pose, position);
        // A free joint shifts along the world's axes, which stand still.
        for k in if body.kind == JointKind::Free { 3 } else { 0 }..body.kind.dof_count() {
            let rate = Motion { linear: carrier.linear - velocity, ..carrier }.cross(units[k]);
            for (row, entry) in rate.components().into_iter().enumerate() {
                matrix[row * width + body.first_dof + k] = entry;
            }
        }
        index = body.parent;
    }
}
