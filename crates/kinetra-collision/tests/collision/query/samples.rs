//! Seeded shapes and poses.

use kinetra_collision::Shape;
use kinetra_math::{Pose, Quat, Real, Vec3};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

pub type Mesh = (Vec<Vec3<f64>>, Vec<[u32; 3]>);

/// The kinds that [`Samples::shape`] makes. The convex, bounded ones come first.
pub const KINDS: usize = 11;
pub const CONVEX_KINDS: usize = 7;
pub const PLANE: usize = 7;

pub struct Samples(TestRunner);

impl Samples {
    pub fn new() -> Self {
        Self(TestRunner::deterministic())
    }

    pub fn number(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(any::<u32>().new_tree(&mut self.0).unwrap().current()) / 4_294_967_296.0
    }

    pub fn point(&mut self, reach: f64) -> Vec3<f64> {
        Vec3::from([(); 3].map(|()| self.number(-reach, reach)))
    }

    /// One in four lies along an axis or a diagonal.
    pub fn direction(&mut self) -> Vec3<f64> {
        let point = self.point(1.0);
        let square = Vec3::from(point.to_array().map(f64::round));
        if self.number(0.0, 4.0) < 1.0 { square } else { point }.normalized().unwrap_or(-Vec3::Z)
    }

    /// One in four is not turned.
    pub fn pose(&mut self, reach: f64) -> Pose<f64> {
        let turn = if self.number(0.0, 4.0) < 1.0 { Vec3::ZERO } else { self.point(3.0) };
        Pose::new(self.point(reach), Quat::from_rotation_vector(turn))
    }

    pub fn shape(&mut self, kind: usize) -> Shape<f64> {
        let [a, b, c] = [(); 3].map(|()| self.number(0.1, 0.9));
        match kind {
            0 => Shape::sphere(a),
            1 => Shape::capsule(a * 0.5, b),
            2 => Shape::cuboid([a, b, c]),
            3 => Shape::cylinder(a, b),
            4 => Shape::cone(a, b),
            5 => Shape::ellipsoid([a, b, c]),
            6 => Shape::convex_hull(&[(); 14].map(|()| self.point(0.6) + Vec3::X * 0.3)),
            PLANE => Ok(Shape::plane()),
            8 => {
                let (vertices, triangles) = torus(0.7, 0.25, [5, 3]);
                Shape::triangle_mesh(&vertices, &triangles)
            }
            9 => {
                let heights = [(); 20].map(|()| self.number(-0.3, 0.3));
                let holes = [(); 24].map(|()| self.number(0.0, 6.0) < 1.0);
                Shape::height_field(&heights, 5, [0.3 + 0.3 * a, 0.3 + 0.3 * b], c).unwrap().with_holes(&holes)
            }
            _ => Shape::compound([0, 1, 2, 3, 4, 6].map(|kind| (self.pose(0.9), self.shape(kind)))),
        }
        .unwrap()
    }
}

/// A profile of (radius, z), turned about z. The triangles face outward if the profile runs anticlockwise.
pub fn lathe(profile: &[[f64; 2]], sides: u32) -> Mesh {
    let count = profile.len() as u32;
    let (mut vertices, mut triangles) = (vec![], vec![]);
    for side in 0..sides {
        let (sine, cosine) = (std::f64::consts::TAU * f64::from(side) / f64::from(sides)).sine_cosine();
        vertices.extend(profile.iter().map(|&[radius, z]| Vec3::new(radius * cosine, radius * sine, z)));
        let (here, next) = (side * count, (side + 1) % sides * count);
        for (from, to) in (0..count).map(|from| (from, (from + 1) % count)) {
            triangles.extend([[here + from, next + from, next + to], [here + from, next + to, here + to]]);
        }
    }
    (vertices, triangles)
}

pub fn torus(major: f64, minor: f64, [sides, steps]: [u32; 2]) -> Mesh {
    let point = |step: u32| {
        let (sine, cosine) = (std::f64::consts::TAU * f64::from(step) / f64::from(steps)).sine_cosine();
        [major + minor * cosine, minor * sine]
    };
    lathe(&(0..steps).map(point).collect::<Vec<_>>(), sides)
}

/// A square of 2 × `cells`² triangles in the plane z = 0, from the origin along +x and +y.
pub fn floor(cells: u32, spacing: f64) -> Shape<f64> {
    let row = cells + 1;
    let vertices: Vec<_> =
        (0..row * row).map(|at| Vec3::new(f64::from(at % row), f64::from(at / row), 0.0) * spacing).collect();
    let firsts = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let triangles: Vec<_> = firsts.flat_map(|at| [[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]).collect();
    Shape::triangle_mesh(&vertices, &triangles).unwrap()
}
