//! A convex hull of few corners.

use kinetra_collision::{Shape, ShapeError, ShapeView};
use kinetra_math::Vec3;

/// The hull of at most `most` of a hull's corners, which is at least 4. Any other shape is left as it is.
///
/// It starts from a large tetrahedron, and then takes the corner that is farthest outside, again and again.
pub fn limit_corners(shape: Shape<f64>, most: usize) -> Result<Shape<f64>, ShapeError> {
    let corners = match shape.view() {
        ShapeView::ConvexHull(hull) if hull.vertices().len() > most => hull.vertices(),
        _ => return Ok(shape),
    };
    let farthest = |measure: &dyn Fn(Vec3<f64>) -> f64| {
        let measured = corners.iter().map(|&corner| (measure(corner), corner));
        measured.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::ZERO, |(_, corner)| corner)
    };
    let a = farthest(&|corner| (corner - corners[0]).length());
    let b = farthest(&|corner| (corner - a).length());
    let c = farthest(&|corner| (corner - a).cross(b - a).length());
    let mut kept = vec![a, b, c, farthest(&|corner| (corner - a).dot((b - a).cross(c - a)).abs())];
    loop {
        let simple = Shape::convex_hull(&kept)?;
        let ShapeView::ConvexHull(hull) = simple.view() else { return Ok(simple) };
        if kept.len() >= most {
            return Ok(simple);
        }
        let planes: Vec<_> = hull.faces().map(|(normal, face)| (normal, hull.vertices()[face[0] as usize])).collect();
        let outside =
            |corner: Vec3<f64>| planes.iter().map(|&(normal, on)| normal.dot(corner - on)).fold(0.0, f64::max);
        kept.push(farthest(&outside));
    }
}
