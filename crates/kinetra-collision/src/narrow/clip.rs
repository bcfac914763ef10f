//! From a contact normal to a full set of points, by clipping the two shapes' patches against each other.
//!
//! Clipping is along the normal, so every point is a true pair of surface points with its own separation.

use kinetra_math::{Scalar, Vec3};

use super::convex::Pair;
use super::feature::{self, CLOSEST, Side};
use super::gjk::Closest;
use super::manifold::ManifoldPoint;
use super::patch::{Corner, Patch};
use super::simplex::share;
use crate::numeric::{conditioned, conditioner, direction_and_length};

/// The cosine of the most that a face may be tilted from the normal and still be clipped. A steeper face is far
/// from lying flat, so one point serves.
pub(crate) const FACING: f64 = 0.95;
/// The cosine below which a disc is too steep to measure separations from.
const STEEPEST: f64 = 0.2;
/// The cosine above which a normal may be replaced by a face's.
const NEARLY_FACING: f64 = 0.999;
/// By how much in cosine the smaller shape's face must be better aligned to become the reference.
const REFERENCE_LEAD: f64 = 1e-4;
/// The sine below which two edges count as parallel.
pub(crate) const PARALLEL: f64 = 0.05;
/// How far aside two round sides may be and still touch, as a share of their radii.
const MOST_ASIDE: f64 = 0.2;

/// The buffers of clipping, and its result.
#[derive(Debug, Default)]
pub(crate) struct Clipper<S> {
    pub patches: [Patch<S>; 2],
    pub spare: Vec<Corner<S>>,
    pub points: Vec<ManifoldPoint<S>>,
}

/// What decides which points are kept (m).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits<S> {
    pub margin: S,
    /// Differences below this change no choice of feature. See [`Pair::slack`].
    pub slack: S,
}

impl<S: Scalar> Clipper<S> {
    /// Finds the points around `closest`, and returns their normal. `tops` are the vertices that touch, if known.
    pub fn around(
        &mut self,
        pair: &Pair<'_, S>,
        closest: &Closest<S>,
        tops: Option<[u32; 2]>,
        limits: Limits<S>,
    ) -> Vec3<S> {
        let mut normal = closest.normal;
        self.fill(pair, Side::A, normal, tops.map(|tops| tops[0]));
        self.fill(pair, Side::B, normal, tops.map(|tops| tops[1]));
        let (of_a, of_b) = (self.patches[0].normal.dot(normal), -self.patches[1].normal.dot(normal));
        let lead = S::from_f64(if pair.a.scale() >= pair.b.scale() { REFERENCE_LEAD } else { -REFERENCE_LEAD });
        let (reference, facing, face_normal, incident, other) = match of_a + lead >= of_b {
            true => (Side::A, of_a, self.patches[0].normal, Side::B, &pair.b),
            false => (Side::B, of_b, -self.patches[1].normal, Side::A, &pair.a),
        };
        let (radii, distance) = ([pair.a.radius, pair.b.radius], closest.distance);
        let deep_enough = (distance + limits.slack).smaller(limits.margin);
        self.points.clear();
        if (face_normal - normal).abs().max_component() <= S::EPSILON * S::from_int(64) {
            normal = face_normal;
        } else if facing > S::from_f64(NEARLY_FACING)
            && let gap = pair.gap(face_normal)
            && gap >= distance - limits.slack
        {
            let turn = |clipper: &mut Self, to: Vec3<S>| {
                clipper.points.clear();
                if other.is_curved() {
                    clipper.fill(pair, incident, to, None);
                }
            };
            turn(self, face_normal);
            if self.on_face(reference, face_normal, radii, limits) <= deep_enough {
                return face_normal;
            }
            turn(self, normal);
        }
        let mut deepest = S::MAX;
        if facing > S::from_f64(FACING) {
            deepest = self.on_face(reference, normal, radii, limits);
        }
        if deepest > deep_enough
            && let (Some(of_a), Some(of_b)) = (self.patches[0].top_edge(normal), self.patches[1].top_edge(-normal))
        {
            deepest = along_edges([of_a, of_b], pair, normal, distance, limits, &mut self.points);
        }
        if deepest > deep_enough {
            self.points.push(ManifoldPoint { point: closest.on_a, separation: distance, feature: CLOSEST });
        }
        normal
    }

