//! One island's problem: building it, and what both solvers do with it.

use std::any::Any;

use kinetra_math::Scalar;

use crate::{Jacobian, Law, MOST_ROWS, newton, pgs};

/// A compliance is at least this many rounding errors of its row's inverse inertia, or the Hessian would lose the mass.
const LEAST_COMPLIANCE: f64 = 64.0;

/// A row's reference acceleration is `−damping · speed − push`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reference<S> {
    /// In 1/s.
    pub damping: S,
    /// All that does not depend on the problem's velocity.
    pub push: S,
}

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

#[derive(Clone, Debug)]
pub(crate) struct Block<S> {
    pub law: Law<S>,
    /// One over the compliance.
    pub stiffness: S,
    pub rows: usize,
    pub first_row: usize,
    first_entry: usize,
    dofs: std::ops::Range<usize>,
}

/// The constraints, which a solve does not change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows<S> {
    pub blocks: Vec<Block<S>>,
    dofs: Vec<u32>,
    /// For each block and each of its degrees of freedom, an entry for each row.
    entries: Vec<S>,
    /// By row, the unconstrained acceleration less the reference.
    pub offsets: Vec<S>,
}

/// Runs `$body` with `$count`, a block's number of rows, as a constant.
macro_rules! with_row_count {
    ($block:expr, |$count:ident| $body:expr) => {
        with_row_count!(@ $block, $count, $body, 1 3 4)
    };
    (@ $block:expr, $count:ident, $body:expr, $($value:literal)*) => {
        match $block.rows {
            $($value => {
                const $count: usize = $value;
                $body
            })*
            _ => {
                const $count: usize = 6;
                $body
            }
        }
    };
}
pub(crate) use with_row_count;

impl<S> Block<S> {
    /// Its part of a vector that has a number for each row.
    #[inline(always)]
    pub fn of<'a, const N: usize>(&self, values: &'a [S]) -> &'a [S; N] {
        values[self.first_row..].first_chunk().expect("there is a number for each row")
    }

    #[inline(always)]
    pub fn of_mut<'a, const N: usize>(&self, values: &'a mut [S]) -> &'a mut [S; N] {
        values[self.first_row..].first_chunk_mut().expect("there is a number for each row")
    }
}

#[inline(always)]
pub(crate) fn dot<S: Scalar>(a: &[S], b: &[S]) -> S {
    a.iter().zip(b).map(|(&a, &b)| a * b).reduce(|sum, product| sum + product).unwrap_or(S::ZERO)
}

pub(crate) fn reset<S: Scalar>(values: &mut Vec<S>, length: usize) {
    values.clear();
    values.resize(length, S::ZERO);
}

impl<S: Scalar> Rows<S> {
    #[inline(always)]
    pub fn support(&self, block: &Block<S>) -> &[u32] {
        &self.dofs[block.dofs.clone()]
    }

    #[inline(always)]
    pub fn columns<const N: usize>(&self, block: &Block<S>) -> &[[S; N]] {
        self.entries[block.first_entry..][..block.dofs.len() * N].as_chunks().0
    }

    /// `Y x`, for one block.
    #[inline(always)]
    pub fn project<const N: usize>(&self, block: &Block<S>, vector: &[S]) -> [S; N] {
        let mut sums = [S::ZERO; N];
        for (&dof, column) in self.support(block).iter().zip(self.columns::<N>(block)) {
            let value = vector[dof as usize];
            (0..N).for_each(|row| sums[row] += column[row] * value);
        }
        sums
    }

    /// `x += Yᵀ f`, for one block.
    #[inline(always)]
    pub fn apply<const N: usize>(&self, block: &Block<S>, force: &[S; N], vector: &mut [S]) {
        if *force != [S::ZERO; N] {
            for (&dof, column) in self.support(block).iter().zip(self.columns::<N>(block)) {
                vector[dof as usize] += dot(column, force);
            }
        }
    }

    /// `Y x`.
    pub fn project_all(&self, vector: &[S], out: &mut Vec<S>) {
        out.resize(self.offsets.len(), S::ZERO);
        for block in &self.blocks {
            with_row_count!(block, |N| *block.of_mut(out) = self.project::<N>(block, vector));
        }
    }

    /// `Y x + b`.
    pub fn excesses(&self, vector: &[S], out: &mut Vec<S>) {
        self.project_all(vector, out);
        out.iter_mut().zip(&self.offsets).for_each(|(excess, &offset)| *excess += offset);
    }
}

