//! The number types for which the step is compiled.
//!
//! Generic code is compiled in the crate that uses it, and unoptimised in that crate's debug build. So the step,
//! spawning and saving are reached through a function for each number type, which is compiled here, once.

use kinetra_deformable::DeformableScalar;
pub(crate) use kinetra_deformable::is_compiled;
use kinetra_dynamics::DynamicsScalar;
use kinetra_math::Fixed;
use kinetra_record::{Stored, Writer};
use kinetra_scene::Scene;

use crate::batch::After;
use crate::contact::Hook;
use crate::error::Checked;
use crate::{
    Batch, Quantity, RayScan, SavedWorldError, SpawnHandle, SpawnMut, SpawnRef, Status, StepReport, World, WorldError,
};

/// A number type that a [`World`] can have: `f32`, `f64` or [`Fixed`].
pub trait Number: DynamicsScalar + Stepped {}

/// Seals [`Number`].
pub trait Stepped: DynamicsScalar + DeformableScalar + Stored {
    /// Whether the Newton and PGS solvers are compiled for it.
    #[doc(hidden)]
    const OPTIMIZES: bool;

    #[doc(hidden)]
    fn spawn_scene(world: &mut World<Self>, scene: &Scene) -> Checked<SpawnHandle>
    where
        Self: Number;

    #[doc(hidden)]
    fn copy_world(to: &mut World<Self>, from: &World<Self>)
    where
        Self: Number;

    #[doc(hidden)]
    fn write_world(world: &World<Self>, out: &mut Writer)
    where
        Self: Number;

    #[doc(hidden)]
    fn read_world(content: &[u8]) -> Result<World<Self>, SavedWorldError>
    where
        Self: Number;

    #[doc(hidden)]
    fn evaluate_world(world: &mut World<Self>) -> StepReport<Self>
    where
        Self: Number;

    #[doc(hidden)]
    fn read_quantity(spawn: SpawnRef<'_, Self>, quantity: Quantity, row: &mut [Self])
    where
        Self: Number;

    #[doc(hidden)]
    fn write_quantity(spawn: &mut SpawnMut<'_, Self>, quantity: Quantity, row: &[Self]) -> Checked
    where
        Self: Number;

    #[doc(hidden)]
    fn scan_rays(spawn: SpawnRef<'_, Self>, scan: &RayScan<Self>, distances: &mut [Self]) -> Checked
    where
        Self: Number;

    #[doc(hidden)]
    fn reset_world(world: &mut World<Self>, initial: &World<Self>, spawn: SpawnHandle, status: &mut Status)
    where
        Self: Number;

    #[doc(hidden)]
    fn weigh_trees(world: &mut World<Self>)
    where
        Self: Number;

    #[doc(hidden)]
    fn read_batch(content: &[u8]) -> Result<Batch<Self>, SavedWorldError>
    where
        Self: Number;

    #[doc(hidden)]
    fn step_batch(batch: &mut Batch<Self>, dt: Self, steps: usize, after: After<Self>)
    where
        Self: Number;

    #[doc(hidden)]
    fn step_world(world: &mut World<Self>, dt: Self, hook: Option<Hook<'_, Self>>) -> StepReport<Self>
    where
        Self: Number;
}

pub(crate) const NOT_COMPILED: WorldError =
    WorldError::NotApplicable { problem: "this number type was not compiled", remedy: "build without KINETRA_NUMBERS" };

macro_rules! compile_for {
    ($($scalar:ty: $optimizes:literal),*) => {$(
        impl Number for $scalar {}

        impl Stepped for $scalar {
            const OPTIMIZES: bool = $optimizes;

            #[inline(never)]
            fn spawn_scene(world: &mut World<Self>, scene: &Scene) -> Checked<SpawnHandle> {
                if const { is_compiled(stringify!($scalar)) } { world.spawn_checked(scene) } else { Err(NOT_COMPILED) }
            }

            #[inline(never)]
            fn copy_world(to: &mut World<Self>, from: &World<Self>) {
                if const { is_compiled(stringify!($scalar)) } {
                    to.copy_state(from);
                }
            }

            #[inline(never)]
            fn write_world(world: &World<Self>, out: &mut Writer) {
                if const { is_compiled(stringify!($scalar)) } { world.write_state(out) } else { out.null() }
            }

            #[inline(never)]
            fn read_world(content: &[u8]) -> Result<World<Self>, SavedWorldError> {
                if const { is_compiled(stringify!($scalar)) } {
                    World::read_content(content)
                } else {
                    Err(kinetra_record::Fault::new(NOT_COMPILED).into())
                }
            }

            #[inline(never)]
            fn evaluate_world(world: &mut World<Self>) -> StepReport<Self> {
                if const { $optimizes && is_compiled(stringify!($scalar)) } {
                    world.evaluate()
                } else {
                    StepReport::default()
                }
            }

            #[inline(never)]
            fn read_quantity(spawn: SpawnRef<'_, Self>, quantity: Quantity, row: &mut [Self]) {
                if const { is_compiled(stringify!($scalar)) } {
                    spawn.read_checked(quantity, row);
                }
            }

            #[inline(never)]
            fn write_quantity(spawn: &mut SpawnMut<'_, Self>, quantity: Quantity, row: &[Self]) -> Checked {
                if const { is_compiled(stringify!($scalar)) } {
                    spawn.write_checked(quantity, row)
                } else {
                    Err(NOT_COMPILED)
                }
            }

            #[inline(never)]
            fn scan_rays(spawn: SpawnRef<'_, Self>, scan: &RayScan<Self>, distances: &mut [Self]) -> Checked {
                if const { is_compiled(stringify!($scalar)) } {
                    spawn.scan_checked(scan, distances)
                } else {
                    Err(NOT_COMPILED)
                }
            }

            #[inline(never)]
            fn reset_world(world: &mut World<Self>, initial: &World<Self>, spawn: SpawnHandle, status: &mut Status) {
                if const { is_compiled(stringify!($scalar)) } {
                    world.reset_checked(initial, spawn, status);
                }
            }

            #[inline(never)]
            fn weigh_trees(world: &mut World<Self>) {
                if const { $optimizes && is_compiled(stringify!($scalar)) } {
                    world.weigh_trees();
                }
            }

            #[inline(never)]
            fn read_batch(content: &[u8]) -> Result<Batch<Self>, SavedWorldError> {
                if const { is_compiled(stringify!($scalar)) } {
                    Batch::read_content(content)
                } else {
                    Err(kinetra_record::Fault::new(NOT_COMPILED).into())
                }
            }

            #[inline(never)]
            fn step_batch(batch: &mut Batch<Self>, dt: Self, steps: usize, after: After<Self>) {
                if const { is_compiled(stringify!($scalar)) } {
                    batch.step_checked(dt, steps, after);
                }
            }

            #[inline(never)]
            fn step_world(world: &mut World<Self>, dt: Self, hook: Option<Hook<'_, Self>>) -> StepReport<Self> {
                if const { is_compiled(stringify!($scalar)) } {
                    world.step_checked(dt, hook)
                } else {
                    StepReport::default()
                }
            }
        }
    )*};
}

compile_for!(f32: true, f64: true, Fixed: false);
