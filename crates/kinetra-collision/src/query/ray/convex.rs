//! Rays against convex shapes, in closed form.

use kinetra_math::{Scalar, Vec3};

use super::{Interior, RayHit};
use crate::numeric::{conditioned, conditioner, direction_and_length, rounding, unit};
use crate::shape::Kind;
use crate::{ConvexHull, Shape};

/// Where a line enters a solid that it has yet to leave, and the normal there. If the line starts inside, the
/// distance is negative and the normal means nothing.
type Entry<S> = Option<(S, Vec3<S>)>;

/// The distances at which a line enters and leaves a set. `S::MAX` stands for never.
type Span<S> = (S, S);

#[inline(always)]
pub(super) fn cast<S: Scalar>(
    shape: &Shape<S>,
    origin: Vec3<S>,
    direction: Vec3<S>,
    limit: S,
    interior: Interior,
) -> Option<RayHit<S>> {
    let (distance, normal) = entry(shape, origin, direction)?;
    if distance >= S::ZERO {
        return (distance <= limit).then_some(RayHit { distance, normal, part: 0 });
    }
    let (distance, normal) = match interior {
        Interior::Solid => (S::ZERO, -direction),
        Interior::Hollow => exit(shape, origin, direction)?,
        Interior::Ignored => return None,
    };
    (distance <= limit).then_some(RayHit { distance, normal, part: 0 })
}

#[inline(always)]
fn entry<S: Scalar>(shape: &Shape<S>, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    match shape.0 {
        Kind::Sphere { radius } => sphere(radius, origin, direction),
        Kind::Capsule { radius, half_height } => capsule(radius, half_height, origin, direction),
        Kind::Cylinder { radius, half_height } => cylinder(radius, half_height, origin, direction),
        Kind::Cone { radius, half_height } => cone(radius, half_height, origin, direction),
        Kind::Cuboid { half_extents } => cuboid(half_extents, origin, direction),
        Kind::Ellipsoid { radii } => ellipsoid(radii, origin, direction),
        Kind::Plane if origin.z < S::ZERO => Some((-S::ONE, Vec3::Z)),
        Kind::Plane => (direction.z < S::ZERO).then(|| (origin.z / -direction.z, Vec3::Z)),
        Kind::Hull(ref polyhedron) => hull(polyhedron, origin, direction),
        Kind::Mesh(_) | Kind::HeightField(_) | Kind::Compound(_) => None,
    }
}

/// Where a ray from inside leaves, which is where one from beyond the shape, coming back, enters.
#[cold]
fn exit<S: Scalar>(shape: &Shape<S>, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    if matches!(shape.0, Kind::Plane) {
        return (direction.z > S::ZERO).then(|| (-origin.z / direction.z, Vec3::Z));
    }
    let beyond = shape.outer_radius() * S::from_f64(1.25) - origin.dot(direction);
    let (back, normal) = entry(shape, origin + direction * beyond, -direction)?;
    Some(((beyond - back).larger(S::ZERO), normal))
}

/// Of the space between two planes, `half_width` either side of zero.
#[inline(always)]
pub(super) fn slab<S: Scalar>(half_width: S, start: S, rate: S) -> Span<S> {
    if rate == S::ZERO {
        return if start.abs() <= half_width { (-S::MAX, S::MAX) } else { (S::MAX, -S::MAX) };
    }
    let (first, second) = ((-half_width - start) / rate, (half_width - start) / rate);
    (first.smaller(second), first.larger(second))
}

#[inline(always)]
fn is_ahead<S: Scalar>((enter, leave): Span<S>) -> bool {
    (enter <= leave) & (leave > S::ZERO)
}

/// One with the sign opposite to `rate`'s.
#[inline(always)]
fn against<S: Scalar>(rate: S) -> S {
    std::hint::select_unpredictable(rate < S::ZERO, S::ONE, -S::ONE)
}

