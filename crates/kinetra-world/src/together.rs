//! Running a stage on the articulations of several worlds at once.

use arrayvec::ArrayVec;
use kinetra_dynamics::internal::{Company, is_same_model};
use kinetra_math::{InstructionSet, MAX_LANES, Vec3};

use crate::integrate::Stepper;
use crate::state::State;
use crate::step::Scratch;
use crate::tree::Tree;
use crate::{Number, World};

/// The most worlds that step together.
pub(crate) const MOST_TOGETHER: usize = MAX_LANES;

/// One item for each of the worlds that step together.
pub(crate) type Several<T> = ArrayVec<T, MOST_TOGETHER>;

/// An articulation, and what a stage needs of its world.
pub(crate) struct Seat<'a, S> {
    pub tree: &'a mut Tree<S>,
    pub stepper: &'a mut Stepper<S>,
    /// Its place among the nodes that are awake.
    pub place: usize,
    pub gravity: Vec3<S>,
}

/// A stage, for articulations of one model.
pub(crate) type Stage<S> = fn(&mut [Seat<S>], &mut Company, InstructionSet);

/// Runs a stage on the articulations among each world's first `count` awake nodes. Those that have one place and one
/// model go together, and meet the same [`Company`] in each stage.
pub(crate) fn run_on_trees<S: Number>(worlds: &mut [World<S>], count: impl Fn(&Stepper<S>) -> usize, stage: Stage<S>) {
    if let [World { state, scratch, .. }] = worlds {
        let (State { awake, bodies, trees, tuning, settings, .. }, Scratch { stepper, companies, .. }) =
            (state, &mut **scratch);
        if companies.is_empty() {
            companies.push(Company::default());
        }
        for (place, &node) in awake.members()[..count(stepper)].iter().enumerate() {
            if let Some(tree) = trees.get_mut(bodies[node].tree) {
                stage(
                    &mut [Seat { tree, stepper, place, gravity: tuning.gravity }],
                    &mut companies[0],
                    settings.instruction_set,
                );
            }
        }
        return;
    }
    let Some(places) = worlds.iter().map(|world| count(&world.scratch.stepper)).max() else { return };
    let set = worlds[0].state.settings.instruction_set;
    let mut companies = std::mem::take(&mut worlds[0].scratch.companies);
    while companies.len() < places {
        companies.push(Company::default());
    }
    for place in 0..places {
        let (company, mut seats) = (&mut companies[place], Several::<Seat<S>>::new());
        for World { state, scratch, .. } in worlds.iter_mut().filter(|world| place < count(&world.scratch.stepper)) {
            let State { awake, bodies, trees, tuning, .. } = state;
            let Some(tree) = trees.get_mut(bodies[awake.members()[place]].tree) else { continue };
            let seat = Seat { tree, stepper: &mut scratch.stepper, place, gravity: tuning.gravity };
            if seats.first().is_none_or(|first| is_same_model(&first.tree.model, &seat.tree.model)) {
                seats.push(seat);
            } else {
                stage(&mut [seat], company, set);
            }
        }
        if !seats.is_empty() {
            stage(&mut seats, company, set);
        }
    }
    worlds[0].scratch.companies = companies;
}
