//! What happened in a step, told by entities.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use kinetra::{Event, Number, World};

use crate::ToBevy;
use crate::registry::Owners;

/// The entities of a collider and of its body, which may have been despawned since.
///
/// What was added straight to the [world](crate::Physics::world_mut) has `Entity::PLACEHOLDER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Party {
    /// The entity with the [`PhysicsCollider`](crate::PhysicsCollider). For a collider that came with its body, the body's.
    pub collider: Entity,
    /// The body, character or link.
    pub body: Entity,
}

/// A message of something that happened in a step, or through an edit before it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsEvent {
    /// How many steps came before that one.
    pub tick: u64,
    /// Whether that tick had been taken before a rollback, and so has had its sounds and sparks.
    pub replayed: bool,
    /// What happened.
    pub kind: PhysicsEventKind,
}

/// Kinetra's [events](kinetra::Event), in the same order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PhysicsEventKind {
    /// A body woke.
    Woke(Entity),
    /// Two colliders stopped touching, or one of them was removed.
    ContactEnded([Party; 2]),
    /// Two colliders began to touch.
    ContactBegan([Party; 2]),
    /// Two colliders hit each other.
    #[non_exhaustive]
    Impact {
        /// Who collided.
        parties: [Party; 2],
        /// Where (m).
        point: Vec3,
        /// The unit normal, from the first to the second.
        normal: Vec3,
        /// The speed of approach along the normal (m/s).
        speed: f32,
        /// The impulse along the normal during the step (N·s).
        impulse: f32,
    },
    /// A collider entered a trigger.
    #[non_exhaustive]
    TriggerEntered {
        /// The trigger.
        trigger: Party,
        /// What entered it.
        other: Party,
    },
    /// A collider left a trigger, or one of the two was removed.
    #[non_exhaustive]
    TriggerExited {
        /// The trigger.
        trigger: Party,
        /// What left it.
        other: Party,
    },
    /// A constraint broke. It keeps its component, but no longer acts.
    #[non_exhaustive]
    Broke {
        /// The entity with the [`PhysicsConstraint`](crate::PhysicsConstraint). For a robot's own constraint, one of its links.
        constraint: Entity,
        /// What it applied in its last step (N).
        force: f32,
        /// The same (N·m).
        torque: f32,
    },
    /// A body's state stopped being finite. It is disabled, at its last pose.
    Frozen(Entity),
    /// A body fell asleep.
    Slept(Entity),
}

impl PhysicsEventKind {
    /// There is none for a deformable, which has no entity.
    pub(crate) fn of<S: Number>(event: &Event<S>, world: &World<S>, owners: &Owners) -> Option<Self> {
        let party = |party| owners.party(party);
        Some(match *event {
            Event::Woke(body) => Self::Woke(owners.of_body(body)),
            Event::ContactEnded(parties) => Self::ContactEnded(parties.map(party)),
            Event::ContactBegan(parties) => Self::ContactBegan(parties.map(party)),
            Event::Impact(impact) => Self::Impact {
                parties: impact.parties.map(party),
                point: impact.point.to_bevy(),
                normal: impact.normal.to_bevy(),
                speed: impact.speed.cast(),
                impulse: impact.impulse.cast(),
            },
            Event::TriggerEntered { trigger, other, .. } => {
                Self::TriggerEntered { trigger: party(trigger), other: party(other) }
            }
            Event::TriggerExited { trigger, other, .. } => {
                Self::TriggerExited { trigger: party(trigger), other: party(other) }
            }
            Event::Broke(breakage) => {
                let [a, b] = world.constraint(breakage.constraint).ok()?.bodies();
                let own = owners.joints.get(&breakage.constraint).copied();
                let constraint = own.or(b.or(a).map(|body| owners.of_body(body)))?;
                Self::Broke { constraint, force: breakage.force.cast(), torque: breakage.torque.cast() }
            }
            Event::Frozen(body) => Self::Frozen(owners.of_body(body)),
            Event::Slept(body) => Self::Slept(owners.of_body(body)),
            _ => return None,
        })
    }
}
