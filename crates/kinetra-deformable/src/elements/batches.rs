//! Elements in colours, laid out for lanes.

use kinetra_math::{Lanes, MAX_LANES, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Triangle,
    Hinge,
    Tetrahedron,
    /// Its last index is its first segment, and no particle.
    Strand,
}

/// An element at rest. Its kind's module says what the values are.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub kind: Kind,
    pub indices: Vec<u32>,
    pub values: Vec<f64>,
}

impl Element {
    pub fn particles(&self) -> &[u32] {
        &self.indices[..self.indices.len() - usize::from(self.kind == Kind::Strand)]
    }
}

/// Elements of one kind and size. Those of a batch share no particle, so the width of the lanes changes no result.
///
/// Spare lanes repeat a batch's last element, and so write what it writes.
#[derive(Clone, Debug)]
pub(crate) struct Batches<S> {
    pub kind: Kind,
    indices: Vec<[u32; MAX_LANES]>,
    values: Vec<[S; MAX_LANES]>,
    /// The elements in each batch.
    counts: Vec<u8>,
}

impl<S: Scalar> Batches<S> {
    /// `elements` are not empty.
    pub fn new(elements: &[Element]) -> Self {
        let mut made = Self { kind: elements[0].kind, indices: Vec::new(), values: Vec::new(), counts: Vec::new() };
        for batch in colours(elements).iter().flat_map(|colour| colour.chunks(MAX_LANES)) {
            let lanes: [&Element; MAX_LANES] = std::array::from_fn(|lane| batch[lane.min(batch.len() - 1)]);
            made.indices.extend((0..batch[0].indices.len()).map(|k| lanes.map(|it| it.indices[k])));
            made.values.extend((0..batch[0].values.len()).map(|k| lanes.map(|it| S::from_f64(it.values[k]))));
            made.counts.push(batch.len() as u8);
        }
        made
    }

    pub fn is_finite(&self) -> bool {
        self.values.as_flattened().iter().all(|value| value.is_finite())
    }

    /// Calls `solve` on all the elements, as many at a time as `zero` has lanes.
    #[inline(always)]
    pub fn for_lanes<L: Lanes<Scalar = S>>(&self, zero: L, mut solve: impl FnMut(Pack<'_, L>)) {
        let (index_count, value_count) =
            (self.indices.len() / self.counts.len(), self.values.len() / self.counts.len());
        for (batch, &count) in self.counts.iter().enumerate() {
            let indices = &self.indices[batch * index_count..][..index_count];
            let values = &self.values[batch * value_count..][..value_count];
            for part in 0..MAX_LANES / L::LANES {
                if part * L::LANES >= count.into() {
                    break;
                }
                solve(Pack { zero, indices, values, first: part * L::LANES });
            }
        }
    }
}

/// Greedy colouring. Each colour keeps the order of the elements.
fn colours(elements: &[Element]) -> Vec<Vec<&Element>> {
    let particles = elements.iter().flat_map(Element::particles).max().map_or(0, |&last| last as usize + 1);
    let (mut taken_by, mut colours) = (vec![usize::MAX; particles], Vec::new());
    let mut left: Vec<&Element> = elements.iter().collect();
    while !left.is_empty() {
        let colour = colours.len();
        let fits = |element: &mut &Element| {
            let free = element.particles().iter().all(|&particle| taken_by[particle as usize] != colour);
            if free {
                element.particles().iter().for_each(|&particle| taken_by[particle as usize] = colour);
            }
            free
        };
        colours.push(left.extract_if(.., fits).collect());
    }
    colours
}

/// One element in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Pack<'a, L: Lanes> {
    pub zero: L,
    indices: &'a [[u32; MAX_LANES]],
    values: &'a [[L::Scalar; MAX_LANES]],
    first: usize,
}

impl<'a, L: Lanes> Pack<'a, L> {
    #[inline(always)]
    pub fn index_count(&self) -> usize {
        self.indices.len()
    }

    #[inline(always)]
    pub fn index(&self, k: usize) -> &'a [u32] {
        &self.indices[k][self.first..][..L::LANES]
    }

    #[inline(always)]
    pub fn value(&self, k: usize) -> L {
        self.zero.load(&self.values[k][self.first..][..L::LANES])
    }
}
