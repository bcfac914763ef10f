//! The solvers against closed forms, and against each other.

mod articulated;
mod gains;
mod solvers;
