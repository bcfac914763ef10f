//! The primal Hessian `I + Yᵀ C Y`, and its sparse factorisation `Lᵀ D L`.
//!
//! Eliminating from the last degree of freedom to the first fills nothing in on a tree (Featherstone, *Rigid Body
//! Dynamics Algorithms*, §6.5). What constraints between branches and bodies fill in stays within an envelope.

use kinetra_math::Scalar;

use crate::problem::{Rows, dot, reset};

#[derive(Clone, Debug, Default)]
pub(crate) struct Hessian<S> {
    /// By row, the first column of its envelope.
    first_columns: Vec<usize>,
    /// By row, where its column zero would be among the values.
    origins: Vec<usize>,
    /// The lower triangle within the envelope.
    values: Vec<S>,
    /// The columns and values of `L` that are not zero, last row first, and where each row's end.
    factor: Vec<(u32, S)>,
    factor_ends: Vec<usize>,
    inverse_pivots: Vec<S>,
}

impl<S: Scalar> Hessian<S> {
    /// Finds the envelope, which is the same whichever constraints are active.
    pub fn plan(&mut self, rows: &Rows<S>, size: usize) {
        self.first_columns.clear();
        self.first_columns.extend(0..size);
        for block in &rows.blocks {
            if let &[first, .., last] = rows.support(block) {
                self.first_columns[last as usize] = self.first_columns[last as usize].min(first as usize);
            }
        }
        for row in (1..size).rev() {
            self.first_columns[row - 1] = self.first_columns[row - 1].min(self.first_columns[row]);
        }
        self.origins.clear();
        let mut length = 0;
        for (row, &first) in self.first_columns.iter().enumerate() {
            self.origins.push(length - first);
            length += row + 1 - first;
        }
        self.values.resize(length, S::ZERO);
        reset(&mut self.inverse_pivots, size);
        self.factor_ends.resize(size + 1, 0);
    }

    pub fn set_identity(&mut self) {
        self.values.fill(S::ZERO);
        self.origins.iter().enumerate().for_each(|(row, &origin)| self.values[origin + row] = S::ONE);
    }

    /// Adds one block's `Yᵀ C Y`.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, dofs: &[u32], columns: &[[S; N]], curvature: &[[S; N]; N]) {
        for (place, (&dof, column)) in dofs.iter().zip(columns).enumerate() {
            let mut weighted = [S::ZERO; N];
            (0..N).for_each(|row| weighted[row] = dot(&curvature[row], column));
            let values = &mut self.values[self.origins[dof as usize]..];
            for (&other, column) in dofs[..=place].iter().zip(columns) {
                values[other as usize] += dot(&weighted, column);
            }
        }
    }

    /// Overwrites the values.
    pub fn factor(&mut self) {
        let Self { first_columns, origins, values, factor, factor_ends, inverse_pivots } = self;
        factor.clear();
        factor_ends[origins.len()] = 0;
        for row in (0..origins.len()).rev() {
            let (first, start) = (first_columns[row], factor.len());
            let (own, pivot) = (&values[origins[row] + first..origins[row] + row], values[origins[row] + row]);
            factor.extend((first as u32..).zip(own.iter().copied()).filter(|&(_, value)| value != S::ZERO));
            // No true pivot is below the identity's, whatever rounding says.
            let inverse = S::ONE / pivot.larger(S::ONE);
            let entries = &mut factor[start..];
            for place in (0..entries.len()).rev() {
                let (target, multiplier) =
                    (&mut values[origins[entries[place].0 as usize]..], entries[place].1 * inverse);
                entries[..=place].iter().for_each(|&(column, value)| target[column as usize] -= multiplier * value);
                entries[place].1 = multiplier;
            }
            (inverse_pivots[row], factor_ends[row]) = (inverse, factor.len());
        }
    }

    /// Multiplies `vector` by the inverse.
    pub fn solve(&self, vector: &mut [S]) {
        let entries = |row: usize| &self.factor[self.factor_ends[row + 1]..self.factor_ends[row]];
        for row in (0..vector.len()).rev() {
            let own = vector[row];
            entries(row).iter().for_each(|&(column, value)| vector[column as usize] -= value * own);
        }
        for row in 0..vector.len() {
            let own = vector[row] * self.inverse_pivots[row];
            vector[row] = entries(row).iter().fold(own, |sum, &(column, value)| sum - value * vector[column as usize]);
        }
    }
}
