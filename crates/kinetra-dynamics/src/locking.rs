//! A smaller model, in which some joints no longer move.

use kinetra_math::{Pose, Quat};

use crate::algorithms::coordinates::{quaternion_at, unit_quaternion, vector_at};
use crate::{DynamicsError, DynamicsScalar, JointDescription, JointKind, LinkDescription, Model};

impl<S: DynamicsScalar> Model<S> {
    /// This model with some joints, given by their indices in [`Self::joints`], fixed where `qpos` has them.
    ///
    /// Links and frames keep their names and indices. The other joints keep their order and their coordinates, with one
    /// exception: a ball's are taken in axes that a locked joint after it, on the same link, has turned.
    /// A link whose free joint is locked is fixed to the world.
    pub fn with_locked_joints(&self, joints: &[usize], qpos: &[S]) -> Result<Self, DynamicsError> {
        (S::kernels().lock_joints)(self, joints, qpos)
    }
}

pub(crate) fn lock_joints<S: DynamicsScalar>(
    model: &Model<S>,
    joints: &[usize],
    qpos: &[S],
) -> Result<Model<S>, DynamicsError> {
    model.check_qpos("qpos", qpos)?;
    let (qpos, count): (Vec<f64>, _) = (qpos.iter().map(|value| value.to_f64()).collect(), model.joints().len());
    let mut positions = vec![None; count];
    for &joint in joints {
        let found = model.joints().get(joint).ok_or(DynamicsError::UnknownJoint { joint, count })?;
        positions[joint] = Some(&qpos[found.qpos_range()]);
    }
    let (mut description, mut positions) = (model.description().clone(), positions.into_iter());
    for link in &mut description.links {
        for (joint, position) in std::mem::take(&mut link.joints).into_iter().zip(&mut positions) {
            match position {
                Some(position) => lock(link, &joint, position),
                None => link.joints.push(joint),
            }
        }
    }
    // The description was valid, so only a position beyond the number type's range can spoil it.
    Model::new(&description).map_err(|_| DynamicsError::Overflow)
}

/// Makes a joint's displacement part of the pose of `link`, which has only the joints that come before it.
fn lock(link: &mut LinkDescription, joint: &JointDescription, position: &[f64]) {
    let rotation_at = |first| unit_quaternion(quaternion_at(position, first)).0;
    let about_anchor = |rotation: Quat<f64>| Pose::new(joint.anchor - rotation * joint.anchor, rotation);
    let displacement = match joint.kind {
        JointKind::Hinge => about_anchor(Quat::from_axis_angle(joint.axis, position[0] - joint.reference)),
        JointKind::Slide => Pose::from_translation(joint.axis * (position[0] - joint.reference)),
        JointKind::Ball => about_anchor(rotation_at(0)),
        JointKind::Free => {
            (link.parent, link.pose) = (None, Pose::new(vector_at(position, 0), rotation_at(3)));
            return;
        }
    };
    link.pose = link.pose * displacement;
    for earlier in &mut link.joints {
        earlier.axis = displacement.rotation.inverse() * earlier.axis;
        earlier.anchor = displacement.inverse_point(earlier.anchor);
    }
}
