//! The passes over a [`Tree`](crate::tree::Tree). They trust the sizes of their arguments.
//!
//! Each works in the bodies' own frames. An acceleration here is *classical*: its linear part is the second
//! derivative of the origin's position. Velocity-product terms then need angular velocities alone, which is
//! cheaper than with spatial accelerations and loses no digits on a fast-moving base. Gravity enters as an upward
//! acceleration of the world.
//!
//! Whatever is generic over `Real` also runs in lanes, and so must be `#[inline(always)]`.

pub(crate) mod aba;
pub(crate) mod coordinates;
pub(crate) mod crba;
pub(crate) mod impulse;
pub(crate) mod joint;
pub(crate) mod matrices;
pub(crate) mod placement;
pub(crate) mod poses;
pub(crate) mod rates;
pub(crate) mod rnea;
mod rotation;

use kinetra_math::{Real, Vec3, Wrench};

use crate::tree::BodyInertia;

/// What forward and inverse dynamics take, beside the tree and its joints' transforms.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a, R: Real> {
    /// By body.
    pub inertias: &'a [BodyInertia<R::Scalar>],
    pub armature: &'a [R::Scalar],
    pub gravity: Vec3<R>,
    pub qvel: &'a [R],
    /// Joint forces for forward dynamics, and accelerations for inverse dynamics.
    pub given: &'a [R],
    /// The applied wrench on each body, in its frame; or empty.
    pub external: &'a [Wrench<R>],
}
