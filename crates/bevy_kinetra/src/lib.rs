//! The [kinetra] physics engine as a Bevy plugin.
//!
//! Add [`KinetraPlugin`], and give entities a [`PhysicsBody`], a [`PhysicsCollider`], a [`PhysicsConstraint`], a
//! [`PhysicsCharacter`], a [`PhysicsVehicle`] or a [`Robot`]. Those describe things; what they do from tick to tick is
//! read and changed through the [`Physics`] resource. The world has Bevy's axes: y is up, and forward is −z.

mod components;
mod convert;
mod declaration;
mod draw;
mod error;
mod event;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hierarchy;
mod physics;
mod plugin;
mod query;
mod registry;
mod rollback;
mod step;
mod sync;
mod transforms;

pub use components::{
    NoInterpolation, PhysicsBody, PhysicsCharacter, PhysicsCollider, PhysicsConstraint, PhysicsVehicle, Robot,
    RobotLink, VehicleWheel,
};
pub use convert::{ToBevy, ToPhysics};
pub use error::{PhysicsError, PhysicsFailure};
pub use event::{Party, PhysicsEvent, PhysicsEventKind};
#[cfg(feature = "gizmos")]
pub use gizmos::{KinetraGizmosPlugin, PhysicsGizmos};
pub use kinetra;
pub use physics::Physics;
pub use plugin::{KinetraPlugin, PhysicsSystems};
pub use query::{SpatialFilter, SpatialHit, SpatialQuery};
pub use rollback::{PhysicsSnapshot, Restored};
pub use transforms::Interpolation;

/// What most games need: `use bevy_kinetra::prelude::*;`
pub mod prelude {
    #[doc(no_inline)]
    pub use kinetra::{Body, Character, Collider, Constraint, Filter, LoadOptions, Motor, Shape, Vehicle};

    #[doc(no_inline)]
    pub use crate::{
        KinetraPlugin, Physics, PhysicsBody, PhysicsCharacter, PhysicsCollider, PhysicsConstraint, PhysicsEvent,
        PhysicsEventKind, PhysicsFailure, PhysicsSnapshot, PhysicsSystems, PhysicsVehicle, Robot, RobotLink,
        SpatialFilter, SpatialQuery, ToBevy, ToPhysics, VehicleWheel,
    };
}

/// Runs the manual's examples with the tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