/// The distance to the middle of the line's chord through a ball, half the chord, and that middle point.
///
/// Working from the middle keeps the digits that the quadratic formula loses far from the ball (Haines, Günther and
/// Akenine-Möller, *Precision Improvements for Ray/Sphere Intersection*, 2019).
#[inline(always)]
fn chord<S: Scalar>(radius: S, origin: Vec3<S>, direction: Vec3<S>) -> Option<(S, S, Vec3<S>)> {
    let along = -origin.dot(direction);
    let (middle, factor) = (origin + direction * along, conditioner(radius));
    let square = (radius * factor) * (radius * factor) - (middle * factor).length_squared();
    (square >= S::ZERO).then(|| (along, square.sqrt() / factor, middle))
}

#[inline(always)]
fn sphere<S: Scalar>(radius: S, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    let (along, half, middle) = chord(radius, origin, direction)?;
    (along + half > S::ZERO).then(|| (along - half, (middle - direction * half) / radius))
}

/// The span of an endless cylinder about z, and the normal at its start.
#[inline(always)]
fn tube<S: Scalar>(radius: S, origin: Vec3<S>, direction: Vec3<S>) -> Option<(Span<S>, Vec3<S>)> {
    let origin = Vec3::new(origin.x, origin.y, S::ZERO);
    let Some((across, rate)) = direction_and_length(Vec3::new(direction.x, direction.y, S::ZERO)) else {
        return chord(radius, origin, Vec3::Z).map(|_| ((-S::MAX, S::MAX), Vec3::X));
    };
    let (along, half, middle) = chord(radius, origin, across)?;
    Some((((along - half) / rate, (along + half) / rate), (middle - across * half) / radius))
}

#[inline(always)]
fn cylinder<S: Scalar>(radius: S, half_height: S, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    let ((side, normal), caps) = (tube(radius, origin, direction)?, slab(half_height, origin.z, direction.z));
    let enter = side.0.larger(caps.0);
    let normal = Vec3::select(side.0 > caps.0, normal, Vec3::new(S::ZERO, S::ZERO, against(direction.z)));
    is_ahead((enter, side.1.smaller(caps.1))).then_some((enter, normal))
}

#[inline(always)]
fn capsule<S: Scalar>(radius: S, half_height: S, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    let (side, normal) = tube(radius, origin, direction).filter(|&(side, _)| is_ahead(side))?;
    let z = origin.z + direction.z * side.0.larger(S::ZERO);
    if z.abs() <= half_height {
        return Some((side.0, normal));
    }
    sphere(radius, origin - Vec3::Z * z.clamped(-half_height, half_height), direction)
}

/// The span of a box about the origin, and the normal at its start.
#[inline(always)]
pub(super) fn box_span<S: Scalar>(half: Vec3<S>, origin: Vec3<S>, direction: Vec3<S>) -> Option<(Span<S>, Vec3<S>)> {
    let (x, y) = (slab(half.x, origin.x, direction.x), slab(half.y, origin.y, direction.y));
    let z = slab(half.z, origin.z, direction.z);
    let span = (x.0.larger(y.0).larger(z.0), x.1.smaller(y.1).smaller(z.1));
    is_ahead(span).then(|| {
        let (by_x, by_y) = (x.0 == span.0, y.0 == span.0);
        let part = |chosen: bool, rate: S| std::hint::select_unpredictable(chosen, against(rate), S::ZERO);
        (span, Vec3::new(part(by_x, direction.x), part(by_y & !by_x, direction.y), part(!by_x & !by_y, direction.z)))
    })
}

#[inline(always)]
fn cuboid<S: Scalar>(half_extents: Vec3<S>, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    box_span(half_extents, origin, direction).map(|(span, normal)| (span.0, normal))
}

#[inline(always)]
fn divided<S: Scalar>(vector: Vec3<S>, by: Vec3<S>) -> Vec3<S> {
    Vec3::new(vector.x / by.x, vector.y / by.y, vector.z / by.z)
}

