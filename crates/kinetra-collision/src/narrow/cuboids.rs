//! Two boxes, by the separating axis test.

use kinetra_math::{Mat3, Scalar, Vec3};

use super::clip::{Clipper, Limits, cut};
use super::convex::Pair;
use super::feature::{self, Side};
use super::gjk::{Closest, Seed};
use super::manifold::ManifoldPoint;
use super::patch::largest_axis;
use super::rounded::nearest_on_segments;
use crate::numeric::unit;

/// The squared sine below which two edges give no axis of their own.
const PARALLEL: f64 = 1e-6;

/// What the fifteen axes show.
pub(crate) enum Verdict<S> {
    /// A gap this wide (m), which is more than the margin.
    Beyond(S),
    /// A face touches, with this normal and gap. The clipper holds the points.
    Face(Vec3<S>, S),
    /// Two edges cross.
    Edges(Closest<S>),
    /// Corners or parallel edges are nearest, and no axis measures that.
    Undecided,
}

/// A face of `a` is preferred to one of `b`, and that to two edges, by the slack.
#[inline]
pub(crate) fn test<S: Scalar>(
    pair: &Pair<'_, S>,
    [half_a, half_b]: [Vec3<S>; 2],
    limits: Limits<S>,
    seed: &mut Seed<S>,
    clipper: &mut Clipper<S>,
) -> Verdict<S> {
    let (rotation, offset) = (pair.rotation, pair.translation);
    let (reach, offset_in_b) = (rotation.abs(), rotation.transpose_mul(offset));
    let gaps_a = offset.abs() - half_a - reach * half_b;
    let gaps_b = offset_in_b.abs() - half_b - reach.transpose_mul(half_a);
    let (gap_a, gap_b) = (gaps_a.max_component(), gaps_b.max_component());
    let face_gap = gap_a.larger(gap_b);
    if face_gap > limits.margin {
        return Verdict::Beyond(face_gap);
    }
    let gap_along =
        |axis: Vec3<S>| offset.dot(axis) - half_a.dot(axis.abs()) - half_b.dot(rotation.transpose_mul(axis).abs());
    if seed.axis != Vec3::ZERO && gap_along(seed.axis) > limits.margin {
        return Verdict::Beyond(gap_along(seed.axis));
    }
    if let Some(edges) = better_edges(pair, [half_a, half_b], face_gap + limits.slack)
        && let Some(axis) = unit(edges[0].cross(edges[1]))
    {
        let normal = if axis.dot(offset) < S::ZERO { -axis } else { axis };
        let gap = gap_along(normal);
        *seed = Seed::along(normal);
        return if gap > limits.margin {
            Verdict::Beyond(gap)
        } else {
            crossing(pair, [half_a, half_b], edges, normal, gap, limits)
        };
    }
    clipper.points.clear();
    let (normal, deepest) = if gap_b > gap_a + limits.slack {
        let face = Face { side: Side::B, half: half_b, axis: largest_axis(gaps_b) };
        let (outward, deepest) = face.clip(pair, rotation.transpose(), -offset_in_b, limits, clipper);
        for point in &mut clipper.points {
            point.point = pair.place(point.point + outward * point.separation);
        }
        (-(rotation * outward), deepest)
    } else {
        Face { side: Side::A, half: half_a, axis: largest_axis(gaps_a) }.clip(pair, rotation, offset, limits, clipper)
    };
    if deepest > face_gap + limits.slack * S::TWO {
        return Verdict::Undecided;
    }
    seed.axis = Vec3::ZERO;
    Verdict::Face(normal, face_gap)
}

