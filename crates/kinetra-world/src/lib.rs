//! A world of bodies and articulations, and the step that moves them.
//!
//! This crate is internal to `kinetra` and promises no stable API.

mod batch;
mod body;
mod broad;
mod character;
mod clock;
mod collider;
mod constraint;
mod contact;
mod continuous;
mod deformable;
mod driver;
mod error;
mod event;
mod explosion;
mod forward;
mod handle;
mod impulse;
mod integrate;
mod locality;
mod looks;
mod nearby;
mod number;
mod profile;
mod query;
mod range;
mod rollback;
mod route;
mod rules;
mod sensor;
mod settings;
mod sleep;
mod spawn;
mod state;
mod step;
mod store;
mod together;
mod tree;
mod trigger;
mod vehicle;
mod workers;
mod world;

pub use batch::{Batch, Status};
pub use body::{BodyKind, BodyMut, BodyRef, BodyState};
pub use character::{Character, CharacterHit, CharacterMut, CharacterRef, Ground};
pub use collider::{ColliderMut, ColliderRef};
pub use constraint::{ConstraintMut, ConstraintRef};
pub use contact::{Contact, ContactPoint, PendingContact};
pub use deformable::{CompliantDistanceMut, CompliantDistanceRef, DeformableHit, DeformableMut, DeformableRef};
pub use driver::Driver;
pub use error::WorldError;
pub use event::{Breakage, Event, Impact, Party};
pub use explosion::Explosion;
pub use handle::{
    BodyHandle, CharacterHandle, ColliderHandle, CompliantDistanceHandle, ConstraintHandle, DeformableHandle,
    SpawnHandle, VehicleHandle,
};
pub use number::Number;
pub use profile::Profile;
pub use query::{Hit, QueryFilter};
pub use rollback::{Difference, History, SavedWorldError, Snapshot};
pub use settings::{BroadPhase, Settings};
pub use spawn::{FrameRef, Quantity, RayScan, SpawnMut, SpawnRef};
pub use step::StepReport;
pub use vehicle::{
    AntiRollBar, Balance, Differential, Engine, Gearbox, Suspension, Tyre, Vehicle, VehicleMut, VehicleRef, Wheel,
    WheelCast, WheelContact, WheelRef,
};
pub use world::World;

/// What only kinetra's own crates need.
pub mod internal {
    pub use crate::workers::{Lender, set_lender};
}
