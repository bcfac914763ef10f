//! The distance between two convex shapes.
//!
//! Gilbert, Johnson and Keerthi, *A Fast Procedure for Computing the Distance Between Complex Objects in
//! Three-Dimensional Space* (1988).

use kinetra_math::{Scalar, Vec3};
use kinetra_record::record;

use super::convex::{Pair, Vertex};
use super::simplex::Simplex;
use crate::numeric::{rounding, unit};

const MOST_ITERATIONS: u32 = 64;
/// How many steps may fail to come nearer. A step can turn the normal usefully by less than the distance shows.
const MOST_STALLS: u32 = 3;
const MOST_LIFTS: u32 = 8;

/// Where the last search on a pair ended. The default is a cold start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Seed<S> {
    /// A unit vector from `a` to `b` in the frame of `a`, or zero.
    pub axis: Vec3<S>,
    numbers: [[u16; 2]; 3],
    count: u8,
}

record!(Seed<S> { saved { axis, numbers, count } });

/// The nearest points of two shapes, or the deepest, in the frame of `a`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest<S> {
    /// A unit vector from `a` to `b`.
    pub normal: Vec3<S>,
    /// Between the surfaces (m); negative if they overlap.
    pub distance: S,
    /// On the surface of `a`.
    pub on_a: Vec3<S>,
}

/// What [`distance`] found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Proximity<S> {
    /// A gap of `bound` (m), more than the limit, lies between the surfaces along [`Seed::axis`].
    Beyond { bound: S },
    /// The cores are apart. The radii may still overlap.
    Apart(Closest<S>),
    /// The cores overlap, or touch to within rounding.
    Overlapping,
}

impl<S: Scalar> Closest<S> {
    /// On the surface of `b`.
    #[inline(always)]
    pub fn on_b(&self) -> Vec3<S> {
        self.on_a + self.normal * self.distance
    }

    /// From the same for the cores.
    #[inline(always)]
    pub fn of_cores(pair: &Pair<'_, S>, normal: Vec3<S>, distance: S, on_a: Vec3<S>) -> Self {
        Self { normal, distance: distance - (pair.a.radius + pair.b.radius), on_a: on_a + normal * pair.a.radius }
    }
}

impl<S: Scalar> Seed<S> {
    /// A start from a unit vector that points from `a` to `b`.
    #[inline(always)]
    pub fn along(axis: Vec3<S>) -> Self {
        Self { axis, ..Self::default() }
    }

    #[inline(always)]
    pub fn of(axis: Vec3<S>, vertices: &[Vertex<S>; 3], count: usize) -> Self {
        let [a, b, c] = vertices;
        let fits = |vertex: &Vertex<S>| (vertex.numbers[0] | vertex.numbers[1]) <= u32::from(u16::MAX);
        let narrow = |vertex: &Vertex<S>| [vertex.numbers[0] as u16, vertex.numbers[1] as u16];
        let count = if fits(a) & fits(b) & fits(c) { count as u8 } else { 0 };
        Self { axis, numbers: [narrow(a), narrow(b), narrow(c)], count }
    }

    /// Whether it has an axis and no simplex, as after a search that ended [`Proximity::Beyond`].
    #[inline(always)]
    pub fn is_only_an_axis(&self) -> bool {
        self.count == 0 && self.axis != Vec3::ZERO
    }

    /// Whether it has a whole triangle of the Minkowski difference.
    #[inline(always)]
    pub fn is_triangle(&self) -> bool {
        self.count == 3
    }

    /// A vertex of each shape that is outermost along the axis, just after a search that found the nearest points.
    #[inline(always)]
    pub fn tops(&self) -> Option<[u32; 2]> {
        (self.count > 0).then(|| [u32::from(self.numbers[0][0]), u32::from(self.numbers[0][1])])
    }

    /// The same vertices at the pair's present pose.
    #[inline(always)]
    pub fn simplex(&self, pair: &Pair<'_, S>) -> Option<Simplex<S>> {
        let vertex = |index: usize| {
            let numbers = [u32::from(self.numbers[index][0]), u32::from(self.numbers[index][1])];
            let on_a = pair.a.vertex(numbers[0])?;
            Some(Vertex { point: pair.place(pair.b.vertex(numbers[1])?) - on_a, on_a, numbers })
        };
        match self.count {
            0 => None,
            1 => Some(Simplex::point(&vertex(0)?)),
            2 => Some(Simplex::segment(&vertex(0)?, &vertex(1)?)),
            _ => Some(Simplex::triangle(&vertex(0)?, &vertex(1)?, &vertex(2)?)),
        }
    }
}

