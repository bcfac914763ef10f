//! Constraints between rigid bodies, one to a lane. They are measured afresh in each substep.

use kinetra_math::{Lanes, Motion, Quat, Real, Scalar, Vec3};

use super::batches::Batches;
use super::bodies::{Side, Whitened, Whitening, least_joint_coupling};
use super::constraint_rows::{ConstraintRow, ConstraintRows, triangle};
use super::contact_lanes::gather_displacements;
use super::group::{Group, Pace, Rigid};
use super::patch::RowSpace;
use super::schedule::Edge;
use super::softness::Pass;
use crate::constraint::{Anchoring, Gauge, Signature};
use crate::state::State;
use crate::store::NONE;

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

    /// Calls `put` for each number here, with the same number of `from`.
    #[inline(always)]
    fn zip(&mut self, from: &Start<R::Scalar>, put: impl Fn(&mut R, R::Scalar)) {
        let vector = |to: &mut Vec3<R>, from: Vec3<R::Scalar>| {
            put(&mut to.x, from.x);
            put(&mut to.y, from.y);
            put(&mut to.z, from.z);
        };
        let quaternion = |to: &mut Quat<R>, from: Quat<R::Scalar>| {
            put(&mut to.w, from.w);
            put(&mut to.x, from.x);
            put(&mut to.y, from.y);
            put(&mut to.z, from.z);
        };
        for side in 0..2 {
            vector(&mut self.anchoring.arms[side], from.anchoring.arms[side]);
            quaternion(&mut self.anchoring.rotations[side], from.anchoring.rotations[side]);
            vector(&mut self.velocities[side].angular, from.velocities[side].angular);
            vector(&mut self.velocities[side].linear, from.velocities[side].linear);
            vector(&mut self.whitenings[side].diagonal, from.whitenings[side].diagonal);
            vector(&mut self.whitenings[side].upper, from.whitenings[side].upper);
            vector(&mut self.whitenings[side].linear, from.whitenings[side].linear);
        }
        vector(&mut self.anchoring.gap, from.anchoring.gap);
        quaternion(&mut self.anchoring.target_orientation, from.anchoring.target_orientation);
        put(&mut self.anchoring.gear_ratio, from.anchoring.gear_ratio);
        put(&mut self.least_coupling, from.least_coupling);
    }
}

struct ConstraintBatch<L> {
    signature: Signature,
    start: Start<L>,
    rows: Vec<ConstraintRow<L>>,
    factors: Vec<L>,
    jacobians: Vec<[Whitened<L>; 2]>,
    /// The displacements at the last measurement, if positions are followed from it.
    measured_at: [Whitened<L>; 2],
    residual: L,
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

pub(super) struct ConstraintLanes<L>(Batches<ConstraintBatch<L>>);

impl<L> Default for ConstraintLanes<L> {
    fn default() -> Self {
        Self(Batches::default())
    }
}

impl<S: Scalar, L: Lanes<Scalar = S>> ConstraintBatch<L> {
    /// The first edge fills every lane, so that spare lanes hold sound numbers.
    fn load(&mut self, zero: L, edges: &[Edge], state: &State<S>, rigid: &Rigid<S>, substep: S) {
        self.signature = Signature(edges[0].class);
        let count = self.signature.row_count();
        self.rows.resize_with(count, || ConstraintRow::blank(zero));
        self.factors.resize(triangle(count), zero);
        self.jacobians.resize_with(count, || self.measured_at);
        for edge in edges {
            state.constraints.all[edge.id].warm_cache();
            for body in edge.bodies.into_iter().filter(|&body| body != NONE) {
                std::hint::black_box((state.bodies[body].pose.translation.x, state.bodies[body].velocity.linear.z));
            }
        }
        for (lane, edge) in edges.iter().enumerate() {
            let data = &state.constraints.all[edge.id];
            // Spelt out, as `array::map` copies these through memory.
            let a = rigid.side(state, edge.bodies[0], edge.rows[0] as usize);
            let b = rigid.side(state, edge.bodies[1], edge.rows[1] as usize);
            let start = Start {
                anchoring: data.anchoring(self.signature, [a.pose, b.pose], [a.center_offset, b.center_offset]),
                velocities: [a.velocity, b.velocity],
                whitenings: [a.whitening, b.whitening],
                least_coupling: least_joint_coupling(&[a, b]),
            };
            let rows = self.rows.iter_mut().zip(self.signature.rows());
            if lane == 0 {
                let put = |to: &mut L, value| to.as_mut_slice().fill(value);
                self.start.zip(&start, put);
                rows.for_each(|(row, coordinate)| row.load(data, coordinate, substep, put));
            } else {
                let put = |to: &mut L, value| to.as_mut_slice()[lane % L::LANES] = value;
                self.start.zip(&start, put);
                rows.for_each(|(row, coordinate)| row.load(data, coordinate, substep, put));
            }
        }
    }
}

impl<S: Scalar, L: Lanes<Scalar = S>> ConstraintLanes<L> {
    pub fn start(&mut self, zero: L, pace: &Pace<S>, state: &State<S>, edges: &[Edge], rigid: &Rigid<S>) {
        let blank = || ConstraintBatch {
            signature: Signature::default(),
            start: Start::blank(zero),
            rows: Vec::new(),
            factors: Vec::new(),
            jacobians: Vec::new(),
            measured_at: [Whitened::from_columns([zero; 8]); 2],
            residual: zero,
        };
        self.0.pack(edges, rigid.bodies.len(), L::LANES, |a, b| a.class == b.class, blank);
        self.0
            .for_each(pace.workers, &|range, batch| batch.load(zero, &edges[range], state, rigid, pace.substep.length));
    }

