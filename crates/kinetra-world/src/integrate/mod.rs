//! The integrators of the Newton and PGS solvers: from one or more evaluations to the next state.

mod coordinates;
mod implicit;

use coordinates::Coordinates;
use kinetra_math::{Motion, Pose, Wrench};
use kinetra_scene::{ConstraintAxis, Integrator};

use crate::forward::{Evaluator, Moment};
use crate::state::State;
use crate::workers::Workers;
use crate::{BodyKind, Number, StepReport};

/// Brings the contacts up to date with bodies that have been moved within a step.
pub(crate) type Collide<'a, S> = &'a mut dyn FnMut(&mut State<S>);

#[derive(Default)]
pub(crate) struct Stepper<S> {
    pub evaluator: Evaluator<S>,
    coordinates: Coordinates<S>,
    /// A weighted sum of the stages' rates.
    sum: Vec<S>,
    /// The kinematic bodies that move, and where they were when the step began.
    driven: Vec<(u32, Pose<S>)>,
    implicit: implicit::Scratch<S>,
    /// The nodes whose state stopped being finite in this step. They are where they were before it.
    pub failed: Vec<u32>,
    report: StepReport<S>,
}

impl<S: Number> Stepper<S> {
    /// Takes the awake nodes through the step. Their contacts are current, and kinematic bodies are left where they are.
    pub fn advance(&mut self, state: &mut State<S>, collide: Collide<S>, workers: Workers) -> StepReport<S> {
        let dt = state.clock.dt;
        self.report = self.evaluator.evaluate(state, Moment { dt, elapsed: S::ZERO }, workers);
        state.read_sensors();
        self.coordinates.begin(state);
        self.coordinates.read_rates(state, &self.evaluator);
        self.driven.clear();
        self.driven.extend(state.driven.members().iter().map(|&body| (body, state.bodies[body].pose)));

        match state.settings.integrator {
            Integrator::ExplicitEuler => self.coordinates.aim(dt, S::ZERO),
            Integrator::Verlet => self.verlet(state, collide, workers),
            Integrator::Rk4 => self.runge_kutta(state, collide, workers),
            _ => {
                for (node, qacc) in self.coordinates.accelerations() {
                    self.implicit.correct(state, node, qacc);
                }
                self.coordinates.aim(dt, dt);
            }
        }
        self.coordinates.arrive(state);

        self.driven.iter().for_each(|&(body, pose)| state.bodies[body].pose = pose);
        self.failed.clear();
        self.failed.extend(self.coordinates.failed_nodes());
        end_step(state);
        StepReport { substeps: 1, ..self.report }
    }

    /// Moves to where the coordinates are aimed, `elapsed` into the step, and takes the rates there.
    fn visit_stage(&mut self, state: &mut State<S>, elapsed: S, collide: Collide<S>, workers: Workers) {
        self.coordinates.visit(state);
        for &(body, pose) in &self.driven {
            let body = &mut state.bodies[body];
            body.pose = pose;
            body.pose = Some(body.pose_after(elapsed)).filter(|moved| moved.is_finite()).unwrap_or(pose);
        }
        collide(state);
        let report = self.evaluator.evaluate(state, Moment { dt: state.clock.dt, elapsed }, workers);
        self.report.iterations = self.report.iterations.max(report.iterations);
        self.report.residual = report.residual.larger(self.report.residual);
        self.coordinates.read_rates(state, &self.evaluator);
    }

    /// The forces at the new position are taken at the velocity that Euler predicts, which keeps the second order.
    fn verlet(&mut self, state: &mut State<S>, collide: Collide<S>, workers: Workers) {
        let dt = state.clock.dt;
        self.sum.clone_from(&self.coordinates.rates);
        self.coordinates.aim(dt, dt * S::HALF);
        self.visit_stage(state, dt, collide, workers);
        self.coordinates.rates.iter_mut().zip(&self.sum).for_each(|(rate, &first)| *rate = (*rate + first) * S::HALF);
        self.coordinates.aim_velocities(dt);
    }

    fn runge_kutta(&mut self, state: &mut State<S>, collide: Collide<S>, workers: Workers) {
        let dt = state.clock.dt;
        self.sum.clone_from(&self.coordinates.rates);
        for (elapsed, weight) in [(dt * S::HALF, S::TWO), (dt * S::HALF, S::TWO), (dt, S::ONE)] {
            self.coordinates.aim(elapsed, S::ZERO);
            self.visit_stage(state, elapsed, collide, workers);
            self.coordinates.express_spins_as_turn_rates(state);
            self.sum.iter_mut().zip(&self.coordinates.rates).for_each(|(sum, &rate)| *sum += rate * weight);
        }
        self.coordinates.rates.copy_from_slice(&self.sum);
        self.coordinates.aim(dt / S::from_int(6), S::ZERO);
    }
}

/// Applies the rigid bodies' damping, forgets the forces that were for this step, and counts the gears' turns.
fn end_step<S: Number>(state: &mut State<S>) {
    let dt = state.clock.dt;
    for place in 0..state.awake.len() {
        let node = state.awake.members()[place];
        state.for_node_bodies(node, |state, body| state.bodies[body].applied = Wrench::ZERO);
        let body = &mut state.bodies[node];
        if body.kind == BodyKind::Dynamic {
            let (angular_kept, linear_kept) = body.kept_by_damping(dt);
            let Motion { angular, linear } = body.velocity;
            body.velocity = Motion { angular: angular * angular_kept, linear: linear * linear_kept };
        } else {
            state.trees[body.tree].applied.fill(S::ZERO);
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
