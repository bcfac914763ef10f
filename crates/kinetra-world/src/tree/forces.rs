//! An articulation's motion under everything but its constraints.

use kinetra_dynamics::JointKind;
use kinetra_dynamics::internal::Forcing;
use kinetra_math::{Scalar, Vec3, Wrench};

use super::sharing::shifted;
use super::{DriveLaw, JointData, Tree, quaternion_at, vector_at};
use crate::Number;

/// An acceleration is steady while it changes by less than this share in a substep, and not at all from twice that.
const STEADY_CHANGE: f64 = 0.05;

impl<S: Scalar> JointData<S> {
    /// How far each degree of freedom is from where the spring is slack.
    pub fn stretch(&self, qpos: &[S]) -> [S; 6] {
        let (own, rest) = (&qpos[self.qpos_index..], &self.spring_rest);
        let turn = |first| (quaternion_at(rest, first).inverse() * quaternion_at(own, first)).to_rotation_vector();
        let [a, b] = match self.kind {
            JointKind::Free => [vector_at(own, 0) - vector_at(rest, 0), turn(3)],
            JointKind::Ball => [turn(0), Vec3::ZERO],
            _ => [Vec3::X * (own[0] - rest[0]), Vec3::ZERO],
        };
        [a.x, a.y, a.z, b.x, b.y, b.z]
    }
}

impl<S: Number> Tree<S> {
    /// Adds a substep's acceleration to the velocity, and factors the mass matrix. False if that is singular.
    ///
    /// Damping, springs and drives act with the velocity at the end of the substep, which makes them more armature.
    /// The velocity-product terms take the velocity at its middle, so that they add no energy to first order.
    /// That is a guess from the last substep, and unstable where the acceleration changes quickly, so it then fades.
    pub fn accelerate(&mut self, gravity: Vec3<S>, substep: S) -> bool {
        let shares = !self.sharing.asked.is_empty();
        if shares {
            self.aim_tendons(substep);
        }
        let Self { work, qpos, qvel, .. } = self;
        for (joint, drive) in self.joints.iter().zip(&mut work.drives) {
            let slope = joint.damping + joint.stiffness * substep;
            let stretch = if joint.stiffness > S::ZERO { joint.stretch(qpos) } else { [S::ZERO; 6] };
            for (dof, stretch) in joint.dofs().zip(stretch) {
                work.forces[dof] = self.applied[dof] - joint.stiffness * stretch - slope * qvel[dof];
                work.armature[dof] = self.armature[dof] + slope * substep;
                work.velocity[dof] = qvel[dof] + self.qacc[dof] * (substep * S::HALF * self.steadiness);
            }
            if !joint.actuators.is_empty() {
                let dof = joint.dof_index;
                let actuators = &mut self.actuators[joint.actuators.clone()];
                actuators.iter_mut().for_each(|it| it.aim(&mut self.act, qpos[joint.qpos_index], qvel[dof], substep));
                let range = joint.actuator_force_range;
                let range = if shares { shifted(range, self.sharing.asked[dof]) } else { range };
                *drive = DriveLaw::new(actuators, range, qvel[dof], self.dofs[dof].actuators);
                work.forces[dof] += drive.assumed.at(qvel[dof]);
                work.armature[dof] += drive.assumed.slope * substep;
            }
        }

        work.link_wrenches.clear();
        work.link_wrenches.extend(work.center_wrenches.iter().enumerate().map(|(link, &Wrench { torque, force })| {
            let center = self.workspace.link_transform(link).rotation * self.masses[link].center;
            Wrench { torque: torque + center.cross(force), force }
        }));
        if shares {
            self.share_tendon_forces(substep);
        }
        if !self.medium.parts.is_empty() {
            self.workspace.update_velocities(&self.qvel);
            self.split_fluid_forces(substep);
        }
        let Self { work, qvel, .. } = self;
        let forcing =
            Forcing { inertias: &self.inertias, armature: &work.armature, gravity, link_wrenches: &work.link_wrenches };
        let regular =
            self.workspace.forward_dynamics(&forcing, &work.velocity, &work.forces, &mut work.acceleration).is_ok();
        work.velocity.copy_from_slice(qvel);
        qvel.iter_mut().zip(&work.acceleration).for_each(|(velocity, &rate)| *velocity += rate * substep);
        regular
    }

    /// Notes the whole acceleration of the substep that [`Self::accelerate`] began, once constraints have acted.
    pub fn end_substep(&mut self, rate: S) {
        let (mut largest, mut change) = (S::ZERO, S::ZERO);
        for ((acceleration, &after), &before) in self.qacc.iter_mut().zip(&self.qvel).zip(&self.work.velocity) {
            let now = (after - before) * rate;
            (largest, change) = (largest.larger(now.abs()), change.larger((now - *acceleration).abs()));
            *acceleration = now;
        }
        let roughness = change * largest.inverse_or_zero() * S::from_f64(1.0 / STEADY_CHANGE);
        self.steadiness = (S::TWO - roughness).clamped(S::ZERO, S::ONE);
        self.move_anchors(rate);
    }
}
