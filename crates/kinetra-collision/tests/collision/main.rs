//! Tests of shapes, contacts and queries.

mod broad;
mod convex_pairs;
mod hulls;
mod query;
mod resting;
mod samples;
mod shapes;
mod terrain;
