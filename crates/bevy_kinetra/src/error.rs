//! What the plugin refuses, and how it says so.

use bevy_ecs::prelude::*;
use kinetra::{SceneError, WorldError};

/// Why a call or a component was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its fields")]
pub enum PhysicsError {
    /// The entity has no such thing in the world.
    #[error(
        "entity {entity} has no {kind} in the physics world; it gets one in the first `PhysicsSystems::Sync` after it \
         has a valid component"
    )]
    #[non_exhaustive]
    Absent { entity: Entity, kind: &'static str },
    /// The components or the call do not fit together.
    #[error("{problem}; {remedy}")]
    #[non_exhaustive]
    NotApplicable { problem: &'static str, remedy: &'static str },
    /// Kinetra refused it.
    #[error(transparent)]
    World(#[from] WorldError),
}

impl From<SceneError> for PhysicsError {
    fn from(error: SceneError) -> Self {
        Self::World(error.into())
    }
}

pub(crate) type Checked<T = ()> = Result<T, PhysicsError>;

pub(crate) fn present<T>(found: Option<T>, entity: Entity, kind: &'static str) -> Checked<T> {
    found.ok_or(PhysicsError::Absent { entity, kind })
}

/// A message that a component, an edit or a step was refused. It is logged too, and all else goes on.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct PhysicsFailure {
    /// Whose component it was. There is none for the settings or the step.
    pub entity: Option<Entity>,
    /// What was wrong.
    pub error: PhysicsError,
}

impl PhysicsFailure {
    pub(crate) fn logged(entity: Option<Entity>, error: PhysicsError) -> Self {
        match entity {
            Some(entity) => log::error!("physics of entity {entity}: {error}"),
            None => log::error!("physics: {error}"),
        }
        Self { entity, error }
    }
}
