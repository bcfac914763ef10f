//! The point of a simplex that is nearest to the origin, by Voronoi regions.
//!
//! Directions come from cross products of edges, not from the nearest point, so they stay right when the distance
//! is tiny beside the simplex.

use kinetra_math::{Scalar, Vec3};

use super::convex::Vertex;
use crate::numeric::{conditioned, conditioner, direction_and_length, unit};

/// Up to three points, none of which could be dropped without moving away from the origin.
///
/// A triangle is anticlockwise about `normal`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Simplex<S> {
    pub vertices: [Vertex<S>; 3],
    pub count: usize,
    /// The unit vector from the origin to the nearest point; any unit vector if the origin is on the simplex.
    pub normal: Vec3<S>,
    pub distance: S,
}

impl<S: Scalar> Simplex<S> {
    #[inline(always)]
    pub fn point(a: &Vertex<S>) -> Self {
        let (normal, distance) = direction_and_length(a.point).unwrap_or((Vec3::Z, S::ZERO));
        Self { vertices: [*a; 3], count: 1, normal, distance }
    }

    #[inline(always)]
    pub fn segment(a: &Vertex<S>, b: &Vertex<S>) -> Self {
        let along = conditioned(b.point - a.point);
        if a.point.dot(along) >= S::ZERO {
            Self::point(a)
        } else if b.point.dot(along) <= S::ZERO {
            Self::point(b)
        } else {
            Self::within_edge(a, b, along, a.point.cross(along))
        }
    }

    /// `moment` is `a × along`.
    #[inline(always)]
    fn within_edge(a: &Vertex<S>, b: &Vertex<S>, along: Vec3<S>, moment: Vec3<S>) -> Self {
        let (normal, distance) = match unit(along.cross(conditioned(moment))) {
            Some(normal) => (normal, normal.dot(a.point)),
            None => (unit(along).unwrap_or(Vec3::X).perpendiculars()[0], S::ZERO),
        };
        Self { vertices: [*a, *b, *b], count: 2, normal, distance }
    }

    #[inline]
    pub fn triangle(a: &Vertex<S>, b: &Vertex<S>, c: &Vertex<S>) -> Self {
        let (p, q, r) = (a.point, b.point, c.point);
        let (ab, bc, ca) = (conditioned(q - p), conditioned(r - q), conditioned(p - r));
        let across = triangle_normal(p, q, r);
        let moments = [p.cross(ab), q.cross(bc), r.cross(ca)];
        let inside = |edge: usize| moments[edge].dot(across) > S::ZERO;
        let (in_ab, in_bc, in_ca) = (inside(0), inside(1), inside(2));
        if in_ab & in_bc & in_ca
            && let Some(normal) = unit(across)
        {
            let distance = normal.dot(r);
            return match distance < S::ZERO {
                true => Self { vertices: [*b, *a, *c], count: 3, normal: -normal, distance: -distance },
                false => Self { vertices: [*a, *b, *c], count: 3, normal, distance },
            };
        }
        let ahead = |from: Vec3<S>, edge: Vec3<S>| from.dot(edge) < S::ZERO;
        let behind = |to: Vec3<S>, edge: Vec3<S>| to.dot(edge) > S::ZERO;
        if !in_bc & ahead(q, bc) & behind(r, bc) {
            Self::within_edge(b, c, bc, moments[1])
        } else if !in_ca & ahead(r, ca) & behind(p, ca) {
            Self::within_edge(c, a, ca, moments[2])
        } else if !ahead(r, ca) & !behind(r, bc) {
            Self::point(c)
        } else {
            Self::nearest_edge(a, b, c)
        }
    }

    /// Rare, since the last vertex is the newest and so is nearly always kept.
    #[cold]
    fn nearest_edge(a: &Vertex<S>, b: &Vertex<S>, c: &Vertex<S>) -> Self {
        let nearer = |first: Self, second: Self| if second.distance < first.distance { second } else { first };
        nearer(nearer(Self::segment(b, c), Self::segment(c, a)), Self::segment(a, b))
    }

    /// With a vertex added that is on the origin's side of it; `None` if they enclose the origin.
    #[inline(always)]
    pub fn with(&self, new: &Vertex<S>) -> Option<Self> {
        let [a, b, c] = &self.vertices;
        match self.count {
            1 => Some(Self::segment(a, new)),
            2 => Some(Self::triangle(a, b, new)),
            _ => {
                let mut nearest: Option<Self> = None;
                for (from, to) in [(b, a), (c, b), (a, c)] {
                    if triangle_normal(from.point, to.point, new.point).dot(new.point) <= S::ZERO {
                        let face = Self::triangle(from, to, new);
                        if face.count == 3 {
                            return Some(face);
                        } else if nearest.as_ref().is_none_or(|nearest| face.distance < nearest.distance) {
                            nearest = Some(face);
                        }
                    }
                }
                nearest
            }
        }
    }

    /// The point of the core of `a` that belongs to the nearest point.
    #[inline]
    pub fn witness(&self) -> Vec3<S> {
        let [a, b, c] = &self.vertices;
        match self.count {
            1 => a.on_a,
            2 => {
                let (edge, along) = (b.point - a.point, conditioned(b.point - a.point));
                a.on_a + (b.on_a - a.on_a) * share(-a.point.dot(along), edge.dot(along))
            }
            _ => witness_in_triangle([a, b, c], self.normal),
        }
    }
}

/// A normal of the triangle, anticlockwise, of a length that is safe to multiply by.
#[inline(always)]
pub(crate) fn triangle_normal<S: Scalar>(a: Vec3<S>, b: Vec3<S>, c: Vec3<S>) -> Vec3<S> {
    // Of a needle's edges, the two long ones would cancel.
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let ca_is_shorter = ca.abs().max_component() < bc.abs().max_component();
    conditioned(conditioned(Vec3::select(ca_is_shorter, ca, -bc)).cross(conditioned(ab)))
}

/// The point of `a` that belongs to where the line from the origin along `direction` meets the triangle, which is
/// anticlockwise about it.
#[inline]
pub(crate) fn witness_in_triangle<S: Scalar>([a, b, c]: [&Vertex<S>; 3], direction: Vec3<S>) -> Vec3<S> {
    let (ab, bc, ca) = (b.point - a.point, c.point - b.point, a.point - c.point);
    let factor = conditioner(ab.abs().max(ca.abs()).max_component());
    let weight = |from: Vec3<S>, edge: Vec3<S>| from.dot((edge * factor).cross(direction)).larger(S::ZERO);
    let (of_a, of_b, of_c) = (weight(b.point, bc), weight(c.point, ca), weight(a.point, ab));
    let total = of_a + of_b + of_c;
    a.on_a + (b.on_a - a.on_a) * share(of_b, total) + (c.on_a - a.on_a) * share(of_c, total)
}

/// `part / whole` in 0..=1, and zero if `whole` is not positive.
#[inline(always)]
pub(crate) fn share<S: Scalar>(part: S, whole: S) -> S {
    if whole > S::ZERO { part.clamped(S::ZERO, whole) / whole } else { S::ZERO }
}
