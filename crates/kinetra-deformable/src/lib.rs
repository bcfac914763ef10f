//! Cloth, rope, rods and soft solids, by extended position-based dynamics (XPBD). Nothing here needs a world.
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! Each substep predicts positions, and then visits every constraint once: Macklin and others, *Small Steps in Physics
//! Simulation* (2019). A constraint `C` of compliance `α` moves its particles by `w ∇C λ`, where `w` is an inverse mass,
//! `h` the substep, and `λ = −C / (Σ w |∇C|² + α / h²)`.
//!
//! To suit fixed point, masses are in a body's *unit*, the mean of its particles', an element measures in its own
//! size, and a compliance is kept as the *period* `√(α · unit)`, in seconds.

#![expect(missing_docs, reason = "only kinetra's world uses this crate, and many fields explain themselves")]

mod anchor;
mod body;
mod contact;
mod elements;
mod island;
mod medium;
mod member;
mod model;
mod mutual;
mod particle;
mod pressure;
mod proxy;
mod ray;
mod rigid;
mod step;
mod stored;
mod support;
mod sweep;
mod tie;

pub use anchor::{Anchor, Clamp};
pub use body::{Medium, SoftBody};
pub use contact::Obstacle;
pub use island::Island;
use kinetra_math::{Fixed, Scalar};
use kinetra_scene::Deformable;
use kinetra_scene::internal::Prepared;
pub use member::{Member, Outcome};
pub use model::{Model, OutOfRange};
pub use proxy::{Proxies, Proxy};
pub use ray::SkinHit;
pub use step::Step;
pub use support::Support;
pub use tie::{Tie, TieLaw};

/// A number type for which the solver is compiled here, once.
#[doc(hidden)]
pub trait DeformableScalar: Scalar {
    #[doc(hidden)]
    fn new_soft_body(source: &Deformable, mesh: &Prepared) -> Result<SoftBody<Self>, OutOfRange>;

    #[doc(hidden)]
    fn solve_island(island: &mut Island<Self>, step: &Step<Self>);
}

/// With `KINETRA_NUMBERS` set to `f32`, `f64` or `fixed`, or to `f64,fixed`, only that is compiled, which shortens a build.
pub const fn is_compiled(number: &str) -> bool {
    match option_env!("KINETRA_NUMBERS") {
        Some(only) if only.eq_ignore_ascii_case("f64,fixed") => !number.eq_ignore_ascii_case("f32"),
        Some(only) => only.as_bytes().eq_ignore_ascii_case(number.as_bytes()),
        None => true,
    }
}

macro_rules! compile_for {
    ($($scalar:ty),*) => {$(
        impl DeformableScalar for $scalar {
            #[inline(never)]
            fn new_soft_body(source: &Deformable, mesh: &Prepared) -> Result<SoftBody<Self>, OutOfRange> {
                if const { is_compiled(stringify!($scalar)) } {
                    SoftBody::new(source, mesh)
                } else {
                    Err(OutOfRange("the number type"))
                }
            }

            #[inline(never)]
            fn solve_island(island: &mut Island<Self>, step: &Step<Self>) {
                if const { is_compiled(stringify!($scalar)) } {
                    island.solve(step);
                }
            }
        }
    )*};
}

compile_for!(f32, f64, Fixed);
