//! The integrators of the Newton and PGS solvers: from one or more evaluations to the next state.

mod coordinates;
mod implicit;

use coordinates::Coordinates;
pub(crate) use coordinates::free_acceleration;
use kinetra_math::{Motion, Pose, Wrench, with_compact_instructions};
use kinetra_scene::{ConstraintAxis, Integrator};

use crate::forward::{Evaluator, Moment, evaluate};
use crate::profile::{Stage, lap};
use crate::state::State;
use crate::together::run_on_trees;
use crate::workers::Workers;
use crate::{BodyKind, Number, StepReport, World};

/// Brings a world's contacts up to date with bodies that have been moved within a step.
pub(crate) type Collide<'a, S> = &'a mut dyn FnMut(&mut World<S>);

#[derive(Default)]
pub(crate) struct Stepper<S> {
    pub evaluator: Evaluator<S>,
    coordinates: Coordinates<S>,
    /// A weighted sum of the stages' rates.
    sum: Vec<S>,
    /// The kinematic bodies that move, and where they were when the step began.
    driven: Vec<(u32, Pose<S>)>,
    /// In a world with triggers, the colliders that stages move, and where they were when the step began.
    colliders: Vec<(u32, Pose<S>)>,
    implicit: implicit::Scratch<S>,
    /// The nodes whose state stopped being finite in this step. They are where they were before it.
    pub failed: Vec<u32>,
    pub report: StepReport<S>,
}

#[inline]
fn for_each<S: Number>(worlds: &mut [World<S>], mut visit: impl FnMut(&mut Stepper<S>, &mut State<S>)) {
    worlds.iter_mut().for_each(|world| visit(&mut world.scratch.stepper, &mut world.state));
}

/// Takes the awake nodes of worlds that have one integrator through the step. Their contacts are current, and
/// kinematic bodies are left where they are.
pub(crate) fn advance<S: Number>(worlds: &mut [World<S>], collide: Collide<S>, workers: Workers) {
    let (dt, integrator) = (worlds[0].state.clock.dt, worlds[0].state.settings.integrator);
    let staged = matches!(integrator, Integrator::Verlet | Integrator::Rk4);
    let implicit = !staged && integrator != Integrator::ExplicitEuler;
    evaluate(worlds, Moment { dt, elapsed: S::ZERO, implicit, reports: true }, workers);
    for_each(worlds, |_, state| state.read_sensors());
    lap(worlds, Stage::Sensors);
    for_each(worlds, |stepper, state| stepper.begin(state, staged, implicit));

    match integrator {
        Integrator::ExplicitEuler => for_each(worlds, |it, _| it.coordinates.aim(dt, S::ZERO)),
        Integrator::Verlet => verlet(worlds, dt, collide, workers),
        Integrator::Rk4 => runge_kutta(worlds, dt, collide, workers),
        _ => for_each(worlds, |stepper, state| stepper.set_out_implicitly(state, dt)),
    }
    if !implicit {
        for_each(worlds, |it, state| it.coordinates.set_out(state, Some(dt)));
    }
    arrive(worlds);

    for_each(worlds, |Stepper { driven, failed, coordinates, .. }, state| {
        driven.iter().for_each(|&(body, pose)| state.bodies[body].pose = pose);
        failed.clear();
        failed.extend(coordinates.failed_nodes());
        end_step(state);
    });
}

impl<S: Number> Stepper<S> {
    /// Follows the first evaluation.
    fn begin(&mut self, state: &mut State<S>, staged: bool, implicit: bool) {
        self.report = StepReport { substeps: 1, ..self.evaluator.report };
        self.coordinates.begin(state);
        if !implicit {
            self.coordinates.read_rates(state, &self.evaluator);
        }
        self.driven.clear();
        if !staged {
            return;
        }
        self.sum.clone_from(&self.coordinates.rates);
        self.driven.extend(state.driven.members().iter().map(|&body| (body, state.bodies[body].pose)));
        if state.has_triggers() {
            let simulated = state.awake.members().iter().flat_map(|&node| state.node_bodies(node));
            let colliders =
                simulated.chain(state.driven.members().iter().copied()).flat_map(|it| state.colliders_of(it));
            self.colliders.extend(colliders.map(|collider| (collider, state.colliders[collider].world_pose)));
        }
    }

    /// Takes an Euler step, as far as [`Coordinates::set_out`].
    fn set_out_implicitly(&mut self, state: &mut State<S>, dt: S) {
        let Self { coordinates, implicit, evaluator, .. } = self;
        if evaluator.has_plain_trees() {
            return coordinates.set_out_plain_trees(state, evaluator, dt);
        }
        coordinates.read_rates(state, evaluator);
        for (place, node, qacc) in coordinates.accelerations() {
            implicit.correct(state, node, (evaluator, place), qacc);
        }
        coordinates.aim(dt, dt);
        coordinates.set_out(state, Some(dt));
    }

