//! All the substeps of one group of islands.

use kinetra_math::{Kernel, LaneScratch, Lanes, Motion, Pose, Row, Scalar, Vec3};

use super::articulated::Articulated;
use super::bodies::{Side, SolverBody, Whitened};
use super::constraint_lanes::ConstraintLanes;
use super::contact_lanes::ContactLanes;
use super::schedule::{Edge, patch_key, sort_by_colour, sort_constraints};
use super::softness::{Pass, Substep};
use crate::Number;
use crate::constraint::CoordinateForces;
use crate::contact::PatchForces;
use crate::state::State;
use crate::store::NONE;
use crate::tree::Tree;
use crate::workers::Workers;

/// Several points share a bounce, and need a few sweeps to agree on it.
const BOUNCE_SWEEPS: usize = 4;

/// Islands that are solved together, and their results.
#[derive(Default)]
pub(super) struct Group<S> {
    /// How often its substeps are doubled.
    pub level: u8,
    /// How often they may be, should an articulation outrun them.
    most_level: u8,
    /// How often its sweeps are doubled.
    sweep_level: u8,
    /// The rigid bodies. Their rows count from 1.
    pub bodies: Vec<u32>,
    pub trees: Vec<LentTree<S>>,
    pub contacts: Vec<Edge>,
    pub link_contacts: Vec<Edge>,
    pub constraints: Vec<Edge>,
    pub link_constraints: Vec<Edge>,
    /// By rigid body: its pose, its velocity and its heaviest load.
    pub motions: Vec<(Pose<S>, Motion<S>, S)>,
    /// For `contacts`, then for `link_contacts`.
    pub forces: Vec<PatchForces<S>>,
    /// For each row of `constraints`, then of `link_constraints`.
    pub constraint_forces: Vec<CoordinateForces<S>>,
    pub residual: S,
    pub joint_rows: usize,
}

pub(super) struct LentTree<S> {
    pub tree: Box<Tree<S>>,
    pub node: u32,
    /// Whether its mass matrix was singular in some substep.
    pub singular: bool,
    pub load: S,
}

#[derive(Default)]
pub(super) struct GroupScratch<S> {
    rigid: Rigid<S>,
    lanes: LaneScratch,
    articulated: Articulated<S>,
    spare_edges: Vec<Edge>,
}

/// The rigid bodies of a group, by row. Row 0 stands for all that do not move.
#[derive(Default)]
pub(super) struct Rigid<S> {
    pub bodies: Vec<SolverBody<S>>,
    /// Whitened changes since the step began. The articulations' whitened velocities follow, in further rows.
    pub velocities: Vec<Row<S>>,
    /// Those at the start of the substep.
    earlier: Vec<Row<S>>,
    /// Their integral over the substeps so far.
    pub displacements: Vec<Row<S>>,
    loads: Vec<S>,
}

/// Where in the step a sweep is.
pub(super) struct Pace<S> {
    pub workers: Workers,
    pub gravity: Vec3<S>,
    pub dt: S,
    pub substep: Substep<S>,
    /// How far positions have advanced (s).
    pub elapsed: S,
    pub first_substep: bool,
    pub last_substep: bool,
    /// Of its pass.
    pub first_sweep: bool,
    pub last_sweep: bool,
    pub least_bounce_speed: S,
}

impl<S> Pace<S> {
    #[inline(always)]
    pub fn ends_step(&self) -> bool {
        self.last_substep && self.last_sweep
    }
}

impl<S: Scalar> Rigid<S> {
    /// One side of an edge. `body` is [`NONE`] for the world.
    #[inline(always)]
    pub fn side(&self, state: &State<S>, body: u32, row: usize) -> Side<S> {
        if body == NONE { Side::WORLD } else { self.bodies[row].side(&state.bodies[body]) }
    }

    /// The first substep's gravity and forces are in the velocities afterwards.
    fn start(&mut self, state: &State<S>, bodies: &[u32], pace: &Pace<S>) {
        let rows = bodies.len() + 1;
        for table in [&mut self.earlier, &mut self.displacements] {
            table.clear();
            table.resize(rows, [S::ZERO; 8]);
        }
        self.loads.clear();
        self.loads.resize(rows, S::ZERO);
        self.bodies.resize(rows, SolverBody::IMMOVABLE);
        self.velocities.resize(rows, [S::ZERO; 8]);
        for (row, &body) in (1..).zip(bodies) {
            let (body, acceleration) = SolverBody::new(&state.bodies[body], pace.gravity, pace.dt);
            self.bodies[row] = body;
            self.velocities[row] = acceleration.to_columns().map(|rate| rate * pace.substep.length);
        }
    }

