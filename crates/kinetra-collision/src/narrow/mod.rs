//! The narrow phase: where two shapes touch.

pub(crate) mod convex;
pub(crate) mod gjk;
pub(crate) mod parts;
pub(crate) mod simplex;
