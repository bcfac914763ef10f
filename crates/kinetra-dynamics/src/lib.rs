//! Kinematics and dynamics of articulated trees, after Featherstone, *Rigid Body Dynamics Algorithms* (2008).
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! A [`ModelDescription`] compiles to an immutable [`Model`]. A [`Context`] holds the memory that the algorithms
//! need, and evaluates them at a [`State`].
//!
//! ```
//! use kinetra_dynamics::{Context, JointDescription, LinkDescription, Model, ModelDescription};
//! use kinetra_math::{MassProperties, Vec3};
//!
//! // A level pendulum: 2 kg at 0.5 m from a hinge.
//! let mut description = ModelDescription::default();
//! description.links.push(
//!     LinkDescription::new("bob", None)
//!         .with_mass(MassProperties { mass: 2.0, center: Vec3::X * 0.5, ..MassProperties::ZERO })
//!         .with_joint(JointDescription::hinge("pivot", Vec3::Y)),
//! );
//! let model = Model::<f64>::new(&description)?;
//!
//! let mut qacc = [0.0];
//! Context::new(&model).forward_dynamics(&model.reference_state(), &[0.0], &mut qacc)?;
//! assert!((qacc[0] - 9.81 / 0.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accelerations;
mod algorithms;
mod aligned;
mod batch;
mod centroidal;
mod check;
mod context;
mod derivatives;
mod description;
mod drift;
mod error;
pub mod internal;
mod inverse_kinematics;
mod kinematics;
mod locking;
mod model;
mod posed;
mod scalar;
mod state;
mod tree;
mod validate;
mod workspace;

pub use context::Context;
pub use derivatives::Derivatives;
pub use description::{FrameDescription, JointDescription, JointKind, LinkDescription, ModelDescription};
pub use error::{DynamicsError, ModelError, ModelProblem};
pub use inverse_kinematics::{IkOptions, IkOutcome, IkReport, IkTarget};
pub use kinematics::{Frame, Kinematics};
pub use model::{Joint, Model};
pub use scalar::DynamicsScalar;
pub use state::State;
