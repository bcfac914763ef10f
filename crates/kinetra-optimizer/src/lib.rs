//! MuJoCo's convex soft-constraint problem, and ways to solve it. Nothing here knows of shapes or of a world.
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! An [`ArticulatedProblem`] is Newton's short way for one articulation. A [`Problem`] takes any bodies, and is in
//! *whitened* coordinates, in which the mass matrix is the identity. With `x` the acceleration that
//! the constraints add, `Y` their Jacobian and `b` each row's unconstrained acceleration less its reference:
//!
//! ~~~text
//! primal   minimise  ½ |x|² + s(Y x + b)             s(u) = max over f in Ω of  −f·u − ½ f·R f
//! dual     minimise  ½ |Yᵀ f|² + ½ f·R f + f·b       over f in Ω,  and x = Yᵀ f
//! ~~~
//!
//! `R` is a diagonal compliance and `Ω` the forces that the constraints can give. The model is Todorov's, as the
//! *Computation* chapter of MuJoCo's manual describes it.

mod articulated;
mod ball;
mod edges;
mod gains;
mod hessian;
mod law;
mod newton;
mod pgs;
mod problem;
mod rows;

pub use articulated::{ArticulatedProblem, Loads, Touch};
pub use gains::{Gains, mix_in_series, mix_on_average};
pub use law::Law;
pub use problem::{Budget, Method, Outcome, Problem};

/// A constraint has at most this many rows: a contact with torsional and rolling friction.
pub const MOST_ROWS: usize = 6;
