//! Copies of the components, kept up to date. Comparing them tells what was edited, and a rollback puts them back.

use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use kinetra::Number;

use crate::registry::Registry;
use crate::{
    Physics, PhysicsBody, PhysicsCharacter, PhysicsCollider, PhysicsConstraint, PhysicsVehicle, Robot, RobotLink,
};

/// Changes that no query can find. Bevy's own list of removals forgets them in frames that have no tick.
#[derive(Resource, Default)]
pub(crate) struct Journal {
    /// The entities that got or lost a component of physics, in the order in which they did.
    redeclared: Vec<Entity>,
    /// Those that lost their parent, or were enabled.
    pub released: Vec<Entity>,
}

pub(crate) fn note(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut journal) = world.get_resource_mut::<Journal>() {
        journal.redeclared.push(context.entity);
    }
}

/// Entities that have physics, or may have descendants that do.
pub(crate) type Relevant = Or<(Declares, With<Children>)>;

pub(crate) fn note_release<C: Component>(
    removal: On<Remove<C>>,
    relevant: Query<(), (Relevant, Allow<Disabled>)>,
    mut journal: ResMut<Journal>,
) {
    if relevant.contains(removal.entity) {
        journal.released.push(removal.entity);
    }
}

macro_rules! declaration {
    ($($field:ident: $component:ty),*) => {
        /// An entity's components of physics.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub(crate) struct Declaration {
            $(pub $field: Option<Box<$component>>,)*
        }

        type Declares = Or<($(With<$component>,)*)>;
        type Edited = Or<($(Changed<$component>,)*)>;
        type Components = ($(Option<&'static $component>,)*);

        impl Declarations<'_, '_> {
            fn read(&self, entity: Entity) -> Declaration {
                let ($($field,)*) = self.components.get(entity).unwrap_or_default();
                Declaration { $($field: $field.cloned().map(Box::new),)* }
            }
        }

        impl Declaration {
            pub fn is_empty(&self) -> bool {
                $(self.$field.is_none())&&*
            }

            /// Gives an entity these components and no others, and leaves alone those that are right already.
            pub fn write(&self, world: &mut World, entity: Entity) {
                $(put::<$component>(world, entity, self.$field.as_deref());)*
            }
        }
    };
}

declaration! {
    body: PhysicsBody, character: PhysicsCharacter, robot: Robot, link: RobotLink, collider: PhysicsCollider,
    joint: PhysicsConstraint, vehicle: PhysicsVehicle
}

/// Inserts or removes a component, if the entity is still there: an observer may despawn it at any change.
pub(crate) fn put<C: Component + Clone + PartialEq>(world: &mut World, entity: Entity, wanted: Option<&C>) {
    if let Ok(mut entity) = world.get_entity_mut(entity)
        && entity.get::<C>() != wanted
    {
        match wanted {
            Some(component) => entity.insert(component.clone()),
            None => entity.remove::<C>(),
        };
    }
}

#[derive(SystemParam)]
pub(crate) struct Declarations<'w, 's> {
    journal: ResMut<'w, Journal>,
    edited: Query<'w, 's, Entity, (Edited, Allow<Disabled>)>,
    components: Query<'w, 's, Components, Allow<Disabled>>,
    names: Query<'w, 's, &'static Name, Allow<Disabled>>,
}

impl Declarations<'_, '_> {
    fn copy_to(&mut self, registry: &mut Registry) {
        let redeclared = std::mem::take(&mut self.journal.redeclared);
        let mut seen = bevy_ecs::entity::EntityHashSet::default();
        for entity in redeclared.into_iter().chain(&self.edited).filter(|&entity| seen.insert(entity)) {
            let declared = self.read(entity);
            if registry.entries.get(&entity).map_or(declared.is_empty(), |entry| *entry.declared == declared) {
                continue;
            }
            let entry = registry.enter(entity);
            (entry.declared, entry.name) = (Arc::new(declared), self.names.get(entity).ok().cloned().map(Arc::new));
            registry.edited.insert(entity);
        }
    }
}

/// Notes what has been edited. It leaves the simulation alone, so it may run at any time.
pub(crate) fn read_declarations<S: Number>(mut declarations: Declarations, mut physics: ResMut<Physics<S>>) {
    declarations.copy_to(&mut physics.registry);
}