/// The directions of the edges of `a` and `b` whose cross product has the widest gap, if that is above `least`.
#[inline(always)]
fn better_edges<S: Scalar>(pair: &Pair<'_, S>, [half_a, half_b]: [Vec3<S>; 2], least: S) -> Option<[Vec3<S>; 2]> {
    let Mat3 { x, y, z } = pair.rotation.transpose();
    // Four wide, by edge of `b`, so that the loop vectorises. The last repeats the first.
    let turns = |v: Vec3<S>| [[v.x, v.y, v.z, v.x], [v.y, v.z, v.x, v.y], [v.z, v.x, v.y, v.z]];
    let (rows, sizes) = ([turns(x), turns(y), turns(z)], turns(half_b));
    let (offset, half_a) = (pair.translation.to_array(), half_a.to_array());
    let (mut gaps, mut widest) = ([[S::ZERO; 4]; 3], [least; 4]);
    for (edge, (u, v)) in [(1, 2), (2, 0), (0, 1)].into_iter().enumerate() {
        for k in 0..4 {
            let (along_u, along_v) = (-rows[v][0][k], rows[u][0][k]);
            let of_b = |turn: usize| (along_u * rows[u][turn][k] + along_v * rows[v][turn][k]).abs() * sizes[turn][k];
            let of_a = along_u.abs() * half_a[u] + along_v.abs() * half_a[v];
            let gap = (along_u * offset[u] + along_v * offset[v]).abs() - of_a - of_b(1) - of_b(2);
            let (square, parallel) = (along_u * along_u + along_v * along_v, S::from_f64(PARALLEL));
            gaps[edge][k] = S::select(square > parallel, gap / square.larger(parallel).sqrt(), least);
            widest[k] = widest[k].larger(gaps[edge][k]);
        }
    }
    let widest = widest[0].larger(widest[1]).larger(widest[2]);
    if widest <= least {
        return None;
    }
    let index = gaps.as_flattened().iter().position(|&gap| gap == widest)?;
    let Mat3 { x, y, z } = pair.rotation;
    Some([[Vec3::X, Vec3::Y, Vec3::Z][index / 4], [x, y, z, x][index % 4]])
}

/// Where the outermost edges along `normal` cross, if they do.
#[inline(always)]
fn crossing<S: Scalar>(
    pair: &Pair<'_, S>,
    [half_a, half_b]: [Vec3<S>; 2],
    edges: [Vec3<S>; 2],
    normal: Vec3<S>,
    distance: S,
    limits: Limits<S>,
) -> Verdict<S> {
    let (in_b, corners) = (pair.rotation.transpose_mul(edges[1]), pair.lowest(normal));
    let middle_a = corners.on_a - edges[0] * corners.on_a.dot(edges[0]);
    let corner_b = corners.point + corners.on_a;
    let offset = corner_b - edges[1] * (corner_b - pair.translation).dot(edges[1]) - middle_a;
    let [on_a, on_b] = nearest_on_segments(offset, edges, [half_a.dot(edges[0]), half_b.dot(in_b.abs())]);
    let miss = offset + edges[1] * on_b - edges[0] * on_a - normal * distance;
    match miss.abs().max_component() <= limits.slack {
        true => Verdict::Edges(Closest { normal, distance, on_a: middle_a + edges[0] * on_a }),
        false => Verdict::Undecided,
    }
}

/// The face that the other box is clipped against.
struct Face<S> {
    side: Side,
    half: Vec3<S>,
    axis: usize,
}

impl<S: Scalar> Face<S> {
    /// Leaves the points on this face, in its box's frame, where the other has `rotation` and `offset`. Returns the
    /// face's normal and the least separation.
    #[inline(always)]
    fn clip(
        &self,
        pair: &Pair<'_, S>,
        rotation: Mat3<S>,
        offset: Vec3<S>,
        limits: Limits<S>,
        clipper: &mut Clipper<S>,
    ) -> (Vec3<S>, S) {
        let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::X, Vec3::Y];
        let outward = if offset.dot(axes[self.axis]) < S::ZERO { -axes[self.axis] } else { axes[self.axis] };
        let (incident, side) = if self.side == Side::A { (&pair.b, Side::B) } else { (&pair.a, Side::A) };
        let Clipper { patches: [patch, _], points, .. } = clipper;
        patch.fill(incident, side, -rotation.transpose_mul(outward), None);
        patch.place(rotation, offset);
        let mut start = 0;
        let reach = patch.corners.iter().fold(Vec3::ZERO, |reach, corner| reach.max(corner.point.abs())) - self.half;
        for (turn, across) in [(1, axes[self.axis + 1]), (2, axes[self.axis + 2])] {
            if reach.dot(across) > limits.slack {
                let (size, number) =
                    (self.half.dot(across), feature::vertex(self.side, 8 + 4 * self.axis as u32 + turn));
                start =
                    cut(&mut patch.corners, start, feature::edge(number, 0), limits.slack, |at| at.dot(across) - size);
                start =
                    cut(&mut patch.corners, start, feature::edge(number, 1), limits.slack, |at| -at.dot(across) - size);
            }
        }
        let (height, mut deepest) = (self.half.dot(axes[self.axis]), S::MAX);
        for corner in &patch.corners[start..] {
            let separation = corner.point.dot(outward) - height;
            deepest = deepest.smaller(separation);
            if separation <= limits.margin {
                points.push(ManifoldPoint {
                    point: corner.point - outward * separation,
                    separation,
                    feature: corner.feature,
                });
            }
        }
        (outward, deepest)
    }
}
