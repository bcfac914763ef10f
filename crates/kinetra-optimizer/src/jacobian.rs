//! Gathering the rows of one constraint.

use kinetra_math::Scalar;

use crate::MOST_ROWS;

/// The whitened rows of one constraint, on the degrees of freedom that any of them touches.
#[derive(Clone, Debug, Default)]
pub struct Jacobian<S> {
    /// Ascending.
    pub(crate) dofs: Vec<u32>,
    pub(crate) columns: Vec<[S; MOST_ROWS]>,
}

impl<S: Scalar> Jacobian<S> {
    /// Makes every row zero.
    #[inline]
    pub fn clear(&mut self) {
        self.dofs.clear();
        self.columns.clear();
    }

    /// Each row's entry for a degree of freedom. It is quickest to ask in ascending order.
    #[inline]
    pub fn column(&mut self, dof: u32) -> &mut [S; MOST_ROWS] {
        let mut place = self.dofs.len();
        if self.dofs.last().is_none_or(|&last| last < dof) {
            self.dofs.push(dof);
            self.columns.push([S::ZERO; MOST_ROWS]);
        } else {
            place = self.dofs.partition_point(|&other| other < dof);
            if self.dofs[place] != dof {
                self.dofs.insert(place, dof);
                self.columns.insert(place, [S::ZERO; MOST_ROWS]);
            }
        }
        &mut self.columns[place]
    }
}
