//! Reading contacts.

use kinetra_math::{Vec3, Wrench};

use super::{Patch, Tie};
use crate::state::State;
use crate::{BodyRef, ColliderRef, Number, Party, World};

/// Where two colliders touch: up to four points with one normal. Two colliders may have several contacts.
///
/// Vectors are in the world's axes. Forces are means over the last step that simulated the contact.
#[derive(Clone, Copy)]
pub struct Contact<'a, S> {
    state: &'a State<S>,
    patch: u32,
}

/// A point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint<S> {
    /// Midway between the two surfaces, in the world (m).
    pub position: Vec3<S>,
    /// The distance between the surfaces, negative where they overlap (m).
    pub separation: S,
    /// The force along the normal (N).
    pub force: S,
}

impl<S: Number> State<S> {
    pub fn contact(&self, patch: u32) -> Contact<'_, S> {
        Contact { state: self, patch }
    }

    fn contacts_of(&self, collider: u32) -> impl Iterator<Item = Contact<'_, S>> {
        let patches = self.contacts.graph.edges(collider).flat_map(|(pair, _)| self.contacts.patches_of(pair));
        patches.map(|patch| self.contact(patch)).filter(|contact| contact.tie().touching)
    }
}

impl<S: Number> World<S> {
    /// All contacts, those of sleeping bodies too.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<'_, S>> {
        let contacts = self.state.contacts.patches.indices().map(|patch| self.state.contact(patch));
        contacts.filter(|contact| contact.tie().touching)
    }
}

impl<'a, S: Number> ColliderRef<'a, S> {
    /// Its contacts. It may be either party of each.
    pub fn contacts(self) -> impl Iterator<Item = Contact<'a, S>> + 'a {
        self.state.contacts_of(self.index)
    }
}

impl<'a, S: Number> BodyRef<'a, S> {
    /// The contacts of its colliders. It may be either party of each.
    pub fn contacts(self) -> impl Iterator<Item = Contact<'a, S>> + 'a {
        self.state.colliders_of(self.index).flat_map(move |collider| self.state.contacts_of(collider))
    }

    /// The sum of its contacts' forces on it (N), and of their torques about its centre of mass (N·m).
    pub fn contact_wrench(self) -> Wrench<S> {
        self.contacts().fold(Wrench::ZERO, |sum, contact| {
            let on_second = contact.wrench_about(self.center_of_mass());
            if contact.tie().bodies[1] == self.index { sum + on_second } else { sum - on_second }
        })
    }
}

impl<S: Number> std::fmt::Debug for Contact<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let points: Vec<_> = self.points().collect();
        let mut fields = formatter.debug_struct("Contact");
        fields.field("parties", &self.parties()).field("normal", &self.normal()).field("points", &points).finish()
    }
}

impl<'a, S: Number> Contact<'a, S> {
    fn patch(self) -> &'a Patch<S> {
        &self.state.contacts.patches[self.patch]
    }

    fn tie(self) -> &'a Tie<S> {
        &self.state.contacts.ties[self.patch as usize]
    }

    /// Who touches.
    pub fn parties(self) -> [Party; 2] {
        self.state.contacts.pairs[self.tie().pair].colliders.map(|collider| self.state.party(collider))
    }

    /// The triangle or child of each party's shape.
    pub fn parts(self) -> [u32; 2] {
        self.patch().parts
    }

    /// The unit normal, from the first party to the second.
    pub fn normal(self) -> Vec3<S> {
        self.state.bodies[self.tie().bodies[0]].pose.rotation * self.patch().normal()
    }

    /// Its points.
    pub fn points(self) -> impl ExactSizeIterator<Item = ContactPoint<S>> + 'a {
        let normal = self.normal();
        (0..self.patch().point_count()).map(move |index| self.point(index, normal))
    }

    pub(crate) fn friction_coefficient(self) -> S {
        self.patch().friction()
    }

    /// The sum of its points' forces (N).
    pub fn normal_force(self) -> S {
        self.patch().forces.pressure()
    }

    /// The force of friction on the second party (N).
    pub fn friction_force(self) -> Vec3<S> {
        self.patch().forces.mean_friction
    }

    /// The whole force on the second party (N). The first feels the opposite.
    pub fn force(self) -> Vec3<S> {
        self.normal() * self.normal_force() + self.friction_force()
    }

    /// Visits the points that touch, press or are within their margin, each with its share of the wrench on the second
    /// party, about itself.
    #[inline]
    pub(crate) fn for_active_points(self, normal: Vec3<S>, mut visit: impl FnMut(ContactPoint<S>, Wrench<S>)) {
        let friction = Wrench { torque: self.patch().forces.last_friction.torque, force: self.friction_force() };
        let mut per_newton = friction * self.normal_force().inverse_or_zero();
        per_newton.force += normal;
        for index in 0..self.patch().point_count() {
            let point = self.point(index, normal);
            if self.state.has_fresh_contacts() || point.separation <= S::ZERO || point.force > S::ZERO {
                visit(point, per_newton * point.force);
            }
        }
    }

    /// On the second party.
    pub(crate) fn wrench_about(self, center: Vec3<S>) -> Wrench<S> {
        let normal = self.normal();
        let per_newton = normal + self.friction_force() * self.normal_force().inverse_or_zero();
        let mut sum = Wrench { torque: self.patch().forces.last_friction.torque, force: Vec3::ZERO };
        for point in (0..self.patch().point_count()).map(|index| self.point(index, normal)) {
            sum += Wrench::from_force_at(per_newton * point.force, point.position - center);
        }
        sum
    }

    #[inline(always)]
    fn point(self, index: usize, normal: Vec3<S>) -> ContactPoint<S> {
        let (anchors, [first, second]) = (self.patch().point(index).anchors, self.tie().bodies);
        let (on_first, on_second) =
            (self.state.bodies[first].pose * anchors[0], self.state.bodies[second].pose * anchors[1]);
        let separation = normal.dot(on_second - on_first);
        ContactPoint {
            position: on_second - normal * (separation * S::HALF),
            separation,
            force: self.patch().forces.mean[index],
        }
    }
}
