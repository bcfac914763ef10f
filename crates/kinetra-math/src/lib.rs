//! Number types, SIMD lanes, geometry and spatial algebra.
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! Every algorithm is written once, over [`Real`] (no branching, so lanes qualify) or [`Scalar`]. All operations
//! give the same bits on every platform and at every lane width: there is no fused multiply-add, and no call
//! into the platform's maths library.
//!
//! Whatever runs under a [`Kernel`] must be `#[inline(always)]`, closures included, or it is compiled without the
//! kernel's instruction set. `array::map` and `array::from_fn` do not qualify.

mod chunk;
mod elementary;
mod fixed;
mod float;
pub mod functions;
mod inertia;
mod lanes;
mod matrix;
mod pose;
mod prefetch;
mod quaternion;
mod real;
mod simd;
mod spatial;
mod symmetric;
mod transpose;
mod vector;

pub use chunk::{Chunk, Span, SparseVectors};
pub use fixed::{Fixed, FixedError};
pub use inertia::{ArticulatedInertia, MassProperties, RigidInertia};
pub use lanes::{InstructionSet, Kernel, LaneScratch, Lanes, MAX_LANES, Row};
pub use matrix::Mat3;
pub use pose::Pose;
pub use prefetch::{prefetch, prefetch_start};
pub use quaternion::Quat;
pub use real::{Mask, Real, Scalar};
pub use simd::with_compact_instructions;
pub use spatial::{Motion, Transform, Wrench};
pub use symmetric::Sym3;
pub use vector::Vec3;
