//! Sharing a loop among threads, in a way that no result depends on.

mod lender;
mod slots;
mod team;

use std::ops::Range;

pub use lender::{Lender, set_lender};
pub(crate) use slots::Slots;

use crate::store::ActiveList;

/// How many threads a stage may use. A loop within a shared loop stays on its thread.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers(pub usize);

type PairWork<'a, A, B> = &'a (dyn Fn(usize, &mut [A], &mut [B]) + Sync);

impl Workers {
    pub const ONE: Self = Self(1);

    /// Into how many pieces to cut `count` items: as many for each thread.
    #[inline]
    fn pieces(self, count: usize, least_per_piece: usize) -> usize {
        match if self.0 == 1 { 1 } else { count / least_per_piece } {
            few if few <= self.0 => few.max(1),
            many => (many / self.0).min(team::PIECES_PER_SEAT) * self.0,
        }
    }

    /// Calls `work` for each of `0..count`.
    pub fn each(self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        self.ranges(count, 1, &|turns| turns.for_each(work));
    }

    /// Calls `work` on pieces of `items`, with the index of each piece's first item.
    #[inline]
    pub fn split<T: Send>(self, items: &mut [T], least_per_piece: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
        if self.0 == 1 {
            return work(0, items);
        }
        self.split_both::<T, ()>(items, &mut [], least_per_piece, &|first, items, _| work(first, items));
    }

    /// [`Self::split`], with `others`, of which there are equally many for each item.
    pub fn split_both<A: Send, B: Send>(self, items: &mut [A], others: &mut [B], least: usize, work: PairWork<A, B>) {
        let (count, pieces) = (items.len(), self.pieces(items.len(), least));
        if pieces == 1 {
            return work(0, items, others);
        }
        let (stride, items, others) = (others.len() / count, Slots::new(items), Slots::new(others));
        team::share(pieces, &move |piece| {
            let (start, end) = (count * piece / pieces, count * (piece + 1) / pieces);
            #[expect(unsafe_code, reason = "see `Slots`")]
            // SAFETY: each piece is done once, and no two overlap.
            let own = unsafe { (&mut *items.within(start..end), &mut *others.within(start * stride..end * stride)) };
            work(start, own.0, own.1);
        });
    }

    /// Calls `work` on pieces of `0..count`.
    #[inline]
    pub fn ranges(self, count: usize, least_per_piece: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
        self.split(&mut vec![(); count], least_per_piece, &|first, piece| work(first..first + piece.len()));
    }

    /// Calls `change` for those of `items` that are in `list`.
    #[inline]
    pub fn update<T: Send>(self, list: &ActiveList, items: &mut [T], change: impl Fn(&mut T) + Sync) {
        let items = Slots::new(items);
        self.ranges(list.len(), 256, &|places| {
            for index in ahead(&list.members()[places], |index| items.prefetch(index)) {
                #[expect(unsafe_code, reason = "see `Slots`")]
                // SAFETY: a member is there once.
                change(unsafe { &mut *items.at(index) });
            }
        });
    }

    /// Calls `work` on pieces of `0..count`, each with a buffer of its own, and returns those buffers in order.
    pub fn collect<'a, B: Default + Send>(
        self,
        count: usize,
        least_per_piece: usize,
        buffers: &'a mut Vec<B>,
        work: &(dyn Fn(Range<usize>, &mut B) + Sync),
    ) -> &'a mut [B] {
        let pieces = self.pieces(count, least_per_piece);
        if buffers.len() < pieces {
            buffers.resize_with(pieces, B::default);
        }
        self.split(&mut buffers[..pieces], 1, &|first, buffers| {
            for (piece, buffer) in (first..).zip(buffers) {
                work(count * piece / pieces..count * (piece + 1) / pieces, buffer);
            }
        });
        &mut buffers[..pieces]
    }
}

/// `items` in order. Each goes to `prefetch` a few turns before it comes.
#[inline(always)]
pub(crate) fn ahead<T: Copy>(items: &[T], prefetch: impl Fn(T)) -> impl Iterator<Item = T> {
    const TURNS: usize = 8;
    items.iter().enumerate().map(move |(place, &item)| {
        items.get(place + TURNS).inspect(|&&coming| prefetch(coming));
        item
    })
}
