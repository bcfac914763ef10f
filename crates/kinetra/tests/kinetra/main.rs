//! The public API, as a user's program sees it.

mod reference_values;
mod sample_models;
