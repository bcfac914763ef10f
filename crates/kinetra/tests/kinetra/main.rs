//! The public API, as a user's program sees it.

mod allocation;
mod articulations;
mod constraints;
mod determinism;
mod misuse;
mod reference_values;
mod rigid_bodies;
mod sample_models;
mod sleep;
mod stacks;
mod support;
