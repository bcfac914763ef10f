//! The overlap of two boxes' faces, four edges at a time and almost without branches.
//!
//! Its corners are the ends of the incident face's edges once they are cut to the reference rectangle, and the
//! rectangle's own corners that lie inside the incident face.

use kinetra_math::{Mat3, Scalar, Vec3};

use super::clip::Limits;
use super::feature::{self, Side};
use super::manifold::{Manifold, ManifoldPoint};
use super::patch::largest_axis;
use crate::numeric::{conditioner, signed};

/// The signs of a rectangle's corners, anticlockwise, along its two axes.
const SIGNS: [[f64; 2]; 4] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];

/// The box whose face is clipped against.
pub(crate) struct Reference<S> {
    pub side: Side,
    pub half: Vec3<S>,
    /// The face is the one across this axis that is nearer to the other box.
    pub axis: usize,
    /// The box's axes and centre, in the frame of `a`.
    pub axes: Mat3<S>,
    pub origin: Vec3<S>,
}

/// Points as two coordinates in the reference face and a height above it.
struct Outline<S> {
    points: [ManifoldPoint<S>; 13],
    count: usize,
    margin: S,
    deepest: S,
}

impl<S: Scalar> Outline<S> {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, [x, y, height]: [S; 3], feature: u32) {
        self.points[self.count] = ManifoldPoint { point: Vec3::new(x, y, S::ZERO), separation: height, feature };
        self.count += usize::from(condition & (height <= self.margin));
        self.deepest = self.deepest.smaller(std::hint::select_unpredictable(condition, height, S::MAX));
    }
}

