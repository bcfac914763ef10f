//! The contact law: one patch of up to four points, for lanes of rigid bodies and for links alike.
//!
//! Each point has a row along the normal. Friction acts once per patch, at its centre: two rows of sliding within
//! a round cone, one of twisting, and two of rolling.

use kinetra_math::{Mask, Real, Scalar, Vec3, Wrench};

use super::bodies::{Side, least_coupling};
use super::softness::{Pass, Softness, Substep, one_sided};
use crate::contact::{PatchColumns, PatchForces};

/// Row numbers. Rows `0..4` are the points.
pub(super) const SLIDE: usize = 4;
pub(super) const TWIST: usize = 6;
pub(super) const ROLL: usize = 7;
pub(super) const ROWS: usize = 9;

/// A point this much higher than the lowest no longer draws the centre of friction (m).
const FRICTION_DEPTH: f64 = 0.004;

/// The Jacobians of a patch or a constraint, and the changes of velocity that they act on.
pub(super) trait RowSpace<R> {
    /// `j_row · δ`.
    fn speed(&self, row: usize) -> R;
    /// `δ += j_row impulse`.
    fn push(&mut self, row: usize, impulse: R);
    /// `j_first · j_second`.
    fn coupling(&self, first: usize, second: usize) -> R;
    /// Comes before a run of calls about points, which a space may then treat together.
    fn begin_points(&mut self) {}
    /// Comes after such a run.
    fn end_points(&mut self) {}
}

/// A patch in world axes, at the start of the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct PatchFrame<R> {
    /// From side 0 to side 1.
    pub normal: Vec3<R>,
    pub tangents: [Vec3<R>; 2],
    /// From each side's centre of mass to each point.
    pub arms: [[Vec3<R>; 2]; 4],
    /// From each side's centre of mass to the centre of friction.
    pub center: [Vec3<R>; 2],
}

