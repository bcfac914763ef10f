//! When two shapes that move and turn first meet.
//!
//! This is conservative advancement (Mirtich, *Impulse-based Dynamic Simulation of Rigid Body Systems*, 1996), with a
//! bound of the second order. Along an axis that is fixed in one piece, each point of the other has a height whose
//! second derivative is at most some `K`. So between two times `h` apart, at a share `s` of the way,
//!
//! ```text
//! gap(s) ≥ (1 − s) gap(0) + s gap(1) − K h² s (1 − s) / 2
//! ```
//!
//! A bound on speed alone would creep past a wheel that spins just above the ground. This one strides.

use kinetra_math::{Pose, Quat, Scalar, Vec3};

use super::descent::{descend, has_parts};
use super::piece::{Couple, Piece, in_parent, reversed};
use crate::broad::gauge::Path;
use crate::narrow::Scratch;
use crate::narrow::gjk::Closest;
use crate::numeric::{REACH, conditioner, rounding};
use crate::{Aabb, Shape};

const MOST_ITERATIONS: u32 = 128;

/// A shape's motion over a step: one point of it moves in a straight line, and it turns steadily about that point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep<S> {
    pub(super) start: Pose<S>,
    pub(super) translation: Vec3<S>,
    pub(super) rotation: Vec3<S>,
    pub(super) center: Vec3<S>,
}

impl<S: Scalar> Sweep<S> {
    /// At rest at the pose `start`.
    pub fn new(start: Pose<S>) -> Self {
        Self { start, translation: Vec3::ZERO, rotation: Vec3::ZERO, center: Vec3::ZERO }
    }

    /// How far the centre moves (m): its velocity times the step.
    #[must_use]
    pub fn with_translation(self, translation: impl Into<Vec3<S>>) -> Self {
        Self { translation: translation.into(), ..self }
    }

    /// How far it turns (rad): its angular velocity, in the frame of `start`'s parent, times the step.
    #[must_use]
    pub fn with_rotation(self, rotation: impl Into<Vec3<S>>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// The point that it turns about, in the shape's frame (m): its body's centre of mass. The default is the origin.
    #[must_use]
    pub fn with_center(self, center: impl Into<Vec3<S>>) -> Self {
        Self { center: center.into(), ..self }
    }

    /// The pose after `fraction` of the step.
    #[inline]
    pub fn pose_at(&self, fraction: S) -> Pose<S> {
        let Pose { translation, rotation } = self.start;
        let translation = translation + self.translation * fraction;
        if self.rotation == Vec3::ZERO {
            return Pose::new(translation, rotation);
        }
        let (turn, arm) = (Quat::from_rotation_vector(self.rotation * fraction), rotation * self.center);
        Pose::new(translation + (arm - turn * arm), turn * rotation)
    }
}

/// What counts as an impact. By default, any touch does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImpactOptions<S> {
    pub(super) gap: S,
    pub(super) graze: S,
}

impl<S: Scalar> ImpactOptions<S> {
    /// Stop with this much room between the surfaces (m). Two shapes that never touch still report nothing.
    #[must_use]
    pub fn with_gap(self, gap: S) -> Self {
        Self { gap, ..self }
    }

    /// Ignore parts that the whole step overlaps by less than this (m), such as the next triangle of a floor that
    /// a body has sunk into. It is capped at a quarter of the depth at which the parts pass through each other.
    #[must_use]
    pub fn with_graze(self, graze: S) -> Self {
        Self { graze, ..self }
    }
}

/// When and where two moving shapes meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<S> {
    /// Of the step, from 0 to 1.
    pub fraction: S,
    /// On the first shape at that time (m).
    pub point: Vec3<S>,
    /// The unit vector from the first shape to the second.
    pub normal: Vec3<S>,
    /// The signed distance between the parts then (m): the gap, unless they started within it.
    pub separation: S,
    /// The triangle or child of each shape; zero for any other shape.
    pub parts: [u32; 2],
}

