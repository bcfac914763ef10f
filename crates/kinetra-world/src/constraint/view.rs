//! Reading a constraint.

use kinetra_math::{Pose, Wrench};
use kinetra_scene::ConstraintAxis;

use super::{ConstraintData, Signature};
use crate::state::State;
use crate::store::NONE;
use crate::{BodyHandle, BodyRef, ConstraintHandle, Number, World, WorldError};

/// A constraint of a world, to read. Forces are means over the last step that simulated it.
#[derive(Clone, Copy)]
pub struct ConstraintRef<'a, S> {
    pub(super) state: &'a State<S>,
    pub(super) index: u32,
}

impl<S: Number> World<S> {
    /// A constraint, to read.
    pub fn constraint(&self, constraint: ConstraintHandle) -> Result<ConstraintRef<'_, S>, WorldError> {
        Ok(ConstraintRef { state: &self.state, index: constraint.find(&self.state.constraints.all)? })
    }

    /// All constraints.
    pub fn constraints(&self) -> impl Iterator<Item = ConstraintRef<'_, S>> {
        self.state.constraints.all.indices().map(|index| ConstraintRef { state: &self.state, index })
    }
}

impl<'a, S: Number> BodyRef<'a, S> {
    /// The constraints that join it to others.
    pub fn constraints(self) -> impl Iterator<Item = ConstraintRef<'a, S>> + 'a {
        self.state.constraints_of(self.index).map(move |index| ConstraintRef { state: self.state, index })
    }
}

impl<S: Number> std::fmt::Debug for ConstraintRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("ConstraintRef").field("bodies", &self.bodies()).finish_non_exhaustive()
    }
}

impl<'a, S: Number> ConstraintRef<'a, S> {
    fn data(self) -> &'a ConstraintData<S> {
        &self.state.constraints.all[self.index]
    }

    /// Its handle.
    pub fn handle(self) -> ConstraintHandle {
        ConstraintHandle(self.state.constraints.all.key(self.index))
    }

    /// Bodies *a* and *b*. `None` is the world.
    pub fn bodies(self) -> [Option<BodyHandle>; 2] {
        self.data().bodies.map(|body| (body != NONE).then(|| self.state.body_handle(body)))
    }

    /// Frames *a* and *b*, in the world's.
    pub fn world_frames(self) -> [Pose<S>; 2] {
        let ConstraintData { bodies, frames, .. } = *self.data();
        [0, 1].map(|side| {
            if bodies[side] == NONE { frames[side] } else { self.state.bodies[bodies[side]].pose * frames[side] }
        })
    }

    /// The axis of a hinge, a slider, a gear and the like.
    pub fn main_axis(self) -> Option<ConstraintAxis> {
        self.data().main_axis
    }

    /// Where it is on an axis (m or rad). The twist counts whole turns, unless all three turns are free or driven.
    pub fn position(self, axis: ConstraintAxis) -> S {
        self.state.measure(self.data(), Signature::EVERY, axis as usize).position
    }

    /// The rate of that position (m/s or rad/s).
    pub fn velocity(self, axis: ConstraintAxis) -> S {
        self.state.measure(self.data(), Signature::EVERY, axis as usize).rate(&self.state.velocities(self.data()))
    }

    /// What the motor on an axis applied at the end of the last step (N or N·m).
    pub fn motor_force(self, axis: ConstraintAxis) -> S {
        self.data().coordinates[axis as usize].forces.motor
    }

    /// All that it applied to body *b*, motors included: in the world's axes, and about the origin of frame *b*.
    pub fn reaction(self) -> Wrench<S> {
        self.state.reaction(self.data())
    }

    /// False once it has broken or been disabled.
    pub fn is_enabled(self) -> bool {
        self.data().active
    }

    /// The user's own 64 bits.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }
}
