//! Sharing a loop among threads, in a way that no result depends on.

use std::ops::Range;

/// How many threads a stage may use. More than one only inside the world's thread pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers(pub usize);

impl Workers {
    pub const ONE: Self = Self(1);

    /// Into how many pieces to cut `count` items. A few per thread even out the load.
    fn pieces(self, count: usize, least_per_piece: usize) -> usize {
        if self.0 == 1 { 1 } else { (count / least_per_piece).clamp(1, self.most_pieces()) }
    }

    fn most_pieces(self) -> usize {
        4 * self.0
    }

    /// Calls `work` on pieces of `items`, with the index of each piece's first item.
    pub fn split<T: Send>(self, items: &mut [T], least_per_piece: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
        fn halve<T: Send>(first: usize, items: &mut [T], pieces: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
            if pieces == 1 {
                return work(first, items);
            }
            let middle = items.len() * (pieces / 2) / pieces;
            let (low, high) = items.split_at_mut(middle);
            rayon::join(
                || halve(first, low, pieces / 2, work),
                || halve(first + middle, high, pieces - pieces / 2, work),
            );
        }
        halve(0, items, self.pieces(items.len(), least_per_piece), work);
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
