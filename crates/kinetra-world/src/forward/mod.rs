//! Forward dynamics under the Newton and PGS solvers: from a state and its contacts to forces and accelerations.
//!
//! Each node first gets its acceleration without constraints. Each island then becomes one problem of
//! `kinetra_optimizer`, which reads the world and changes nothing, so that islands can go to threads.

mod constraints;
mod contacts;
mod island;
mod joints;
mod nodes;
mod results;
mod tendons;

use island::Island;
pub(crate) use island::Solutions;
use kinetra_math::{Scalar, Vec3};
use nodes::Nodes;
pub(crate) use nodes::{all_finite, free_joint_center};

use crate::impulse::Islands;
use crate::integrate::Stepper;
use crate::profile::{Stage, Stopwatch, lap};
use crate::state::State;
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
}

/// Items as `(island, item)`, sorted by island.
#[derive(Default)]
struct Members(Vec<(u32, u32)>);

impl Members {
    fn of(&self, island: u32) -> &[(u32, u32)] {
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
    for World { state, scratch, .. } in worlds.iter_mut() {
        scratch.stepper.evaluator.nodes.begin(state, moment);
    }
    run_on_trees(worlds, count, nodes::accelerate_freely);
    lap(worlds, Stage::Dynamics);
    // One world's memory serves all, and stays in the cache.
    let mut solutions = std::mem::take(&mut worlds[0].scratch.solutions);
    for World { state, scratch, .. } in worlds.iter_mut() {
        scratch.stepper.evaluator.constrain(state, moment, &mut solutions, &mut scratch.stopwatch, workers);
    }
    worlds[0].scratch.solutions = solutions;
    lap(worlds, Stage::Solver);
    run_on_trees(worlds, count, nodes::finish_accelerating);
    for World { state, scratch, .. } in worlds {
        scratch.stepper.evaluator.nodes.end(state);
        scratch.stopwatch.lap(Stage::Dynamics);
    }
}

impl<S: Number> Evaluator<S> {
    /// Whether the node at this place among those awake had a finite acceleration.
    pub fn is_sound(&self, place: usize) -> bool {
        self.nodes.all[place].sound
    }

    /// After an [implicit](Moment::implicit) evaluation: an articulation's damping, and its acceleration if that is
    /// [`Damping::Diagonal`].
    pub fn damping(&self, place: usize) -> (Damping, &[S]) {
        (self.nodes.all[place].damping, &self.nodes.factored[place].damped)
    }

    fn constrain(
        &mut self,
        state: &mut State<S>,
        moment: Moment<S>,
        solutions: &mut Vec<Solutions<S>>,
        stopwatch: &mut Stopwatch,
        workers: Workers,
    ) {
        let Self { islands, report, rows, nodes, roster } = self;
        islands.find(state, workers);
        roster.fill(state, islands);
        nodes.number_within_islands(&roster.places.0);
        stopwatch.lap(Stage::Islands);

        let solutions = workers.collect(islands.islands.len(), 4, solutions, &|range, solutions| {
            solutions.clear();
            range.for_each(|island| Island::solve(state, nodes, roster, island as u32, moment, solutions));
        });
        results::forget_forces(state);
        *report = StepReport { islands: islands.islands.len(), contacts: roster.patches.0.len(), ..Default::default() };
        *rows = solutions.iter().map(|solutions| solutions.rows).sum();
        for solutions in solutions {
            solutions.store(state, nodes);
            report.iterations = report.iterations.max(solutions.iterations);
            report.residual = solutions.residual.larger(report.residual);
        }
    }
}

impl Roster {
    fn fill<S: Number>(&mut self, state: &State<S>, islands: &Islands<S>) {
        let island_of = |[a, b]: [u32; 2]| {
            let place = state.awake.place(a).or(state.awake.place(b)).expect("a node of what is active is awake");
            islands.nodes[place as usize].1
        };
        let Self { places: Members(places), patches: Members(patches), constraints: Members(constraints) } = self;
        [&mut *places, patches, constraints].into_iter().for_each(Vec::clear);
        places.extend(islands.nodes.iter().zip(0..).map(|(&(_, island), place)| (island, place)));
        let active = state.contacts.active.members().iter();
        patches.extend(active.map(|&patch| (island_of(state.contacts.ties[patch as usize].nodes), patch)));
        let with_rows = |&&index: &&u32| state.constraints.all[index].signature.row_count() > 0;
        let awake = state.constraints.awake.members().iter().filter(with_rows);
        constraints.extend(awake.map(|&index| (island_of(state.constraints.all[index].nodes), index)));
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
