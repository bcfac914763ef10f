//! Reading what is in a trigger.

use crate::{ColliderRef, Number, Party};

impl<'a, S: Number> ColliderRef<'a, S> {
    /// What was in this trigger when the last step ended, less what has since been removed, disabled or filtered out.
    ///
    /// The latest to enter is first. Any other collider has none.
    pub fn occupants(self) -> impl Iterator<Item = Party> + 'a {
        let (state, handle) = (self.state, self.handle());
        let visits = state.triggers.graph.edges(self.index).map(|(visit, other)| (state.triggers.visits[visit], other));
        visits
            .filter(move |&(parties, _)| parties[0].collider == handle && state.visit_stands(parties))
            .map(|(_, other)| state.party(other))
    }
}
