//! What a world refuses, and the checks that several calls share.

use kinetra_collision::{MaterialError, QueryError, ShapeError};
use kinetra_dynamics::{DynamicsError, ModelError};
use kinetra_math::{Pose, Scalar, Vec3};
use kinetra_scene::SceneError;

/// Why a world refused a call. The world is then as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its fields")]
pub enum WorldError {
    /// The handle's owner has been removed.
    #[error("the {kind} has been removed, or is of another world")]
    #[non_exhaustive]
    StaleHandle { kind: &'static str },
    /// A number is not finite, or is out of range.
    #[error("{what} must be {requirement}")]
    #[non_exhaustive]
    InvalidValue { what: &'static str, requirement: &'static str },
    /// A slice has the wrong length.
    #[error("{what} has {found} numbers; give {expected}")]
    #[non_exhaustive]
    WrongLength { what: &'static str, expected: usize, found: usize },
    /// Nothing has that name.
    #[error("there is no {kind} named {name:?}")]
    #[non_exhaustive]
    UnknownName { kind: &'static str, name: String },
    /// The call does not apply to this kind of thing.
    #[error("{problem}; {remedy}")]
    #[non_exhaustive]
    NotApplicable { problem: &'static str, remedy: &'static str },
    /// A named part of a scene cannot be simulated.
    #[error("{kind} {name:?}: {source}")]
    #[non_exhaustive]
    Within { kind: &'static str, name: String, source: Box<WorldError> },
    /// The operating system would not start the threads.
    #[error("cannot start threads: {reason}; ask for fewer")]
    #[non_exhaustive]
    Threads { reason: String },
    /// A history does not hold `tick`, but the `count` that begin with `first`.
    #[error("tick {tick} is not in the history, which holds the {count} from tick {first}")]
    #[non_exhaustive]
    UnknownTick { tick: u64, first: u64, count: u64 },
    /// A description is not valid.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A shape does not fit the world's number type.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A material is not valid.
    #[error(transparent)]
    Material(#[from] MaterialError),
    /// A query is not valid.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// An articulation is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// An articulation's dynamics cannot be evaluated.
    #[error(transparent)]
    Dynamics(#[from] DynamicsError),
}

pub(crate) type Checked<T = ()> = Result<T, WorldError>;

impl WorldError {
    /// Says which part of a scene the error is about, if that has a name.
    pub(crate) fn within(self, kind: &'static str, name: &str) -> Self {
        if name.is_empty() { self } else { Self::Within { kind, name: name.into(), source: Box::new(self) } }
    }
}

pub(crate) fn require(holds: bool, what: &'static str, requirement: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(WorldError::InvalidValue { what, requirement }) }
}

pub(crate) fn applicable(holds: bool, problem: &'static str, remedy: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(WorldError::NotApplicable { problem, remedy }) }
}

const FINITE: &str = "finite and within the number type's range";

pub(crate) fn finite<S: Scalar>(what: &'static str, value: S) -> Checked<S> {
    require(value.is_finite(), what, FINITE).map(|()| value)
}

pub(crate) fn not_negative<S: Scalar>(what: &'static str, value: S) -> Checked<S> {
    require(value.is_finite() && value >= S::ZERO, what, "finite and not negative").map(|()| value)
}

pub(crate) fn positive<S: Scalar>(what: &'static str, value: S) -> Checked<S> {
    require(value.is_finite() && value > S::TINY, what, "finite and positive").map(|()| value)
}

pub(crate) fn finite_vector<S: Scalar>(what: &'static str, vector: impl Into<Vec3<S>>) -> Checked<Vec3<S>> {
    let vector = vector.into();
    require(vector.is_finite(), what, FINITE).map(|()| vector)
}

/// The pose with a unit quaternion.
pub(crate) fn valid_pose<S: Scalar>(what: &'static str, pose: Pose<S>) -> Checked<Pose<S>> {
    let requirement = "finite, within the number type's range, and have a quaternion that is not zero";
    let pose =
        pose.normalized().filter(|pose| pose.is_finite()).ok_or(WorldError::InvalidValue { what, requirement })?;
    require(crate::range::holds_pose(pose), what, "within 1e8 m of the origin, in fixed point").map(|()| pose)
}

pub(crate) fn has_length<T>(what: &'static str, values: &[T], expected: usize) -> Checked {
    if values.len() == expected { Ok(()) } else { Err(WorldError::WrongLength { what, expected, found: values.len() }) }
}

pub(crate) fn finite_slice<S: Scalar>(what: &'static str, values: &[S], length: usize) -> Checked {
    has_length(what, values, length)?;
    require(values.iter().all(|value| value.is_finite()), what, FINITE)
}
