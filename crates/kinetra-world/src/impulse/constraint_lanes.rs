//! Constraints between rigid bodies, one to a lane. They are measured afresh in each substep.

use std::marker::PhantomData;

use kinetra_math::{Lanes, MAX_LANES, Motion, Quat, Real, Scalar, Vec3};

use super::ball_rows::BallRows;
use super::batches::{Batch, Batches, Layout, Peak, Reach};
use super::bodies::{Side, Whitened, Whitening, least_joint_coupling};
use super::constraint_rows::{ConstraintRow, ConstraintRows, triangle};
use super::gather::{gather_displacements, gather_sides, prefetch_sides};
use super::group::Pace;
use super::patch::RowSpace;
use super::rigid::Rigid;
use super::schedule::Edge;
use super::softness::Pass;
use crate::body::{pose_from, pose_row};
use crate::constraint::{Anchoring, CoordinateForces, Gauge, Signature};
use crate::state::State;

/// A constraint at the start of the step.
#[derive(Clone, Copy)]
struct Start<R> {
    anchoring: Anchoring<R>,
    velocities: [Motion<R>; 2],
    whitenings: [Whitening<R>; 2],
    least_coupling: R,
}

impl<R: Real> Start<R> {
    fn blank(zero: R) -> Self {
        let (side, none) = (Side::from_columns([zero; 8], [zero; 8], [zero; 8], [zero; 8]), Vec3::repeat(zero));
        let (rotations, target_orientation) = ([side.pose.rotation; 2], side.pose.rotation);
        let anchoring = Anchoring { arms: [none; 2], gap: none, gear_ratio: zero, rotations, target_orientation };
        Self { anchoring, velocities: [side.velocity; 2], whitenings: [side.whitening; 2], least_coupling: zero }
    }
}

/// What a plain ball joint has no use for, or needs only at the end of a step.
#[derive(Clone)]
struct Rest<L> {
    factors: Vec<L>,
    /// The displacements at the last measurement, if positions are followed from it.
    measured_at: [Whitened<L>; 2],
    residual: L,
}

struct Joints<L>(PhantomData<L>);

impl<L: Lanes> Layout for Joints<L> {
    /// In place of the rows and their Jacobians, for [`Signature::BALL`].
    type Hot = BallRows<L>;
    type Warm = Start<L>;
    type Cold = Rest<L>;
    type Row = ConstraintRow<L>;
    type Jacobian = [Whitened<L>; 2];

    #[inline(always)]
    fn row_count(class: u64) -> usize {
        if Signature(class) == Signature::BALL { 0 } else { Signature(class).row_count() }
    }

    #[inline(always)]
    fn can_mix(first: u64, second: u64) -> bool {
        first == second
    }
}

struct LaneSpace<'a, L> {
    jacobians: &'a [[Whitened<L>; 2]],
    sides: [Whitened<L>; 2],
}

impl<L: Real> RowSpace<L> for LaneSpace<'_, L> {
    #[inline(always)]
    fn speed(&self, row: usize) -> L {
        self.jacobians[row][0].dot(self.sides[0]) + self.jacobians[row][1].dot(self.sides[1])
    }

    #[inline(always)]
    fn push(&mut self, row: usize, impulse: L) {
        self.sides[0].add_scaled(self.jacobians[row][0], impulse);
        self.sides[1].add_scaled(self.jacobians[row][1], impulse);
    }

    #[inline(always)]
    fn coupling(&self, first: usize, second: usize) -> L {
        self.jacobians[first][0].dot(self.jacobians[second][0])
            + self.jacobians[first][1].dot(self.jacobians[second][1])
    }
}

pub(super) struct ConstraintLanes<L: Lanes> {
    batches: Batches<Joints<L>>,
    most_rows: usize,
}

impl<L: Lanes> Default for ConstraintLanes<L> {
    fn default() -> Self {
        Self { batches: Batches::default(), most_rows: 0 }
    }
}

