//! Tests of shapes, contacts and queries.

mod broad;
mod convex_pairs;
mod hulls;
mod placed;
mod query;
mod resting;
mod samples;
mod shapes;
mod terrain;
