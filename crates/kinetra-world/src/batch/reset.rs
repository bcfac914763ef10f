//! Starting worlds of a batch again, and moving one in or out.

use kinetra_dynamics::internal::is_same_model;
use kinetra_record::Part;
use kinetra_scene::Keyframe;

use super::arrays::write_row;
use super::{Batch, Mask, Status};
use crate::error::{applicable, require};
use crate::tree::Weights;
use crate::{Number, Quantity, Snapshot, SpawnHandle, World, WorldError};

/// In the units of [`Batch::pool_for`].
const RESET_COST: usize = 64;

/// What a world keeps through a reset.
#[derive(Default)]
pub(crate) struct Kept<S> {
    /// The row of each parameter.
    rows: Vec<S>,
    /// By articulation. They follow from the parameters alone, and cost several steps to find.
    weights: Vec<Weights<S>>,
}

impl<S: Number> Batch<S> {
    /// Starts each chosen world again, and clears its status.
    ///
    /// It is then, to the bit, a new world that has been given its [parameters](Quantity::is_parameter). Any other
    /// change to it is undone.
    pub fn reset(&mut self, mask: Mask) -> Result<(), WorldError> {
        self.reset_to(None, &[], mask).map(drop)
    }

    /// [`Self::reset`], then to a keyframe of full length with its time, and then [`Self::write`] of each array in
    /// turn. Returns how many rows were refused.
    pub fn reset_to(
        &mut self,
        keyframe: Option<&Keyframe>,
        arrays: &[(Quantity, &[S])],
        mask: Mask,
    ) -> Result<usize, WorldError> {
        let (initial, spawn) = (self.initial.clone(), self.spawn);
        let set_keyframe = |world: &mut World<S>| {
            let Some(keyframe) = keyframe else { return Ok(()) };
            world.set_time(keyframe.time).and_then(|()| world.spawned_mut(spawn)?.set_keyframe(keyframe))
        };
        if keyframe.is_some() {
            set_keyframe(&mut World::clone(&initial))?;
        }
        self.edit(arrays, mask, RESET_COST, &|world, status| {
            S::reset_world(world, &initial, spawn, status);
            set_keyframe(world).expect("a new world has taken the keyframe");
        })
    }

    /// A snapshot of one world, with its parameters and inputs. A lone world that restores it goes on as this one does.
    pub fn snapshot(&self, slot: usize) -> Result<Snapshot<S>, WorldError> {
        self.check_slot(slot).map(|()| self.worlds[slot].snapshot())
    }

    /// Makes one world that of a snapshot, which has the batch's scene under the same handle, and clears its status.
    pub fn restore(&mut self, slot: usize, snapshot: &Snapshot<S>) -> Result<(), WorldError> {
        self.check_slot(slot)?;
        let fits = snapshot.world().spawned(self.spawn).is_ok_and(|spawn| spawn.has_widths_of(self.initial()));
        applicable(
            fits,
            "the snapshot is of another scene",
            "give one of this batch, or of a world made from its scene",
        )?;
        self.worlds[slot].restore(snapshot);
        self.statuses[slot] = Status::if_frozen(&self.worlds[slot]).unwrap_or_default();
        Ok(())
    }

    fn check_slot(&self, slot: usize) -> Result<(), WorldError> {
        require(slot < self.world_count(), "the slot", "less than the number of worlds")
    }
}

impl<S: Number> World<S> {
    /// Finds now what each of its copies would otherwise find in its first step.
    pub(crate) fn weigh_trees(&mut self) {
        if self.state.has_fresh_contacts() {
            self.state
                .trees
                .iter_mut()
                .filter(|tree| tree.has_lasting_weights())
                .for_each(|tree| tree.ensure_weights());
        }
    }

    /// Becomes `initial`, but for the parameters of its scene.
    pub(crate) fn reset_checked(&mut self, initial: &Self, spawn: SpawnHandle, status: &mut Status) {
        let (mut kept, first) = (std::mem::take(&mut self.scratch.kept), initial.state.spawn_ref(spawn.0.index));
        let parameters = || Quantity::ALL.iter().filter(|it| it.is_parameter()).map(|&it| (it, first.width(it)));
        kept.rows.clear();
        kept.weights.resize_with(first.tree_indices().len(), Weights::default);
        kept.weights.iter_mut().for_each(|weights| weights.links.clear());
        if let Some(own) = self.spawned(spawn).ok().filter(|own| own.has_widths_of(first)) {
            for (quantity, width) in parameters() {
                let start = kept.rows.len();
                kept.rows.resize(start + 2 * width, S::ZERO);
                let (row, original) = kept.rows[start..].split_at_mut(width);
                S::read_quantity(own, quantity, row);
                // What has been removed or made immovable reads zero, and comes back as it was at first.
                let size = quantity.item_width();
                let mut lost = (0..width / size).filter(|&item| !own.has_item(quantity, item)).peekable();
                if lost.peek().is_some() {
                    S::read_quantity(first, quantity, original);
                    lost.for_each(|item| row[item * size..][..size].copy_from_slice(&original[item * size..][..size]));
                }
                kept.rows.truncate(start + width);
            }
            for ((weights, &own), &first) in kept.weights.iter_mut().zip(own.tree_indices()).zip(first.tree_indices()) {
                let tree = &self.state.trees[own];
                if tree.has_lasting_weights() && is_same_model(&tree.model, &initial.state.trees[first].model) {
                    weights.copy_from(&tree.weights);
                }
            }
        }

        S::copy_world(self, initial);
        *status = Status::Sound;
        let mut rest = &kept.rows[..];
        for (quantity, width) in parameters().filter(|_| !kept.rows.is_empty()) {
            write_row(self, spawn, (quantity, rest.split_off(..width).unwrap_or_default()), status);
        }
        for (weights, &tree) in kept.weights.iter().zip(first.tree_indices()) {
            if !weights.links.is_empty() {
                self.state.trees[tree].weights.copy_from(weights);
            }
        }
        self.scratch.kept = kept;
    }
}
