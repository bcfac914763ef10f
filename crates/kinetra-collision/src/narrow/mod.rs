//! The narrow phase: where two shapes touch.
//!
//! [`collide`] picks a routine for the pair. Most find a normal first, by a closed form or a [`ConvexMethod`], and then
//! clip the patches that the shapes turn to each other.

mod clip;
mod collide;
pub(crate) mod convex;
mod cuboid_face;
mod cuboids;
mod epa;
mod feature;
pub(crate) mod gjk;
mod manifold;
mod method;
mod mpr;
mod patch;
mod plane;
mod pointwise;
pub(crate) mod rounded;
mod sat;
mod seam;
pub(crate) mod simplex;
mod surface;
mod terrain;
mod triangle;

pub use collide::{PairCache, Scratch, collide};
pub use manifold::{Manifold, ManifoldPoint};
pub use method::ConvexMethod;
pub(crate) use method::Searcher;
pub use pointwise::collide_pointwise;
