//! Long vectors in chunks of eight numbers, for kernels that work within one problem.
//!
//! [`Scalar::dispatch_chunks`] gives lanes that are eight wide under every instruction set. Sums along a vector
//! therefore add in one order everywhere.

use crate::{Lanes, Row, Scalar};

/// Eight consecutive entries of a vector, on a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct Chunk<S>(pub Row<S>);

impl<S: Scalar> Chunk<S> {
    /// All zeros.
    pub const ZERO: Self = Self([S::ZERO; 8]);

    /// From eight lanes.
    #[inline(always)]
    pub fn of<L: Lanes<Scalar = S>>(lanes: L) -> Self {
        let mut chunk = Self::ZERO;
        chunk.0.copy_from_slice(lanes.as_slice());
        chunk
    }

    /// As eight lanes. The value of `like` is ignored.
    #[inline(always)]
    pub fn lanes<L: Lanes<Scalar = S>>(&self, like: L) -> L {
        like.load(&self.0)
    }

    /// The sum of its entries.
    #[inline(always)]
    pub fn sum(self) -> S {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// Appends `values` as whole chunks, padded with zeros.
    #[inline]
    pub fn append(values: &[S], chunks: &mut Vec<Self>) {
        let (whole, rest) = values.as_chunks();
        chunks.extend(whole.iter().map(|&row| Self(row)));
        if !rest.is_empty() {
            chunks.push(Self(std::array::from_fn(|place| rest.get(place).copied().unwrap_or(S::ZERO))));
        }
    }
}

/// Storage for sparse vectors, of which only the chunks that may not be zero are kept.
#[derive(Clone, Debug, Default)]
pub struct SparseVectors<S> {
    /// Which chunks of the whole vector are kept.
    pub places: Vec<u32>,
    /// Their entries, as far as `value_count`. The rest is memory to reuse, which spares filling it.
    values: Vec<Chunk<S>>,
    value_count: u32,
}

/// Some of the [`SparseVectors`] that keep the same chunks. Their values are ordered by chunk, then by vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Where its places begin. They ascend.
    pub first_place: u32,
    /// How many chunks each vector keeps.
    pub length: u32,
    /// Where its values begin.
    pub first_value: u32,
}

impl<S> SparseVectors<S> {
    /// Forgets every vector.
    pub fn clear(&mut self) {
        self.places.clear();
        self.value_count = 0;
    }

    /// Where the values of the next span begin.
    #[inline(always)]
    pub fn value_count(&self) -> u32 {
        self.value_count
    }

    /// Makes room for `count` vectors in the next span. Returns its places, and all values up to the end of its own,
    /// which are yet to be written.
    #[inline(always)]
    pub fn reserve(&mut self, span: Span, count: usize) -> (&[u32], &mut [Chunk<S>])
    where
        S: Scalar,
    {
        let end = span.first_value as usize + span.length as usize * count;
        if self.values.len() < end {
            self.values.resize(end, Chunk::ZERO);
        }
        self.value_count = end as u32;
        (&self.places[span.first_place as usize..][..span.length as usize], &mut self.values[..end])
    }

    /// Adds vectors that keep one chunk.
    #[inline]
    pub fn add(&mut self, place: u32, vectors: &[Chunk<S>]) -> Span
    where
        S: Scalar,
    {
        let span = Span { first_place: self.places.len() as u32, length: 1, first_value: self.value_count };
        self.places.push(place);
        self.reserve(span, vectors.len()).1[span.first_value as usize..].copy_from_slice(vectors);
        span
    }

    /// The chunks that the vectors of a span keep.
    #[inline(always)]
    pub fn places(&self, span: Span) -> &[u32] {
        &self.places[span.first_place as usize..][..span.length as usize]
    }

    /// The values of a span of `N` vectors, by chunk.
    #[inline(always)]
    pub fn values<const N: usize>(&self, span: Span) -> &[[Chunk<S>; N]] {
        self.values[span.first_value as usize..][..span.length as usize * N].as_chunks().0
    }
}
