//! All overlapping pairs of one hierarchy or two, by descending both sides at once.
//!
//! When most items have moved, this is several times quicker than a query for each, and reads memory in order.

use kinetra_math::Scalar;

use super::Bvh;
use super::node::{ITEM, places};
use crate::Aabb;

/// An item or a node, with its box.
type Branch<S> = (u32, Aabb<S>);

impl<S: Scalar> Bvh<S> {
    /// Visits, once and in no set order, each pair of items whose boxes overlap or touch.
    pub fn pairs(&self, mut visit: impl FnMut(u32, u32)) {
        self.pairs_below(0, &mut visit);
    }

    /// Visits, in no set order, each item of this tree with each of `other` that its box overlaps or touches.
    pub fn pairs_with(&self, other: &Self, mut visit: impl FnMut(u32, u32)) {
        self.pairs_across((0, self.nodes[0].bounds()), other, (0, other.nodes[0].bounds()), &mut visit);
    }

    fn pairs_below(&self, index: u32, visit: &mut impl FnMut(u32, u32)) {
        let node = &self.nodes[index as usize];
        for first in places(node.occupied()) {
            let branch = (node.children[first], node.aabb(first));
            if branch.0 & ITEM == 0 {
                self.pairs_below(branch.0, visit);
            }
            for second in places(node.overlapping(&branch.1) & ((1 << first) - 1)) {
                self.pairs_across(branch, self, (node.children[second], node.aabb(second)), visit);
            }
        }
    }

    fn pairs_across(&self, ours: Branch<S>, other: &Self, theirs: Branch<S>, visit: &mut impl FnMut(u32, u32)) {
        match (ours.0 & ITEM != 0, theirs.0 & ITEM != 0) {
            (true, true) => visit(ours.0 & !ITEM, theirs.0 & !ITEM),
            (true, false) => {
                let node = &other.nodes[theirs.0 as usize];
                for place in places(node.overlapping(&ours.1)) {
                    self.pairs_across(ours, other, (node.children[place], node.aabb(place)), visit);
                }
            }
            (false, is_item) => {
                let node = &self.nodes[ours.0 as usize];
                for place in places(node.overlapping(&theirs.1)) {
                    let branch = (node.children[place], node.aabb(place));
                    if is_item {
                        self.pairs_across(branch, other, theirs, visit);
                        continue;
                    }
                    let facing = &other.nodes[theirs.0 as usize];
                    for place in places(facing.overlapping(&branch.1)) {
                        self.pairs_across(branch, other, (facing.children[place], facing.aabb(place)), visit);
                    }
                }
            }
        }
    }
}
