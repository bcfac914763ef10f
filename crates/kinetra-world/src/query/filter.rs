//! Which colliders a query sees.

use kinetra_collision::Filter;

use crate::error::Checked;
use crate::state::State;
use crate::{BodyHandle, BodyKind, ColliderHandle, ColliderRef, Number};

type Predicate<'a, S> = &'a (dyn Fn(ColliderRef<'_, S>) -> bool + Sync);

/// Which colliders a query sees. The default is all those of enabled bodies, but for triggers.
///
/// A collider must pass every test that is set.
#[derive(Clone, Copy)]
pub struct QueryFilter<'a, S = f32> {
    mask: Option<u32>,
    filter: Option<Filter>,
    stand_in: Option<ColliderHandle>,
    body: Option<BodyHandle>,
    bodies: &'a [BodyHandle],
    /// A bit for each [`BodyKind`].
    kinds: u8,
    triggers: bool,
    predicate: Option<Predicate<'a, S>>,
}

impl<S> Default for QueryFilter<'_, S> {
    fn default() -> Self {
        Self {
            mask: None,
            filter: None,
            stand_in: None,
            body: None,
            bodies: &[],
            kinds: u8::MAX,
            triggers: false,
            predicate: None,
        }
    }
}

impl<S> std::fmt::Debug for QueryFilter<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("QueryFilter");
        fields.field("mask", &self.mask).field("triggers", &self.triggers).finish_non_exhaustive()
    }
}

impl<'a, S> QueryFilter<'a, S> {
    /// Only colliders on one of these layers.
    #[must_use]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Only colliders that one with this filter would collide with.
    #[must_use]
    pub fn colliding_with(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Only colliders that this one may meet: none of its own body, nor any that filters or exclusions keep from it.
    #[must_use]
    pub fn as_collider(self, collider: ColliderHandle) -> Self {
        Self { stand_in: Some(collider), ..self }
    }

    /// Not the colliders of this body. A second call replaces the first.
    #[must_use]
    pub fn without_body(self, body: BodyHandle) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Not the colliders of these bodies. A second call replaces the first.
    #[must_use]
    pub fn without_bodies(self, bodies: &'a [BodyHandle]) -> Self {
        Self { bodies, ..self }
    }

    /// Only colliders on bodies of these kinds.
    #[must_use]
    pub fn with_kinds(self, kinds: &[BodyKind]) -> Self {
        Self { kinds: kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u8), ..self }
    }

    /// Whether triggers are seen too.
    #[must_use]
    pub fn with_triggers(self, triggers: bool) -> Self {
        Self { triggers, ..self }
    }

    /// Only colliders for which this holds. It is asked in no set order, and perhaps about some that are then missed.
    #[must_use]
    pub fn with_predicate(self, predicate: &'a (dyn Fn(ColliderRef<'_, S>) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }
}

impl<S: Number> QueryFilter<'_, S> {
    pub(crate) fn check(&self, state: &State<S>) -> Checked {
        self.stand_in.map_or(Ok(()), |collider| collider.find(&state.colliders).map(drop))
    }

    /// The broad phase's trees that may hold what it sees.
    #[inline]
    pub(super) fn trees(&self) -> impl Iterator<Item = usize> {
        let bit = |kind: BodyKind| self.kinds >> kind as u8 & 1 != 0;
        let wanted = [bit(BodyKind::Fixed) || bit(BodyKind::Kinematic), bit(BodyKind::Dynamic) || bit(BodyKind::Link)];
        (0..3).filter(move |&tree| wanted[tree.min(1)])
    }

    #[inline]
    pub(crate) fn accepts_layers(&self, other: Filter) -> bool {
        self.mask.is_none_or(|mask| mask & other.layers() != 0) && self.filter.is_none_or(|it| it.collides_with(other))
    }

    #[inline]
    pub(crate) fn accepts(&self, state: &State<S>, index: u32) -> bool {
        let collider = &state.colliders[index];
        let is_own = |body: &BodyHandle| body.0.index == collider.body && *body == state.body_handle(collider.body);
        (self.triggers || !collider.trigger)
            && self.accepts_layers(collider.filter)
            && (self.kinds == u8::MAX || self.kinds >> state.bodies[collider.body].kind as u8 & 1 != 0)
            && !self.body.iter().chain(self.bodies).any(is_own)
            && self.stand_in.is_none_or(|own| state.may_meet([own.0.index, index]))
            && self.predicate.is_none_or(|predicate| predicate(ColliderRef { state, index }))
    }
}
