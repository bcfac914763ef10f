//! Changing a spawned scene, and evaluating its dynamics.

use std::sync::Arc;

use kinetra_dynamics::JointKind;
use kinetra_math::{Mat3, Motion, Pose, RigidInertia, Vec3};
use kinetra_scene::Keyframe;

use super::{Home, Layout, SpawnRef};
use crate::error::{Checked, finite, finite_slice, has_length, not_negative, require, valid_pose};
use crate::range::check_angle;
use crate::state::State;
use crate::tree::{quaternion_at, vector_at};
use crate::{BodyKind, BodyMut, Number, SpawnHandle, World, WorldError};

/// A scene in a world, to change. A change wakes what it affects.
pub struct SpawnMut<'a, S> {
    pub(super) state: &'a mut State<S>,
    pub(super) index: u32,
    pub(super) layout: Arc<Layout<S>>,
}

impl<S: Number> World<S> {
    /// A spawned scene, to change.
    pub fn spawned_mut(&mut self, spawn: SpawnHandle) -> Result<SpawnMut<'_, S>, WorldError> {
        let index = spawn.find(&self.state.spawns)?;
        Ok(SpawnMut { layout: self.state.spawns[index].layout.clone(), state: &mut self.state, index })
    }
}

impl<S: Number> std::fmt::Debug for SpawnMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<S: Number> SpawnMut<'_, S> {
    /// The scene, to read.
    pub fn get(&self) -> SpawnRef<'_, S> {
        SpawnRef { state: self.state, index: self.index }
    }

    fn check_qpos(&self, qpos: &[S]) -> Checked {
        finite_slice("qpos", qpos, self.layout.qpos_count)?;
        let mut hinges = self.layout.joints.iter().filter(|joint| joint.kind == JointKind::Hinge);
        hinges.try_for_each(|hinge| check_angle(qpos[hinge.qpos().start]))?;
        let mut turning = self.layout.joints.iter().filter(|joint| joint.kind.dof_count() > 1);
        let valid = turning.all(|joint| quaternion_at(qpos, joint.qpos().end - 4).normalized().is_some());
        require(valid, "each quaternion of qpos", "other than zero")
    }

    /// Teleports the joints, and keeps `qvel`. Quaternions are normalised.
    pub fn set_qpos(&mut self, qpos: &[S]) -> Result<(), WorldError> {
        self.check_qpos(qpos)?;
        for named in &self.layout.joints {
            let given = &qpos[named.qpos()];
            let rotation = || quaternion_at(given, given.len() - 4).normalized().unwrap_or_default();
            match named.home {
                Home::Body(body) => {
                    let Ok(index) = body.find(&self.state.bodies) else { continue };
                    let body = &mut self.state.bodies[index];
                    let Motion { angular, linear } = body.origin_velocity();
                    let own_rates = body.pose.rotation.inverse() * angular;
                    (body.pose, body.target) = (Pose::new(vector_at(given, 0), rotation()), None);
                    body.set_origin_velocity(Motion { angular: body.pose.rotation * own_rates, linear });
                    self.state.teleported(index);
                }
                Home::Tree { tree, joint } => {
                    let tree = &mut self.state.trees[tree];
                    let own = &mut tree.qpos[tree.joints[joint].qpos_index..][..given.len()];
                    own.copy_from_slice(given);
                    if named.kind.dof_count() > 1 {
                        own[given.len() - 4..].copy_from_slice(&rotation().to_array());
                    }
                    if named.kind == JointKind::Free {
                        (0..3).for_each(|axis| own[axis] -= tree.origin[axis]);
                    }
                }
            }
        }
        self.layout.trees.iter().for_each(|&tree| self.state.tree_edited(tree, true));
        Ok(())
    }

    /// Sets the joints' velocities, laid out as [`SpawnRef::qvel`](crate::SpawnRef::qvel).
    pub fn set_qvel(&mut self, qvel: &[S]) -> Result<(), WorldError> {
        finite_slice("qvel", qvel, self.layout.dof_count)?;
        for named in &self.layout.joints {
            let given = &qvel[named.dofs()];
            match named.home {
                Home::Body(body) => {
                    let Ok(index) = body.find(&self.state.bodies) else { continue };
                    let body = &mut self.state.bodies[index];
                    if body.kind != BodyKind::Fixed {
                        let angular = body.pose.rotation * vector_at(given, 3);
                        body.set_origin_velocity(Motion { angular, linear: vector_at(given, 0) });
                        (body.target, body.aimed) = (None, false);
                        self.state.stir(index);
                    }
                }
                Home::Tree { tree, joint } => {
                    let tree = &mut self.state.trees[tree];
                    tree.qvel[tree.joints[joint].dofs()].copy_from_slice(given);
                }
            }
        }
        self.layout.trees.iter().for_each(|&tree| self.state.tree_edited(tree, false));
        Ok(())
    }

    /// Sets all controls. They hold until they are set again.
    pub fn set_ctrl(&mut self, ctrl: &[S]) -> Result<(), WorldError> {
        finite_slice("ctrl", ctrl, self.layout.actuators.len())?;
        ctrl.iter().enumerate().for_each(|(index, &control)| self.store_control(index, control));
        Ok(())
    }

    /// Sets the control of the actuator of this name.
    pub fn set_control(&mut self, actuator: &str, control: S) -> Result<(), WorldError> {
        self.store_control(self.get().actuator_index(actuator)?, finite("the control", control)?);
        Ok(())
    }

    fn store_control(&mut self, index: usize, control: S) {
        let changed = std::mem::replace(&mut self.state.spawns[self.index].controls[index], control) != control;
        if changed {
            self.edit_actuator(index, |actuator, _| actuator.control = control);
        }
    }

    /// Sets the joints, controls, activations and kinematic bodies from a keyframe of full length, as `Scene::keyframe` gives.
    pub fn set_keyframe(&mut self, keyframe: &Keyframe) -> Result<(), WorldError> {
        let convert = |values: &[f64]| values.iter().map(|&value| S::from_f64(value)).collect::<Vec<_>>();
        let (qpos, qvel, ctrl) = (convert(&keyframe.qpos), convert(&keyframe.qvel), convert(&keyframe.ctrl));
        finite_slice("qvel", &qvel, self.layout.dof_count)?;
        finite_slice("ctrl", &ctrl, self.layout.actuators.len())?;
        let act = convert(&keyframe.act);
        self.check_act(&act)?;
        has_length(
            "the keyframe's list of kinematic poses",
            &keyframe.kinematic_poses,
            self.layout.kinematic_bodies.len(),
        )?;
        let poses = keyframe.kinematic_poses.iter().map(|pose| valid_pose("a kinematic pose", pose.cast()));
        let poses = poses.collect::<Checked<Vec<_>>>()?;
        self.set_qpos(&qpos)?;
        for (body, pose) in self.layout.kinematic_bodies.iter().zip(poses) {
            let Ok(index) = body.find(&self.state.bodies) else { continue };
            BodyMut { state: self.state, index }.set_pose(pose)?;
        }
        self.set_act(&act)?;
        self.set_qvel(&qvel)?;
        self.set_ctrl(&ctrl)
    }

    /// Applies a force (N) or a torque (N·m) to each degree of freedom during the next step.
    pub fn apply_joint_forces(&mut self, forces: &[S]) -> Result<(), WorldError> {
        finite_slice("the forces", forces, self.layout.dof_count)?;
        // With this much room no sum overflows part of the way through.
        let most = S::MAX * S::from_f64(1.0 / 16.0);
        let fits = |named: &super::NamedJoint| {
            let held = match named.home {
                Home::Body(body) => body.find(&self.state.bodies).map_or(S::ZERO, |body| {
                    let applied = self.state.bodies[body].applied;
                    applied.force.abs().max(applied.torque.abs()).max_component()
                }),
                Home::Tree { .. } => S::ZERO,
            };
            held < most && forces[named.dofs()].iter().all(|force| force.abs() < most)
        };
        require(self.layout.joints.iter().all(fits), "the forces", "well within the number type's range")?;
        for named in
            self.layout.joints.iter().filter(|named| forces[named.dofs()].iter().any(|&force| force != S::ZERO))
        {
            let given = &forces[named.dofs()];
            match named.home {
                Home::Body(body) => {
                    let Ok(index) = body.find(&self.state.bodies) else { continue };
                    let (pose, mut body) = (self.state.bodies[index].pose, BodyMut { state: self.state, index });
                    body.apply_force_at(vector_at(given, 0), pose.translation)?;
                    body.apply_torque(pose.rotation * vector_at(given, 3))?;
                }
                Home::Tree { tree, joint } => {
                    let tree = &mut self.state.trees[tree];
                    let node = tree.moving_bodies[0];
                    if self.state.bodies[node].enabled {
                        tree.joints[joint].dofs().zip(given).for_each(|(dof, &force)| tree.applied[dof] += force);
                        self.state.stir(node);
                    }
                }
            }
        }
        Ok(())
    }

    /// Sets the damping of a hinge (N·m·s/rad) or a slide (N·s/m).
    pub fn set_joint_damping(&mut self, joint: &str, damping: S) -> Result<(), WorldError> {
        let ((tree, joint), damping) = (self.get().scalar_joint(joint)?, not_negative("the damping", damping)?);
        self.state.trees[tree].joints[joint].damping = damping;
        self.state.stir(self.state.trees[tree].moving_bodies[0]);
        Ok(())
    }

    /// Writes the mass matrix `M`, armature included, row by row.
    pub fn mass_matrix(&mut self, matrix: &mut [S]) -> Result<(), WorldError> {
        let size = self.layout.dof_count;
        has_length("the mass matrix", matrix, size * size)?;
        matrix.fill(S::ZERO);
        for &index in &self.layout.trees {
            let tree = &mut self.state.trees[index];
            tree.follow_anchors(&self.state.bodies);
            if tree.qvel.len() == size {
                tree.mass_matrix(matrix);
                return Ok(());
            }
            let (dofs, mut own) = (self.layout.dofs_of(index), vec![S::ZERO; tree.qvel.len().pow(2)]);
            tree.mass_matrix(&mut own);
            let places = dofs.iter().flat_map(|row| dofs.iter().map(move |column| row * size + column));
            places.zip(own).for_each(|(place, value)| matrix[place] = value);
        }
        for (first, body) in self.layout.free_bodies(self.state) {
            let RigidInertia { mass, moment, rotational } = RigidInertia::from(body.mass);
            let coupling = body.pose.rotation.to_matrix() * Mat3::skew(-moment);
            let blocks = [
                (0, 0, Mat3::IDENTITY * mass),
                (0, 3, coupling),
                (3, 0, coupling.transpose()),
                (3, 3, rotational.to_matrix()),
            ];
            for (row, column, Mat3 { x, y, z }) in blocks {
                for (k, i) in (0..3).flat_map(|k| (0..3).map(move |i| (k, i))) {
                    matrix[(first + row + i) * size + first + column + k] = [x, y, z][k][i];
                }
            }
        }
        Ok(())
    }

    /// Writes the `b` of `M q̈ + b = τ`: the joint forces that cancel gravity and the velocity-product terms.
    pub fn bias_forces(&mut self, forces: &mut [S]) -> Result<(), WorldError> {
        has_length("the bias forces", forces, self.layout.dof_count)?;
        let gravity = self.state.tuning.gravity;
        forces.fill(S::ZERO);
        for &index in &self.layout.trees {
            self.state.trees[index].follow_anchors(&self.state.bodies);
            let own = self.state.trees[index].bias_forces(gravity);
            let dofs = self.layout.joints_of(index).flat_map(|named| named.dofs());
            dofs.zip(own).for_each(|(dof, &force)| forces[dof] = force);
        }
        for (first, body) in self.layout.free_bodies(self.state) {
            let (rotation, rate) = (body.pose.rotation, body.velocity.angular);
            let force = (rate.cross(rate.cross(rotation * body.mass.center)) - gravity) * body.mass.mass;
            let torque: Vec3<S> = rate.cross(body.world_inertia() * rate) + (rotation * body.mass.center).cross(force);
            forces[first..first + 3].copy_from_slice(&force.to_array());
            forces[first + 3..first + 6].copy_from_slice(&(rotation.inverse() * torque).to_array());
        }
        Ok(())
    }
}

impl<S: Number> Layout<S> {
    fn joints_of(&self, index: u32) -> impl Iterator<Item = &super::NamedJoint> {
        self.joints.iter().filter(move |named| matches!(named.home, Home::Tree { tree, .. } if tree == index))
    }

    /// The scene's index for each degree of freedom of a tree.
    fn dofs_of(&self, tree: u32) -> Vec<usize> {
        self.joints_of(tree).flat_map(|named| named.dofs()).collect()
    }

    /// Each rigid body that is still there, with its first degree of freedom.
    fn free_bodies<'a>(&'a self, state: &'a State<S>) -> impl Iterator<Item = (usize, &'a crate::body::BodyData<S>)> {
        self.joints.iter().filter_map(|named| match named.home {
            Home::Body(body) => Some((named.dof_index, &state.bodies[body.find(&state.bodies).ok()?])),
            Home::Tree { .. } => None,
        })
    }
}
