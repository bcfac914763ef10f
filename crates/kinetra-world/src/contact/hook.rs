//! Letting the user drop or change contacts before they are solved.

use kinetra_math::Vec3;

use super::{Patch, Tie};
use crate::error::{finite_vector, not_negative};
use crate::state::State;
use crate::{BodyRef, Number, Party, WorldError};

pub(crate) type Hook<'a, S> = &'a mut (dyn FnMut(&mut PendingContact<'_, S>) + Send);

/// A contact that is about to be solved, as the hook of [`World::step_with`](crate::World::step_with) gets it.
///
/// Vectors are in the world's axes. A change lasts for this step.
pub struct PendingContact<'a, S> {
    state: &'a mut State<S>,
    patch: u32,
}

impl<S: Number> State<S> {
    /// `order` is scratch.
    pub fn call_hook(&mut self, hook: Option<Hook<'_, S>>, order: &mut Vec<([u32; 2], u32)>) {
        let Some(hook) = hook else { return };
        order.clear();
        for &patch in self.contacts.active.members() {
            let pair = self.contacts.ties[patch as usize].pair;
            let data = &self.contacts.pairs[pair];
            if data.first_patch == patch && data.colliders.iter().any(|&collider| self.colliders[collider].hooked) {
                order.push((data.colliders, pair));
            }
        }
        order.sort_unstable();
        for &(_, pair) in order.iter() {
            let mut patch = self.contacts.pairs[pair].first_patch;
            while let Some(&Tie { next, .. }) = self.contacts.ties.get(patch as usize) {
                if !self.contacts.patches[patch].is_muted() {
                    hook(&mut PendingContact { state: self, patch });
                }
                patch = next;
            }
        }
    }
}

impl<S: Number> std::fmt::Debug for PendingContact<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("PendingContact");
        fields.field("parties", &self.parties()).field("normal", &self.normal()).finish_non_exhaustive()
    }
}

impl<S: Number> PendingContact<'_, S> {
    fn data(&self) -> &Patch<S> {
        &self.state.contacts.patches[self.patch]
    }

    fn data_mut(&mut self) -> &mut Patch<S> {
        let contacts = &mut self.state.contacts;
        contacts.expire(contacts.ties[self.patch as usize].pair);
        &mut contacts.patches[self.patch]
    }

    fn body_indices(&self) -> [u32; 2] {
        self.state.contacts.ties[self.patch as usize].bodies
    }

    /// The number of the point where the surfaces are nearest.
    fn nearest(&self) -> usize {
        let gap = |index| self.state.approach(self.body_indices(), self.data(), index).gap;
        (1..self.data().point_count()).fold(0, |best, index| if gap(index) < gap(best) { index } else { best })
    }

    /// Who may touch.
    pub fn parties(&self) -> [Party; 2] {
        self.state.contact(self.patch).parties()
    }

    /// Their bodies, as they are at the start of the step.
    pub fn bodies(&self) -> [BodyRef<'_, S>; 2] {
        self.body_indices().map(|index| BodyRef { state: self.state, index })
    }

    /// The triangle or child of each party's shape.
    pub fn parts(&self) -> [u32; 2] {
        self.data().parts
    }

    /// The unit normal, from the first party to the second.
    pub fn normal(&self) -> Vec3<S> {
        self.state.contact(self.patch).normal()
    }

    /// The point of the first party that is nearest to the second (m).
    pub fn point(&self) -> Vec3<S> {
        self.state.bodies[self.body_indices()[0]].pose * self.data().point(self.nearest()).anchors[0]
    }

    /// The distance between the surfaces there, negative if they overlap (m).
    pub fn separation(&self) -> S {
        self.state.approach(self.body_indices(), self.data(), self.nearest()).gap
    }

    /// The second party's velocity there, less the first's (m/s).
    pub fn relative_velocity(&self) -> Vec3<S> {
        self.state.approach(self.body_indices(), self.data(), self.nearest()).velocity
    }

    /// The coefficient of sliding friction.
    pub fn friction(&self) -> S {
        self.data().friction()
    }

    /// The share of the approach speed that a bounce returns.
    pub fn restitution(&self) -> S {
        self.data().restitution()
    }

    /// The second surface's own velocity, less the first's (m/s).
    pub fn surface_velocity(&self) -> Vec3<S> {
        self.data().surface_velocity
    }

    /// Lets the two pass through each other here. They then do not count as touching.
    pub fn discard(&mut self) {
        self.state.contacts.mute(self.patch);
    }

    /// Sets the [friction](Self::friction).
    pub fn set_friction(&mut self, friction: S) -> Result<(), WorldError> {
        let friction = not_negative("the friction", friction)?;
        self.data_mut().set_friction(friction);
        Ok(())
    }

    /// Sets the [restitution](Self::restitution).
    pub fn set_restitution(&mut self, restitution: S) -> Result<(), WorldError> {
        let restitution = not_negative("the restitution", restitution)?;
        self.data_mut().set_restitution(restitution);
        Ok(())
    }

    /// Sets the [surface velocity](Self::surface_velocity). Friction drives the second party against it.
    pub fn set_surface_velocity(&mut self, velocity: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let velocity = finite_vector("the surface velocity", velocity)?;
        self.data_mut().surface_velocity = velocity;
        self.state.contacts.ties[self.patch as usize].restless = velocity != Vec3::ZERO && !self.data().is_muted();
        Ok(())
    }
}
