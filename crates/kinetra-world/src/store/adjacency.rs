//! The edges at each node of a graph, as linked lists.

use kinetra_record::{Part, Read, Reader, Record, Value, Writer, ensure, read_by_replacing, reusing_clone};

use super::{NONE, grown};

/// One end of an edge. End `side` of edge `e` has the index `2 e + side`.
#[derive(Clone, Copy, Debug)]
struct End {
    node: u32,
    previous: u32,
    next: u32,
}

#[derive(Debug, Default)]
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
        (2 * edge..).zip(nodes).for_each(|(end, node)| self.link_end(end, node));
    }

    fn link_end(&mut self, end: u32, node: u32) {
        let next = std::mem::replace(grown(&mut self.first_ends, node, NONE), end);
        let entry = End { node, previous: NONE, next };
        *grown(&mut self.ends, end, entry) = entry;
        if next != NONE {
            self.ends[next as usize].previous = end;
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

    fn ends_at(&self, node: u32) -> impl Iterator<Item = u32> {
        let some = |end| (end != NONE).then_some(end);
        std::iter::successors(some(self.first_ends[node as usize]), move |&end| some(self.ends[end as usize].next))
    }

    /// Every edge with its two nodes: by the lower of those, and then the newest first.
    pub fn links(&self) -> impl Iterator<Item = (u32, [u32; 2])> {
        let ends = (0..self.first_ends.len() as u32).flat_map(|node| self.ends_at(node));
        let place = |end: u32| (self.ends[end as usize].node, end);
        let lower = ends.filter(move |&end| place(end) < place(end ^ 1));
        lower.map(move |end| (end / 2, [place(end & !1).0, place(end | 1).0]))
    }

    /// After reading: checks that it has just these edges, or links them if it was not read.
    pub fn settle(&mut self, mut edges: Vec<(u32, [u32; 2])>, was_read: bool) -> Read {
        if !was_read {
            *self = Self::default();
            edges.iter().for_each(|&(edge, nodes)| self.link(edge, nodes));
        }
        let mut links: Vec<_> = self.links().collect();
        links.sort_unstable();
        edges.sort_unstable();
        ensure(links == edges, "a graph does not match its edges")
    }
}

reusing_clone!(Adjacency { first_ends, ends });

/// For each node, the list of the ends at it.
impl Part for Adjacency {
    read_by_replacing!();

    fn write_to(&self, out: &mut Writer) {
        out.list(self.first_ends.len());
        for node in 0..self.first_ends.len() as u32 {
            out.list(self.ends_at(node).count());
            self.ends_at(node).for_each(|end| end.write_to(out));
        }
    }
}

impl Record for Adjacency {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        let lists = Vec::<Vec<u32>>::read_from(value, reader)?;
        let mut ends = lists.concat();
        ends.sort_unstable();
        let paired = ends.chunks(2).all(|both| both[0] % 2 == 0 && both.get(1) == Some(&(both[0] + 1)));
        ensure(paired && ends.is_sorted_by(|a, b| a < b), "an edge has other than two ends")?;
        ends.last().map(|&last| reader.plausible(last / 2)).transpose()?;
        let mut graph = Self { first_ends: vec![NONE; lists.len()], ends: Vec::new() };
        for (node, list) in (0..).zip(lists) {
            list.into_iter().rev().for_each(|end| graph.link_end(end, node));
        }
        Ok(graph)
    }
}
