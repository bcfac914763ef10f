//! Sharing the worlds among threads, in groups as wide as the lanes.

use std::sync::PoisonError;

use kinetra_math::{Kernel, Lanes, Scalar};
use rayon::prelude::*;

use super::Batch;
use crate::step::run_stages;
use crate::workers::Workers;
use crate::{Number, World};

/// Called after each step of a world, with its slot and the number of steps taken.
pub(crate) type After<'a, S> = &'a (dyn Fn(usize, usize, &mut World<S>) + Sync);

struct CountLanes;

impl<S: Scalar> Kernel<S> for CountLanes {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, _: L) -> usize {
        L::LANES
    }
}

impl<S: Number> Batch<S> {
    /// A group takes all its steps before the next begins, while it is in the cache.
    pub(crate) fn step_checked(&mut self, dt: S, steps: usize, after: After<S>) {
        let Self { worlds, pool, crews, .. } = self;
        let threads = pool.as_ref().map_or(1, |pool| pool.current_num_threads());
        let width =
            S::dispatch(worlds[0].state.settings.instruction_set, CountLanes).min(worlds.len().div_ceil(threads));
        let crews = &*crews;
        let crews = || crews.lock().unwrap_or_else(PoisonError::into_inner);
        let step_group = |(group, worlds): (usize, &mut [World<S>])| {
            let mut crew = crews().pop().unwrap_or_default();
            crew.resize_with(crew.len().max(worlds.len()), Box::default);
            worlds.iter_mut().zip(&mut crew).for_each(|(world, lent)| std::mem::swap(&mut world.scratch, lent));
            for step in 1..=steps {
                for alike in worlds.chunk_by_mut(step_alike) {
                    run_stages(alike, dt, None, Workers::ONE);
                }
                (group * width..).zip(worlds.iter_mut()).for_each(|(slot, world)| after(slot, step, world));
            }
            worlds.iter_mut().zip(&mut crew).for_each(|(world, lent)| std::mem::swap(&mut world.scratch, lent));
            crews().push(crew);
        };
        match pool {
            Some(pool) => pool.install(|| worlds.par_chunks_mut(width).enumerate().for_each(step_group)),
            None => worlds.chunks_mut(width).enumerate().for_each(step_group),
        }
    }
}

/// Whether two worlds go through the same stages.
fn step_alike<S: Number>(a: &World<S>, b: &World<S>) -> bool {
    let (a, b) = (&a.state.settings, &b.state.settings);
    a.solver == b.solver && a.integrator == b.integrator
}
