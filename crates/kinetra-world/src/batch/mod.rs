//! Many worlds of one scene, stepped together.

mod arrays;
mod reset;
mod status;
mod stepping;
mod stored;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use kinetra_scene::Scene;
use rayon::ThreadPool;
use rayon::prelude::*;
pub(crate) use reset::Kept;
pub use status::Status;
pub(crate) use stepping::After;

use crate::error::{Checked, has_length, require};
use crate::settings::require_optimizers;
use crate::step::{Scratch, check_time_step};
use crate::world::start_pool;
use crate::{Number, Quantity, Settings, SpawnHandle, SpawnRef, World, WorldError};

const MOST_WORLDS: usize = 1 << 20;
/// Less work than this does not repay waking the threads. See [`Batch::pool_for`].
const LEAST_FOR_THREADS: usize = 2048;
/// How many worlds a thread takes at a time, other than to step them.
const WORLDS_IN_A_TASK: usize = 16;
const FORWARD_COST: usize = 256;

/// Which worlds a call concerns: one flag for each, or `None` for all.
type Mask<'a> = Option<&'a [bool]>;

fn is_chosen(mask: Mask, slot: usize) -> bool {
    mask.is_none_or(|mask| mask[slot])
}

/// Worlds of one scene that step together: side by side in SIMD lanes, and in groups on threads.
///
/// Each gives the same bits as it would alone, whatever its slot and its neighbours. A `mask` has a flag for each
/// world, and says which of them a call concerns; `None` is all.
pub struct Batch<S: Number = f32> {
    worlds: Vec<World<S>>,
    statuses: Vec<Status>,
    /// What each world began as.
    initial: Arc<World<S>>,
    spawn: SpawnHandle,
    pool: Option<Arc<ThreadPool>>,
    /// For each thread that has stepped a group, the memory that it lends to the group's worlds.
    crews: Mutex<Vec<Vec<Box<Scratch<S>>>>>,
}

impl<S: Number> Clone for Batch<S> {
    fn clone(&self) -> Self {
        let (worlds, statuses, initial) = (self.worlds.clone(), self.statuses.clone(), self.initial.clone());
        Self { worlds, statuses, initial, spawn: self.spawn, pool: self.pool.clone(), crews: Mutex::default() }
    }
}

impl<S: Number> std::fmt::Debug for Batch<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Batch").field("worlds", &self.worlds.len()).finish_non_exhaustive()
    }
}

impl<S: Number> Batch<S> {
    /// `count` worlds, from 1 to 1,048,576, with the scene in them and its settings.
    pub fn new(scene: &Scene, count: usize) -> Result<Self, WorldError> {
        Self::with_settings(scene, count, Settings::from(&scene.options))
    }

    /// `count` worlds with the scene in them. The threads of `settings` share the worlds among them.
    pub fn with_settings(scene: &Scene, count: usize, settings: Settings) -> Result<Self, WorldError> {
        let mut world = World::with_settings(settings)?;
        let spawn = world.spawn(scene)?;
        Self::from_world(&world, spawn, count)
    }

    /// `count` copies of a world, to which a reset goes back, on that world's threads. Rows are of the scene `spawn`.
    pub fn from_world(world: &World<S>, spawn: SpawnHandle, count: usize) -> Result<Self, WorldError> {
        require((1..=MOST_WORLDS).contains(&count), "the number of worlds", "from 1 to 1,048,576")?;
        world.spawned(spawn)?;
        let mut initial = world.clone();
        let pool = initial.pool.take();
        initial.lender = None;
        initial.state.settings.threads = 1;
        S::weigh_trees(&mut initial);
        let (worlds, statuses) = (vec![initial.clone(); count], vec![Status::Sound; count]);
        Ok(Self { worlds, statuses, initial: Arc::new(initial), spawn, pool, crews: Mutex::default() })
    }

    /// The number of worlds.
    pub fn world_count(&self) -> usize {
        self.worlds.len()
    }