    /// Sets the patch that one shape turns to the other across `normal`.
    #[inline(always)]
    pub fn fill(&mut self, pair: &Pair<'_, S>, side: Side, normal: Vec3<S>, top: Option<u32>) {
        let patch = &mut self.patches[side as usize];
        match side {
            Side::A => patch.fill(&pair.a, side, normal, top),
            Side::B => {
                patch.fill(&pair.b, side, -pair.rotation.transpose_mul(normal), top);
                patch.place(pair.rotation, pair.translation);
            }
        }
    }

    /// Adds the points of the other patch that are over the polygon of `reference`. Returns the least separation
    /// among them, in the margin or not.
    pub fn on_face(&mut self, reference: Side, normal: Vec3<S>, radii: [S; 2], limits: Limits<S>) -> S {
        let Self { patches: [a, b], spare, points } = self;
        let (mut deepest, has_disc) = (S::MAX, a.disc.is_some() || b.disc.is_some());
        let mut add = |face: &Patch<S>, side: Side, corners: &[Corner<S>]| {
            let (origin, inverse) = (face.corners[0].point, S::ONE / face.normal.dot(normal));
            for corner in corners {
                let beyond = face.normal.dot(corner.point - origin) * inverse;
                let (gap, back) = if side == Side::A { (beyond, beyond) } else { (-beyond, S::ZERO) };
                let separation = gap - (radii[0] + radii[1]);
                deepest = deepest.smaller(separation);
                let is_known = has_disc && points.iter().any(|point| point.feature == corner.feature);
                if separation <= limits.margin && !is_known {
                    let point = corner.point + normal * (radii[0] - back);
                    points.push(ManifoldPoint { point, separation, feature: corner.feature });
                }
            }
        };
        for (disc, side, other) in [(&*a, Side::A, &*b), (&*b, Side::B, &*a)] {
            if disc.disc.is_some() && disc.normal.dot(normal).abs() > S::from_f64(STEEPEST) {
                within_disc(disc, &other.corners, normal, limits.slack, spare);
                add(disc, side, spare);
            }
        }
        let (face, incident, outward) = if reference == Side::A { (&*a, &*b, normal) } else { (&*b, &*a, -normal) };
        if face.disc.is_none() || incident.corners.len() > 2 {
            spare.clear();
            spare.extend_from_slice(&incident.corners);
            let (mut from, mut start) = (&face.corners[face.corners.len() - 1], 0);
            for to in &face.corners {
                let side = conditioned(to.point - from.point).cross(outward);
                let slack = limits.slack * side.abs().max_component();
                start = cut(spare, start, from.edge, slack, |point| side.dot(point - from.point));
                from = to;
            }
            add(face, reference, &spare[start..]);
        }
        deepest
    }
}

/// Cuts the polygon, segment or point `corners[start..]` down to where `height` is not positive, along a line called
/// `edge`, and returns where the result starts (Sutherland and Hodgman, *Reentrant Polygon Clipping*, 1974).
///
/// A corner within `slack` of the line stays as it is, so that flush faces keep their features.
#[inline(always)]
fn cut<S: Scalar>(
    corners: &mut Vec<Corner<S>>,
    start: usize,
    edge: u32,
    slack: S,
    height: impl Fn(Vec3<S>) -> S,
) -> usize {
    let end = corners.len();
    if !corners[start..].iter().fold(false, |any, corner| any | (height(corner.point) > slack)) {
        return start;
    }
    let is_closed = end - start > 2;
    let mut from = corners[end - 1];
    let mut from_height = height(from.point);
    for index in start..end {
        let to = corners[index];
        let to_height = height(to.point);
        let leaves = to_height > slack;
        if (from_height > slack) != leaves && from_height.smaller(to_height) < -slack && (is_closed || index > start) {
            let point = from.point + (to.point - from.point) * (from_height / (from_height - to_height));
            let onward = if leaves && is_closed { edge } else { from.edge };
            corners.push(Corner { point, feature: feature::crossing(from.edge, edge), edge: onward });
        }
        if !leaves {
            corners.push(to);
        }
        (from, from_height) = (to, to_height);
    }
    end
}

