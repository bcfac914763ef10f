//! Slow, plain geometry that shares no algorithm with the queries.

use kinetra_collision::{Shape, ShapeView};
use kinetra_math::{Pose, Vec3};

/// A part as a shape of its own: its number, pose and shape. A triangle is a mesh of one, and a prism is a hull.
pub type Part = (u32, Pose<f64>, Shape<f64>);

pub fn parts(shape: &Shape<f64>) -> Vec<Part> {
    match shape.view() {
        ShapeView::Compound(children) => {
            (0..).zip(children).map(|(part, (pose, child))| (part, *pose, child.clone())).collect()
        }
        ShapeView::TriangleMesh(mesh) => {
            let alone = |indices: &[u32; 3]| {
                Shape::triangle_mesh(&indices.map(|at| mesh.vertices()[at as usize]), &[[0, 1, 2]])
            };
            (0..).zip(mesh.triangles()).map(|(part, indices)| (part, Pose::IDENTITY, alone(indices).unwrap())).collect()
        }
        ShapeView::HeightField(field) => {
            let prism = |top: [Vec3<f64>; 3]| {
                Shape::convex_hull(&[top, top.map(|at| at - Vec3::Z * field.thickness())].concat())
            };
            let part = |part| field.triangle(part).map(|top| (part, Pose::IDENTITY, prism(top).unwrap()));
            (0..field.triangle_count() as u32).filter_map(part).collect()
        }
        _ => vec![(0, Pose::IDENTITY, shape.clone())],
    }
}

fn across(point: Vec3<f64>) -> f64 {
    (point.x * point.x + point.y * point.y).sqrt()
}

/// A convex function that is negative inside a part and zero on it, and never steeper than a distance.
pub fn level(shape: &Shape<f64>, point: Vec3<f64>) -> f64 {
    let Vec3 { x, y, z } = point;
    match shape.view() {
        ShapeView::Sphere { radius } => point.length() - radius,
        ShapeView::Capsule { radius, half_height } => {
            Vec3::new(x, y, (z.abs() - half_height).max(0.0)).length() - radius
        }
        ShapeView::Cuboid { half_extents } => (point.abs() - half_extents).max_component(),
        ShapeView::Cylinder { radius, half_height } => (across(point) - radius).max(z.abs() - half_height),
        ShapeView::Cone { radius, half_height } => {
            let slope = radius / (2.0 * half_height);
            ((across(point) - slope * (half_height - z)) / (1.0 + slope * slope).sqrt()).max(-half_height - z)
        }
        ShapeView::Ellipsoid { radii } => {
            (Vec3::new(x / radii.x, y / radii.y, z / radii.z).length() - 1.0) * radii.min_component()
        }
        ShapeView::Plane => z,
        ShapeView::ConvexHull(hull) => hull
            .faces()
            .map(|(normal, corners)| normal.dot(point - hull.vertices()[corners[0] as usize]))
            .fold(f64::MIN, f64::max),
        ShapeView::TriangleMesh(mesh) => {
            let at = mesh.vertices();
            let normal = (at[1] - at[0]).cross(at[2] - at[0]).normalized().unwrap();
            let beyond =
                |edge: usize| (at[(edge + 1) % 3] - at[edge]).cross(normal).normalized().unwrap().dot(point - at[edge]);
            (0..3).map(beyond).fold(normal.dot(point - at[0]).abs(), f64::max)
        }
        _ => panic!("not a part"),
    }
}

/// How far a part reaches along a unit vector. For a plane, it is a penalty for straying from its normal.
pub fn extent(shape: &Shape<f64>, along: Vec3<f64>) -> f64 {
    let farthest = |points: &[Vec3<f64>]| points.iter().map(|point| point.dot(along)).fold(f64::MIN, f64::max);
    match shape.view() {
        ShapeView::Sphere { radius } => radius,
        ShapeView::Capsule { radius, half_height } => radius + half_height * along.z.abs(),
        ShapeView::Cuboid { half_extents } => half_extents.dot(along.abs()),
        ShapeView::Cylinder { radius, half_height } => radius * across(along) + half_height * along.z.abs(),
        ShapeView::Cone { radius, half_height } => {
            (radius * across(along) - half_height * along.z).max(half_height * along.z)
        }
        ShapeView::Ellipsoid { radii } => radii.scale(along).length(),
        ShapeView::Plane => 20.0 * (along - Vec3::Z).length(),
        ShapeView::ConvexHull(hull) => farthest(hull.vertices()),
        ShapeView::TriangleMesh(mesh) => farthest(mesh.vertices()),
        _ => panic!("not a part"),
    }
}

/// Where in `0..=end` a convex function is least, by ternary search.
pub fn lowest(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..60 {
        let (left, right) = (low + (high - low) * 0.4, low + (high - low) * 0.6);
        (low, high) = if function(left) <= function(right) { (low, right) } else { (left, high) };
    }
    low
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, error: f64) {
    assert!((found - expected).abs() <= error, "{found} is not within {error} of {expected}");
}
