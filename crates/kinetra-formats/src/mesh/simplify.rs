//! A convex hull of few corners.

use kinetra_collision::{Shape, ShapeError, ShapeView};
use kinetra_math::Vec3;

/// About this many corners are chosen one at a time.
const ONE_BY_ONE: usize = 64;

/// The hull of at most `most` of a hull's corners, which is at least 4. Any other shape is left as it is.
///
/// It starts from a large tetrahedron, and then takes the corner that is farthest outside, again and again. Once it
/// has many, it takes the farthest beyond several faces at once, which keeps the time in proportion to `most`.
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
        // By face: the farthest of the corners that are farther beyond it than beyond any other.
        let mut beyond = vec![None::<(f64, Vec3<f64>)>; planes.len()];
        for &corner in corners {
            let heights = planes.iter().map(|&(normal, on)| normal.dot(corner - on)).zip(0..);
            let (height, face) = heights.fold((0.0, 0), |best, it| if it.0 > best.0 { it } else { best });
            if beyond[face].is_none_or(|(best, _)| height >= best) {
                beyond[face] = Some((height, corner));
            }
        }
        let mut candidates: Vec<_> = beyond.into_iter().flatten().collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        let count = (kept.len().saturating_sub(ONE_BY_ONE) / 4).clamp(1, most - kept.len());
        kept.extend(candidates.into_iter().take(count).map(|(_, corner)| corner));
    }
}
