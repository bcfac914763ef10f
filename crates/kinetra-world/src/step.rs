//! One step of a world.

use kinetra_dynamics::internal::Company;

use crate::contact::Hook;
use crate::error::{Checked, positive, require};
use crate::forward::Moment;
use crate::integrate::Stepper;
use crate::profile::{Stage, Stopwatch};
use crate::settings::require_optimizers;
use crate::workers::Workers;
use crate::{
    Number, PendingContact, World, WorldError, broad, character, contact, continuous, forward, impulse, integrate,
    trigger, vehicle,
};

/// With fewer colliders and links awake than this, threads cost more than they save.
const LEAST_FOR_THREADS: usize = 96;
const LEAST_PARTICLES_FOR_THREADS: usize = 512;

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
    /// The number of bodies and deformables that were frozen because their state stopped being finite.
    pub frozen: usize,
}

/// Memory that steps reuse, so that a steady one allocates nothing. No result depends on what is in it.
#[derive(Default)]
pub(crate) struct Scratch<S> {
    broad: broad::Scratch<S>,
    narrow: contact::Scratch<S>,
    locality: crate::locality::Scratch<S>,
    pub solver: impulse::Solver<S>,
    pub stepper: Stepper<S>,
    pub solutions: Vec<forward::Solutions<S>>,
    pub companies: Vec<Company>,
    characters: character::Scratch<S>,
    vehicles: vehicle::Scratch<S>,
    sweeps: continuous::Scratch<S>,
    adhesion: crate::spawn::Adhesion<S>,
    pushed: crate::spawn::Pushed<S>,
    pub kept: crate::batch::Kept<S>,
    hooked: Vec<([u32; 2], u32)>,
    footings: Vec<contact::Footing<S>>,
    triggers: trigger::Scratch<S>,
    deformables: crate::deformable::Scratch<S>,
    /// Of the last step.
    pub report: StepReport<S>,
    pub stopwatch: Stopwatch,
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
    /// The impulse solver has no forces but a step's, so under it this evaluates as Newton does. Under any solver the
    /// next step starts from what it finds, so of worlds that must agree bit for bit, all or none must call it.
    pub fn forward(&mut self) -> Result<StepReport<S>, WorldError> {
        require_optimizers::<S>().map(|()| S::evaluate_world(self))
    }

    pub(crate) fn evaluate(&mut self) -> StepReport<S> {
        let (state, Scratch { broad, narrow, adhesion, pushed, .. }) = (&mut self.state, &mut *self.scratch);
        let dt = if state.clock.dt > S::ZERO { state.clock.dt } else { S::from_f64(state.settings.expected_timestep) };
        state.push(pushed);
        state.prepare_sensors();
        state.find_pairs(broad, Workers::ONE);
        state.update_contacts(narrow, Workers::ONE);
        state.adhere(adhesion, dt);
        let moment = Moment { dt, elapsed: S::ZERO, implicit: false, reports: true };
        forward::evaluate(std::slice::from_mut(self), moment, Workers::ONE);
        self.state.read_sensors();
        self.state.release(&self.scratch.adhesion);
        self.state.unpush(&self.scratch.pushed);
        self.scratch.stepper.evaluator.report
    }

    fn step_hooked(&mut self, dt: S, hook: Option<Hook<'_, S>>) -> Result<StepReport<S>, WorldError> {
        check_time_step(dt).map(|()| S::step_world(self, dt, hook))
    }

    pub(crate) fn step_checked(&mut self, dt: S, mut hook: Option<Hook<'_, S>>) -> StepReport<S> {
        self.scratch.stopwatch.start();
        let threads = self.threads();
        let busy = self.state.awake.len().max(self.moved.len()) >= LEAST_FOR_THREADS
            || (threads.is_some() && self.state.deformables.awake_particles() >= LEAST_PARTICLES_FOR_THREADS);
        let alone = std::slice::from_mut(self);
        match threads.filter(|_| busy) {
            Some(threads) => threads.run(&mut |workers| run_stages(alone, dt, hook.take(), workers)),
            None => run_stages(alone, dt, hook, Workers::ONE),
        }
        self.scratch.stopwatch.stop();
        self.scratch.report
    }
}

pub(crate) fn check_time_step<S: Number>(dt: S) -> Checked {
    positive("the time step", dt)?;
    require(dt >= S::from_f64(1e-7) && dt <= S::from_int(1000), "the time step", "from 1e-7 to 1000 s")
}

