//! The world, and what concerns it as a whole.

use std::sync::Arc;

use kinetra_math::Vec3;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Checked, finite, finite_vector};
use crate::settings::Tuning;
use crate::state::State;
use crate::step::Scratch;
use crate::workers::Lender;
use crate::{BodyHandle, Event, Number, Settings, WorldError};

/// Bodies and articulations that move, collide and hold on to each other.
///
/// `S` is the number type: `f32` is the fastest, `f64` the most precise, and `Fixed` uses integers alone. In each,
/// the same calls give the same bits on any platform. A clone goes on exactly as the original does.
pub struct World<S: Number = f32> {
    pub(crate) state: State<S>,
    pub(crate) scratch: Box<Scratch<S>>,
    pub(crate) pool: Option<Arc<ThreadPool>>,
    pub(crate) lender: Option<Arc<dyn Lender>>,
    pub(crate) events: Vec<Event<S>>,
    pub(crate) moved: Vec<BodyHandle>,
    pub(crate) replaying: bool,
}

impl<S: Number> Default for World<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Number> Clone for World<S> {
    fn clone(&self) -> Self {
        let (events, moved) = (self.events.clone(), self.moved.clone());
        Self { pool: self.pool.clone(), lender: self.lender.clone(), events, moved, ..Self::around(self.state.clone()) }
    }
}

impl<S: Number> std::fmt::Debug for World<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let bodies = self.state.bodies.indices().count();
        formatter.debug_struct("World").field("time", &self.time()).field("bodies", &bodies).finish_non_exhaustive()
    }
}

pub(crate) fn start_pool(threads: usize) -> Checked<Option<Arc<ThreadPool>>> {
    if threads == 1 {
        return Ok(None);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("kinetra-{index}")).build();
    pool.map(|pool| Some(Arc::new(pool))).map_err(|error| WorldError::Threads { reason: error.to_string() })
}

impl<S: Number> World<S> {
    /// An empty world with the default settings.
    pub fn new() -> Self {
        Self::with_settings(Settings::default()).expect("the defaults are valid")
    }

    /// An empty world.
    pub fn with_settings(settings: Settings) -> Result<Self, WorldError> {
        let (state, pool) = (State::new(settings)?, start_pool(settings.threads)?);
        Ok(Self { pool, ..Self::around(state) })
    }

    /// One without threads, that has not been stepped.
    pub(crate) fn around(state: State<S>) -> Self {
        Self {
            state,
            scratch: Box::default(),
            pool: None,
            lender: None,
            events: Vec::new(),
            moved: Vec::new(),
            replaying: false,
        }
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Changes the settings, and wakes whatever the change affects.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), WorldError> {
        let (state, tuning) = (&mut self.state, Tuning::new(&settings)?);
        if settings.threads != state.settings.threads {
            self.pool = start_pool(settings.threads)?;
        }
        Self::adopt_settings(state, settings, tuning);
        Ok(())
    }

    pub(crate) fn adopt_settings(state: &mut State<S>, settings: Settings, tuning: Tuning<S>) {
        let old = std::mem::replace(&mut state.settings, settings);
        state.tuning = tuning;
        let pairing =
            |settings: &Settings| (settings.contacts, settings.contact_margin, settings.convex_method, settings.solver);
        let motion = |settings: &Settings| (settings.gravity, settings.locked_axes, settings.sleep);
        if pairing(&old) == pairing(&settings) && motion(&old) == motion(&settings) {
            return;
        }
        state.wake_deformables();
        for body in 0..state.bodies.slots() {
            if state.bodies.contains(body) {
                state.bodies[body].apply_locks(settings.locked_axes);
                state.stir(body);
                if pairing(&old) != pairing(&settings) {
                    state.pair_afresh(body);
                }
            }
        }
    }

    /// The simulated time (s).
    pub fn time(&self) -> f64 {
        self.state.clock.time()
    }

    /// Sets the simulated time (s). Nothing else changes.
    pub fn set_time(&mut self, time: f64) -> Result<(), WorldError> {
        finite("the time", S::from_f64(time))?;
        self.state.clock.set_time(time);
        Ok(())
    }

    /// What happened in the last step, and through the edits before it.
    pub fn events(&self) -> &[Event<S>] {
        &self.events
    }

    /// The bodies and links that the last step simulated or drove. Nothing else moved in it.
    pub fn moved_bodies(&self) -> &[BodyHandle] {
        &self.moved
    }

    /// Makes the point `origin` the new origin, to keep `f32` precise in a large world. Nothing wakes.
    pub fn shift_origin(&mut self, origin: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let (state, origin) = (&mut self.state, finite_vector("the origin", origin)?);
        for body in state.bodies.indices() {
            finite_vector("each shifted position", state.bodies[body].pose.translation - origin)?;
        }
        state.shift_world_anchors(origin);
        state.trees.iter_mut().for_each(|tree| tree.shift_origin(origin));
        state.characters.slots_mut().iter_mut().for_each(|character| character.shift_origin(origin));
        state.vehicles.slots_mut().iter_mut().for_each(|vehicle| vehicle.shift_origin(origin));
        state.trail.shift_origin(origin);
        state.unnoticed_by_deformables(|state| {
            state.shift_deformables(origin);
            for body in 0..state.bodies.slots() {
                if state.bodies.contains(body) {
                    state.bodies[body].shift_origin(origin);
                    state.shift_colliders(body, origin);
                }
            }
        });
        Ok(())
    }
}
