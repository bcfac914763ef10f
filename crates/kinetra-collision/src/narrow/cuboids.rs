//! Two boxes, by the separating axis test.

use kinetra_math::{Mat3, Pose, Scalar, Vec3};

use super::clip::{FACING, Limits};
use super::collide::Verdict;
use super::convex::slack;
use super::cuboid_face::{self, Reference};
use super::feature::Side;
use super::gjk::{Closest, Seed};
use super::manifold::Manifold;
use super::patch::largest_axis;
use super::rounded::nearest_on_segments;
use crate::numeric::{signed, unit};

/// The squared sine below which two edges give no axis of their own.
const PARALLEL: f64 = 1e-6;

/// Two boxes, in the frame of `a`.
struct Cuboids<S> {
    half_a: Vec3<S>,
    half_b: Vec3<S>,
    rotation: Mat3<S>,
    offset: Vec3<S>,
}

/// A face of `a` is preferred to one of `b`, and that to two edges, by the slack.
///
/// It is undecided where corners or parallel edges are nearest, since no axis measures that.
pub(crate) fn collide<S: Scalar>(
    [half_a, half_b]: [Vec3<S>; 2],
    a_from_b: &Pose<S>,
    margin: S,
    seed: &mut Seed<S>,
    out: &mut Vec<Manifold<S>>,
) -> Verdict<S> {
    let (rotation, offset) = (a_from_b.rotation.to_matrix(), a_from_b.translation);
    let (reach, offset_in_b) = (rotation.abs(), rotation.transpose_mul(offset));
    let gaps_a = offset.abs() - half_a - reach * half_b;
    let gaps_b = offset_in_b.abs() - half_b - reach.transpose_mul(half_a);
    let (gap_a, gap_b) = (gaps_a.max_component(), gaps_b.max_component());
    let (face_gap, pair) = (gap_a.larger(gap_b), Cuboids { half_a, half_b, rotation, offset });
    let known_gap = face_gap.larger(pair.gap(seed.axis));
    if known_gap > margin {
        return Verdict::Done(known_gap);
    }
    let scale = half_a.max(half_b + offset.abs()).max_component();
    let limits = Limits { margin, slack: slack(half_a.min(half_b).min_component(), scale) };
    if let Some(edges) = pair.better_edges(face_gap + limits.slack) {
        return pair.crossing(edges, limits, seed, out);
    }
    let (reference, sizes, turn, shift) = if gap_b > gap_a + limits.slack {
        let axis = largest_axis(gaps_b);
        (
            Reference { side: Side::B, half: half_b, axis, axes: rotation, origin: offset },
            half_a,
            rotation.transpose(),
            -offset_in_b,
        )
    } else {
        let axis = largest_axis(gaps_a);
        (
            Reference { side: Side::A, half: half_a, axis, axes: Mat3::IDENTITY, origin: Vec3::ZERO },
            half_b,
            rotation,
            offset,
        )
    };
    let deep_enough = (face_gap + limits.slack * S::TWO).smaller(margin);
    match cuboid_face::clip(&reference, sizes, &turn, shift, limits, deep_enough, out) {
        true => Verdict::Done(face_gap),
        false => Verdict::Undecided,
    }
}

impl<S: Scalar> Cuboids<S> {
    /// The gap along a unit vector from `a` to `b` (m); zero for a zero vector.
    #[inline(always)]
    fn gap(&self, axis: Vec3<S>) -> S {
        self.offset.dot(axis) - self.half_a.dot(axis.abs()) - self.half_b.dot(self.rotation.transpose_mul(axis).abs())
    }

    /// The directions of the edges of `a` and `b` whose cross product has the widest gap, if that is above `least`.
    #[inline(always)]
    fn better_edges(&self, least: S) -> Option<[Vec3<S>; 2]> {
        let Mat3 { x, y, z } = self.rotation.transpose();
        // Four wide, by edge of `b`, so that the loop vectorises. The last repeats the first.
        let turns = |v: Vec3<S>| [[v.x, v.y, v.z, v.x], [v.y, v.z, v.x, v.y], [v.z, v.x, v.y, v.z]];
        let (rows, sizes) = ([turns(x), turns(y), turns(z)], turns(self.half_b));
        let (offset, half_a) = (self.offset.to_array(), self.half_a.to_array());
        let mut gaps = [[S::ZERO; 4]; 3];
        for (edge, gaps) in gaps.iter_mut().enumerate() {
            let (u, v) = ((edge + 1) % 3, (edge + 2) % 3);
            for (k, result) in gaps.iter_mut().enumerate() {
                let (along_u, along_v) = (-rows[v][0][k], rows[u][0][k]);
                let of_b =
                    |turn: usize| (along_u * rows[u][turn][k] + along_v * rows[v][turn][k]).abs() * sizes[turn][k];
                let of_a = along_u.abs() * half_a[u] + along_v.abs() * half_a[v];
                let gap = (along_u * offset[u] + along_v * offset[v]).abs() - of_a - of_b(1) - of_b(2);
                let (square, parallel) = (along_u * along_u + along_v * along_v, S::from_f64(PARALLEL));
                *result = S::select(square > parallel, gap / square.larger(parallel).sqrt(), least);
            }
        }
        let of_edge_of_b = |k: usize| gaps[0][k].larger(gaps[1][k]).larger(gaps[2][k]);
        let widest = Vec3::new(of_edge_of_b(0), of_edge_of_b(1), of_edge_of_b(2));
        (widest.max_component() > least).then(|| {
            let of_b = largest_axis(widest);
            let of_a = largest_axis(Vec3::new(gaps[0][of_b], gaps[1][of_b], gaps[2][of_b]));
            [[Vec3::X, Vec3::Y, Vec3::Z][of_a], [self.rotation.x, self.rotation.y, self.rotation.z][of_b]]
        })
    }

    /// Where the outermost edges with these directions cross, if they do.
    #[inline(always)]
    fn crossing(
        &self,
        edges: [Vec3<S>; 2],
        limits: Limits<S>,
        seed: &mut Seed<S>,
        out: &mut Vec<Manifold<S>>,
    ) -> Verdict<S> {
        let across = edges[0].cross(edges[1]);
        let Some(axis) = unit(across) else { return Verdict::Undecided };
        let normal = axis * signed(S::ONE, axis.dot(self.offset));
        let (distance, in_b) = (self.gap(normal), self.rotation.transpose_mul(normal));
        *seed = Seed::along(normal);
        if distance > limits.margin {
            return Verdict::Done(distance);
        }
        let corner =
            |half: Vec3<S>, to: Vec3<S>| Vec3::new(signed(half.x, to.x), signed(half.y, to.y), signed(half.z, to.z));
        let (corner_a, corner_b) = (corner(self.half_a, normal), self.rotation * corner(self.half_b, -in_b));
        let (end_a, end_b) = (corner_a.dot(edges[0]), corner_b.dot(edges[1]));
        let middle_a = corner_a - edges[0] * end_a;
        let between = self.offset + corner_b - edges[1] * end_b - middle_a;
        let [on_a, on_b] = nearest_on_segments(between, edges, [end_a.abs(), end_b.abs()]);
        let miss = between + edges[1] * on_b - edges[0] * on_a - normal * distance;
        if miss.abs().max_component() > limits.slack {
            return Verdict::Undecided;
        }
        let closest = Closest { normal, distance, on_a: middle_a + edges[0] * on_a };
        let alignment = normal.abs().max(in_b.abs()).max_component().larger(edges[0].dot(edges[1]).abs());
        Verdict::of(closest, alignment <= S::from_f64(FACING), limits.margin, out)
    }
}
