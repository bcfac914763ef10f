//! The number types and the algebra, against the standard library, exact integers and algebraic identities.

mod elementary;
mod fixed;
mod functions;
mod lanes;
mod rotations;
mod spatial;
mod support;
