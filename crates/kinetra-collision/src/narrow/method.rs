//! The choice of algorithm for a pair of convex shapes.

use kinetra_math::{Scalar, Vec3};
use kinetra_record::variants;

use super::convex::Pair;
use super::epa::Polytope;
use super::gjk::{self, Closest, Proximity, Seed};
use super::simplex::Simplex;
use super::{mpr, sat};
use crate::numeric::{rounding, signed};

/// How deep an overlap may be, in slacks, for the last normal to be followed rather than all searched.
pub(crate) const SHALLOW: i32 = 64;
/// The cosine of the most that a normal may turn while it is followed.
const STEADY: f64 = 0.99;

/// How the normal and depth of two overlapping convex shapes are found.
///
/// Under every method, shapes that are apart are measured exactly, and a plane has its closed form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvexMethod {
    /// The fastest for each pair: closed forms among spheres, capsules and boxes, SAT between boxes, else GJK with EPA.
    #[default]
    Auto,
    /// GJK with the expanding polytope algorithm: the least depth, for any shapes.
    GjkEpa,
    /// The separating axis test: the least depth, for boxes and hulls. Other shapes use GJK with EPA.
    Sat,
    /// Minkowski portal refinement: a depth that parts the shapes, but may not be the least.
    Mpr,
}

variants!(ConvexMethod { Auto, GjkEpa, Sat, Mpr });

/// The buffers of the methods.
#[derive(Debug, Default)]
pub(crate) struct Searcher<S> {
    polytope: Polytope<S>,
    edges: Vec<sat::Edge<S>>,
}

impl<S: Scalar> Searcher<S> {
    /// The nearest or deepest points; or, if they are more than `limit` (m) apart, a lower bound on that.
    #[inline]
    pub fn closest(
        &mut self,
        pair: &Pair<'_, S>,
        limit: S,
        method: ConvexMethod,
        seed: &mut Seed<S>,
    ) -> Result<Closest<S>, S> {
        if method == ConvexMethod::Auto
            && let Some(closest) = same_face(pair, limit, seed)
        {
            return Ok(closest);
        }
        if seed.axis != Vec3::ZERO {
            let gap = pair.gap(seed.axis);
            if gap > limit {
                *seed = Seed::along(seed.axis);
                return Err(gap);
            }
            if method == ConvexMethod::Auto
                && let Some(closest) = follow(pair, gap, seed)
            {
                return if closest.distance > limit { Err(closest.distance) } else { Ok(closest) };
            }
        }
        self.search(pair, limit, method, seed)
    }

    fn search(
        &mut self,
        pair: &Pair<'_, S>,
        limit: S,
        method: ConvexMethod,
        seed: &mut Seed<S>,
    ) -> Result<Closest<S>, S> {
        let axis = match method {
            ConvexMethod::Sat => sat::best_axis(pair, limit, &mut self.edges),
            ConvexMethod::Mpr => mpr::overlap_normal(pair).map(|normal| (normal, S::ZERO)),
            ConvexMethod::Auto | ConvexMethod::GjkEpa => None,
        };
        if let Some((axis, gap)) = axis {
            *seed = Seed::along(axis);
            if gap > limit {
                return Err(gap);
            } else if gap <= S::ZERO {
                return Ok(gjk::along(pair, axis));
            }
        }
        let mut simplex = Simplex::default();
        let closest = match gjk::search(pair, limit, seed, &mut simplex) {
            Proximity::Beyond { bound } => return Err(bound),
            Proximity::Apart(closest) if closest.distance - pair.gap(closest.normal) <= pair.slack() => closest,
            Proximity::Apart(rough) => {
                let closest = gjk::settled(pair, rough.normal);
                *seed = Seed::along(closest.normal);
                closest
            }
            Proximity::Overlapping => self.polytope.deepest(pair, &simplex, seed),
        };
        if closest.distance > limit { Err(pair.gap(closest.normal)) } else { Ok(closest) }
    }
}

/// The contact, if the origin is still over the last triangle of the Minkowski difference, on either side of it, and
/// that is still on the surface.
#[inline(always)]
fn same_face<S: Scalar>(pair: &Pair<'_, S>, limit: S, seed: &mut Seed<S>) -> Option<Closest<S>> {
    let simplex = seed.is_triangle().then(|| seed.simplex(pair))??;
    let alignment = simplex.normal.dot(seed.axis);
    let (normal, gap) = (simplex.normal * signed(S::ONE, alignment), signed(simplex.distance, alignment));
    if simplex.count < 3 || alignment.abs() < S::from_f64(STEADY) || gap < -pair.slack() * S::from_int(SHALLOW) {
        return None;
    }
    let distance = gap - (pair.a.radius + pair.b.radius);
    (distance <= limit && pair.gap(normal) >= distance - rounding(pair.scale())).then(|| {
        seed.axis = normal;
        Closest::of_cores(pair, normal, gap, simplex.witness())
    })
}

/// A lasting, shallow contact of polyhedra without EPA: `b` is lifted clear along the last normal, where the shapes
/// had `gap` (m) between them, and GJK finds the face of the difference that lies below.
#[inline]
fn follow<S: Scalar>(pair: &Pair<'_, S>, gap: S, seed: &mut Seed<S>) -> Option<Closest<S>> {
    let slack = pair.slack();
    if gap > S::ZERO || gap < -slack * S::from_int(SHALLOW) || !(pair.a.is_polyhedron() && pair.b.is_polyhedron()) {
        return None;
    }
    let (lift, mut simplex, mut next) = (seed.axis * (slack - gap), Simplex::default(), *seed);
    let lifted = Pair { translation: pair.translation + lift, ..*pair };
    let Proximity::Apart(closest) = gjk::search(&lifted, S::MAX, &mut next, &mut simplex) else { return None };
    let distance = closest.distance - lift.dot(closest.normal);
    // The witness must not have slid by the lift, and a gap that has opened is not for this to measure.
    let slide = lift.cross(closest.normal).abs().max_component();
    (simplex.count == 3 && closest.normal.dot(seed.axis) > S::from_f64(STEADY) && slide <= slack).then(|| {
        *seed = next;
        Closest { distance, ..closest }
    })
}