impl<R: Real> PatchFrame<R> {
    /// The wrench of a row's unit impulse on one side, about its centre of mass.
    #[inline(always)]
    pub fn wrench(&self, row: usize, side: usize) -> Wrench<R> {
        let no_force = Vec3::repeat(self.normal.x.zero());
        let on_second = match row {
            ..SLIDE => Wrench::from_force_at(self.normal, self.arms[row][side]),
            SLIDE..TWIST => Wrench::from_force_at(self.tangents[row - SLIDE], self.center[side]),
            TWIST => Wrench { torque: self.normal, force: no_force },
            _ => Wrench { torque: self.tangents[row - ROLL], force: no_force },
        };
        if side == 0 { -on_second } else { on_second }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PointRow<R> {
    mass: R,
    /// The part of the row's speed that the solver does not change.
    pub drift: R,
    /// The distance between the surfaces now (m).
    pub gap: R,
    impulse: R,
    /// At the start of the step.
    pub start_gap: R,
    /// The sum of the impulses of the substeps so far.
    total: R,
    /// The distance from the centre of friction (m).
    lever: R,
}

/// Two rows whose impulse is bounded by a circle.
#[derive(Clone, Copy, Debug)]
struct DiscRows<R> {
    /// The 2 × 2 effective mass: xx, xy, yy.
    mass: [R; 3],
    /// One mass for both rows, for sliding: only then does the impulse settle opposite to the slip.
    round_mass: R,
    drift: [R; 2],
    impulse: [R; 2],
}

impl<R: Real> DiscRows<R> {
    #[inline(always)]
    fn weigh(&mut self, space: &impl RowSpace<R>, row: usize) {
        let (xx, xy, yy) = (space.coupling(row, row), space.coupling(row, row + 1), space.coupling(row + 1, row + 1));
        // A trace of compliance keeps the matrix regular when a joint or a lock leaves one direction only.
        let compliance = (xx + yy) * xx.splat(R::Scalar::TOLERANCE);
        let inverse_xx = (xx + compliance).inverse_or_zero();
        let slope = xy * inverse_xx;
        let inverse_rest = (yy + compliance - slope * xy).inverse_or_zero();
        self.mass = [inverse_xx + slope * slope * inverse_rest, -(slope * inverse_rest), inverse_rest];
        self.round_mass = ((xx + yy) * xx.constant(0.6)).inverse_or_zero();
    }

    #[inline(always)]
    fn solve(&mut self, space: &mut impl RowSpace<R>, row: usize, limit: R) {
        let [x, y] = self.impulse;
        let (slip_x, slip_y) = (space.speed(row) + self.drift[0], space.speed(row + 1) + self.drift[1]);
        let stuck =
            [x - (self.mass[0] * slip_x + self.mass[1] * slip_y), y - (self.mass[1] * slip_x + self.mass[2] * slip_y)];
        let holds = stuck[0].hypotenuse(stuck[1]).less_or_equal(limit);
        self.impulse = stuck;
        if !holds.all() {
            let sliding = [x - self.round_mass * slip_x, y - self.round_mass * slip_y];
            let size = sliding[0].hypotenuse(sliding[1]);
            let scale = R::select(limit.less(size), limit / size.larger(size.splat(R::Scalar::TINY)), size.one());
            self.impulse =
                [R::select(holds, stuck[0], sliding[0] * scale), R::select(holds, stuck[1], sliding[1] * scale)];
        }
        space.push(row, self.impulse[0] - x);
        space.push(row + 1, self.impulse[1] - y);
    }
}

/// The rows of sliding and twisting.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrictionRows<R> {
    sliding: R,
    torsional: R,
    slide: DiscRows<R>,
    slide_total: [R; 2],
    twist_mass: R,
    twist_drift: R,
    twist_impulse: R,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RollingRows<R> {
    friction: R,
    roll: DiscRows<R>,
}

/// What only the two ends of a step use.
#[derive(Clone, Copy, Debug)]
pub(super) struct PatchEnds<R> {
    /// Whether any lane has restitution.
    pub bounces: bool,
    normal: Vec3<R>,
    /// The largest correction of a point's speed in the last sweep (m/s).
    residual: R,
    restitution: R,
    least_coupling: R,
    /// The acceleration of the gap under gravity (m/s²).
    fall: R,
    /// The rate of each gap at the start of the step (m/s).
    start_speeds: [R; 4],
}

/// All the parts of [`PatchRows`] in one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct PatchParts<R> {
    pub softness: Softness<R>,
    pub points: [PointRow<R>; 4],
    pub friction: FrictionRows<R>,
    pub rolling: RollingRows<R>,
    pub ends: PatchEnds<R>,
}

impl<R: Real> PatchParts<R> {
    #[inline]
    pub fn blank(zero: R) -> Self {
        let disc = DiscRows { mass: [zero; 3], round_mass: zero, drift: [zero; 2], impulse: [zero; 2] };
        let point =
            PointRow { mass: zero, drift: zero, gap: zero, impulse: zero, start_gap: zero, total: zero, lever: zero };
        Self {
            softness: Softness { bias_rate: zero, leak: zero },
            points: [point; 4],
            friction: FrictionRows {
                sliding: zero,
                torsional: zero,
                slide: disc,
                slide_total: [zero; 2],
                twist_mass: zero,
                twist_drift: zero,
                twist_impulse: zero,
            },
            rolling: RollingRows { friction: zero, roll: disc },
            ends: PatchEnds {
                bounces: false,
                normal: Vec3::repeat(zero),
                residual: zero,
                restitution: zero,
                least_coupling: zero,
                fall: zero,
                start_speeds: [zero; 4],
            },
        }
    }

    #[inline(always)]
    pub fn rows(&mut self, point_count: usize, rolls: bool) -> PatchRows<'_, R> {
        let Self { softness, points, friction, rolling, ends } = self;
        PatchRows {
            softness,
            points: &mut points[..point_count.min(4)],
            friction,
            rolling: rolls.then_some(rolling),
            ends,
        }
    }
}

