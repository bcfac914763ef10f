//! The C API of kinetra. `include/kinetra.h` is generated from this crate, so its documentation is written for C.
//!
//! `border` has what every function shares, and all that touches the caller's memory. The other modules follow the
//! header. Checks and descriptions are compiled once: only the call into the world is repeated for each number type.

#![expect(unsafe_code, reason = "this is the border to C")]
#![expect(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every unsafe function has the header's one contract: a pointer is null, or to as much as the call says"
)]

#[macro_use]
mod border;

pub mod body;
pub mod character;
pub mod collider;
pub mod constraint;
pub mod contact;
pub mod deformable;
pub mod event;
pub mod fixed;
pub mod handles;
pub mod model;
pub mod query;
pub mod saving;
pub mod scene;
pub mod settings;
pub mod shape;
pub mod spawn;
pub mod status;
pub mod threads;
pub mod values;
pub mod vehicle;
pub mod world;
