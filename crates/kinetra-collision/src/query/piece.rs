//! The convex pieces of shapes, and the signed distance between two of them.
//!
//! That distance is a convex function of the translation between the pieces, inside as well as outside. The casts
//! rely on it.

use kinetra_math::{Pose, Scalar, Vec3};

use super::height;
use crate::narrow::Scratch;
use crate::narrow::convex::{Convex, Core, Pair};
use crate::narrow::gjk::{self, Closest, Proximity, Seed};
use crate::narrow::{ConvexMethod, rounded};
use crate::numeric::{REACH, rounding};
use crate::shape::{Kind, inner_ball};
use crate::{Aabb, Shape};

/// One part of a shape.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a, S> {
    /// `None` for a plane.
    pub convex: Option<Convex<'a, S>>,
    /// The piece as a shape of its own, unless it is a triangle.
    shape: Option<&'a Shape<S>>,
    /// Where a compound's child is. Any other piece is in its shape's frame.
    shape_from_piece: Option<&'a Pose<S>>,
}

impl<'a, S: Scalar> Piece<'a, S> {
    #[inline(always)]
    pub fn of(shape: &'a Shape<S>, part: u32) -> Self {
        let whole = |shape, shape_from_piece| Self { convex: Convex::of(shape), shape: Some(shape), shape_from_piece };
        let triangle = |convex| Self { convex: Some(convex), shape: None, shape_from_piece: None };
        match &shape.0 {
            Kind::Mesh(mesh) => triangle(Convex::triangle(mesh.corners(part))),
            Kind::HeightField(field) => triangle(Convex::prism(field.corners(part), field.thickness())),
            Kind::Compound(compound) => {
                let (pose, child) = &compound.children[part as usize];
                whole(child, Some(pose))
            }
            _ => whole(shape, None),
        }
    }

    /// The piece's pose in a frame, from its shape's.
    #[inline(always)]
    pub fn pose(&self, frame_from_shape: Pose<S>) -> Pose<S> {
        self.shape_from_piece.map_or(frame_from_shape, |&local| frame_from_shape * local)
    }

    /// Takes a pose from the shape's frame to the piece's.
    #[inline(always)]
    pub fn local_pose(&self, shape_from_other: Pose<S>) -> Pose<S> {
        self.shape_from_piece.map_or(shape_from_other, |local| local.inverse_mul(shape_from_other))
    }

    /// Takes a vector from the shape's axes to the piece's.
    #[inline(always)]
    pub fn local_vector(&self, vector: Vec3<S>) -> Vec3<S> {
        self.shape_from_piece.map_or(vector, |local| local.rotation.inverse() * vector)
    }

    /// Takes nearest points from the piece's frame to the shape's.
    #[inline(always)]
    pub fn in_shape(&self, closest: Closest<S>) -> Closest<S> {
        self.shape_from_piece.map_or(closest, |&pose| in_parent(pose, closest))
    }

    /// The bounds in a frame in which the piece's shape is at `frame_from_shape`.
    pub fn bounds(&self, frame_from_shape: Pose<S>) -> Aabb<S> {
        match (self.shape, self.convex) {
            (Some(shape), _) => shape.aabb(self.pose(frame_from_shape)),
            (None, Some(Convex { core: Core::Triangle { corners, thickness }, .. })) => {
                let top = Aabb::of_points(corners.map(|corner| frame_from_shape * corner));
                let drop = frame_from_shape.rotation * (Vec3::Z * thickness);
                top.union(Aabb::new(top.min - drop, top.max - drop))
            }
            _ => Aabb::empty(),
        }
    }

    /// The radius of a ball inside (m). A height field's prism may be slender, so it counts as its triangle.
    pub fn inner_radius(&self) -> S {
        self.shape.map_or(S::ZERO, |shape| inner_ball(shape).1)
    }

    /// No point of the *core* is farther (m) from `center`, which is in the shape's frame.
    pub fn reach_from(&self, center: Vec3<S>) -> S {
        match (self.shape, self.convex) {
            (Some(shape), Some(convex)) => {
                let origin = self.shape_from_piece.map_or(Vec3::ZERO, |pose| pose.translation);
                (origin - center).length() + (shape.outer_radius() - convex.radius)
            }
            (None, Some(Convex { core: Core::Triangle { corners, thickness }, .. })) => {
                corners.iter().fold(S::ZERO, |most, &corner| most.larger((corner - center).length())) + thickness
            }
            _ => S::from_f64(REACH),
        }
    }
}

#[inline(always)]
pub(super) fn in_parent<S: Scalar>(parent_from_child: Pose<S>, closest: Closest<S>) -> Closest<S> {
    Closest { normal: parent_from_child.rotation * closest.normal, on_a: parent_from_child * closest.on_a, ..closest }
}

/// The same points, with the shapes' roles exchanged, in the same frame.
#[inline(always)]
pub(super) fn reversed<S: Scalar>(closest: Closest<S>) -> Closest<S> {
    Closest { normal: -closest.normal, on_a: closest.on_b(), ..closest }
}

