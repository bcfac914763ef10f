//! Keeping joints within their ranges.

use kinetra_math::{Quat, Real, Scalar, Vec3};

use super::step::Quadratic;
use crate::algorithms::coordinates::{quaternion_at, unit_quaternion};
use crate::{Joint, JointKind};

/// Moves each joint that is outside its range to the nearest place within it.
pub(super) fn clamp<S: Scalar>(joints: &[Joint], qpos: &mut [S]) {
    for joint in joints {
        let (Some([low, high]), position) = (joint.range(), &mut qpos[joint.qpos_range()]) else { continue };
        match joint.kind() {
            JointKind::Hinge | JointKind::Slide => {
                position[0] = position[0].clamped(S::from_f64(low), S::from_f64(high))
            }
            JointKind::Ball => {
                let turn = rotation_vector(position);
                if turn.length() > high.larger(0.0) {
                    let limited = Quat::from_rotation_vector(turn * (high.larger(0.0) / turn.length()));
                    position.copy_from_slice(&limited.cast::<S>().to_array());
                }
            }
            JointKind::Free => {}
        }
    }
}

/// Tells `quadratic` how far each joint may step from `qpos`.
pub(super) fn restrict<S: Scalar>(joints: &[Joint], qpos: &[S], quadratic: &mut Quadratic) {
    for joint in joints {
        let (Some(range), position) = (joint.range(), &qpos[joint.qpos_range()]) else { continue };
        match joint.kind() {
            JointKind::Hinge | JointKind::Slide => {
                // A step onto a limit may land a rounding error short of it, which must count as there.
                let (position, rounding) = (position[0].to_f64(), 4.0 * S::EPSILON.to_f64());
                let room =
                    |end: f64| Some(end - position).filter(|room| room.abs() > rounding * (1.0 + position.abs()));
                quadratic.bounds[joint.dof_range().start] = range.map(|end| room(end).unwrap_or(0.0));
            }
            JointKind::Ball if range[1] <= 0.0 => quadratic.bounds[joint.dof_range()].fill([0.0; 2]),
            JointKind::Ball => {
                // The angle of a turn grows at the rate about its own axis.
                let turn = rotation_vector(position);
                if let Some(axis) = turn.normalized().filter(|_| turn.length() > range[1] - S::TOLERANCE.to_f64()) {
                    quadratic.block(joint.dof_range().start, axis);
                }
            }
            JointKind::Free => {}
        }
    }
}

fn rotation_vector<S: Scalar>(quaternion: &[S]) -> Vec3<f64> {
    unit_quaternion(quaternion_at(quaternion, 0).cast::<f64>()).0.to_rotation_vector()
}
