//! Saving the world with its entities, and putting both back.

use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::world::WorldId;
use bevy_transform::components::Transform;
use kinetra::{Number, Snapshot};

use crate::declaration::{Declaration, put, read_declarations};
use crate::error::Checked;
use crate::registry::Registry;
use crate::transforms::settle;
use crate::{Physics, PhysicsError};

/// The physics of one app at one moment: the world, and the entities that describe it.
///
/// Of each such entity it has the components of this crate, even if no tick has taken them yet. Of those and their
/// ancestors it has the `Transform`, the parent and whether they are `Disabled`. Saving changes no result.
#[derive(Clone)]
pub struct PhysicsSnapshot<S: Number = f32> {
    world: Snapshot<S>,
    registry: Registry,
    places: EntityHashMap<Place>,
    app: WorldId,
    /// Entities that are newer than this were spawned after it was saved.
    saved_at: Tick,
}

/// What [`PhysicsSnapshot::restore`] did to entities.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// Each entity that had been despawned, and the new one that took its place. That has its components of physics,
    /// its `Name` and its place in the hierarchy, and nothing else.
    pub revived: Vec<(Entity, Entity)>,
    /// The entities with physics that had been spawned since, and are now despawned.
    pub despawned: Vec<Entity>,
}

#[derive(Clone, Copy)]
struct Place {
    transform: Option<Transform>,
    parent: Option<Entity>,
    disabled: bool,
}

impl Place {
    fn of(entity: EntityRef) -> Self {
        let parent = entity.get::<ChildOf>().map(ChildOf::parent);
        Self { transform: entity.get().copied(), parent, disabled: entity.contains::<Disabled>() }
    }

    fn write(self, world: &mut World, entity: Entity) {
        put(world, entity, self.transform.as_ref());
        put(world, entity, self.parent.map(ChildOf).as_ref());
        if let Ok(mut entity) = world.get_entity_mut(entity)
            && entity.contains::<Disabled>() != self.disabled
        {
            if self.disabled {
                entity.insert(Disabled)
            } else {
                entity.remove::<Disabled>()
            };
        }
    }
}

const NO_PLUGIN: PhysicsError = PhysicsError::NotApplicable {
    problem: "the app has no physics of this number type",
    remedy: "add a `KinetraPlugin` of the snapshot's type",
};

/// Brings the registry up to date with the components.
fn catch_up<S: Number>(world: &mut World) -> Checked {
    world.get_resource::<Physics<S>>().ok_or(NO_PLUGIN)?;
    world.run_system_cached(read_declarations::<S>).map_err(|_| NO_PLUGIN)
}

