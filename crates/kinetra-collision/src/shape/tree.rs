//! A static bounding volume hierarchy over the parts of one shape, four children wide.

use std::ops::ControlFlow;

use kinetra_math::{Scalar, Vec3};

use crate::Aabb;

/// Marks a child as a part and not a node.
pub(crate) const LEAF: u32 = 1 << 31;
/// A slot that holds nothing.
pub(crate) const VACANT: u32 = u32::MAX;
/// From this depth on, nodes split at the median, which bounds the depth of any tree.
const BALANCED_DEPTH: u32 = 24;
const BINS: usize = 16;
/// The most children that can wait in a descent: three for each level, of which 2²⁸ parts need 15 balanced ones.
pub(crate) const STACK: usize = 3 * (BALANCED_DEPTH as usize + 16) + 4;

/// Four boxes, by axis and then by child, so that a loop over the children vectorises.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node<S> {
    /// The low corners, then the high ones.
    pub corners: [[[S; 4]; 3]; 2],
    pub children: [u32; 4],
}

/// The root is the first node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tree<S>(pub Vec<Node<S>>);

/// A part's number and bounds.
type Leaf = (u32, Aabb<f64>);

/// Builds from the top by the surface area heuristic, in bins (Wald, *On fast Construction of SAH-based Bounding
/// Volume Hierarchies*, 2007).
pub(super) fn build(mut leaves: Vec<Leaf>) -> Tree<f64> {
    let mut nodes = Vec::with_capacity(leaves.len() / 2);
    add_node(&mut nodes, &mut leaves, 0);
    Tree(nodes)
}

fn add_node(nodes: &mut Vec<Node<f64>>, leaves: &mut [Leaf], depth: u32) -> u32 {
    let index = nodes.len();
    nodes.push(Node { corners: [[[0.0; 4]; 3]; 2], children: [VACANT; 4] });
    let mut groups = vec![leaves];
    while groups.len() < 4 {
        let Some(largest) = (0..groups.len()).max_by_key(|&k| groups[k].len()).filter(|&k| groups[k].len() > 1) else {
            break;
        };
        let group = groups.remove(largest);
        let (low, high) = split(group, depth);
        groups.splice(largest..largest, [low, high]);
    }
    for (slot, group) in groups.into_iter().enumerate() {
        let bounds = group.iter().fold(Aabb::empty(), |all, leaf| all.union(leaf.1));
        let child = if let [(part, _)] = group { *part | LEAF } else { add_node(nodes, group, depth + 1) };
        let node = &mut nodes[index];
        node.children[slot] = child;
        for axis in 0..3 {
            (node.corners[0][axis][slot], node.corners[1][axis][slot]) = (bounds.min[axis], bounds.max[axis]);
        }
    }
    index as u32
}

/// Two groups, neither empty.
fn split(leaves: &mut [Leaf], depth: u32) -> (&mut [Leaf], &mut [Leaf]) {
    let centers = Aabb::of_points(leaves.iter().map(|leaf| leaf.1.center()));
    let spread = centers.max - centers.min;
    let axis = (0..3).find(|&axis| spread[axis] == spread.max_component()).unwrap_or(0);
    if depth >= BALANCED_DEPTH || leaves.len() <= 16 || spread[axis] <= f64::TINY {
        leaves.sort_by(|a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]));
        // Whole nodes of four leaves, where there are enough.
        let count = if leaves.len() > 4 { (leaves.len() / 2).next_multiple_of(4) } else { leaves.len() / 2 };
        return leaves.split_at_mut(count);
    }
    let (start, scale) = (centers.min[axis], BINS as f64 / spread[axis]);
    let bin_of = |leaf: &Leaf| (((leaf.1.center()[axis] - start) * scale) as usize).min(BINS - 1);
    let mut bins = [(0.0, Aabb::empty()); BINS];
    for leaf in leaves.iter() {
        let bin = &mut bins[bin_of(leaf)];
        *bin = (bin.0 + 1.0, bin.1.union(leaf.1));
    }
    let cost = |bins: &[(f64, Aabb<f64>)]| {
        let (count, bounds) = bins.iter().fold((0.0, Aabb::empty()), |all, bin| (all.0 + bin.0, all.1.union(bin.1)));
        let Vec3 { x, y, z } = bounds.half_extents();
        count * (x * y + y * z + z * x)
    };
    let costs = (1..BINS).map(|cut| (cut, cost(&bins[..cut]) + cost(&bins[cut..])));
    let cut = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |(cut, _)| cut);
    let mut count = 0;
    for index in 0..leaves.len() {
        if bin_of(&leaves[index]) < cut {
            leaves.swap(index, count);
            count += 1;
        }
    }
    leaves.split_at_mut(count)
}

impl<S: Scalar> Tree<S> {
    /// Visits the parts whose boxes overlap `bounds`.
    #[inline]
    pub(crate) fn visit<B>(&self, bounds: Aabb<S>, mut visit: impl FnMut(u32) -> ControlFlow<B>) -> ControlFlow<B> {
        let (min, max) = (bounds.min.to_array(), bounds.max.to_array());
        let (mut stack, mut waiting) = ([0u32; STACK], 1);
        while waiting > 0 {
            waiting -= 1;
            let Node { corners: [low, high], children } = &self.0[stack[waiting] as usize];
            let mut overlaps = [true; 4];
            for axis in 0..3 {
                for slot in 0..4 {
                    overlaps[slot] &= (low[axis][slot] <= max[axis]) & (min[axis] <= high[axis][slot]);
                }
            }
            for (&child, _) in children.iter().zip(overlaps).filter(|&(&child, overlaps)| overlaps && child != VACANT) {
                if child & LEAF == 0 {
                    stack[waiting] = child;
                    waiting += 1;
                } else {
                    visit(child & !LEAF)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Rounding is monotonic, so the boxes still hold vertices that are rounded the same way.
    pub(super) fn cast<T: Scalar>(&self) -> Tree<T> {
        let cast = |node: &Node<S>| Node {
            corners: node.corners.map(|corner| corner.map(|axis| axis.map(S::cast))),
            children: node.children,
        };
        Tree(self.0.iter().map(cast).collect())
    }
}
