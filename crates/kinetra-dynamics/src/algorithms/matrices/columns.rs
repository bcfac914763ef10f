//! Filling a matrix, one block of columns at a time.

use kinetra_math::{Lanes, Mask, Row, Scalar};

use super::record::{Record, unpack};
use super::sweep::Sweep;
use super::terms::{ColumnTerms, RowTerms};

/// For each block of `lanes` columns, the rows whose joints carry or are carried by one of theirs. All others are zero.
pub(super) fn related_rows<S: Scalar>(sweep: &Sweep<S>, size: usize, lanes: usize) -> Vec<Vec<usize>> {
    let overlap = |a: usize, b: usize| sweep.places[a] < sweep.ends[b] && sweep.places[b] < sweep.ends[a];
    let rows_of = |first| (0..size).filter(|&row| (first..first + lanes).any(|column| overlap(row, column))).collect();
    (0..size).step_by(lanes).map(rows_of).collect()
}

/// Writes a block's `entries` in its `related` rows, by the formulas of [`terms`](super::terms).
#[inline(always)]
pub(super) fn find_entries<L: Lanes>(
    (sweep, rows): (&Sweep<L::Scalar>, &[Record<L::Scalar, 2>]),
    (block, column): (usize, ColumnTerms<L>),
    related: &[usize],
    entries: &mut [L],
) {
    let zero = column.spin.x.zero();
    let (row_places, row_ends) = (&sweep.places[..rows.len()], &sweep.ends[..rows.len()]);
    let places = zero.load(&sweep.places[block * L::LANES..][..L::LANES]);
    let ends = zero.load(&sweep.ends[block * L::LANES..][..L::LANES]);
    for (&row, entry) in related.iter().zip(entries) {
        let (place, end) = (zero.splat(row_places[row]), zero.splat(row_ends[row]));
        let (above, below) = (places.less_or_equal(place) & place.less(ends), place.less(places) & places.less(end));
        let mut found = zero;
        if above.any() {
            let RowTerms::<L::Scalar> { momentum, coupling, .. } = unpack(&rows[row]);
            let sums = column.acceleration.dot(momentum.broadcast(zero)) + column.spin.dot(coupling.broadcast(zero));
            found = L::select(above, sums, found);
        }
        if below.any() {
            let RowTerms::<L::Scalar> { unit, .. } = unpack(&rows[row]);
            found = L::select(below, unit.broadcast(zero).dot(column.wrench), found);
        }
        *entry = found;
    }
}

/// A square matrix that is being written, from its last block of columns to its first, and each from the top.
///
/// In that order the spare lanes of the last block, which are zero, may spill into the next row.
pub(super) struct Output<'a, L: Lanes> {
    matrix: &'a mut [L::Scalar],
    size: usize,
    finite: L::Mask,
}

impl<'a, L: Lanes> Output<'a, L> {
    #[inline(always)]
    pub fn new(matrix: &'a mut [L::Scalar], size: usize, zero: L) -> Self {
        Self { matrix, size, finite: zero.less(zero.one()) }
    }

    #[inline(always)]
    pub fn put(&mut self, row: usize, block: usize, entries: L) {
        // Out of line, or the two copies would merge into one of unknown length.
        #[cold]
        #[inline(never)]
        fn put_last<S: Copy>(rest: &mut [S], entries: &[S]) {
            rest.copy_from_slice(&entries[..rest.len()]);
        }
        self.finite = self.finite & entries.abs().less_or_equal(entries.splat(L::Scalar::MAX));
        let rest = &mut self.matrix[row * self.size + block * L::LANES..];
        match rest.get_mut(..L::LANES) {
            Some(whole) => whole.copy_from_slice(entries.as_slice()),
            None => put_last(rest, { entries }.as_slice()),
        }
    }

    /// Writes a block of `−factor × matrix`, from that block's `entries` in its `related` rows. `factor` is symmetric,
    /// and its rows are padded to `stride` eights.
    #[inline(always)]
    pub fn put_negated_product(
        &mut self,
        (factor, stride): (&[Row<L::Scalar>], usize),
        block: usize,
        (related, entries): (&[usize], &[L]),
    ) {
        let zero = entries[0].zero();
        for eight in 0..self.size.div_ceil(8) {
            let mut sums = [zero; 8];
            for (&row, &entry) in related.iter().zip(entries) {
                let factors = &factor[row * stride + eight];
                for k in 0..8 {
                    sums[k] -= zero.splat(factors[k]) * entry;
                }
            }
            for (row, sum) in (8 * eight..self.size).zip(sums) {
                self.put(row, block, sum);
            }
        }
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        self.finite.all()
    }
}
