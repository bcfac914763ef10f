//! The shortest way past a sphere at the origin, or an endless cylinder along z.
//!
//! Both are a circle in a plane: the sphere's through its centre and the two ends, and the cylinder's across its axis.
//! Unrolled, the way round a cylinder is a straight line, so it climbs evenly.

use kinetra_math::{Scalar, Vec3};

/// Where the way meets the surface and where it leaves it, and its length between them. `None` if it is straight.
pub(super) fn wrap<S: Scalar>(
    ends: [Vec3<S>; 2],
    radius: S,
    is_cylinder: bool,
    side: Option<Vec3<S>>,
) -> Option<([Vec3<S>; 2], S)> {
    let normal = if is_cylinder { Vec3::Z } else { plane_of(ends, side)? };
    let flat = |point: Vec3<S>| point - normal * normal.dot(point);
    let angle = |from: Vec3<S>, to: Vec3<S>| normal.dot(from.cross(to)).arctangent(from.dot(to));
    let [start, end] = ends.map(flat);
    let distances = [start.length(), end.length()];
    if distances[0].smaller(distances[1]) <= radius {
        return None;
    }
    let tangents = distances.map(|distance| ((distance - radius) * (distance + radius)).sqrt());
    // The most that the way can turn about the centre without touching.
    let clear = tangents[0].arctangent(radius) + tangents[1].arctangent(radius);
    let on_circle = |toward: Vec3<S>, distance: S, (sine, cosine): (S, S)| {
        (toward * cosine + normal.cross(toward) * sine) * (radius / distance)
    };

    let (points, spans, arc) = if side.is_some_and(|side| side.length() < radius) {
        let turn = Some(angle(start, end)).filter(|turn| turn.abs() < clear)?;
        let share = reflection(distances, radius, turn.abs());
        let point = on_circle(start, distances[0], if turn < S::ZERO { -share } else { share }.sine_cosine());
        ([point; 2], [(point - start).length(), (end - point).length()], S::ZERO)
    } else {
        let turn = side.map(flat).map_or_else(|| angle(start, end), |side| angle(start, side) + angle(side, end));
        let sense = Some(if turn < S::ZERO { -S::ONE } else { S::ONE }).filter(|_| turn.abs() > clear)?;
        let tangent_point = |toward, k: usize, sense: S| {
            on_circle(toward, distances[k], (sense * tangents[k] / distances[k], radius / distances[k]))
        };
        ([tangent_point(start, 0, sense), tangent_point(end, 1, -sense)], tangents, radius * (turn.abs() - clear))
    };
    let heights = ends.map(|end| normal.dot(end));
    let slope = (heights[1] - heights[0]) * (spans[0] + arc + spans[1]).inverse_or_zero();
    let lifted =
        [points[0] + normal * (heights[0] + slope * spans[0]), points[1] + normal * (heights[1] - slope * spans[1])];
    Some((lifted, arc * (S::ONE + slope * slope).sqrt()))
}

/// The normal of a plane through the origin and both ends. If they are in line, the side chooses among the planes.
fn plane_of<S: Scalar>([start, end]: [Vec3<S>; 2], side: Option<Vec3<S>>) -> Option<Vec3<S>> {
    let start = start.normalized()?;
    let normal_with = |other: Vec3<S>| {
        Some(start.cross(other.normalized()?)).filter(|normal| normal.length() > S::TOLERANCE)?.normalized()
    };
    Some(normal_with(end).or_else(|| normal_with(side?)).unwrap_or(start.perpendiculars()[0]))
}

/// The angle from the first end at which a way that must touch the circle is shortest: where it reflects.
///
/// Newton's method on the slope of the length, within a bracket. That slope has one zero between 0 and `turn`.
fn reflection<S: Scalar>(distances: [S; 2], radius: S, turn: S) -> S {
    let slope_and_curvature = |distance: S, angle: S| {
        let (sine, cosine) = angle.sine_cosine();
        let (along, across) = (distance * cosine - radius, distance * sine);
        let inverse_span = (along * along + across * across).sqrt().inverse_or_zero();
        let slope = across * inverse_span;
        (slope, (distance * cosine - radius * slope * slope) * inverse_span)
    };
    let (mut low, mut high, mut angle) = (S::ZERO, turn, turn * S::HALF);
    for _ in 0..50 {
        let (first, second) =
            (slope_and_curvature(distances[0], angle), slope_and_curvature(distances[1], turn - angle));
        let (slope, curvature) = (first.0 - second.0, first.1 + second.1);
        if slope.abs() <= S::EPSILON * S::from_int(16) {
            break;
        }
        *(if slope > S::ZERO { &mut high } else { &mut low }) = angle;
        let next = angle - slope * curvature.inverse_or_zero();
        angle = if low < next && next < high { next } else { (low + high) * S::HALF };
    }
    angle
}
