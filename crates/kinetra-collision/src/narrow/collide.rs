//! The entry to the narrow phase, which picks the routine for each pair of shapes.

use std::ops::ControlFlow;

use kinetra_math::{Pose, Scalar, Vec3};

use super::clip::{Clipper, Limits};
use super::convex::{Convex, Core, Pair};
use super::cuboids::{self, Verdict};
use super::feature::CLOSEST;
use super::gjk::{Closest, Seed};
use super::manifold::{Manifold, ManifoldPoint};
use super::method::{ConvexMethod, Searcher};
use super::surface::Surface;
use super::terrain::{self, Groups};
use super::{plane, rounded};
use crate::shape::{Compound, Kind};
use crate::{Aabb, Shape};

/// What a pair of convex shapes remembers between calls: its last axis and simplex. The default is a cold start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PairCache<S>(Seed<S>);

/// Buffers that [`collide`] reuses. They carry nothing from one call to the next.
#[derive(Debug, Default)]
pub struct Scratch<S> {
    pub(crate) searcher: Searcher<S>,
    pub(super) clipper: Clipper<S>,
    pub(super) groups: Groups<S>,
}

/// What the caller asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<S> {
    pub margin: S,
    pub method: ConvexMethod,
}

impl<S: Scalar> Request<S> {
    /// Where to look for the parts near `bounds`, and how far any other part is (m); `None` if `whole` is not near.
    ///
    /// It looks a little beyond the margin, so that the bound on the distance is of use.
    pub fn search_box(self, bounds: Aabb<S>, whole: Aabb<S>) -> Option<(Aabb<S>, S)> {
        let reach = self.margin + self.margin.smaller(bounds.half_extents().min_component());
        (bounds.gap(whole) <= reach).then(|| (bounds.expanded(reach), reach))
    }
}

/// Appends the manifolds whose points are within `margin` (m), and returns a lower bound on the distance between
/// the shapes (m), which is at most `margin` if any was appended.
///
/// Planes, meshes and height fields do not collide with each other: such a pair gives `S::MAX`.
#[inline]
#[expect(clippy::too_many_arguments, reason = "the pair, the request, and three kinds of storage")]
pub fn collide<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: &Pose<S>,
    margin: S,
    method: ConvexMethod,
    cache: &mut PairCache<S>,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    in_any_order([a, b], a_from_b, Request { margin, method }, &mut cache.0, scratch, out)
}

/// The shape of higher rank goes first, so each routine is written for one order.
#[inline(always)]
fn rank<S>(shape: &Shape<S>) -> u8 {
    match shape.0 {
        Kind::Sphere { .. } => 0,
        Kind::Capsule { .. } => 1,
        Kind::Cylinder { .. } | Kind::Cone { .. } | Kind::Cuboid { .. } | Kind::Ellipsoid { .. } | Kind::Hull(_) => 2,
        Kind::Plane | Kind::Mesh(_) | Kind::HeightField(_) => 3,
        Kind::Compound(_) => 4,
    }
}

#[inline]
fn in_any_order<S: Scalar>(
    [a, b]: [&Shape<S>; 2],
    a_from_b: &Pose<S>,
    request: Request<S>,
    seed: &mut Seed<S>,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    if rank(a) >= rank(b) {
        return in_order([a, b], a_from_b, request, seed, scratch, out);
    }
    let first = out.len();
    let bound = in_order([b, a], &a_from_b.inverse(), request, seed, scratch, out);
    out[first..].iter_mut().for_each(|manifold| manifold.swap(a_from_b));
    bound
}