/// Constraints on some degrees of freedom. It keeps its memory from one use to the next.
#[derive(Clone, Debug, Default)]
pub struct Problem<S> {
    /// Whitened, as the next two are.
    pub velocity: Vec<S>,
    /// The acceleration without constraints.
    pub unconstrained: Vec<S>,
    /// What the constraints add to that: a guess before a solve, and the answer after it.
    pub added: Vec<S>,
    /// By row, after a solve.
    pub forces: Vec<S>,
    pub(crate) rows: Rows<S>,
    pub(crate) newton: newton::Memory<S>,
    pub(crate) pgs: pgs::Memory<S>,
}

impl<S: Scalar> Problem<S> {
    /// Leaves it without degrees of freedom and constraints. Extend its three vectors, then add constraints.
    pub fn clear(&mut self) {
        let Self { velocity, unconstrained, added, forces, rows: Rows { blocks, dofs, entries, offsets }, .. } = self;
        [velocity, unconstrained, added, forces, entries, offsets].into_iter().for_each(Vec::clear);
        blocks.clear();
        dofs.clear();
    }

    /// How many rows it has. The next constraint's forces begin at this index.
    pub fn row_count(&self) -> usize {
        self.rows.offsets.len()
    }

    /// Adds a constraint with a row for each reference: 1, or for a cone 3, 4 or 6.
    pub fn add(&mut self, law: Law<S>, compliance: S, jacobian: &Jacobian<S>, references: &[Reference<S>]) {
        let Rows { blocks, dofs, entries, offsets } = &mut self.rows;
        let mut block = Block {
            law,
            stiffness: S::ZERO,
            rows: references.len(),
            first_row: offsets.len(),
            first_entry: entries.len(),
            dofs: dofs.len()..dofs.len() + jacobian.dofs.len(),
        };
        assert!([1, 3, 4, MOST_ROWS].contains(&block.rows));
        dofs.extend_from_slice(&jacobian.dofs);
        let mut inverse_inertia = S::ZERO;
        with_row_count!(block, |N| {
            let (mut speeds, mut accelerations) = ([S::ZERO; N], [S::ZERO; N]);
            for (&dof, column) in jacobian.dofs.iter().zip(&jacobian.columns) {
                entries.extend_from_slice(&column[..N]);
                inverse_inertia += column[0] * column[0];
                let (velocity, acceleration) = (self.velocity[dof as usize], self.unconstrained[dof as usize]);
                for row in 0..N {
                    speeds[row] += column[row] * velocity;
                    accelerations[row] += column[row] * acceleration;
                }
            }
            let each = references.iter().zip(speeds).zip(accelerations);
            offsets.extend(each.map(|((it, speed), acceleration)| acceleration + it.damping * speed + it.push));
        });
        let least = (inverse_inertia * S::from_f64(LEAST_COMPLIANCE)).larger(S::TOLERANCE) * S::EPSILON;
        block.stiffness = S::ONE / compliance.larger(least);
        blocks.push(block);
    }

    /// Finds [`Self::added`] and [`Self::forces`].
    ///
    /// # Panics
    ///
    /// Unless the number type is `f32` or `f64`. Those two are compiled here, once, and not by each user.
    pub fn solve(&mut self, method: Method, budget: &Budget<S>) -> Outcome<S> {
        fn solve_as<S: Scalar, T: Scalar>(
            problem: &mut dyn Any,
            budget: &dyn Any,
            solve: impl Fn(&mut Problem<T>, &Budget<T>) -> Outcome<T>,
        ) -> Option<Outcome<S>> {
            let Outcome { iterations, residual } = solve(problem.downcast_mut()?, budget.downcast_ref()?);
            Some(Outcome { iterations, residual: residual.cast() })
        }
        solve_as(self, budget, |problem, budget| solve_f64(problem, method, budget))
            .or_else(|| solve_as(self, budget, |problem, budget| solve_f32(problem, method, budget)))
            .expect("a world of another number type refuses these solvers")
    }
}

macro_rules! compile_for {
    ($($name:ident $scalar:ty),*) => {$(
        #[inline(never)]
        fn $name(problem: &mut Problem<$scalar>, method: Method, budget: &Budget<$scalar>) -> Outcome<$scalar> {
            reset(&mut problem.forces, problem.rows.offsets.len());
            match method {
                Method::Newton => newton::solve(problem, budget),
                Method::Pgs => pgs::solve(problem, budget),
            }
        }
    )*};
}

compile_for!(solve_f32 f32, solve_f64 f64);
