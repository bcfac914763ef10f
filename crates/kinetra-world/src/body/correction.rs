//! Copying a body's motion from one world to another, as from a server to a client.

use kinetra_math::{Motion, Pose, Vec3};

use super::{BodyKind, BodyMut, BodyRef};
use crate::error::{applicable, finite_vector, valid_pose};
use crate::{Number, WorldError};

/// Where a rigid body is and how it moves, in the very numbers that its world holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState<S> {
    /// Its frame in the world's.
    pub pose: Pose<S>,
    /// Of its centre of mass if forces move it, and else of its origin (m/s).
    pub linear_velocity: Vec3<S>,
    /// In the world's axes (rad/s).
    pub angular_velocity: Vec3<S>,
}

impl<S> BodyState<S> {
    /// One from its fields, as they arrive over a network.
    pub const fn new(pose: Pose<S>, linear_velocity: Vec3<S>, angular_velocity: Vec3<S>) -> Self {
        Self { pose, linear_velocity, angular_velocity }
    }
}

impl<S: Number> BodyRef<'_, S> {
    /// Its pose and velocity, for [`BodyMut::set_state`].
    pub fn state(self) -> BodyState<S> {
        let body = &self.state.bodies[self.index];
        BodyState { pose: body.pose, linear_velocity: body.velocity.linear, angular_velocity: body.velocity.angular }
    }
}

impl<S: Number> BodyMut<'_, S> {
    /// Gives it a pose and a velocity, to the bit. If it has them already, nothing changes and nothing wakes.
    pub fn set_state(&mut self, state: BodyState<S>) -> Result<(), WorldError> {
        self.require_rigid()?;
        let pose = valid_pose("the pose", state.pose)?;
        let velocity = Motion {
            linear: finite_vector("the velocity", state.linear_velocity)?,
            angular: finite_vector("the angular velocity", state.angular_velocity)?,
        };
        let body = self.data();
        let can_move = body.kind != BodyKind::Fixed || velocity == Motion::ZERO;
        applicable(can_move, "the body is fixed", "make it kinematic to give it a velocity")?;
        let (jumps, swerves) = (body.pose != state.pose, body.velocity != velocity);
        if swerves {
            body.velocity = velocity;
            body.hold_locked_axes();
        }
        if jumps {
            body.pose = pose;
            self.state.teleported(self.index);
        } else if swerves {
            self.state.stir(self.index);
        }
        Ok(())
    }
}
