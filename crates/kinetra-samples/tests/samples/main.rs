//! Fixed point beside `f64` and closed forms, on the shared samples and at the ends of its range.

mod behaviour;
mod range;
mod scale;
mod support;