/// The first impact in a step, in the frame that the sweeps are given in.
///
/// Parts that start within the gap count only once the motion has carried them half of the way that remains to
/// passing through each other, so that a body that slides loses no time. If a pair of parts turns so fast that the
/// search runs out of iterations, the fraction is one that is known to be safe.
pub fn time_of_impact<S: Scalar>(
    a: &Shape<S>,
    sweep_a: &Sweep<S>,
    b: &Shape<S>,
    sweep_b: &Sweep<S>,
    options: ImpactOptions<S>,
    scratch: &mut Scratch<S>,
) -> Option<Impact<S>> {
    let (b_in_a, a_in_b) = (Relative::new(sweep_a, sweep_b), Relative::new(sweep_b, sweep_a));
    let size = a.outer_radius().smaller(b.outer_radius());
    let mut first: Option<Impact<S>> = None;
    let mut visit_b = |of_b: u32, limit: S| {
        let piece_b = Piece::of(b, of_b);
        let reach_b = piece_b.reach_from(sweep_b.center);
        let mut visit_a = |of_a: u32, limit: S| {
            let piece_a = Piece::of(a, of_a);
            let (bend_b, bend_a) = (b_in_a.bend(reach_b), a_in_b.bend(piece_a.reach_from(sweep_a.center)));
            // The axis is fixed in the piece that makes the bound tighter, and always in a plane.
            let in_b = piece_a.convex.is_some() && (piece_b.convex.is_none() || bend_a < bend_b);
            let (pieces, motion, bend) =
                if in_b { ([&piece_b, &piece_a], &a_in_b, bend_a) } else { ([&piece_a, &piece_b], &b_in_a, bend_b) };
            let thickness = (piece_a.inner_radius() + piece_b.inner_radius()).smaller(size);
            let mut search = Search { couple: Couple::new(pieces[0], pieces[1]), pieces, motion, bend, scratch };
            let Some((fraction, closest)) = search.impact(limit, thickness, &options) else { return limit };
            let frame = if in_b { sweep_b } else { sweep_a }.pose_at(fraction);
            let closest = in_parent(frame, pieces[0].in_shape(closest));
            let Closest { normal, distance: separation, on_a: point } = if in_b { reversed(closest) } else { closest };
            first = Some(Impact { fraction, point, normal, separation, parts: [of_a, of_b] });
            fraction
        };
        match has_parts(a) {
            true => descend(a, &b_in_a.path(|pose| piece_b.bounds(pose), reach_b, options.gap), limit, &mut visit_a),
            false => visit_a(0, limit),
        }
    };
    if has_parts(b) {
        let path = a_in_b.path(|pose| a.aabb(pose), a.outer_radius() + sweep_a.center.length(), options.gap);
        descend(b, &path, S::ONE, &mut visit_b);
    } else {
        visit_b(0, S::ONE);
    }
    first
}

/// The motion of one shape as seen from another, which is called the frame. Time is counted in steps.
struct Relative<S> {
    /// Shifted so that the frame's origin starts at zero, which keeps their digits far from the world's origin.
    frame: Sweep<S>,
    mover: Sweep<S>,
    /// The most acceleration of the mover's centre (m).
    center_bend: S,
    /// The most acceleration of a point about that centre, for each metre from it.
    spin_bend: S,
}

impl<S: Scalar> Relative<S> {
    fn new(frame: &Sweep<S>, mover: &Sweep<S>) -> Self {
        let (mut frame, mut mover) = (*frame, *mover);
        mover.start.translation -= std::mem::replace(&mut frame.start.translation, Vec3::ZERO);
        mover.translation -= std::mem::replace(&mut frame.translation, Vec3::ZERO);
        let offset = mover.start * mover.center - frame.start * frame.center;
        let (turn, spin) = (frame.rotation.length(), (mover.rotation - frame.rotation).length());
        // The centrifugal and Coriolis terms.
        let farthest = offset.length().larger((offset + mover.translation).length());
        let center_bend = turn * (turn * farthest + S::TWO * mover.translation.length());
        Self { frame, mover, center_bend, spin_bend: spin * spin + frame.rotation.cross(mover.rotation).length() }
    }

    fn pose_at(&self, fraction: S) -> Pose<S> {
        self.frame.pose_at(fraction).inverse_mul(self.mover.pose_at(fraction))
    }

    /// The most acceleration of a point that is within `reach` of the mover's centre.
    fn bend(&self, reach: S) -> S {
        self.center_bend + self.spin_bend * reach
    }

