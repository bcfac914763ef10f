//! Keeping neighbours together in the lists that a large step walks.
//!
//! A thread takes a stretch of each list, and a cache holds one. In a heap, bodies that were made one after another end
//! up far apart, and two threads were then no faster than one. No result depends on these orders.

use std::cmp::Ordering;

use kinetra_math::Vec3;

use crate::Number;
use crate::state::State;
use crate::store::NONE;

/// Fewer nodes than this fit a cache in any order.
const LEAST_NODES: usize = 1024;
/// The orders are looked at this often in a simulated second.
const LOOKS_PER_SECOND: i32 = 8;
/// The awake nodes are cut into so many equal stretches.
const STRETCHES: usize = 256;
/// An edge is long if its nodes are more than so many stretches apart.
const LONG_EDGE: usize = 24;
/// A list is put in order once one in so many of its members is out of it.
const ONE_IN: usize = 16;

#[derive(Default)]
pub(crate) struct Scratch<S> {
    along: Vec<(S, u32)>,
    order: Vec<u32>,
    /// By collider, the stretch of its node. It is 0 for those that are not awake.
    stretches: Vec<u8>,
    keys: Vec<u8>,
}

impl<S: Number> State<S> {
    pub fn keep_neighbours_together(&mut self, scratch: &mut Scratch<S>) {
        let count = self.awake.len();
        if count < LEAST_NODES || !self.clock.has_just_ticked(LOOKS_PER_SECOND) {
            return;
        }
        if !self.has_fresh_contacts() && self.has_many_long_edges() {
            self.sort_nodes_by_position(scratch);
        }

        let Scratch { order, stretches, keys, .. } = scratch;
        stretches.clear();
        stretches.resize(self.colliders.slots() as usize, 0);
        for (place, &node) in self.awake.members().iter().enumerate() {
            for collider in self.node_bodies(node).flat_map(|body| self.colliders_of(body)) {
                stretches[collider as usize] = (place * STRETCHES / count) as u8;
            }
        }
        keys.clear();
        keys.extend(self.contacts.watched_colliders().map(|[a, b]| stretches[a as usize].max(stretches[b as usize])));
        if order_by(keys, order) {
            self.contacts.reorder_watches(order);
            let stretch = |node| self.awake.place(node).map_or(0, |place| (place as usize * STRETCHES / count) as u8);
            let nodes = self.contacts.active.members().iter().map(|&patch| self.contacts.ties[patch as usize].nodes);
            keys.clear();
            keys.extend(nodes.map(|[a, b]| stretch(a).max(stretch(b))));
            if order_by(keys, order) {
                order.iter_mut().for_each(|place| *place = self.contacts.active.members()[*place as usize]);
                self.contacts.active.reorder(order.iter().copied());
            }
        }
    }

    fn has_many_long_edges(&self) -> bool {
        let (patches, constraints) = (self.contacts.active.members(), self.constraints.awake.members());
        let touching = patches.iter().map(|&patch| self.contacts.ties[patch as usize].nodes);
        let joined = constraints.iter().map(|&constraint| self.constraints.all[constraint].nodes);
        let is_long = |nodes: &[u32; 2]| {
            let [a, b] = nodes.map(|node| self.awake.place(node).unwrap_or(NONE));
            a.max(b) != NONE && a.abs_diff(b) as usize > self.awake.len() / STRETCHES * LONG_EDGE
        };
        touching.chain(joined).filter(is_long).count() * ONE_IN > patches.len() + constraints.len()
    }

    /// Along the axis on which most of them spread farthest. Their bounds would follow one that has flown off.
    fn sort_nodes_by_position(&mut self, Scratch { along, .. }: &mut Scratch<S>) {
        let (nodes, share) = (self.awake.members(), S::ONE / S::from_int(self.awake.len() as i32));
        let positions = || nodes.iter().map(|&node| self.bodies[node].pose.translation);
        let mean = positions().fold(Vec3::ZERO, |sum, position| sum + position * share);
        let spread = positions().fold(Vec3::ZERO, |sum, position| sum + (position - mean).abs() * share);
        let axis = (0..3).find(|&axis| spread[axis] == spread.max_component()).unwrap_or(0);
        along.clear();
        along.extend(positions().map(|position| position[axis]).zip(nodes.iter().copied()));
        along.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        self.awake.reorder(along.iter().map(|&(_, node)| node));
    }
}

/// Lists the places of `keys` in their sorted order, and returns true, unless they are nearly sorted as they are.
fn order_by(keys: &[u8], order: &mut Vec<u32>) -> bool {
    let is_astray = |&(place, &key): &(usize, &u8)| (place * STRETCHES / keys.len()).abs_diff(key.into()) > LONG_EDGE;
    if keys.is_sorted() || keys.iter().enumerate().filter(is_astray).count() * ONE_IN <= keys.len() {
        return false;
    }
    let mut starts = [0; STRETCHES + 1];
    keys.iter().for_each(|&key| starts[usize::from(key) + 1] += 1);
    (1..STRETCHES).for_each(|key| starts[key] += starts[key - 1]);
    order.resize(keys.len(), 0);
    for (place, &key) in (0..).zip(keys) {
        order[starts[usize::from(key)]] = place;
        starts[usize::from(key)] += 1;
    }
    true
}
