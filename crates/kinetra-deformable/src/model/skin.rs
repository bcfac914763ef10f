//! What of a body touches: its outer triangles or its segments, in a tree.

use std::collections::BTreeSet;
use std::ops::Range;

use kinetra_math::Vec3;

use super::layout::bisect;

/// The most facets in a leaf.
const LEAF: usize = 4;

/// A triangle, or a segment whose second end is given twice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    pub corners: [u32; 3],
    /// Each corner and edge is owned by one facet. Bit `k` is corner `k`, and bit `3 + k` the edge that starts there.
    pub owned: u8,
}

/// Its first child follows it.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub facets: Range<u32>,
    /// Zero in a leaf.
    pub second_child: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Skin {
    /// In the order of the tree.
    pub facets: Vec<Facet>,
    pub nodes: Vec<Node>,
    /// The facets' corners, each once and in order.
    pub particles: Vec<u32>,
    /// Whether the facets are segments.
    pub is_line: bool,
}

impl Skin {
    pub fn new(facets: &[[u32; 3]], positions: &[Vec3<f64>]) -> Self {
        let center = |&[a, b, c]: &[u32; 3]| positions[a as usize] + positions[b as usize] + positions[c as usize];
        let centers: Vec<_> = facets.iter().map(center).collect();
        let (mut order, mut nodes): (Vec<u32>, _) = ((0..facets.len() as u32).collect(), Vec::new());
        grow(&mut order, 0, &centers, &mut nodes);

        let (mut particles, mut edges) = (BTreeSet::new(), BTreeSet::new());
        let own = |&index: &u32| {
            let (corners, mut owned) = (facets[index as usize], 0);
            for k in 0..3 {
                let (from, to) = (corners[k], corners[(k + 1) % 3]);
                owned |= u8::from(particles.insert(from)) << k;
                owned |= u8::from(from != to && edges.insert([from.min(to), from.max(to)])) << (3 + k);
            }
            Facet { corners, owned }
        };
        let (is_line, facets) = (facets[0][1] == facets[0][2], order.iter().map(own).collect());
        Self { facets, nodes, particles: particles.into_iter().collect(), is_line }
    }
}

fn grow(order: &mut [u32], first: u32, centers: &[Vec3<f64>], nodes: &mut Vec<Node>) {
    let index = nodes.len();
    nodes.push(Node { facets: first..first + order.len() as u32, second_child: 0 });
    if order.len() > LEAF {
        let (low, high) = bisect(order, centers, (order.len() / 2).next_multiple_of(LEAF));
        grow(low, first, centers, nodes);
        nodes[index].second_child = nodes.len() as u32;
        grow(high, first + low.len() as u32, centers, nodes);
    }
}
