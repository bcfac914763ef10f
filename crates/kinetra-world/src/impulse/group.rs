//! All the substeps of one group of islands.

use kinetra_math::{Kernel, LaneScratch, Lanes, Scalar, Vec3};

use super::articulated::Articulated;
use super::batches::Peak;
use super::constraint_lanes::ConstraintLanes;
use super::contact_lanes::ContactLanes;
use super::order::{Arrivals, patch_key};
use super::rigid::{Moved, Rigid};
use super::schedule::Edge;
use super::softness::{Pass, Substep};
use crate::Number;
use crate::constraint::CoordinateForces;
use crate::contact::{PatchForces, Touch};
use crate::state::State;
use crate::tree::Tree;
use crate::workers::Workers;

/// Several points share a bounce, and need a few sweeps to agree on it.
const BOUNCE_SWEEPS: usize = 4;
/// The fewest edges between rigid bodies that threads share.
const LEAST_SHARED: usize = 3000;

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
    /// Whether it had any in its last step, which gave them back.
    is_articulated: bool,
    pub arrivals: Arrivals,
    /// In the order of solving.
    pub contacts: Vec<Edge>,
    pub link_contacts: Vec<Edge>,
    pub constraints: Vec<Edge>,
    pub link_constraints: Vec<Edge>,
    /// By rigid body.
    pub motions: Vec<Moved<S>>,
    /// By row.
    pub peaks: Vec<Peak<S>>,
    /// For `contacts`, then for `link_contacts`.
    pub forces: Vec<PatchForces<S>>,
    /// For each of `constraints` as many as `most_rows`, then for each row of `link_constraints`.
    pub constraint_forces: Vec<CoordinateForces<S>>,
    pub most_rows: usize,
    /// For `contacts`, where it is news.
    pub touches: Vec<Option<Touch>>,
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
    starts: Vec<u32>,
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
    pub least_impact_speed: S,
}

impl<S> Pace<S> {
    #[inline(always)]
    pub fn ends_step(&self) -> bool {
        self.last_substep && self.last_sweep
    }
}

/// The stages that run in lanes, whichever lanes those are.
trait LaneStages<S>: Send + Sync {
    fn pack(&mut self, group: &Group<S>, stamp: u64);
    fn start(&mut self, pace: &Pace<S>, state: &State<S>, group: &Group<S>, rigid: &mut Rigid<S>);
    fn begin_substep(&mut self, pace: &Pace<S>, state: &State<S>, group: &Group<S>, rigid: &mut Rigid<S>);
    fn sweep(&mut self, pass: Pass, pace: &Pace<S>, rigid: &mut Rigid<S>);
    fn bounce(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>);
    fn finish(&mut self, pace: &Pace<S>, group: &mut Group<S>);
    fn move_bodies(&self, pace: &Pace<S>, state: &State<S>, bodies: &[u32], rigid: &Rigid<S>, out: &mut [Moved<S>]);
}

struct InLanes<L: Lanes> {
    zero: L,
    /// Of the order of edges that was last packed.
    stamp: u64,
    contacts: ContactLanes<L>,
    constraints: ConstraintLanes<L>,
}

impl<S: Scalar, L: Lanes<Scalar = S>> LaneStages<S> for InLanes<L> {
    fn pack(&mut self, group: &Group<S>, stamp: u64) {
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            self.contacts.pack(self.zero, &group.contacts, group.bodies.len() + 1);
            self.constraints.pack(self.zero, &group.constraints, group.bodies.len() + 1);
        }
    }

    fn start(&mut self, pace: &Pace<S>, state: &State<S>, group: &Group<S>, rigid: &mut Rigid<S>) {
        self.contacts.start(self.zero, pace, state, &group.contacts, rigid);
    }

    fn begin_substep(&mut self, pace: &Pace<S>, state: &State<S>, group: &Group<S>, rigid: &mut Rigid<S>) {
        self.constraints.linearise(self.zero, pace, state, &group.constraints, rigid);
    }

    fn sweep(&mut self, pass: Pass, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        self.constraints.solve(self.zero, pass, pace, rigid);
        match pass {
            Pass::Push => self.contacts.push(self.zero, pace, rigid),
            Pass::Relax => self.contacts.relax(self.zero, pace, rigid),
        }
    }

    fn bounce(&mut self, pace: &Pace<S>, rigid: &mut Rigid<S>) {
        self.contacts.bounce(self.zero, pace, rigid);
    }

    fn finish(&mut self, pace: &Pace<S>, group: &mut Group<S>) {
        let Group { contacts, constraints, forces, constraint_forces, touches, peaks, .. } = group;
        peaks.clear();
        peaks.resize(group.bodies.len() + 1, Peak::default());
        touches.resize(contacts.len(), None);
        self.contacts.finish(self.zero, pace, contacts, peaks, touches, forces);
        group.most_rows = self.constraints.most_rows();
        constraint_forces.resize(constraints.len() * group.most_rows, CoordinateForces::default());
        self.constraints.finish(self.zero, pace, peaks, constraint_forces);
    }

    fn move_bodies(&self, pace: &Pace<S>, state: &State<S>, bodies: &[u32], rigid: &Rigid<S>, out: &mut [Moved<S>]) {
        rigid.move_bodies(self.zero, pace, state, bodies, out);
    }
}

