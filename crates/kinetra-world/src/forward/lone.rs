//! Solving an articulation that is alone in its island, as most robots are, in its own coordinates.

use kinetra_dynamics::internal::is_same_model;
use kinetra_math::with_compact_instructions;
use kinetra_optimizer::{Loads, Outcome};

use super::island::{Island, Member, Solutions};
use super::nodes::Nodes;
use super::{Moment, Roster};
use crate::Number;
use crate::state::State;
use crate::tree::Tree;

/// A thread keeps problems for this many models beside the one in use.
const MOST_SPARES: usize = 8;

impl<S: Number> Solutions<S> {
    /// Gets a problem that fits another model than the last.
    fn fit(&mut self, tree: &Tree<S>) {
        let Self { articulated, fitted, spares, .. } = self;
        if let (Some(last), Some((model, spare))) =
            (&mut *fitted, spares.iter_mut().find(|spare| is_same_model(&spare.0, &tree.model)))
        {
            std::mem::swap(last, model);
            return std::mem::swap(articulated, spare);
        }
        if let Some(last) = fitted.replace(tree.model.clone()).filter(|_| spares.len() < MOST_SPARES) {
            spares.push((last, std::mem::take(articulated)));
        }
        articulated.fit(tree.workspace.posed());
    }
}

/// [`solve`], for a thread. It adds the articulation's results to those that `out` has for storing.
pub(super) fn solve_and_keep<'a, S: Number>(
    state: &'a State<S>,
    nodes: &'a Nodes<S>,
    roster: &Roster,
    index: u32,
    moment: Moment<S>,
    out: &'a mut Solutions<S>,
) {
    let Some(place) = solve(state, nodes, roster, index, moment, out) else { return };
    let Solutions { articulated, lone_places, lone_zones, lone_results, .. } = out;
    lone_places.push((place, lone_zones.len()..lone_zones.len() + articulated.zones.len()));
    lone_zones.extend_from_slice(&articulated.zones);
    lone_results.extend_from_slice(&articulated.qacc);
    lone_results.extend_from_slice(&articulated.damped);
}

/// Returns the articulation's place, and leaves its results in [`Solutions::articulated`]. For any other island, and for
/// one that the solver gives up on, it adds nothing to `out`.
pub(super) fn solve<S: Number>(
    state: &State<S>,
    nodes: &Nodes<S>,
    roster: &Roster,
    index: u32,
    moment: Moment<S>,
    out: &mut Solutions<S>,
) -> Option<u32> {
    let &[(_, place)] = roster.places.of(index) else { return None };
    let (node, set) = (&nodes.all[place as usize], state.settings.instruction_set);
    let tree_index = state.bodies[node.body].tree;
    let (tree, before) = (state.trees.get(tree_index)?, [out.patches.len(), out.readings.len()]);
    if !out.fitted.as_ref().is_some_and(|model| is_same_model(model, &tree.model)) {
        out.fit(tree);
    }
    let problem = &mut *out.articulated;
    with_compact_instructions(
        set,
        #[inline(always)]
        move || problem.begin(tree.workspace.posed()),
    );
    let mut island = Island::new(state, nodes, moment, out);
    island.is_alone = true;
    for &(_, constraint) in roster.constraints.of(index) {
        island.add_constraint(constraint);
    }
    island.add_tree_rows(Member { index: tree_index, tree, place: place as usize });
    island.add_patches(roster.patches.of(index));

    let is_warm = state.settings.optimizer.warm_start;
    let loads = Loads {
        posed: tree.workspace.posed(),
        inertias: &tree.inertias,
        gravity: state.tuning.gravity,
        armature: &tree.armature,
        qvel: &tree.qvel,
        forces: &tree.smooth.forces,
        guess: if is_warm { &tree.qacc } else { &[] },
        zones: if is_warm { &tree.zones.entries } else { &[] },
        implicit: &nodes.factored[place as usize].implicit,
    };
    let (budget, problem) = (island.budget(node.inertia.to_f64()), &mut *island.out.articulated);
    let size = |values: &[f64]| values.iter().fold(0.0, |sum, value| sum + value.abs());
    let outcome = problem.solve(&loads, &budget, set);
    match outcome.filter(|_| size(&problem.qacc) + size(&problem.damped) <= S::MAX.to_f64()) {
        Some(Outcome { iterations, residual }) => {
            island.note(Outcome { iterations, residual: S::from_f64(residual) }, node.inertia);
            island.read_forces();
            Some(place)
        }
        None => {
            out.patches.truncate(before[0]);
            out.readings.truncate(before[1]);
            None
        }
    }
}
