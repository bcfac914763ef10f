//! The stages of the algorithms, one by one, for solvers. `kinetra` does not export this module.
//!
//! Nothing here allocates after [`Workspace::new`], and nothing checks its arguments: a wrong size or index is
//! the caller's bug and may panic. A substep of an impulse solver is:
//!
//! 1. [`Workspace::update_positions`], then [`Workspace::link_transform`] for each link of interest.
//! 2. [`Workspace::forward_dynamics`], which also factors the mass matrix `M`.
//! 3. [`Workspace::link_row`], [`Workspace::link_rows`] or [`Workspace::dof_row`] for each constraint row `J`.
//!    They give its *whitened* form `y`, for which `J₁ M⁻¹ J₂ᵀ = y₁ · y₂`.
//! 4. [`Workspace::whiten`] for the `w` with `J qvel = y · w`. An impulse `λ` along a row is `w += λ y`.
//!    [`Workspace::add_unwhitened`] turns a change of `w` into a change of `qvel`.
//! 5. [`integrate`].
//!
//! A whitened vector has one number for each degree of freedom, and a row is zero outside its *support*.

use kinetra_math::MassProperties;

pub use crate::aligned::{
    Accelerating, Advancing, Company, Factored, Finishing, Responses, accelerate_freely, advance, finish_accelerating,
};
pub use crate::posed::{Posed, Segment};
pub use crate::tree::BodyInertia;
pub use crate::workspace::{Forcing, Workspace};
use crate::{DynamicsScalar, Model};

/// The model's own inertias, for [`Forcing::inertias`]. Copy them to vary them.
pub fn body_inertias<S>(model: &Model<S>) -> &[BodyInertia<S>] {
    &model.0.inertias
}

/// Recomputes a copy of [`body_inertias`] from other mass properties, one for each link and in its frame.
pub fn fold_masses<S: DynamicsScalar>(model: &Model<S>, masses: &[MassProperties<S>], inertias: &mut [BodyInertia<S>]) {
    assert_eq!((masses.len(), inertias.len()), (model.link_count(), model.0.inertias.len()));
    model.0.tree.fold_masses(masses, inertias);
}

/// The degrees of freedom that move a link, from the root outward; none if it is fixed to the world.
#[inline]
pub fn link_support<S>(model: &Model<S>, link: usize) -> &[u32] {
    model.0.tree.path(model.0.tree.links[link].body)
}

/// The degrees of freedom from the root outward, up to the last of the joint that has `dof`.
#[inline]
pub fn dof_support<S>(model: &Model<S>, dof: usize) -> &[u32] {
    model.0.tree.path(model.0.tree.dof_bodies[dof])
}

/// Whether two models are one, and not only equal.
#[inline]
pub fn is_same_model<S>(a: &Model<S>, b: &Model<S>) -> bool {
    std::sync::Arc::ptr_eq(&a.0, &b.0)
}

/// [`Model::integrate`] on plain arrays.
pub fn integrate<S: DynamicsScalar>(model: &Model<S>, qpos: &mut [S], qvel: &[S], duration: S) {
    (S::kernels().integrate)(&model.0.tree, qpos, qvel, duration);
}
