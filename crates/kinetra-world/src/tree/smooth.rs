//! The forces on an articulation that are neither constraints nor the bias, all taken at the present state.

use std::ops::Range;

use kinetra_math::{InstructionSet, Scalar, Vec3, Wrench, with_compact_instructions};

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
}

/// Scales an actuator's reading by `share`, bounds it, and notes its activation's rate. Returns its geared force.
#[inline(always)]
fn bound<S: Scalar>(
    reading: &mut ActuatorReading<S>,
    actuator: &mut ActuatorData<S>,
    (act, act_dot): (&[S], &mut [S]),
    share: Option<S>,
) -> S {
    let (force, [low, high]) =
        (actuator.bounded(share.map_or(reading.force, |share| reading.force * share)), actuator.force_range);
    if !(share.is_none() && low < force && force < high) {
        reading.slope = S::ZERO;
    }
    (reading.force, actuator.force) = (force, force);
    if let Some(place) = actuator.activation_index() {
        act_dot[place] = actuator.activation_rate(act);
    }
    actuator.gear * force
}

/// All of these need a current workspace, and the link wrenches and anchors that [`Tree::take_loads`] took.
impl<S: Number> Tree<S> {
    /// Fills [`Self::smooth`] and the actuators' share of [`Self::dofs`], and measures the tendons.
    pub fn smooth_forces(&mut self, set: InstructionSet) {
        let mut forces = std::mem::take(&mut self.smooth.forces);
        let has_tendons = !self.tendons.is_empty();
        if has_tendons {
            self.measure_tendons();
            self.actuate_tendons(&mut forces);
        }
        if !self.sharing.compensation.is_empty() {
            self.find_compensation();
        }
        with_compact_instructions(
            set,
            #[inline(always)]
            || self.actuate_joints(&mut forces, has_tendons),
        );
        for tendon in self.tendons.iter().filter(|tendon| tendon.spring.acts() || tendon.armature > S::ZERO) {
            let bias = if tendon.armature > S::ZERO { tendon.armature * self.tendon_bias(tendon) } else { S::ZERO };
            tendon.gauge.apply(tendon.spring.force(tendon.gauge.length, tendon.gauge.velocity) - bias, &mut forces);
        }
        for (link, &wrench) in self.work.center_wrenches.iter().enumerate().filter(|(_, it)| **it != Wrench::ZERO) {
            self.add_link_wrench(link, self.link_center(link), wrench, &mut forces);
        }
        if !self.medium.parts.is_empty() {
            with_compact_instructions(
                set,
                #[inline(always)]
                || self.add_fluid_forces(&mut forces),
            );
        }
        self.smooth.forces = forces;
    }

    /// Writes the forces of the tendons' actuators.
    fn actuate_tendons(&mut self, forces: &mut [S]) {
        forces.fill(S::ZERO);
        for index in 0..self.tendons.len() {
            let tendon = &self.tendons[index];
            let (actuators, state) = (tendon.actuators.clone(), [tendon.gauge.length, tendon.gauge.velocity]);
            let force = self.read_actuators(actuators, state, tendon.actuator_force_range);
            self.tendons[index].gauge.apply(force, forces);
        }
    }

    /// Writes the forces of the joints' actuators, springs and dampers, and of the user: on top of any tendons'.
    #[inline(always)]
    fn actuate_joints(&mut self, forces: &mut [S], has_tendons: bool) {
        let (count, dt, compensation) = (forces.len(), self.smooth.timestep, &self.sharing.compensation[..]);
        let (qvel, applied, dofs) = (&self.qvel[..count], &self.applied[..count], &mut self.dofs[..count]);
        let (qpos, act, act_dot) = (&self.qpos[..], &self.act[..], &mut self.smooth.act_dot[..]);
        let (readings, actuators) = (&mut self.smooth.actuators[..self.actuators.len()], &mut self.actuators[..]);
        for joint in &self.joints {
            let (first, position, [low, high]) = (joint.dof_index, qpos[joint.qpos_index], joint.actuator_force_range);
            let mut driving = S::ZERO;
            for index in joint.actuators.clone() {
                let mut reading = actuators[index].unbounded_reading(act, position, qvel[first], dt);
                driving += bound(&mut reading, &mut actuators[index], (act, act_dot), None);
                readings[index] = reading;
            }
            let mut add = |dof: usize, driving: S, stretch: S| {
                let driving = if has_tendons { forces[dof] + driving } else { driving };
                // The links' wrenches apply the compensation, so only what the bounds take from it counts here.
                let compensation = compensation.get(dof).copied().unwrap_or(S::ZERO);
                let bounded = (driving + compensation).clamped(low, high);
                let passive = applied[dof] - joint.stiffness * stretch - joint.damping * qvel[dof];
                (dofs[dof].actuators, forces[dof]) = (bounded, (bounded - compensation) + passive);
            };
            if joint.kind.dof_count() == 1 {
                add(first, driving, position - joint.spring_rest[0]);
                continue;
            }
            let stretch = if joint.stiffness > S::ZERO { joint.stretch(qpos) } else { [S::ZERO; 6] };
            for (dof, &stretch) in joint.dofs().zip(&stretch) {
                add(dof, std::mem::take(&mut driving), stretch);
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
        actuators.fold(S::ZERO, |total, index| {
            let activations = (&self.act[..], &mut smooth.act_dot[..]);
            total + bound(&mut smooth.actuators[index], &mut self.actuators[index], activations, share)
        })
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
    #[inline(always)]
    pub(super) fn add_link_wrench(&self, link: usize, point: Vec3<S>, wrench: Wrench<S>, forces: &mut [S]) {
        self.workspace.posed().add_joint_forces(self.workspace.link_body(link), point, wrench, forces);
    }
}
