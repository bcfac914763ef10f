//! The constraints' Jacobian: putting it together from terms, and multiplying by it.

use std::ops::Range;

use kinetra_math::{Chunk, Lanes, Scalar, Span, SparseVectors};

use crate::Law;

/// A compliance is at least this many rounding errors of its row's inverse inertia, or the Hessian would lose the mass.
const LEAST_COMPLIANCE: f64 = 64.0;

/// One constraint.
#[derive(Clone, Debug)]
pub(crate) struct Block<S> {
    pub law: Law<S>,
    compliance: S,
    /// One over that, once the rows are assembled.
    pub stiffness: S,
    pub rows: usize,
    pub first_row: usize,
    /// Its rows, in [`Rows::jacobian`].
    span: Span,
    terms: Range<usize>,
}

/// What some rows of a constraint take of a span of the basis.
#[derive(Clone, Debug)]
struct Term {
    span: Span,
    /// The span has one vector, or six.
    width: usize,
    rows: Range<usize>,
    /// It has a coefficient for each row and vector.
    first_coefficient: usize,
}

/// The constraints, which a solve does not change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows<S> {
    pub blocks: Vec<Block<S>>,
    jacobian: SparseVectors<S>,
    /// By row, the unconstrained acceleration less the reference.
    pub offsets: Vec<S>,
    /// The part of that which does not come from the problem's own acceleration.
    pub given_offsets: Vec<S>,
    terms: Vec<Term>,
    coefficients: Vec<S>,
    value_count: usize,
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

