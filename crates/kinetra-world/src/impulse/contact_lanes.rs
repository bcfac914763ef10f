//! Contacts between rigid bodies, a patch to a lane.

use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use kinetra_math::{Lanes, Mask, Real, Scalar, Vec3, prefetch};

use super::batches::{Batch, Batches, Layout, Peak, Reach};
use super::bodies::Whitened;
use super::gather::{gather_displacements, gather_sides, prefetch_sides};
use super::group::Pace;
use super::patch::{
    FrictionRows, PatchEnds, PatchParts, PatchRows, PointRow, ROLL, RollingRows, RowSpace, SLIDE, TWIST,
};
use super::rigid::Rigid;
use super::schedule::Edge;
use super::softness::{Pass, Softness};
use crate::contact::{PatchColumns, PatchForces, Touch};
use crate::state::State;

/// The linear or the angular half of a row's whitened Jacobian, by side.
type Half<L> = [Vec3<L>; 2];

#[derive(Clone)]
struct Normal<L> {
    softness: Softness<L>,
    /// All points share it.
    linear: Half<L>,
    /// Its dot product with itself.
    coupling: L,
}

#[derive(Clone)]
struct Friction<L> {
    rows: FrictionRows<L>,
    /// From [`SLIDE`] on.
    angular: [Half<L>; 3],
    linear: [Half<L>; 2],
    /// Whether any lane has rolling friction. Few do, so its rows are made when first needed.
    rolls: bool,
    rolling: Option<Box<Rolling<L>>>,
}

#[derive(Clone)]
struct Rolling<L> {
    rows: RollingRows<L>,
    angular: [Half<L>; 2],
}

impl<L: Real> Rolling<L> {
    #[cold]
    fn blank(zero: L) -> Box<Self> {
        Box::new(Self { rows: PatchParts::blank(zero).rolling, angular: [[Vec3::repeat(zero); 2]; 2] })
    }
}

struct Patches<L>(PhantomData<L>);

impl<L: Lanes> Layout for Patches<L> {
    type Hot = Normal<L>;
    type Warm = Friction<L>;
    type Cold = PatchEnds<L>;
    type Row = PointRow<L>;
    type Jacobian = Half<L>;

    #[inline(always)]
    fn row_count(point_count: u64) -> usize {
        point_count as usize
    }

    #[inline(always)]
    fn can_mix(_: u64, _: u64) -> bool {
        true
    }
}

/// The whitened Jacobians of a patch.
#[derive(Clone, Copy)]
struct Jacobians<'a, L> {
    normal: &'a Half<L>,
    normal_coupling: L,
    points: &'a [Half<L>],
    friction: &'a [Half<L>; 3],
    tangents: &'a [Half<L>; 2],
    rolling: &'a [Half<L>],
}

impl<L> Jacobians<'_, L> {
    #[inline(always)]
    fn angular(&self, row: usize) -> &Half<L> {
        match row {
            ..SLIDE => &self.points[row],
            SLIDE..ROLL => &self.friction[row - SLIDE],
            _ => &self.rolling[row - ROLL],
        }
    }
}

impl<L: Lanes> Batch<'_, Patches<L>> {
    /// Only `with_friction` does this read more than its points.
    #[inline(always)]
    fn open(&mut self, with_friction: bool) -> (PatchRows<'_, L>, Jacobians<'_, L>) {
        let (Normal { softness, linear: normal, coupling }, points) =
            (&mut *self.hot, &self.jacobians[..self.rows.len()]);
        let Friction { rows: friction, angular, linear: tangents, rolls, rolling } = &mut *self.warm;
        let (rolling, rolling_halves) = match (with_friction && *rolls, rolling) {
            (true, Some(rolling)) => (Some(&mut rolling.rows), &rolling.angular[..]),
            _ => (None, &[][..]),
        };
        (
            PatchRows { softness, points: self.rows, friction, rolling, ends: self.cold },
            Jacobians {
                normal,
                normal_coupling: *coupling,
                points,
                friction: angular,
                tangents,
                rolling: rolling_halves,
            },
        )
    }
}

