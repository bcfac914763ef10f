//! The primal Hessian `I + Yᵀ C Y`, and its factorisation `Lᵀ D L`, in tiles of eight by eight.
//!
//! Eliminating from the last degree of freedom to the first fills nothing in on a tree (Featherstone, *Rigid Body
//! Dynamics Algorithms*, §6.5). What constraints between branches and bodies fill in stays within an envelope.

use kinetra_math::{Chunk, Lanes, Scalar};

use crate::edges::Lacking;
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
    /// The lower triangle within the envelope, without the identity.
    sums: Vec<Tile<S>>,
    /// `L`, likewise. The tiles that are not on the diagonal are negated.
    tiles: Vec<Tile<S>>,
    /// For each of those two, by tile. One that is not filled counts as zero, whatever it holds.
    summed: Vec<bool>,
    filled: Vec<bool>,
}

#[inline(always)]
fn load<L: Lanes>(tile: &Tile<L::Scalar>, zero: L) -> [L; 8] {
    let mut rows = [zero; 8];
    unrolled!(row in [0 1 2 3 4 5 6 7] { rows[row] = tile[row].lanes(zero) });
    rows
}

/// A tile to add to.
#[inline(always)]
fn opened<'a, L: Lanes>(tile: &'a mut Tile<L::Scalar>, filled: &mut bool, zero: L) -> &'a mut Tile<L::Scalar> {
    if !std::mem::replace(filled, true) {
        store([zero; 8], tile);
    }
    tile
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

