//! The entry to the narrow phase, which picks the routine for each pair of shapes.

use std::ops::ControlFlow;

use kinetra_math::{Pose, Scalar};
use kinetra_record::stored_as;

use super::clip::{Clipper, Limits};
use super::convex::{Convex, Core, Pair};
use super::feature::CLOSEST;
use super::gjk::{Closest, Seed};
use super::manifold::{Manifold, ManifoldPoint};
use super::method::{ConvexMethod, Searcher};
use super::seam::is_seam;
use super::surface::Surface;
use super::terrain::{self, Groups, MOST_COMPARED};
use super::{cuboids, plane, rounded};
use crate::shape::{Compound, Kind, inner_ball};
use crate::{Aabb, Shape};

/// What a pair of convex shapes remembers between calls: its last axis and simplex. The default is a cold start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PairCache<S>(Seed<S>);

stored_as!(PairCache<S>: Seed<S>, into |it| it.0, from |seed| Ok(Self(seed)));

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

/// How far the routine for one kind of pair got.
pub(crate) enum Verdict<S> {
    /// Any manifold is appended, and this is a lower bound on the distance (m).
    Done(S),
    /// These points are nearest, and there may be more around them.
    Near(Closest<S>),
    /// It is left to the general search.
    Undecided,
}

impl<S: Scalar> Verdict<S> {
    /// From the nearest points, which make the whole manifold if they are `alone`.
    #[inline(always)]
    pub fn of(closest: Closest<S>, alone: bool, margin: S, out: &mut Vec<Manifold<S>>) -> Self {
        if closest.distance <= margin {
            if !alone {
                return Self::Near(closest);
            }
            out.push(single(&closest));
        }
        Self::Done(closest.distance)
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
    let (Request { margin, method }, center) = (request, a_from_b.translation);
    let is_auto = method == ConvexMethod::Auto;
    let verdict = match (&a.0, &b.0) {
        (&Kind::Sphere { radius }, &Kind::Sphere { radius: other }) if is_auto => {
            Verdict::of(rounded::segment_point(S::ZERO, [radius, other], center), true, margin, out)
        }
        (&Kind::Capsule { radius, half_height }, &Kind::Sphere { radius: other }) if is_auto => {
            Verdict::of(rounded::segment_point(half_height, [radius, other], center), true, margin, out)
        }
        (&Kind::Cuboid { half_extents }, &Kind::Sphere { radius }) if is_auto => {
            Verdict::of(rounded::cuboid_point(half_extents, radius, center), true, margin, out)
        }
        (&Kind::Capsule { radius, half_height }, &Kind::Capsule { radius: other, half_height: second }) if is_auto => {
            rounded::capsules([radius, other], [half_height, second], a_from_b, margin, out)
        }
        (&Kind::Cuboid { half_extents }, &Kind::Capsule { radius, half_height }) if is_auto => {
            rounded::cuboid_capsule(half_extents, radius, half_height, a_from_b, margin, out)
        }
        (&Kind::Cuboid { half_extents }, &Kind::Cuboid { half_extents: other })
            if is_auto || method == ConvexMethod::Sat =>
        {
            cuboids::collide([half_extents, other], a_from_b, margin, seed, out)
        }
        (Kind::Hull(first), Kind::Hull(second)) if seed.is_only_an_axis() => {
            let (axis, in_b) = (seed.axis, a_from_b.rotation.inverse() * seed.axis);
            let gap = center.dot(axis) - first.reach(axis) - second.reach(-in_b);
            if gap > margin { Verdict::Done(gap) } else { Verdict::Undecided }
        }
        _ => Verdict::Undecided,
    };
    match verdict {
        Verdict::Done(bound) => bound,
        Verdict::Near(closest) => in_general([a, b], a_from_b, request, Some(&closest), seed, scratch, out),
        Verdict::Undecided => in_general([a, b], a_from_b, request, None, seed, scratch, out),
    }
}

/// Any pair in order. `closest` spares a convex pair its search.
#[inline(never)]
fn in_general<S: Scalar>(
    [a, b]: [&Shape<S>; 2],
    a_from_b: &Pose<S>,
    request: Request<S>,
    closest: Option<&Closest<S>>,
    seed: &mut Seed<S>,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    let Request { margin, method } = request;
    let pair = match (Convex::of(a), Convex::of(b), &a.0) {
        (Some(a), Some(b), _) => Pair::new(a, b, a_from_b),
        (_, _, Kind::Compound(compound)) => return children(compound, b, a_from_b, request, scratch, out),
        (_, None, _) => return S::MAX,
        (_, Some(convex), kind) => {
            let surface = match kind {
                Kind::Mesh(mesh) => Surface::Mesh(mesh),
                Kind::HeightField(field) => Surface::HeightField(field),
                _ => return plane::collide(&convex, a_from_b, margin, &mut scratch.clipper, out),
            };
            return terrain::collide(surface, convex, a_from_b, b.aabb(*a_from_b), request, scratch, out);
        }
    };
    let (closest, tops) = match closest {
        Some(&closest) => (closest, None),
        None => match scratch.searcher.closest(&pair, margin, method, seed) {
            Ok(closest) => (closest, seed.tops()),
            Err(bound) => return bound,
        },
    };
    if matches!(pair.b.core, Core::Point) {
        out.push(single(&closest));
    } else {
        let limits = Limits { margin, slack: pair.slack() };
        let normal = scratch.clipper.around(&pair, &closest, tops, limits);
        out.extend(Manifold::of(normal, &scratch.clipper.points, limits.slack));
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

/// Each child that is near `b`, against `b`, without bumps where children are flush.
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
    let start = out.len();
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
    for index in (start..out.len()).rev() {
        let (a_from_child, child) = &compound.children[out[index].parts[0] as usize];
        let inside = *a_from_child * inner_ball(child).0;
        if out[start..].iter().take(MOST_COMPARED).any(|floor| is_seam(b, a_from_b, floor, &out[index], inside)) {
            out.remove(index);
        }
    }
    bound
}
