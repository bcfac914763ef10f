//! What happened during a step.

use kinetra_math::Vec3;
use kinetra_record::{record, variants};

use crate::state::State;
use crate::store::release_surplus;
use crate::{BodyHandle, ColliderHandle, ConstraintHandle, DeformableHandle, Number};

const FLOOD: usize = 10_000;

/// A collider and its body, as events and queries name them. It stays readable after either is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Party {
    /// The collider.
    pub collider: ColliderHandle,
    /// The body that it is on.
    pub body: BodyHandle,
    /// The collider's user data.
    pub collider_user_data: u64,
    /// The body's user data.
    pub body_user_data: u64,
}

/// A collision at [`Settings::min_impact_speed`](crate::Settings::min_impact_speed) or more.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<S> {
    /// Who collided.
    pub parties: [Party; 2],
    /// Where, in the world (m).
    pub point: Vec3<S>,
    /// The unit normal, from the first to the second.
    pub normal: Vec3<S>,
    /// The speed of approach along the normal (m/s).
    pub speed: S,
    /// The impulse along the normal during the step (N·s).
    pub impulse: S,
}

/// A constraint that had to apply more than its threshold. It is still in the world, but disabled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakage<S> {
    /// The constraint.
    pub constraint: ConstraintHandle,
    /// Its user data.
    pub user_data: u64,
    /// What it applied in its last step (N).
    pub force: S,
    /// The same, about its frame *b* (N·m).
    pub torque: S,
}

/// Something that happened in a step, or through an edit before it.
///
/// A step's events are in the order of these variants, and then of their handles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<S> {
    /// A body woke. Each link of an articulation is reported. One that is added or enabled starts awake, unreported.
    Woke(BodyHandle),
    /// Two colliders stopped touching, or one of them was removed.
    ContactEnded([Party; 2]),
    /// Two colliders began to touch.
    ContactBegan([Party; 2]),
    /// Two colliders hit each other.
    Impact(Impact<S>),
    /// A collider entered a trigger. One that passed through within the step has also exited.
    #[non_exhaustive]
    TriggerEntered {
        /// The trigger.
        trigger: Party,
        /// What entered it.
        other: Party,
    },
    /// A collider left a trigger, or one of the two was removed, disabled or filtered out.
    #[non_exhaustive]
    TriggerExited {
        /// The trigger.
        trigger: Party,
        /// What left it.
        other: Party,
    },
    /// A constraint broke.
    Broke(Breakage<S>),
    /// A body's state stopped being finite, or left what fixed point can simulate. It is disabled, at its last pose.
    Frozen(BodyHandle),
    /// A body fell asleep.
    Slept(BodyHandle),
    /// A deformable woke.
    DeformableWoke(DeformableHandle),
    /// A deformable's state stopped being finite. It is disabled, at rest in its last finite shape.
    DeformableFrozen(DeformableHandle),
    /// A deformable fell asleep.
    DeformableSlept(DeformableHandle),
}

record!(Party { saved { collider, body, collider_user_data as "collider_data", body_user_data as "body_data" } });
record!(Impact<S> { saved { parties, point, normal, speed, impulse } });
record!(Breakage<S> { saved { constraint, user_data, force, torque } });
variants!(Event<S> {
    Woke(body), ContactEnded(parties), ContactBegan(parties), Impact(impact), TriggerEntered { trigger, other },
    TriggerExited { trigger, other }, Broke(breakage), Frozen(body), Slept(body), DeformableWoke(deformable),
    DeformableFrozen(deformable), DeformableSlept(deformable),
});

impl<S> Event<S> {
    fn order(&self) -> (u8, u64, u64) {
        let pair = |rank, [a, b]: &[Party; 2]| (rank, a.collider.to_bits(), b.collider.to_bits());
        match self {
            Self::Woke(body) => (0, body.to_bits(), 0),
            Self::ContactEnded(parties) => pair(1, parties),
            Self::ContactBegan(parties) => pair(2, parties),
            Self::Impact(impact) => pair(3, &impact.parties),
            Self::Broke(breakage) => (7, breakage.constraint.to_bits(), 0),
            Self::TriggerEntered { trigger, other } => pair(4, &[*trigger, *other]),
            Self::TriggerExited { trigger, other } => pair(5, &[*trigger, *other]),
            Self::Frozen(body) => (8, body.to_bits(), 0),
            Self::Slept(body) => (9, body.to_bits(), 0),
            Self::DeformableWoke(deformable) => (10, deformable.to_bits(), 0),
            Self::DeformableFrozen(deformable) => (11, deformable.to_bits(), 0),
            Self::DeformableSlept(deformable) => (12, deformable.to_bits(), 0),
        }
    }
}

impl<S: Number> State<S> {
    pub fn body_handle(&self, body: u32) -> BodyHandle {
        BodyHandle(self.bodies.key(body))
    }

    pub fn party(&self, collider: u32) -> Party {
        let data = &self.colliders[collider];
        Party {
            collider: ColliderHandle(self.colliders.key(collider)),
            body: self.body_handle(data.body),
            collider_user_data: data.user_data,
            body_user_data: self.bodies[data.body].user_data,
        }
    }

    /// Whether a party that a file gives has, or once had, its slots.
    pub fn has_slots_of(&self, party: &Party) -> bool {
        party.collider.0.index < self.colliders.slots() && party.body.0.index < self.bodies.slots()
    }

    /// Moves the events so far to `published`, in their promised order.
    pub fn publish_events(&mut self, published: &mut Vec<Event<S>>) {
        // A sleeper wakes with its island as it is removed or disabled.
        let present = |body: &BodyHandle| self.bodies.find(body.0).is_some_and(|body| self.bodies[body].enabled);
        self.events.retain(|event| !matches!(event, Event::Woke(body) if !present(body)));
        self.events.sort_unstable_by_key(Event::order);
        published.clear();
        if self.events.len() > FLOOD.max(2 * published.capacity()) {
            // A first step has an event for each contact, and one copy of those is enough.
            *published = std::mem::take(&mut self.events);
            return;
        }
        release_surplus(&mut self.events);
        published.append(&mut self.events);
        release_surplus(published);
    }
}