/// `tile += Σ left rightᵀ`, a row at a time, which needs few registers. A branch of a tree seldom fills a chunk, so
/// halves of zeros are skipped.
#[inline(always)]
fn add_products<L: Lanes, const N: usize>(tile: &mut Tile<L::Scalar>, left: &[Chunk<L::Scalar>; N], right: &[L; N]) {
    let mut sizes = left[0].lanes(right[0]).abs();
    for vector in &left[1..] {
        sizes += vector.lanes(sizes).abs();
    }
    let sizes = Chunk::of(sizes).0;
    unrolled!(half in [0 4] {
        if (sizes[half] + sizes[half + 2]) + (sizes[half + 1] + sizes[half + 3]) != L::Scalar::ZERO {
            unrolled!(i in [0 1 2 3] {
                let mut sum = tile[half + i].lanes(right[0]);
                for row in 0..N {
                    sum += right[row] * sum.splat(left[row].0[half + i]);
                }
                tile[half + i] = Chunk::of(sum);
            });
        }
    });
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
            self.sums.resize(length, [Chunk::ZERO; 8]);
            self.tiles.resize(length, [Chunk::ZERO; 8]);
        }
        self.summed.clear();
        self.summed.resize(length, false);
        self.filled.resize(length, false);
    }

    /// Adds `Yᵀ C Y` for each block that it lacks.
    pub fn add_lacking<L: Lanes<Scalar = S>>(&mut self, rows: &Rows<S>, lacking: &Lacking<S>, zero: L) {
        let (bands, summed) = (&self.bands[..], &mut self.summed[..]);
        let sums = &mut self.sums[..summed.len()];
        vectorized!(zero, {
            let mut rest = &lacking.curvatures[..];
            for &index in &lacking.blocks {
                let block = &rows.blocks[index as usize];
                with_row_count!(block, |N| {
                    let curvature = rest.split_off(..N * N).expect("each has a curvature").as_chunks::<N>().0;
                    let mut own = rows.places(block).iter().zip(rows.values::<N>(block));
                    while let Some((&column, right)) = own.clone().next() {
                        let mut weighted = [zero; N];
                        for row in 0..N {
                            weighted[row] = combine(right, &curvature[row], zero);
                        }
                        for (&band, left) in own.clone() {
                            let index = bands[band as usize].origin + column as usize;
                            add_products(opened(&mut sums[index], &mut summed[index], zero), left, &weighted);
                        }
                        own.next();
                    }
                });
            }
        });
    }

    pub fn factor<L: Lanes<Scalar = S>>(&mut self, zero: L) {
        vectorized!(zero, {
            let targets = self.tiles.iter_mut().zip(&mut self.filled);
            for ((tile, filled), (sum, &summed)) in targets.zip(self.sums.iter().zip(&self.summed)) {
                *filled = summed;
                if summed {
                    unrolled!(row in [0 1 2 3 4 5 6 7] { tile[row] = Chunk::of(sum[row].lanes(zero)) });
                }
            }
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
            let mut rows = load(tile, zero);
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
                let mut rows = load(tile, zero);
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
        let (earlier_filled, own_filled) = self.filled.split_at_mut(origin + first);
        let (own, own_filled) = (&mut own[..index - first], &mut own_filled[..index - first]);
        if live == 0 {
            return own_filled.fill(false);
        }
        // Rows go in pairs, as far as the last that is live.
        let pairs = 4 - live.leading_zeros() as usize / 2;
        for band in (0..own.len()).rev().filter(|&band| own_filled[band]) {
            let mut scaled = [Chunk::ZERO; 8];
            unrolled!(k in [0 1 2 3 4 5 6 7] {
                scaled[k] = Chunk::of(own[band][k].lanes(zero) * zero.splat(-inverse_pivots.0[k]));
            });
            let target = self.bands[first + band].origin + first;
            for column in (0..=band).filter(|&column| own_filled[column]) {
                let tile = opened(&mut earlier[target + column], &mut earlier_filled[target + column], zero);
                let (left, right) = (scaled.as_chunks::<4>().0, own[column].as_chunks::<4>().0);
                for (left, [a, b, c, d]) in left.iter().zip(right).take(pairs / 2) {
                    add_products(tile, left, &[a.lanes(zero), b.lanes(zero), c.lanes(zero), d.lanes(zero)]);
                }
                if pairs % 2 == 1 {
                    let (left, [a, b]) = (&scaled.as_chunks().0[pairs - 1], &own[column].as_chunks().0[pairs - 1]);
                    add_products(tile, left, &[a.lanes(zero), b.lanes(zero)]);
                }
            }
            own[band] = scaled;
        }
    }

    /// Multiplies `vector` by the inverse.
    #[inline(always)]
    pub fn solve<L: Lanes<Scalar = S>>(&self, vector: &mut [Chunk<S>], zero: L) {
        for (index, band) in self.bands.iter().enumerate().rev().filter(|(_, band)| band.live != 0) {
            let (diagonal, mut own) = (&self.tiles[band.origin + index], vector[index].lanes(zero));
            if band.live > 1 {
                unrolled!(k in [7 6 5 4 3 2 1] { own -= diagonal[k].lanes(zero) * spread(own, k) });
            }
            let own = Chunk::of(own);
            vector[index] = own;
            for column in (band.first..index).filter(|column| self.filled[band.origin + column]) {
                let share = combine(&self.tiles[band.origin + column], &own.0, zero);
                vector[column] = Chunk::of(vector[column].lanes(zero) + share);
            }
        }
        for (index, band) in self.bands.iter().enumerate().filter(|(_, band)| band.live != 0) {
            let (tiles, filled) = (&self.tiles[band.origin..], &self.filled[band.origin..]);
            let mut own = Chunk::of(vector[index].lanes(zero) * band.inverse_pivots.lanes(zero)).0;
            unrolled!(half in [0 4] {
                if band.live >> half != 0 && band.first < index {
                    let mut sums = [zero; 4];
                    for column in (band.first..index).filter(|&column| filled[column]) {
                        let known = vector[column].lanes(zero);
                        unrolled!(k in [0 1 2 3] { sums[k] += tiles[column][half + k].lanes(zero) * known });
                    }
                    unrolled!(k in [0 1 2 3] { own[half + k] += Chunk::of(sums[k]).sum() });
                }
            });
            if band.live > 1 {
                unrolled!(k in [1 2 3 4 5 6 7] { (0..k).for_each(|i| own[k] -= tiles[index][k].0[i] * own[i]) });
            }
            vector[index] = Chunk(own);
        }
    }
}
