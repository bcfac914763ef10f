//! The same shapes in both libraries. Kinetra's axis is z and Parry's is y, so Parry sees a world turned about x.

use fastrand::Rng;
use kinetra_collision::Shape;
use kinetra_math::{Pose, Quat, Real, Vec3};
use parry3d::math::{Pose as ParryPose, Rotation, Vector};
use parry3d::shape::SharedShape;
use parry3d::utils::Array2;

pub struct Twin {
    pub name: String,
    pub ours: Shape<f32>,
    pub theirs: SharedShape,
}

pub fn vector(Vec3 { x, y, z }: Vec3<f32>) -> Vector {
    Vector::new(x, z, -y)
}

pub fn pose(Pose { translation, rotation: Quat { w, x, y, z } }: Pose<f32>) -> ParryPose {
    ParryPose::from_parts(vector(translation), Rotation::from_xyzw(x, z, -y, w))
}

pub fn point(rng: &mut Rng, reach: f32) -> Vec3<f32> {
    Vec3::from([(); 3].map(|()| (2.0 * rng.f32() - 1.0) * reach))
}

pub fn direction(rng: &mut Rng) -> Vec3<f32> {
    point(rng, 1.0).normalized().unwrap_or(Vec3::Z)
}

fn twin(name: &str, ours: Result<Shape<f32>, kinetra_collision::ShapeError>, theirs: SharedShape) -> Twin {
    Twin { name: name.to_owned(), ours: ours.expect("the shape is valid"), theirs }
}

/// Each fits in a ball of about 1 m radius.
pub fn convex(rng: &mut Rng) -> Vec<Twin> {
    let mut hull = |count: usize| {
        let points: Vec<_> = (0..count).map(|_| direction(rng).scale(Vec3::new(0.9, 0.7, 0.5))).collect();
        let theirs = SharedShape::convex_hull(&points.iter().copied().map(vector).collect::<Vec<_>>());
        twin(&format!("hull {count}"), Shape::convex_hull(&points), theirs.expect("the points have a volume"))
    };
    vec![
        twin("sphere", Shape::sphere(0.7), SharedShape::ball(0.7)),
        twin("capsule", Shape::capsule(0.4, 0.5), SharedShape::capsule_y(0.5, 0.4)),
        twin("box", Shape::cuboid([0.7, 0.5, 0.3]), SharedShape::cuboid(0.7, 0.3, 0.5)),
        twin("cylinder", Shape::cylinder(0.5, 0.6), SharedShape::cylinder(0.6, 0.5)),
        twin("cone", Shape::cone(0.6, 0.6), SharedShape::cone(0.6, 0.6)),
        hull(16),
        hull(64),
        hull(1000),
    ]
}

/// A knobbly ring of 2 `steps`² triangles, about 1 m in radius.
pub fn ring(steps: u32) -> Twin {
    let vertex = |index: u32| {
        let [around, through] =
            [index / steps, index % steps].map(|at| std::f32::consts::TAU * at as f32 / steps as f32);
        let thickness = 0.25 + 0.04 * (9.0 * around).sine_cosine().0 * (5.0 * through).sine_cosine().0;
        let (sine, cosine) = through.sine_cosine();
        Quat::from_axis_angle(Vec3::Z, around) * Vec3::new(0.7 + thickness * cosine, 0.0, thickness * sine)
    };
    let vertices: Vec<_> = (0..steps * steps).map(vertex).collect();
    let cell = |index: u32| {
        let at = |i: u32, j: u32| (index / steps + i) % steps * steps + (index + j) % steps;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    let triangles: Vec<_> = (0..steps * steps).flat_map(cell).collect();
    let theirs = SharedShape::trimesh(vertices.iter().copied().map(vector).collect(), triangles.clone());
    twin(
        &format!("mesh {}", triangles.len()),
        Shape::triangle_mesh(&vertices, &triangles),
        theirs.expect("it has triangles"),
    )
}

/// Hills within 0.1 m of z = 0 over a square 8 m wide, with `count` heights along each side.
pub fn terrain(count: usize) -> Twin {
    let wave = |at: usize, waves: f32| (waves * at as f32 / count as f32).sine_cosine().0;
    let height =
        |column: usize, row: usize| 0.07 * wave(column, 40.0) * wave(row, 31.0) + 0.03 * wave(column + 2 * row, 97.0);
    let ours: Vec<_> = (0..count * count).map(|at| height(at % count, at / count)).collect();
    let theirs = (0..count * count).map(|at| height(at / count, count - 1 - at % count)).collect();
    twin(
        &format!("height field {count}²"),
        Shape::height_field(&ours, count, [8.0 / (count - 1) as f32; 2], 0.1),
        SharedShape::heightfield(Array2::new(count, count, theirs), Vector::new(8.0, 1.0, 8.0)),
    )
}
