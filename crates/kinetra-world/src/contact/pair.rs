//! The life of pairs and patches: starting and ending them, and watching only those that may change.

use kinetra_math::{Pose, Scalar};

use super::{Contacts, Pair, Patch, Tie, Watch};
use crate::state::State;
use crate::store::{LINKED, NONE, grown};
use crate::{BodyKind, Event, Number};

impl<S: Scalar> Pair<S> {
    #[inline]
    pub(super) fn new(colliders: [u32; 2]) -> Self {
        let (pose, cache) = (Pose::IDENTITY, Default::default());
        Self { colliders, watch: NONE, first_patch: NONE, pose, allowance: -S::ONE, cache, reported: false }
    }
}

impl<S: Scalar> Contacts<S> {
    /// Makes sure that the next step looks at a pair.
    pub(super) fn watch(&mut self, pair: u32) {
        let data = &mut self.pairs[pair];
        if data.watch == NONE {
            data.watch = self.watches.len() as u32;
            self.watches.push(Watch { pair, colliders: data.colliders, slack: S::ZERO });
        }
        self.watches[data.watch as usize].slack = -S::ONE;
    }

    pub(super) fn unwatch(&mut self, pair: u32) {
        let place = std::mem::replace(&mut self.pairs[pair].watch, NONE);
        if place != NONE {
            self.watches.swap_remove(place as usize);
            if let Some(moved) = self.watches.get(place as usize) {
                self.pairs[moved.pair].watch = place;
            }
        }
    }

    pub fn watched_colliders(&self) -> impl Iterator<Item = [u32; 2]> {
        self.watches.iter().map(|watch| watch.colliders)
    }

    /// Puts the watches at the places in `order` one after another. It uses that up.
    pub fn reorder_watches(&mut self, order: &mut [u32]) {
        for start in 0..order.len() {
            let (first, mut place) = (self.watches[start], start);
            while order[place] != NONE {
                let source = std::mem::replace(&mut order[place], NONE) as usize;
                self.watches[place] = if source == start { first } else { self.watches[source] };
                place = source;
            }
        }
        (0..).zip(&self.watches).for_each(|(place, watch)| self.pairs[watch.pair].watch = place);
    }

    /// Frees a patch that is no longer in its pair's list.
    pub(super) fn free_patch(&mut self, patch: u32) {
        let Tie { pair, nodes, colour, touching, .. } = self.ties[patch as usize];
        if touching {
            self.stirred.insert(pair);
        }
        self.colours.release(nodes, colour);
        self.active.remove(patch);
        self.patches.remove(patch);
    }
}

impl<S: Number> State<S> {
    pub fn start_pair(&mut self, [low, high]: [u32; 2]) {
        let rank = |collider: u32| {
            let data = &self.colliders[collider];
            (!self.bodies[data.body].is_movable(), data.radius)
        };
        let colliders = if rank(high) > rank(low) { [high, low] } else { [low, high] };
        let pair = self.contacts.pairs.insert(Pair::new(colliders));
        self.contacts.graph.link(pair, colliders);
        self.contacts.watch(pair);
    }

    pub fn end_pair(&mut self, pair: u32) {
        self.wake_sides(pair);
        let Pair { colliders, mut first_patch, reported, .. } = self.contacts.pairs[pair];
        if reported {
            self.events.push(Event::ContactEnded(colliders.map(|collider| self.party(collider))));
        }
        let contacts = &mut self.contacts;
        while first_patch != NONE {
            contacts.free_patch(first_patch);
            first_patch = contacts.ties[first_patch as usize].next;
        }
        contacts.stirred.remove(pair);
        contacts.unwatch(pair);
        contacts.graph.unlink(pair);
        contacts.pairs.remove(pair);
    }

