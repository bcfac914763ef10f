//! The public API, as a user's program sees it.

mod allocation;
mod articulations;
mod constraints;
mod contact_events;
mod continuous;
mod determinism;
mod explosions;
mod misuse;
mod queries;
mod reference_values;
mod resting;
mod rigid_bodies;
mod sample_models;
mod seams;
mod shapes;
mod sleep;
mod stacks;
mod support;
mod surfaces;
mod triggers;