    /// Repeats the last substep's change of velocity: that is gravity, and the warm start of every constraint.
    fn warm_start(&mut self) {
        for (now, earlier) in self.velocities.as_flattened_mut().iter_mut().zip(self.earlier.as_flattened_mut()) {
            let change = *now - std::mem::replace(earlier, *now);
            *now += change;
        }
    }

    fn advance(&mut self, substep: S) {
        for (displacement, &velocity) in
            self.displacements.as_flattened_mut().iter_mut().zip(self.velocities.as_flattened())
        {
            *displacement += velocity * substep;
        }
    }
}

/// The stages that run in lanes, whichever lanes those are.
trait LaneStages<S> {
    fn start(&mut self, pace: &Pace<S>, state: &State<S>, group: &Group<S>, rigid: &mut Rigid<S>);
    fn begin_substep(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>);
    fn sweep(&mut self, pass: Pass, pace: &Pace<S>, rigid: &mut Rigid<S>);
    fn bounce(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>);
    fn finish(&mut self, pace: &Pace<S>, group: &mut Group<S>, loads: &mut [S]);
}

struct InLanes<L> {
    zero: L,
    contacts: ContactLanes<L>,
    constraints: ConstraintLanes<L>,
}

impl<S: Scalar, L: Lanes<Scalar = S>> LaneStages<S> for InLanes<L> {
    fn start(&mut self, pace: &Pace<S>, state: &State<S>, group: &Group<S>, rigid: &mut Rigid<S>) {
        self.contacts.start(self.zero, pace, state, &group.contacts, rigid);
        self.constraints.start(self.zero, pace, state, &group.constraints, rigid);
    }

    fn begin_substep(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        self.constraints.linearise(self.zero, pace, rigid);
    }

    fn sweep(&mut self, pass: Pass, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        self.constraints.solve(self.zero, pass, pace, rigid);
        match pass {
            Pass::Push => self.contacts.push(self.zero, pace, rigid),
            Pass::Relax => self.contacts.relax(self.zero, pace, rigid),
        }
    }

    fn bounce(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        if self.contacts.bounces() {
            self.contacts.bounce(self.zero, pace, rigid);
        }
    }

    fn finish(&mut self, pace: &Pace<S>, group: &mut Group<S>, loads: &mut [S]) {
        self.contacts.finish(self.zero, pace, &mut group.forces);
        self.constraints.finish(pace, group, loads);
    }
}

struct ChooseLanes<'a>(&'a mut LaneScratch);

impl<'a, S: Scalar> Kernel<S> for ChooseLanes<'a> {
    type Output = &'a mut dyn LaneStages<S>;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> Self::Output {
        self.0.get::<Option<InLanes<L>>>().get_or_insert_with(|| InLanes {
            zero,
            contacts: ContactLanes::default(),
            constraints: ConstraintLanes::default(),
        })
    }
}

impl<S: Number> Group<S> {
    pub fn reset(&mut self, level: u8, most_level: u8, sweep_level: u8) {
        (self.level, self.most_level, self.sweep_level) = (level, most_level, sweep_level);
        self.bodies.clear();
        self.contacts.clear();
        self.link_contacts.clear();
        self.constraints.clear();
        self.link_constraints.clear();
        self.constraint_forces.clear();
    }

    pub fn solve(&mut self, state: &State<S>, scratch: &mut GroupScratch<S>, workers: Workers) {
        let spare_edges = &mut scratch.spare_edges;
        sort_by_colour(&mut self.contacts, spare_edges, |edge| 4 - edge.class, |edge| patch_key(state, edge));
        self.link_contacts.sort_unstable_by_key(|edge| patch_key(state, edge));
        sort_constraints(&mut self.constraints, spare_edges);
        self.link_constraints.sort_unstable_by_key(|edge| edge.id);
        while !self.take_substeps(state, scratch, workers) {
            self.trees.iter_mut().for_each(|lent| lent.tree.rewind());
            self.level = self.most_level.min(self.level + 2);
        }
    }

