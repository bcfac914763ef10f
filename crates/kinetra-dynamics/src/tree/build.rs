//! Compiling described links into bodies.

use kinetra_math::{Mat3, Pose, Quat, Scalar, Transform, Vec3};

use super::frames::{axes_along, hinge_mount, hinge_phase};
use super::{Body, GeneralJoint, Hinge, HingeMount, Mount, Tilt, Tree, WORLD};
use crate::{Joint, JointDescription, JointKind, LinkDescription};

/// A body before it has its place in the order and its own axes. Its frame has its link's axes.
struct Draft<'a> {
    /// The joint and its index; `None` for the world.
    joint: Option<(usize, &'a JointDescription)>,
    /// The frame in the parent's, at the joint's reference position.
    pose: Pose<f64>,
    children: Vec<usize>,
}

/// One draft for the world and for each joint, and for each link its draft and its pose there.
fn drafts<'a>(
    links: &'a [LinkDescription],
    parents_first: &[usize],
    joints: &[Joint],
) -> (Vec<Draft<'a>>, Vec<(usize, Pose<f64>)>) {
    let mut drafts = vec![Draft { joint: None, pose: Pose::IDENTITY, children: Vec::new() }];
    let mut mounts = vec![(WORLD, Pose::IDENTITY); links.len()];
    for &index in parents_first {
        let link = &links[index];
        let (mut carrier, carrier_from_parent) = link.parent.map_or((WORLD, Pose::IDENTITY), |parent| mounts[parent]);
        let mut carrier_from_link = carrier_from_parent * link.pose;
        carrier_from_link.rotation = carrier_from_link.rotation.renormalized();
        for numbered in (joints.partition_point(|joint| joint.link() < index)..).zip(&link.joints) {
            let joint = numbered.1;
            // A free joint's position is absolute, so nothing ties it to its parent.
            let (parent, anchor) = match joint.kind {
                JointKind::Free => (WORLD, Vec3::ZERO),
                JointKind::Slide => (carrier, Vec3::ZERO),
                JointKind::Hinge | JointKind::Ball => (carrier, joint.anchor),
            };
            let pose = carrier_from_link * Pose::from_translation(anchor);
            (carrier, carrier_from_link) = (drafts.len(), Pose::from_translation(-anchor));
            drafts[parent].children.push(carrier);
            drafts.push(Draft { joint: Some(numbered), pose, children: Vec::new() });
        }
        mounts[index] = (carrier, carrier_from_link);
    }
    (drafts, mounts)
}

impl<S: Scalar> Tree<S> {
    /// `links` must be valid, and `joints` number their joints.
    pub fn new(links: &[LinkDescription], parents_first: &[usize], joints: &[Joint]) -> Self {
        let (drafts, mounts) = drafts(links, parents_first, joints);
        let mut tree = Self {
            bodies: vec![Body::world()],
            hinges: Vec::new(),
            general_joints: Vec::new(),
            links: Vec::new(),
            quaternions: Vec::new(),
            dof_bodies: vec![WORLD; joints.last().map_or(0, |joint| joint.dof_range().end)],
            paths: vec![Vec::new()],
        };

        // For each draft, its body and that body's axes in the draft's frame.
        let mut placed = vec![(WORLD, Mat3::IDENTITY); drafts.len()];
        let mut queue = std::collections::VecDeque::from([WORLD]);
        while let Some(parent) = queue.pop_front() {
            for &child in &drafts[parent].children {
                placed[child] = (tree.bodies.len(), tree.add_body(&drafts, child, placed[parent], joints));
                queue.push_back(child);
            }
        }
        let mount = |(draft, pose): (usize, Pose<f64>)| {
            let (body, axes) = placed[draft];
            let body_from_link = turned(axes.transpose()) * Transform::from(pose);
            Mount {
                body,
                body_from_link: body_from_link.cast(),
                turn: Quat::from_matrix(body_from_link.rotation).cast(),
            }
        };
        tree.links = mounts.into_iter().map(mount).collect();
        tree.links.iter().for_each(|link| tree.bodies[link.body].has_links = true);
        tree.quaternions.sort_unstable();
        tree.find_branches();
        tree
    }

