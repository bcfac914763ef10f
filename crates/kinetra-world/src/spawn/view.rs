//! Reading a spawned scene.

use std::ops::Range;

use kinetra_dynamics::JointKind;
use kinetra_math::Vec3;

use super::{FrameRef, Home, Layout, NamedJoint, find_name};
use crate::error::{Checked, applicable, has_length};
use crate::state::State;
use crate::tree::Tree;
use crate::{BodyHandle, ColliderHandle, ConstraintHandle, Number, SpawnHandle, World, WorldError};

/// A scene in a world, to read: by name, or in the coordinates of its file.
///
/// A free body that has been removed keeps its place in the coordinates, and reads as at rest at the origin.
#[derive(Clone, Copy)]
pub struct SpawnRef<'a, S> {
    pub(crate) state: &'a State<S>,
    pub(crate) index: u32,
}

impl<S: Number> World<S> {
    /// A spawned scene, to read.
    pub fn spawned(&self, spawn: SpawnHandle) -> Result<SpawnRef<'_, S>, WorldError> {
        Ok(SpawnRef { state: &self.state, index: spawn.find(&self.state.spawns)? })
    }

    /// Every spawned scene.
    pub fn spawns(&self) -> impl Iterator<Item = SpawnRef<'_, S>> {
        self.state.spawns.indices().map(|index| self.state.spawn_ref(index))
    }
}

impl<S: Number> std::fmt::Debug for SpawnRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("SpawnRef").field("qpos", &self.qpos()).finish_non_exhaustive()
    }
}

