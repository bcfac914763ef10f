//! The rows within an articulation: couplings, dry friction and limits.

use kinetra_dynamics::JointKind;
use kinetra_math::{Scalar, Vec3};
use kinetra_optimizer::Law;

use super::island::{Island, Member};
use super::results::Reading;
use crate::Number;
use crate::tree::{JointData, quaternion_at};

/// A polynomial, whose constant comes first, and its slope.
fn polynomial<S: Scalar>(coefficients: &[S; 5], at: S) -> (S, S) {
    coefficients.iter().rev().fold((S::ZERO, S::ZERO), |(value, slope), &it| (value * at + it, slope * at + value))
}

impl<S: Number> Island<'_, S> {
    pub fn add_joint_rows(&mut self, member: Member<S>) {
        self.add_couplings(member);
        let Member { index, tree, .. } = member;
        for joint in &tree.joints {
            if joint.friction_loss > S::ZERO {
                let gains = self.gains(&joint.friction_softness, S::ZERO);
                for dof in joint.dofs() {
                    self.push_on_dof(member, dof, S::ONE);
                    let row =
                        self.add_spring(Law::Bounded(joint.friction_loss), gains, S::ZERO, tree.weights.dofs[dof]);
                    self.tap(Reading::JointFriction { tree: index, dof }, row, S::ONE);
                }
            }
            if let Some(range @ [low, high]) = joint.range {
                let (position, margin) = (tree.qpos[joint.qpos_index], S::from_f64(joint.limit_softness.margin));
                if position - low < margin || high - position < margin || joint.kind == JointKind::Ball {
                    self.add_joint_limits(member, joint, range);
                }
            }
        }
    }

    fn add_couplings(&mut self, member: Member<S>) {
        let Member { index, tree, .. } = member;
        let travel = |joint: &JointData<S>| tree.qpos[joint.qpos_index] - joint.reference;
        for (number, coupling) in tree.couplings.iter().enumerate() {
            let (follower, leader) = (&tree.joints[coupling.follower], coupling.leader.map(|it| &tree.joints[it]));
            let (wanted, slope) = polynomial(&coupling.coefficients, leader.map_or(S::ZERO, travel));
            let (violation, mut weight) = (travel(follower) - wanted, tree.weights.dofs[follower.dof_index]);
            self.push_on_dof(member, follower.dof_index, S::ONE);
            if let Some(leader) = leader {
                self.push_on_dof(member, leader.dof_index, -slope);
                weight += tree.weights.dofs[leader.dof_index];
            }
            let row = self.add_spring(Law::Equality, self.gains(&coupling.softness, violation), violation, weight);
            self.tap(Reading::Coupling { tree: index, coupling: number }, row, S::ONE);
        }
    }

    fn add_joint_limits(&mut self, member: Member<S>, joint: &JointData<S>, range: [S; 2]) {
        let (Member { index, tree, .. }, dof) = (member, joint.dof_index);
        let (yielding, reading) =
            ((&joint.limit_softness, tree.weights.dofs[dof]), Reading::JointLimit { tree: index, dof });
        if joint.kind == JointKind::Ball {
            let turn = quaternion_at(&tree.qpos, joint.qpos_index).to_rotation_vector();
            self.add_limits((turn.length(), [-S::MAX, range[1]]), yielding, reading, |island, sign| {
                let axis = turn.normalized().unwrap_or(Vec3::X) * sign;
                (0..3).for_each(|k| island.push_on_dof(member, dof + k, axis[k]));
            });
        } else {
            let push = |island: &mut Self, sign| island.push_on_dof(member, dof, sign);
            self.add_limits((tree.qpos[joint.qpos_index], range), yielding, reading, push);
        }
    }
}
