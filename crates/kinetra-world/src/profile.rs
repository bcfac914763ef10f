//! Where a step's time goes, and how much it had to do.

use std::ops::AddAssign;
use std::time::{Duration, Instant};

use crate::{Number, World};

/// In the order of [`STAGES`].
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Forces,
    BroadPhase,
    NarrowPhase,
    Continuous,
    Islands,
    Dynamics,
    Solver,
    Integration,
    Sensors,
    CharactersAndVehicles,
    Deformables,
    EventsAndSleep,
}

#[rustfmt::skip]
const STAGES: [&str; Stage::EventsAndSleep as usize + 1] = [
    "forces", "broad_phase", "narrow_phase", "continuous", "islands", "dynamics", "solver", "integration", "sensors",
    "characters_and_vehicles", "deformables", "events_and_sleep",
];

const COUNTS: [&str; 8] = ["awake_bodies", "pairs", "contacts", "points", "rows", "islands", "substeps", "iterations"];

/// The wall time of each stage of a step, and counts of what the step worked on. `+=` sums those of several steps.
///
/// The names are for people to read. They follow the step's design, so any version may add, split or drop some.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    steps: u64,
    times: [Duration; STAGES.len()],
    counts: [u64; COUNTS.len()],
}

impl Profile {
    /// How many steps it covers.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The name and the time of every stage, always in one order. In WebAssembly, which has no clock, each is zero.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        STAGES.into_iter().zip(self.times)
    }

    /// The time of all the stages.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }

    /// The name and the value of every count, always in one order.
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        COUNTS.into_iter().zip(self.counts)
    }
}

impl AddAssign<&Self> for Profile {
    fn add_assign(&mut self, other: &Self) {
        self.steps += other.steps;
        self.times.iter_mut().zip(other.times).for_each(|(sum, time)| *sum += time);
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, count)| *sum += count);
    }
}

/// Fills a profile, if one is wanted.
#[derive(Default)]
pub(crate) struct Stopwatch {
    profile: Option<Box<Profile>>,
    /// When the last lap ended, during a step that is timed.
    since: Option<Instant>,
}

impl Stopwatch {
    #[inline]
    pub fn start(&mut self) {
        if let Some(profile) = &mut self.profile {
            **profile = Profile { steps: 1, ..Profile::default() };
            self.since = if cfg!(target_family = "wasm") { None } else { Some(Instant::now()) };
        }
    }

    /// Gives the time since the last lap to `stage`.
    #[inline]
    pub fn lap(&mut self, stage: Stage) {
        if self.since.is_some() {
            self.record(stage);
        }
    }

    #[cold]
    fn record(&mut self, stage: Stage) {
        let now = Instant::now();
        if let (Some(profile), Some(since)) = (&mut self.profile, self.since.replace(now)) {
            profile.times[stage as usize] += now - since;
        }
    }

    #[inline]
    pub fn stop(&mut self) {
        self.since = None;
    }

    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.profile.is_some()
    }
}

/// [`Stopwatch::lap`] for worlds that step together. Only a world that steps alone is ever timed.
#[inline]
pub(crate) fn lap<S: Number>(worlds: &mut [World<S>], stage: Stage) {
    worlds[0].scratch.stopwatch.lap(stage);
}

impl<S: Number> World<S> {
    /// Turns the [profile](Self::profile) of steps on or off. It is off in a new world and in a clone.
    ///
    /// It is no part of the state, and changes no result. The steps of a [`Batch`](crate::Batch) are not profiled.
    pub fn set_profiling(&mut self, on: bool) {
        let profile = &mut self.scratch.stopwatch.profile;
        *profile = on.then(|| profile.take().unwrap_or_default());
    }

    /// That of the last step, while [profiling](Self::set_profiling) is on. Until a step is taken, it covers none.
    pub fn profile(&self) -> Option<&Profile> {
        self.scratch.stopwatch.profile.as_deref()
    }

    /// Comes after the solver and before anything falls asleep. Its own time goes to no stage.
    #[cold]
    pub(crate) fn count_work(&mut self) {
        let (state, scratch) = (&self.state, &mut *self.scratch);
        let patches = || state.contacts.active.members().iter().map(|&patch| &state.contacts.patches[patch]);
        let points: usize = patches().map(|patch| patch.point_count()).sum();
        let rows = if state.has_fresh_contacts() {
            scratch.stepper.evaluator.rows
        } else {
            let friction = patches().map(|patch| if patch.rolls() { 5 } else { 3 });
            let constraints = state.constraints.awake.members().iter().map(|&index| &state.constraints.all[index]);
            let constraints = constraints.map(|constraint| constraint.signature.row_count());
            points + friction.chain(constraints).sum::<usize>() + scratch.solver.joint_rows()
        };
        let awake = state.awake.members().iter().map(|&node| state.node_bodies(node).count()).sum();
        let (pairs, report) = (state.contacts.pairs.indices().count(), scratch.report);
        let [substeps, iterations] = [report.substeps, report.iterations].map(|count| count as usize);
        let counts = [awake, pairs, report.contacts, points, rows, report.islands, substeps, iterations];
        let Stopwatch { profile, since } = &mut scratch.stopwatch;
        profile.iter_mut().for_each(|profile| profile.counts = counts.map(|count| count as u64));
        *since = since.map(|_| Instant::now());
    }
}
