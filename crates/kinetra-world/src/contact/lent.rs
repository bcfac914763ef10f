//! Pairs that threads bring up to date in place.
//!
//! A pair alone owns its watch, its patches and their ties, but they lie anywhere in four arrays, which safe code cannot
//! share out. Copying every renewed patch out for one thread to store is slower than making it.

#![expect(unsafe_code, reason = "see above")]

use std::mem::take;

use kinetra_collision::internal::PairCache;
use kinetra_math::{Pose, Scalar};

use super::{Pair, Patch, Tie, Watch};
use crate::Number;
use crate::state::State;
use crate::store::NONE;
use crate::workers::{Slots, Workers};

struct Arrays<'a, S> {
    pairs: Slots<'a, Pair<S>>,
    watches: Slots<'a, Watch<S>>,
    patches: Slots<'a, Patch<S>>,
    ties: Slots<'a, Tie<S>>,
}

/// The pairs that are one thread's. A *turn* is a place among them.
pub(super) struct LentPairs<'a, S> {
    arrays: &'a Arrays<'a, S>,
    indices: &'a [u32],
}

/// One pair, with all that it owns.
pub(super) struct LentPair<'a, S> {
    arrays: &'a Arrays<'a, S>,
    pub index: u32,
    pair: &'a mut Pair<S>,
}

impl<S: Scalar> LentPairs<'_, S> {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Hints that a turn, if there is one, is about to come.
    #[inline(always)]
    pub fn prefetch(&self, turn: usize) {
        self.indices.get(turn).inspect(|&&index| self.arrays.pairs.prefetch(index));
    }

    #[inline(always)]
    pub fn get(&mut self, turn: usize) -> LentPair<'_, S> {
        let index = self.indices[turn];
        // SAFETY: `lend_pairs` gives each pair to one thread, and `self` stays borrowed for as long as this lives.
        LentPair { arrays: self.arrays, index, pair: unsafe { &mut *self.arrays.pairs.at(index) } }
    }
}

impl<S: Scalar> LentPair<'_, S> {
    #[inline(always)]
    pub fn pair(&self) -> &Pair<S> {
        self.pair
    }

    /// Notes where its sides were collided, and how far they may move from there.
    #[inline(always)]
    pub fn set_collided(&mut self, pose: Pose<S>, allowance: S, cache: PairCache<S>) {
        (self.pair.pose, self.pair.allowance, self.pair.cache) = (pose, allowance, cache);
        self.set_slack(allowance);
    }

    #[inline(always)]
    pub fn set_slack(&mut self, slack: S) {
        // SAFETY: a watch belongs to one pair.
        unsafe { (*self.arrays.watches.at(self.pair.watch)).slack = slack };
    }

    /// Hints that its first patch is about to be used.
    #[inline(always)]
    pub fn prefetch_patch(&self) {
        if self.pair.first_patch != NONE {
            self.arrays.patches.prefetch(self.pair.first_patch);
            self.arrays.ties.prefetch(self.pair.first_patch);
        }
    }

    /// Each with its index.
    #[inline(always)]
    pub fn patches(&self) -> impl Iterator<Item = (u32, &Patch<S>)> {
        let mut next = self.pair.first_patch;
        std::iter::from_fn(move || {
            let index = Some(next).filter(|&index| index != NONE)?;
            // SAFETY: a patch and its tie are in one pair's list, and `self` stays borrowed.
            let (patch, tie) = unsafe { (&*self.arrays.patches.at(index), &*self.arrays.ties.at(index)) };
            next = tie.next;
            Some((index, patch))
        })
    }

    /// Its patch, if it has just one.
    #[inline(always)]
    pub fn only_patch(&mut self) -> Option<(&mut Patch<S>, &mut Tie<S>)> {
        let index = Some(self.pair.first_patch).filter(|&index| index != NONE)?;
        // SAFETY: as in `patches`.
        let (patch, tie) = unsafe { (&mut *self.arrays.patches.at(index), &mut *self.arrays.ties.at(index)) };
        (tie.next == NONE).then_some((patch, tie))
    }
}

impl<S: Number> State<S> {
    /// Calls `work` for pieces of the pairs that are `due`, each with a buffer, and returns those buffers in order.
    ///
    /// Meanwhile the state that `work` sees has no pairs and no patches.
    pub(super) fn lend_pairs<'a, B: Default + Send>(
        &mut self,
        due: &Due,
        workers: Workers,
        buffers: &'a mut Vec<B>,
        work: &(dyn Fn(&Self, LentPairs<S>, &mut B) + Sync),
    ) -> &'a mut [B] {
        let all = &mut self.contacts;
        let mut taken = (take(&mut all.pairs), take(&mut all.watches), take(&mut all.patches), take(&mut all.ties));
        let arrays = Arrays {
            pairs: Slots::new(taken.0.slots_mut()),
            watches: Slots::new(&mut taken.1),
            patches: Slots::new(taken.2.slots_mut()),
            ties: Slots::new(&mut taken.3),
        };
        let buffers = workers.collect(due.pairs.len(), 32, buffers, &|range, buffer| {
            work(self, LentPairs { arrays: &arrays, indices: &due.pairs[range] }, buffer);
        });
        let all = &mut self.contacts;
        (all.pairs, all.watches, all.patches, all.ties) = taken;
        buffers
    }
}

/// The pairs that have used up their slack. Each is there once, as it has one watch; a file is checked for that too.
#[derive(Default)]
pub(super) struct Due {
    pairs: Vec<u32>,
}

impl Due {
    /// Takes the last step's `travel`, by collider, off every slack.
    #[inline]
    pub fn find<S: Scalar>(&mut self, watches: &mut [Watch<S>], travel: &[S]) {
        self.pairs.resize(watches.len(), NONE);
        let mut count = 0;
        for Watch { pair, colliders: [a, b], slack } in watches {
            *slack -= travel[*a as usize] + travel[*b as usize];
            self.pairs[count] = *pair;
            count += usize::from(*slack < S::ZERO);
        }
        self.pairs.truncate(count);
    }

    /// Unlike `Vec::retain`, it is always inlined.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        let (pairs, mut kept) = (&mut self.pairs[..], 0);
        for place in 0..pairs.len() {
            if keep(pairs[place]) {
                (pairs[kept], kept) = (pairs[place], kept + 1);
            }
        }
        self.pairs.truncate(kept);
    }

    pub fn pairs(&self) -> &[u32] {
        &self.pairs
    }
}
