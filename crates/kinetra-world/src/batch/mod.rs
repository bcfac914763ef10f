//! Many worlds of one scene, stepped together.

mod stepping;

use std::sync::{Arc, Mutex};

use kinetra_scene::Scene;
use rayon::ThreadPool;
pub(crate) use stepping::After;

use crate::error::require;
use crate::step::{Scratch, check_time_step};
use crate::world::start_pool;
use crate::{Number, Settings, SpawnHandle, World, WorldError};

/// Worlds of one scene that step together: side by side in SIMD lanes, and in groups on threads.
///
/// Each gives the same bits as it would alone, whatever its slot and its neighbours.
pub struct Batch<S: Number = f32> {
    worlds: Vec<World<S>>,
    spawn: SpawnHandle,
    pool: Option<Arc<ThreadPool>>,
    /// For each thread that has stepped a group, the memory that it lends to the group's worlds.
    #[expect(clippy::vec_box, reason = "the boxes are swapped with the worlds' own")]
    crews: Mutex<Vec<Vec<Box<Scratch<S>>>>>,
}

impl<S: Number> std::fmt::Debug for Batch<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Batch").field("worlds", &self.worlds.len()).finish_non_exhaustive()
    }
}

impl<S: Number> Batch<S> {
    /// `count` worlds with the scene in them, and its settings.
    pub fn new(scene: &Scene, count: usize) -> Result<Self, WorldError> {
        Self::with_settings(scene, count, Settings::from(&scene.options))
    }

    /// `count` worlds with the scene in them. The threads of `settings` share the worlds among them.
    pub fn with_settings(scene: &Scene, count: usize, settings: Settings) -> Result<Self, WorldError> {
        require(count > 0, "the number of worlds", "at least one")?;
        let mut first = World::with_settings(settings.with_threads(1))?;
        let (spawn, pool) = (first.spawn(scene)?, start_pool(settings.threads)?);
        Ok(Self { worlds: vec![first; count], spawn, pool, crews: Mutex::default() })
    }

    /// The scene's handle, which is the same in each world. So are those of its parts.
    pub fn spawn(&self) -> SpawnHandle {
        self.spawn
    }

    /// The worlds.
    pub fn worlds(&self) -> &[World<S>] {
        &self.worlds
    }

    /// The worlds, to change.
    pub fn worlds_mut(&mut self) -> &mut [World<S>] {
        &mut self.worlds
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
        check_time_step(dt).map(|()| S::step_batch(self, dt, steps, after))
    }
}
