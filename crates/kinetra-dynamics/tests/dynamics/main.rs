//! Tests of articulated dynamics against closed forms, an independent reference and each other.

mod aligned;
mod allocation;
mod bad_input;
mod batches;
mod closed_forms;
mod derivatives;
mod impulses;
mod inverse_kinematics;
mod locking;
mod number_types;
mod random_trees;
mod reference;
mod support;