impl<'a, S: Number> SpawnRef<'a, S> {
    pub(super) fn layout(self) -> &'a Layout<S> {
        &self.state.spawns[self.index].layout
    }

    /// Its handle.
    pub fn handle(self) -> SpawnHandle {
        SpawnHandle(self.state.spawns.key(self.index))
    }

    /// The scene as it was spawned, with its names, visuals and keyframes. Later edits of the world are not in it.
    pub fn scene(self) -> &'a kinetra_scene::Scene {
        &self.layout().scene
    }

    /// Its deformables, in the scene's order.
    pub fn deformables(self) -> &'a [crate::DeformableHandle] {
        &self.layout().soft.deformables
    }

    /// The deformable of this name.
    pub fn deformable(self, name: &str) -> Result<crate::DeformableHandle, WorldError> {
        let names = self.scene().deformables().iter().map(|it| &it.name);
        Ok(self.deformables()[find_name("deformable", names, name)?])
    }

    /// Its compliant distances, in the scene's order.
    pub fn compliant_distances(self) -> &'a [crate::CompliantDistanceHandle] {
        &self.layout().soft.distances
    }

    /// The length of `qpos`.
    pub fn qpos_count(self) -> usize {
        self.layout().qpos_count
    }

    /// The length of `qvel`.
    pub fn dof_count(self) -> usize {
        self.layout().dof_count
    }

    /// The joints' positions (rad, m and quaternions), laid out as each [`JointKind`](kinetra_scene::Joint::kind) says.
    pub fn qpos(self) -> Vec<S> {
        let mut qpos = vec![S::ZERO; self.qpos_count()];
        self.layout().joints.iter().for_each(|joint| self.read_position(joint, &mut qpos[joint.qpos()]));
        qpos
    }

    /// The joints' velocities (rad/s and m/s). A free joint's are linear in the world's axes, then angular in its own.
    pub fn qvel(self) -> Vec<S> {
        let mut qvel = vec![S::ZERO; self.dof_count()];
        self.layout().joints.iter().for_each(|joint| self.read_velocity(joint, &mut qvel[joint.dofs()]));
        qvel
    }

    /// [`Self::qpos`] and [`Self::qvel`], without allocating.
    pub fn read_state(self, qpos: &mut [S], qvel: &mut [S]) -> Result<(), WorldError> {
        has_length("qpos", qpos, self.qpos_count())?;
        has_length("qvel", qvel, self.dof_count())?;
        self.read_qpos(qpos);
        self.read_qvel(qvel);
        Ok(())
    }

    /// The articulation that has all its joints, if one does. Reading that whole spares a large batch most of its cache
    /// misses.
    fn sole_tree(self) -> Option<&'a Tree<S>> {
        let &[tree] = self.tree_indices() else { return None };
        Some(&self.state.trees[tree]).filter(|tree| tree.qvel.len() == self.dof_count())
    }

    pub(super) fn read_qpos(self, qpos: &mut [S]) {
        let joints = self.layout().joints.iter();
        let Some(tree) = self.sole_tree() else {
            return joints.for_each(|joint| self.read_position(joint, &mut qpos[joint.qpos()]));
        };
        qpos.copy_from_slice(&tree.qpos);
        for joint in joints.filter(|joint| joint.kind == JointKind::Free) {
            (0..3).for_each(|axis| qpos[joint.qpos_index + axis] += tree.origin[axis]);
        }
    }

    pub(super) fn read_qvel(self, qvel: &mut [S]) {
        match self.sole_tree() {
            Some(tree) => qvel.copy_from_slice(&tree.qvel),
            None => self.layout().joints.iter().for_each(|joint| self.read_velocity(joint, &mut qvel[joint.dofs()])),
        }
    }

    /// The actuators' controls, as last set.
    pub fn ctrl(self) -> &'a [S] {
        &self.state.spawns[self.index].controls
    }

    pub(super) fn read_position(self, joint: &NamedJoint, qpos: &mut [S]) {
        match joint.home {
            Home::Body(body) => {
                let pose = body.find(&self.state.bodies).map(|body| self.state.bodies[body].pose).unwrap_or_default();
                qpos[..3].copy_from_slice(&pose.translation.to_array());
                qpos[3..].copy_from_slice(&pose.rotation.to_array());
            }
            Home::Tree { tree, joint: own } => {
                let tree = &self.state.trees[tree];
                qpos.copy_from_slice(&tree.qpos[tree.joints[own].qpos_index..][..qpos.len()]);
                if joint.kind == JointKind::Free {
                    (0..3).for_each(|axis| qpos[axis] += tree.origin[axis]);
                }
            }
        }
    }

    pub(super) fn read_velocity(self, joint: &NamedJoint, qvel: &mut [S]) {
        match joint.home {
            Home::Body(body) => {
                let body = body.find(&self.state.bodies).ok().map(|body| &self.state.bodies[body]);
                let linear = body.map_or(Vec3::ZERO, |body| body.origin_velocity().linear);
                let angular = body.map_or(Vec3::ZERO, |body| body.pose.rotation.inverse() * body.velocity.angular);
                qvel[..3].copy_from_slice(&linear.to_array());
                qvel[3..].copy_from_slice(&angular.to_array());
            }
            Home::Tree { tree, joint } => {
                let tree = &self.state.trees[tree];
                qvel.copy_from_slice(&tree.qvel[tree.joints[joint].dofs()]);
            }
        }
    }

    pub(super) fn joint(self, name: &str) -> Checked<&'a NamedJoint> {
        let joints = &self.layout().joints;
        Ok(&joints[find_name("joint", joints.iter().map(|joint| &joint.name), name)?])
    }

    /// The tree of a hinge or a slide, and its index there.
    pub(super) fn scalar_joint(self, name: &str) -> Checked<(u32, usize)> {
        let named = self.joint(name)?;
        applicable(named.kind.dof_count() == 1, "the joint has several freedoms", "use its ranges of qpos and qvel")?;
        match named.home {
            Home::Tree { tree, joint } => Ok((tree, joint)),
            Home::Body(_) => unreachable!("a rigid body's joint is free"),
        }
    }

    /// Where a joint is in `qpos`.
    pub fn qpos_range(self, joint: &str) -> Result<Range<usize>, WorldError> {
        self.joint(joint).map(NamedJoint::qpos)
    }

    /// Where a joint is in `qvel`.
    pub fn dof_range(self, joint: &str) -> Result<Range<usize>, WorldError> {
        self.joint(joint).map(NamedJoint::dofs)
    }

    /// The position of a hinge (rad) or a slide (m).
    pub fn joint_position(self, joint: &str) -> Result<S, WorldError> {
        let (tree, joint) = self.scalar_joint(joint).map(|(tree, joint)| (&self.state.trees[tree], joint))?;
        Ok(tree.qpos[tree.joints[joint].qpos_index])
    }

    /// The velocity of a hinge (rad/s) or a slide (m/s).
    pub fn joint_velocity(self, joint: &str) -> Result<S, WorldError> {
        let (tree, joint) = self.scalar_joint(joint).map(|(tree, joint)| (&self.state.trees[tree], joint))?;
        Ok(tree.qvel[tree.joints[joint].dof_index])
    }

    /// What the actuators of a hinge (N·m) or a slide (N) applied to it at the end of the last step.
    pub fn joint_actuator_force(self, joint: &str) -> Result<S, WorldError> {
        let (tree, joint) = self.scalar_joint(joint).map(|(tree, joint)| (&self.state.trees[tree], joint))?;
        Ok(tree.dofs[tree.joints[joint].dof_index].actuators)
    }

    /// Where an actuator is in `ctrl`.
    pub fn actuator_index(self, name: &str) -> Result<usize, WorldError> {
        find_name("actuator", self.layout().actuators.iter().map(|(name, _)| name), name)
    }

    /// The body or link of this name. For one that is welded to a kinematic body, it is that body.
    pub fn body(self, name: &str) -> Result<BodyHandle, WorldError> {
        let links = &self.layout().links;
        Ok(links[find_name("body", links.iter().map(|link| &link.name), name)?].body)
    }

    /// Each body's name and handle, in the scene's order.
    pub fn bodies(self) -> impl ExactSizeIterator<Item = (&'a str, BodyHandle)> {
        self.layout().links.iter().map(|link| (link.name.as_str(), link.body))
    }

    /// The collider of this name.
    pub fn collider(self, name: &str) -> Result<ColliderHandle, WorldError> {
        let colliders = &self.layout().colliders;
        Ok(colliders[find_name("collider", colliders.iter().map(|(name, _)| name), name)?].1)
    }

    /// The constraint of this name.
    pub fn constraint(self, name: &str) -> Result<ConstraintHandle, WorldError> {
        let constraints = &self.layout().constraints;
        Ok(constraints[find_name("constraint", constraints.iter().map(|(name, _)| name), name)?].1)
    }

    /// The frame of the body or link of this name.
    pub fn link(self, name: &str) -> Result<FrameRef<'a, S>, WorldError> {
        let links = &self.layout().links;
        FrameRef::new(self, &links[find_name("body", links.iter().map(|link| &link.name), name)?])
    }

    /// The frame of the site of this name.
    pub fn site(self, name: &str) -> Result<FrameRef<'a, S>, WorldError> {
        let sites = &self.layout().sites;
        FrameRef::new(self, &sites[find_name("site", sites.iter().map(|site| &site.name), name)?])
    }
}
