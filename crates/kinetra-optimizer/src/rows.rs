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
    /// One over the compliance. Until the rows are assembled, it is the compliance.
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
        self.offsets.clear();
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
    #[inline]
    pub fn add_block(&mut self, law: Law<S>, compliance: S, offsets: &[S], basis: &SparseVectors<S>) {
        let terms = self.blocks.last().map_or(0, |block| block.terms.end)..self.terms.len();
        let (places, first_place) = (&mut self.jacobian.places, self.blocks.last().map_or(0, Block::place_end));
        for term in &self.terms[terms.clone()] {
            for &place in basis.places(term.span) {
                let own = &places[first_place..];
                if own.last().is_none_or(|&last| last < place) {
                    places.push(place);
                } else if let Err(at) = own.binary_search(&place) {
                    places.insert(first_place + at, place);
                }
            }
        }
        let (length, rows) = (places.len() - first_place, offsets.len());
        let span =
            Span { first_place: first_place as u32, length: length as u32, first_value: self.value_count as u32 };
        self.blocks.push(Block { law, stiffness: compliance, rows, first_row: self.offsets.len(), span, terms });
        self.offsets.extend(offsets.iter().copied());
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

    /// Sums the terms, and adds what the unconstrained acceleration gives to the offsets.
    pub fn assemble<L: Lanes<Scalar = S>>(&mut self, basis: &SparseVectors<S>, unconstrained: &[Chunk<S>], zero: L) {
        let Self { blocks, jacobian, offsets, terms, coefficients, .. } = self;
        vectorized!(zero, {
            for block in blocks.iter_mut() {
                let (places, values) = jacobian.reserve(block.span, block.rows);
                let values = &mut values[block.span.first_value as usize..];
                // A term that is alone need not add to zeros.
                let terms = &terms[block.terms.clone()];
                let alone = matches!(terms, [only] if only.rows.len() == block.rows);
                if !alone {
                    values.fill(Chunk::ZERO);
                }
                for term in terms {
                    let target = Target { places, values: &mut *values, rows: block.rows, alone };
                    match term.width {
                        1 => term.add_to::<L, 1>(target, basis, coefficients, zero),
                        _ => term.add_to::<L, 6>(target, basis, coefficients, zero),
                    }
                }

                let mut square = zero;
                for row in 0..block.rows {
                    let mut sum = zero;
                    for (index, &place) in places.iter().enumerate() {
                        let entries = values[index * block.rows + row].lanes(zero);
                        sum += entries * unconstrained[place as usize].lanes(zero);
                        if row == 0 {
                            square += entries * entries;
                        }
                    }
                    offsets[block.first_row + row] += Chunk::of(sum).sum();
                }
                let least = (Chunk::of(square).sum() * S::from_f64(LEAST_COMPLIANCE)).larger(S::TOLERANCE) * S::EPSILON;
                block.stiffness = S::ONE / block.stiffness.larger(least);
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
    pub fn project_all<L: Lanes<Scalar = S>>(&self, x: &[Chunk<S>], out: &mut Vec<S>, zero: L) {
        out.resize(self.offsets.len(), S::ZERO);
        vectorized!(zero, {
            for block in &self.blocks {
                with_row_count!(block, |N| *block.of_mut(out) = self.project::<L, N>(block, x, zero));
            }
        });
    }

    /// `x += Yᵀ f`.
    pub fn apply_all<L: Lanes<Scalar = S>>(&self, forces: &[S], x: &mut [Chunk<S>], zero: L) {
        vectorized!(zero, {
            for block in &self.blocks {
                with_row_count!(block, |N| self.apply::<L, N>(block, block.of(forces), x, zero));
            }
        });
    }

    /// `Y x + b`.
    pub fn excesses<L: Lanes<Scalar = S>>(&self, x: &[Chunk<S>], out: &mut Vec<S>, zero: L) {
        self.project_all(x, out, zero);
        out.iter_mut().zip(&self.offsets).for_each(|(excess, &offset)| *excess += offset);
    }
}

impl<S> Block<S> {
    #[inline(always)]
    fn place_end(&self) -> usize {
        (self.span.first_place + self.span.length) as usize
    }
}

/// The rows of a block, while its terms are summed.
struct Target<'a, S> {
    places: &'a [u32],
    values: &'a mut [Chunk<S>],
    rows: usize,
    alone: bool,
}

impl Term {
    #[inline(always)]
    fn add_to<L: Lanes, const WIDTH: usize>(
        &self,
        Target { places, values, rows, alone }: Target<L::Scalar>,
        basis: &SparseVectors<L::Scalar>,
        coefficients: &[L::Scalar],
        zero: L,
    ) {
        let coefficients = coefficients[self.first_coefficient..][..self.rows.len() * WIDTH].as_chunks::<WIDTH>().0;
        let mut index = 0;
        for (&place, vectors) in basis.places(self.span).iter().zip(basis.values::<WIDTH>(self.span)) {
            while places[index] != place {
                index += 1;
            }
            for (value, coefficients) in values[index * rows + self.rows.start..].iter_mut().zip(coefficients) {
                let own = combine(vectors, coefficients, zero);
                *value = Chunk::of(if alone { own } else { value.lanes(zero) + own });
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
