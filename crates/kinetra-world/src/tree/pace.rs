//! How fast an articulation is moving, which its substeps must keep up with, and starting a step again if they do not.

use kinetra_dynamics::JointKind;
use kinetra_math::Vec3;

use super::{DofForces, Tree};
use crate::Number;

/// A substep is too long once it covers this much of the fastest motion's phase (rad).
const MOST_PHASE: f64 = 2.0;
/// In a radian of that phase, a joint's speed turns it by at most the first angle, and its acceleration by the second.
const STEADY_TURN: f64 = 0.25;
const ADDED_TURN: f64 = 0.01;

/// All that substeps change.
#[derive(Clone, Debug, Default)]
pub(super) struct Checkpoint<S> {
    /// Positions, velocities, accelerations and activations.
    values: [Vec<S>; 4],
    dofs: Vec<DofForces<S>>,
    twice_energy: Option<S>,
}

impl<S: Number> Tree<S> {
    pub fn save_checkpoint(&mut self) {
        let Checkpoint { values, dofs, twice_energy } = &mut self.work.start;
        values
            .iter_mut()
            .zip([&self.qpos, &self.qvel, &self.qacc, &self.act])
            .for_each(|(to, from)| to.clone_from(from));
        dofs.clone_from(&self.dofs);
        *twice_energy = self.twice_energy;
    }

    /// Goes back to where the step began.
    pub fn rewind(&mut self) {
        let Checkpoint { values, dofs, twice_energy } = &self.work.start;
        let own = [&mut self.qpos, &mut self.qvel, &mut self.qacc, &mut self.act];
        own.into_iter().zip(values).for_each(|(to, from)| to.clone_from(from));
        self.dofs.clone_from(dofs);
        self.tendons.iter_mut().for_each(|tendon| tendon.forces = Default::default());
        self.medium.parts.iter_mut().for_each(|part| part.forces = [S::ZERO; 6]);
        (self.twice_energy, self.steadiness) = (*twice_energy, S::ZERO);
        self.refresh();
    }

    /// The frequency of its joints' own turning (rad/s).
    pub(super) fn turning_frequency(&self) -> S {
        let turning = self.joints.iter().filter(|joint| joint.kind != JointKind::Slide);
        let (speed, acceleration) =
            turning.flat_map(|joint| joint.dofs().rev().take(3)).fold((S::ZERO, S::ZERO), |most, dof| {
                (most.0.larger(self.qvel[dof].abs()), most.1.larger(self.work.acceleration[dof].abs()))
            });
        (speed * S::from_f64(1.0 / STEADY_TURN)).larger((acceleration * S::from_f64(1.0 / ADDED_TURN)).sqrt())
    }

    /// Whether the substep that [`Self::accelerate`] has just begun is too long for it.
    pub fn outruns(&self, substep: S) -> bool {
        self.turning_frequency() * substep > S::from_f64(MOST_PHASE)
    }

    /// Scales the velocity that [`Self::accelerate`] left down to the energy that the substep's forces can have given.
    ///
    /// It is for a tree that its substeps hardly keep up with: a whipping chain would gain energy without bound.
    /// `whitened` is scratch. The square of a whitened velocity is twice its kinetic energy.
    pub fn restrain(&mut self, whitened: &mut [S], gravity: Vec3<S>, substep: S) {
        let dot = |a: &[S], b: &[S]| a.iter().zip(b).fold(S::ZERO, |sum, (&a, &b)| sum + a * b);
        let Some(before) = self.twice_energy else { return };
        self.workspace.whiten(&self.qvel, whitened);
        let after = dot(whitened, whitened);
        // Gravity does most work on a tree that moves as one, and forces on links are counted alike.
        let mass = self.inverse_mass.inverse_or_zero();
        let pull = self.work.center_wrenches.iter().fold(gravity.length() * mass, |sum, it| sum + it.force.length());
        let power = dot(&self.work.forces, &self.qvel).larger(S::ZERO) + pull * (after * self.inverse_mass).sqrt();
        let allowed = before + power * substep * S::TWO;
        if after > allowed {
            let scale = (allowed / after).sqrt();
            self.qvel.iter_mut().for_each(|velocity| *velocity *= scale);
        }
    }
}
