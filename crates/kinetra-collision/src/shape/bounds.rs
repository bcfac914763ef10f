//! Boxes and balls around and inside shapes.

use kinetra_math::{Pose, Scalar, Vec3};

use super::{Kind, Shape};
use crate::Aabb;
use crate::numeric::{REACH, rounding};

impl<S: Scalar> Shape<S> {
    /// A box that holds the shape at `pose`: the smallest one, if it is convex.
    ///
    /// A plane's box reaches 10⁸ m each way, and ends at the surface if that is square to an axis.
    #[inline]
    pub fn aabb(&self, pose: Pose<S>) -> Aabb<S> {
        let center = pose.translation;
        let axes = pose.rotation.to_matrix();
        let disc = |radius: S| {
            let Vec3 { x, y, z } = axes.z;
            Vec3::new(y.hypotenuse(z), z.hypotenuse(x), x.hypotenuse(y)) * radius
        };
        match self.0 {
            Kind::Sphere { radius } => Aabb::around(center, Vec3::repeat(radius)),
            Kind::Capsule { radius, half_height } => Aabb::around(center, axes.z.abs() * half_height).expanded(radius),
            Kind::Cuboid { half_extents } => Aabb::around(center, axes.abs() * half_extents),
            Kind::Cylinder { radius, half_height } => Aabb::around(center, axes.z.abs() * half_height + disc(radius)),
            Kind::Cone { radius, half_height } => {
                let apex = center + axes.z * half_height;
                Aabb::around(center - axes.z * half_height, disc(radius)).union(Aabb::new(apex, apex))
            }
            Kind::Ellipsoid { radii } => {
                let rows = axes.transpose();
                let reach = |row: Vec3<S>| row.scale(radii).length();
                Aabb::around(center, Vec3::new(reach(rows.x), reach(rows.y), reach(rows.z)))
            }
            Kind::Plane => plane_bounds(center, axes.z),
            Kind::Hull(ref hull) => hull.aabb(pose),
            Kind::Mesh(ref mesh) => mesh.bounds.in_parent(pose),
            Kind::HeightField(ref field) => field.bounds.in_parent(pose),
            Kind::Compound(ref compound) => compound.bounds.in_parent(pose),
        }
    }

    /// The radius of a ball about the origin that holds the shape (m). A plane's is 10⁸ m.
    #[inline]
    pub fn outer_radius(&self) -> S {
        match self.0 {
            Kind::Sphere { radius } => radius,
            Kind::Capsule { radius, half_height } => radius + half_height,
            Kind::Cylinder { radius, half_height } | Kind::Cone { radius, half_height } => {
                radius.hypotenuse(half_height)
            }
            Kind::Cuboid { half_extents } => half_extents.length(),
            Kind::Ellipsoid { radii } => radii.max_component(),
            Kind::Plane => S::from_f64(REACH),
            Kind::Hull(ref hull) => hull.outer_radius,
            Kind::Mesh(ref mesh) => mesh.outer_radius,
            Kind::HeightField(ref field) => field.bounds.max.abs().max(field.bounds.min.abs()).length(),
            Kind::Compound(ref compound) => compound.outer_radius,
        }
    }
}

fn plane_bounds<S: Scalar>(origin: Vec3<S>, normal: Vec3<S>) -> Aabb<S> {
    let mut bounds = Aabb::around(origin, Vec3::repeat(S::from_f64(REACH)));
    for axis in 0..3 {
        let tilt = normal[(axis + 1) % 3].abs() + normal[(axis + 2) % 3].abs();
        let rise = tilt * S::from_f64(REACH) + rounding(origin[axis].abs());
        if tilt < S::HALF && normal[axis] > S::ZERO {
            bounds.max[axis] = origin[axis] + rise;
        } else if tilt < S::HALF {
            bounds.min[axis] = origin[axis] - rise;
        }
    }
    bounds
}

/// The centre and radius of a ball inside the shape: how far it can move without passing through something.
///
/// A compound gives that of its thinnest child. A mesh has no inside: it gives the middle of its bounds and their
/// smallest half extent, which is zero for a flat one. So does a height field, up to half its thickness.
#[inline]
pub fn inner_ball<S: Scalar>(shape: &Shape<S>) -> (Vec3<S>, S) {
    match shape.0 {
        Kind::Sphere { radius } | Kind::Capsule { radius, .. } => (Vec3::ZERO, radius),
        Kind::Cylinder { radius, half_height } => (Vec3::ZERO, radius.smaller(half_height)),
        Kind::Cone { radius, half_height } => {
            let height = half_height * S::TWO;
            let inscribed = height * (radius / (radius + radius.hypotenuse(height)));
            (Vec3::Z * (inscribed - half_height), inscribed)
        }
        Kind::Cuboid { half_extents: sizes } | Kind::Ellipsoid { radii: sizes } => (Vec3::ZERO, sizes.min_component()),
        Kind::Plane => (Vec3::Z * S::from_f64(-REACH), S::from_f64(REACH)),
        Kind::Hull(ref hull) => (hull.center, hull.inner_radius),
        Kind::Mesh(ref mesh) => (mesh.bounds.center(), mesh.bounds.half_extents().min_component()),
        Kind::HeightField(ref field) => {
            (field.bounds.center(), field.bounds.half_extents().min_component().smaller(field.thickness() * S::HALF))
        }
        Kind::Compound(ref compound) => compound.inner_ball,
    }
}
