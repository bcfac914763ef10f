//! Sweeping over constraints in lanes and on threads, with the result of taking them one by one.
//!
//! Threads write to different rows of one array of velocities. The
//! safe way, an atomic for each number, would turn every vector load and store of a row into eight scalar ones.

use std::marker::PhantomData;
use std::ops::Range;

use kinetra_math::{Lanes, MAX_LANES, Real, Row, Scalar, prefetch_start};

use super::bodies::Whitened;
use super::schedule::Edge;
use crate::workers::{Slots, Workers};

/// Fewer batches than this are not worth handing to another thread.
const LEAST_PER_THREAD: usize = 12;
/// Fewer edges than this stay in a cache between sweeps.
const CACHED_EDGES: usize = 1000;

/// Which edges a batch has in its lanes, and where their bodies' rows are.
#[derive(Clone, Debug)]
pub(super) struct Members {
    /// By side, then lane. Row 0 stands for every body that does not move, and is never written.
    rows: [[u32; MAX_LANES]; 2],
    edges: Range<u32>,
    /// Among [`Layout::Row`]s and [`Layout::Jacobian`]s.
    own_rows: Range<u32>,
    /// The highest of its edges'.
    pub class: u64,
}

impl Members {
    #[inline(always)]
    pub fn edges(&self) -> Range<usize> {
        self.edges.start as usize..self.edges.end as usize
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

/// The highest figures of some edges.
#[derive(Clone, Copy, Default)]
pub(super) struct Peak<S> {
    /// Force over effective mass (m/s²).
    pub load: S,
    pub residual: S,
}

/// The parts of a batch. Each has an array of its own, so that a sweep reads a few arrays straight through.
///
/// That suits the processor's own prefetching, which a large island depends on.
pub(super) trait Layout {
    /// What every sweep uses.
    type Hot: Clone + Send;
    /// What one sweep of each substep uses.
    type Warm: Clone + Send;
    type Cold: Clone + Send;
    /// A batch has as many of these two as [`Self::row_count`] says.
    type Row: Clone + Send;
    type Jacobian: Clone + Send;

    fn row_count(class: u64) -> usize;
    /// Whether edges of two classes can be in one batch.
    fn can_mix(first: u64, second: u64) -> bool;
}

/// The coldest part of a batch that a sweep uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(super) enum Reach {
    Hot,
    Warm,
    Cold,
}

/// Prefetches the `count` items that come two turns after those at `first`.
///
/// A sweep spreads these calls out, as a core can wait for only so many cache lines at once.
#[inline(always)]
fn fetch<T>(first: *const T, count: usize) {
    for item in 0..count {
        prefetch_start(first.wrapping_add(2 * count + item), size_of::<T>());
    }
}

/// One of each part.
pub(super) type Blanks<P> =
    (<P as Layout>::Hot, <P as Layout>::Warm, <P as Layout>::Cold, <P as Layout>::Row, <P as Layout>::Jacobian);

pub(super) struct Batch<'a, P: Layout> {
    pub members: &'a Members,
    pub hot: &'a mut P::Hot,
    pub warm: &'a mut P::Warm,
    pub cold: &'a mut P::Cold,
    pub rows: &'a mut [P::Row],
    pub jacobians: &'a mut [P::Jacobian],
}

/// Edges packed into batches of lanes, and batches into stages that share no moving body.
pub(super) struct Batches<P: Layout> {
    members: Vec<Members>,
    /// These five may have spares at their ends.
    hot: Vec<P::Hot>,
    warm: Vec<P::Warm>,
    cold: Vec<P::Cold>,
    rows: Vec<P::Row>,
    jacobians: Vec<P::Jacobian>,
    stages: Vec<Range<usize>>,
    /// By row, one more than the last stage that used it.
    last_stage: Vec<u32>,
}

impl<P: Layout> Default for Batches<P> {
    fn default() -> Self {
        let (hot, warm, cold, rows, jacobians) = Default::default();
        Self { members: Vec::new(), hot, warm, cold, rows, jacobians, stages: Vec::new(), last_stage: Vec::new() }
    }
}