impl<S: Scalar, L: Lanes<Scalar = S>> Batch<'_, Joints<L>> {
    /// Lanes past the last edge repeat it, so that they hold sound numbers.
    #[inline(always)]
    fn load(
        &mut self,
        edges: &[Edge],
        state: &State<S>,
        sides: [Side<L>; 2],
        substep: S,
        velocities: &mut [Whitened<L>; 2],
    ) {
        let (zero, last, signature) = (sides[0].inverse_mass.zero(), edges.len() - 1, Signature(self.members.class));
        let mut constraints = [&state.constraints.all[edges[last].id]; MAX_LANES];
        for lane in 0..last.min(L::LANES) {
            constraints[lane] = &state.constraints.all[edges[lane].id];
        }
        macro_rules! gather {
            (|$data:ident| $row:expr) => {
                zero.gather(
                    #[inline(always)]
                    |lane| {
                        let $data = constraints[lane];
                        $row
                    },
                )
            };
        }
        let [a, b] = [gather!(|it| pose_row(it.first_frame(signature))), gather!(|it| pose_row(it.frames[1]))];
        let [w, x, y, z, gear_ratio, force @ ..] = gather!(|it| {
            let (target, [x, y, z, ..]) = (it.target_orientation, &it.coordinates);
            [target.w, target.x, target.y, target.z, it.gear_ratio, x.forces.bound, y.forces.bound, z.forces.bound]
        });
        let (poses, centers) = ([sides[0].pose, sides[1].pose], [sides[0].center_offset, sides[1].center_offset]);
        // One by one, or they are copied through the stack.
        let start = &mut *self.warm;
        (start.velocities[0], start.velocities[1]) = (sides[0].velocity, sides[1].velocity);
        (start.whitenings[0], start.whitenings[1]) = (sides[0].whitening, sides[1].whitening);
        start.least_coupling = least_joint_coupling(&sides);
        start.anchoring =
            Anchoring::new([pose_from(a), pose_from(b)], Quat::new(w, x, y, z), gear_ratio, poses, centers);
        if signature == Signature::BALL {
            let impulse = Vec3::new(force[0], force[1], force[2]) * zero.splat(substep);
            return self.hot.start(impulse, &start.whitenings, velocities);
        }
        self.cold.factors.resize(triangle(self.rows.len()), zero);
        for (row, coordinate) in self.rows.iter_mut().zip(signature.rows()) {
            row.load(
                signature,
                coordinate,
                substep,
                #[inline(always)]
                |lane| constraints[lane],
            );
        }
    }

    #[inline(always)]
    fn linearise(&mut self, pace: &Pace<S>, displacements: [Whitened<L>; 2], velocities: &mut [Whitened<L>; 2]) {
        let Self { members, hot: ball, warm: start, cold: Rest { factors, measured_at, .. }, rows, jacobians } = self;
        let signature = Signature(members.class);
        let (zero, mut anchoring) = (start.least_coupling.zero(), start.anchoring);
        if !pace.first_substep {
            let a = start.velocities[0] * zero.splat(pace.elapsed) + start.whitenings[0].motion(displacements[0]);
            let b = start.velocities[1] * zero.splat(pace.elapsed) + start.whitenings[1].motion(displacements[1]);
            let turns = [Quat::from_rotation_vector(a.angular), Quat::from_rotation_vector(b.angular)];
            anchoring = anchoring.moved(turns, [a.linear, b.linear]);
        }
        if signature == Signature::BALL {
            return ball.linearise(&anchoring, &start.velocities, &start.whitenings, start.least_coupling, velocities);
        }

        let mut rows = ConstraintRows { signature, rows, factors };
        let mut space = LaneSpace { jacobians, sides: *velocities };
        if signature.follows_positions() {
            *measured_at = displacements;
        }
        if !pace.first_substep {
            rows.apply(&mut space, -zero.one());
        }
        let (sides, gauge) = (space.sides, Gauge::new(&anchoring, signature));
        for (row, jacobian) in rows.rows.iter_mut().zip(jacobians.iter_mut()) {
            let measure = gauge.measure(row.coordinate, row.position);
            (row.position, row.drift) = (measure.position, measure.rate(&start.velocities));
            *jacobian =
                [start.whitenings[0].wrench(measure.wrenches[0]), start.whitenings[1].wrench(measure.wrenches[1])];
        }
        let mut space = LaneSpace { jacobians, sides };
        rows.factor(&space, start.least_coupling);
        rows.apply(&mut space, zero.one());
        *velocities = space.sides;
    }
}

impl<S: Scalar, L: Lanes<Scalar = S>> ConstraintLanes<L> {
    pub fn pack(&mut self, zero: L, edges: &[Edge], row_count: usize) {
        self.batches.pack(edges, row_count, L::LANES, || {
            let still = [Whitened::from_columns([zero; 8]); 2];
            let rest = Rest { factors: Vec::new(), measured_at: still, residual: zero };
            (BallRows::blank(zero), Start::blank(zero), rest, ConstraintRow::blank(zero), still)
        });
        let signatures = self.batches.members().iter().map(|members| Signature(members.class));
        self.most_rows = signatures.map(Signature::row_count).max().unwrap_or(0);
    }

