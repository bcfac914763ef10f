//! The public API, as a user's program sees it.

mod allocation;
mod articulations;
mod characters;
mod constraints;
mod contact_events;
mod continuous;
mod determinism;
mod driver;
mod explosions;
mod misuse;
mod multi_body_car;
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
mod vehicles;