    /// Stores a new patch of a pair, and wakes its sides. The caller puts it in the pair's list.
    pub(super) fn start_patch(&mut self, pair: u32, patch: &Patch<S>) -> u32 {
        let bodies = self.contacts.pairs[pair].colliders.map(|collider| self.colliders[collider].body);
        let nodes = bodies.map(|body| self.bodies[body].node);
        let linked = bodies.iter().any(|&body| self.bodies[body].kind == BodyKind::Link);
        let contacts = &mut self.contacts;
        if nodes[0] == NONE {
            contacts.grounded.insert(contacts.pairs[pair].colliders[1]);
        }
        let colour = if linked { LINKED } else { contacts.colours.take(nodes) };
        let tie = Tie {
            pair,
            next: NONE,
            bodies,
            nodes,
            colour,
            point_count: 0,
            touching: false,
            restless: false,
            expected_load: S::ZERO,
        };
        let index = contacts.patches.insert(*patch);
        *grown(&mut contacts.ties, index, tie) = tie;
        contacts.active.insert(index);
        index
    }

    /// Calls `visit` for each pair of a collider, with the other collider. It may end that pair.
    #[inline]
    fn for_pairs(&mut self, collider: u32, mut visit: impl FnMut(&mut Self, u32, u32)) {
        let mut cursor = self.contacts.graph.cursor(collider);
        while let Some((pair, other)) = cursor.next(&self.contacts.graph) {
            visit(self, pair, other);
        }
    }

    /// Wakes the sides of a pair, if it has a patch.
    pub(super) fn wake_sides(&mut self, pair: u32) {
        if let Some(&Tie { nodes, .. }) = self.contacts.ties.get(self.contacts.pairs[pair].first_patch as usize) {
            nodes.into_iter().for_each(|node| self.wake(node));
        }
    }

    /// Ends the pairs of a collider with each other that is `doomed`.
    pub fn end_pairs(&mut self, collider: u32, doomed: impl Fn(&Self, u32) -> bool) {
        self.for_pairs(collider, |state, pair, other| {
            if doomed(state, other) {
                state.end_pair(pair);
            }
        });
    }

    pub fn watch_pairs(&mut self, collider: u32) {
        self.for_pairs(collider, |state, pair, _| state.contacts.watch(pair));
    }

    pub fn wake_touching(&mut self, collider: u32) {
        self.for_pairs(collider, |state, pair, _| state.wake_sides(pair));
    }

    /// Has the next step collide a collider's pairs afresh, and wakes what it touches.
    pub fn disturb_pairs(&mut self, collider: u32) {
        self.for_pairs(collider, |state, pair, _| {
            state.contacts.pairs[pair].allowance = -S::ONE;
            state.contacts.watch(pair);
            state.wake_sides(pair);
        });
    }

    /// Resumes the pairs of a collider that is waking, and queues the nodes that it touches to wake too.
    pub fn wake_pairs(&mut self, collider: u32) {
        self.for_pairs(collider, |Self { contacts, awake, .. }, pair, _| {
            contacts.watch(pair);
            let mut patch = contacts.pairs[pair].first_patch;
            while let Some(tie) = contacts.ties.get(patch as usize) {
                contacts.active.insert(patch);
                if tie.nodes[0] == NONE {
                    contacts.grounded.insert(collider);
                }
                for node in tie.nodes.into_iter().filter(|&node| node != NONE) {
                    awake.insert(node);
                }
                patch = tie.next;
            }
        });
    }

    /// Stops watching the pairs of a collider that has fallen asleep, but for those whose other side goes on.
    pub fn rest_pairs(&mut self, collider: u32) {
        self.contacts.travel[collider as usize] = S::ZERO;
        self.for_pairs(collider, |state, pair, other| {
            let watched = state.is_lively(other);
            let contacts = &mut state.contacts;
            if watched {
                contacts.watch(pair);
            } else {
                contacts.unwatch(pair);
            }
            let mut patch = contacts.pairs[pair].first_patch;
            while patch != NONE {
                contacts.active.remove(patch);
                patch = contacts.ties[patch as usize].next;
            }
        });
    }

    /// Whether a collider may be moving.
    #[inline]
    pub(super) fn is_lively(&self, collider: u32) -> bool {
        let body = self.colliders[collider].body;
        self.awake.contains(body) || self.driven.contains(body) || self.awake.contains(self.bodies[body].node)
    }
}
