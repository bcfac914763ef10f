//! One triangle of a surface against a convex shape, without bumps at the surface's inner edges.
//!
//! A triangle on its own would push a shape off its edges in directions that its neighbours cover. So a normal from
//! an edge or a corner stands only if no edge of the surface rises along it. Otherwise the face's normal is used,
//! for the points that are over the face.

use kinetra_math::{Scalar, Vec3};

use super::clip::{Clipper, Limits};
use super::convex::{Convex, Core, Pair};
use super::feature::{CLOSEST, Side};
use super::gjk::Seed;
use super::manifold::ManifoldPoint;
use super::method::{ConvexMethod, SHALLOW, Searcher};
use super::patch::largest_axis;
use super::surface::Surface;
use crate::numeric::{conditioned, unit};

/// The angle (rad) within which two directions count as one.
pub(crate) const FLAT: f64 = 1.0 / 1024.0;
/// The sine by which a mesh must bend for a corner to be sharp, and the cosine of the same for an edge.
const SHARP: f64 = 0.5;

/// A triangle, in a frame with the surface's axes whose origin is the convex shape's.
pub(crate) struct Triangle<'a, S> {
    pub surface: Surface<'a, S>,
    pub part: u32,
    pub corners: [Vec3<S>; 3],
    /// The corners are anticlockwise about this unit vector.
    pub normal: Vec3<S>,
    /// See [`Surface::covers`].
    pub is_under: Option<bool>,
}

/// One side of a triangle, or the top or bottom of a prism.
struct Face<S> {
    corners: [Vec3<S>; 3],
    outward: Vec3<S>,
    is_back: bool,
}

