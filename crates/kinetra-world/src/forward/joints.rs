//! The rows within an articulation: couplings, dry friction and limits.

use kinetra_collision::Softness;
use kinetra_dynamics::JointKind;
use kinetra_math::{Scalar, Vec3};
use kinetra_optimizer::{Gains, Law};

use super::island::{Island, Member};
use super::results::Reading;
use crate::Number;
use crate::tree::{JointData, quaternion_at};

/// A polynomial, whose constant comes first, and its slope.
fn polynomial<S: Scalar>(coefficients: &[S; 5], at: S) -> (S, S) {
    coefficients.iter().rev().fold((S::ZERO, S::ZERO), |(value, slope), &it| (value * at + it, slope * at + value))
}

impl<S: Number> Island<'_, S> {
    #[inline(never)]
    pub fn add_joint_rows(&mut self, member: Member<S>) {
        if !member.tree.couplings.is_empty() {
            self.add_couplings(member);
        }
        let (Member { index, tree, .. }, mut known) = (member, None::<(&Softness, Gains)>);
        for joint in &tree.joints {
            if joint.friction_loss > S::ZERO {
                // Most joints' friction is as soft as the last one's.
                let softness = &joint.friction_softness;
                let alike = known.filter(|(last, _)| last.solref == softness.solref && last.solimp == softness.solimp);
                let gains = alike.map_or_else(|| self.gains(softness, S::ZERO), |(_, gains)| gains);
                known = Some((softness, gains));
                for dof in joint.dofs() {
                    let row =
                        self.add_dof_spring(member, (dof, S::ONE), Law::Bounded(joint.friction_loss), gains, S::ZERO);
                    self.tap(Reading::JointFriction { tree: index, dof }, row, S::ONE);
                }
            }
            let Some([low, high]) = joint.range else { continue };
            if joint.kind == JointKind::Ball {
                self.add_ball_limit(member, joint, high);
                continue;
            }
            let (position, margin) = (tree.qpos[joint.qpos_index], S::from_f64(joint.limit_softness.margin));
            if position - low < margin {
                self.add_joint_limit(member, joint, position - low - margin, S::ONE);
            }
            if high - position < margin {
                self.add_joint_limit(member, joint, high - position - margin, -S::ONE);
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

    #[inline(never)]
    fn add_joint_limit(&mut self, member: Member<S>, joint: &JointData<S>, violation: S, sign: S) {
        let (dof, gains) = (joint.dof_index, self.gains(&joint.limit_softness, violation));
        let row = self.add_dof_spring(member, (dof, sign), Law::Unilateral, gains, violation);
        self.tap(Reading::JointLimit { tree: member.index, dof }, row, sign);
    }

    fn add_ball_limit(&mut self, member: Member<S>, joint: &JointData<S>, most: S) {
        let (Member { index, tree, .. }, dof) = (member, joint.dof_index);
        let (yielding, reading) =
            ((&joint.limit_softness, tree.weights.dofs[dof]), Reading::JointLimit { tree: index, dof });
        let turn = quaternion_at(&tree.qpos, joint.qpos_index).to_rotation_vector();
        self.add_limits((turn.length(), [-S::MAX, most]), yielding, reading, |island, sign| {
            let axis = turn.normalized().unwrap_or(Vec3::X) * sign;
            (0..3).for_each(|k| island.push_on_dof(member, dof + k, axis[k]));
        });
    }
}