    /// Returns the body's axes in its draft's frame.
    fn add_body(
        &mut self,
        drafts: &[Draft],
        draft: usize,
        (parent, parent_axes): (usize, Mat3<f64>),
        joints: &[Joint],
    ) -> Mat3<f64> {
        let Draft { joint, pose, children } = &drafts[draft];
        let (joint, described) = joint.expect("only the world has no joint");
        let (kind, qpos, dofs) = (described.kind, joints[joint].qpos_range(), joints[joint].dof_range());
        let path_length = self.bodies[parent].path_length + dofs.len();
        let mut body =
            Body { kind, parent, joint, first_qpos: qpos.start, first_dof: dofs.start, path_length, ..Body::world() };

        let parent_from_draft = turned(parent_axes.transpose()) * Transform::from(*pose);
        let child_hinge_axes = children.iter().filter_map(|&child| {
            let (_, joint) = drafts[child].joint?;
            (joint.kind == JointKind::Hinge).then(|| drafts[child].pose.rotation * joint.axis)
        });
        let mut axes = Mat3::IDENTITY;
        if kind == JointKind::Hinge {
            let Transform { rotation, translation } = parent_from_draft;
            let (mount, mount_x) = hinge_mount(translation, rotation * described.axis);
            axes = axes_along(described.axis, child_hinge_axes, rotation.transpose_mul(mount_x));
            let phase = hinge_phase(mount_x, parent_from_draft * turned(axes)) - described.reference;
            (body.slot, body.hinge_mount) = (self.hinges.len(), mount);
            self.hinges.push(Hinge { qpos: qpos.start, phase: S::from_f64(phase) });
        } else {
            let mut rest = parent_from_draft;
            if kind == JointKind::Slide {
                axes = axes_along(described.axis, child_hinge_axes, Vec3::X);
                rest = rest * Transform { rotation: axes, translation: described.axis * -described.reference };
            } else {
                self.quaternions.push((joint, qpos.end - 4));
            }
            body.slot = self.general_joints.len();
            self.general_joints.push(GeneralJoint { kind, first_qpos: qpos.start, rest: rest.cast() });
        }
        self.dof_bodies[dofs].fill(self.bodies.len());
        self.bodies[parent].is_leaf = false;
        self.bodies.push(body);
        axes
    }

    fn find_branches(&mut self) {
        for index in (1..self.bodies.len()).rev() {
            if self.bodies[index].is_leaf {
                self.bodies[index].branch = self.paths.len();
                self.paths.push(self.walk_to_root(index));
            }
            let Body { parent, branch, .. } = self.bodies[index];
            if parent != WORLD && self.bodies[parent].branch == WORLD {
                self.bodies[parent].branch = branch;
            }
            self.bodies[index].parent_branch = self.bodies[parent].branch;
        }
    }

    fn walk_to_root(&self, mut index: usize) -> Vec<u32> {
        let mut path = Vec::with_capacity(self.bodies[index].path_length);
        while index != WORLD {
            let body = &self.bodies[index];
            path.extend((0..body.kind.dof_count()).rev().map(|k| (body.first_dof + k) as u32));
            index = body.parent;
        }
        path.reverse();
        path
    }
}

impl<S> Body<S> {
    /// The world's entry, whose joint no pass looks at.
    fn world() -> Self {
        Self {
            kind: JointKind::Free,
            parent: WORLD,
            joint: 0,
            first_qpos: 0,
            first_dof: 0,
            slot: 0,
            is_leaf: true,
            has_links: false,
            branch: WORLD,
            parent_branch: WORLD,
            path_length: 0,
            hinge_mount: HingeMount { offset: None, heading: None, tilt: Tilt::None },
        }
    }
}

fn turned(rotation: Mat3<f64>) -> Transform<f64> {
    Transform { rotation, translation: Vec3::ZERO }
}