    /// Measures the constraints where the bodies now are, and turns their warm start to the new Jacobians.
    /// The first substep loads them from `edges`.
    pub fn linearise(&mut self, zero: L, pace: &Pace<S>, state: &State<S>, edges: &[Edge], rigid: &mut Rigid<S>) {
        let (bodies, displacements) = (&rigid.bodies, &rigid.displacements);
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            (Reach::Warm, |_| true),
            #[inline(always)]
            |members| {
                if pace.first_substep {
                    for edge in &edges[members.edges()] {
                        state.constraints.all[edge.id].prefetch(Signature(edge.class));
                        prefetch_sides(state, bodies, edge);
                    }
                }
            },
            #[inline(always)]
            |mut batch, velocities| {
                let members = batch.members;
                if pace.first_substep {
                    let edges = &edges[members.edges()];
                    let sides = gather_sides(zero, state, bodies, members, edges);
                    batch.load(edges, state, sides, pace.substep.length, velocities);
                }
                batch.linearise(pace, gather_displacements(zero, members, displacements), velocities);
            },
        );
    }

    pub fn solve(&mut self, zero: L, pass: Pass, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        let (displacements, relaxing) = (&rigid.displacements, pass == Pass::Relax);
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            (Reach::Hot, |_| true),
            |_| (),
            #[inline(always)]
            |Batch { members, hot: ball, cold, rows, jacobians, .. }, velocities| {
                let (signature, Rest { factors, measured_at, residual }) = (Signature(members.class), cold);
                if signature == Signature::BALL {
                    let correction = ball.solve(velocities, pass, &pace.substep);
                    if relaxing && pace.last_sweep {
                        ball.end_substep();
                    }
                    if relaxing && pace.ends_step() {
                        *residual = correction;
                    }
                    return;
                }
                let mut rows = ConstraintRows { signature, rows, factors };
                if relaxing && pace.first_sweep && signature.follows_positions() {
                    let mut travel = LaneSpace { jacobians, sides: gather_displacements(zero, members, displacements) };
                    travel.sides[0].add_scaled(measured_at[0], -zero.one());
                    travel.sides[1].add_scaled(measured_at[1], -zero.one());
                    rows.advance(
                        #[inline(always)]
                        |row| travel.speed(row),
                        zero.splat(pace.substep.length),
                    );
                }
                let mut space = LaneSpace { jacobians, sides: *velocities };
                *residual = rows.solve(&mut space, pass, &pace.substep, relaxing && pace.ends_step());
                *velocities = space.sides;
                if relaxing && pace.last_sweep {
                    rows.end_substep();
                }
            },
        );
    }

    /// The most rows that one of them has.
    pub fn most_rows(&self) -> usize {
        self.most_rows
    }

    /// Writes each edge's results to its place. `forces` has room for [`Self::most_rows`] of each.
    pub fn finish(&mut self, zero: L, pace: &Pace<S>, peaks: &mut [Peak<S>], forces: &mut [CoordinateForces<S>]) {
        let (step_rate, most_rows) = (S::ONE / pace.dt, self.most_rows);
        self.batches.unload(
            zero,
            pace.workers,
            peaks,
            (&mut vec![(); forces.len() / most_rows.max(1)], forces),
            #[inline(always)]
            |batch, peaks, _, forces| {
                let signature = Signature(batch.members.class);
                for (lane, (peak, forces)) in peaks.iter_mut().zip(forces.chunks_mut(most_rows)).enumerate() {
                    let get = |lanes: &L| lanes.as_slice()[lane % L::LANES];
                    (peak.load, peak.residual) = (S::ZERO, get(&batch.cold.residual));
                    if signature == Signature::BALL {
                        let (own, load) = batch.hot.unload(&pace.substep, step_rate, get);
                        forces[..3].copy_from_slice(&own);
                        peak.load = load.larger(S::ZERO);
                        continue;
                    }
                    for (index, (row, forces)) in batch.rows.iter().zip(forces).enumerate() {
                        let (own, load) = row.unload(index < signature.locked_count(), &pace.substep, step_rate, get);
                        (*forces, peak.load) = (own, load.larger(peak.load));
                    }
                }
            },
        );
    }
}
