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
use crate::numeric::{conditioned, conditioner, direction_and_length, length};

/// The cosine below which a face is too steep to measure separations from.
const STEEPEST: f64 = 0.2;
/// The cosine above which a normal may be replaced by a face's.
const NEARLY_FACING: f64 = 0.999;
/// By how much in cosine the smaller shape's face must be better aligned to become the reference.
const REFERENCE_LEAD: f64 = 1e-4;
/// The sine below which two edges count as parallel.
const PARALLEL: f64 = 0.05;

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
        if facing > S::from_f64(NEARLY_FACING) {
            let is_same = (face_normal - normal).abs().max_component() <= S::EPSILON * S::from_int(64);
            if is_same || pair.gap(face_normal) >= closest.distance - limits.slack {
                normal = face_normal;
                if !is_same && other.is_curved() {
                    self.fill(pair, incident, normal, None);
                }
            }
        }
        self.points.clear();
        let mut deepest = S::MAX;
        if facing > S::from_f64(STEEPEST) {
            deepest = self.on_face(reference, normal, [pair.a.radius, pair.b.radius], limits);
        }
        if deepest > closest.distance + limits.slack {
            if let (Some(of_a), Some(of_b)) = (self.patches[0].top_edge(normal), self.patches[1].top_edge(-normal)) {
                let radii = [pair.a.radius, pair.b.radius];
                deepest = along_edges([of_a, of_b], radii, normal, closest.distance, limits, &mut self.points);
            }
            if deepest > closest.distance + limits.slack {
                self.points.push(ManifoldPoint { point: closest.on_a, separation: closest.distance, feature: CLOSEST });
            }
        }
        if self.points.is_empty() {
            self.points.push(ManifoldPoint { point: closest.on_a, separation: closest.distance, feature: CLOSEST });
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
        let mut deepest = S::MAX;
        let mut add = |face: &Patch<S>, side: Side, corners: &[Corner<S>]| {
            let (origin, inverse) = (face.corners[0].point, S::ONE / face.normal.dot(normal));
            for corner in corners {
                let beyond = face.normal.dot(corner.point - origin) * inverse;
                let (gap, back) = if side == Side::A { (beyond, beyond) } else { (-beyond, S::ZERO) };
                let separation = gap - (radii[0] + radii[1]);
                deepest = deepest.smaller(separation);
                if separation <= limits.margin {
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
pub(crate) fn cut<S: Scalar>(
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
    out.extend(corners.iter().filter(|corner| length(flat(corner.point)) <= radius + slack));
    let edges = if corners.len() > 2 { corners.len() } else { corners.len() - 1 };
    for (index, from) in corners.iter().enumerate().take(edges) {
        let (to, start) = (&corners[(index + 1) % corners.len()], flat(from.point));
        let Some((along, span)) = direction_and_length(flat(to.point) - start) else { continue };
        let middle = -start.dot(along);
        let (miss, factor) = (length(start + along * middle), conditioner(radius));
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
pub(crate) fn along_edges<S: Scalar>(
    [of_a, of_b]: [[Corner<S>; 2]; 2],
    radii: [S; 2],
    normal: Vec3<S>,
    distance: S,
    limits: Limits<S>,
    points: &mut Vec<ManifoldPoint<S>>,
) -> S {
    let (origin, run) = (of_a[0].point, of_b[1].point - of_b[0].point);
    let Some((along, span)) = direction_and_length(of_a[1].point - origin) else { return S::MAX };
    let (first, last) = (along.dot(of_b[0].point - origin), along.dot(of_b[1].point - origin));
    let (low, high) = (first.smaller(last).larger(S::ZERO), first.larger(last).smaller(span));
    let stray = normal.cross(along).dot(run).abs() + along.dot(normal).abs() * (last - first).abs();
    if high - low <= limits.slack || stray > S::from_f64(PARALLEL) * (last - first).abs() {
        return S::MAX;
    }
    let mut deepest = S::MAX;
    for (end, at) in [(0, low), (1, high)] {
        let on_a = origin + along * at;
        let on_b = of_b[0].point + run * share((at - first).abs(), (last - first).abs());
        // Edges that are askew drift apart sideways, which on round shapes opens the gap.
        let offset = on_b - on_a;
        let gap = if radii[0] + radii[1] > S::ZERO && offset.dot(normal) > S::ZERO {
            length(offset)
        } else {
            offset.dot(normal)
        };
        let separation = (gap - (radii[0] + radii[1])).larger(distance);
        deepest = deepest.smaller(separation);
        if separation <= limits.margin {
            let feature = feature::crossing(of_a[0].edge, of_b[0].edge.wrapping_add(end));
            points.push(ManifoldPoint { point: on_a + normal * radii[0], separation, feature });
        }
    }
    deepest
}