/// These arrays are the largest things in a world, so they do not double.
fn lengthen<T: Clone>(items: &mut Vec<T>, count: usize, blank: T) {
    if items.capacity() < count {
        items.reserve_exact(count + count / 8 + 4 - items.len());
    }
    items.resize(count.max(items.len()), blank);
}

impl<P: Layout> Batches<P> {
    /// Packs `edges`, in order, `lanes` to a batch. A stage ends where a body comes up again.
    pub fn pack(&mut self, edges: &[Edge], row_count: usize, lanes: usize, blanks: impl FnOnce() -> Blanks<P>) {
        self.members.clear();
        self.stages.clear();
        self.last_stage.clear();
        self.last_stage.resize(row_count, 0);
        let (mut next, mut own_rows, mut stage) = (0, 0, 0);
        while let Some(first) = edges.get(next) {
            let is_taken = |last: &[u32], edge: &Edge, stage| edge.rows.iter().any(|&row| last[row as usize] == stage);
            if is_taken(&self.last_stage, first, stage) {
                self.stages.push(self.members.len()..self.members.len());
                stage += 1;
            }
            let (start, mut rows, mut class) = (next, [[0; MAX_LANES]; 2], first.class);
            for (lane, edge) in edges[start..].iter().take(lanes.min(MAX_LANES)).enumerate() {
                if is_taken(&self.last_stage, edge, stage) || !P::can_mix(first.class, edge.class) {
                    break;
                }
                for (side, row) in edge.rows.into_iter().enumerate() {
                    (rows[side][lane], self.last_stage[row as usize]) = (row, stage);
                }
                (self.last_stage[0], class, next) = (0, class.max(edge.class), next + 1);
            }
            let end = own_rows + P::row_count(class) as u32;
            self.members.push(Members { rows, edges: start as u32..next as u32, own_rows: own_rows..end, class });
            self.stages[stage as usize - 1].end += 1;
            own_rows = end;
        }
        if self.hot.len() < self.members.len() || self.rows.len() < own_rows as usize {
            let (hot, warm, cold, row, jacobian) = blanks();
            lengthen(&mut self.hot, self.members.len(), hot);
            lengthen(&mut self.warm, self.members.len(), warm);
            lengthen(&mut self.cold, self.members.len(), cold);
            lengthen(&mut self.rows, own_rows as usize, row);
            lengthen(&mut self.jacobians, own_rows as usize, jacobian);
        }
    }

    pub fn members(&self) -> &[Members] {
        &self.members
    }

    fn is_large(&self) -> bool {
        self.members.last().is_some_and(|last| last.edges().end > CACHED_EDGES)
    }

    /// Calls `visit` for each batch, stage by stage, and a batch always on much the same thread. Where there are too many
    /// for a cache, `prepare` sees a batch one turn earlier. Both closures are `#[inline(always)]`.
    #[inline(always)]
    fn visit<L: Lanes>(
        &mut self,
        zero: L,
        workers: Workers,
        prepare: impl Fn(&Members) + Sync,
        visit: impl Fn(Batch<P>) + Sync,
    ) {
        let is_large = self.is_large();
        let Self { members, hot, warm, cold, rows, jacobians, stages, .. } = self;
        let (hot, warm, cold) = (Slots::new(hot), Slots::new(warm), Slots::new(cold));
        let (rows, jacobians) = (Slots::new(rows), Slots::new(jacobians));
        for stage in stages.iter() {
            workers.ranges(stage.len(), LEAST_PER_THREAD, &|piece| {
                zero.vectorized(
                    #[inline(always)]
                    || {
                        let (first, all) = (stage.start + piece.start, &members[..stage.start + piece.end]);
                        for (index, members) in all.iter().enumerate().skip(first) {
                            if is_large && let Some(coming) = all.get(index + 1) {
                                prepare(coming);
                            }
                            let own = || members.own_rows.start as usize..members.own_rows.end as usize;
                            #[expect(unsafe_code, reason = "see `Slots`")]
                            // SAFETY: a batch is in one piece of one stage, and no two have the same rows of their own.
                            visit(unsafe {
                                Batch {
                                    members,
                                    hot: &mut *hot.at(index as u32),
                                    warm: &mut *warm.at(index as u32),
                                    cold: &mut *cold.at(index as u32),
                                    rows: &mut *rows.within(own()),
                                    jacobians: &mut *jacobians.within(own()),
                                }
                            });
                        }
                    },
                );
            });
        }
    }

