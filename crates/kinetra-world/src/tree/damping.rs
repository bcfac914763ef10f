//! How an articulation's smooth forces change with its velocity, for the implicit integrators.

use std::ops::Range;

use kinetra_dynamics::JointKind;
use kinetra_dynamics::internal::dof_support;
use kinetra_scene::Integrator;

use super::{JointData, TendonData, Tree};
use crate::{Number, Settings};

/// The form of the derivative that an integrator takes implicitly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damping {
    Absent,
    /// It acts as more armature.
    Diagonal,
    General,
}

/// All of these come after [`Tree::smooth_forces`].
impl<S: Number> Tree<S> {
    /// Writes `dt` times the damping of each degree of freedom, and says whether that is all.
    pub fn find_damping(&self, settings: &Settings, dt: S, diagonal: &mut [S]) -> Damping {
        let (joints_alone, mut largest) = (settings.integrator == Integrator::Euler, S::ZERO);
        if joints_alone && !settings.optimizer.implicit_damping {
            return Damping::Absent;
        }
        if !joints_alone
            && (settings.integrator == Integrator::Implicit
                || !self.medium.parts.is_empty()
                || self.tendons.iter().any(|tendon| self.tendon_slope(tendon) != S::ZERO)
                || self.joints.iter().any(|joint| self.is_lone_and_free(joint)))
        {
            return Damping::General;
        }
        for joint in &self.joints {
            let first = if joints_alone { joint.damping } else { joint.damping - self.drive_slope(joint) };
            diagonal[joint.dof_index] = dt * first;
            if matches!(joint.kind, JointKind::Ball | JointKind::Free) {
                diagonal[joint.dofs()][1..].fill(dt * joint.damping);
            }
            largest = largest.larger(first.abs()).larger(joint.damping);
        }
        match largest > S::ZERO {
            false => Damping::Absent,
            true if self.tendons.iter().any(|tendon| tendon.armature > S::ZERO) => Damping::General,
            true => Damping::Diagonal,
        }
    }

    /// Adds the derivative of `smooth.forces` by `qvel`, row by row.
    ///
    /// It is MuJoCo's: it leaves out tendons that span two branches, actuators at a bound, and tendons' armature.
    pub fn add_force_derivative(&self, matrix: &mut [S]) {
        let stride = self.qvel.len() + 1;
        for joint in &self.joints {
            joint.dofs().for_each(|dof| matrix[dof * stride] -= joint.damping);
            matrix[joint.dof_index * stride] += self.drive_slope(joint);
        }
        for tendon in &self.tendons {
            self.add_outer_product(&tendon.gauge, self.tendon_slope(tendon), matrix);
        }
        self.add_fluid_derivative(matrix);
    }

    /// Whether a joint is free and has no other beyond it.
    pub fn is_lone_and_free(&self, joint: &JointData<S>) -> bool {
        let next = joint.dofs().end;
        joint.kind == JointKind::Free && (next == self.qvel.len() || dof_support(&self.model, next)[0] as usize == next)
    }

    fn actuator_slope(&self, actuators: &Range<usize>) -> S {
        self.smooth.actuators[actuators.clone()].iter().fold(S::ZERO, |sum, reading| sum + reading.slope)
    }

    #[inline(always)]
    fn drive_slope(&self, joint: &JointData<S>) -> S {
        let ([low, high], force) = (joint.actuator_force_range, self.dofs[joint.dof_index].actuators);
        if low < force && force < high { self.actuator_slope(&joint.actuators) } else { S::ZERO }
    }

    fn tendon_slope(&self, TendonData { gauge, spring, actuators, .. }: &TendonData<S>) -> S {
        // The reach has all between its degrees of freedom and the root, so on one branch it is one path.
        if gauge.reach.last().is_some_and(|&last| dof_support(&self.model, last).len() != gauge.reach.len()) {
            return S::ZERO;
        }
        spring.force_per_speed(gauge.length, gauge.velocity) + self.actuator_slope(actuators)
    }
}
