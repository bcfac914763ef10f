//! The solvers against closed forms, and against each other.

mod gains;
mod solvers;