/// Casts at a shape that is `solid` stretched by `sizes`, from a start that is moved near to it.
#[inline(always)]
fn stretched<S: Scalar>(
    sizes: Vec3<S>,
    origin: Vec3<S>,
    direction: Vec3<S>,
    solid: impl FnOnce(Vec3<S>, Vec3<S>) -> Entry<S>,
) -> Entry<S> {
    let size = sizes.max_component();
    let skipped = (-origin.dot(direction) - size * S::TWO).larger(S::ZERO);
    let start = origin + direction * skipped;
    if start.abs().max_component() > size * S::from_int(4) {
        return None;
    }
    let (factor, proportions) = (conditioner(size), sizes * conditioner(size));
    let (along, rate) = direction_and_length(divided(direction, proportions))?;
    let (distance, normal) = solid(divided(start, sizes), along)?;
    Some((skipped + distance / rate / factor, unit(divided(conditioned(normal), proportions)).unwrap_or(Vec3::Z)))
}

#[inline(never)]
fn ellipsoid<S: Scalar>(radii: Vec3<S>, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    stretched(radii, origin, direction, |origin, direction| sphere(S::ONE, origin, direction))
}

#[inline(never)]
fn cone<S: Scalar>(radius: S, half_height: S, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    stretched(Vec3::new(radius, radius, half_height * S::TWO), origin, direction, |origin, direction| {
        let caps = slab(S::HALF, origin.z, direction.z);
        let from_apex = origin - Vec3::Z * S::HALF;
        let side = nappe(from_apex, direction)?;
        let enter = side.0.larger(caps.0);
        is_ahead((enter, side.1.smaller(caps.1))).then(|| {
            let at = from_apex + direction * enter.larger(S::ZERO);
            let on_base = caps.0 >= side.0 && direction.z > S::ZERO;
            let outward = unit(Vec3::new(at.x, at.y, S::ZERO)).unwrap_or(Vec3::ZERO);
            (enter, if on_base { -Vec3::Z } else { outward + Vec3::Z })
        })
    })
}

/// The span of x² + y² ≤ z². Where the line passes through both halves, it is that of the lower.
#[inline(always)]
fn nappe<S: Scalar>(origin: Vec3<S>, direction: Vec3<S>) -> Option<Span<S>> {
    let form = |p: Vec3<S>, q: Vec3<S>| p.x * q.x + p.y * q.y - p.z * q.z;
    let (a, b, c) = (form(direction, direction), form(origin, direction), form(origin, origin));
    // This is b² − a c, without its cancellation.
    let discriminant = form(origin.cross(direction), origin.cross(direction));
    if discriminant < S::ZERO && a >= S::ZERO {
        return None;
    }
    let sum = (discriminant.larger(S::ZERO).sqrt() + b.abs()).larger(S::TINY);
    let (near, far) = (c / sum, sum / if a == S::ZERO { S::TINY } else { a });
    let (enter, leave) = if b <= S::ZERO { (near, far) } else { (-far, -near) };
    Some(match (a < S::ZERO, direction.z < S::ZERO) {
        (false, _) => (enter.smaller(leave), leave.larger(enter)),
        (true, true) => (enter, S::MAX),
        (true, false) => (-S::MAX, leave),
    })
}

/// Clips the ray by each face in turn (Haines, *Fast Ray-Convex Polyhedron Intersection*, 1991).
#[inline(never)]
fn hull<S: Scalar>(hull: &ConvexHull<S>, origin: Vec3<S>, direction: Vec3<S>) -> Entry<S> {
    // With this margin, a ray that is moved up to the box still starts outside the hull.
    let margin = hull.inner_radius * S::from_f64(0.0625) + rounding(origin.abs().max_component());
    let (span, _) = box_span(hull.bounds.expanded(margin).half_extents(), origin - hull.bounds.center(), direction)?;
    let skipped = (span.0 - margin).larger(S::ZERO);
    let start = origin + direction * skipped;
    let (mut enter, mut leave, mut entered) = (-margin, span.1 - skipped, -direction);
    for face in &hull.faces {
        let (height, rate) = (face.normal.dot(start) - face.offset, face.normal.dot(direction));
        if height + rate * enter > S::ZERO {
            if rate >= S::ZERO {
                return None;
            }
            (enter, entered) = (height / -rate, face.normal);
        } else if height + rate * leave > S::ZERO {
            leave = -height / rate;
        } else {
            continue;
        }
        if enter > leave {
            return None;
        }
    }
    (leave > S::ZERO).then_some((skipped + enter, entered))
}
