//! Forward dynamics under the Newton and PGS solvers: from a state and its contacts to forces and accelerations.
//!
//! Each island becomes one problem of `kinetra_optimizer`, which reads the world and changes nothing, so that islands
//! can go to threads. Under Newton, an articulation that is alone in its island is tried first, in its own coordinates.
//! The nodes that are left get their accelerations without constraints, and their islands are solved in whitened ones.

mod constraints;
mod contacts;
mod island;
mod joints;
mod lone;
mod nodes;
mod results;
mod tendons;

pub(crate) use island::Solutions;
use kinetra_math::{Scalar, Vec3};
use kinetra_scene::Solver;
use nodes::Nodes;
pub(crate) use nodes::{all_finite, free_joint_center};

use crate::impulse::Islands;
use crate::integrate::Stepper;
use crate::profile::{Stage, lap};
use crate::state::State;
use crate::step::Scratch;
use crate::store::NONE;
use crate::together::run_on_trees;
use crate::tree::Damping;
use crate::workers::Workers;
use crate::{Number, StepReport, World};

/// In an island of more nodes than this, their order is chosen to keep the Hessian narrow.
const MOST_UNSORTED: usize = 8;

/// When an evaluation takes place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<S> {
    /// The length of the step (s).
    pub dt: S,
    /// How far into it (s).
    pub elapsed: S,
    /// Whether the integrator takes damping implicitly.
    pub implicit: bool,
    /// Whether anything reads the forces of its contacts, joints and constraints. If not, they are not stored.
    pub reports: bool,
}

/// Items as `(island, item)`, sorted by island.
#[derive(Default)]
struct Members(Vec<(u32, u32)>);

impl Members {
    #[inline]
    fn of(&self, island: u32) -> &[(u32, u32)] {
        if self.0.last().is_none_or(|last| last.0 == 0) {
            return if island == 0 { &self.0 } else { &[] };
        }
        let rest = &self.0[self.0.partition_point(|member| member.0 < island)..];
        &rest[..rest.partition_point(|member| member.0 == island)]
    }
}

/// The members of each island.
#[derive(Default)]
struct Roster {
    /// The nodes' places among those awake.
    places: Members,
    patches: Members,
    constraints: Members,
}

#[derive(Default)]
pub(crate) struct Evaluator<S> {
    pub islands: Islands<S>,
    /// Of the last evaluation.
    pub report: StepReport<S>,
    pub rows: usize,
    nodes: Nodes<S>,
    roster: Roster,
}

/// Stores the acceleration of every awake node of some worlds, and the forces of its contacts, joints and constraints.
pub(crate) fn evaluate<S: Number>(worlds: &mut [World<S>], moment: Moment<S>, workers: Workers) {
    let count = |stepper: &Stepper<S>| stepper.evaluator.nodes.all.len();
    // One world's memory serves all, and stays in the cache.
    let (mut solutions, mut is_done) = (std::mem::take(&mut worlds[0].scratch.solutions), true);
    for World { state, scratch, .. } in worlds.iter_mut() {
        let Scratch { stepper: Stepper { evaluator, .. }, stopwatch, .. } = &mut **scratch;
        evaluator.nodes.begin(state, moment);
        stopwatch.lap(Stage::Forces);
        evaluator.find_islands(state, workers);
        if moment.reports {
            results::forget_forces(state);
        }
        stopwatch.lap(Stage::Islands);
        let has_budget = state.settings.optimizer.iterations > 0;
        if has_budget && state.settings.solver != Solver::Pgs && !evaluator.nodes.factored.is_empty() {
            evaluator.solve_alone(state, moment, &mut solutions, workers);
        }
        is_done &= evaluator.nodes.all.iter().all(|node| node.is_solved);
        stopwatch.lap(Stage::Solver);
    }
    if !is_done {
        run_on_trees(worlds, count, nodes::accelerate_freely);
        lap(worlds, Stage::Dynamics);
        for World { state, scratch, .. } in worlds.iter_mut() {
            let evaluator = &mut scratch.stepper.evaluator;
            evaluator.nodes.number_within_islands(&evaluator.roster.places.0);
            evaluator.solve(island::solve, state, moment, &mut solutions, workers);
        }
        lap(worlds, Stage::Solver);
        run_on_trees(worlds, count, nodes::finish_accelerating);
        for World { state, scratch, .. } in worlds.iter_mut() {
            scratch.stepper.evaluator.nodes.end(state);
        }
        lap(worlds, Stage::Dynamics);
    }
    worlds[0].scratch.solutions = solutions;
}

/// A way to solve the island of this index.
type Way<S> = for<'a> fn(&'a State<S>, &'a Nodes<S>, &Roster, u32, Moment<S>, &'a mut Solutions<S>);

impl<S: Number> Evaluator<S> {
    /// Whether the node at this place among those awake had a finite acceleration.
    pub fn is_sound(&self, place: usize) -> bool {
        self.nodes.all[place].sound
    }

    /// After an [implicit](Moment::implicit) evaluation: an articulation's damping, and its acceleration if that is
    /// [`Damping::Diagonal`].
    pub fn damping(&self, place: usize) -> (Damping, &[S]) {
        let (node, Nodes { damped, factored, .. }) = (&self.nodes.all[place], &self.nodes);
        (node.damping, if node.is_solved { &damped[node.damped.clone()] } else { &factored[place].damped })
    }

