//! Arrays in and out of a batch, with a row for each world.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{Batch, Mask, Status, is_chosen};
use crate::error::{Checked, has_length};
use crate::spawn::check_writable;
use crate::{Number, Quantity, RayScan, SpawnHandle, SpawnRef, World, WorldError};

/// What one world costs to read, and one ray to cast, in the units of [`Batch::pool_for`].
const ROW_COST: usize = 1;
const RAY_COST: usize = 4;
/// Placing a robot's links and their colliders.
const PLACING_COST: usize = 16;

/// An array has a row for every world, whatever the mask. A row that the mask leaves out is neither read nor written.
impl<S: Number> Batch<S> {
    /// Reads a quantity of each world into `rows`.
    pub fn read(&self, quantity: Quantity, rows: &mut [S], mask: Mask) -> Result<(), WorldError> {
        let width = self.width(quantity);
        has_length(quantity.name(), rows, width * self.world_count())?;
        self.fill(rows, mask, ROW_COST + width / 32, &|spawn, row| spawn.read(quantity, row))
    }

    /// Casts a scan's rays in each world, and writes how far they go into `rows`.
    pub fn scan(&self, scan: &RayScan<S>, rows: &mut [S], mask: Mask) -> Result<(), WorldError> {
        has_length("the list of distances", rows, scan.ray_count().saturating_mul(self.world_count()))?;
        self.fill(rows, mask, RAY_COST * scan.ray_count(), &|spawn, row| spawn.scan(scan, row))
    }

    /// Writes a quantity of each world from `rows`, and returns how many rows were refused.
    ///
    /// A world whose row is not valid stays as it was, and its [status](Self::statuses) says why. That is no error.
    pub fn write(&mut self, quantity: Quantity, rows: &[S], mask: Mask) -> Result<usize, WorldError> {
        let cost = if matches!(quantity, Quantity::Qpos | Quantity::Qvel) { PLACING_COST } else { ROW_COST };
        self.edit(&[(quantity, rows)], mask, cost, &|_, _| {})
    }

    /// Prepares each chosen world, and then gives it its row of each array. Returns how many rows were refused.
    pub(super) fn edit(
        &mut self,
        arrays: &[(Quantity, &[S])],
        mask: Mask,
        cost: usize,
        prepare: &(dyn Fn(&mut World<S>, &mut Status) + Sync),
    ) -> Checked<usize> {
        let (spawn, count, refused) = (self.spawn, self.world_count(), AtomicUsize::new(0));
        for &(quantity, rows) in arrays {
            check_writable(quantity)?;
            has_length(quantity.name(), rows, self.width(quantity) * count)?;
        }
        self.for_each(mask, cost, &|slot, world, status| {
            prepare(world, status);
            for &(quantity, rows) in arrays {
                let width = rows.len() / count;
                if !write_row(world, spawn, (quantity, &rows[slot * width..][..width]), status) {
                    refused.fetch_add(1, Ordering::Relaxed);
                }
            }
        })?;
        Ok(refused.into_inner())
    }

    fn fill(&self, rows: &mut [S], mask: Mask, cost: usize, read: Reading<S>) -> Checked {
        let (pool, width) = (self.pool_for(mask, cost)?, rows.len() / self.world_count());
        let read_row = |(slot, row): (usize, &mut [S])| match is_chosen(mask, slot) {
            true => read(self.worlds[slot].spawned(self.spawn)?, row),
            false => Ok(()),
        };
        match pool {
            _ if width == 0 => read(self.initial(), rows),
            Some(pool) => pool.install(|| rows.par_chunks_mut(width).enumerate().try_for_each(read_row)),
            None => rows.chunks_mut(width).enumerate().try_for_each(read_row),
        }
    }
}

type Reading<'a, S> = &'a (dyn Fn(SpawnRef<'_, S>, &mut [S]) -> Checked + Sync);

/// Says whether the row was taken.
pub(super) fn write_row<S: Number>(
    world: &mut World<S>,
    spawn: SpawnHandle,
    (quantity, row): (Quantity, &[S]),
    status: &mut Status,
) -> bool {
    let written = world.spawned_mut(spawn).and_then(|mut spawn| spawn.write(quantity, row));
    written.map_err(|error| status.worsen(Status::Refused { quantity, reason: error.to_string() })).is_ok()
}
