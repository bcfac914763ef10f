//! The forces on an articulation that are neither constraints nor the bias, all taken at the present state.

use std::ops::Range;

use kinetra_math::{Scalar, Vec3, Wrench};

use super::{ActuatorReading, Tree};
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
    /// How far ahead the actuators that act early look (s).
    pub timestep: S,
    /// By actuator, the derivative of its force on its transmission by that one's velocity.
    pub(super) slopes: Vec<S>,
}

impl<S: Scalar> Smooth<S> {
    pub fn new(dofs: usize, actuators: usize, activations: usize, timestep: S) -> Self {
        Self {
            forces: vec![S::ZERO; dofs],
            act_dot: vec![S::ZERO; activations],
            actuators: vec![ActuatorReading::default(); actuators],
            timestep,
            slopes: vec![S::ZERO; actuators],
        }
    }
}

/// All of these need a current workspace, and the link wrenches and anchors that [`Tree::take_loads`] took.
impl<S: Number> Tree<S> {
    /// Fills [`Self::smooth`] and the actuators' share of [`Self::dofs`], and measures the tendons.
    pub fn smooth_forces(&mut self) {
        let mut forces = std::mem::take(&mut self.smooth.forces);
        self.measure_tendons();
        self.actuate(&mut forces);
        for joint in &self.joints {
            if joint.kind.dof_count() == 1 {
                let (dof, stretch) = (joint.dof_index, self.qpos[joint.qpos_index] - joint.spring_rest[0]);
                forces[dof] += self.applied[dof] - joint.stiffness * stretch - joint.damping * self.qvel[dof];
                continue;
            }
            let stretch = if joint.stiffness > S::ZERO { joint.stretch(&self.qpos) } else { [S::ZERO; 6] };
            for (dof, stretch) in joint.dofs().zip(stretch) {
                forces[dof] += self.applied[dof] - joint.stiffness * stretch - joint.damping * self.qvel[dof];
            }
        }
        for tendon in self.tendons.iter().filter(|tendon| tendon.spring.acts() || tendon.armature > S::ZERO) {
            let bias = if tendon.armature > S::ZERO { tendon.armature * self.tendon_bias(tendon) } else { S::ZERO };
            tendon.gauge.apply(tendon.spring.force(tendon.gauge.length, tendon.gauge.velocity) - bias, &mut forces);
        }
        for (link, &wrench) in self.work.center_wrenches.iter().enumerate().filter(|(_, it)| **it != Wrench::ZERO) {
            self.add_link_wrench(link, self.link_center(link), wrench, &mut forces);
        }
        self.add_fluid_forces(&mut forces);
        self.smooth.forces = forces;
    }

    /// Writes the actuators' forces on the degrees of freedom.
    fn actuate(&mut self, forces: &mut [S]) {
        forces.fill(S::ZERO);
        for index in 0..self.tendons.len() {
            let tendon = &self.tendons[index];
            let (actuators, state) = (tendon.actuators.clone(), [tendon.gauge.length, tendon.gauge.velocity]);
            let force = self.read_actuators(actuators, state, tendon.actuator_force_range);
            self.tendons[index].gauge.apply(force, forces);
        }
        self.find_compensation();
        for index in 0..self.joints.len() {
            let joint = &self.joints[index];
            let (dofs, [low, high]) = (joint.dofs(), joint.actuator_force_range);
            let state = [self.qpos[joint.qpos_index], self.qvel[dofs.start]];
            forces[dofs.start] += self.read_actuators(joint.actuators.clone(), state, [-S::MAX, S::MAX]);
            for dof in dofs {
                // The links' wrenches apply the compensation, so only what the bounds take from it counts here.
                let compensation = self.sharing.compensation.get(dof).copied().unwrap_or(S::ZERO);
                self.dofs[dof].actuators = (forces[dof] + compensation).clamped(low, high);
                forces[dof] = self.dofs[dof].actuators - compensation;
            }
        }
    }

    /// Evaluates the actuators of one transmission, and returns their force on it. `range` bounds the sum of their own
    /// forces, which is scaled into it before each one's bounds apply.
    #[inline]
    fn read_actuators(&mut self, actuators: Range<usize>, [position, velocity]: [S; 2], range: [S; 2]) -> S {
        let (Smooth { act_dot, actuators: readings, slopes, timestep, .. }, mut sum) = (&mut self.smooth, S::ZERO);
        for index in actuators.clone() {
            readings[index] = self.actuators[index].unbounded_reading(&self.act, position, velocity, *timestep);
            sum += readings[index].force;
        }
        let (allowed, mut total) = (sum.clamped(range[0], range[1]), S::ZERO);
        for index in actuators {
            let (it, reading) = (&mut self.actuators[index], &mut readings[index]);
            it.force = it.bounded(if allowed == sum { reading.force } else { reading.force * (allowed / sum) });
            let is_free = allowed == sum && it.force_range[0] < it.force && it.force < it.force_range[1];
            slopes[index] =
                if is_free { it.gear * it.gear * it.law(&self.act, reading.length, *timestep)[2] } else { S::ZERO };
            reading.force = it.force;
            it.activation_index().into_iter().for_each(|place| act_dot[place] = it.activation_rate(&self.act));
            total += it.gear * it.force;
        }
        total
    }

    /// Moves [`Self::act`] on by `dt`, at the rates in `smooth.act_dot`.
    pub fn advance_activations(&mut self, dt: S) {
        for (it, reading) in self.actuators.iter().zip(&self.smooth.actuators) {
            if let Some(index) = it.activation_index() {
                it.advance(&mut self.act, self.smooth.act_dot[index], dt, reading.length, false);
            }
        }
    }

    /// A link's centre of mass, in the model's frame.
    pub(super) fn link_center(&self, link: usize) -> Vec3<S> {
        self.workspace.link_transform(link) * self.masses[link].center
    }

    /// Adds what a wrench on a link, about `point` of the model's frame, does to the degrees of freedom.
    pub(super) fn add_link_wrench(&self, link: usize, point: Vec3<S>, wrench: Wrench<S>, forces: &mut [S]) {
        self.workspace.visit_columns(link, point, 0, |first, columns| {
            forces[first..].iter_mut().zip(columns).for_each(|(force, column)| *force += column.dot(wrench));
        });
    }
}
