//! Questions about one shape or two: rays, casts, distances and times of impact.
//!
//! The functions work in the first shape's frame and trust their input. [`placed`] wraps them for users.

mod contacts;
mod descent;
mod height;
mod impact;
mod parts;
mod piece;
mod placed;
mod point;
mod proximity;
mod ray;
mod shape_cast;

pub use contacts::{ContactManifold, ContactPoint, Penetration};
pub use descent::has_parts;
pub use impact::{Impact, ImpactOptions, Sweep, time_of_impact};
pub use parts::{part_near_triangle, parts_near_point, parts_near_triangle};
pub use placed::{
    QueryError, Ray, cast_reach, checked_cast, checked_gap, checked_limit, checked_pose, checked_ray, checked_vector,
};
pub use point::{ClosestPoint, closest_point};
pub use proximity::{Separation, distance, overlaps};
pub use ray::{Interior, RayHit, ray_cast, ray_cast_all, ray_cast_triangle};
pub use shape_cast::{CastHit, CastOptions, shape_cast};
