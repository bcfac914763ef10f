//! A four-way bounding volume hierarchy whose items come, go and move.
//!
//! A small move refits boxes in place, and a long one reinserts the item. A subtree is rebuilt, by median splits,
//! once it is lopsided or has seen several changes per item. As in a scapegoat tree (Galperin and Rivest, 1993),
//! that bounds the depth at a small amortised cost, and parts of the scene that rest cost nothing.

use kinetra_math::{Scalar, Vec3};
use kinetra_record::reusing_clone;

use super::node::{ITEM, NONE, Node, Slot, WEAR_PER_ITEM, WIDTH, girth, places};
use crate::Aabb;

/// Numbered boxes, arranged for overlap, ray and distance queries.
///
/// Memory follows the largest item number, which must be below 2³¹.
#[derive(Debug)]
pub struct Bvh<S> {
    /// The root is node 0.
    pub(super) nodes: Vec<Node<S>>,
    free_nodes: Vec<u32>,
    slots: Vec<Slot>,
    /// The items of a subtree, while it is rebuilt.
    loose: Vec<(u32, Aabb<S>)>,
    /// By node, a bit for each child that has changed, while many items are set.
    touched: Vec<u8>,
    /// The items that must be inserted, while many are set.
    strays: Vec<(u32, Aabb<S>)>,
}

reusing_clone!(Bvh<S> { nodes, free_nodes, slots, loose, touched, strays });

impl<S: Scalar> Default for Bvh<S> {
    fn default() -> Self {
        Self {
            nodes: vec![Node::empty(Slot::NONE)],
            touched: vec![0],
            strays: Vec::new(),
            free_nodes: Vec::new(),
            slots: Vec::new(),
            loose: Vec::new(),
        }
    }
}

