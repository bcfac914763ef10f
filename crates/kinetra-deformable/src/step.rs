//! What holds for a whole step, and for one of its substeps.

use kinetra_math::{InstructionSet, Scalar, Vec3};

/// An overlap that a step starts with decays at this rate (1/s).
const RECOVERY_RATE: i32 = 15;

#[derive(Clone, Copy)]
pub struct Step<'a, S> {
    pub dt: S,
    pub gravity: Vec3<S>,
    /// Whether soft bodies touch each other and themselves.
    pub contacts: bool,
    /// The highest speed at which an overlap is undone (m/s).
    pub max_push_speed: S,
    pub instruction_set: InstructionSet,
    /// The threads that it may use, if any.
    pub threads: Option<&'a Threads<'a>>,
}

/// Calls its second argument as many times as its first says, on any threads.
pub type Threads<'a> = dyn Fn(usize, &(dyn Fn() + Sync)) + Sync + 'a;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep<S> {
    /// Its length (s), and the inverse of that.
    pub h: S,
    pub rate: S,
    /// The share of the step that is done when it ends.
    pub progress: S,
    /// How many more follow it.
    pub left: u32,
}

impl<S: Scalar> Step<'_, S> {
    /// How much of an overlap this step undoes (m).
    pub(crate) fn recovery(&self, overlap: S) -> S {
        (overlap * (self.dt * S::from_int(RECOVERY_RATE)).smaller(S::HALF)).smaller(self.max_push_speed * self.dt)
    }
}