    /// A box on a straight path that holds, at all times, something of the mover's with these `bounds` and `reach`.
    fn path(&self, bounds: impl Fn(Pose<S>) -> Aabb<S>, reach: S, gap: S) -> Path<S> {
        let (start, end) = (self.pose_at(S::ZERO), self.pose_at(S::ONE));
        let (last, chord) = (bounds(end), end * self.mover.center - start * self.mover.center);
        let eighth = S::from_f64(0.125);
        let bulge = self.center_bend * eighth + reach * (self.spin_bend * eighth).smaller(S::TWO);
        let margin = gap + bulge + rounding(start.translation.abs().max(chord.abs()).max_component());
        let both = bounds(start).union(Aabb::new(last.min - chord, last.max - chord));
        Path::new(&both.expanded(margin.smaller(S::from_f64(REACH))), chord, S::ONE)
    }
}

/// The search for the impact of one piece on another, in the frame of the first.
struct Search<'a, S> {
    couple: Couple<'a, S>,
    pieces: [&'a Piece<'a, S>; 2],
    motion: &'a Relative<S>,
    bend: S,
    scratch: &'a mut Scratch<S>,
}

/// A fraction of the step, and the nearest points then.
type Stop<S> = (S, Closest<S>);

impl<S: Scalar> Search<'_, S> {
    fn pose_at(&self, fraction: S) -> Pose<S> {
        self.pieces[0].local_pose(self.pieces[1].pose(self.motion.pose_at(fraction)))
    }

    /// `thickness` is a depth (m) that the pieces reach before they pass through each other.
    fn impact(&mut self, limit: S, thickness: S, options: &ImpactOptions<S>) -> Option<Stop<S>> {
        let pose = self.pose_at(S::ZERO);
        let start = (S::ZERO, self.couple.closest(&pose, S::MAX, self.scratch)?);
        let noise = self.couple.noise(&pose) * S::TWO;
        if start.1.distance <= options.gap + noise * S::TWO {
            let depth = (-start.1.distance).larger(S::ZERO);
            let further = ((thickness - depth) * S::HALF).larger(thickness * S::from_f64(0.0625));
            return self.advance(start, -(depth + further.larger(noise * S::from_int(4))), limit);
        }
        let stop = self.advance(start, options.gap, limit)?;
        self.advance(stop, -options.graze.smaller(thickness * S::from_f64(0.25)), S::ONE)?;
        Some(stop)
    }

    /// Goes on until the signed distance is `target`, to within rounding.
    fn advance(&mut self, (mut time, mut closest): Stop<S>, target: S, limit: S) -> Option<Stop<S>> {
        let (mut stride, mut pose) = (limit - time, self.pose_at(time));
        let travel = self.motion.mover.translation.length();
        for _ in 0..MOST_ITERATIONS {
            // Aiming a little short keeps the pieces apart, where the nearest points are cheapest and best defined.
            let noise = self.couple.noise(&pose) + rounding(travel * time + self.bend * time);
            let room = closest.distance - target - noise * S::TWO;
            if room <= noise * S::TWO {
                break;
            }
            let end = (time + stride).smaller(limit);
            let room_at_end = self.couple.gap_along(&self.pose_at(end), closest.normal) - target - noise * S::TWO;
            let share = safe_share(room, room_at_end, self.bend * (end - time) * (end - time) * S::HALF);
            if share >= S::ONE && end >= limit {
                return None;
            }
            let step = (end - time) * share;
            (time, stride) =
                ((time + step).smaller(limit), if self.bend > S::ZERO { step * S::from_int(3) } else { stride });
            pose = self.pose_at(time);
            closest = self.couple.closest(&pose, S::MAX, self.scratch)?;
        }
        Some((time, closest))
    }
}

/// The first root of `(1 − s) start + s end − sag s (1 − s)`, or 1 if there is none before that. `start` is positive.
fn safe_share<S: Scalar>(start: S, end: S, sag: S) -> S {
    let factor = conditioner(start.larger(end.abs()).larger(sag));
    let (start, sag, fall) = (start * factor, sag * factor, (start - end + sag) * factor);
    let discriminant = fall * fall - S::from_int(4) * sag * start;
    if fall <= S::ZERO || (discriminant < S::ZERO && end > S::ZERO) {
        return S::ONE;
    }
    (S::TWO * start / (fall + discriminant.larger(S::ZERO).sqrt())).smaller(S::ONE)
}