/// The rows of a patch, without their Jacobians. Lanes with fewer points than others have inert rows, of no mass.
pub(super) struct PatchRows<'a, R> {
    pub softness: &'a mut Softness<R>,
    /// Four at most.
    pub points: &'a mut [PointRow<R>],
    pub friction: &'a mut FrictionRows<R>,
    /// If any lane has rolling friction.
    pub rolling: Option<&'a mut RollingRows<R>>,
    pub ends: &'a mut PatchEnds<R>,
}

impl<R: Real> PatchRows<'_, R> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.points.len().min(4)
    }

    /// Sets up everything but the masses, for a step.
    #[inline(always)]
    pub fn start(
        &mut self,
        patch: &PatchColumns<R>,
        sides: &[Side<R>; 2],
        gravity: Vec3<R::Scalar>,
        substep: &Substep<R::Scalar>,
    ) -> PatchFrame<R> {
        let zero = patch.friction.zero();
        let (origin, length) = (Vec3::repeat(zero), zero.splat(substep.length));
        let rotations = [sides[0].pose.rotation.to_matrix(), sides[1].pose.rotation.to_matrix()];
        let normal = rotations[0] * patch.normal;
        let mut frame =
            PatchFrame { normal, tangents: normal.perpendiculars(), arms: [[origin; 2]; 4], center: [origin; 2] };

        let count = self.count();
        let between_origins = sides[1].pose.translation - sides[0].pose.translation;
        let mut lowest = zero.splat(R::Scalar::MAX);
        for index in 0..count {
            let (point, row) = (&patch.points[index], &mut self.points[index]);
            let anchors = [rotations[0] * point.anchors[0], rotations[1] * point.anchors[1]];
            frame.arms[index] = [anchors[0] - sides[0].center_offset, anchors[1] - sides[1].center_offset];
            row.start_gap = normal.dot(between_origins + (anchors[1] - anchors[0])) + point.offset;
            (row.gap, row.impulse, row.total) = (row.start_gap, patch.point_forces[index] * length, zero);
            lowest = R::select(patch.has_point(index), row.gap.smaller(lowest), lowest);
        }
        let mut weights = zero;
        for index in 0..count {
            let weight =
                (zero.one() - (self.points[index].gap - lowest) * zero.constant(1.0 / FRICTION_DEPTH)).larger(zero);
            let weight = R::select(patch.has_point(index), weight, zero);
            frame.center[0] += frame.arms[index][0] * weight;
            frame.center[1] += frame.arms[index][1] * weight;
            weights += weight;
        }
        let share = weights.inverse_or_zero();
        frame.center = [frame.center[0] * share, frame.center[1] * share];
        for index in 0..count {
            self.points[index].lever = (frame.arms[index][0] - frame.center[0]).cross(normal).length();
        }

        let grounded = sides[0].inverse_mass.smaller(sides[1].inverse_mass).less_or_equal(zero);
        self.ends.least_coupling = least_coupling(sides);
        let (loose, ground) = (substep.contact.broadcast(zero), substep.ground_contact.broadcast(zero));
        self.softness.bias_rate = R::select(grounded, ground.bias_rate, loose.bias_rate);
        self.softness.leak = R::select(grounded, ground.leak, loose.leak);
        (self.friction.sliding, self.friction.torsional) = (patch.friction, patch.torsional_friction);
        let (force, torque) = (patch.friction_wrench.force * length, patch.friction_wrench.torque * length);
        self.friction.slide.impulse = [force.dot(frame.tangents[0]), force.dot(frame.tangents[1])];
        (self.friction.slide_total, self.friction.twist_impulse) = ([zero; 2], torque.dot(normal));

        if let Some(RollingRows { friction, roll }) = &mut self.rolling {
            let torque = Vec3::select(zero.less(patch.rolling_friction), torque, origin);
            *friction = patch.rolling_friction;
            roll.impulse = [torque.dot(frame.tangents[0]), torque.dot(frame.tangents[1])];
        }
        self.ends.normal = normal;
        (self.ends.bounces, self.ends.restitution) = (zero.less(patch.restitution).any(), patch.restitution);
        self.ends.fall = normal.dot(gravity.broadcast(zero)) * (sides[1].gravity_scale - sides[0].gravity_scale);

        self.set_drifts(
            patch.surface_velocity,
            &frame,
            #[inline(always)]
            |row| sides[0].velocity.dot(frame.wrench(row, 0)) + sides[1].velocity.dot(frame.wrench(row, 1)),
        );
        for index in 0..count {
            self.ends.start_speeds[index] = self.points[index].drift;
        }
        frame
    }

    /// `speed(row)` is the row's speed with no change of velocity, and `belt` the surfaces' own velocity.
    #[inline(always)]
    pub fn set_drifts(&mut self, belt: Vec3<R>, frame: &PatchFrame<R>, speed: impl Fn(usize) -> R) {
        for index in 0..self.count() {
            self.points[index].drift = speed(index);
        }
        self.friction.slide.drift =
            [speed(SLIDE) + belt.dot(frame.tangents[0]), speed(SLIDE + 1) + belt.dot(frame.tangents[1])];
        self.friction.twist_drift = speed(TWIST);
        if let Some(RollingRows { roll, .. }) = &mut self.rolling {
            roll.drift = [speed(ROLL), speed(ROLL + 1)];
        }
    }

    /// Computes the effective masses, and applies the accumulated impulses as a warm start.
    #[inline(always)]
    pub fn weigh_and_warm(&mut self, has_point: impl Fn(usize) -> R::Mask, space: &mut impl RowSpace<R>) {
        for index in 0..self.count() {
            let mass = space.coupling(index, index).larger(self.ends.least_coupling).inverse_or_zero();
            self.points[index].mass = R::select(has_point(index), mass, mass.zero());
        }
        self.friction.slide.weigh(space, SLIDE);
        self.friction.twist_mass = space.coupling(TWIST, TWIST).inverse_or_zero();
        if let Some(RollingRows { roll, .. }) = &mut self.rolling {
            roll.weigh(space, ROLL);
        }
        self.apply(space);
    }

    /// Applies the accumulated impulses.
    #[inline(always)]
    fn apply(&mut self, space: &mut impl RowSpace<R>) {
        space.begin_points();
        for index in 0..self.count() {
            space.push(index, self.points[index].impulse);
        }
        space.end_points();
        space.push(SLIDE, self.friction.slide.impulse[0]);
        space.push(SLIDE + 1, self.friction.slide.impulse[1]);
        space.push(TWIST, self.friction.twist_impulse);
        if let Some(RollingRows { roll, .. }) = &mut self.rolling {
            space.push(ROLL, roll.impulse[0]);
            space.push(ROLL + 1, roll.impulse[1]);
        }
    }

    /// One sweep. Friction acts only while relaxing, so that it never holds against the push out of an overlap.
    #[inline(always)]
    pub fn solve(&mut self, space: &mut impl RowSpace<R>, pass: Pass, substep: &Substep<R::Scalar>, measure: bool) {
        let zero = self.friction.sliding.zero();
        let (count, mut residual) = (self.count(), zero);
        space.begin_points();
        for turn in 0..if substep.thorough { 2 * count } else { count } {
            let index = if turn < count { turn } else { 2 * count - 1 - turn } % 4;
            let row = &mut self.points[index];
            let speed = space.speed(index) + row.drift;
            let impulse = one_sided(pass, substep, *self.softness, row.gap, speed, row.mass, row.impulse).larger(zero);
            space.push(index, impulse - row.impulse);
            if measure {
                residual = residual.larger((impulse - row.impulse).abs() * row.mass.inverse_or_zero());
            }
            row.impulse = impulse;
        }
        space.end_points();
        if measure {
            self.ends.residual = residual;
        }
        if pass == Pass::Relax {
            let (mut pressure, mut moment) = (zero, zero);
            for row in &self.points[..count] {
                pressure += row.impulse;
                moment += row.impulse * row.lever;
            }
            let limit = self.friction.sliding * moment + self.friction.torsional * pressure;
            let twist = (self.friction.twist_impulse
                - self.friction.twist_mass * (space.speed(TWIST) + self.friction.twist_drift))
                .clamped(-limit, limit);
            space.push(TWIST, twist - self.friction.twist_impulse);
            self.friction.twist_impulse = twist;
            if let Some(RollingRows { friction, roll }) = &mut self.rolling {
                roll.solve(space, ROLL, *friction * pressure);
            }
            self.friction.slide.solve(space, SLIDE, self.friction.sliding * pressure);
        }
    }

    /// Adds the impulses of the substep that ends to the step's.
    #[inline(always)]
    pub fn end_substep(&mut self) {
        for row in self.points.iter_mut() {
            row.total += row.impulse;
        }
        self.friction.slide_total = [
            self.friction.slide_total[0] + self.friction.slide.impulse[0],
            self.friction.slide_total[1] + self.friction.slide.impulse[1],
        ];
    }

    /// One sweep of restitution, after the substeps have brought the surfaces to rest against each other.
    ///
    /// A point rebounds from the speed that it had on arrival, which counts its fall through the gap. Semi-implicit
    /// Euler's velocities are half a substep old; allowing for that makes a perfect bounce keep its height.
    #[inline(always)]
    pub fn bounce(&mut self, space: &mut impl RowSpace<R>, substep: &Substep<R::Scalar>, least_speed: R::Scalar) {
        let zero = self.friction.sliding.zero();
        let lag = self.ends.fall * zero.splat(substep.length * R::Scalar::HALF);
        space.begin_points();
        for index in 0..self.count() {
            let (row, start_speed) = (&mut self.points[index], self.ends.start_speeds[index]);
            let hit =
                start_speed.less(zero.splat(-least_speed)) & zero.less(row.total) & zero.less(self.ends.restitution);
            let square = (start_speed + lag) * (start_speed + lag)
                + (self.ends.fall + self.ends.fall) * (row.gap - row.start_gap);
            let wanted = self.ends.restitution * square.larger(zero).sqrt() - lag;
            let change =
                R::select(hit, (row.mass * (wanted - space.speed(index) - row.drift)).larger(-row.total), zero);
            space.push(index, change);
            row.total += change;
            // A point that leaves has no force to start the next step with.
            row.impulse = R::select(hit, zero, row.impulse);
        }
        space.end_points();
    }

    /// What the step leaves behind. `step_rate` is one over the step's length.
    #[inline(always)]
    pub fn forces(&self, substep: &Substep<R::Scalar>, step_rate: R::Scalar) -> PatchForces<R> {
        let zero = self.friction.sliding.zero();
        let (normal, roll) = (self.ends.normal, if let Some(it) = &self.rolling { it.roll.impulse } else { [zero; 2] });
        let (rate, step_rate, [first, second]) =
            (zero.splat(substep.rate), zero.splat(step_rate), normal.perpendiculars());
        let mut out = PatchForces {
            last: [zero; 4],
            mean: [zero; 4],
            last_friction: Wrench {
                torque: (normal * self.friction.twist_impulse + first * roll[0] + second * roll[1]) * rate,
                force: (first * self.friction.slide.impulse[0] + second * self.friction.slide.impulse[1]) * rate,
            },
            mean_friction: (first * self.friction.slide_total[0] + second * self.friction.slide_total[1]) * step_rate,
            approach_speed: zero,
            least_gap: zero.splat(R::Scalar::MAX),
            load: zero,
            residual: self.ends.residual,
        };
        for index in 0..self.count() {
            let row = &self.points[index];
            (out.last[index], out.mean[index]) = (row.impulse * rate, row.total * step_rate);
            let (present, pressed) = (zero.less(row.mass), zero.less(row.total));
            out.approach_speed =
                R::select(pressed, (-self.ends.start_speeds[index]).larger(out.approach_speed), out.approach_speed);
            out.least_gap = R::select(present, row.gap.smaller(out.least_gap), out.least_gap);
            out.load = (out.last[index] * row.mass.inverse_or_zero()).larger(out.load);
        }
        // Adding zero clears the sign that inert rows leave on a zero, and with it all trace of the other lanes.
        out.last_friction.torque += Vec3::repeat(zero);
        out
    }
}
