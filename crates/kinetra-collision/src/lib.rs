//! Shapes, their contacts, and geometric queries on them. Nothing here needs a world.
//!
//! This crate is internal to `kinetra` and promises no stable API.

mod aabb;
pub mod broad;
mod filter;
mod material;
#[allow(dead_code, reason = "contacts and queries are its users")]
mod narrow;
mod numeric;
mod shape;

pub use aabb::Aabb;
pub use filter::Filter;
pub use material::{CombineRule, Material, MaterialError};
pub use narrow::ConvexMethod;
pub use shape::{ConvexHull, HeightField, Shape, ShapeError, ShapeView, TriangleMesh};

/// What only a world needs.
pub mod internal {
    pub use crate::material::{PairMaterial, Surface};
    pub use crate::narrow::{ConvexMethod, Manifold, ManifoldPoint, PairCache, Scratch, collide};
    pub use crate::shape::{ShapeConverter, inner_ball, part_surface};
}