    /// Lets `write` fill the `items` of each batch's edges, their equal shares of `others` and their peaks, on the thread
    /// that solved it. It must be `#[inline(always)]`. An edge's peak is counted at the last of its sides that moves.
    #[inline(always)]
    pub fn unload<L: Lanes, A: Send, B: Send>(
        &mut self,
        zero: L,
        workers: Workers,
        peaks: &mut [Peak<L::Scalar>],
        (items, others): (&mut [A], &mut [B]),
        write: impl Fn(Batch<P>, &mut [Peak<L::Scalar>], &mut [A], &mut [B]) + Sync,
    ) {
        let (stride, items, others) = (others.len() / items.len().max(1), Slots::new(items), Slots::new(others));
        let peaks = Slots::new(peaks);
        self.visit(
            zero,
            workers,
            |_| (),
            #[inline(always)]
            #[expect(unsafe_code, reason = "see `Slots`")]
            |batch| {
                let (Range { start, end }, [first, second]) = (batch.members.edges(), &batch.members.rows);
                let (items, others) = (items.within(start..end), others.within(start * stride..end * stride));
                let own = &mut [Peak::default(); MAX_LANES][..end - start];
                // SAFETY: an edge is in one batch.
                write(batch, own, unsafe { &mut *items }, unsafe { &mut *others });
                for (own, row) in own.iter().zip(first.iter().zip(second).map(|(&a, &b)| if b == 0 { a } else { b })) {
                    // SAFETY: a side of each edge moves, and such a row is in at most one batch of a stage.
                    let peak = unsafe { &mut *peaks.at(row) };
                    *peak = Peak { load: own.load.larger(peak.load), residual: own.residual.larger(peak.residual) };
                }
            },
        );
    }

    /// Calls `solve` for each batch that is `wanted`, with the velocities of its two sides, and stores them again.
    /// `prepare` may prefetch what `solve` will gather from elsewhere. The closures are `#[inline(always)]`.
    #[inline(always)]
    pub fn sweep<L: Lanes>(
        &mut self,
        zero: L,
        workers: Workers,
        velocities: &mut [Row<L::Scalar>],
        (reach, wanted): (Reach, impl Fn(&P::Cold) -> bool + Sync),
        prepare: impl Fn(&Members) + Sync,
        solve: impl Fn(Batch<P>, &mut [Whitened<L>; 2]) + Sync,
    ) {
        assert!(velocities.len() >= self.last_stage.len(), "the batches were packed for more rows");
        let shared = SharedRows { first: velocities.as_mut_ptr(), borrow: PhantomData };
        let is_large = self.is_large();
        self.visit(
            zero,
            workers,
            prepare,
            #[inline(always)]
            |batch| {
                if wanted(batch.cold) {
                    let rows = &batch.members.rows;
                    let (hot, warm, cold) = (&raw const *batch.hot, &raw const *batch.warm, &raw const *batch.cold);
                    let (own, jacobians, count) = (batch.rows.as_ptr(), batch.jacobians.as_ptr(), batch.rows.len());
                    if is_large {
                        fetch(hot, 1);
                        fetch(own, count);
                    }
                    let first = shared.load(zero, &rows[0]);
                    if is_large {
                        fetch(jacobians, count);
                        fetch(batch.members, 1);
                    }
                    let mut sides = [first, shared.load(zero, &rows[1])];
                    solve(batch, &mut sides);
                    if is_large && reach >= Reach::Warm {
                        fetch(warm, 1);
                    }
                    shared.store(&rows[0], sides[0]);
                    if is_large && reach == Reach::Cold {
                        fetch(cold, 1);
                    }
                    shared.store(&rows[1], sides[1]);
                }
            },
        );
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
