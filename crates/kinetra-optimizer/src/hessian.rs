//! The primal Hessian `I + Yᵀ C Y`, and its factorisation `Lᵀ D L`, in tiles of eight by eight.
//!
//! Eliminating from the last degree of freedom to the first fills nothing in on a tree (Featherstone, *Rigid Body
//! Dynamics Algorithms*, §6.5). What constraints between branches and bodies fill in stays within an envelope.

use kinetra_math::{Chunk, Lanes, Scalar};

use crate::rows::{Rows, combine, vectorized, with_row_count};

/// Eight rows.
type Tile<S> = [Chunk<S>; 8];

/// Repeats a block for each of the listed values of a constant, so that a tile can stay in registers.
macro_rules! unrolled {
    ($index:ident in [$($value:literal)*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}

/// Eight consecutive rows of the matrix.
#[derive(Clone, Debug, Default)]
struct Band<S> {
    /// The first column of tiles in its envelope.
    first: usize,
    /// Where its column zero would be among the tiles.
    origin: usize,
    /// A bit for each row that is not the identity's.
    live: u8,
    inverse_pivots: Chunk<S>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Hessian<S> {
    bands: Vec<Band<S>>,
    /// The lower triangle within the envelope, without the identity. After factoring it is `L`, without the identity.
    tiles: Vec<Tile<S>>,
    /// By tile. One that is not filled counts as zero, whatever it holds.
    filled: Vec<bool>,
}

#[inline(always)]
fn load<L: Lanes>(tile: &Tile<L::Scalar>, filled: bool, zero: L) -> [L; 8] {
    let mut rows = [zero; 8];
    if filled {
        unrolled!(row in [0 1 2 3 4 5 6 7] { rows[row] = tile[row].lanes(zero) });
    }
    rows
}

#[inline(always)]
fn store<L: Lanes>(rows: [L; 8], tile: &mut Tile<L::Scalar>) {
    unrolled!(row in [0 1 2 3 4 5 6 7] { tile[row] = Chunk::of(rows[row]) });
}

/// One lane's value, in every lane.
#[inline(always)]
fn spread<L: Lanes>(lanes: L, lane: usize) -> L {
    lanes.splat(lanes.as_slice()[lane])
}

impl<S: Scalar> Hessian<S> {
    /// Finds the envelope, which is the same whichever constraints are active. `size` is in chunks.
    pub fn plan(&mut self, rows: &Rows<S>, size: usize) {
        let bands = &mut self.bands;
        bands.resize_with(size, Band::default);
        bands.iter_mut().enumerate().for_each(|(index, band)| band.first = index);
        for block in &rows.blocks {
            if let &[first, .., last] = rows.places(block) {
                bands[last as usize].first = bands[last as usize].first.min(first as usize);
            }
        }
        for index in (1..size).rev() {
            bands[index - 1].first = bands[index - 1].first.min(bands[index].first);
        }
        let mut length = 0;
        for (index, band) in bands.iter_mut().enumerate() {
            band.origin = length - band.first;
            length += index + 1 - band.first;
        }
        if self.tiles.len() < length {
            self.tiles.resize(length, [Chunk::ZERO; 8]);
        }
        self.filled.resize(length, false);
    }

    /// Sums `Yᵀ C Y`. Each of the `curved` blocks has its `C` in `curvatures`, one after another.
    pub fn assemble<L: Lanes<Scalar = S>>(&mut self, rows: &Rows<S>, curved: &[u32], curvatures: &[S], zero: L) {
        self.filled.fill(false);
        vectorized!(zero, {
            let mut rest = curvatures;
            for &index in curved {
                let block = &rows.blocks[index as usize];
                with_row_count!(block, |N| {
                    let own = rest.split_off(..N * N).expect("a curved block has a curvature");
                    self.add::<L, N>(rows.places(block), rows.values(block), own.as_chunks().0, zero);
                });
            }
        });
    }

    #[inline(always)]
    fn add<L: Lanes<Scalar = S>, const N: usize>(
        &mut self,
        places: &[u32],
        values: &[[Chunk<S>; N]],
        curvature: &[[S; N]],
        zero: L,
    ) {
        for (count, (&column, right)) in places.iter().zip(values).enumerate() {
            let mut weighted = [zero; N];
            for row in 0..N {
                weighted[row] = combine(right, &curvature[row], zero);
            }
            for (&band, left) in places[count..].iter().zip(&values[count..]) {
                let index = self.bands[band as usize].origin + column as usize;
                let (tile, filled) = (&mut self.tiles[index], std::mem::replace(&mut self.filled[index], true));
                let mut sums = load(tile, filled, zero);
                for row in 0..N {
                    unrolled!(i in [0 1 2 3 4 5 6 7] { sums[i] += weighted[row] * zero.splat(left[row].0[i]) });
                }
                store(sums, tile);
            }
        }
    }

    pub fn factor<L: Lanes<Scalar = S>>(&mut self, zero: L) {
        vectorized!(zero, {
            for band in (0..self.bands.len()).rev() {
                self.factor_diagonal(band, zero);
                self.eliminate_within_band(band, zero);
                self.eliminate_from_earlier_bands(band, zero);
            }
        });
    }

    #[inline(always)]
    fn factor_diagonal<L: Lanes<Scalar = S>>(&mut self, index: usize, zero: L) {
        let band = &mut self.bands[index];
        let (tile, mut live) = (&mut self.tiles[band.origin + index], 0);
        band.inverse_pivots = Chunk([S::ONE; 8]);
        if self.filled[band.origin + index] {
            let mut rows = load(tile, true, zero);
            let numbers = Chunk([0, 1, 2, 3, 4, 5, 6, 7].map(S::from_int)).lanes(zero);
            unrolled!(k in [7 6 5 4 3 2 1 0] {
                let (own, added) = (rows[k], rows[k].as_slice()[k]);
                rows[k] = zero;
                // No true pivot is below the identity's, whatever rounding says.
                if added > S::ZERO {
                    let inverse = S::ONE / (S::ONE + added);
                    (live, band.inverse_pivots.0[k]) = (live | 1 << k, inverse);
                    rows[k] = L::select(numbers.less(zero.splat(S::from_int(k as i32))), own * zero.splat(inverse), zero);
                    unrolled!(i in [6 5 4 3 2 1 0] {
                        if i < k {
                            rows[i] -= rows[k] * spread(own, i);
                        }
                    });
                }
            });
            store(rows, tile);
        }
        band.live = live;
    }

    /// Repeats the diagonal tile's row operations on the band's other tiles.
    #[inline(always)]
    fn eliminate_within_band<L: Lanes<Scalar = S>>(&mut self, index: usize, zero: L) {
        let Band { first, origin, live, .. } = self.bands[index];
        let (diagonal, others) = self.tiles[origin + first..=origin + index].split_last_mut().expect("it has a tile");
        for (tile, &filled) in others.iter_mut().zip(&self.filled[origin + first..]) {
            if filled && live > 1 {
                let mut rows = load(tile, true, zero);
                unrolled!(k in [7 6 5 4 3 2 1] {
                    unrolled!(i in [6 5 4 3 2 1 0] {
                        if i < k {
                            rows[i] -= rows[k] * zero.splat(diagonal[k].0[i]);
                        }
                    });
                });
                store(rows, tile);
            }
        }
    }

    /// Takes the Schur complement, and scales the band's tiles into `L`.
    #[inline(always)]
    fn eliminate_from_earlier_bands<L: Lanes<Scalar = S>>(&mut self, index: usize, zero: L) {
        let Band { first, origin, live, inverse_pivots } = self.bands[index];
        let (earlier, own) = self.tiles.split_at_mut(origin + first);
        for band in (first..index).rev() {
            self.filled[origin + band] &= live != 0;
            if !self.filled[origin + band] {
                continue;
            }
            let mut scaled = [Chunk::ZERO; 8];
            unrolled!(k in [0 1 2 3 4 5 6 7] {
                scaled[k] = Chunk::of(own[band - first][k].lanes(zero) * zero.splat(inverse_pivots.0[k]));
            });
            for column in (first..=band).rev() {
                if !self.filled[origin + column] {
                    continue;
                }
                let target = self.bands[band].origin + column;
                let mut sums = load(&earlier[target], std::mem::replace(&mut self.filled[target], true), zero);
                let mut left = live;
                while left != 0 {
                    let k = left.trailing_zeros() as usize % 8;
                    let row = own[column - first][k].lanes(zero);
                    unrolled!(i in [0 1 2 3 4 5 6 7] { sums[i] -= row * zero.splat(scaled[k].0[i]) });
                    left &= left - 1;
                }
                store(sums, &mut earlier[target]);
            }
            own[band - first] = scaled;
        }
    }

    /// Multiplies `vector` by the inverse.
    pub fn solve<L: Lanes<Scalar = S>>(&self, vector: &mut [Chunk<S>], zero: L) {
        vectorized!(zero, {
            for (index, band) in self.bands.iter().enumerate().rev().filter(|(_, band)| band.live != 0) {
                let (diagonal, mut own) = (&self.tiles[band.origin + index], vector[index].lanes(zero));
                if band.live > 1 {
                    unrolled!(k in [7 6 5 4 3 2 1] { own -= diagonal[k].lanes(zero) * spread(own, k) });
                }
                let own = Chunk::of(own);
                vector[index] = own;
                for column in (band.first..index).filter(|column| self.filled[band.origin + column]) {
                    let share = combine(&self.tiles[band.origin + column], &own.0, zero);
                    vector[column] = Chunk::of(vector[column].lanes(zero) - share);
                }
            }
            for (index, band) in self.bands.iter().enumerate().filter(|(_, band)| band.live != 0) {
                let mut own = vector[index].lanes(zero) * band.inverse_pivots.lanes(zero);
                for column in (band.first..=index).filter(|column| self.filled[band.origin + column]) {
                    let tile = &self.tiles[band.origin + column];
                    let columns = zero.gather(
                        #[inline(always)]
                        |row| tile[row].0,
                    );
                    if column < index {
                        let (known, mut share) = (&vector[column].0, zero);
                        unrolled!(k in [0 1 2 3 4 5 6 7] { share += columns[k] * zero.splat(known[k]) });
                        own -= share;
                    } else if band.live > 1 {
                        unrolled!(k in [0 1 2 3 4 5 6] { own -= columns[k] * spread(own, k) });
                    }
                }
                vector[index] = Chunk::of(own);
            }
        });
    }
}