/// The nearest or deepest points of a ball, in the frame of a shape that has no parts.
#[inline(always)]
pub(super) fn to_ball<S: Scalar>(shape: &Shape<S>, center: Vec3<S>, radius: S) -> Closest<S> {
    let (height, normal) = height::convex(shape, center);
    Closest { normal, distance: height - radius, on_a: center - normal * height }
}

/// The same for a ball at the origin, in its frame.
#[inline(always)]
pub(super) fn from_ball<S: Scalar>(radius: S, shape: &Shape<S>, pose: &Pose<S>) -> Closest<S> {
    let (height, outward) = height::convex(shape, pose.inverse_point(Vec3::ZERO));
    let normal = -(pose.rotation * outward);
    Closest { normal, distance: height - radius, on_a: normal * radius }
}

/// The nearest or deepest points. It may give up once the signed distance proves to be more than `limit` (m).
#[inline(always)]
pub(super) fn search<S: Scalar>(
    pair: &Pair<'_, S>,
    limit: S,
    seed: &mut Seed<S>,
    scratch: &mut Scratch<S>,
) -> Option<Closest<S>> {
    let closed_form = match (pair.a.core, pair.b.core) {
        (Core::Segment { half_height: a }, Core::Segment { half_height: b }) => rounded::segment_segment(pair, [a, b]),
        _ => None,
    };
    closed_form.or_else(|| scratch.searcher.closest(pair, limit, ConvexMethod::GjkEpa, seed).ok())
}

/// Two pieces, measured again and again as they move. Poses and results are in the pieces' own frames.
pub(super) struct Couple<'a, S> {
    a: &'a Piece<'a, S>,
    b: &'a Piece<'a, S>,
    seed: Seed<S>,
}

impl<'a, S: Scalar> Couple<'a, S> {
    #[inline(always)]
    pub fn new(a: &'a Piece<'a, S>, b: &'a Piece<'a, S>) -> Self {
        Self { a, b, seed: Seed::default() }
    }

    /// The rounding error of a distance (m).
    #[inline(always)]
    pub fn noise(&self, a_from_b: &Pose<S>) -> S {
        let size = |convex: &Option<Convex<'a, S>>| convex.map_or(S::ZERO, |convex| convex.scale() + convex.radius);
        rounding(size(&self.a.convex).larger(size(&self.b.convex) + a_from_b.translation.abs().max_component()))
    }

    /// The nearest points, or the deepest, unless the signed distance is more than `limit` (m).
    #[inline]
    pub fn closest(&mut self, a_from_b: &Pose<S>, limit: S, scratch: &mut Scratch<S>) -> Option<Closest<S>> {
        let closest = match (self.a.convex, self.b.convex, self.a.shape, self.b.shape) {
            (_, Some(Convex { core: Core::Point, radius }), Some(a), _) => to_ball(a, a_from_b.translation, radius),
            (Some(Convex { core: Core::Point, radius }), _, _, Some(b)) => from_ball(radius, b, a_from_b),
            (Some(a), Some(b), ..) => search(&Pair::new(a, b, a_from_b), limit, &mut self.seed, scratch)?,
            _ => self.closest_with_plane(a_from_b),
        };
        (closest.distance <= limit).then_some(closest)
    }

    /// Whether they share a point.
    pub fn overlaps(&mut self, a_from_b: &Pose<S>) -> bool {
        let (Some(a), Some(b)) = (self.a.convex, self.b.convex) else {
            return self.closest_with_plane(a_from_b).distance <= S::ZERO;
        };
        match gjk::distance(&Pair::new(a, b, a_from_b), S::ZERO, &mut self.seed) {
            Proximity::Beyond { .. } => false,
            Proximity::Apart(closest) => closest.distance <= S::ZERO,
            Proximity::Overlapping => true,
        }
    }

    /// The width of the gap along a unit `normal`, which the signed distance is never below. If `a` is a plane, the
    /// normal must be its own.
    #[inline]
    pub fn gap_along(&self, a_from_b: &Pose<S>, normal: Vec3<S>) -> S {
        match (self.a.convex, self.b.convex) {
            (Some(a), Some(b)) => Pair::new(a, b, a_from_b).lowest(normal).point.dot(normal) - (a.radius + b.radius),
            _ => self.closest_with_plane(a_from_b).distance,
        }
    }

    fn closest_with_plane(&self, a_from_b: &Pose<S>) -> Closest<S> {
        let above_plane = |convex: Convex<'a, S>, pose: Pose<S>| {
            let lowest = pose * convex.support(pose.rotation.inverse() * -Vec3::Z).0;
            Closest {
                normal: Vec3::Z,
                distance: lowest.z - convex.radius,
                on_a: Vec3::new(lowest.x, lowest.y, S::ZERO),
            }
        };
        match (self.a.convex, self.b.convex) {
            (_, Some(b)) => above_plane(b, *a_from_b),
            (Some(a), None) => reversed(in_parent(*a_from_b, above_plane(a, a_from_b.inverse()))),
            (None, None) => {
                let facing = (a_from_b.rotation * Vec3::Z + Vec3::Z).abs().max_component() <= rounding(S::ONE);
                let distance = if facing { a_from_b.translation.z } else { S::from_f64(-REACH) };
                Closest { normal: Vec3::Z, distance, on_a: Vec3::ZERO }
            }
        }
    }
}
