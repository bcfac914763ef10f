//! Which entity is which thing of the world. All of it rolls back with the world.
//!
//! No entity's id enters the world, and no order that reaches the world comes from these maps.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use kinetra::math::Pose;
use kinetra::{
    Body, BodyHandle, Character, CharacterHandle, Collider, ColliderHandle, Constraint, ConstraintHandle, SpawnHandle,
    Vehicle, VehicleHandle,
};

use crate::declaration::Declaration;
use crate::hierarchy::{Frame, Site};
use crate::transforms::Stride;
use crate::{Party, Robot};

#[derive(Clone, Default)]
pub(crate) struct Registry {
    pub entries: EntityHashMap<Entry>,
    pub owners: Owners,
    /// Entities whose components or sites have changed since they were last applied.
    pub edited: EntityHashSet,
    /// Those with something that was refused, or that lacks a body. Each edit gives them another try.
    pub waiting: EntityHashSet,
    /// Those that may have been teleported through the world.
    pub touched: EntityHashSet,
    /// Those with a core, below one that a step may move.
    pub nested: EntityHashSet,
    /// What the last step moved.
    pub strides: Vec<Stride>,
    /// Whether the `Transform`s are between two steps.
    pub blended: bool,
    pub tick: u64,
    arrivals: u64,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub declared: Arc<Declaration>,
    pub name: Option<Arc<Name>>,
    /// Its place in the order in which entities got their first component of physics.
    pub arrival: u64,
    pub site: Site,
    /// The `Transform` as last read or written. Any other value is the game's edit.
    pub local: Transform,
    /// The frame that `local` is in.
    pub frame: Frame,
    /// In the world, as of the last step or teleport.
    pub pose: Pose<f64>,
    /// The same, or between steps.
    pub drawn: Pose<f64>,
    pub core: Option<Core>,
    /// Whether the core was last told to be disabled.
    pub disabled: bool,
    pub collider: Option<Made<ColliderHandle, Collider>>,
    pub joint: Option<Made<ConstraintHandle, Constraint>>,
    pub vehicle: Option<Made<VehicleHandle, Vehicle>>,
}

/// A thing of the world, and the description that it has taken.
#[derive(Clone)]
pub(crate) struct Made<H, D> {
    pub handle: H,
    pub from: Arc<D>,
}

impl<H, D> Made<H, D> {
    pub fn new(handle: H, from: D) -> Self {
        Self { handle, from: Arc::new(from) }
    }
}

/// What gives an entity its pose.
#[derive(Clone)]
pub(crate) enum Core {
    Body(Made<BodyHandle, Body>),
    Character(Made<CharacterHandle, Character>, BodyHandle),
    Robot(Made<SpawnHandle, Placed>),
    Link(BodyHandle),
}

#[derive(Clone)]
pub(crate) struct Placed {
    pub robot: Robot,
    pub pose: Pose<f64>,
    /// In the order of the scene's bodies.
    pub links: Vec<Entity>,
}