impl<S: Scalar> Triangle<'_, S> {
    /// Leaves the points in the clipper, and returns their normal and a lower bound on the distance (m).
    ///
    /// `pair.b` is the convex shape.
    pub fn collide(
        &self,
        pair: &Pair<'_, S>,
        limits: Limits<S>,
        method: ConvexMethod,
        searcher: &mut Searcher<S>,
        clipper: &mut Clipper<S>,
    ) -> (Vec3<S>, S) {
        clipper.points.clear();
        let thickness = self.surface.thickness();
        let bottom = self.corners.map(|corner| corner - Vec3::Z * thickness);
        let is_behind =
            self.is_under.unwrap_or_else(|| self.normal.dot(pair.place(pair.b.center()) - bottom[0]) < S::ZERO);
        let face = &match is_behind {
            true => Face { corners: bottom, outward: -self.normal, is_back: true },
            false => Face { corners: self.corners, outward: self.normal, is_back: false },
        };

        let core = pair.place(pair.b.support(-pair.rotation.transpose_mul(face.outward)).0);
        let gap = face.outward.dot(core - face.corners[0]) - pair.b.radius;
        if gap > limits.margin {
            return (face.outward, gap);
        }
        let lowest =
            ManifoldPoint { point: core - face.outward * (gap + pair.b.radius), separation: gap, feature: CLOSEST };
        let inset = self.insets(face, lowest.point).min_component();
        if inset >= (-gap).larger(S::ZERO) {
            face.clip(pair, Some(lowest), limits, clipper);
            return (face.outward, gap);
        }

        // Where a flat side lies across several triangles, each has points as low as any, and needs no search.
        if gap >= -limits.slack * S::from_int(SHALLOW) && !matches!(pair.b.core, Core::Point) {
            let is_lowest = face.clip(pair, None, limits, clipper) <= (gap + limits.slack).smaller(limits.margin);
            if is_lowest && !clipper.points.iter().any(|point| self.has_way_out(face, point, limits.slack)) {
                return (face.outward, gap);
            }
            clipper.points.clear();
        }

        let pair = &Pair { a: Convex::prism(self.corners, thickness), ..*pair };
        let mut seed = Seed::default();
        let closest = match searcher.closest(pair, limits.margin, method, &mut seed) {
            Ok(closest) => closest,
            Err(bound) => return (face.outward, bound),
        };
        let normal = closest.normal;
        let leads_down = self.is_under == Some(false)
            && normal.z < -S::from_f64(FLAT)
            && (0..3).all(|edge| self.surface.wing(self.part, edge).is_some());
        if !leads_down && self.is_exposed(normal) {
            return (clipper.around(pair, &closest, seed.tops(), limits), closest.distance);
        }
        let is_facing = (normal - face.outward).abs().max_component() <= S::from_f64(FLAT);
        let deepest = match is_facing {
            true => Some(ManifoldPoint { point: closest.on_a, separation: closest.distance, feature: CLOSEST }),
            false => (inset >= -limits.slack).then_some(lowest),
        };
        face.clip(pair, deepest, limits, clipper);
        if !is_facing {
            let is_possible =
                |point: &ManifoldPoint<S>| closest.distance <= S::ZERO || point.separation >= -limits.slack;
            clipper.points.retain(|point| is_possible(point) && !self.has_way_out(face, point, limits.slack));
        }
        (face.outward, closest.distance)
    }

    /// How far inside each edge a point of the face's plane is (m).
    #[inline]
    fn insets(&self, face: &Face<S>, point: Vec3<S>) -> Vec3<S> {
        let [a, b, c] = face.corners;
        let inset = |from: Vec3<S>, to: Vec3<S>| {
            unit(self.normal.cross(conditioned(to - from))).map_or(S::ZERO, |inward| inward.dot(point - from))
        };
        Vec3::new(inset(a, b), inset(b, c), inset(c, a))
    }

    /// The unit vector from an edge across the triangle beyond it, if there is one.
    fn beyond(&self, edge: usize) -> Option<Vec3<S>> {
        let along = unit(self.corners[(edge + 1) % 3] - self.corners[edge])?;
        let wing = self.surface.wing(self.part, edge)?;
        unit(wing - along * wing.dot(along))
    }

    /// Whether `normal` belongs to an edge or a corner of this triangle at which the whole surface has it too.
    fn is_exposed(&self, normal: Vec3<S>) -> bool {
        let flat = S::from_f64(FLAT);
        if normal.cross(self.normal).abs().max_component() <= flat * S::HALF {
            return false;
        }
        let heights = Vec3::from(self.corners.map(|corner| corner.dot(normal)));
        let top = largest_axis(heights);
        let fall =
            |to: usize| (heights[top] - heights[to]) / (self.corners[to] - self.corners[top]).length().larger(S::TINY);
        let (next, last) = ((top + 1) % 3, (top + 2) % 3);
        let (edge, fall) = if fall(next) <= fall(last) { (top, fall(next)) } else { (last, fall(last)) };
        if fall > flat * S::from_int(4) {
            return self.surface.slopes(self.part, top, normal).0[1] <= flat * S::HALF;
        }
        let is_bent = |beyond: Vec3<S>| beyond.dot(self.normal).abs() > flat * S::HALF;
        self.beyond(edge).is_none_or(|beyond| beyond.dot(normal) <= flat && is_bent(beyond))
    }

    /// Whether a border or a sharp bend is nearer to a contact than half its depth. What is far behind the face
    /// there did not come through it: a box that rests on a table is behind the table's side.
    fn has_way_out(&self, face: &Face<S>, contact: &ManifoldPoint<S>, slack: S) -> bool {
        if contact.separation >= -slack {
            return false;
        }
        let (point, reach) = (contact.point, -contact.separation * S::HALF);
        let (insets, is_hollow, sharp) =
            (self.insets(face, point), self.surface.thickness() == S::ZERO, S::from_f64(SHARP));
        (0..3).any(|index| {
            let is_sharp_edge = |beyond: Vec3<S>| {
                let onward = unit((self.corners[(index + 1) % 3] - self.corners[index]).cross(self.normal));
                is_hollow && onward.is_some_and(|onward| onward.dot(beyond) < sharp)
            };
            let is_sharp_corner = || {
                let ([fall, rise], is_open) = self.surface.slopes(self.part, index, face.outward);
                is_open || is_hollow && rise.larger(-fall) > sharp
            };
            insets[index] < reach && self.beyond(index).is_none_or(is_sharp_edge)
                || (point - face.corners[index]).length() < reach && is_sharp_corner()
        })
    }
}

impl<S: Scalar> Face<S> {
    /// Finds the points of `pair.b` over the face, and adds `deepest` if they miss it. Returns their least separation.
    fn clip(
        &self,
        pair: &Pair<'_, S>,
        deepest: Option<ManifoldPoint<S>>,
        limits: Limits<S>,
        clipper: &mut Clipper<S>,
    ) -> S {
        clipper.patches[0].triangle(Side::A, self.corners, self.outward, self.is_back);
        clipper.fill(pair, Side::B, self.outward, None);
        let least = clipper.on_face(Side::A, self.outward, [S::ZERO, pair.b.radius], limits);
        let is_missed = |point: &ManifoldPoint<S>| least > (point.separation + limits.slack).smaller(limits.margin);
        clipper.points.extend(deepest.filter(is_missed));
        least
    }
}
