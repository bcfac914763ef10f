//! One island's problem: building it, and handing it to a solver.

use std::any::Any;

use kinetra_math::{Chunk, InstructionSet, Kernel, Lanes, Scalar, Span, SparseVectors};

use crate::rows::Rows;
use crate::{Law, MOST_ROWS, newton, pgs};

/// How to solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Newton's method on the primal problem, with a line search.
    Newton,
    /// Projected Gauss-Seidel on the dual.
    Pgs,
}

/// When to stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget<S> {
    /// Newton steps, or sweeps.
    pub iterations: u32,
    /// It stops when the cost falls, or can still fall, by less than this.
    pub tolerance: S,
    /// Trials in each line search.
    pub search_iterations: u32,
    /// A line search stops when the slope is this share of its first.
    pub search_tolerance: S,
}

/// How a solve went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome<S> {
    /// How many were taken.
    pub iterations: u32,
    /// What was last held against the tolerance.
    pub residual: S,
}

#[inline(always)]
pub(crate) fn dot<S: Scalar>(a: &[S], b: &[S]) -> S {
    a.iter().zip(b).map(|(&a, &b)| a * b).reduce(|sum, product| sum + product).unwrap_or(S::ZERO)
}

/// [`dot`] for vectors in chunks.
#[inline(always)]
pub(crate) fn chunk_dot<L: Lanes>(a: &[Chunk<L::Scalar>], b: &[Chunk<L::Scalar>], zero: L) -> L::Scalar {
    let mut sums = zero;
    for (a, b) in a.iter().zip(b) {
        sums += a.lanes(zero) * b.lanes(zero);
    }
    Chunk::of(sums).sum()
}

/// Constraints on some degrees of freedom. It keeps its memory from one use to the next.
///
/// A constraint's rows are sums of [terms](Self::add_term), each a combination of vectors of the basis.
#[derive(Clone, Debug, Default)]
pub struct Problem<S> {
    /// The whitened acceleration without constraints.
    pub unconstrained: Vec<Chunk<S>>,
    /// What the constraints add to that: a guess before a solve, and the answer after it.
    pub added: Vec<Chunk<S>>,
    /// The whitened rows of unit forces.
    pub basis: SparseVectors<S>,
    /// By row, after a solve. Before one it holds anything.
    pub forces: Vec<S>,
    pub(crate) rows: Rows<S>,
    /// By row, `Y x + b` for the guess. A solver may overwrite it.
    pub(crate) excesses: Vec<S>,
    pub(crate) newton: newton::Memory<S>,
    pub(crate) pgs: pgs::Memory<S>,
}

impl<S: Scalar> Problem<S> {
    /// Leaves it without degrees of freedom and constraints. Extend its two vectors, then add constraints.
    pub fn clear(&mut self) {
        self.unconstrained.clear();
        self.added.clear();
        self.basis.clear();
        self.rows.clear();
    }

    /// How many rows it has. The next constraint's forces begin at this index.
    pub fn row_count(&self) -> usize {
        self.rows.given_offsets.len()
    }

    /// Adds to rows of the next constraint, from `first_row` on, combinations of a span of one or six vectors.
    #[inline]
    pub fn add_term<const WIDTH: usize>(&mut self, span: Span, first_row: usize, coefficients: &[[S; WIDTH]]) {
        self.rows.add_term(span, first_row, coefficients);
    }

    /// Adds a constraint of 1 row, or for a cone 3, 4 or 6. A row's offset is its acceleration less its reference,
    /// without the share of [`Self::unconstrained`].
    #[inline(always)]
    pub fn add(&mut self, law: Law<S>, compliance: S, offsets: &[S]) {
        assert!([1, 3, 4, MOST_ROWS].contains(&offsets.len()));
        self.rows.add_block(law, compliance, offsets, &self.basis);
    }

    /// Finds [`Self::added`] and [`Self::forces`]. Every instruction set gives the same bits.
    ///
    /// # Panics
    ///
    /// Unless the number type is `f32` or `f64`. Those two are compiled here, once, and not by each user.
    pub fn solve(&mut self, method: Method, budget: &Budget<S>, set: InstructionSet) -> Outcome<S> {
        fn solve_as<S: Scalar, T: Scalar>(
            problem: &mut dyn Any,
            budget: &dyn Any,
            solve: impl Fn(&mut Problem<T>, &Budget<T>) -> Outcome<T>,
        ) -> Option<Outcome<S>> {
            let Outcome { iterations, residual } = solve(problem.downcast_mut()?, budget.downcast_ref()?);
            Some(Outcome { iterations, residual: residual.cast() })
        }
        solve_as(self, budget, |problem, budget| solve_f64(Solve { problem, method, budget }, set))
            .or_else(|| solve_as(self, budget, |problem, budget| solve_f32(Solve { problem, method, budget }, set)))
            .expect("a world of another number type refuses these solvers")
    }
}

struct Solve<'a, S> {
    problem: &'a mut Problem<S>,
    method: Method,
    budget: &'a Budget<S>,
}

impl<S: Scalar> Kernel<S> for Solve<'_, S> {
    type Output = Outcome<S>;

    /// The parts that work on chunks each enable the instructions for themselves.
    #[inline(never)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> Outcome<S> {
        let Self { problem, method, budget } = self;
        let Problem { unconstrained, added, basis, forces, rows, excesses, .. } = problem;
        forces.resize(rows.given_offsets.len(), S::ZERO);
        rows.assemble(basis, [unconstrained, added], excesses, zero);
        match method {
            Method::Newton => newton::solve(problem, budget, zero),
            Method::Pgs => pgs::solve(problem, budget, zero),
        }
    }
}

#[inline(never)]
fn solve_f32(solve: Solve<f32>, set: InstructionSet) -> Outcome<f32> {
    f32::dispatch_chunks(set, solve)
}

#[inline(never)]
fn solve_f64(solve: Solve<f64>, set: InstructionSet) -> Outcome<f64> {
    f64::dispatch_chunks(set, solve)
}