/// Steps worlds that have one solver and one integrator. Under Newton and PGS their articulations share lanes.
pub(crate) fn run_stages<S: Number>(worlds: &mut [World<S>], dt: S, mut hook: Option<Hook<'_, S>>, workers: Workers) {
    if !(S::OPTIMIZES && worlds[0].state.has_fresh_contacts()) {
        for world in worlds {
            world.begin_step(dt, workers);
            world.solve_impulses(hook.as_mut().map(|hook| &mut **hook as Hook<S>), workers);
            world.end_step(workers);
        }
        return;
    }
    for world in worlds.iter_mut() {
        world.begin_step(dt, workers);
        world.state.call_hook(hook.as_mut().map(|hook| &mut **hook as Hook<S>), &mut world.scratch.hooked);
        world.scratch.stopwatch.lap(Stage::NarrowPhase);
        world.state.drive_vehicles(&mut world.scratch.vehicles);
        world.state.record_trail();
        world.scratch.stopwatch.lap(Stage::CharactersAndVehicles);
    }
    let mut collide_again = |World { state, scratch, moved, .. }: &mut World<S>| {
        scratch.stopwatch.lap(Stage::Integration);
        if !state.settings.contacts && state.contacts.active.len() == 0 {
            return;
        }
        state.list_moved_bodies(moved);
        state.follow_moved_bodies(moved, &mut scratch.broad, workers);
        state.find_pairs(&mut scratch.broad, workers);
        scratch.stopwatch.lap(Stage::BroadPhase);
        state.update_contacts(&mut scratch.narrow, workers);
        state.call_hook(hook.as_mut().map(|hook| &mut **hook as Hook<S>), &mut scratch.hooked);
        scratch.stopwatch.lap(Stage::NarrowPhase);
    };
    integrate::advance(worlds, &mut collide_again, workers);
    for world in worlds {
        world.scratch.report = world.scratch.stepper.report;
        world.state.move_kinematic_bodies();
        world.scratch.stopwatch.lap(Stage::Integration);
        world.end_step(workers);
    }
}

impl<S: Number> World<S> {
    fn begin_step(&mut self, dt: S, workers: Workers) {
        let (state, Scratch { broad, narrow, locality, characters, adhesion, pushed, deformables, stopwatch, .. }) =
            (&mut self.state, &mut *self.scratch);
        let longer = dt > state.clock.dt;
        state.load_bodies_with_deformables(deformables);
        state.push(pushed);
        stopwatch.lap(Stage::Forces);
        state.prepare_sensors();
        if !state.has_fresh_contacts() {
            state.read_state_sensors();
        }
        stopwatch.lap(Stage::Sensors);
        state.clock.advance(dt);

        state.aim_kinematic_bodies();
        state.cover_coming_motion(longer);
        stopwatch.lap(Stage::BroadPhase);
        state.brace_characters(characters);
        stopwatch.lap(Stage::CharactersAndVehicles);
        state.find_pairs(broad, workers);
        state.keep_neighbours_together(locality);
        stopwatch.lap(Stage::BroadPhase);
        state.update_contacts(narrow, workers);
        state.wake_neighbours_of_driven_bodies();
        stopwatch.lap(Stage::NarrowPhase);
        state.adhere(adhesion, dt);
        stopwatch.lap(Stage::Forces);
    }

    fn solve_impulses(&mut self, hook: Option<Hook<'_, S>>, workers: Workers) {
        let (state, Scratch { solver, vehicles, sweeps, hooked, footings, report, stopwatch, .. }) =
            (&mut self.state, &mut *self.scratch);
        state.coast_rigid_bodies(workers);
        stopwatch.lap(Stage::Integration);
        state.anticipate_impacts(sweeps, workers);
        stopwatch.lap(Stage::Continuous);
        state.call_hook(hook, hooked);
        state.mute_seams(footings);
        stopwatch.lap(Stage::NarrowPhase);
        state.drive_vehicles(vehicles);
        state.record_trail();
        stopwatch.lap(Stage::CharactersAndVehicles);
        solver.build_islands(state, workers);
        stopwatch.lap(Stage::Islands);
        *report = solver.solve_islands(state, workers);
        stopwatch.lap(Stage::Solver);
        state.move_kinematic_bodies();
        state.rescue_fast_bodies(sweeps, workers);
        stopwatch.lap(Stage::Continuous);
    }

    fn end_step(&mut self, workers: Workers) {
        if self.scratch.stopwatch.is_wanted() {
            self.count_work();
        }
        let Self { state, scratch, events, moved, .. } = self;
        let Scratch { broad, solver, stepper, characters, triggers, deformables, report, stopwatch, .. } =
            &mut **scratch;
        let optimizes = state.has_fresh_contacts();
        state.move_characters(characters);
        stopwatch.lap(Stage::CharactersAndVehicles);
        report.frozen = state.step_deformables(deformables, workers);
        stopwatch.lap(Stage::Deformables);
        state.list_moved_bodies(moved);
        stepper.as_before_stages(state, |state| state.update_triggers(moved, triggers));
        stopwatch.lap(Stage::EventsAndSleep);
        state.follow_moved_bodies(moved, broad, workers);
        stopwatch.lap(Stage::BroadPhase);
        state.report_contacts();
        stopwatch.lap(Stage::EventsAndSleep);
        if !optimizes {
            state.read_force_sensors();
            stopwatch.lap(Stage::Sensors);
        }
        state.advance_loose_activations();
        state.review_constraints();
        state.sleep_resting_islands(if optimizes { &mut stepper.evaluator.islands } else { solver.islands() });
        report.frozen += state.freeze(if optimizes { &stepper.failed } else { solver.failed_nodes() });
        state.publish_events(events);
        stopwatch.lap(Stage::EventsAndSleep);
    }
}
