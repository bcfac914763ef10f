//! Sweeping over constraints in lanes and on threads, with the result of taking them one by one.
//!
//! Threads write to different rows of one array of velocities. The
//! safe way, an atomic for each number, would turn every vector load and store of a row into eight scalar ones.

use std::marker::PhantomData;
use std::ops::Range;

use kinetra_math::{Lanes, MAX_LANES, Row, Scalar, prefetch, prefetch_start};

use super::bodies::Whitened;
use super::schedule::Edge;
use crate::workers::Workers;

/// Fewer batches than this are not worth handing to another thread.
const LEAST_PER_THREAD: usize = 12;
/// Batches that take less than this stay in a cache between sweeps.
const CACHED_BYTES: usize = 400_000;

/// Which edges a batch has in its lanes, and where their bodies' rows are.
#[derive(Clone, Debug)]
pub(super) struct Members {
    /// By side, then lane. Row 0 stands for every body that does not move, and is never written.
    rows: [[u32; MAX_LANES]; 2],
    edges: Range<usize>,
}

impl Members {
    #[inline(always)]
    pub fn edges(&self) -> Range<usize> {
        self.edges.clone()
    }

    /// The rows of `table` that belong to one side's bodies, as lanes.
    #[inline(always)]
    pub fn gather<L: Lanes, T>(&self, zero: L, side: usize, table: &[T], row: impl Fn(&T) -> Row<L::Scalar>) -> [L; 8] {
        zero.gather(
            #[inline(always)]
            |lane| row(&table[self.rows[side][lane] as usize]),
        )
    }
}

/// Edges packed into batches of lanes, with a `T` for each, and batches into stages that share no moving body.
pub(super) struct Batches<T> {
    /// Those past the last stage are spare.
    batches: Vec<(Members, T)>,
    stages: Vec<Range<usize>>,
    /// By row, one more than the last stage that used it.
    last_stage: Vec<u32>,
}

impl<T> Default for Batches<T> {
    fn default() -> Self {
        Self { batches: Vec::new(), stages: Vec::new(), last_stage: Vec::new() }
    }
}

impl<T: Send> Batches<T> {
    /// Packs `edges`, in order, `lanes` to a batch. A stage ends where a body comes up again, and a batch also
    /// where `compatible` refuses two neighbours.
    pub fn pack(
        &mut self,
        edges: &[Edge],
        row_count: usize,
        lanes: usize,
        compatible: impl Fn(&Edge, &Edge) -> bool,
        blank: impl Fn() -> T,
    ) {
        self.stages.clear();
        self.last_stage.clear();
        self.last_stage.resize(row_count, 0);
        let mut count = 0;
        for (index, edge) in edges.iter().enumerate() {
            let [a, b] = edge.rows.map(|row| row as usize);
            let stage = self.stages.len() as u32;
            let new_stage = self.last_stage[a] == stage || self.last_stage[b] == stage;
            if new_stage {
                self.stages.push(count..count);
            }
            (self.last_stage[a], self.last_stage[b]) = (self.stages.len() as u32, self.stages.len() as u32);
            self.last_stage[0] = 0;

            if new_stage || self.batches[count - 1].0.edges.len() == lanes || !compatible(&edges[index - 1], edge) {
                let members = Members { rows: [[0; MAX_LANES]; 2], edges: index..index };
                match self.batches.get_mut(count) {
                    Some(spare) => spare.0 = members,
                    None => {
                        if count == self.batches.capacity() {
                            // They are the largest thing in a world, so they do not double.
                            self.batches.reserve_exact((edges.len() - index).div_ceil(lanes).max(count / 8) + 4);
                        }
                        self.batches.push((members, blank()));
                    }
                }
                count += 1;
                self.stages.last_mut().expect("the first edge starts a stage").end = count;
            }
            let members = &mut self.batches[count - 1].0;
            let lane = members.edges.len();
            (members.rows[0][lane], members.rows[1][lane]) = (edge.rows[0], edge.rows[1]);
            members.edges.end += 1;
        }
    }

    pub fn all(&self) -> &[(Members, T)] {
        &self.batches[..self.stages.last().map_or(0, |stage| stage.end)]
    }

