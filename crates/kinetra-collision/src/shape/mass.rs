//! Exact mass properties.

use std::f64::consts::PI;

use kinetra_math::{MassProperties, Mat3, Scalar, Sym3, Vec3};

use super::{Kind, Shape};

impl<S: Scalar> Shape<S> {
    /// The mass, centre of mass and inertia of the shape when filled at `density` (kg/m³), in its own frame.
    ///
    /// A mesh counts as the solid that it encloses; one that is not closed has no mass, nor has a plane. Where the
    /// children of a compound overlap, both count.
    pub fn mass_properties(&self, density: S) -> MassProperties<S> {
        self.at_unit_density().scaled(density.to_f64()).cast()
    }

    /// In `f64`, because a small shape's moments are below the resolution of fixed point until they are scaled.
    fn at_unit_density(&self) -> MassProperties<f64> {
        match self.0 {
            Kind::Sphere { radius } => ellipsoid(Vec3::repeat(radius.to_f64())),
            Kind::Ellipsoid { radii } => ellipsoid(radii.cast()),
            Kind::Capsule { radius, half_height } => capsule(radius.to_f64(), half_height.to_f64()),
            Kind::Cylinder { radius, half_height } => cylinder(radius.to_f64(), half_height.to_f64()),
            Kind::Cone { radius, half_height } => cone(radius.to_f64(), half_height.to_f64()),
            Kind::Cuboid { half_extents } => {
                let half = half_extents.cast::<f64>();
                centered(8.0 * half.x * half.y * half.z, half.scale(half) / 3.0)
            }
            Kind::Plane => MassProperties::ZERO,
            Kind::Hull(ref hull) => hull.unit_mass,
            Kind::Mesh(ref mesh) => mesh.unit_mass,
            Kind::HeightField(ref field) => {
                let prisms = (0..field.triangle_count() as u32).filter_map(|part| field.triangle(part));
                let prisms = prisms.map(|top| prism(top.map(Vec3::cast), field.thickness().to_f64()));
                prisms.fold(MassProperties::ZERO, MassProperties::combined)
            }
            Kind::Compound(ref compound) => {
                let parts =
                    compound.children.iter().map(|(pose, child)| child.at_unit_density().in_parent(pose.cast()));
                parts.fold(MassProperties::ZERO, MassProperties::combined)
            }
        }
    }
}

/// A body about the origin, from the means of x², y² and z² over it.
fn centered(mass: f64, Vec3 { x, y, z }: Vec3<f64>) -> MassProperties<f64> {
    MassProperties { mass, center: Vec3::ZERO, inertia: Sym3::from_diagonal(Vec3::new(y + z, z + x, x + y) * mass) }
}

fn ellipsoid(radii: Vec3<f64>) -> MassProperties<f64> {
    centered(4.0 / 3.0 * PI * radii.x * radii.y * radii.z, radii.scale(radii) / 5.0)
}

fn cylinder(radius: f64, half_height: f64) -> MassProperties<f64> {
    let square = radius * radius;
    centered(2.0 * PI * square * half_height, Vec3::new(square / 4.0, square / 4.0, half_height * half_height / 3.0))
}

fn capsule(radius: f64, half_height: f64) -> MassProperties<f64> {
    // Each half ball has its centre of mass 3/8 of the radius beyond the end of the cylinder.
    let spread = radius * radius / 5.0;
    let along = spread + half_height * (half_height + 0.75 * radius);
    let ends = centered(4.0 / 3.0 * PI * radius * radius * radius, Vec3::new(spread, spread, along));
    ends.combined(cylinder(radius, half_height))
}

fn cone(radius: f64, half_height: f64) -> MassProperties<f64> {
    let spread = Vec3::new(radius * radius, radius * radius, half_height * half_height) * 0.15;
    let mass = 2.0 / 3.0 * PI * radius * radius * half_height;
    MassProperties { center: Vec3::Z * (-0.5 * half_height), ..centered(mass, spread) }
}

/// An upward triangle, extruded downward.
fn prism(top: [Vec3<f64>; 3], thickness: f64) -> MassProperties<f64> {
    let [a, b, c] = top;
    let [d, e, f] = top.map(|corner| corner - Vec3::Z * thickness);
    let faces = [[a, b, c], [d, f, e], [a, d, e], [a, e, b], [b, e, f], [b, f, c], [c, f, d], [c, d, a]];
    enclosed(faces.into_iter(), a)
}

/// The solid inside a closed surface, at unit density, whichever way it is wound.
///
/// It sums the signed tetrahedra that join each triangle to `apex`, which should be near them. Over one with
/// corners 0, a, b, c and s = a + b + c, `∫ r rᵀ dV = V (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 20`.
pub(super) fn enclosed(triangles: impl Iterator<Item = [Vec3<f64>; 3]>, apex: Vec3<f64>) -> MassProperties<f64> {
    let (mut volume, mut first, mut second) = (0.0, Vec3::ZERO, Mat3::ZERO);
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| corner - apex);
        let (share, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
        volume += share;
        first += sum * (share / 4.0);
        second += (Mat3::outer(a, a) + Mat3::outer(b, b) + Mat3::outer(c, c) + Mat3::outer(sum, sum)) * (share / 20.0);
    }
    if volume.abs() <= f64::TINY {
        return MassProperties::ZERO;
    }
    let center = first / volume;
    let spread = Sym3::from_upper(second * (1.0 / volume) - Mat3::outer(center, center));
    let inertia = Sym3::from_diagonal(Vec3::repeat(spread.xx + spread.yy + spread.zz)) - spread;
    MassProperties { mass: volume.abs(), center: apex + center, inertia: inertia * volume.abs() }
}
