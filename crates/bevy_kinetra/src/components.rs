//! The components that describe what to simulate. Each wraps one of kinetra's descriptions.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use kinetra::math::{Pose, Vec3};
use kinetra::{Body, Character, Collider, Constraint, LoadError, LoadOptions, Scene, Vehicle};

use crate::convert::UPRIGHT;
use crate::declaration::note;

/// Makes an entity a fixed, kinematic or dynamic body.
///
/// It starts at the entity's `Transform` times the description's pose. From then on the `Transform` is its pose.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(on_insert = note, on_remove = note)]
#[require(Transform)]
pub struct PhysicsBody(pub Body);

/// A shape on the nearest body, character or link: this entity or an ancestor. Without any, it is fixed scenery.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(on_insert = note, on_remove = note)]
#[require(Transform)]
pub struct PhysicsCollider(pub Collider);

impl PhysicsCollider {
    /// Turns a collider's z to y, so that a plane or a height field faces up, and a capsule or a cylinder stands.
    pub fn upright(collider: Collider) -> Self {
        let Pose { translation, rotation } = collider.pose;
        Self(collider.with_pose(Pose::new(translation, rotation * UPRIGHT)))
    }
}

/// Joins two bodies, characters or links. It may be on any entity, and waits while either of them is missing.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(on_insert = note, on_remove = note)]
#[non_exhaustive]
pub struct PhysicsConstraint {
    /// Bodies *a* and *b*. `None` is the world.
    #[entities]
    pub bodies: [Option<Entity>; 2],
    /// What it does.
    pub constraint: Constraint,
}

impl PhysicsConstraint {
    /// A constraint between two entities. `None` is the world.
    pub fn new(a: impl Into<Option<Entity>>, b: impl Into<Option<Entity>>, constraint: Constraint) -> Self {
        Self { bodies: [a.into(), b.into()], constraint }
    }
}

/// Makes an entity a character, with its feet at the `Transform`'s translation. The rotation is left to the game.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(on_insert = note, on_remove = note)]
#[require(Transform)]
pub struct PhysicsCharacter(pub Character);

/// Puts the entity's dynamic [`PhysicsBody`] on wheels.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(on_insert = note, on_remove = note)]
pub struct PhysicsVehicle(Vehicle);

impl PhysicsVehicle {
    /// The vehicle, turned to face −z with y up.
    pub fn new(vehicle: Vehicle) -> Self {
        Self(vehicle.with_axes(-Vec3::Z, Vec3::Y))
    }
}

/// Moves a child of a [`PhysicsVehicle`] as the wheel of this index. At rest it is not turned, and its axle is along x.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform)]
pub struct VehicleWheel(pub usize);

/// Spawns a scene at the entity's `Transform`, with the scene's z up and its x forward, and a child for each link.
///
/// Clones share the scene. The world keeps its own gravity, solver and step.
#[derive(Component, Clone, Debug)]
#[component(on_insert = note, on_remove = note)]
#[require(Transform)]
pub struct Robot {
    pub(crate) scene: Arc<Scene>,
    pub(crate) keyframe: Option<String>,
}

impl Robot {
    /// A scene that was loaded or built with z up.
    pub fn new(scene: impl Into<Arc<Scene>>) -> Self {
        Self { scene: scene.into(), keyframe: None }
    }

    /// Reads an MJCF or a URDF file now, and logs its warnings.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let scene = kinetra::load(path, options)?;
        scene.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(Self::new(scene))
    }

    /// Starts it in the scene's keyframe of this name.
    #[must_use]
    pub fn with_keyframe(self, name: impl Into<String>) -> Self {
        Self { keyframe: Some(name.into()), ..self }
    }

    /// The scene, in its own axes.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }
}

/// Robots are equal if they share one scene, and start alike.
impl PartialEq for Robot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && self.keyframe == other.keyframe
    }
}

/// Marks the entity of one of a [`Robot`]'s bodies. Its `Transform` is that body's frame as the scene defines it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = note, on_remove = note)]
#[require(Transform)]
pub struct RobotLink {
    pub(crate) robot: Entity,
    pub(crate) index: usize,
    /// Whether it is welded to a kinematic body, and so is no body of its own.
    pub(crate) carried: bool,
}

impl RobotLink {
    /// The entity with the [`Robot`].
    pub fn robot(&self) -> Entity {
        self.robot
    }

    /// Its place in [`Scene::bodies`], which has its visuals.
    pub fn index(&self) -> usize {
        self.index
    }
}

/// Keeps an entity's `Transform` at the pose of the last step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoInterpolation;

macro_rules! wrappers {
    ($($component:ty: $description:ty),*) => {$(
        impl Deref for $component {
            type Target = $description;

            fn deref(&self) -> &$description {
                &self.0
            }
        }

        impl DerefMut for $component {
            fn deref_mut(&mut self) -> &mut $description {
                &mut self.0
            }
        }
    )*};
}

wrappers!(PhysicsBody: Body, PhysicsCollider: Collider, PhysicsCharacter: Character, PhysicsVehicle: Vehicle);