    /// Calls `look` while the colliders that stages moved are back where the step began. It comes once in a step.
    pub fn as_before_stages(&mut self, state: &mut State<S>, look: impl FnOnce(&mut State<S>)) {
        for (collider, pose) in &mut self.colliders {
            std::mem::swap(&mut state.colliders[*collider].world_pose, pose);
        }
        look(state);
        self.colliders.drain(..).for_each(|(collider, pose)| state.colliders[collider].world_pose = pose);
    }
}

/// Takes the articulations that have set out to where they are aimed.
fn arrive<S: Number>(worlds: &mut [World<S>]) {
    run_on_trees(worlds, |it| it.coordinates.node_count(), coordinates::move_trees);
    for_each(worlds, |it, state| {
        with_compact_instructions(
            state.settings.instruction_set,
            #[inline(always)]
            || it.coordinates.settle(state),
        )
    });
}

/// Moves to where the coordinates are aimed, `elapsed` into the step, and takes the rates there.
fn visit_stage<S: Number>(worlds: &mut [World<S>], elapsed: S, collide: Collide<S>, workers: Workers) {
    for_each(worlds, |it, state| it.coordinates.set_out(state, None));
    arrive(worlds);
    for world in worlds.iter_mut() {
        for &(body, pose) in &world.scratch.stepper.driven {
            let body = &mut world.state.bodies[body];
            body.pose = pose;
            body.pose = Some(body.pose_after(elapsed)).filter(|moved| moved.is_finite()).unwrap_or(pose);
        }
        collide(world);
    }
    let dt = worlds[0].state.clock.dt;
    evaluate(worlds, Moment { dt, elapsed, implicit: false, reports: elapsed == dt }, workers);
    for_each(worlds, |Stepper { report, evaluator, coordinates, .. }, state| {
        report.iterations = report.iterations.max(evaluator.report.iterations);
        report.residual = evaluator.report.residual.larger(report.residual);
        coordinates.read_rates(state, evaluator);
    });
}

/// The forces at the new position are taken at the velocity that Euler predicts, which keeps the second order.
fn verlet<S: Number>(worlds: &mut [World<S>], dt: S, collide: Collide<S>, workers: Workers) {
    for_each(worlds, |it, _| it.coordinates.aim(dt, dt * S::HALF));
    visit_stage(worlds, dt, collide, workers);
    for_each(worlds, |Stepper { coordinates, sum, .. }, _| {
        coordinates.rates.iter_mut().zip(sum).for_each(|(rate, first)| *rate = (*rate + *first) * S::HALF);
        coordinates.aim_velocities(dt);
    });
}

fn runge_kutta<S: Number>(worlds: &mut [World<S>], dt: S, collide: Collide<S>, workers: Workers) {
    for (elapsed, weight) in [(dt * S::HALF, S::TWO), (dt * S::HALF, S::TWO), (dt, S::ONE)] {
        for_each(worlds, |it, _| it.coordinates.aim(elapsed, S::ZERO));
        visit_stage(worlds, elapsed, collide, workers);
        for_each(worlds, |Stepper { coordinates, sum, .. }, state| {
            coordinates.express_spins_as_turn_rates(state);
            sum.iter_mut().zip(&coordinates.rates).for_each(|(sum, &rate)| *sum += rate * weight);
        });
    }
    for_each(worlds, |Stepper { coordinates, sum, .. }, _| {
        coordinates.rates.copy_from_slice(sum);
        coordinates.aim(dt / S::from_int(6), S::ZERO);
    });
}

/// Applies the rigid bodies' damping, forgets the forces that were for this step, and counts the gears' turns.
fn end_step<S: Number>(state: &mut State<S>) {
    let dt = state.clock.dt;
    for place in 0..state.awake.len() {
        let node = state.awake.members()[place];
        let body = &mut state.bodies[node];
        if body.kind == BodyKind::Dynamic {
            let (angular_kept, linear_kept) = body.kept_by_damping(dt);
            let Motion { angular, linear } = body.velocity;
            body.velocity = Motion { angular: angular * angular_kept, linear: linear * linear_kept };
            body.applied = Wrench::ZERO;
        } else {
            let tree = &mut state.trees[body.tree];
            tree.applied.fill(S::ZERO);
            if !tree.work.center_wrenches.is_empty() {
                tree.moving_bodies.iter().for_each(|&link| state.bodies[link].applied = Wrench::ZERO);
            }
        }
    }
    let gear = ConstraintAxis::Gear as usize;
    for place in 0..state.constraints.awake.len() {
        let index = state.constraints.awake.members()[place];
        let data = &state.constraints.all[index];
        if data.signature.rows().any(|coordinate| coordinate == gear) {
            let turn = state.measure(data, data.signature, gear).rate(&state.velocities(data)) * dt;
            state.constraints.all[index].coordinates[gear].forces.position += turn;
        }
    }
}
