//! The geom types that a size describes: their shapes, their mass as shells, and their fit to a mesh.

use std::f64::consts::PI;

use kinetra_collision::{Shape, ShapeError};
use kinetra_math::{MassProperties, Mat3, Pose, Quat, Sym3, Vec3};

use crate::inertia;
use crate::mesh::Mesh;

#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    Sphere,
    Capsule,
    Cylinder,
    Ellipsoid,
    Box,
}

impl Primitive {
    pub fn shape(self, size: [f64; 3]) -> Result<Shape<f64>, ShapeError> {
        match self {
            Self::Sphere => Shape::sphere(size[0]),
            Self::Capsule => Shape::capsule(size[0], size[1]),
            Self::Cylinder => Shape::cylinder(size[0], size[1]),
            Self::Ellipsoid => Shape::ellipsoid(size),
            Self::Box => Shape::cuboid(size),
        }
    }

    /// The size of one that `fromto` gives a length. A sphere has none.
    pub fn stretched(self, radius: f64, half_length: f64) -> Option<[f64; 3]> {
        match self {
            Self::Sphere => None,
            Self::Capsule | Self::Cylinder => Some([radius, half_length, 0.0]),
            Self::Ellipsoid | Self::Box => Some([radius, radius, half_length]),
        }
    }

    /// The mass properties of its surface, at 1 kg/m².
    pub fn shell(self, [a, b, c]: [f64; 3]) -> MassProperties<f64> {
        // A part is its area and the means of x², y² and z² over it.
        let round = |area: f64, across: f64, along: f64| (area, Vec3::new(across, across, along));
        let tube = round(4.0 * PI * a * b, a * a / 2.0, b * b / 3.0);
        let parts = match self {
            Self::Sphere => vec![round(4.0 * PI * a * a, a * a / 3.0, a * a / 3.0)],
            Self::Capsule => vec![tube, round(4.0 * PI * a * a, a * a / 3.0, a * a / 3.0 + a * b + b * b)],
            Self::Cylinder => vec![tube, round(2.0 * PI * a * a, a * a / 4.0, b * b)],
            Self::Box => vec![
                (8.0 * b * c, Vec3::new(a * a, b * b / 3.0, c * c / 3.0)),
                (8.0 * c * a, Vec3::new(a * a / 3.0, b * b, c * c / 3.0)),
                (8.0 * a * b, Vec3::new(a * a / 3.0, b * b / 3.0, c * c)),
            ],
            Self::Ellipsoid => {
                // Thomsen's approximation of the area, and the layer that growing each radius alike adds.
                const POWER: f64 = 1.6075;
                let mean = [a * b, b * c, c * a].iter().map(|&product| libm::pow(product, POWER)).sum::<f64>() / 3.0;
                let (radii, depth) = (Vec3::new(a, b, c), 1.0 / (1.0 / a + 1.0 / b + 1.0 / c));
                vec![(4.0 * PI * libm::pow(mean, 1.0 / POWER), (radii.scale(radii) + radii * (2.0 * depth)) / 5.0)]
            }
        };
        let (mass, spread) =
            parts.iter().fold((0.0, Vec3::ZERO), |(mass, spread), &(area, means)| (mass + area, spread + means * area));
        MassProperties { mass, center: Vec3::ZERO, inertia: inertia::from_spread(Sym3::from_diagonal(spread)) }
    }

    /// Its size and its pose in a mesh's frame, on the mesh's principal axes with z the longest. It is fitted to the
    /// box that has the mesh's inertia, or to the box that holds the mesh.
    pub fn fitted(self, mesh: &Mesh, mass: MassProperties<f64>, to_bounds: bool) -> ([f64; 3], Pose<f64>) {
        let (moments, axes) = mass.inertia.principal_axes();
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| moments[b].total_cmp(&moments[a]));
        let [x, y, _] = order.map(|index| axes * [Vec3::X, Vec3::Y, Vec3::Z][index]);
        let mut pose = Pose::new(mass.center, Quat::from_matrix(Mat3::from_columns(x, y, x.cross(y))));
        let sum = moments.x + moments.y + moments.z;
        let mut half = order.map(|index| (1.5 * (sum - 2.0 * moments[index]) / mass.mass).max(0.0).sqrt());
        if to_bounds {
            let points = mesh.vertices.iter().map(|&vertex| pose.inverse_point(vertex));
            let (low, high) = points.fold((Vec3::ZERO, Vec3::ZERO), |(low, high), it| (it.min(low), it.max(high)));
            (pose.translation, half) = (pose * ((low + high) / 2.0), ((high - low) / 2.0).to_array());
        }
        let [a, b, c] = half;
        let radius = if to_bounds { a.max(b) } else { (a + b) / 2.0 };
        let size = match self {
            Self::Sphere => [if to_bounds { radius.max(c) } else { (a + b + c) / 3.0 }, 0.0, 0.0],
            Self::Capsule => [radius, (c - if to_bounds { radius } else { radius / 2.0 }).max(0.0), 0.0],
            Self::Cylinder => [radius, c, 0.0],
            Self::Ellipsoid | Self::Box => half,
        };
        (size, pose)
    }
}
