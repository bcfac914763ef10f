//! The number types for which the step is compiled.
//!
//! Generic code is compiled in the crate that uses it, and unoptimised in that crate's debug build. So the step is
//! reached through a function for each number type, which is compiled here, once.

use kinetra_dynamics::DynamicsScalar;
use kinetra_math::Fixed;

use crate::contact::Hook;
use crate::{StepReport, World};

/// A number type that a [`World`] can have: `f32`, `f64` or [`Fixed`].
pub trait Number: DynamicsScalar + Stepped {}

/// Seals [`Number`].
pub trait Stepped: DynamicsScalar {
    /// Whether the Newton and PGS solvers are compiled for it.
    #[doc(hidden)]
    const OPTIMIZES: bool;

    #[doc(hidden)]
    fn evaluate_world(world: &mut World<Self>) -> StepReport<Self>
    where
        Self: Number;

    #[doc(hidden)]
    fn step_world(world: &mut World<Self>, dt: Self, hook: Option<Hook<'_, Self>>) -> StepReport<Self>
    where
        Self: Number;
}

macro_rules! compile_for {
    ($($scalar:ty: $optimizes:literal),*) => {$(
        impl Number for $scalar {}

        impl Stepped for $scalar {
            const OPTIMIZES: bool = $optimizes;

            #[inline(never)]
            fn evaluate_world(world: &mut World<Self>) -> StepReport<Self> {
                if $optimizes { world.evaluate() } else { StepReport::default() }
            }

            #[inline(never)]
            fn step_world(world: &mut World<Self>, dt: Self, hook: Option<Hook<'_, Self>>) -> StepReport<Self> {
                world.step_checked(dt, hook)
            }
        }
    )*};
}

compile_for!(f32: true, f64: true, Fixed: false);
