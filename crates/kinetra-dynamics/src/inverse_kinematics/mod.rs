//! Joint positions that bring frames to given places.

mod limits;
mod search;
mod step;

use kinetra_math::{Pose, Quat, Vec3};

pub(crate) use self::search::{Search, solve};
use crate::{Context, DynamicsError, DynamicsScalar, Frame, State};

/// Where a frame should be, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IkTarget<S> {
    /// The frame to move.
    pub frame: Frame<S>,
    /// Where its origin should be (m), if that matters.
    pub position: Option<Vec3<S>>,
    /// How it should be turned, if that matters.
    pub orientation: Option<Quat<S>>,
    /// The cost of a square metre of error; 1 by default. At zero the position does not count.
    pub position_weight: f64,
    /// The cost of a square radian of error; 1 by default. At zero the orientation does not count.
    pub orientation_weight: f64,
}

impl<S> IkTarget<S> {
    /// A target for any of a frame's position and orientation.
    pub fn new(frame: impl Into<Frame<S>>, position: Option<Vec3<S>>, orientation: Option<Quat<S>>) -> Self {
        Self { frame: frame.into(), position, orientation, position_weight: 1.0, orientation_weight: 1.0 }
    }

    /// A target for the frame's origin alone.
    pub fn position(frame: impl Into<Frame<S>>, position: impl Into<Vec3<S>>) -> Self {
        Self::new(frame, Some(position.into()), None)
    }

    /// A target for the frame's axes alone.
    pub fn orientation(frame: impl Into<Frame<S>>, orientation: Quat<S>) -> Self {
        Self::new(frame, None, Some(orientation))
    }

    /// A target for both.
    pub fn pose(frame: impl Into<Frame<S>>, pose: Pose<S>) -> Self {
        Self::new(frame, Some(pose.translation), Some(pose.rotation))
    }

    /// Sets [`Self::position_weight`] and [`Self::orientation_weight`].
    #[must_use]
    pub fn with_weights(self, position_weight: f64, orientation_weight: f64) -> Self {
        Self { position_weight, orientation_weight, ..self }
    }
}

/// How [`Context::inverse_kinematics`] searches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IkOptions {
    /// The most steps to try; 200 by default.
    pub iterations: usize,
    /// How near each position must come (m); 10⁻⁵ by default.
    pub position_tolerance: f64,
    /// How near each orientation must come (rad); 10⁻⁵ by default.
    pub orientation_tolerance: f64,
    /// Whether joints stay within their [`range`](crate::Joint::range), as they do by default.
    pub limits: bool,
}

impl Default for IkOptions {
    fn default() -> Self {
        Self { iterations: 200, position_tolerance: 1e-5, orientation_tolerance: 1e-5, limits: true }
    }
}

impl IkOptions {
    /// Sets [`Self::iterations`].
    #[must_use]
    pub fn with_iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Sets [`Self::position_tolerance`] and [`Self::orientation_tolerance`].
    #[must_use]
    pub fn with_tolerances(self, position_tolerance: f64, orientation_tolerance: f64) -> Self {
        Self { position_tolerance, orientation_tolerance, ..self }
    }

    /// Sets [`Self::limits`].
    #[must_use]
    pub fn with_limits(self, limits: bool) -> Self {
        Self { limits, ..self }
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IkOutcome {
    /// Every target is met within the tolerances.
    Converged,
    /// No small step does better. The targets conflict or are out of reach, or need another start.
    Stalled,
    /// It used all its [`iterations`](IkOptions::iterations).
    OutOfIterations,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "the targets may not have been met"]
pub struct IkReport {
    /// Why it ended.
    pub outcome: IkOutcome,
    /// The steps that it tried.
    pub iterations: usize,
    /// The largest distance that remains to a position (m).
    pub position_error: f64,
    /// The largest angle that remains to an orientation (rad).
    pub orientation_error: f64,
}

impl IkReport {
    /// Whether every target is met.
    pub fn converged(&self) -> bool {
        self.outcome == IkOutcome::Converged
    }
}

impl<S: DynamicsScalar> Context<S> {
    /// Moves the positions of `state` to the nearest minimum of the targets' weighted squared errors, within the
    /// joints' ranges. They end at the best place found, whether or not the targets are met; after an error they are
    /// as they were. The velocities play no part.
    pub fn inverse_kinematics(
        &mut self,
        state: &mut State<S>,
        targets: &[IkTarget<S>],
        options: &IkOptions,
    ) -> Result<IkReport, DynamicsError> {
        (S::kernels().inverse_kinematics)(self, state.qpos_mut(), targets, options)
    }
}
