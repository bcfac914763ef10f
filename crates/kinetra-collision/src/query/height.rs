//! The signed distance of a point from a convex shape, in closed form where there is one.

use kinetra_math::{Pose, Scalar, Vec3};

use crate::narrow::convex::{Convex, Core, Pair, Vertex};
use crate::narrow::gjk::{self, Proximity, Seed};
use crate::narrow::rounded::cuboid_point;
use crate::narrow::simplex::Simplex;
use crate::numeric::{conditioned, conditioner, direction_and_length, rounding, unit};
use crate::shape::Kind;
use crate::{ConvexHull, Shape};

const MOST_ITERATIONS: u32 = 48;

/// A signed distance (m) and the outward normal.
type Height<S> = (S, Vec3<S>);

pub(super) fn triangle<S: Scalar>(corners: [Vec3<S>; 3], point: Vec3<S>) -> Height<S> {
    let [a, b, c] = corners.map(|corner| Vertex { point: point - corner, ..Vertex::default() });
    let Simplex { distance, normal, .. } = Simplex::triangle(&a, &b, &c);
    if distance > S::ZERO { (distance, normal) } else { (S::ZERO, face_normal(corners)) }
}

fn face_normal<S: Scalar>([a, b, c]: [Vec3<S>; 3]) -> Vec3<S> {
    unit(conditioned(b - a).cross(conditioned(c - a))).unwrap_or(Vec3::Z)
}

/// For a point that is not inside.
pub(super) fn prism<S: Scalar>(corners: [Vec3<S>; 3], thickness: S, point: Vec3<S>) -> Height<S> {
    let top = triangle(corners, point);
    if top.1.z >= S::ZERO {
        return top;
    }
    let around_point = Convex::prism(corners.map(|corner| corner - point), thickness);
    outside(around_point, Vec3::ZERO).unwrap_or((S::ZERO, face_normal(corners)))
}

fn outside<S: Scalar>(convex: Convex<'_, S>, point: Vec3<S>) -> Option<Height<S>> {
    let pair = Pair::new(convex, Convex { core: Core::Point, radius: S::ZERO }, &Pose::from_translation(point));
    match gjk::distance(&pair, S::MAX, &mut Seed::default()) {
        Proximity::Apart(closest) => Some((closest.distance, closest.normal)),
        Proximity::Beyond { .. } | Proximity::Overlapping => None,
    }
}

/// For a shape that has no parts.
#[inline(always)]
pub(super) fn convex<S: Scalar>(shape: &Shape<S>, point: Vec3<S>) -> Height<S> {
    let ball = |radius: S, offset: Vec3<S>| {
        direction_and_length(offset).map_or((-radius, Vec3::X), |(normal, length)| (length - radius, normal))
    };
    match shape.0 {
        Kind::Sphere { radius } => ball(radius, point),
        Kind::Capsule { radius, half_height } => {
            ball(radius, point - Vec3::Z * point.z.clamped(-half_height, half_height))
        }
        Kind::Cuboid { half_extents } => cuboid(half_extents, point),
        Kind::Cylinder { radius, half_height } => cylinder(radius, half_height, point),
        Kind::Cone { radius, half_height } => revolved(point, |at| cone_section(radius, half_height, at)),
        Kind::Ellipsoid { radii } => ellipsoid(radii, point),
        Kind::Hull(ref polyhedron) => hull(polyhedron, point),
        _ => (point.z, Vec3::Z),
    }
}

#[inline(always)]
fn cuboid<S: Scalar>(half_extents: Vec3<S>, point: Vec3<S>) -> Height<S> {
    let closest = cuboid_point(half_extents, S::ZERO, point);
    (closest.distance, closest.normal)
}

/// For a solid of revolution about z, from its `section` in the half plane y = 0, x ≥ 0.
#[inline(always)]
fn revolved<S: Scalar>(point: Vec3<S>, section: impl FnOnce(Vec3<S>) -> Height<S>) -> Height<S> {
    let (outward, x) = direction_and_length(Vec3::new(point.x, point.y, S::ZERO)).unwrap_or((Vec3::X, S::ZERO));
    let (distance, normal) = section(Vec3::new(x, S::ZERO, point.z));
    (distance, outward * normal.x + Vec3::Z * normal.z)
}

