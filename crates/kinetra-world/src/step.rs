//! One step of a world.

use crate::contact::Hook;
use crate::error::{positive, require};
use crate::forward::Moment;
use crate::integrate::Stepper;
use crate::settings::require_optimizers;
use crate::state::State;
use crate::workers::Workers;
use crate::{
    Number, PendingContact, World, WorldError, broad, character, contact, continuous, impulse, trigger, vehicle,
};

/// With fewer colliders and links awake than this, threads cost more than they save.
const LEAST_FOR_THREADS: usize = 96;

/// How a step went. What happened in it is in [`World::events`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepReport<S> {
    /// The largest correction that the solver's last sweep still made to a contact or a joint (m/s or rad/s).
    /// Under Newton and PGS, the largest figure that was last held against the tolerance.
    pub residual: S,
    /// The most iterations that Newton or PGS took for an island.
    pub iterations: u32,
    /// The most substeps that an island took.
    pub substeps: u32,
    /// The number of islands that were simulated.
    pub islands: usize,
    /// The number of contact patches that were solved.
    pub contacts: usize,
    /// The number of bodies that were frozen because their state stopped being finite.
    pub frozen: usize,
}

/// Memory that steps reuse, so that a steady one allocates nothing. No result depends on what is in it.
#[derive(Default)]
pub(crate) struct Scratch<S> {
    broad: broad::Scratch<S>,
    narrow: contact::Scratch<S>,
    solver: impulse::Solver<S>,
    stepper: Stepper<S>,
    characters: character::Scratch<S>,
    vehicles: vehicle::Scratch<S>,
    sweeps: continuous::Scratch<S>,
    adhesion: crate::spawn::Adhesion<S>,
    hooked: Vec<([u32; 2], u32)>,
    footings: Vec<contact::Footing<S>>,
    triggers: trigger::Scratch<S>,
}

impl<S: Number> World<S> {
    /// Advances the world by `dt` seconds. Afterwards poses, contacts and queries are all current.
    pub fn step(&mut self, dt: S) -> Result<StepReport<S>, WorldError> {
        self.step_hooked(dt, None)
    }

    /// [`Self::step`], with a hook that may drop or change the contacts of [hooked](crate::ColliderRef::is_hooked)
    /// colliders.
    ///
    /// It gets each such contact that is awake, and touches or may touch in this step, once, in the order of the
    /// colliders' handles. The calls come one after another, though perhaps on one of the world's threads. An
    /// integrator that evaluates several times in a step calls it for each evaluation.
    pub fn step_with(
        &mut self,
        dt: S,
        mut hook: impl FnMut(&mut PendingContact<'_, S>) + Send,
    ) -> Result<StepReport<S>, WorldError> {
        self.step_hooked(dt, Some(&mut hook))
    }

    /// Finds the contacts, forces, accelerations and sensor values of the present state, and moves nothing.
    ///
    /// The impulse solver has no forces but a step's, so under it this evaluates as Newton does.
    pub fn forward(&mut self) -> Result<StepReport<S>, WorldError> {
        require_optimizers::<S>().map(|()| S::evaluate_world(self))
    }

    pub(crate) fn evaluate(&mut self) -> StepReport<S> {
        let Self { state, scratch: Scratch { broad, narrow, stepper, adhesion, .. }, .. } = self;
        let dt = if state.clock.dt > S::ZERO { state.clock.dt } else { S::from_f64(state.settings.expected_timestep) };
        state.prepare_sensors();
        state.find_pairs(broad, Workers::ONE);
        state.update_contacts(narrow, Workers::ONE);
        state.adhere(adhesion, dt);
        let report = stepper.evaluator.evaluate(state, Moment { dt, elapsed: S::ZERO }, Workers::ONE);
        state.read_sensors();
        state.release(adhesion);
        report
    }

    fn step_hooked(&mut self, dt: S, hook: Option<Hook<'_, S>>) -> Result<StepReport<S>, WorldError> {
        positive("the time step", dt)?;
        require(dt >= S::from_f64(1e-7) && dt <= S::from_int(1000), "the time step", "from 1e-7 to 1000 s")?;
        Ok(S::step_world(self, dt, hook))
    }

    pub(crate) fn step_checked(&mut self, dt: S, hook: Option<Hook<'_, S>>) -> StepReport<S> {
        let busy = self.state.awake.len().max(self.moved.len()) >= LEAST_FOR_THREADS;
        match self.pool.clone().filter(|_| busy) {
            Some(pool) => pool.install(|| self.run_stages(dt, hook, Workers(pool.current_num_threads()))),
            None => self.run_stages(dt, hook, Workers::ONE),
        }
    }

    fn run_stages(&mut self, dt: S, mut hook: Option<Hook<'_, S>>, workers: Workers) -> StepReport<S> {
        let Self { state, scratch, events, moved, .. } = self;
        let Scratch {
            broad,
            narrow,
            solver,
            stepper,
            characters,
            vehicles,
            sweeps,
            adhesion,
            hooked,
            footings,
            triggers,
        } = scratch;
        let (longer, optimizes) = (dt > state.clock.dt, state.has_fresh_contacts());
        state.prepare_sensors();
        if !optimizes {
            state.read_state_sensors();
        }
        state.clock.advance(dt);

        state.aim_kinematic_bodies();
        state.cover_coming_motion(longer);
        state.brace_characters(characters);
        state.find_pairs(broad, workers);
        state.update_contacts(narrow, workers);
        state.wake_neighbours_of_driven_bodies();
        state.adhere(adhesion, dt);
        let mut report;
        if S::OPTIMIZES && optimizes {
            state.call_hook(hook.as_mut().map(|hook| &mut **hook as Hook<S>), hooked);
            state.drive_vehicles(vehicles);
            state.record_trail();
            let mut collide_again = |state: &mut State<S>| {
                state.list_moved_bodies(moved);
                state.follow_moved_bodies(moved, broad, workers);
                state.find_pairs(broad, workers);
                state.update_contacts(narrow, workers);
                state.call_hook(hook.as_mut().map(|hook| &mut **hook as Hook<S>), hooked);
            };
            report = stepper.advance(state, &mut collide_again, workers);
            state.move_kinematic_bodies();
        } else {
            state.coast_rigid_bodies();
            state.anticipate_impacts(sweeps, workers);
            state.call_hook(hook, hooked);
            state.mute_seams(footings);
            state.drive_vehicles(vehicles);
            state.record_trail();
            solver.build_islands(state);
            report = solver.solve_islands(state, workers);
            state.move_kinematic_bodies();
            state.rescue_fast_bodies(sweeps, workers);
        }
        state.move_characters(characters);
        state.list_moved_bodies(moved);
        state.update_triggers(moved, triggers);
        state.follow_moved_bodies(moved, broad, workers);
        state.report_contacts();
        if !optimizes {
            state.read_force_sensors();
        }
        state.advance_loose_activations();
        state.review_constraints();
        state.sleep_resting_islands(if optimizes { &mut stepper.evaluator.islands } else { solver.islands() });
        report.frozen = state.freeze(if optimizes { &stepper.failed } else { solver.failed_nodes() });
        state.publish_events(events);
        report
    }
}
