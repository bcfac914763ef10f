//! Taking the solver's results, and raising the events that follow from them.

use kinetra_math::{Scalar, Vec3};

use super::{Contacts, PatchForces};
use crate::state::State;
use crate::{Event, Impact, Number};

/// Surfaces begin to touch within the first distance, and cease to beyond the second, unless they press (m).
const TOUCH_GAP: f64 = 0.0005;
const PART_GAP: f64 = 0.003;

/// What the events need to know of a patch's forces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touch {
    /// Whether it touches now: if it did not, and if it did.
    touches: [bool; 2],
    is_impact: bool,
}

impl Touch {
    #[inline(always)]
    pub fn of<S: Scalar>(forces: &PatchForces<S>, least_impact_speed: S) -> Self {
        let is_within = |gap| (forces.least_gap < gap) | (forces.pressure() > S::ZERO);
        let touches = [is_within(S::from_f64(TOUCH_GAP)), is_within(S::from_f64(PART_GAP))];
        Self { touches, is_impact: forces.approach_speed > least_impact_speed }
    }

    /// Whether it raises an event, for a patch that was `touching` or was not.
    #[inline(always)]
    pub fn is_news(self, touching: bool) -> bool {
        self.is_impact | (self.touches[usize::from(touching)] != touching)
    }
}

impl<S: Scalar> Contacts<S> {
    #[inline]
    pub fn set_forces(&mut self, patch: u32, forces: &PatchForces<S>, least_impact_speed: S) {
        self.patches[patch].forces = *forces;
        self.note_touch(patch, Touch::of(forces, least_impact_speed));
    }

    /// Follows a patch's new forces. It writes only what changes, as other threads have the ties in their caches.
    #[inline]
    pub fn note_touch(&mut self, patch: u32, touch: Touch) {
        let tie = &mut self.ties[patch as usize];
        if tie.expected_load.bits() != S::ZERO.bits() {
            tie.expected_load = S::ZERO;
        }
        if touch.is_news(tie.touching) {
            tie.touching = touch.touches[usize::from(tie.touching)];
            self.stirred.insert(tie.pair);
        }
    }
}

impl<S: Number> State<S> {
    pub fn report_contacts(&mut self) {
        for place in 0..self.contacts.stirred.len() {
            let pair = self.contacts.stirred.members()[place];
            let parties = self.contacts.pairs[pair].colliders.map(|collider| self.party(collider));
            let touching = self.contacts.patches_of(pair).any(|patch| self.contacts.ties[patch as usize].touching);
            if std::mem::replace(&mut self.contacts.pairs[pair].reported, touching) != touching {
                self.events.push(if touching { Event::ContactBegan(parties) } else { Event::ContactEnded(parties) });
            }

            let (mut speed, mut force, mut hardest) = (self.tuning.least_impact_speed, S::ZERO, None);
            for patch in self.contacts.patches_of(pair) {
                let forces = &self.contacts.patches[patch].forces;
                force += forces.pressure();
                if forces.approach_speed > speed {
                    (speed, hardest) = (forces.approach_speed, Some(self.contact(patch)));
                }
            }
            if let Some(contact) = hardest.filter(|_| force.is_finite()) {
                let share = contact.normal_force().inverse_or_zero();
                let point =
                    contact.points().fold(Vec3::ZERO, |sum, point| sum + point.position * (point.force * share));
                let impact = Impact { parties, point, normal: contact.normal(), speed, impulse: force * self.clock.dt };
                self.events.push(Event::Impact(impact));
            }
        }
        self.contacts.stirred.clear();
    }
}