#[inline(always)]
fn dot<L: Real>(a: &Half<L>, b: Half<L>) -> L {
    a[0].dot(b[0]) + a[1].dot(b[1])
}

/// The points share their linear part, so a run of them reads and writes the linear velocities once.
struct LaneSpace<'a, L> {
    jacobians: Jacobians<'a, L>,
    sides: &'a mut [Whitened<L>; 2],
    linear_speed: L,
    linear_impulse: L,
}

impl<'a, L: Real> LaneSpace<'a, L> {
    #[inline(always)]
    fn new(jacobians: Jacobians<'a, L>, sides: &'a mut [Whitened<L>; 2]) -> Self {
        let zero = jacobians.normal_coupling.zero();
        Self { jacobians, sides, linear_speed: zero, linear_impulse: zero }
    }
}

impl<L: Real> RowSpace<L> for LaneSpace<'_, L> {
    #[inline(always)]
    fn speed(&self, row: usize) -> L {
        let [a, b] = *self.sides;
        let angular = dot(self.jacobians.angular(row), [a.angular, b.angular]);
        match row {
            ..SLIDE => angular + self.linear_speed,
            SLIDE..TWIST => angular + dot(&self.jacobians.tangents[row - SLIDE], [a.linear, b.linear]),
            _ => angular,
        }
    }

    #[inline(always)]
    fn push(&mut self, row: usize, impulse: L) {
        self.sides[0].angular += self.jacobians.angular(row)[0] * impulse;
        self.sides[1].angular += self.jacobians.angular(row)[1] * impulse;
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
        let Jacobians { normal_coupling, tangents, .. } = &self.jacobians;
        let angular = dot(self.jacobians.angular(first), *self.jacobians.angular(second));
        match first {
            ..SLIDE => angular + *normal_coupling,
            SLIDE..TWIST => angular + dot(&tangents[first - SLIDE], tangents[second - SLIDE]),
            _ => angular,
        }
    }

    #[inline(always)]
    fn begin_points(&mut self) {
        self.linear_speed = dot(self.jacobians.normal, [self.sides[0].linear, self.sides[1].linear]);
        self.linear_impulse = self.linear_speed.zero();
    }

    #[inline(always)]
    fn end_points(&mut self) {
        self.sides[0].linear += self.jacobians.normal[0] * self.linear_impulse;
        self.sides[1].linear += self.jacobians.normal[1] * self.linear_impulse;
    }
}

pub(super) struct ContactLanes<L: Lanes> {
    batches: Batches<Patches<L>>,
    /// Whether any batch has restitution.
    bounces: bool,
}

impl<L: Lanes> Default for ContactLanes<L> {
    fn default() -> Self {
        Self { batches: Batches::default(), bounces: false }
    }
}

impl<S: Scalar, L: Lanes<Scalar = S>> ContactLanes<L> {
    pub fn pack(&mut self, zero: L, edges: &[Edge], row_count: usize) {
        self.batches.pack(edges, row_count, L::LANES, || {
            let (PatchParts { softness, points, friction, ends, .. }, half) =
                (PatchParts::blank(zero), [Vec3::repeat(zero); 2]);
            let friction =
                Friction { rows: friction, angular: [half; 3], linear: [half; 2], rolls: false, rolling: None };
            (Normal { softness, linear: half, coupling: zero }, friction, ends, points[0], half)
        });
    }

