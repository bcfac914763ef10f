//! Exact copies of a world, in memory.

use kinetra_record::Part;

use crate::{Number, Settings, World};

/// A world as it was at one moment. It shares the world's shapes, scenes and models.
#[derive(Clone, Debug)]
pub struct Snapshot<S: Number = f32>(pub(super) World<S>);

/// That of an empty world.
impl<S: Number> Default for Snapshot<S> {
    fn default() -> Self {
        Self(World::new())
    }
}

impl<S: Number> Snapshot<S> {
    /// The world as it was, to read and to query.
    pub fn world(&self) -> &World<S> {
        &self.0
    }
}

impl<S: Number> World<S> {
    /// A new snapshot of everything that can change.
    pub fn snapshot(&self) -> Snapshot<S> {
        let mut snapshot = Snapshot::default();
        self.save(&mut snapshot);
        snapshot
    }

    /// Overwrites a snapshot. It allocates only for what has grown or been spawned since that was last written.
    pub fn save(&self, snapshot: &mut Snapshot<S>) {
        S::copy_world(&mut snapshot.0, self);
    }

    /// Becomes the world that was saved, which may be another, and goes on exactly as that did.
    ///
    /// Handles, events and queries are as they were then. Only its threads and its instruction set stay its own.
    pub fn restore(&mut self, snapshot: &Snapshot<S>) {
        S::copy_world(self, &snapshot.0);
    }

    pub(crate) fn copy_state(&mut self, from: &Self) {
        let Self { state, events, moved, scratch: _, pool: _, lender: _, replaying: _ } = self;
        let Settings { threads, instruction_set, .. } = state.settings;
        state.copy_from(&from.state);
        state.settings = Settings { threads, instruction_set, ..state.settings };
        events.copy_from(&from.events);
        moved.copy_from(&from.moved);
    }
}
