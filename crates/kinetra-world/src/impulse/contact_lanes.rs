//! Contacts between rigid bodies, a patch to a lane.

use std::mem::offset_of;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use kinetra_math::{Lanes, Real, Scalar, Vec3, prefetch, prefetch_start};

use super::batches::Batches;
use super::bodies::Whitened;
use super::gather::{gather_displacements, gather_sides, prefetch_sides};
use super::group::{Outcome, Pace};
use super::patch::{PatchRows, ROLL, ROWS, RowSpace, SLIDE, TWIST};
use super::rigid::Rigid;
use super::schedule::Edge;
use super::softness::Pass;
use crate::contact::{PatchColumns, PatchForces, Touch};
use crate::state::State;

/// The whitened Jacobians of a patch, by row and side.
#[derive(Clone, Copy)]
#[repr(C)]
struct Jacobians<L> {
    /// The linear part that all points share, and its dot product with itself.
    normal: [Vec3<L>; 2],
    normal_coupling: L,
    angular: [[Vec3<L>; 2]; ROWS],
    tangents: [[Vec3<L>; 2]; 2],
}

#[inline(always)]
fn dot<L: Real>(a: &[Vec3<L>; 2], b: [Vec3<L>; 2]) -> L {
    a[0].dot(b[0]) + a[1].dot(b[1])
}

/// The points share their linear part, so a run of them reads and writes the linear velocities once.
struct LaneSpace<'a, L> {
    jacobians: &'a Jacobians<L>,
    sides: &'a mut [Whitened<L>; 2],
    linear_speed: L,
    linear_impulse: L,
}

impl<'a, L: Real> LaneSpace<'a, L> {
    #[inline(always)]
    fn new(jacobians: &'a Jacobians<L>, sides: &'a mut [Whitened<L>; 2]) -> Self {
        let zero = jacobians.normal_coupling.zero();
        Self { jacobians, sides, linear_speed: zero, linear_impulse: zero }
    }
}

impl<L: Real> RowSpace<L> for LaneSpace<'_, L> {
    #[inline(always)]
    fn speed(&self, row: usize) -> L {
        let [a, b] = *self.sides;
        let angular = dot(&self.jacobians.angular[row], [a.angular, b.angular]);
        match row {
            ..SLIDE => angular + self.linear_speed,
            SLIDE..TWIST => angular + dot(&self.jacobians.tangents[row - SLIDE], [a.linear, b.linear]),
            _ => angular,
        }
    }

    #[inline(always)]
    fn push(&mut self, row: usize, impulse: L) {
        self.sides[0].angular += self.jacobians.angular[row][0] * impulse;
        self.sides[1].angular += self.jacobians.angular[row][1] * impulse;
        if row < SLIDE {
            self.linear_speed += self.jacobians.normal_coupling * impulse;
            self.linear_impulse += impulse;
        } else if row < TWIST {
            self.sides[0].linear += self.jacobians.tangents[row - SLIDE][0] * impulse;
            self.sides[1].linear += self.jacobians.tangents[row - SLIDE][1] * impulse;
        }
    }

    #[inline(always)]
    fn coupling(&self, first: usize, second: usize) -> L {
        let Jacobians { normal_coupling, angular, tangents, .. } = self.jacobians;
        let angular = dot(&angular[first], angular[second]);
        match first {
            ..SLIDE => angular + *normal_coupling,
            SLIDE..TWIST => angular + dot(&tangents[first - SLIDE], tangents[second - SLIDE]),
            _ => angular,
        }
    }

    #[inline(always)]
    fn begin_points(&mut self) {
        self.linear_speed = dot(&self.jacobians.normal, [self.sides[0].linear, self.sides[1].linear]);
        self.linear_impulse = self.linear_speed.zero();
    }

    #[inline(always)]
    fn end_points(&mut self) {
        self.sides[0].linear += self.jacobians.normal[0] * self.linear_impulse;
        self.sides[1].linear += self.jacobians.normal[1] * self.linear_impulse;
    }
}

#[repr(C)]
struct ContactBatch<L> {
    rows: PatchRows<L>,
    jacobians: Jacobians<L>,
    normal: Vec3<L>,
}

impl<L: Real> ContactBatch<L> {
    /// Hints that a sweep is about to read it.
    #[inline(always)]
    fn prefetch(&self, pass: Pass) {
        let (Jacobians { angular, tangents, .. }, count) = (&self.jacobians, self.rows.count.min(4));
        prefetch_start(&self.jacobians, offset_of!(Jacobians<L>, angular) + count * size_of_val(&angular[0]));
        self.rows.prefetch(pass);
        if pass == Pass::Relax {
            prefetch_start(&angular[SLIDE], (ROLL - SLIDE) * size_of_val(&angular[0]));
            prefetch(tangents);
        }
    }
}

pub(super) struct ContactLanes<L> {
    batches: Batches<ContactBatch<L>>,
    /// Whether any batch has restitution.
    bounces: bool,
}

impl<L> Default for ContactLanes<L> {
    fn default() -> Self {
        Self { batches: Batches::default(), bounces: false }
    }
}

