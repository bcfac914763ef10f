//! Where a scene's bodies and joints are at some positions.
//!
//! This needs no dynamics model, so it also serves scenes that cannot be simulated yet, such as one with a link that
//! has no mass.

use kinetra_dynamics::JointKind;
use kinetra_math::{Pose, Quat, Vec3};

use crate::resolve::{Resolved, ResolvedJoint};

/// Poses in the world, indexed as in [`Resolved`].
#[derive(Clone, Debug)]
pub struct Placement {
    /// Of each body.
    pub bodies: Vec<Pose<f64>>,
    /// Of each joint's body, after that joint and before the body's later ones. Its axis and anchor are in this frame.
    pub joints: Vec<Pose<f64>>,
}

impl Resolved<'_> {
    /// The placement at `qpos`, which must have the scene's length.
    pub fn placement(&self, qpos: &[f64]) -> Placement {
        let mut placement = Placement { bodies: Vec::with_capacity(self.bodies.len()), joints: Vec::new() };
        for body in &self.bodies {
            let mut pose = body.parent.map_or(body.pose, |parent| placement.bodies[parent] * body.pose);
            for joint in &self.joints[body.joints.clone()] {
                pose = moved(pose, joint, &qpos[joint.qpos_index..]);
                placement.joints.push(pose);
            }
            placement.bodies.push(pose);
        }
        placement
    }
}

fn moved(before: Pose<f64>, ResolvedJoint { joint, axis, .. }: &ResolvedJoint, qpos: &[f64]) -> Pose<f64> {
    let quaternion = |q: &[f64]| Quat::new(q[0], q[1], q[2], q[3]).normalized().unwrap_or_default();
    let turned = |turn: Quat<f64>| before * Pose::new(joint.anchor - turn * joint.anchor, turn);
    match joint.kind {
        JointKind::Free => Pose::new(Vec3::new(qpos[0], qpos[1], qpos[2]), quaternion(&qpos[3..])),
        JointKind::Ball => turned(quaternion(qpos)),
        JointKind::Slide => before * Pose::from_translation(*axis * (qpos[0] - joint.reference)),
        _ => turned(Quat::from_axis_angle(*axis, qpos[0] - joint.reference)),
    }
}