/// Evaluates a block with the instructions of `$lanes`, in a function of its own.
macro_rules! vectorized {
    ($lanes:expr, $body:expr) => {
        $lanes.vectorized(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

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

impl<S: Scalar> Rows<S> {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.jacobian.clear();
        self.given_offsets.clear();
        self.terms.clear();
        self.coefficients.clear();
        self.value_count = 0;
    }

    #[inline]
    pub fn add_term<const WIDTH: usize>(&mut self, span: Span, first_row: usize, coefficients: &[[S; WIDTH]]) {
        const { assert!(WIDTH == 1 || WIDTH == 6) };
        let rows = first_row..first_row + coefficients.len();
        self.terms.push(Term { span, width: WIDTH, rows, first_coefficient: self.coefficients.len() });
        self.coefficients.extend_from_slice(coefficients.as_flattened());
    }

    /// Makes a constraint of the terms since the last one.
    #[inline(always)]
    pub fn add_block(&mut self, law: Law<S>, compliance: S, offsets: &[S], basis: &SparseVectors<S>) {
        let terms = self.blocks.last().map_or(0, |block| block.terms.end)..self.terms.len();
        let (places, first_place) = (&mut self.jacobian.places, self.blocks.last().map_or(0, Block::place_end));
        for term in &self.terms[terms.clone()] {
            if places.len() == first_place {
                places.reserve(term.span.length as usize);
                basis.places(term.span).iter().for_each(|&place| places.push(place));
            } else {
                merge(places, first_place, basis.places(term.span));
            }
        }
        let (length, rows) = (places.len() - first_place, offsets.len());
        let span =
            Span { first_place: first_place as u32, length: length as u32, first_value: self.value_count as u32 };
        let first_row = self.given_offsets.len();
        self.blocks.push(Block { law, compliance, stiffness: S::ZERO, rows, first_row, span, terms });
        self.given_offsets.extend_from_slice(offsets);
        self.value_count += length * rows;
    }

    /// The chunks in which a block's rows may not be zero.
    #[inline(always)]
    pub fn places(&self, block: &Block<S>) -> &[u32] {
        self.jacobian.places(block.span)
    }

    #[inline(always)]
    pub fn values<const N: usize>(&self, block: &Block<S>) -> &[[Chunk<S>; N]] {
        self.jacobian.values(block.span)
    }

    /// Sums the terms. Finds the offsets from the unconstrained acceleration, and the excesses of a guess.
    pub fn assemble<L: Lanes<Scalar = S>>(
        &mut self,
        basis: &SparseVectors<S>,
        [unconstrained, guess]: [&[Chunk<S>]; 2],
        excesses: &mut Vec<S>,
        zero: L,
    ) {
        let Self { blocks, jacobian, offsets, given_offsets, terms, coefficients, .. } = self;
        offsets.resize(given_offsets.len(), S::ZERO);
        excesses.resize(given_offsets.len(), S::ZERO);
        let guess = &guess[..unconstrained.len()];
        vectorized!(zero, {
            for block in blocks.iter_mut() {
                let (places, values) = jacobian.reserve(block.span, block.rows);
                let (values, terms) = (&mut values[block.span.first_value as usize..], &terms[block.terms.clone()]);
                with_row_count!(block, |N| {
                    let values = values.as_chunks_mut::<N>().0;
                    sum_terms(terms, (basis, coefficients), places, values, zero);
                    let mut square = zero;
                    for row in 0..N {
                        let (mut free, mut added) = (zero, zero);
                        for (&place, rows) in places.iter().zip(&*values) {
                            let entries = rows[row].lanes(zero);
                            free += entries * unconstrained[place as usize].lanes(zero);
                            added += entries * guess[place as usize].lanes(zero);
                            if row == 0 {
                                square += entries * entries;
                            }
                        }
                        let offset = given_offsets[block.first_row + row] + Chunk::of(free).sum();
                        offsets[block.first_row + row] = offset;
                        excesses[block.first_row + row] = offset + Chunk::of(added).sum();
                    }
                    let least = (Chunk::of(square).sum() * S::from_f64(LEAST_COMPLIANCE)).larger(S::TOLERANCE);
                    block.stiffness = S::ONE / block.compliance.larger(least * S::EPSILON);
                });
            }
        });
    }

    /// `Y x`, for one block.
    #[inline(always)]
    pub fn project<L: Lanes<Scalar = S>, const N: usize>(&self, block: &Block<S>, x: &[Chunk<S>], zero: L) -> [S; N] {
        let (mut sums, mut projected) = ([zero; N], [S::ZERO; N]);
        for (&place, rows) in self.places(block).iter().zip(self.values::<N>(block)) {
            let x = x[place as usize].lanes(zero);
            for row in 0..N {
                sums[row] += rows[row].lanes(zero) * x;
            }
        }
        for row in 0..N {
            projected[row] = Chunk::of(sums[row]).sum();
        }
        projected
    }

    /// `x += Yᵀ f`, for one block.
    #[inline(always)]
    pub fn apply<L: Lanes<Scalar = S>, const N: usize>(
        &self,
        block: &Block<S>,
        f: &[S; N],
        x: &mut [Chunk<S>],
        zero: L,
    ) {
        for (&place, rows) in self.places(block).iter().zip(self.values::<N>(block)) {
            let x = &mut x[place as usize];
            *x = Chunk::of(x.lanes(zero) + combine(rows, f, zero));
        }
    }

    /// `Y x`.
    #[inline(always)]
    pub fn project_all<L: Lanes<Scalar = S>>(&self, x: &[Chunk<S>], out: &mut [S], zero: L) {
        for block in &self.blocks {
            with_row_count!(block, |N| *block.of_mut(out) = self.project::<L, N>(block, x, zero));
        }
    }

    /// `x += Yᵀ f`.
    #[inline(always)]
    pub fn apply_all<L: Lanes<Scalar = S>>(&self, forces: &[S], x: &mut [Chunk<S>], zero: L) {
        for block in &self.blocks {
            with_row_count!(block, |N| {
                if *block.of(forces) != [S::ZERO; N] {
                    self.apply::<L, N>(block, block.of(forces), x, zero);
                }
            });
        }
    }
}

impl<S> Block<S> {
    #[inline(always)]
    fn place_end(&self) -> usize {
        (self.span.first_place + self.span.length) as usize
    }
}

/// Adds to `places`, from `first` on, those of `more` that it lacks.
#[inline(never)]
fn merge(places: &mut Vec<u32>, first: usize, more: &[u32]) {
    for &place in more {
        if let Err(at) = places[first..].binary_search(&place) {
            places.insert(first + at, place);
        }
    }
}

/// Writes the rows of a block.
#[inline(always)]
fn sum_terms<L: Lanes, const N: usize>(
    terms: &[Term],
    (basis, coefficients): (&SparseVectors<L::Scalar>, &[L::Scalar]),
    places: &[u32],
    values: &mut [[Chunk<L::Scalar>; N]],
    zero: L,
) {
    // Most have one term, which has the block's places and all its rows.
    match terms {
        [only] if only.rows.len() == N && only.width == 6 => only.write::<L, 6, N>(basis, coefficients, values, zero),
        [only] if N == 1 => only.write::<L, 1, N>(basis, coefficients, values, zero),
        _ => {
            values.fill([Chunk::ZERO; N]);
            vectorized!(zero, {
                for term in terms {
                    let target = (places, values.as_flattened_mut(), N);
                    match term.width {
                        1 => term.add_to::<L, 1>(basis, coefficients, target, zero),
                        _ => term.add_to::<L, 6>(basis, coefficients, target, zero),
                    }
                }
            });
        }
    }
}

impl Term {
    #[inline(always)]
    fn write<L: Lanes, const WIDTH: usize, const N: usize>(
        &self,
        basis: &SparseVectors<L::Scalar>,
        coefficients: &[L::Scalar],
        values: &mut [[Chunk<L::Scalar>; N]],
        zero: L,
    ) {
        let coefficients = coefficients[self.first_coefficient..][..N * WIDTH].as_chunks::<WIDTH>().0;
        for (rows, vectors) in values.iter_mut().zip(basis.values::<WIDTH>(self.span)) {
            for row in 0..N {
                rows[row] = Chunk::of(combine(vectors, &coefficients[row], zero));
            }
        }
    }

    #[inline(always)]
    fn add_to<L: Lanes, const WIDTH: usize>(
        &self,
        basis: &SparseVectors<L::Scalar>,
        coefficients: &[L::Scalar],
        (places, values, rows): (&[u32], &mut [Chunk<L::Scalar>], usize),
        zero: L,
    ) {
        let coefficients = coefficients[self.first_coefficient..][..self.rows.len() * WIDTH].as_chunks::<WIDTH>().0;
        let mut index = 0;
        for (&place, vectors) in basis.places(self.span).iter().zip(basis.values::<WIDTH>(self.span)) {
            while places[index] != place {
                index += 1;
            }
            for (value, coefficients) in values[index * rows + self.rows.start..].iter_mut().zip(coefficients) {
                *value = Chunk::of(value.lanes(zero) + combine(vectors, coefficients, zero));
            }
        }
    }
}

/// The sum of `vectors`, each times its coefficient.
#[inline(always)]
pub(crate) fn combine<L: Lanes, const N: usize>(
    vectors: &[Chunk<L::Scalar>; N],
    coefficients: &[L::Scalar; N],
    zero: L,
) -> L {
    let mut sum = vectors[0].lanes(zero) * zero.splat(coefficients[0]);
    for index in 1..N {
        sum += vectors[index].lanes(zero) * zero.splat(coefficients[index]);
    }
    sum
}
