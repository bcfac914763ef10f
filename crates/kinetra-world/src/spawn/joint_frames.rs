//! Where a spawned scene's joints are.

use kinetra_dynamics::JointKind;
use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::internal::ResolvedJoint;

use super::SpawnRef;
use crate::Number;

/// How a joint sits in its link.
#[derive(Debug)]
pub(super) struct JointSeat {
    link: usize,
    anchor: Vec3<f64>,
    axis: Vec3<f64>,
    reference: f64,
}

impl JointSeat {
    pub fn new(it: &ResolvedJoint) -> Self {
        Self { link: it.body, anchor: it.joint.anchor, axis: it.axis, reference: it.joint.reference }
    }

    /// The link's frame after the joint, in that before it.
    fn motion(&self, kind: JointKind, qpos: &[f64]) -> Pose<f64> {
        let turn = match (kind, qpos) {
            (JointKind::Slide, &[position]) => return Pose::from_translation(self.axis * (position - self.reference)),
            (JointKind::Hinge, &[angle]) => Quat::from_axis_angle(self.axis, angle - self.reference),
            (JointKind::Ball, &[w, x, y, z]) => Quat::new(w, x, y, z),
            _ => Quat::IDENTITY,
        };
        Pose::new(self.anchor - turn * self.anchor, turn)
    }
}

impl<S: Number> SpawnRef<'_, S> {
    /// Each joint's kind and its frame in the world's, in the order of `qpos`. A frame is at the joint's anchor, with
    /// z along its axis, and moves with the joint. Those of bodies that have been removed or disabled are left out.
    #[doc(hidden)]
    pub fn joint_frames(self) -> Vec<(JointKind, Pose<S>)> {
        let qpos: Vec<f64> = self.qpos().into_iter().map(S::to_f64).collect();
        let (mut frames, mut before) = (Vec::new(), None);
        // A link's pose is that after its last joint, so its joints are undone one by one.
        for joint in self.layout().joints.iter().rev() {
            let seat = &joint.seat;
            let body = self.body_index(seat.link).map(|body| &self.state.bodies[body]);
            let Some(body) = body.filter(|body| body.enabled) else { continue };
            let pose = before.filter(|&(link, _)| link == seat.link).map_or(body.pose.cast::<f64>(), |(_, pose)| pose);
            frames.push((joint.kind, (pose * Pose::new(seat.anchor, Quat::between(Vec3::Z, seat.axis))).cast()));
            before = Some((seat.link, pose * seat.motion(joint.kind, &qpos[joint.qpos()]).inverse()));
        }
        frames.reverse();
        frames
    }
}
