//! The forces on an articulation that are neither constraints nor the bias, all taken at the present state.

#![allow(dead_code, reason = "the solvers that evaluate a state are its users")]

use kinetra_dynamics::internal::link_support;
use kinetra_math::{Scalar, Vec3, Wrench};

use super::Tree;
use crate::Number;

/// The results of [`Tree::smooth_forces`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Smooth<S> {
    /// By degree of freedom: passive, actuator and applied forces. `M q̈ + bias = forces + constraint forces`.
    pub forces: Vec<S>,
    /// The rate of each of [`Tree::act`].
    pub act_dot: Vec<S>,
    /// By actuator.
    pub actuators: Vec<ActuatorReading<S>>,
    /// A 6 × dofs Jacobian.
    jacobian: Vec<S>,
}

/// An actuator's own coordinate and force, before its gear.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ActuatorReading<S> {
    pub length: S,
    pub velocity: S,
    pub force: S,
}

impl<S: Scalar> Smooth<S> {
    pub fn new(dofs: usize, actuators: usize) -> Self {
        Self {
            forces: vec![S::ZERO; dofs],
            act_dot: Vec::new(),
            actuators: vec![ActuatorReading::default(); actuators],
            jacobian: vec![S::ZERO; 6 * dofs],
        }
    }
}

/// All of these need a current workspace, and the link wrenches that [`Tree::begin_step`] took.
impl<S: Number> Tree<S> {
    /// Fills [`Self::smooth`], and the actuators' share of [`Self::dofs`].
    pub fn smooth_forces(&mut self, _gravity: Vec3<S>) {
        let Self { smooth, qpos, qvel, .. } = self;
        for joint in &self.joints {
            let stretch = if joint.stiffness > S::ZERO { joint.stretch(qpos) } else { [S::ZERO; 6] };
            for (dof, stretch) in joint.dofs().zip(stretch) {
                smooth.forces[dof] = self.applied[dof] - joint.stiffness * stretch - joint.damping * qvel[dof];
            }
            let (dof, mut sum) = (joint.dof_index, S::ZERO);
            for index in joint.actuators.clone() {
                let it = &self.actuators[index];
                let (length, velocity) = (it.gear * qpos[joint.qpos_index], it.gear * qvel[dof]);
                let control = it.control.clamped(it.control_range[0], it.control_range[1]);
                let force = it.gain * control + it.bias[0] + it.bias[1] * length + it.bias[2] * velocity;
                let geared = (force * it.gear).clamped(it.force_range[0], it.force_range[1]);
                smooth.actuators[index] =
                    ActuatorReading { length, velocity, force: geared * it.gear.inverse_or_zero() };
                sum += geared;
            }
            self.dofs[dof].actuators = sum.clamped(joint.actuator_force_range[0], joint.actuator_force_range[1]);
            smooth.forces[dof] += self.dofs[dof].actuators;
        }
        for (link, &Wrench { torque, force }) in self.work.center_wrenches.iter().enumerate() {
            self.workspace.jacobian(link, self.masses[link].center, &mut smooth.jacobian);
            for dof in link_support(&self.model, link).iter().map(|&dof| dof as usize) {
                let column =
                    |first: usize| Vec3::from([0, 1, 2].map(|row| smooth.jacobian[(first + row) * qvel.len() + dof]));
                smooth.forces[dof] += column(0).dot(torque) + column(3).dot(force);
            }
        }
    }

    /// Moves [`Self::act`] on by `dt`, at the rates in `smooth.act_dot`.
    pub fn advance_activations(&mut self, dt: S) {
        self.act.iter_mut().zip(&self.smooth.act_dot).for_each(|(activation, &rate)| *activation += rate * dt);
    }

    /// Adds the derivative of `smooth.forces` by `qvel`, row by row, after [`Self::smooth_forces`].
    pub fn add_force_derivative(&self, matrix: &mut [S]) {
        let stride = self.qvel.len() + 1;
        for joint in &self.joints {
            joint.dofs().for_each(|dof| matrix[dof * stride] -= joint.damping);
            for index in joint.actuators.clone() {
                let (it, geared) =
                    (&self.actuators[index], self.actuators[index].gear * self.smooth.actuators[index].force);
                if it.force_range[0] < geared && geared < it.force_range[1] {
                    matrix[joint.dof_index * stride] += it.gear * it.gear * it.bias[2];
                }
            }
        }
    }
}