    /// After an implicit evaluation: whether all nodes are sound articulations that need no more than [`Self::damping`].
    pub fn has_plain_trees(&self) -> bool {
        self.nodes.all.iter().all(|node| node.sound && node.rigid.is_none() && node.damping != Damping::General)
    }

    fn find_islands(&mut self, state: &mut State<S>, workers: Workers) {
        let Self { islands, report, rows, roster, .. } = self;
        if !state.settings.sleep && are_apart(state) {
            islands.assume_apart(state.awake.members());
        } else {
            islands.find(state, workers);
        }
        roster.fill(state, islands);
        *report = StepReport { islands: islands.islands.len(), contacts: roster.patches.0.len(), ..Default::default() };
        *rows = 0;
    }

    fn solve(
        &mut self,
        way: Way<S>,
        state: &mut State<S>,
        moment: Moment<S>,
        solutions: &mut Vec<Solutions<S>>,
        workers: Workers,
    ) {
        let Self { islands, nodes, roster, .. } = self;
        let solutions = workers.collect(islands.islands.len(), 4, solutions, &|range, solutions| {
            solutions.clear();
            range.for_each(|island| way(state, nodes, roster, island as u32, moment, solutions));
        });
        solutions.iter().for_each(|solutions| self.take(solutions, state));
    }

    /// Solves each articulation that is alone in its island. Without threads, each gets its results at once.
    fn solve_alone(
        &mut self,
        state: &mut State<S>,
        moment: Moment<S>,
        solutions: &mut Vec<Solutions<S>>,
        workers: Workers,
    ) {
        let Some(out) = solutions.first_mut().filter(|_| workers.0 == 1) else {
            return self.solve(lone::solve_and_keep, state, moment, solutions, workers);
        };
        out.clear();
        for island in 0..self.islands.islands.len() as u32 {
            if let Some(place) = lone::solve(state, &self.nodes, &self.roster, island, moment, out) {
                let solved = &out.articulated;
                self.nodes.take_solved(place as usize, [&solved.qacc, &solved.damped], &solved.zones, state);
            }
        }
        self.take(out, state);
    }

    #[inline]
    fn take(&mut self, solutions: &Solutions<S>, state: &mut State<S>) {
        solutions.store(state, &mut self.nodes);
        self.rows += solutions.rows;
        self.report.iterations = self.report.iterations.max(solutions.iterations);
        self.report.residual = solutions.residual.larger(self.report.residual);
    }
}

/// Whether no contact and no constraint joins two nodes.
fn are_apart<S: Number>(state: &State<S>) -> bool {
    let is_one = |[a, b]: [u32; 2]| a == b || a == NONE || b == NONE;
    state.awake.len() == 1
        || (state.contacts.active.members().iter().all(|&patch| is_one(state.contacts.ties[patch as usize].nodes))
            && state.constraints.awake.members().iter().all(|&index| is_one(state.constraints.all[index].nodes)))
}

impl Roster {
    fn fill<S: Number>(&mut self, state: &State<S>, islands: &Islands<S>) {
        let island_of = |&[a, b]: &[u32; 2]| {
            if islands.islands.len() == 1 {
                return 0;
            }
            let place = state.awake.place(a).or(state.awake.place(b)).expect("a node of what is active is awake");
            islands.nodes[place as usize].1
        };
        let Self { places: Members(places), patches: Members(patches), constraints: Members(constraints) } = self;
        [&mut *places, patches, constraints].into_iter().for_each(Vec::clear);
        for (&(_, island), place) in islands.nodes.iter().zip(0..) {
            places.push((island, place));
        }
        for &patch in state.contacts.active.members() {
            patches.push((island_of(&state.contacts.ties[patch as usize].nodes), patch));
        }
        for &index in state.constraints.awake.members() {
            let data = &state.constraints.all[index];
            if data.signature.row_count() > 0 {
                constraints.push((island_of(&data.nodes), index));
            }
        }
        if islands.islands.len() > 1 {
            [&mut *places, patches, constraints].into_iter().for_each(|members| members.sort_unstable());
        }
        for members in places.chunk_by_mut(|a, b| a.0 == b.0).filter(|members| members.len() > MOST_UNSORTED) {
            sort_along_longest_side(members, |place| state.bodies[islands.nodes[place as usize].0].pose.translation);
        }
    }
}

/// Nodes that touch are near each other, and so end up near each other in this order.
fn sort_along_longest_side<S: Scalar>(members: &mut [(u32, u32)], position: impl Fn(u32) -> Vec3<S>) {
    let positions = || members.iter().map(|member| position(member.1));
    let sides =
        positions().reduce(Vec3::max).unwrap_or(Vec3::ZERO) - positions().reduce(Vec3::min).unwrap_or(Vec3::ZERO);
    let axis = (0..3).find(|&axis| sides[axis] == sides.max_component()).unwrap_or(0);
    members
        .sort_unstable_by(|a, b| position(a.1)[axis].to_f64().total_cmp(&position(b.1)[axis].to_f64()).then(a.cmp(b)));
}
