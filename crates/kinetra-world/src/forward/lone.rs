//! Solving an articulation that is alone in its island, as most robots are, in its own coordinates.

use kinetra_dynamics::internal::is_same_model;
use kinetra_math::with_compact_instructions;
use kinetra_optimizer::{Loads, Outcome};

use super::island::{Island, Solutions};
use super::nodes::{Nodes, all_finite};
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

/// Leaves `out` as it was for any other island, and for one that the solver gives up on.
pub(super) fn solve<'a, S: Number>(
    state: &'a State<S>,
    nodes: &'a Nodes<S>,
    roster: &Roster,
    index: u32,
    moment: Moment<S>,
    out: &'a mut Solutions<S>,
) {
    let &[(_, place)] = roster.places.of(index) else { return };
    let (node, set) = (&nodes.all[place as usize], state.settings.instruction_set);
    let Some(tree) = state.trees.get(state.bodies[node.body].tree) else { return };
    let (posed, before) = (tree.workspace.posed(), [out.patches.len(), out.readings.len(), out.lone_results.len()]);
    if !out.fitted.as_ref().is_some_and(|model| is_same_model(model, &tree.model)) {
        out.fit(tree);
    }
    with_compact_instructions(
        set,
        #[inline(always)]
        || out.articulated.begin(posed),
    );
    let mut island = Island::new(state, nodes, moment, out);
    island.is_alone = true;
    island.add_rows(roster, index);

    let is_warm = state.settings.optimizer.warm_start;
    let loads = Loads {
        posed,
        inertias: &tree.inertias,
        gravity: state.tuning.gravity,
        armature: &tree.armature,
        qvel: &tree.qvel,
        forces: &tree.smooth.forces,
        guess: if is_warm { &tree.qacc } else { &[] },
        zones: if is_warm { &tree.zones.entries } else { &[] },
        implicit: &nodes.factored[place as usize].implicit,
    };
    let budget = island.budget(node.inertia.to_f64());
    let Solutions { articulated, problem, lone_places, lone_zones, lone_results, patches, readings, .. } =
        &mut *island.out;
    if let Some(Outcome { iterations, residual }) = articulated.solve(&loads, &budget, set) {
        for values in [&articulated.qacc, &articulated.damped] {
            lone_results.extend(values.iter().map(|&value| S::from_f64(value)));
        }
        if all_finite(&lone_results[before[2]..]) {
            lone_places.push((place, lone_zones.len()..lone_zones.len() + articulated.zones.len()));
            lone_zones.extend_from_slice(&articulated.zones);
            if moment.reports {
                problem.forces.clear();
                problem.forces.extend(articulated.forces.iter().map(|&force| S::from_f64(force)));
            }
            island.note(Outcome { iterations, residual: S::from_f64(residual) }, node.inertia);
            return island.read_forces();
        }
    }
    patches.truncate(before[0]);
    readings.truncate(before[1]);
    lone_results.truncate(before[2]);
}
