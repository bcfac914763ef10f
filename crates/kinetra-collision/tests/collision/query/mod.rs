//! Queries, against closed forms and brute force.

mod bad_input;
mod casts;
mod decomposition;
mod impacts;
mod oracle;
mod proximity;
mod rays;
mod samples;

/// Runs a check in each number type, with the error (m) that it is allowed on shapes about a metre across.
macro_rules! in_each_type {
    ($check:ident) => {{
        $check::<f64>(1e-6);
        $check::<f32>(1e-3);
        $check::<kinetra_math::Fixed>(1e-4);
    }};
}
use in_each_type;