impl<S: Number> std::fmt::Debug for PhysicsSnapshot<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("PhysicsSnapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl<S: Number> PhysicsSnapshot<S> {
    /// A new snapshot of an app's physics.
    pub fn new(world: &mut World) -> Result<Self, PhysicsError> {
        let (empty, registry, places) = Default::default();
        let mut snapshot = Self { world: empty, registry, places, app: world.id(), saved_at: Tick::new(0) };
        snapshot.save(world).map(|()| snapshot)
    }

    /// Overwrites it, and reuses the memory of its world.
    pub fn save(&mut self, world: &mut World) -> Result<(), PhysicsError> {
        catch_up::<S>(world)?;
        (self.app, self.saved_at) = (world.id(), world.increment_change_tick());
        let physics = world.resource::<Physics<S>>();
        physics.world.save(&mut self.world);
        self.registry.clone_from(&physics.registry);
        self.places.clear();
        for &entity in self.registry.entries.keys() {
            let mut next = Some(entity);
            while let Some(entity) = next.filter(|it| !self.places.contains_key(it))
                && let Ok(place) = world.get_entity(entity).map(Place::of)
            {
                self.places.insert(entity, place);
                next = place.parent;
            }
        }
        Ok(())
    }

    /// How many steps had been taken.
    pub fn tick(&self) -> u64 {
        self.registry.tick
    }

    /// The world as it was, to read and to query.
    pub fn world(&self) -> &kinetra::World<S> {
        self.world.world()
    }

    /// Puts the app that was saved back as it was. The same ticks then give the same bits again.
    ///
    /// Entities with physics that were spawned since are despawned, and older ones lose the physics that they have
    /// gained. Those that were despawned come back as new entities.
    pub fn restore(&self, world: &mut World) -> Result<Restored, PhysicsError> {
        if world.id() != self.app {
            let remedy = "restore it in the app that saved it";
            return Err(PhysicsError::NotApplicable { problem: "the snapshot is of another app", remedy });
        }
        catch_up::<S>(world)?;
        let revived = self.revive(world);

        let mut physics = world.resource_mut::<Physics<S>>();
        let mut registry = self.registry.clone();
        if registry.entries.keys().chain(self.places.keys()).any(|entity| physics.successors.contains_key(entity)) {
            registry.rename(&|entity| physics.current(entity));
        }
        let renamed = |(&entity, place): (&Entity, &Place)| {
            (physics.current(entity), Place { parent: place.parent.map(|it| physics.current(it)), ..*place })
        };
        let places: EntityHashMap<_> = self.places.iter().map(renamed).collect();
        let abandoned = std::mem::replace(&mut physics.registry, registry);
        physics.world.restore(&self.world);
        physics.survey_all = true;

        let declared = |registry: &Registry, entity| registry.entries.get(entity).map(|it| Arc::clone(&it.declared));
        let changed = places.keys().filter_map(|entity| {
            let (saved, now) = (declared(&physics.registry, entity), declared(&abandoned, entity));
            let differs = saved.as_ref().map(Arc::as_ptr) != now.as_ref().map(Arc::as_ptr);
            differs.then(|| (*entity, saved.unwrap_or_default()))
        });
        let changed: Vec<_> = changed.collect();
        let name =
            |&(_, entity): &(Entity, Entity)| Some((entity, physics.registry.entries.get(&entity)?.name.clone()?));
        let names: Vec<_> = revived.iter().filter_map(name).collect();

        // The game's observers run from here on, and find the physics restored.
        places.iter().for_each(|(&entity, place)| place.write(world, entity));
        names.iter().for_each(|(entity, name)| put(world, *entity, Some(&**name)));
        changed.iter().for_each(|(entity, declared)| declared.write(world, *entity));
        let newcomers = abandoned.entries.keys().filter(|entity| !places.contains_key(*entity));
        let despawned = self.dismiss(world, newcomers.copied().collect());
        catch_up::<S>(world)?;
        world.run_system_cached(settle::<S>).map_err(|_| NO_PLUGIN)?;
        Ok(Restored { revived, despawned })
    }

    /// Spawns an empty entity for each saved one that is gone.
    fn revive(&self, world: &mut World) -> Vec<(Entity, Entity)> {
        let physics = world.resource::<Physics<S>>();
        let current = self.places.keys().map(|&entity| physics.current(entity));
        let gone: Vec<_> = current.filter(|&entity| world.get_entity(entity).is_err()).collect();
        let revived: Vec<_> = gone.into_iter().map(|entity| (entity, world.spawn_empty().id())).collect();
        world.resource_mut::<Physics<S>>().successors.extend(revived.iter().copied());
        revived
    }

    /// Despawns those of the entities that are newer than the snapshot, and takes the physics from the rest.
    fn dismiss(&self, world: &mut World, mut entities: Vec<Entity>) -> Vec<Entity> {
        let now = world.change_tick();
        entities.retain(|&entity| {
            let Ok(spawned_at) = world.get_entity(entity).map(|it| it.spawn_tick()) else { return false };
            let is_new = spawned_at.is_newer_than(self.saved_at, now);
            if !is_new {
                Declaration::default().write(world, entity);
            }
            is_new
        });
        for &entity in &entities {
            // A child has gone with its parent.
            _ = world.try_despawn(entity);
        }
        entities
    }
}
