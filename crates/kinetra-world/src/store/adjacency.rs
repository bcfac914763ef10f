//! The edges at each node of a graph, as linked lists.

use super::{NONE, grown};

/// One end of an edge. End `side` of edge `e` has the index `2 e + side`.
#[derive(Clone, Copy, Debug)]
struct End {
    node: u32,
    previous: u32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Adjacency {
    first_ends: Vec<u32>,
    ends: Vec<End>,
}

/// A place in a walk over one node's edges. It borrows nothing, and the edge last given may be removed.
pub(crate) struct Cursor(u32);

impl Cursor {
    /// The next edge, with the node at its other end.
    #[inline]
    pub fn next(&mut self, graph: &Adjacency) -> Option<(u32, u32)> {
        let end = self.0;
        self.0 = graph.ends.get(end as usize)?.next;
        Some((end / 2, graph.ends[end as usize ^ 1].node))
    }
}

impl Adjacency {
    pub fn link(&mut self, edge: u32, nodes: [u32; 2]) {
        for (end, node) in (2 * edge..).zip(nodes) {
            let next = std::mem::replace(grown(&mut self.first_ends, node, NONE), end);
            let entry = End { node, previous: NONE, next };
            *grown(&mut self.ends, end, entry) = entry;
            if next != NONE {
                self.ends[next as usize].previous = end;
            }
        }
    }

    pub fn unlink(&mut self, edge: u32) {
        for end in [2 * edge, 2 * edge + 1] {
            let End { node, previous, next } = self.ends[end as usize];
            match previous {
                NONE => self.first_ends[node as usize] = next,
                _ => self.ends[previous as usize].next = next,
            }
            if next != NONE {
                self.ends[next as usize].previous = previous;
            }
        }
    }

    #[inline]
    pub fn cursor(&self, node: u32) -> Cursor {
        Cursor(self.first_ends.get(node as usize).copied().unwrap_or(NONE))
    }

    /// The edges at `node`, each with the node at its other end.
    #[inline]
    pub fn edges(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        let mut cursor = self.cursor(node);
        std::iter::from_fn(move || cursor.next(self))
    }
}
