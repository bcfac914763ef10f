//! Dynamics for the solvers that work on accelerations, in *aligned* frames: each at its body's origin, with the
//! world's axes.
//!
//! Nothing is rotated between a body and its parent, which makes every pass after the first cheap, and no lever is
//! longer than a link, which keeps the digits. The bias comes from Newton and Euler's equations, and the mass matrix
//! is factored as in the articulated-body algorithm (Featherstone 2008, §7.3), one degree of freedom at a time.
//!
//! Each function takes several instances of one model. One runs on scalars and more run in lanes, to the same bits.

mod accelerate;
mod advance;
mod axes;
mod inward;
mod passes;
mod responses;
mod transpose;

pub use accelerate::{Accelerating, Finishing, accelerate_freely, finish_accelerating};
pub use advance::{Advancing, advance};
pub(crate) use axes::Frames;
use kinetra_math::{InstructionSet, LaneScratch};
pub use passes::Factored;
pub use responses::Responses;

use crate::DynamicsScalar;

/// Memory for instances that run in lanes. [`finish_accelerating`] needs what [`accelerate_freely`] left in it.
#[derive(Clone, Debug, Default)]
pub struct Company {
    accelerating: LaneScratch,
    advancing: LaneScratch,
    twins: LaneScratch,
}

/// This module's part of [`Kernels`](crate::scalar::Kernels).
pub(crate) struct Kernels<S> {
    accelerate_freely: fn(&mut [Accelerating<S>], &mut Company, InstructionSet),
    finish_accelerating: fn(&mut [Finishing<S>], &mut Company, InstructionSet),
    advance: fn(&mut [Advancing<S>], &mut Company, InstructionSet),
    respond: fn(responses::Request<S>, InstructionSet),
}

impl<S: DynamicsScalar> Kernels<S> {
    pub const fn new() -> Self {
        Self {
            accelerate_freely: accelerate::begin,
            finish_accelerating: accelerate::finish,
            advance: advance::run,
            respond: responses::respond,
        }
    }
}

/// Evaluates scalar code with three-operand instructions where the processor has them. The narrower sets share a copy.
macro_rules! on_scalars {
    ($lanes:ty, $function:ident($($argument:expr),*)) => {{
        #[inline(never)]
        fn apart<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        if const { size_of::<$lanes>() < 32 } {
            apart(|| $function($($argument),*))
        } else {
            $function($($argument),*)
        }
    }};
}
use on_scalars;
