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
    let (start, end) = (flat(ends[0]), flat(ends[1]));
    let distances = [start.length(), end.length()];
    if distances[0].smaller(distances[1]) <= radius {
        return None;
    }
    let tangents = distances.map(|distance| ((distance - radius) * (distance + radius)).sqrt());
    let ways = [start / distances[0], end / distances[1]];
    // Angles are kept as their sine and cosine. These lead from each end to where its tangent touches.
    let leads = [0, 1].map(|k| (tangents[k] / distances[k], radius / distances[k]));
    // The most that the way can turn about the centre without touching.
    let clear = sum(leads[0], leads[1]);
    let angle = |from: Vec3<S>, to: Vec3<S>| (normal.dot(from.cross(to)), from.dot(to));
    let on_circle = |way: Vec3<S>, (sine, cosine): (S, S)| (way * cosine + normal.cross(way) * sine) * radius;
    let (sine, cosine) = angle(ways[0], ways[1]);
    let sense = if sine < S::ZERO { -S::ONE } else { S::ONE };
    // By how much the short way turns farther than that.
    let excess = sum((sine.abs(), cosine), (-clear.0, clear.1));

    let (points, spans, arc) = if side.is_some_and(|side| side.length() < radius) {
        if excess.0 >= S::ZERO {
            return None;
        }
        let share = reflection(distances, radius, sine.abs().arctangent(cosine));
        let point = on_circle(ways[0], (share * sense).sine_cosine());
        ([point; 2], [(point - start).length(), (end - point).length()], S::ZERO)
    } else {
        // The side makes it go the long way round if both turns, to the side and on from it, are against the short way.
        let is_long = side.map(flat).is_some_and(|side| {
            let turns = [angle(ways[0], side), angle(side, ways[1])];
            turns.iter().all(|turn| (turn.0 < S::ZERO) != (sine < S::ZERO)) && turns[0].1.smaller(turns[1].1) <= S::ZERO
        });
        if !is_long && excess.0 <= S::ZERO {
            return None;
        }
        let (sense, (sine, cosine)) =
            if is_long { (-sense, sum((-sine.abs(), cosine), (-clear.0, clear.1))) } else { (sense, excess) };
        let wrapped = sine.arctangent(cosine) + if sine < S::ZERO { S::PI * S::TWO } else { S::ZERO };
        let touch = |k: usize, sense: S| on_circle(ways[k], (sense * leads[k].0, leads[k].1));
        ([touch(0, sense), touch(1, -sense)], tangents, radius * wrapped)
    };
    let heights = ends.map(|end| normal.dot(end));
    let slope = (heights[1] - heights[0]) * (spans[0] + arc + spans[1]).inverse_or_zero();
    let lifted =
        [points[0] + normal * (heights[0] + slope * spans[0]), points[1] + normal * (heights[1] - slope * spans[1])];
    Some((lifted, arc * (S::ONE + slope * slope).sqrt()))
}

/// The sine and the cosine of a sum of angles.
fn sum<S: Scalar>(a: (S, S), b: (S, S)) -> (S, S) {
    (a.0 * b.1 + a.1 * b.0, a.1 * b.1 - a.0 * b.0)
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
