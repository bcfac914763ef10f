//! Moving one shape in a straight line until it meets another.

use kinetra_math::{Pose, Scalar, Vec3};

use super::descent::{descend, has_parts};
use super::piece::{Couple, Piece};
use crate::Shape;
use crate::broad::gauge::Path;
use crate::narrow::Scratch;
use crate::narrow::gjk::Closest;
use crate::numeric::{REACH, rounding};

const MOST_ITERATIONS: u32 = 48;
/// A sliding cast looks this many allowances past its end, to tell a graze from a hit that it has only begun.
const LOOK_AHEAD: i32 = 64;
/// The depth of an overlap of curved shapes can err by this much (m), however fine the number type.
const DEPTH_ERROR: f64 = 1e-7;

/// How a shape is cast. The default has no limit and no gap, and does not slide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastOptions<S> {
    pub(super) max_distance: S,
    pub(super) gap: S,
    sliding: bool,
}

impl<S: Scalar> Default for CastOptions<S> {
    fn default() -> Self {
        Self { max_distance: S::MAX, gap: S::ZERO, sliding: false }
    }
}

impl<S: Scalar> CastOptions<S> {
    /// How far the shape may travel (m).
    #[must_use]
    pub fn with_max_distance(self, max_distance: S) -> Self {
        Self { max_distance, ..self }
    }

    /// Stop with this much room between the surfaces (m): a character's skin.
    #[must_use]
    pub fn with_gap(self, gap: S) -> Self {
        Self { gap, ..self }
    }

    /// Ignore parts that the shape leaves or slides along: those that it does not approach from where it starts, and
    /// those that it passes with three quarters of the gap to spare, such as a floor's next triangle.
    ///
    /// Otherwise a part that is within the gap at the start is hit at distance zero.
    #[must_use]
    pub fn with_sliding(self, sliding: bool) -> Self {
        Self { sliding, ..self }
    }
}

/// Where a cast shape stops.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit<S> {
    /// How far it travelled (m).
    pub distance: S,
    /// On the obstacle (m).
    pub point: Vec3<S>,
    /// The unit vector out of the obstacle, toward the cast shape.
    pub normal: Vec3<S>,
    /// The signed distance between the parts there (m): the gap, or less if it started nearer.
    pub separation: S,
    /// The triangle or child of the obstacle and of the cast shape; zero for any other shape.
    pub parts: [u32; 2],
}

/// Moves `b` from `a_from_b` along a unit `direction` until it meets `a`. All is in the frame of `a`.
///
/// Of several parts that are hit at once, the most deeply overlapped is given.
pub fn shape_cast<S: Scalar>(
    a: &Shape<S>,
    b: &Shape<S>,
    a_from_b: Pose<S>,
    direction: Vec3<S>,
    options: CastOptions<S>,
    scratch: &mut Scratch<S>,
) -> Option<CastHit<S>> {
    let limit = options.max_distance.smaller(S::from_f64(4.0 * REACH));
    let margin = options.gap + rounding(a_from_b.translation.abs().max_component());
    let mut first: Option<CastHit<S>> = None;
    let mut visit_b = |of_b: u32, limit: S| {
        let piece_b = Piece::of(b, of_b);
        let a_from_piece = piece_b.pose(a_from_b);
        let mut visit_a = |of_a: u32, limit: S| {
            let piece_a = Piece::of(a, of_a);
            let (start, direction) = (piece_a.local_pose(a_from_piece), piece_a.local_vector(direction));
            let mut line = Line { couple: Couple::new(&piece_a, &piece_b), start, direction, scratch };
            let Some((distance, closest)) = line.cast(limit, &options) else { return limit };
            let Closest { normal, distance: separation, on_a: point } = piece_a.in_shape(closest);
            if first.is_none_or(|first| (distance, separation) < (first.distance, first.separation)) {
                first = Some(CastHit { distance, point, normal, separation, parts: [of_a, of_b] });
            }
            distance
        };
        match has_parts(a) {
            true => descend(
                a,
                &Path::new(&piece_b.bounds(a_from_b).expanded(margin), direction, limit),
                limit,
                &mut visit_a,
            ),
            false => visit_a(0, limit),
        }
    };
    if has_parts(b) {
        let b_from_a = a_from_b.inverse();
        let path = Path::new(&a.aabb(b_from_a).expanded(margin), b_from_a.rotation * -direction, limit);
        descend(b, &path, limit, &mut visit_b);
    } else {
        visit_b(0, limit);
    }
    first
}

/// The cast of one piece at another.
struct Line<'a, S> {
    couple: Couple<'a, S>,
    start: Pose<S>,
    direction: Vec3<S>,
    scratch: &'a mut Scratch<S>,
}

/// A distance travelled (m), and the nearest points there.
type Stop<S> = (S, Closest<S>);

impl<S: Scalar> Line<'_, S> {
    fn pose(&self, travel: S) -> Pose<S> {
        Pose::new(self.start.translation + self.direction * travel, self.start.rotation)
    }

    fn cast(&mut self, limit: S, options: &CastOptions<S>) -> Option<Stop<S>> {
        let reach = limit + options.gap + self.couple.noise(&self.start);
        let at_start = self.couple.closest(&self.start, reach, self.scratch)?;
        let stop = self.advance((S::ZERO, at_start), options.gap, limit)?;
        if options.sliding {
            if -stop.1.normal.dot(self.direction) <= S::TOLERANCE {
                return None;
            }
            let error = self.couple.noise(&self.pose(stop.0)) * S::from_int(16) + S::from_f64(DEPTH_ERROR);
            let allowance = options.gap * S::from_f64(0.25) + error;
            self.advance(stop, options.gap - allowance, options.max_distance + allowance * S::from_int(LOOK_AHEAD))?;
        }
        Some(stop)
    }

    /// Goes on until the signed distance is `target`, by Newton's method. That distance is convex along the line, so
    /// no step passes the first root, and once the distance stops falling there is none.
    fn advance(&mut self, (mut travel, mut closest): Stop<S>, target: S, limit: S) -> Option<Stop<S>> {
        for _ in 0..MOST_ITERATIONS {
            let (excess, closing) = (closest.distance - target, -closest.normal.dot(self.direction));
            let noise = self.couple.noise(&self.pose(travel)) + rounding(travel) * closing.abs();
            if excess <= noise * S::from_int(4) && excess.abs() <= noise * closing * S::from_int(16) {
                // So short a step needs no check. It may go back, unless that is behind the start.
                let end = (travel + if closing > S::ZERO { excess / closing } else { S::ZERO }).larger(S::ZERO);
                closest.distance -= (end - travel) * closing;
                return (end <= limit).then_some((end, closest));
            }
            if excess <= noise {
                break;
            }
            if excess > closing * (limit - travel) + noise || closing <= S::EPSILON {
                return None;
            }
            // Stopping just short keeps the pieces apart, where the nearest points are cheapest and best defined.
            let short = if excess > noise * S::from_int(4) { noise * S::TWO } else { S::ZERO };
            travel += (excess - short) / closing;
            if travel > limit {
                return None;
            }
            closest = self.couple.closest(&self.pose(travel), S::MAX, self.scratch)?;
        }
        Some((travel, closest))
    }
}