    /// Measures the constraints where the bodies now are, and turns their warm start to the new Jacobians.
    pub fn linearise(&mut self, zero: L, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        let displacements = &rigid.displacements;
        self.0.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            |_| true,
            #[inline(always)]
            |members, batch, velocities| {
                let ConstraintBatch { signature, start, rows, factors, jacobians, measured_at, .. } = batch;
                let (mut rows, mut anchoring) =
                    (ConstraintRows { signature: *signature, rows, factors }, start.anchoring);
                let mut space = LaneSpace { jacobians, sides: *velocities };
                let displacements = gather_displacements(zero, members, displacements);
                if signature.follows_positions() {
                    *measured_at = displacements;
                }
                if !pace.first_substep {
                    rows.apply(&mut space, -zero.one());
                    let a =
                        start.velocities[0] * zero.splat(pace.elapsed) + start.whitenings[0].motion(displacements[0]);
                    let b =
                        start.velocities[1] * zero.splat(pace.elapsed) + start.whitenings[1].motion(displacements[1]);
                    let turns = [Quat::from_rotation_vector(a.angular), Quat::from_rotation_vector(b.angular)];
                    anchoring = anchoring.moved(turns, [a.linear, b.linear]);
                }
                let (sides, gauge) = (space.sides, Gauge::new(&anchoring, *signature));
                for (row, jacobian) in rows.rows.iter_mut().zip(jacobians.iter_mut()) {
                    let measure = gauge.measure(row.coordinate, row.position);
                    (row.position, row.drift) = (measure.position, measure.rate(&start.velocities));
                    *jacobian = [
                        start.whitenings[0].wrench(measure.wrenches[0]),
                        start.whitenings[1].wrench(measure.wrenches[1]),
                    ];
                }
                let mut space = LaneSpace { jacobians, sides };
                rows.factor(&space, start.least_coupling);
                rows.apply(&mut space, zero.one());
                *velocities = space.sides;
            },
        );
    }

    pub fn solve(&mut self, zero: L, pass: Pass, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        let (displacements, relaxing) = (&rigid.displacements, pass == Pass::Relax);
        self.0.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            |_| true,
            #[inline(always)]
            |members, batch, velocities| {
                let ConstraintBatch { signature, rows, factors, jacobians, measured_at, residual, .. } = batch;
                let mut rows = ConstraintRows { signature: *signature, rows, factors };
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

    /// Appends the forces of each constraint's rows to the group's.
    pub fn finish(&self, pace: &Pace<S>, group: &mut Group<S>, loads: &mut [S]) {
        let step_rate = S::ONE / pace.dt;
        for (members, batch) in self.0.iter() {
            for (lane, edge) in group.constraints[members.edges()].iter().enumerate() {
                let get = |lanes: &L| lanes.as_slice()[lane % L::LANES];
                let heaviest = &mut loads[edge.rows[0].max(edge.rows[1]) as usize];
                for (index, row) in batch.rows.iter().enumerate() {
                    let (forces, load) =
                        row.unload(index < batch.signature.locked_count(), &pace.substep, step_rate, get);
                    group.constraint_forces.push(forces);
                    *heaviest = load.larger(*heaviest);
                }
                group.residual = get(&batch.residual).larger(group.residual);
            }
        }
    }
}
