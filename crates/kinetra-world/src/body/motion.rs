//! The motion of bodies that needs no solver: damping, tumbling, and kinematic paths.

use kinetra_math::{Mat3, Motion, Pose, Quat, Scalar, Sym3, Vec3};

use super::{BodyData, BodyKind};
use crate::range::{holds_pose, holds_velocity};
use crate::state::State;
use crate::workers::Workers;
use crate::{BodyHandle, Number};

impl<S: Number> State<S> {
    /// Gives each kinematic body with a target the velocity that reaches it, and stops those that are done.
    pub fn aim_kinematic_bodies(&mut self) {
        let rate = S::ONE / self.clock.dt;
        for place in (0..self.driven.len()).rev() {
            let index = self.driven.members()[place];
            let body = &mut self.bodies[index];
            if let Some(target) = body.target {
                let turn = (target.rotation * body.pose.rotation.inverse()).to_rotation_vector();
                let turn = if target.rotation == body.pose.rotation { Vec3::ZERO } else { turn };
                body.velocity = Motion { angular: turn, linear: target.translation - body.pose.translation } * rate;
                if !holds_velocity(body.velocity) {
                    // No speed would take it there in time, so it jumps.
                    (body.pose, body.velocity) = (target, Motion::ZERO);
                    self.teleported(index);
                }
            } else if body.aimed {
                body.velocity = Motion::ZERO;
            }
            let body = &mut self.bodies[index];
            body.aimed = body.target.is_some();
            if body.velocity == Motion::ZERO {
                (body.target, body.aimed) = (None, false);
                self.driven.remove(index);
                // Its pairs have yet to be looked at where it has stopped.
                self.for_colliders(index, |state, collider| {
                    state.contacts.travel[collider as usize] = S::ZERO;
                    state.watch_pairs(collider);
                });
            }
        }
    }

    pub fn move_kinematic_bodies(&mut self) {
        for &index in self.driven.members() {
            let body = &mut self.bodies[index];
            let pose = body.target.take().unwrap_or_else(|| body.pose_after(self.clock.dt));
            if holds_pose(pose) {
                body.pose = pose;
            } else {
                body.velocity = Motion::ZERO;
            }
        }
    }

    /// Applies a whole step's damping and gyroscopic torque, before the solver adds forces and contacts.
    pub fn coast_rigid_bodies(&mut self, workers: Workers) {
        let dt = self.clock.dt;
        workers.update(&self.awake, self.bodies.slots_mut(), |body| body.coast(dt));
    }

    pub fn list_moved_bodies(&self, moved: &mut Vec<BodyHandle>) {
        moved.clear();
        if self.trees.never_had_any() {
            // This way reads no body, which may be in another thread's cache.
            moved.extend(self.awake.members().iter().map(|&body| self.body_handle(body)));
        } else {
            for &node in self.awake.members() {
                moved.extend(self.node_bodies(node).map(|body| self.body_handle(body)));
            }
        }
        moved.extend(self.driven.members().iter().map(|&body| self.body_handle(body)));
    }
}

impl<S: Scalar> BodyData<S> {
    #[inline]
    fn coast(&mut self, dt: S) {
        if self.kind != BodyKind::Dynamic {
            return;
        }
        let (angular_kept, linear_kept) = self.kept_by_damping(dt);
        let Motion { mut angular, linear } = self.velocity;
        if !self.isotropic && self.locked.rotation() == [false; 3] {
            let rotation = self.pose.rotation.to_matrix();
            angular += rotation * tumble(self.mass.inertia, rotation.transpose_mul(angular), dt);
        }
        self.velocity = Motion { angular: angular * angular_kept, linear: linear * linear_kept };
    }

    /// Its pose after keeping its velocity for `duration` seconds.
    pub fn pose_after(&self, duration: S) -> Pose<S> {
        let (turn, offset) = (Quat::from_rotation_vector(self.velocity.angular * duration), self.center_offset());
        let shift = self.velocity.linear * duration - (turn * offset - offset);
        Pose::new(self.pose.translation + shift, (turn * self.pose.rotation).renormalized())
    }
}

/// The change in `dt` of a free body's angular velocity `rate`, all in its own frame.
///
/// Euler's equations go by the implicit midpoint rule, which keeps energy and the size of the angular momentum:
/// `2 I (m − rate) + dt m × I m = 0` for the mean rate `m`, by Newton's method.
fn tumble<S: Scalar>(inertia: Sym3<S>, rate: Vec3<S>, dt: S) -> Vec3<S> {
    // Only ratios of inertias matter, and these fit any number type.
    let inertia = (inertia * inertia.diagonal().max_component().inverse_or_zero()).to_matrix();
    let half = dt * S::HALF;
    let turn_squared = (rate * half).length_squared();
    let mut change = Vec3::ZERO;
    // Each round squares the error, which begins as the size of the turn.
    let rounds = 1 + usize::from(turn_squared > S::from_f64(1e-6)) + usize::from(turn_squared > S::from_f64(1e-2));
    for _ in 0..rounds {
        let (turn, momentum) = ((rate + change) * half, inertia * (rate + change));
        let error = inertia * change + turn.cross(momentum);
        let Mat3 { x, y, z } = inertia + Mat3::skew(turn) * inertia - Mat3::skew(momentum * half);
        let cofactors = Mat3::from_columns(y.cross(z), z.cross(x), x.cross(y));
        change -= cofactors.transpose_mul(error) * x.dot(cofactors.x).inverse_or_zero();
    }
    let next = rate + change + change;
    if turn_squared < S::from_f64(1e-2) {
        return change + change;
    }
    // Past a fifth of a radian in a step the rounds may not converge, and must then add no energy.
    let (before, after) = (rate.dot(inertia * rate), next.dot(inertia * next));
    match after.is_finite() {
        true if after > before => next * (before / after).sqrt() - rate,
        true => change + change,
        false => Vec3::ZERO,
    }
}