    /// Lets `write` fill the `items` of each batch's edges, and their equal shares of `others`, on the thread that solved
    /// it. It gets the first of the lanes in question, and must be `#[inline(always)]`.
    #[inline(always)]
    pub fn unload<L: Lanes, A: Send, B: Send>(
        &self,
        zero: L,
        workers: Workers,
        (items, others): (&mut [A], &mut [B]),
        write: impl Fn(&T, usize, &mut [A], &mut [B]) + Sync,
    ) where
        T: Sync,
    {
        let stride = others.len() / items.len().max(1);
        for batches in self.stages.iter().map(|stage| &self.batches[stage.clone()]) {
            let (low, high) = (batches[0].0.edges.start, batches[batches.len() - 1].0.edges.end);
            let (items, others) = (&mut items[low..high], &mut others[low * stride..high * stride]);
            workers.split_both(items, others, LEAST_PER_THREAD * L::LANES, &|first, items, others| {
                let (first, end) = (low + first, low + first + items.len());
                let batches = &batches[batches.partition_point(|it| it.0.edges.end <= first)..];
                zero.vectorized(
                    #[inline(always)]
                    || {
                        for (Members { edges, .. }, batch) in batches {
                            if edges.start >= end {
                                break;
                            }
                            let own = edges.start.max(first) - first..edges.end.min(end) - first;
                            let others = &mut others[own.start * stride..own.end * stride];
                            write(batch, first.saturating_sub(edges.start), &mut items[own], others);
                        }
                    },
                );
            });
        }
    }

    /// Calls `solve` for each batch that is `wanted`, with the velocities of its two sides, and stores them again.
    /// Where there are too many for a cache, `prepare` sees a batch one turn earlier, to prefetch what `solve` will read.
    /// Both closures are `#[inline(always)]`.
    #[inline(always)]
    pub fn sweep<L: Lanes>(
        &mut self,
        zero: L,
        workers: Workers,
        velocities: &mut [Row<L::Scalar>],
        wanted: impl Fn(&T) -> bool + Sync,
        prepare: impl Fn(&Members, &T) + Sync,
        solve: impl Fn(&Members, &mut T, &mut [Whitened<L>; 2]) + Sync,
    ) {
        assert!(velocities.len() >= self.last_stage.len(), "the batches were packed for more rows");
        let shared = SharedRows { first: velocities.as_mut_ptr(), borrow: PhantomData };
        let is_large = size_of_val(self.all()) > CACHED_BYTES;
        let work = |_: usize, batches: &mut [(Members, T)]| {
            zero.vectorized(
                #[inline(always)]
                || {
                    for index in 0..batches.len() {
                        if is_large && let Some((members, batch)) = batches.get(index + 1) {
                            prepare(members, batch);
                            // Its start says what else to prefetch.
                            if let Some((members, batch)) = batches.get(index + 2) {
                                prefetch(members);
                                prefetch_start(batch, 1);
                            }
                        }
                        let (members, batch) = &mut batches[index];
                        if wanted(batch) {
                            let mut sides = [shared.load(zero, &members.rows[0]), shared.load(zero, &members.rows[1])];
                            solve(members, batch, &mut sides);
                            shared.store(&members.rows[0], sides[0]);
                            shared.store(&members.rows[1], sides[1]);
                        }
                    }
                },
            );
        };
        for stage in &self.stages {
            workers.split(&mut self.batches[stage.clone()], LEAST_PER_THREAD, &work);
        }
    }
}

/// The velocities during one stage. Only [`Batches::sweep`] uses it, with the rows of [`Members`].
struct SharedRows<'a, S> {
    first: *mut Row<S>,
    borrow: PhantomData<&'a mut [Row<S>]>,
}

#[expect(unsafe_code, reason = "see the top of the file")]
// SAFETY: `pack` puts each row but row 0 in at most one batch of a stage, a batch is with one thread at a time, and
// stages do not overlap in time. Row 0 is only read.
unsafe impl<S: Send + Sync> Sync for SharedRows<'_, S> {}

#[expect(unsafe_code, reason = "see the top of the file")]
impl<S: Scalar> SharedRows<'_, S> {
    #[inline(always)]
    fn load<L: Lanes<Scalar = S>>(&self, zero: L, rows: &[u32; MAX_LANES]) -> Whitened<L> {
        Whitened::from_columns(zero.gather(
            // SAFETY: `pack` checked each row against a count that `sweep` checked against the array. No other
            // thread writes this row; see `Sync` above.
            #[inline(always)]
            |lane| unsafe { self.first.add(rows[lane] as usize).read() },
        ))
    }

    #[inline(always)]
    fn store<L: Lanes<Scalar = S>>(&self, rows: &[u32; MAX_LANES], velocity: Whitened<L>) {
        let mut discarded = [S::ZERO; 8];
        L::scatter(
            velocity.to_columns(),
            #[inline(always)]
            |lane, row| {
                let index = rows[lane] as usize;
                let target =
                    std::hint::select_unpredictable(index == 0, &raw mut discarded, self.first.wrapping_add(index));
                // SAFETY: as in `load`; and no other thread reads this row, for it is not row 0.
                unsafe { target.write(row) };
            },
        );
    }
}