#[inline(always)]
fn cylinder<S: Scalar>(radius: S, half_height: S, point: Vec3<S>) -> Height<S> {
    let across = point.x.hypotenuse(point.y).larger(radius);
    let (out, up) = (across - radius, point.z - point.z.clamped(-half_height, half_height));
    let distance = out.hypotenuse(up);
    if distance > radius * S::TOLERANCE {
        let sideways = out / distance;
        return (distance, Vec3::new(point.x / across * sideways, point.y / across * sideways, up / distance));
    }
    revolved(point, |at| cuboid(Vec3::new(radius, S::MAX, half_height), at))
}

fn cone_section<S: Scalar>(radius: S, half_height: S, point: Vec3<S>) -> Height<S> {
    let slant = radius.hypotenuse(half_height * S::TWO);
    let down = Vec3::new(radius, S::ZERO, -half_height * S::TWO) / slant;
    let (side, from_apex) = (Vec3::new(-down.z, S::ZERO, down.x), point - Vec3::Z * half_height);
    let (over_side, under_base, along) = (from_apex.dot(side), -half_height - point.z, from_apex.dot(down));
    if point.x <= radius && (under_base > S::ZERO || under_base > over_side) {
        (under_base, -Vec3::Z)
    } else if along >= S::ZERO && along <= slant {
        (over_side, side)
    } else {
        let corner = down * along.clamped(S::ZERO, slant);
        direction_and_length(from_apex - corner).map_or((S::ZERO, side), |(normal, distance)| (distance, normal))
    }
}

/// The nearest point is `r u`, where `uᵢ = rᵢ pᵢ / (s + rᵢ² − r²)` for the least radius `r` and the `s ≥ 0` that makes
/// `u` a unit vector (Eberly, *Distance from a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid*, 2013).
/// `1 / |u|` is concave in `s`, so Newton's method climbs to that root from below.
#[inline(never)]
fn ellipsoid<S: Scalar>(radii: Vec3<S>, point: Vec3<S>) -> Height<S> {
    let factor = conditioner(radii.max_component());
    let (scaled, least) = (radii * factor, radii.min_component() * factor);
    let (moments, offsets) = (scaled.scale(point * factor), scaled.scale(scaled) - Vec3::repeat(least * least));
    let over = |vector: Vec3<S>, s: S| {
        Vec3::new(vector.x / (s + offsets.x), vector.y / (s + offsets.y), vector.z / (s + offsets.z))
    };
    let mut s = (moments.abs() - offsets).max_component().larger(rounding(least * least));
    let mut u = over(moments, s);
    for _ in 0..MOST_ITERATIONS {
        let excess = u.length() - S::ONE;
        if excess <= rounding(S::ONE) {
            break;
        }
        s += s * (excess * u.length_squared() / u.dot(over(u * s, s)));
        u = over(moments, s);
    }
    // Deep inside, near the plane of the longer axes, the root is lost in rounding and the short axis takes the rest.
    if s < least * least * S::TOLERANCE {
        let short = (0..3).find(|&axis| scaled[axis] == least).unwrap_or(0);
        let rest = (S::ONE - u.length_squared() + u[short] * u[short]).larger(S::ZERO).sqrt();
        u[short] = if point[short] < S::ZERO { -rest } else { rest };
    }
    let u = unit(u).unwrap_or(Vec3::Z);
    let normal = unit(Vec3::new(u.x / scaled.x, u.y / scaled.y, u.z / scaled.z)).unwrap_or(Vec3::Z);
    let offset = point - u.scale(radii);
    (if offset.dot(normal) < S::ZERO { -offset.length() } else { offset.length() }, normal)
}

#[inline(never)]
fn hull<S: Scalar>(hull: &ConvexHull<S>, point: Vec3<S>) -> Height<S> {
    outside(Convex { core: Core::Hull(hull), radius: S::ZERO }, point).unwrap_or_else(|| {
        let heights = hull.faces.iter().map(|face| (face.normal.dot(point) - face.offset, face.normal));
        heights.fold((-S::MAX, Vec3::Z), |highest, height| if height.0 > highest.0 { height } else { highest })
    })
}
