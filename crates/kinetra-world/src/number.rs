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
    #[doc(hidden)]
    fn step_world(world: &mut World<Self>, dt: Self, hook: Option<Hook<'_, Self>>) -> StepReport<Self>
    where
        Self: Number;
}

macro_rules! compile_for {
    ($($scalar:ty),*) => {$(
        impl Number for $scalar {}

        impl Stepped for $scalar {
            #[inline(never)]
            fn step_world(world: &mut World<Self>, dt: Self, hook: Option<Hook<'_, Self>>) -> StepReport<Self> {
                world.step_checked(dt, hook)
            }
        }
    )*};
}

compile_for!(f32, f64, Fixed);