    /// Builds the rows of `edges` and applies their warm start.
    pub fn start(&mut self, zero: L, pace: &Pace<S>, state: &State<S>, edges: &[Edge], rigid: &mut Rigid<S>) {
        let bounces = AtomicBool::new(false);
        let (bodies, patches) = (&rigid.bodies, &state.contacts.patches);
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            (Reach::Cold, |_| true),
            #[inline(always)]
            |members| {
                for edge in &edges[members.edges()] {
                    prefetch(&patches[edge.id]);
                    prefetch_sides(state, bodies, edge);
                }
            },
            #[inline(always)]
            |mut batch, velocities| {
                let edges = &edges[batch.members.edges()];
                let (last, count) = (edges.len() - 1, batch.rows.len().min(4));
                let patch = PatchColumns::gather(
                    zero,
                    count,
                    #[inline(always)]
                    |lane| &patches[edges[lane.min(last)].id],
                );
                let sides = gather_sides(zero, state, bodies, batch.members, edges);
                batch.warm.rolls = zero.less(patch.rolling_friction).any();
                if batch.warm.rolls && batch.warm.rolling.is_none() {
                    batch.warm.rolling = Some(Rolling::blank(zero));
                }
                let frame = batch.open(true).0.start(&patch, &sides, pace.gravity, &pace.substep);

                let ([a, b], [first, second]) = ([&sides[0].whitening, &sides[1].whitening], frame.tangents);
                batch.hot.linear = [a.force(-frame.normal), b.force(frame.normal)];
                batch.hot.coupling = dot(&batch.hot.linear, batch.hot.linear);
                batch.warm.linear = [[a.force(-first), b.force(first)], [a.force(-second), b.force(second)]];
                macro_rules! angular {
                    ($row:expr) => {
                        [a.torque(frame.wrench($row, 0).torque), b.torque(frame.wrench($row, 1).torque)]
                    };
                }
                for point in 0..count {
                    batch.jacobians[point] = angular!(point);
                }
                batch.warm.angular = [angular!(SLIDE), angular!(SLIDE + 1), angular!(TWIST)];
                if let Some(rolling) = batch.warm.rolling.as_mut().filter(|_| batch.warm.rolls) {
                    rolling.angular = [angular!(ROLL), angular!(ROLL + 1)];
                }
                if batch.cold.bounces && !bounces.load(Relaxed) {
                    bounces.store(true, Relaxed);
                }
                let (mut rows, jacobians) = batch.open(true);
                rows.weigh_and_warm(
                    #[inline(always)]
                    |point| patch.has_point(point),
                    &mut LaneSpace::new(jacobians, velocities),
                );
            },
        );
        self.bounces = bounces.into_inner();
    }

    pub fn push(&mut self, zero: L, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        self.batches.sweep(
            zero,
            pace.workers,
            &mut rigid.velocities,
            (Reach::Hot, |_| true),
            |_| (),
            #[inline(always)]
            |mut batch, velocities| {
                let (mut rows, jacobians) = batch.open(false);
                rows.solve(&mut LaneSpace::new(jacobians, velocities), Pass::Push, &pace.substep, false);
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
            (Reach::Warm, |_| true),
            |_| (),
            #[inline(always)]
            |mut batch, velocities| {
                let (members, (mut rows, jacobians)) = (batch.members, batch.open(true));
                if pace.first_sweep {
                    let mut travel = gather_displacements(zero, members, displacements);
                    let mut space = LaneSpace::new(jacobians, &mut travel);
                    space.begin_points();
                    for index in 0..rows.points.len().min(4) {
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
            (Reach::Hot, |ends| ends.bounces),
            |_| (),
            #[inline(always)]
            |mut batch, velocities| {
                let (mut rows, jacobians) = batch.open(false);
                rows.bounce(&mut LaneSpace::new(jacobians, velocities), &pace.substep, pace.least_bounce_speed);
            },
        );
    }

    /// Writes each edge's results to its place.
    pub fn finish(
        &mut self,
        zero: L,
        pace: &Pace<S>,
        edges: &[Edge],
        peaks: &mut [Peak<S>],
        touches: &mut [Option<Touch>],
        forces: &mut [PatchForces<S>],
    ) {
        self.batches.unload(
            zero,
            pace.workers,
            peaks,
            (touches, &mut forces[..edges.len()]),
            #[inline(always)]
            |mut batch, peaks, touches, forces| {
                batch.open(true).0.forces(&pace.substep, S::ONE / pace.dt).scatter(forces);
                for (lane, edge) in edges[batch.members.edges()].iter().enumerate() {
                    let touch = Touch::of(&forces[lane], pace.least_impact_speed);
                    touches[lane] = (touch.is_news(edge.touching) | edge.expects_load).then_some(touch);
                    peaks[lane] = Peak { load: forces[lane].load, residual: forces[lane].residual };
                }
            },
        );
    }
}
