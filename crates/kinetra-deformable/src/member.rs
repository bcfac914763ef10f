//! A soft body while its island is solved.

use std::ops::Range;

use kinetra_math::Vec3;

use crate::SoftBody;
use crate::rigid::Turning;

/// How a step went for a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome<S> {
    /// Its state stopped being finite, and it is left where it was.
    pub failed: bool,
    /// Whether it pressed on anything.
    pub touched: bool,
    /// The most that a coordinate of a particle changed (m).
    pub travel: S,
}

/// A soft body that is lent to an island.
pub struct Member<S> {
    pub body: SoftBody<S>,
    /// Of the island's.
    pub anchors: Range<usize>,
    pub(crate) obstacles: Range<usize>,
    pub(crate) particles: Range<usize>,
    /// From the island's origin to the body's.
    pub(crate) offset: Vec3<S>,
    pub(crate) turning: Turning<S>,
    pub outcome: Outcome<S>,
}
