//! The order in which a group solves its edges: colour by colour.
//!
//! The order within a colour changes no result. It puts like edges in one batch, and lets a thread keep to one region
//! of the bodies in every colour, so that their velocities stay in its cache.

use std::sync::atomic::{AtomicU64, Ordering};

use kinetra_math::Scalar;

use super::schedule::Edge;
use crate::state::State;
use crate::store::COLOURS;

/// A region has at least this many rows, and a group at most so many regions.
const REGION_ROWS: usize = 256;
const MOST_REGIONS: usize = 16;
const RANKS: usize = 4;

/// A group's edges between rigid bodies, as the islands gave them.
#[derive(Default)]
pub(super) struct Arrivals {
    pub contacts: Vec<Edge>,
    pub constraints: Vec<Edge>,
    /// Tells their order from every other, of any group. Zero until they are sorted.
    stamp: u64,
}

impl Arrivals {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.constraints.clear();
        self.stamp = 0;
    }

    pub fn len(&self) -> usize {
        self.contacts.len() + self.constraints.len()
    }

    /// Leaves them in order in `contacts` and `constraints`, and returns a number that stays the same while those do.
    pub fn sort<S: Scalar>(
        &mut self,
        [contacts, constraints]: [&mut Vec<Edge>; 2],
        row_count: usize,
        state: &State<S>,
        starts: &mut Vec<u32>,
    ) -> u64 {
        static STAMPS: AtomicU64 = AtomicU64::new(1);

        // Patches without a colour go by their colliders, which an edge does not show.
        if self.stamp != 0 && contacts.last().is_none_or(|edge| edge.colour < COLOURS) {
            return self.stamp;
        }
        let coloured = by_colour(&self.contacts, contacts, row_count, starts, |edge| RANKS - edge.class as usize);
        contacts[coloured..].sort_unstable_by_key(|edge| patch_key(state, edge));
        let coloured = by_colour(&self.constraints, constraints, row_count, starts, |_| 0);
        constraints[coloured..].sort_unstable_by_key(|edge| edge.id);
        for colour in constraints[..coloured].chunk_by_mut(|a, b| a.colour == b.colour) {
            if !colour.is_sorted_by_key(|edge| edge.class) {
                colour.sort_unstable_by_key(|edge| (edge.class, edge.rows[0].max(edge.rows[1])));
            }
        }
        self.stamp = STAMPS.fetch_add(1, Ordering::Relaxed);
        self.stamp
    }
}

/// Sorts by colour, region and `rank`, which is below [`RANKS`]. Returns how many have a colour, and so come first.
#[inline]
fn by_colour(
    edges: &[Edge],
    sorted: &mut Vec<Edge>,
    row_count: usize,
    starts: &mut Vec<u32>,
    rank: impl Fn(&Edge) -> usize,
) -> usize {
    let regions = (row_count / REGION_ROWS).clamp(1, MOST_REGIONS);
    let regions_per_row = ((regions as u64) << 32) / row_count as u64;
    let bucket = |edge: &Edge| {
        let region = ((u64::from(edge.rows[0].max(edge.rows[1])) * regions_per_row) >> 32) as usize;
        (usize::from(edge.colour) * regions + region) * RANKS + rank(edge)
    };
    sorted.resize(edges.len(), Edge::default());
    if edges.len() < 32 {
        sorted.copy_from_slice(edges);
        sorted.sort_unstable_by_key(bucket);
    } else {
        starts.clear();
        starts.resize((usize::from(COLOURS) + 1) * regions * RANKS + 1, 0);
        edges.iter().for_each(|edge| starts[bucket(edge) + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        for edge in edges {
            let start = &mut starts[bucket(edge)];
            sorted[*start as usize] = *edge;
            *start += 1;
        }
    }
    sorted.partition_point(|edge| edge.colour < COLOURS)
}

/// An order of patches that depends on nothing but their own colliders.
pub(super) fn patch_key<S: Scalar>(state: &State<S>, edge: &Edge) -> ([u32; 2], Option<usize>) {
    let pair = state.contacts.ties[edge.id as usize].pair;
    (state.contacts.pairs[pair].colliders, state.contacts.patches_of(pair).position(|patch| patch == edge.id))
}