/// The core that an entity's components ask for.
pub(crate) enum Role<'a> {
    Body(&'a Body),
    Character(&'a Character),
    Robot(&'a Robot),
    Link,
}

impl Declaration {
    pub fn role(&self, site: &Site) -> Option<Role<'_>> {
        static SCENERY: LazyLock<Body> = LazyLock::new(Body::fixed);
        let link = self.link.as_ref().map(|_| Role::Link);
        link.or(self.robot.as_deref().map(Role::Robot))
            .or(self.character.as_ref().map(|it| Role::Character(&it.0)))
            .or(self.body.as_ref().map(|it| Role::Body(&it.0)))
            .or((self.collider.is_some() && site.host.is_none()).then(|| Role::Body(&SCENERY)))
    }
}

impl Entry {
    pub fn body(&self) -> Option<BodyHandle> {
        match *self.core.as_ref()? {
            Core::Body(Made { handle, .. }) | Core::Character(_, handle) | Core::Link(handle) => Some(handle),
            Core::Robot(_) => None,
        }
    }

    pub fn character(&self) -> Option<CharacterHandle> {
        if let Some(Core::Character(made, _)) = &self.core { Some(made.handle) } else { None }
    }

    pub fn robot(&self) -> Option<&Made<SpawnHandle, Placed>> {
        if let Some(Core::Robot(made)) = &self.core { Some(made) } else { None }
    }

    /// Whether it is disabled, and has no core that could be disabled in its place.
    pub fn is_withdrawn(&self) -> bool {
        self.site.disabled && self.declared.role(&self.site).is_none()
    }

    fn rename(&mut self, rename: &dyn Fn(Entity) -> Entity) {
        let is_renamed = |entity: &Entity| rename(*entity) != *entity;
        self.site.host = self.site.host.map(rename);
        if let Some(Core::Robot(made)) = &mut self.core {
            Arc::make_mut(&mut made.from).links.iter_mut().for_each(|link| *link = rename(*link));
        }
        if self.declared.link.as_ref().is_some_and(|link| is_renamed(&link.robot))
            || self.declared.joint.as_ref().is_some_and(|joint| joint.bodies.iter().flatten().any(is_renamed))
        {
            let Declaration { link, joint, .. } = Arc::make_mut(&mut self.declared);
            let joined = joint.iter_mut().flat_map(|joint| joint.bodies.iter_mut().flatten());
            joined.chain(link.iter_mut().map(|link| &mut link.robot)).for_each(|entity| *entity = rename(*entity));
        }
    }
}

impl Registry {
    /// The entity's entry, which is new if it had none.
    pub fn enter(&mut self, entity: Entity) -> &mut Entry {
        self.entries.entry(entity).or_insert_with(|| {
            self.arrivals += 1;
            Entry {
                declared: Arc::default(),
                name: None,
                arrival: self.arrivals,
                site: Site::ALONE,
                local: Transform::IDENTITY,
                frame: Frame::IDENTITY,
                pose: Pose::IDENTITY,
                drawn: Pose::IDENTITY,
                core: None,
                disabled: false,
                collider: None,
                joint: None,
                vehicle: None,
            }
        })
    }

    pub fn body_of(&self, entity: Entity) -> Option<BodyHandle> {
        self.entries.get(&entity)?.body()
    }

    /// Replaces each entity, wherever it is named.
    pub fn rename(&mut self, rename: &dyn Fn(Entity) -> Entity) {
        let Self { entries, owners, edited, waiting, touched, nested, strides, blended: _, tick: _, arrivals: _ } =
            self;
        entries.values_mut().for_each(|entry| entry.rename(rename));
        *entries = entries.drain().map(|(entity, entry)| (rename(entity), entry)).collect();
        for set in [edited, waiting, touched, nested] {
            *set = set.drain().map(rename).collect();
        }
        let owners = owners.bodies.values_mut().chain(owners.colliders.values_mut()).chain(owners.joints.values_mut());
        owners.chain(strides.iter_mut().map(|stride| &mut stride.entity)).for_each(|it| *it = rename(*it));
    }
}

/// The entity of each handle.
#[derive(Clone, Default)]
pub(crate) struct Owners {
    pub bodies: HashMap<BodyHandle, Entity>,
    pub colliders: HashMap<ColliderHandle, Entity>,
    pub joints: HashMap<ConstraintHandle, Entity>,
    /// What has been removed, and the next step's events may still name.
    pub removed_bodies: Vec<BodyHandle>,
    pub removed_colliders: Vec<ColliderHandle>,
}

impl Owners {
    pub fn of_body(&self, body: BodyHandle) -> Entity {
        self.bodies.get(&body).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    pub fn party(&self, party: kinetra::Party) -> Party {
        let body = self.of_body(party.body);
        Party { collider: self.colliders.get(&party.collider).copied().unwrap_or(body), body }
    }

    pub fn forget_removed(&mut self) {
        for body in self.removed_bodies.drain(..) {
            self.bodies.remove(&body);
        }
        for collider in self.removed_colliders.drain(..) {
            self.colliders.remove(&collider);
        }
    }
}