impl<S: Scalar, L: Lanes<Scalar = S>> ContactLanes<L> {
    pub fn pack(&mut self, zero: L, edges: &[Edge], row_count: usize) {
        let blank = || {
            let pair = [Vec3::repeat(zero); 2];
            let jacobians =
                Jacobians { normal: pair, normal_coupling: zero, angular: [pair; ROWS], tangents: [pair; 2] };
            ContactBatch { rows: PatchRows::blank(zero), jacobians, normal: pair[0] }
        };
        self.batches.pack(edges, row_count, L::LANES, |_, _| true, blank);
    }

    /// Builds the rows of `edges` and applies their warm start.
    pub fn start(&mut self, zero: L, pace: &Pace<S>, state: &State<S>, edges: &[Edge], rigid: &mut Rigid<S>) {
        let bounces = AtomicBool::new(false);
        let (bodies, patches) = (&rigid.bodies, &state.contacts.patches);
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            |_| true,
            #[inline(always)]
            |members, _| {
                for edge in &edges[members.edges()] {
                    prefetch(&patches[edge.id]);
                    prefetch_sides(state, bodies, edge);
                }
            },
            #[inline(always)]
            |members, batch, velocities| {
                let edges = &edges[members.edges()];
                let (last, count) = (edges.len() - 1, edges.iter().fold(0, |most, edge| most.max(edge.class as usize)));
                let patch = PatchColumns::gather(zero, count, #[inline(always)] |lane| &patches[edges[lane.min(last)].id]);
                let sides = gather_sides(zero, state, bodies, members, edges);
                let frame = batch.rows.start(&patch, count, &sides, pace.gravity, &pace.substep);

                let ([a, b], jacobians) = ([&sides[0].whitening, &sides[1].whitening], &mut batch.jacobians);
                let [first, second] = frame.tangents;
                jacobians.normal = [a.force(-frame.normal), b.force(frame.normal)];
                jacobians.normal_coupling = dot(&jacobians.normal, jacobians.normal);
                jacobians.tangents = [[a.force(-first), b.force(first)], [a.force(-second), b.force(second)]];
                macro_rules! whiten {
                    ($($row:expr),*) => {{$(
                        jacobians.angular[$row] = [a.torque(frame.wrench($row, 0).torque), b.torque(frame.wrench($row, 1).torque)];
                    )*}};
                }
                for point in 0..count.min(4) {
                    whiten!(point);
                }
                whiten!(SLIDE, SLIDE + 1, TWIST);
                if batch.rows.rolls {
                    whiten!(ROLL, ROLL + 1);
                }
                batch.normal = frame.normal;
                if batch.rows.bounces && !bounces.load(Relaxed) {
                    bounces.store(true, Relaxed);
                }
                batch.rows.weigh_and_warm(#[inline(always)] |point| patch.has_point(point), &mut LaneSpace::new(jacobians, velocities));
            },
        );
        self.bounces = bounces.into_inner();
    }

    pub fn push(&mut self, zero: L, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            |_| true,
            #[inline(always)]
            |_, batch| batch.prefetch(Pass::Push),
            #[inline(always)]
            |_, batch, velocities| {
                batch.rows.solve(&mut LaneSpace::new(&batch.jacobians, velocities), Pass::Push, &pace.substep, false);
            },
        );
    }

    /// The first relaxing sweep of a substep also brings the gaps up to date.
    pub fn relax(&mut self, zero: L, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        let displacements = &rigid.displacements;
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            |_| true,
            #[inline(always)]
            |_, batch| batch.prefetch(Pass::Relax),
            #[inline(always)]
            |members, ContactBatch { jacobians, rows, .. }, velocities| {
                if pace.first_sweep {
                    let mut travel = gather_displacements(zero, members, displacements);
                    let mut space = LaneSpace::new(jacobians, &mut travel);
                    space.begin_points();
                    for index in 0..rows.count.min(4) {
                        let row = &mut rows.points[index];
                        row.gap = row.start_gap + (row.drift * zero.splat(pace.elapsed) + space.speed(index));
                    }
                }
                rows.solve(&mut LaneSpace::new(jacobians, velocities), Pass::Relax, &pace.substep, pace.ends_step());
                if pace.last_sweep {
                    rows.end_substep();
                }
            },
        );
    }

    pub fn bounce(&mut self, zero: L, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        if !self.bounces {
            return;
        }
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            |batch| batch.rows.bounces,
            |_, _| (),
            #[inline(always)]
            |_, batch, velocities| {
                batch.rows.bounce(
                    &mut LaneSpace::new(&batch.jacobians, velocities),
                    &pace.substep,
                    pace.least_bounce_speed,
                );
            },
        );
    }

    /// Writes each edge's results to its place.
    pub fn finish(&self, zero: L, pace: &Pace<S>, outcomes: &mut [Outcome<S>], forces: &mut [PatchForces<S>]) {
        let forces = &mut forces[..outcomes.len()];
        self.batches.unload(
            zero,
            pace.workers,
            (outcomes, forces),
            #[inline(always)]
            |batch, first_lane, outcomes, forces| {
                batch.rows.forces(batch.normal, &pace.substep, S::ONE / pace.dt).scatter(first_lane, forces);
                for (outcome, forces) in outcomes.iter_mut().zip(forces) {
                    let touch = Touch::of(forces, pace.least_impact_speed);
                    *outcome = Outcome { load: forces.load, residual: forces.residual, touch };
                }
            },
        );
    }
}