/// The nearest points, unless the surfaces prove to be more than `limit` (m) apart. `S::MAX` sets no limit.
#[inline]
pub(crate) fn distance<S: Scalar>(pair: &Pair<'_, S>, limit: S, seed: &mut Seed<S>) -> Proximity<S> {
    search(pair, limit, seed, &mut Simplex::default())
}

/// The gap along a unit `normal`, and the point where the cores would last touch if they were moved apart along it.
pub(crate) fn along<S: Scalar>(pair: &Pair<'_, S>, normal: Vec3<S>) -> Closest<S> {
    let lowest = pair.lowest(normal);
    let gap = lowest.point.dot(normal);
    let lift = normal * (rounding(pair.scale() + gap.abs()) * S::from_int(16) - gap);
    let (lifted, mut simplex) = (Pair { translation: pair.translation + lift, ..*pair }, Simplex::default());
    search(&lifted, S::MAX, &mut Seed::along(normal), &mut simplex);
    Closest::of_cores(pair, normal, gap, simplex.witness())
}

/// As [`along`], once the normal has been turned to the widest gap nearby. It finishes a search that rounding cut short.
///
/// With `b` lifted clear along one normal, the way to it is a better one.
#[cold]
pub(crate) fn settled<S: Scalar>(pair: &Pair<'_, S>, mut normal: Vec3<S>) -> Closest<S> {
    let mut gap = pair.lowest(normal).point.dot(normal);
    let clearance = pair.slack().larger(rounding(pair.scale()) * S::from_int(16));
    for _ in 0..MOST_LIFTS {
        let lifted = Pair { translation: pair.translation + normal * (clearance - gap).larger(S::ZERO), ..*pair };
        let Proximity::Apart(closest) = distance(&lifted, S::MAX, &mut Seed::along(normal)) else { break };
        let wider = pair.lowest(closest.normal).point.dot(closest.normal);
        if wider <= gap {
            break;
        }
        (normal, gap) = (closest.normal, wider);
    }
    along(pair, normal)
}

/// As [`distance`], and leaves the last simplex, which is at or around the origin if the cores overlap.
#[inline(always)]
pub(crate) fn search<S: Scalar>(
    pair: &Pair<'_, S>,
    limit: S,
    seed: &mut Seed<S>,
    simplex: &mut Simplex<S>,
) -> Proximity<S> {
    search_within(pair, limit, S::ZERO, seed, simplex)
}

/// As [`search`], but content once the distance is known to within the share `error` of itself.
pub(crate) fn search_within<S: Scalar>(
    pair: &Pair<'_, S>,
    limit: S,
    error: S,
    seed: &mut Seed<S>,
    simplex: &mut Simplex<S>,
) -> Proximity<S> {
    let (radii, noise) = (pair.a.radius + pair.b.radius, rounding(pair.scale()));
    let (mut gap, mut axis) = (-S::MAX, seed.axis);
    if let Some(warm) = seed.simplex(pair) {
        *simplex = warm;
    } else {
        if axis == Vec3::ZERO {
            axis = unit(pair.place(pair.b.center()) - pair.a.center()).unwrap_or(Vec3::Z);
        }
        let first = pair.lowest(axis);
        gap = first.point.dot(axis);
        *simplex = Simplex::point(&first);
    }
    let mut stalls = 0;
    for _ in 0..MOST_ITERATIONS {
        if simplex.distance <= noise {
            return Proximity::Overlapping;
        }
        // Going on until the bound is a fair share of the truth saves the caller later visits.
        let excess = gap - radii - limit;
        if gap - radii > limit && excess * S::TWO > simplex.distance - gap {
            *seed = Seed::along(axis);
            return Proximity::Beyond { bound: gap - radii };
        }
        let new = pair.lowest(simplex.normal);
        let height = new.point.dot(simplex.normal);
        if height > gap {
            (gap, axis) = (height, simplex.normal);
        }
        let [a, b, c] = &simplex.vertices;
        let is_known = error > S::ZERO && simplex.distance - gap <= (gap - radii) * error;
        if is_known
            || simplex.distance - height <= noise
            || new.point == a.point
            || new.point == b.point
            || new.point == c.point
        {
            break;
        }
        let Some(next) = simplex.with(&new) else {
            if gap > noise * S::from_int(4) {
                break;
            }
            return Proximity::Overlapping;
        };
        stalls += u32::from(next.distance >= simplex.distance);
        if stalls > MOST_STALLS || next.distance > simplex.distance + noise {
            break;
        }
        *simplex = next;
    }
    if gap < -noise && simplex.distance < S::TOLERANCE * pair.scale() {
        return Proximity::Overlapping;
    }
    *seed = Seed::of(axis, &simplex.vertices, simplex.count);
    if gap - radii > limit {
        return Proximity::Beyond { bound: gap - radii };
    }
    Proximity::Apart(Closest::of_cores(pair, axis, simplex.distance, simplex.witness()))
}