struct ChooseLanes<'a>(&'a mut LaneScratch);

impl<'a, S: Scalar> Kernel<S> for ChooseLanes<'a> {
    type Output = &'a mut dyn LaneStages<S>;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> Self::Output {
        self.0.get::<Option<InLanes<L>>>().get_or_insert_with(|| InLanes {
            zero,
            stamp: 0,
            contacts: ContactLanes::default(),
            constraints: ConstraintLanes::default(),
        })
    }
}

impl<S: Number> Group<S> {
    pub fn reset(&mut self, level: u8, most_level: u8, sweep_level: u8) {
        (self.level, self.most_level, self.sweep_level) = (level, most_level, sweep_level);
        self.bodies.clear();
        self.arrivals.clear();
        self.link_contacts.clear();
        self.link_constraints.clear();
    }

    /// Whether it has no articulation, and doubles its substeps and its sweeps this often.
    pub fn is_rigid_at(&self, levels: (u8, u8)) -> bool {
        !self.is_articulated && (self.level, self.sweep_level) == levels
    }

    /// Whether threads share the work within it, rather than take a group each.
    pub fn is_shared(&self) -> bool {
        self.arrivals.len() >= LEAST_SHARED
    }

    pub fn solve(&mut self, state: &State<S>, scratch: &mut GroupScratch<S>, workers: Workers) {
        self.is_articulated = !self.trees.is_empty();
        let sorted = [&mut self.contacts, &mut self.constraints];
        let stamp = self.arrivals.sort(sorted, self.bodies.len() + 1, state, &mut scratch.starts);
        self.link_contacts.sort_unstable_by_key(|edge| patch_key(state, edge));
        self.link_constraints.sort_unstable_by_key(|edge| edge.id);
        while !self.take_substeps(state, stamp, scratch, workers) {
            self.trees.iter_mut().for_each(|lent| lent.tree.rewind());
            self.level = self.most_level.min(self.level + 2);
        }
    }

    /// False if it gave up, because an articulation needs shorter substeps.
    fn take_substeps(&mut self, state: &State<S>, stamp: u64, scratch: &mut GroupScratch<S>, workers: Workers) -> bool {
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
            least_impact_speed: state.tuning.least_impact_speed,
        };
        lanes.pack(self, stamp);
        rigid.start(state, &self.bodies, &pace);
        lanes.start(&pace, state, self, rigid);
        articulated.start(&pace, state, self, rigid);
        for substep in 1..=substeps {
            (pace.first_substep, pace.last_substep) = (substep == 1, substep == substeps);
            if !pace.first_substep {
                rigid.warm_start(workers);
            }
            lanes.begin_substep(&pace, state, self, rigid);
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
                    rigid.advance(workers, pace.substep.length);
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
        lanes.finish(&pace, self);
        articulated.finish(&pace, self);
        self.weigh_loads(state);
        self.motions.resize(self.bodies.len(), Moved::default());
        lanes.move_bodies(&pace, state, &self.bodies, rigid, &mut self.motions);
        true
    }

    fn weigh_loads(&mut self, state: &State<S>) {
        self.residual = self.peaks.iter().fold(self.residual, |most, peak| peak.residual.larger(most));
        let linked = &self.forces[self.contacts.len()..];
        for (edge, forces) in self.link_contacts.iter().zip(linked) {
            let side = usize::from(state.bodies[edge.bodies[1]].kind == crate::BodyKind::Link);
            let load = &mut self.trees[edge.rows[side] as usize].load;
            *load = forces.load.larger(*load);
            self.residual = forces.residual.larger(self.residual);
        }
    }
}
