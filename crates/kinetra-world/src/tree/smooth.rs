//! The forces on an articulation that are neither constraints nor the bias, all taken at the present state.

use std::ops::Range;

use kinetra_math::{Scalar, Vec3, Wrench};

use super::{ActuatorData, ActuatorReading, Tree};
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
}

impl<S: Scalar> Smooth<S> {
    pub fn new(dofs: usize, actuators: usize, activations: usize, timestep: S) -> Self {
        Self {
            forces: vec![S::ZERO; dofs],
            act_dot: vec![S::ZERO; activations],
            actuators: vec![ActuatorReading::default(); actuators],
            timestep,
        }
    }

    /// Scales an actuator's reading by `share`, bounds it, and notes its activation's rate. Returns its geared force.
    #[inline(always)]
    fn bound(&mut self, index: usize, actuator: &mut ActuatorData<S>, act: &[S], share: Option<S>) -> S {
        let (reading, [low, high]) = (&mut self.actuators[index], actuator.force_range);
        reading.force = actuator.bounded(share.map_or(reading.force, |share| reading.force * share));
        if !(share.is_none() && low < reading.force && reading.force < high) {
            reading.slope = S::ZERO;
        }
        actuator.force = reading.force;
        if let Some(place) = actuator.activation_index() {
            self.act_dot[place] = actuator.activation_rate(act);
        }
        actuator.gear * actuator.force
    }
}

/// All of these need a current workspace, and the link wrenches and anchors that [`Tree::take_loads`] took.
impl<S: Number> Tree<S> {
    /// Fills [`Self::smooth`] and the actuators' share of [`Self::dofs`], and measures the tendons.
    pub fn smooth_forces(&mut self) {
        let mut forces = std::mem::take(&mut self.smooth.forces);
        self.measure_tendons();
        self.actuate(&mut forces);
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

    /// Writes the forces of the actuators, of the joints' springs and dampers, and of the user.
    fn actuate(&mut self, forces: &mut [S]) {
        forces.fill(S::ZERO);
        for index in 0..self.tendons.len() {
            let tendon = &self.tendons[index];
            let (actuators, state) = (tendon.actuators.clone(), [tendon.gauge.length, tendon.gauge.velocity]);
            let force = self.read_actuators(actuators, state, tendon.actuator_force_range);
            self.tendons[index].gauge.apply(force, forces);
        }
        self.find_compensation();
        let Self { joints, actuators, smooth, qpos, act, sharing, .. } = self;
        let count = forces.len();
        let (qvel, applied, dofs) = (&self.qvel[..count], &self.applied[..count], &mut self.dofs[..count]);
        for joint in &*joints {
            let (first, position, [low, high]) = (joint.dof_index, qpos[joint.qpos_index], joint.actuator_force_range);
            for index in joint.actuators.clone() {
                let it = &mut actuators[index];
                smooth.actuators[index] = it.unbounded_reading(act, position, qvel[first], smooth.timestep);
                forces[first] += smooth.bound(index, it, act, None);
            }
            let mut add = |dof: usize, stretch: S| {
                // The links' wrenches apply the compensation, so only what the bounds take from it counts here.
                let compensation = sharing.compensation.get(dof).copied().unwrap_or(S::ZERO);
                dofs[dof].actuators = (forces[dof] + compensation).clamped(low, high);
                let passive = applied[dof] - joint.stiffness * stretch - joint.damping * qvel[dof];
                forces[dof] = (dofs[dof].actuators - compensation) + passive;
            };
            if joint.kind.dof_count() == 1 {
                add(first, position - joint.spring_rest[0]);
            } else {
                let stretch = if joint.stiffness > S::ZERO { joint.stretch(qpos) } else { [S::ZERO; 6] };
                joint.dofs().zip(stretch).for_each(|(dof, stretch)| add(dof, stretch));
            }
        }
    }

    /// Evaluates the actuators of a tendon, and returns their force on it. `range` bounds the sum of their own forces,
    /// which is scaled into it before each one's bounds apply.
    fn read_actuators(&mut self, actuators: Range<usize>, [position, velocity]: [S; 2], range: [S; 2]) -> S {
        let (smooth, mut sum) = (&mut self.smooth, S::ZERO);
        for index in actuators.clone() {
            smooth.actuators[index] =
                self.actuators[index].unbounded_reading(&self.act, position, velocity, smooth.timestep);
            sum += smooth.actuators[index].force;
        }
        let allowed = sum.clamped(range[0], range[1]);
        let share = (allowed != sum).then(|| allowed / sum);
        actuators
            .fold(S::ZERO, |total, index| total + smooth.bound(index, &mut self.actuators[index], &self.act, share))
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
