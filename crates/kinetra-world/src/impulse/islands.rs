//! Islands: the sets of awake nodes that contacts and constraints connect.

use kinetra_math::{Scalar, prefetch, prefetch_start};

use super::schedule::Edge;
use crate::Number;
use crate::body::Strain;
use crate::state::State;
use crate::store::NONE;
use crate::workers::{Workers, ahead};

/// An island, or the part of one that is counted at a node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Island<S> {
    /// How many patches and constraints it has.
    pub edges: u32,
    pub node_count: u32,
    pub has_tree: bool,
    /// As measured in the last steps.
    pub strain: Strain<S>,
    /// The highest that its new manifolds expect (m/s²).
    pub expected_load: S,
    /// Whether something keeps it awake.
    pub restless: bool,
    pub group: u32,
}

#[derive(Default)]
pub(crate) struct Islands<S> {
    /// Each awake node and its island. A node's *place* is its index here.
    pub nodes: Vec<(u32, u32)>,
    pub islands: Vec<Island<S>>,
    /// Their `rows` hold places, or [`NONE`].
    pub(super) contacts: Vec<Edge>,
    pub(super) constraints: Vec<Edge>,
    /// By place, the node's group and its row or index there.
    pub(super) seats: Vec<(u32, u32)>,
    /// By place: a forest of disjoint sets, in which a parent never comes after its child.
    parents: Vec<u32>,
    shares: Vec<Island<S>>,
}

impl<S: Scalar> Strain<S> {
    /// The rate at which a peak is forgotten (1/s).
    const FADING: f64 = 6.0;

    /// How much of a peak outlasts a step.
    pub fn memory(dt: S) -> S {
        S::ONE / (S::ONE + dt * S::from_f64(Self::FADING))
    }

    pub fn note(&mut self, level: u8, load: S, frequency: S, memory: S) {
        // What has faded is dropped, before it becomes a slow subnormal.
        let peak = |new: S, old: S| if old > S::TOLERANCE { new.larger(old * memory) } else { new.larger(S::ZERO) };
        *self = Self { level, load: peak(load, self.load), frequency: peak(frequency, self.frequency) };
    }

    fn include(&mut self, other: Self) {
        self.load = other.load.larger(self.load);
        self.frequency = other.frequency.larger(self.frequency);
        self.level = self.level.max(other.level);
    }
}

impl<S: Number> Islands<S> {
    /// Makes an island of the one node that is awake, without counting what it has.
    pub fn assume_one(&mut self, node: u32) {
        self.nodes.clear();
        self.nodes.push((node, 0));
        self.islands.resize(1, Island::default());
    }

    pub fn find(&mut self, state: &State<S>, workers: Workers) {
        let count = state.awake.len();
        self.parents.clear();
        self.parents.extend(0..count as u32);
        self.shares.resize(count, Island::default());
        workers.split(&mut self.shares, 256, &|first, shares| {
            let nodes = ahead(&state.awake.members()[first..], |node| prefetch(&state.bodies[node].strain));
            for (share, node) in shares.iter_mut().zip(nodes) {
                let body = &state.bodies[node];
                *share = Island { strain: body.strain, has_tree: body.is_in_tree(), ..Island::default() };
            }
        });

        self.contacts.clear();
        for id in ahead(state.contacts.active.members(), |id| prefetch(&state.contacts.ties[id as usize])) {
            let tie = &state.contacts.ties[id as usize];
            let rows = self.connect(state, tie.nodes, tie.expected_load, tie.restless);
            self.contacts.push(Edge {
                id,
                bodies: tie.bodies,
                rows,
                colour: tie.colour,
                class: tie.point_count.into(),
            });
        }

        self.constraints.clear();
        for id in ahead(state.constraints.awake.members(), |id| prefetch_start(&state.constraints.all[id], 32)) {
            let it = &state.constraints.all[id];
            let rows = self.connect(state, it.nodes, S::ZERO, it.restless);
            let edge = Edge { id, bodies: it.bodies, rows, colour: it.colour, class: it.signature.0 };
            self.constraints.extend((it.signature.row_count() > 0).then_some(edge));
        }

        self.nodes.clear();
        self.islands.clear();
        for (place, &node) in state.awake.members().iter().enumerate() {
            let parent = self.parents[place] as usize;
            if parent == place {
                self.islands.push(Island::default());
            }
            let index = if parent == place { self.islands.len() as u32 - 1 } else { self.nodes[parent].1 };
            self.nodes.push((node, index));
            let (island, share) = (&mut self.islands[index as usize], self.shares[place]);
            island.strain.include(share.strain);
            island.expected_load = island.expected_load.larger(share.expected_load);
            island.has_tree |= share.has_tree;
            (island.edges, island.node_count) = (island.edges + share.edges, island.node_count + 1);
            island.restless |= share.restless;
        }
    }

    /// Counts an edge between two nodes, of which one may be [`NONE`], and returns their places.
    #[inline(always)]
    fn connect(&mut self, state: &State<S>, nodes: [u32; 2], load: S, restless: bool) -> [u32; 2] {
        let places = [state.awake.place(nodes[0]).unwrap_or(NONE), state.awake.place(nodes[1]).unwrap_or(NONE)];
        let (first, last) = (places[0].min(places[1]), places[0].max(places[1]));
        let share = &mut self.shares[first as usize];
        (share.edges, share.expected_load) = (share.edges + 1, share.expected_load.larger(load));
        share.restless |= restless;
        if last != NONE {
            let (a, b) = (self.root(first), self.root(last));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        places
    }

    #[inline]
    fn root(&mut self, mut place: u32) -> u32 {
        while self.parents[place as usize] != place {
            let grandparent = self.parents[self.parents[place as usize] as usize];
            self.parents[place as usize] = grandparent;
            place = grandparent;
        }
        place
    }
}
