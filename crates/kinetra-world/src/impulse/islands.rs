//! Islands: the sets of awake nodes that contacts and constraints connect.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use kinetra_math::{Scalar, prefetch, prefetch_start};

use super::schedule::Edge;
use crate::Number;
use crate::body::Strain;
use crate::constraint::ConstraintData;
use crate::contact::Tie;
use crate::state::State;
use crate::store::{ActiveList, NONE, Sets};
use crate::workers::{Workers, ahead};

/// Fewer edges or nodes than this are not worth handing to another thread.
const LEAST_LISTED: usize = 512;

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
    /// Whether that is one of its edges.
    has_restless_edge: bool,
    pub group: u32,
}

/// What an island needs to know of the edges that are counted at a node.
#[derive(Clone, Copy, Default)]
struct Share<S> {
    edges: u32,
    expected_load: S,
    restless: bool,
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
    /// Of places.
    sets: Sets,
    shares: Vec<Share<S>>,
    /// By place, the node's strain, and whether it is an articulation.
    strains: Vec<(Strain<S>, bool)>,
    /// Whether the nodes and edges are those of the last search, and so the islands too.
    pub(super) are_as_before: bool,
    was_searched: bool,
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
    /// Makes an island of each node that is awake, without counting what it has.
    #[inline]
    pub fn assume_apart(&mut self, nodes: &[u32]) {
        self.was_searched = false;
        self.nodes.clear();
        for (&node, island) in nodes.iter().zip(0..) {
            self.nodes.push((node, island));
        }
        if self.islands.len() != nodes.len() {
            self.islands.resize(nodes.len(), Island::default());
        }
    }

    pub fn find(&mut self, state: &State<S>, workers: Workers) {
        let same_nodes = self.nodes.iter().map(|(node, _)| node).eq(state.awake.members());
        let same_edges = self.list_edges(state, workers);
        self.are_as_before = std::mem::replace(&mut self.was_searched, true) && same_nodes && same_edges;
        if !self.are_as_before {
            self.connect_nodes(state);
        }

        self.strains.resize(self.nodes.len(), Default::default());
        workers.split(&mut self.strains, LEAST_LISTED, &|first, strains| {
            let nodes = ahead(&state.awake.members()[first..], |node| prefetch(&state.bodies[node].strain));
            for (strain, node) in strains.iter_mut().zip(nodes) {
                *strain = (state.bodies[node].strain, state.bodies[node].is_in_tree());
            }
        });
        for island in &mut self.islands {
            (island.strain, island.has_tree, island.restless) = (Strain::default(), false, island.has_restless_edge);
        }
        for (&(_, island), &(strain, is_tree)) in self.nodes.iter().zip(&self.strains) {
            let island = &mut self.islands[island as usize];
            island.strain.include(strain);
            island.has_tree |= is_tree;
        }
    }

    /// Returns whether the edges are as they were, and none expects a load.
    fn list_edges(&mut self, state: &State<S>, workers: Workers) -> bool {
        let places = |[a, b]: [u32; 2]| [state.awake.place(a).unwrap_or(NONE), state.awake.place(b).unwrap_or(NONE)];
        let (ties, constraints) = (&state.contacts.ties, &state.constraints.all);
        let same_contacts = relist(
            &mut self.contacts,
            &state.contacts.active,
            workers,
            |id| prefetch(&ties[id as usize]),
            |id| {
                let &Tie { bodies, nodes, colour, restless, touching, expected_load, point_count, .. } =
                    &ties[id as usize];
                let (expects_load, class) = (expected_load.bits() != S::ZERO.bits(), point_count.into());
                Edge { id, bodies, rows: places(nodes), colour, restless, touching, expects_load, class }
            },
        );
        let same_constraints = relist(
            &mut self.constraints,
            &state.constraints.awake,
            workers,
            |id| prefetch_start(&constraints[id], 32),
            |id| {
                let &ConstraintData { bodies, nodes, colour, restless, signature, .. } = &constraints[id];
                Edge { id, bodies, rows: places(nodes), colour, restless, class: signature.0, ..Edge::default() }
            },
        );
        same_contacts && same_constraints
    }

    fn connect_nodes(&mut self, state: &State<S>) {
        let count = state.awake.len();
        self.sets.reset(count);
        self.shares.clear();
        self.shares.resize(count, Share::default());
        for edge in self.contacts.iter().chain(&self.constraints) {
            let (first, last) = (edge.rows[0].min(edge.rows[1]), edge.rows[0].max(edge.rows[1]));
            let share = &mut self.shares[first as usize];
            (share.edges, share.restless) = (share.edges + 1, share.restless | edge.restless);
            if edge.expects_load {
                share.expected_load = share.expected_load.larger(state.contacts.ties[edge.id as usize].expected_load);
            }
            if last != NONE {
                self.sets.join(first, last);
            }
        }

        self.nodes.clear();
        self.islands.clear();
        for (place, &node) in state.awake.members().iter().enumerate() {
            let index = match self.sets.earlier(place as u32) {
                Some(earlier) => self.nodes[earlier as usize].1,
                None => {
                    self.islands.push(Island::default());
                    self.islands.len() as u32 - 1
                }
            };
            self.nodes.push((node, index));
            let (island, share) = (&mut self.islands[index as usize], self.shares[place]);
            island.expected_load = island.expected_load.larger(share.expected_load);
            (island.edges, island.node_count) = (island.edges + share.edges, island.node_count + 1);
            island.has_restless_edge |= share.restless;
        }
    }
}

/// Makes `edges` those of `ids`. Returns whether they already were, and none expects a load.
#[inline]
fn relist(
    edges: &mut Vec<Edge>,
    ids: &ActiveList,
    workers: Workers,
    prefetch: impl Fn(u32) + Sync,
    edge_of: impl Fn(u32) -> Edge + Sync,
) -> bool {
    let changed = AtomicBool::new(edges.len() != ids.len());
    edges.resize(ids.len(), Edge::default());
    workers.split(edges, LEAST_LISTED, &|first, edges| {
        let mut pairs = edges.iter_mut().zip(ahead(&ids.members()[first..], &prefetch).map(&edge_of));
        if let Some((kept, edge)) = pairs.find(|(kept, edge)| **kept != *edge || edge.expects_load) {
            *kept = edge;
            pairs.for_each(|(kept, edge)| *kept = edge);
            changed.store(true, Relaxed);
        }
    });
    !changed.into_inner()
}
