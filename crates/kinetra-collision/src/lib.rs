//! Shapes, their contacts, and geometric queries on them. Nothing here needs a world.
//!
//! This crate is internal to `kinetra` and promises no stable API.

mod aabb;
pub mod broad;
mod decompose;
mod filter;
mod material;
mod narrow;
mod numeric;
mod query;
mod shape;
mod softness;
mod surface;

pub use aabb::Aabb;
pub use decompose::DecompositionOptions;
pub use filter::Filter;
pub use material::{CombineRule, Material, MaterialError};
pub use narrow::ConvexMethod;
pub use query::{
    CastHit, CastOptions, ClosestPoint, ContactManifold, ContactPoint, Impact, ImpactOptions, Interior, Penetration,
    QueryError, Ray, RayHit, Separation, Sweep,
};
pub use shape::{ConvexHull, HeightField, Shape, ShapeError, ShapeView, TriangleMesh};
pub use softness::Softness;

/// What only a world needs.
pub mod internal {
    pub use crate::narrow::{ConvexMethod, Manifold, ManifoldPoint, PairCache, Scratch, collide, collide_pointwise};
    pub use crate::query::{
        cast_reach, checked_cast, checked_gap, checked_limit, checked_pose, checked_ray, checked_vector, closest_point,
        distance, has_parts, overlaps, part_near_triangle, parts_near_point, parts_near_triangle, ray_cast,
        ray_cast_all, ray_cast_triangle, shape_cast, time_of_impact,
    };
    pub use crate::shape::{ShapeConverter, inner_ball, part_surface};
    pub use crate::surface::{PairMaterial, Surface};
}
