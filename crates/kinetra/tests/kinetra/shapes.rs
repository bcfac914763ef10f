//! Shapes, grounds and random numbers for the tests of contacts and queries.

use kinetra::prelude::*;
use kinetra::{ColliderHandle, Impact, Number};

use crate::support::awake;

pub fn weightless() -> Settings {
    awake().with_gravity([0.0; 3])
}

/// Each kind of solid, with its name and the height of its origin when it stands upright on z = 0.
pub fn solids(size: f64) -> Vec<(&'static str, Shape<f64>, f64)> {
    let corners: Vec<_> = (0..12)
        .map(|index| (f64::from(index) * std::f64::consts::FRAC_PI_3, if index < 6 { -0.7 } else { 0.7 }))
        .map(|(angle, z)| Vec3::new(libm::cos(angle), libm::sin(angle), z) * size)
        .collect();
    let half = Shape::cuboid([0.5 * size, size, 0.6 * size]).unwrap();
    let halves = [-0.5, 0.5].map(|x| (Pose::from_translation([x * size, 0.0, 0.0]), half.clone()));
    vec![
        ("sphere", Shape::sphere(size).unwrap(), size),
        ("box", Shape::cuboid([size, 0.8 * size, 0.6 * size]).unwrap(), 0.6 * size),
        ("cylinder", Shape::cylinder(size, 0.8 * size).unwrap(), 0.8 * size),
        ("cone", Shape::cone(size, size).unwrap(), size),
        ("ellipsoid", Shape::ellipsoid([size, 0.8 * size, 0.5 * size]).unwrap(), 0.5 * size),
        ("hull", Shape::convex_hull(&corners).unwrap(), 0.7 * size),
        ("compound", Shape::compound(halves).unwrap(), 0.6 * size),
        ("capsule", Shape::capsule(0.5 * size, size).unwrap(), 1.5 * size),
    ]
}

/// A square of `cells` by `cells` on z = 0, about the origin. Triangles are numbered along x, then along y.
pub fn flat_mesh(cells: u32, side: f64) -> Shape<f64> {
    let at = |index: u32| side * (f64::from(index) - f64::from(cells) / 2.0);
    let vertices: Vec<_> = (0..=cells).flat_map(|y| (0..=cells).map(move |x| Vec3::new(at(x), at(y), 0.0))).collect();
    let corners = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
    let triangles: Vec<_> =
        corners.flat_map(|a| [[a, a + 1, a + cells + 2], [a, a + cells + 2, a + cells + 1]]).collect();
    Shape::triangle_mesh(&vertices, &triangles).unwrap()
}

pub fn flat_field(cells: usize, side: f64) -> Shape<f64> {
    Shape::height_field(&vec![0.0; (cells + 1) * (cells + 1)], cells + 1, [side; 2], side).unwrap()
}

/// Each kind of ground, level at z = 0 and 32 cells of this `side` across.
pub fn grounds(side: f64) -> Vec<(&'static str, Collider)> {
    vec![
        ("plane", Collider::plane()),
        ("box", Collider::cuboid([16.0 * side, 16.0 * side, side]).unwrap().at([0.0, 0.0, -side])),
        ("mesh", Collider::new(flat_mesh(32, side))),
        ("height field", Collider::new(flat_field(32, side))),
    ]
}

pub fn first_collider<S: Number>(world: &World<S>, body: BodyHandle) -> ColliderHandle {
    world.body(body).unwrap().colliders().next().unwrap()
}

pub fn impacts<S: Number>(world: &World<S>) -> Vec<Impact<S>> {
    let impact = |event: &Event<S>| if let Event::Impact(impact) = event { Some(*impact) } else { None };
    world.events().iter().filter_map(impact).collect()
}

/// A linear congruential generator with Knuth's MMIX constants.
pub struct Random(pub u64);

impl Random {
    /// From −1 to 1.
    pub fn signed(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }

    pub fn vector(&mut self, most: f64) -> Vec3<f64> {
        Vec3::new(self.signed(), self.signed(), self.signed()) * most
    }

    pub fn pose(&mut self, most: f64) -> Pose<f64> {
        Pose::new(self.vector(most), Quat::from_rotation_vector(self.vector(3.0)))
    }
}