/// Appends the manifold with a box that has `half`, `rotation` and `offset` in the reference's frame, unless no
/// point of it has a separation of `deep_enough` (m) or less.
#[inline(always)]
pub(crate) fn clip<S: Scalar>(
    reference: &Reference<S>,
    half: Vec3<S>,
    rotation: &Mat3<S>,
    offset: Vec3<S>,
    limits: Limits<S>,
    deep_enough: S,
    out: &mut Vec<Manifold<S>>,
) -> bool {
    let order = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][reference.axis];
    let up = signed(S::ONE, offset.to_array()[reference.axis]);
    let local = |vector: Vec3<S>| {
        let components = vector.to_array();
        Vec3::new(components[order[0]], components[order[1]], components[order[2]] * up)
    };
    let (size, half) = (local(reference.half).abs(), half.to_array());
    let axes = [local(rotation.x), local(rotation.y), local(rotation.z)];
    let axis = largest_axis(Vec3::new(axes[0].z, axes[1].z, axes[2].z).abs());
    let (first, second, normal) = ([1, 2, 0][axis], [2, 0, 1][axis], axes[axis]);
    let center = local(offset) - normal * signed(half[axis], normal.z) - Vec3::Z * size.z;
    let (first, second) = (axes[first] * half[first], axes[second] * half[second]);

    let mut corners = [[S::ZERO; 4]; 3];
    for (k, [u, v]) in SIGNS.into_iter().enumerate() {
        let corner = center + first * S::from_f64(u) + second * S::from_f64(v);
        // A corner within the slack of a side goes onto it, so that flush faces keep their features.
        let flush = |at: S, size: S| S::select((at.abs() - size).abs() <= limits.slack, signed(size, at), at);
        [corners[0][k], corners[1][k], corners[2][k]] = [flush(corner.x, size.x), flush(corner.y, size.y), corner.z];
    }
    let incident_side = if reference.side == Side::A { Side::B } else { Side::A };
    let face_number = |axis: usize, sign: S| 8 + 8 * axis as u32 + 4 * u32::from(sign < S::ZERO);
    let incident_feature = |k: usize| feature::vertex(incident_side, face_number(axis, normal.z) + k as u32);

    let mut outline =
        Outline { points: [ManifoldPoint::default(); 13], count: 0, margin: limits.margin, deepest: S::MAX };
    let reach = first.abs() + second.abs() + center.abs() - size;
    if reach.x.larger(reach.y) <= limits.slack {
        (0..4).for_each(|k| outline.add_if(true, [corners[0][k], corners[1][k], corners[2][k]], incident_feature(k)));
    } else {
        let edges = corners.map(|[a, b, c, d]| [b - a, c - b, d - c, a - d]);
        let [enter, leave] = stretches(&corners, &edges, [size.x, size.y]);
        for k in 0..4 {
            let at = |share: S| [0, 1, 2].map(|axis| corners[axis][k] + edges[axis][k] * share);
            let (vertex, is_in) =
                (incident_feature(k), (enter[k] < S::ONE) & (enter[k] <= leave[k] + S::EPSILON * S::from_int(8)));
            let entry = std::hint::select_unpredictable(enter[k] > S::ZERO, feature::crossing(vertex, 0), vertex);
            outline.add_if(is_in, at(enter[k]), entry);
            outline.add_if(
                (enter[k] < leave[k]) & (leave[k] < S::ONE),
                at(leave[k]),
                feature::crossing(vertex, 1 << 8),
            );
        }
        // The incident face is anticlockwise from above if its normal is, in a frame that `up` may have mirrored.
        let winding = signed(up, normal.z) * conditioner(first.abs().max(second.abs()).max_component());
        let slope = normal * (-S::ONE / normal.z);
        for (k, [u, v]) in SIGNS.into_iter().enumerate() {
            let (x, y) = (size.x * S::from_f64(u), size.y * S::from_f64(v));
            let left = |edge: usize| {
                edges[0][edge] * winding * (y - corners[1][edge]) - edges[1][edge] * winding * (x - corners[0][edge])
            };
            let is_inside = left(0).smaller(left(1)).smaller(left(2).smaller(left(3))) > S::ZERO;
            let height = center.z + slope.x * (x - center.x) + slope.y * (y - center.y);
            outline.add_if(
                is_inside,
                [x, y, height],
                feature::vertex(reference.side, face_number(reference.axis, up) + k as u32),
            );
        }
    }

    let found = &outline.points[..outline.count];
    if outline.deepest > deep_enough {
        return false;
    }
    if outline.count > 4
        && let Some(best) = Manifold::reduced(Vec3::Z, found, limits.slack)
    {
        outline.points[..4].copy_from_slice(&best.points);
        outline.count = best.count.into();
    }
    let axes = [reference.axes.x, reference.axes.y, reference.axes.z];
    let (across, along, outward) = (axes[order[0]], axes[order[1]], axes[order[2]] * up);
    let (origin, of_b) = (reference.origin + outward * size.z, reference.side == Side::B);
    // The points belong on `a`, which is the incident box if the reference is `b`.
    let lift = if of_b { outward } else { Vec3::ZERO };
    let placed = |k: usize| {
        let ManifoldPoint { point, separation, feature } = outline.points[k];
        ManifoldPoint { point: origin + across * point.x + along * point.y + lift * separation, separation, feature }
    };
    let (normal, points) = (if of_b { -outward } else { outward }, [placed(0), placed(1), placed(2), placed(3)]);
    out.push(Manifold { normal, points, count: outline.count as u8, parts: [0; 2] });
    true
}

/// The shares of each edge at which it enters and leaves the rectangle (Liang and Barsky, *A New Concept and Method
/// for Line Clipping*, 1984). An edge that misses it leaves before it enters.
#[inline(always)]
fn stretches<S: Scalar>(corners: &[[S; 4]; 3], edges: &[[S; 4]; 3], sizes: [S; 2]) -> [[S; 4]; 2] {
    let (mut enter, mut leave) = ([S::ZERO; 4], [S::ONE; 4]);
    for (axis, size) in sizes.into_iter().enumerate() {
        for k in 0..4 {
            let (from, run) = (corners[axis][k], edges[axis][k]);
            let is_level = run.abs() <= S::TINY;
            let run = S::select(is_level, S::ONE, run);
            let (low, high) = ((-size - from) / run, (size - from) / run);
            let level_exit = S::select(from.abs() <= size, S::ONE, -S::ONE);
            enter[k] = enter[k].larger(S::select(is_level, S::ZERO, low.smaller(high)));
            leave[k] = leave[k].smaller(S::select(is_level, level_exit, low.larger(high)));
        }
    }
    [enter, leave]
}