impl<S: Scalar> Bvh<S> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.nodes[0].items as usize
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds `item` with a finite box, or moves it there.
    pub fn set(&mut self, item: u32, aabb: &Aabb<S>) {
        if let Some(slot) = self.slot(item) {
            if self.move_in_place(slot, aabb) {
                return self.refit(slot.node(), 0);
            }
            self.remove(item);
        }
        self.insert(item, aabb);
    }

    /// As [`Self::set`] for each of some distinct items, but every node above them is refitted only once.
    pub fn set_many(&mut self, items: impl IntoIterator<Item = (u32, Aabb<S>)>) {
        for (item, aabb) in items {
            let Some(mut slot) = self.slot(item).filter(|&slot| self.move_in_place(slot, &aabb)) else {
                self.strays.push((item, aabb));
                continue;
            };
            while slot != Slot::NONE {
                let before = self.touched[slot.node()];
                self.touched[slot.node()] = before | 1 << slot.child();
                slot = if before == 0 { self.nodes[slot.node()].parent } else { Slot::NONE };
            }
        }
        self.refit_touched(0);
        while let Some((item, aabb)) = self.strays.pop() {
            self.set(item, &aabb);
        }
    }

    /// Gives an item a new box, unless that would stretch its node too far. The nodes above are not refitted.
    #[inline]
    fn move_in_place(&mut self, slot: Slot, aabb: &Aabb<S>) -> bool {
        let node = &mut self.nodes[slot.node()];
        let fits = girth(&node.bounds_without(slot.child()).union(*aabb)) <= node.settled_girth * S::from_f64(1.5);
        if fits {
            node.set_aabb(slot.child(), aabb);
        }
        fits
    }

    /// Refits or rebuilds what has changed below a node, and counts the changed items.
    fn refit_touched(&mut self, index: usize) -> u32 {
        let (mut changes, worn) = (0, self.nodes[index].is_worn());
        for place in places(std::mem::take(&mut self.touched[index]).into()) {
            let child = self.nodes[index].children[place];
            if child & ITEM != 0 || worn {
                changes += 1;
                continue;
            }
            changes += self.refit_touched(child as usize);
            let bounds = self.nodes[child as usize].bounds();
            self.nodes[index].set_aabb(place, &bounds);
        }
        let node = &mut self.nodes[index];
        node.wear = if node.items > WIDTH as u32 { node.wear + changes } else { 0 };
        if worn {
            self.rebuild(index);
        }
        changes
    }

    /// Removes `item`, if it is there.
    pub fn remove(&mut self, item: u32) {
        let Some(mut slot) = self.slot(item) else { return };
        self.slots[item as usize] = Slot::NONE;
        let node = self.nodes[slot.node()];
        let last = node.len() - 1;
        if slot.child() != last {
            self.place(slot, node.children[last], &node.aabb(last));
        }
        self.nodes[slot.node()].clear(last);
        // A node with one child left gives it to its parent.
        if last == 1 && node.parent != Slot::NONE {
            let only = &self.nodes[slot.node()];
            let (child, aabb) = (only.children[0], only.aabb(0));
            self.place(node.parent, child, &aabb);
            self.free_nodes.push(slot.node() as u32);
            slot = node.parent;
        }
        self.refit(slot.node(), -1);
    }

    fn slot(&self, item: u32) -> Option<Slot> {
        self.slots.get(item as usize).copied().filter(|&slot| slot != Slot::NONE)
    }

    /// Descends by least growth until a node has room, or an item can share a new node.
    fn insert(&mut self, item: u32, aabb: &Aabb<S>) {
        if self.slots.len() <= item as usize {
            self.slots.resize(item as usize + 1, Slot::NONE);
            // A tree has fewer nodes than items, so from here on moves need no memory.
            self.nodes.reserve(self.slots.len().saturating_sub(self.nodes.len()));
            self.free_nodes.reserve(self.slots.len());
            self.loose.reserve(self.slots.len());
            self.strays.reserve(self.slots.len());
            self.touched.reserve(self.slots.len().saturating_sub(self.touched.len()));
        }
        let mut index = 0;
        while self.nodes[index].len() == WIDTH {
            let node = &self.nodes[index];
            let cost = |child: usize| {
                let (old, new) = (girth(&node.aabb(child)), girth(&node.aabb(child).union(*aabb)));
                (new - old) + new * S::from_f64(0.25)
            };
            let best = (1..WIDTH).fold(0, |best, child| if cost(child) < cost(best) { child } else { best });
            let (child, child_aabb, slot) = (node.children[best], node.aabb(best), Slot::new(index, best));
            if child & ITEM == 0 {
                index = child as usize;
            } else {
                index = self.new_node(slot);
                self.place(Slot::new(index, 0), child, &child_aabb);
                self.nodes[index].items = 1;
            }
        }
        self.place(Slot::new(index, self.nodes[index].len()), item | ITEM, aabb);
        self.nodes[index].settled_girth = girth(&self.nodes[index].bounds());
        self.refit(index, 1);
    }

    fn new_node(&mut self, parent: Slot) -> usize {
        let index = self.free_nodes.pop().map_or(self.nodes.len(), |free| free as usize);
        if index == self.nodes.len() {
            self.nodes.push(Node::empty(parent));
            self.touched.push(0);
        } else {
            self.nodes[index] = Node::empty(parent);
        }
        self.nodes[parent.node()].children[parent.child()] = index as u32;
        index
    }

    fn place(&mut self, slot: Slot, child: u32, aabb: &Aabb<S>) {
        let node = &mut self.nodes[slot.node()];
        node.children[slot.child()] = child;
        node.set_aabb(slot.child(), aabb);
        if child & ITEM == 0 {
            self.nodes[child as usize].parent = slot;
        } else {
            self.slots[(child & !ITEM) as usize] = slot;
        }
    }

    /// Carries a change in a node up to the root, and rebuilds the highest subtree that then needs it.
    fn refit(&mut self, mut index: usize, added: i32) {
        let (mut stale, mut items_below) = (None, 0);
        loop {
            let node = &mut self.nodes[index];
            node.items = node.items.wrapping_add_signed(added);
            node.wear += if added == 0 { 1 } else { WEAR_PER_ITEM * 2 };
            let lopsided = node.items > 16 && items_below > node.items - node.items / 4;
            if lopsided || node.is_worn() {
                stale = Some(index);
            } else if node.items <= WIDTH as u32 {
                node.wear = 0;
            }
            let (parent, bounds) = (node.parent, node.bounds());
            if parent == Slot::NONE {
                break;
            }
            (index, items_below) = (parent.node(), node.items);
            self.nodes[index].set_aabb(parent.child(), &bounds);
        }
        if let Some(index) = stale {
            self.rebuild(index);
        }
    }

    fn rebuild(&mut self, index: usize) {
        let mut loose = std::mem::take(&mut self.loose);
        self.dismantle(index, &mut loose);
        self.build(index, &mut loose);
        loose.clear();
        self.loose = loose;
    }

    /// Empties a node: its items go to `loose`, and the nodes below it are freed.
    fn dismantle(&mut self, index: usize, loose: &mut Vec<(u32, Aabb<S>)>) {
        let node = self.nodes[index];
        for (place, &child) in node.children.iter().enumerate().rev().filter(|(_, child)| **child != NONE) {
            if child & ITEM == 0 {
                self.dismantle(child as usize, loose);
                self.free_nodes.push(child);
            } else {
                loose.push((child, node.aabb(place)));
            }
        }
        (self.nodes[index], self.touched[index]) = (Node::empty(node.parent), 0);
    }

    /// Fills an empty node with two or more items.
    fn build(&mut self, index: usize, items: &mut [(u32, Aabb<S>)]) {
        self.nodes[index].items = items.len() as u32;
        if items.len() <= WIDTH {
            for (place, (item, aabb)) in items.iter().enumerate() {
                self.place(Slot::new(index, place), *item, aabb);
            }
        } else {
            let (low, high) = halve(items);
            let ((first, second), (third, fourth)) = (halve(low), halve(high));
            for (place, part) in [first, second, third, fourth].into_iter().filter(|part| !part.is_empty()).enumerate()
            {
                let slot = Slot::new(index, place);
                if let [(item, aabb)] = part {
                    self.place(slot, *item, aabb);
                } else {
                    let child = self.new_node(slot);
                    self.build(child, part);
                    let bounds = self.nodes[child].bounds();
                    self.nodes[index].set_aabb(place, &bounds);
                }
            }
        }
        self.nodes[index].settled_girth = girth(&self.nodes[index].bounds());
    }
}

/// Splits near the median along the axis on which the centres spread most, so that the lowest nodes are full.
#[expect(clippy::type_complexity, reason = "two halves of the argument")]
fn halve<S: Scalar>(items: &mut [(u32, Aabb<S>)]) -> (&mut [(u32, Aabb<S>)], &mut [(u32, Aabb<S>)]) {
    if items.len() <= WIDTH {
        return items.split_at_mut(0);
    }
    let doubled_center = |aabb: &Aabb<S>| aabb.min + aabb.max;
    let (mut low, mut high) = (Vec3::repeat(S::MAX), Vec3::repeat(-S::MAX));
    for (_, aabb) in &*items {
        (low, high) = (low.min(doubled_center(aabb)), high.max(doubled_center(aabb)));
    }
    let axis = super::longest_axis(high - low);
    let middle = items.len().div_ceil(2 * WIDTH) * WIDTH;
    let key = |aabb: &Aabb<S>| aabb.min[axis] + aabb.max[axis];
    items.select_nth_unstable_by(middle, |a, b| super::order(key(&a.1), key(&b.1)).then(a.0.cmp(&b.0)));
    items.split_at_mut(middle)
}