fn in_order<S: Scalar>(
    [a, b]: [&Shape<S>; 2],
    a_from_b: &Pose<S>,
    request: Request<S>,
    seed: &mut Seed<S>,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    let (center, is_auto) = (a_from_b.translation, request.method == ConvexMethod::Auto);
    let closest = match (&a.0, &b.0) {
        (&Kind::Sphere { radius }, &Kind::Sphere { radius: other }) if is_auto => {
            rounded::segment_point(S::ZERO, [radius, other], center)
        }
        (&Kind::Capsule { radius, half_height }, &Kind::Sphere { radius: other }) if is_auto => {
            rounded::segment_point(half_height, [radius, other], center)
        }
        (&Kind::Cuboid { half_extents }, &Kind::Sphere { radius }) if is_auto => {
            rounded::cuboid_point(half_extents, radius, center)
        }
        (Kind::Compound(compound), _) => return children(compound, b, a_from_b, request, scratch, out),
        _ => {
            let Some(convex) = Convex::of(b) else { return S::MAX };
            let surface = match (Convex::of(a), &a.0) {
                (Some(first), _) => {
                    return convex_pair(&Pair::new(first, convex, a_from_b), request, seed, scratch, out);
                }
                (_, Kind::Mesh(mesh)) => Surface::Mesh(mesh),
                (_, Kind::HeightField(field)) => Surface::HeightField(field),
                _ => return plane::collide(&convex, a_from_b, request.margin, &mut scratch.clipper, out),
            };
            return terrain::collide(surface, convex, a_from_b, b.aabb(*a_from_b), request, scratch, out);
        }
    };
    if closest.distance <= request.margin {
        out.push(single(&closest));
    }
    closest.distance
}

#[inline(always)]
fn single<S: Scalar>(closest: &Closest<S>) -> Manifold<S> {
    Manifold::single(
        closest.normal,
        ManifoldPoint { point: closest.on_a, separation: closest.distance, feature: CLOSEST },
    )
}

#[inline(always)]
fn convex_pair<S: Scalar>(
    pair: &Pair<'_, S>,
    Request { margin, method }: Request<S>,
    seed: &mut Seed<S>,
    Scratch { searcher, clipper, .. }: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    let limits = || Limits { margin, slack: pair.slack() };
    let closed_form = match (method, pair.a.core, pair.b.core) {
        (ConvexMethod::Auto, Core::Segment { half_height }, Core::Segment { half_height: other }) => {
            rounded::segment_segment(pair, [half_height, other])
        }
        (ConvexMethod::Auto, Core::Cuboid { half_extents }, Core::Segment { half_height }) => {
            let gaps: Vec3<S> = pair.translation.abs() - pair.rotation.z.abs() * half_height - half_extents;
            if gaps.max_component() - pair.b.radius > margin {
                return gaps.max_component() - pair.b.radius;
            }
            rounded::cuboid_segment(pair, half_extents, half_height)
        }
        (
            ConvexMethod::Auto | ConvexMethod::Sat,
            Core::Cuboid { half_extents },
            Core::Cuboid { half_extents: other },
        ) => match cuboids::test(pair, [half_extents, other], limits(), seed, clipper) {
            Verdict::Beyond(gap) => return gap,
            Verdict::Face(normal, gap) => {
                out.extend(Manifold::of(normal, &clipper.points, limits().slack));
                return gap;
            }
            Verdict::Edges(closest) => Some(closest),
            Verdict::Undecided => None,
        },
        _ => None,
    };
    let (closest, tops) = match closed_form {
        Some(closest) if closest.distance > margin => return closest.distance,
        Some(closest) => (closest, None),
        None => match searcher.closest(pair, margin, method, seed) {
            Ok(closest) => (closest, seed.tops()),
            Err(bound) => return bound,
        },
    };
    if matches!(pair.b.core, Core::Point) {
        out.push(single(&closest));
    } else {
        let normal = clipper.around(pair, &closest, tops, limits());
        out.extend(Manifold::of(normal, &clipper.points, limits().slack));
    }
    closest.distance
}

/// Each child that is near `b`, against `b`.
fn children<S: Scalar>(
    compound: &Compound<S>,
    b: &Shape<S>,
    a_from_b: &Pose<S>,
    request: Request<S>,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    let bounds = b.aabb(*a_from_b);
    let Some((near, mut bound)) = request.search_box(bounds, compound.bounds) else {
        return bounds.gap(compound.bounds);
    };
    let _: ControlFlow<()> = compound.tree.visit(near, |part| {
        let ((a_from_child, child), first) = (&compound.children[part as usize], out.len());
        let child_from_b = a_from_child.inverse_mul(*a_from_b);
        bound = bound.smaller(in_any_order([child, b], &child_from_b, request, &mut Seed::default(), scratch, out));
        for manifold in &mut out[first..] {
            manifold.move_to_parent(a_from_child);
            manifold.parts[0] = part;
        }
        ControlFlow::Continue(())
    });
    bound
}