/// The corners that are over a disc, seen along `normal`, and the points where their edges cross its rim.
fn within_disc<S: Scalar>(disc: &Patch<S>, corners: &[Corner<S>], normal: Vec3<S>, slack: S, out: &mut Vec<Corner<S>>) {
    out.clear();
    let Some((center, radius)) = disc.disc else { return };
    let inverse = S::ONE / disc.normal.dot(normal);
    let flat = |point: Vec3<S>| (point - center) - normal * (disc.normal.dot(point - center) * inverse);
    out.extend(corners.iter().filter(|corner| flat(corner.point).length() <= radius + slack));
    let edges = if corners.len() > 2 { corners.len() } else { corners.len() - 1 };
    for (index, from) in corners.iter().enumerate().take(edges) {
        let (to, start) = (&corners[(index + 1) % corners.len()], flat(from.point));
        let Some((along, span)) = direction_and_length(flat(to.point) - start) else { continue };
        let middle = -start.dot(along);
        let (miss, factor) = ((start + along * middle).length(), conditioner(radius));
        if miss >= radius {
            continue;
        }
        let half_chord = ((radius - miss) * factor * ((radius + miss) * factor)).sqrt() / factor;
        for (end, at) in [(0, middle - half_chord), (1, middle + half_chord)] {
            if at > slack * S::TWO && at < span - slack * S::TWO {
                let point = from.point + (to.point - from.point) * (at / span);
                out.push(Corner { point, feature: feature::crossing(from.edge, end), edge: from.edge });
            }
        }
    }
}

/// If two edges are about parallel, adds the ends of the stretch that they share, and returns the lesser separation.
///
/// `distance` is the shapes' own, which no separation is below.
fn along_edges<S: Scalar>(
    [of_a, of_b]: [[Corner<S>; 2]; 2],
    pair: &Pair<'_, S>,
    normal: Vec3<S>,
    distance: S,
    limits: Limits<S>,
    points: &mut Vec<ManifoldPoint<S>>,
) -> S {
    let (origin, run) = (of_a[0].point, of_b[1].point - of_b[0].point);
    let Some((along, span)) = direction_and_length(of_a[1].point - origin) else { return S::MAX };
    let (first, last) = (along.dot(of_b[0].point - origin), along.dot(of_b[1].point - origin));
    let (low, high) = (first.smaller(last).larger(S::ZERO), first.larger(last).smaller(span));
    let (across, shared) = (normal.cross(along), (last - first).abs());
    let stray = across.dot(run).abs() + along.dot(normal).abs() * shared;
    if high - low <= limits.slack || stray > S::from_f64(PARALLEL) * shared {
        return S::MAX;
    }
    let roundness = pair.a.roundness() + pair.b.roundness();
    let (share_of_a, mut deepest) = (share(pair.a.roundness(), roundness), S::MAX);
    for (end, at) in [(1, low), (2, high)] {
        let on_a = origin + along * at;
        let offset = of_b[0].point + run * share((at - first).abs(), shared) - on_a;
        // Edges that are askew drift apart sideways. Between round sides that opens a gap of aside² / (2 roundness).
        let aside = offset.dot(across);
        if aside.abs() > limits.slack + roundness * S::from_f64(MOST_ASIDE) {
            continue;
        }
        let opening = aside.abs() * share(aside.abs(), roundness) * S::HALF;
        let separation = (offset.dot(normal) + opening - (pair.a.radius + pair.b.radius)).larger(distance);
        deepest = deepest.smaller(separation);
        if separation <= limits.margin {
            let point = on_a + across * (aside * share_of_a) + normal * (pair.a.radius - opening * share_of_a);
            let feature = feature::crossing(of_a[0].edge, of_b[0].edge.wrapping_add(end));
            points.push(ManifoldPoint { point, separation, feature });
        }
    }
    deepest
}