    /// False if it gave up, because an articulation needs shorter substeps.
    fn take_substeps(&mut self, state: &State<S>, scratch: &mut GroupScratch<S>, workers: Workers) -> bool {
        let GroupScratch { rigid, lanes, articulated, .. } = scratch;
        let lanes = S::dispatch(state.settings.instruction_set, ChooseLanes(lanes));
        let (substeps, sweeps) = (state.settings.substeps << self.level, state.settings.iterations << self.sweep_level);
        let mut pace = Pace {
            workers,
            gravity: state.tuning.gravity,
            dt: state.clock.dt,
            substep: Substep::new(
                state.clock.dt,
                state.clock.steady_dt,
                substeps,
                state.tuning.max_push_speed,
                self.level > 0,
            ),
            elapsed: S::ZERO,
            first_substep: true,
            last_substep: false,
            first_sweep: true,
            last_sweep: true,
            least_bounce_speed: state.tuning.least_bounce_speed,
        };
        rigid.start(state, &self.bodies, &pace);
        lanes.start(&pace, state, self, rigid);
        articulated.start(&pace, state, self, rigid);
        for substep in 1..=substeps {
            (pace.first_substep, pace.last_substep) = (substep == 1, substep == substeps);
            if !pace.first_substep {
                rigid.warm_start();
            }
            lanes.begin_substep(&pace, rigid);
            articulated.begin_substep(&pace, &mut self.trees, rigid);
            if self.level < self.most_level && self.trees.iter().any(|lent| lent.tree.outruns(pace.substep.length)) {
                return false;
            }
            for pass in [Pass::Push, Pass::Relax] {
                for sweep in 1..=sweeps {
                    (pace.first_sweep, pace.last_sweep) = (sweep == 1, sweep == sweeps);
                    lanes.sweep(pass, &pace, rigid);
                    articulated.sweep(pass, &pace, &self.trees, rigid);
                }
                if pass == Pass::Push {
                    rigid.advance(pace.substep.length);
                    articulated.advance(&pace, &mut self.trees, rigid);
                    pace.elapsed = pace.substep.length * S::from_int(substep as i32);
                }
            }
            for _ in 0..if pace.last_substep { BOUNCE_SWEEPS } else { 0 } {
                lanes.bounce(&pace, rigid);
                articulated.bounce(&pace, rigid);
            }
            articulated.end_substep(&pace, &mut self.trees, rigid);
        }

        self.forces.resize(self.contacts.len() + self.link_contacts.len(), PatchForces::ZERO);
        self.residual = S::ZERO;
        lanes.finish(&pace, self, &mut rigid.loads);
        articulated.finish(&pace, self);
        self.weigh_loads(state, &mut rigid.loads);
        self.move_bodies(state, &pace, rigid);
        true
    }

    fn weigh_loads(&mut self, state: &State<S>, loads: &mut [S]) {
        let (rigid, linked) = self.forces.split_at(self.contacts.len());
        for (edge, forces) in self.contacts.iter().zip(rigid) {
            // Either side will do, as both are in one island.
            let load = &mut loads[edge.rows[1] as usize];
            *load = forces.load.larger(*load);
            self.residual = forces.residual.larger(self.residual);
        }
        for (edge, forces) in self.link_contacts.iter().zip(linked) {
            let side = usize::from(state.bodies[edge.bodies[1]].kind == crate::BodyKind::Link);
            let load = &mut self.trees[edge.rows[side] as usize].load;
            *load = forces.load.larger(*load);
            self.residual = forces.residual.larger(self.residual);
        }
    }

    fn move_bodies(&mut self, state: &State<S>, pace: &Pace<S>, rigid: &Rigid<S>) {
        let bodies = &self.bodies;
        self.motions.resize(bodies.len(), (Pose::IDENTITY, Motion::ZERO, S::ZERO));
        pace.workers.split(&mut self.motions, 256, &|first, motions| {
            for (index, motion) in (first..).zip(motions) {
                let side = rigid.bodies[index + 1].side(&state.bodies[bodies[index]]);
                let travel = side.travel(pace.dt, Whitened::from_columns(rigid.displacements[index + 1]));
                let velocity =
                    side.velocity + side.whitening.motion(Whitened::from_columns(rigid.velocities[index + 1]));
                // Adding zero clears the sign that other lanes' rows may leave on a zero.
                *motion = (side.pose_after(travel + Motion::ZERO), velocity + Motion::ZERO, rigid.loads[index + 1]);
            }
        });
    }
}