    /// How many threads share the worlds.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Sets that number. It changes no result.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), WorldError> {
        require((1..=1024).contains(&threads), "threads", "from 1 to 1024")?;
        if threads != self.threads() {
            self.pool = start_pool(threads)?;
        }
        Ok(())
    }

    /// The scene's handle, which is the same in each world. So are those of its parts.
    pub fn spawn(&self) -> SpawnHandle {
        self.spawn
    }

    /// The scene as each world began, with its names and its own values of the parameters.
    pub fn initial(&self) -> SpawnRef<'_, S> {
        self.initial.state.spawn_ref(self.spawn.0.index)
    }

    /// The length of one world's row of a quantity.
    pub fn width(&self, quantity: Quantity) -> usize {
        self.initial().width(quantity)
    }

    /// Where in a quantity's row the joint, body, actuator, collider or sensor of this name is.
    pub fn columns(&self, quantity: Quantity, name: &str) -> Result<Range<usize>, WorldError> {
        let found = self.initial().parts(quantity).into_iter().find(|(own, _)| *own == name && !name.is_empty());
        let unknown = || WorldError::UnknownName { kind: quantity.part_kind(), name: name.into() };
        found.map(|(_, columns)| columns).ok_or_else(unknown)
    }

    /// The worlds.
    pub fn worlds(&self) -> &[World<S>] {
        &self.worlds
    }

    /// The worlds, to change.
    pub fn worlds_mut(&mut self) -> &mut [World<S>] {
        &mut self.worlds
    }

    /// How each world has fared.
    pub fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    /// Advances each world by `steps` steps of `dt` seconds.
    pub fn step(&mut self, dt: S, steps: usize) -> Result<(), WorldError> {
        self.step_with(dt, steps, &|_, _, _| {})
    }

    /// [`Self::step`], which after each step of a world calls `after` with its slot, the number of steps that it has
    /// taken in this call, and the world. Calls for different worlds come in any order, and on any of the threads.
    pub fn step_with(
        &mut self,
        dt: S,
        steps: usize,
        after: &(dyn Fn(usize, usize, &mut World<S>) + Sync),
    ) -> Result<(), WorldError> {
        check_time_step(dt)?;
        let frozen = Mutex::new(Vec::new());
        S::step_batch(self, dt, steps, &|slot, step, world| {
            if let Some(status) = Status::if_frozen(world) {
                frozen.lock().unwrap_or_else(PoisonError::into_inner).push((slot, status));
            }
            after(slot, step, world);
        });
        let frozen = frozen.into_inner().unwrap_or_else(PoisonError::into_inner);
        frozen.into_iter().for_each(|(slot, status)| self.statuses[slot].worsen(status));
        Ok(())
    }

    /// [`World::forward`] in each chosen world.
    pub fn forward(&mut self, mask: Mask) -> Result<(), WorldError> {
        require_optimizers::<S>()?;
        self.for_each(mask, FORWARD_COST, &|_, world, _| _ = S::evaluate_world(world))
    }

    /// Checks a mask, and gives the threads if they pay. A world's `cost` is in short rows copied, of some 40 ns.
    fn pool_for(&self, mask: Mask, cost: usize) -> Checked<Option<&Arc<ThreadPool>>> {
        mask.map_or(Ok(()), |mask| has_length("the mask", mask, self.world_count()))?;
        let chosen = || mask.map_or(self.world_count(), |mask| mask.iter().filter(|&&chosen| chosen).count());
        Ok(self.pool.as_ref().filter(|_| chosen().saturating_mul(cost) >= LEAST_FOR_THREADS))
    }

    /// Visits each chosen world with its slot and its status, and lends it memory as a step does.
    fn for_each(&mut self, mask: Mask, cost: usize, visit: Visit<S>) -> Checked {
        let pool = self.pool_for(mask, cost)?.cloned();
        let Self { worlds, statuses, crews, .. } = self;
        let crews = &*crews;
        let crews = || crews.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |first: usize, worlds: &mut [World<S>], statuses: &mut [Status]| {
            let mut crew = crews().pop().unwrap_or_default();
            crew.resize_with(crew.len().max(1), Box::default);
            for ((slot, world), status) in (first..).zip(worlds).zip(statuses).filter(|it| is_chosen(mask, it.0.0)) {
                std::mem::swap(&mut world.scratch, &mut crew[0]);
                visit(slot, world, status);
                std::mem::swap(&mut world.scratch, &mut crew[0]);
            }
            crews().push(crew);
        };
        match pool {
            Some(pool) => pool.install(|| {
                let tasks = worlds.par_chunks_mut(WORLDS_IN_A_TASK).zip(statuses.par_chunks_mut(WORLDS_IN_A_TASK));
                tasks.enumerate().for_each(|(task, (worlds, statuses))| run(task * WORLDS_IN_A_TASK, worlds, statuses));
            }),
            None => run(0, worlds, statuses),
        }
        Ok(())
    }
}

type Visit<'a, S> = &'a (dyn Fn(usize, &mut World<S>, &mut Status) + Sync);
