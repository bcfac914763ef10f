//! The choice of solver and integrator, and what the Newton and PGS solvers can be told.

use std::fmt;

/// How contacts, limits and constraints are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// Sequential impulses with substeps: the fastest for many bodies, and as rigid as it can be.
    #[default]
    Impulse,
    /// MuJoCo's soft constraints, by projected Gauss-Seidel. It needs `f32` or `f64`.
    Pgs,
    /// MuJoCo's soft constraints, by Newton's method. It needs `f32` or `f64`.
    Newton,
}

/// How the Newton and PGS solvers go from accelerations to the next state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Integrator {
    /// Semi-implicit Euler, with implicit joint damping. First order.
    #[default]
    Euler,
    /// Explicit Euler, for comparison only: it gains energy without bound. First order.
    ExplicitEuler,
    /// Velocity Verlet. Second order, for two evaluations a step.
    Verlet,
    /// The classical Runge-Kutta method. Fourth order, for four evaluations a step.
    Rk4,
    /// Like [`Euler`](Self::Euler), and also implicit in the velocity terms of actuators, tendons and fluids.
    ImplicitFast,
    /// Like [`ImplicitFast`](Self::ImplicitFast), and also implicit in Coriolis and centrifugal forces.
    Implicit,
}

/// The shape of the set of forces that a contact can give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrictionCone {
    /// A pyramid, with two edges for each direction of friction.
    #[default]
    Pyramidal,
    /// The true cone.
    Elliptic,
}

/// How the [`Softness`](crate::Softness) of two surfaces of equal priority becomes a contact's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SoftnessRule {
    /// The mean of each number.
    #[default]
    Average,
    /// As two springs in series, so that the softer counts for more.
    Series,
}

/// The options of the Newton and PGS solvers. The defaults are MuJoCo's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptimizerOptions {
    /// The most Newton steps, or PGS sweeps, for one evaluation. Default 100.
    pub iterations: u32,
    /// They stop when the cost, over the island's inertia, falls by less than this. Default 1e-8.
    pub tolerance: f64,
    /// The most trials in each of Newton's line searches. Default 50.
    pub line_search_iterations: u32,
    /// A line search stops when the slope is this share of its first. Default 0.01.
    pub line_search_tolerance: f64,
    /// The shape of friction.
    pub cone: FrictionCone,
    /// How much firmer friction is than the normal force: MJCF's `impratio`. Default 1.
    pub impedance_ratio: f64,
    /// MJCF's `solmix`.
    pub softness_rule: SoftnessRule,
    /// Whether a solve starts from the last one's answer. Default true.
    pub warm_start: bool,
    /// Whether a time constant in `solref` is raised to two steps: MJCF's `refsafe`. Default true.
    pub safe_reference: bool,
    /// Whether [`Integrator::Euler`] takes joint damping implicitly: MJCF's `eulerdamp`. Default true.
    pub implicit_damping: bool,
}

impl Default for OptimizerOptions {
    fn default() -> Self {
        Self {
            iterations: 100,
            tolerance: 1e-8,
            line_search_iterations: 50,
            line_search_tolerance: 0.01,
            cone: FrictionCone::default(),
            impedance_ratio: 1.0,
            softness_rule: SoftnessRule::default(),
            warm_start: true,
            safe_reference: true,
            implicit_damping: true,
        }
    }
}

impl OptimizerOptions {
    /// With these [`iterations`](Self::iterations).
    #[must_use]
    pub fn with_iterations(self, iterations: u32) -> Self {
        Self { iterations, ..self }
    }

    /// With this [`tolerance`](Self::tolerance).
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// With this [`cone`](Self::cone).
    #[must_use]
    pub fn with_cone(self, cone: FrictionCone) -> Self {
        Self { cone, ..self }
    }

    /// With this [`impedance_ratio`](Self::impedance_ratio).
    #[must_use]
    pub fn with_impedance_ratio(self, impedance_ratio: f64) -> Self {
        Self { impedance_ratio, ..self }
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Impulse => "impulse",
            Self::Pgs => "pgs",
            Self::Newton => "newton",
        })
    }
}

impl fmt::Display for Integrator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Euler => "euler",
            Self::ExplicitEuler => "explicit-euler",
            Self::Verlet => "verlet",
            Self::Rk4 => "rk4",
            Self::ImplicitFast => "implicitfast",
            Self::Implicit => "implicit",
        })
    }
}
