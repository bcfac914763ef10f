//! Taking a run's steps. Each way returns the wall time of the stepping alone.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use kinetra::{Batch, Number, World};

use super::{Progress, Simulation, Trajectory};

/// Progress is counted in blocks of this many steps, since a step may take only microseconds.
const STEPS_IN_A_BLOCK: u64 = 16;
/// More states than this go through a batch in several turns.
const MOST_IN_A_BATCH: usize = 1024;

/// One world after another, each written to the file as it goes.
pub fn step_recording<S: Number>(
    simulations: &mut [Simulation<S>],
    steps: u64,
    mut file: Trajectory,
    progress: &Progress,
) -> Result<Duration> {
    let mut stepping = Duration::ZERO;
    for (index, simulation) in simulations.iter_mut().enumerate() {
        for _ in 0..steps {
            file.begin_row(index, simulation)?;
            let start = Instant::now();
            simulation.step()?;
            stepping += start.elapsed();
            file.end_row(&simulation.sensordata()?)?;
            progress.count_steps(1);
        }
        file.begin_row(index, simulation)?;
        file.end_row(&simulation.present_sensordata()?)?;
    }
    file.finish().map(|()| stepping)
}

/// One world after another.
pub fn step_in_turn<S: Number>(simulations: &mut [Simulation<S>], steps: u64, progress: &Progress) -> Result<Duration> {
    let start = Instant::now();
    for simulation in simulations {
        for step in 1..=steps {
            simulation.step()?;
            count_block(step, steps, progress);
        }
    }
    Ok(start.elapsed())
}

/// Side by side in lanes, and in groups on threads.
pub fn step_in_batches<S: Number>(
    simulations: &mut [Simulation<S>],
    steps: u64,
    threads: usize,
    progress: &Progress,
) -> Result<Duration> {
    let mut stepping = Duration::ZERO;
    for simulations in simulations.chunks_mut(MOST_IN_A_BATCH) {
        let (first, dt) = (&simulations[0], simulations[0].course.timestep());
        let mut batch = Batch::from_world(&first.world, first.course.spawn, simulations.len())?;
        batch.set_threads(threads)?;
        exchange_worlds(simulations, batch.worlds_mut());
        let courses: Vec<_> = simulations.iter_mut().map(|it| Mutex::new((&mut it.course, Ok(())))).collect();
        let start = Instant::now();
        batch.step_with(dt, steps.try_into()?, &|slot, step, world| {
            let (course, outcome) = &mut *courses[slot].lock().unwrap_or_else(PoisonError::into_inner);
            if outcome.is_ok() {
                *outcome = course.follow_step(world);
            }
            count_block(step as u64, steps, progress);
        })?;
        stepping += start.elapsed();
        courses.into_iter().try_for_each(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner).1)?;
        exchange_worlds(simulations, batch.worlds_mut());
    }
    Ok(stepping)
}

fn exchange_worlds<S: Number>(simulations: &mut [Simulation<S>], worlds: &mut [World<S>]) {
    simulations.iter_mut().zip(worlds).for_each(|(simulation, world)| std::mem::swap(&mut simulation.world, world));
}

/// Counts the block that ends with this step of a world's `steps`, if one does.
fn count_block(step: u64, steps: u64, progress: &Progress) {
    if step.is_multiple_of(STEPS_IN_A_BLOCK) || step == steps {
        progress.count_steps((step - 1) % STEPS_IN_A_BLOCK + 1);
    }
}
