//! How many substeps each island takes, and which group solves it.
//!
//! Neither depends on another island, so grouping never changes a result.

use super::group::{Group, LentTree};
use super::islands::{Island, Islands};
use super::softness::sag;
use crate::constraint::Signature;
use crate::state::State;
use crate::store::{LINKED, NONE};
use crate::{BodyKind, Number, Settings};

/// A group takes no more islands once it has this many bodies and constraints. It then about fills an L2 cache.
const GROUP_SIZE: u32 = 900;

/// An island is hard once a constraint would give by the first distance, and stays so down to the second (m).
const HARD_SAG: [f64; 2] = [0.0025, 0.0015];
/// It then doubles its substeps until nothing gives by the first distance, and halves them below the second (m).
const WANTED_SAG: [f64; 2] = [0.001, 0.0006];
/// The same two bounds for the phase that an articulation's fastest motion covers in a substep (rad).
const WANTED_PHASE: [f64; 2] = [1.0, 0.7];
/// The most constraints times substeps that an island may spend on sagging less, and on staying stable.
const SAG_BUDGET: u64 = 2048;
const STABILITY_BUDGET: u64 = 32768;
/// A heavy body that lands on a light one would bounce off the impulses that a single sweep leaves lagging. A step in
/// which it is expected to sink this far (m) doubles its sweeps, up to this often and within the stability budget.
const SHOCK_SAG: f64 = 0.025;
const SHOCK_DOUBLINGS: u32 = 3;

/// A patch or a constraint, as a group sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Edge {
    pub id: u32,
    pub bodies: [u32; 2],
    /// For a rigid body its row, which is 0 if it does not move. For a link, its tree's index in the group.
    pub rows: [u32; 2],
    pub colour: u8,
    /// Whether it keeps its island awake.
    pub restless: bool,
    /// Of a patch: whether it touched after the last step, and whether a load is expected of it.
    pub touching: bool,
    pub expects_load: bool,
    /// Edges of one class have the same rows.
    pub class: u64,
}

/// How often an island can afford to double its substeps.
fn most_level<S>(island: &Island<S>, settings: &Settings, budget: u64) -> u8 {
    let most = (budget / u64::from(island.edges.max(1))).min(settings.max_substeps.into());
    (most / u64::from(settings.substeps)).checked_ilog2().unwrap_or(0) as u8
}

/// How often an island doubles its substeps.
fn level<S: Number>(island: &Island<S>, state: &State<S>) -> u8 {
    let (strain, settings) = (island.strain, &state.settings);
    let substep = state.clock.steady_dt / S::from_int(settings.substeps as i32);
    let bound = |bounds: [f64; 2], level: u8| S::from_f64(bounds[usize::from(level < strain.level)]);
    let climb = |mut excess: S, factor: S, bounds, budget| {
        let mut level = 0;
        while excess > bound(bounds, level) && level < most_level(island, settings, budget) {
            (excess, level) = (excess * factor, level + 1);
        }
        level
    };
    let sag = sag(strain.load.larger(island.expected_load), substep);
    let for_sag = if sag > bound(HARD_SAG, 0) { climb(sag, S::from_f64(0.25), WANTED_SAG, SAG_BUDGET) } else { 0 };
    for_sag.max(climb(strain.frequency * substep, S::HALF, WANTED_PHASE, STABILITY_BUDGET))
}

/// How often an island at `level` doubles its sweeps.
fn sweep_level<S: Number>(island: &Island<S>, level: u8, state: &State<S>) -> u8 {
    let substep = state.clock.steady_dt / S::from_int(state.settings.substeps as i32);
    if level == 0 || sag(island.expected_load, substep) < S::from_f64(SHOCK_SAG) {
        return 0;
    }
    let cost = u64::from(island.edges) * u64::from(state.settings.substeps << level);
    (STABILITY_BUDGET / cost.max(1)).checked_ilog2().unwrap_or(0).min(SHOCK_DOUBLINGS) as u8
}

/// Whether the `groups` of the last step will do, as they do for a stack or a mechanism.
pub(super) fn groups_hold<S: Number>(islands: &Islands<S>, state: &State<S>, groups: &[Group<S>]) -> bool {
    islands.are_as_before
        && islands.islands.iter().all(|island| {
            let level = level(island, state);
            let levels = (level, sweep_level(island, level, state));
            !island.has_tree && groups.get(island.group as usize).is_some_and(|group| group.is_rigid_at(levels))
        })
}

/// Shares the islands out among `groups`, and returns how many of those it used.
///
/// An island with an articulation has a group to itself, as it may have to start its step again.
pub(super) fn fill_groups<S: Number>(
    islands: &mut Islands<S>,
    state: &mut State<S>,
    groups: &mut Vec<Group<S>>,
) -> usize {
    // By level and by sweeps, the group that is being filled and its size.
    let (mut open, mut count) = ([[(0, GROUP_SIZE); SHOCK_DOUBLINGS as usize + 1]; 11], 0);
    for island in &mut islands.islands {
        let (level, mut own) = (level(island, state), (0, GROUP_SIZE));
        let sweep_level = sweep_level(island, level, state);
        let (group, size) =
            if island.has_tree { &mut own } else { &mut open[usize::from(level)][usize::from(sweep_level)] };
        if *size >= GROUP_SIZE {
            if count == groups.len() {
                groups.push(Group::default());
            }
            let most_level =
                if island.has_tree { most_level(island, &state.settings, STABILITY_BUDGET) } else { level };
            groups[count].reset(level, most_level, sweep_level);
            (*group, *size, count) = (count as u32, 0, count + 1);
        }
        *size += island.edges + island.node_count;
        island.group = *group;
    }

    let Islands { nodes, islands, contacts, constraints, seats, .. } = islands;
    seats.clear();
    seats.extend(nodes.iter().map(|&(node, island)| {
        let (Island { group: index, has_tree, .. }, body) = (islands[island as usize], &state.bodies[node]);
        let group = &mut groups[index as usize];
        if !has_tree || body.kind == BodyKind::Dynamic {
            group.bodies.push(node);
            return (index, group.bodies.len() as u32);
        }
        group.trees.push(LentTree { tree: state.trees.lend(body.tree), node, singular: false, load: S::ZERO });
        (index, group.trees.len() as u32 - 1)
    }));
    for edge in contacts.iter() {
        let (group, edge) = seat(*edge, seats);
        let group = &mut groups[group];
        if edge.colour == LINKED { &mut group.link_contacts } else { &mut group.arrivals.contacts }.push(edge);
    }
    for edge in constraints.iter().filter(|edge| Signature(edge.class).row_count() > 0) {
        let (group, edge) = seat(*edge, seats);
        let group = &mut groups[group];
        if edge.colour == LINKED { &mut group.link_constraints } else { &mut group.arrivals.constraints }.push(edge);
    }
    count
}

/// An edge's group, and the edge with its places turned into rows.
#[inline]
fn seat(edge: Edge, seats: &[(u32, u32)]) -> (usize, Edge) {
    let group = seats[edge.rows[0].min(edge.rows[1]) as usize].0;
    let rows = edge.rows.map(|place| if place == NONE { 0 } else { seats[place as usize].1 });
    (group as usize, Edge { rows, ..edge })
}
