//! The resource that holds the world.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{Entity, Resource};
use kinetra::{
    BodyHandle, BodyMut, BodyRef, CharacterHandle, CharacterMut, CharacterRef, ColliderHandle, ColliderMut,
    ColliderRef, ConstraintHandle, ConstraintMut, ConstraintRef, Number, PendingContact, Settings, SpawnHandle,
    SpawnMut, SpawnRef, VehicleHandle, VehicleMut, VehicleRef, World,
};

use crate::error::{Checked, present};
use crate::registry::{Entry, Registry};
use crate::{Interpolation, Party, PhysicsError};

type ContactHook<S> = Box<dyn Fn(&mut PendingContact<'_, S>, [Party; 2]) + Send + Sync>;

/// The simulated world, by entity: velocities, forces, motors, controls and sensors.
///
/// `S` must be the [plugin's](crate::KinetraPlugin) number type.
#[derive(Resource)]
pub struct Physics<S: Number = f32> {
    pub(crate) world: World<S>,
    pub(crate) registry: Registry,
    pub(crate) timestep: Option<f64>,
    pub(crate) interpolation: Interpolation,
    pub(crate) hook: Option<ContactHook<S>>,
    /// The first tick that has never been taken.
    pub(crate) frontier: u64,
    /// Whether to look at every entity in the next tick, and not only at those that have changed.
    pub(crate) survey_all: bool,
    /// For each despawned entity that a rollback brought back, the one that took its place.
    pub(crate) successors: EntityHashMap<Entity>,
}

impl<S: Number> std::fmt::Debug for Physics<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Physics")
            .field("world", &self.world)
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}

/// Defines the two views of one kind of thing.
macro_rules! views {
    ($($what:literal: $get:ident $get_mut:ident, $handle:ident $handle_type:ty, $read:ident $change:ident,
        $ref_type:ident $mut_type:ident, $find:expr;)*) => {$(
        fn $handle(&self, entity: Entity) -> Checked<$handle_type> {
            let find: fn(&Entry) -> Option<$handle_type> = $find;
            present(self.registry.entries.get(&entity).and_then(find), entity, stringify!($get))
        }

        #[doc = concat!("An entity's ", $what, ", to read.")]
        pub fn $get(&self, entity: Entity) -> Result<$ref_type<'_, S>, PhysicsError> {
            Ok(self.world.$read(self.$handle(entity)?)?)
        }

        #[doc = concat!("An entity's ", $what, ", to change. Its component stays as it is.")]
        pub fn $get_mut(&mut self, entity: Entity) -> Result<$mut_type<'_, S>, PhysicsError> {
            let handle = self.$handle(entity)?;
            self.registry.touched.insert(entity);
            Ok(self.world.$change(handle)?)
        }
    )*};
}

impl<S: Number> Physics<S> {
    pub(crate) fn new(world: World<S>, timestep: Option<f64>, interpolation: Interpolation) -> Self {
        let (registry, successors) = Default::default();
        Self { world, registry, timestep, interpolation, hook: None, frontier: 0, survey_all: false, successors }
    }

    views! {
        "body or link, or the body of its character": body body_mut, body_handle BodyHandle, body body_mut,
            BodyRef BodyMut, Entry::body;
        "collider": collider collider_mut, collider_handle ColliderHandle, collider collider_mut,
            ColliderRef ColliderMut, |entry| Some(entry.collider.as_ref()?.handle);
        "constraint": constraint constraint_mut, constraint_handle ConstraintHandle, constraint constraint_mut,
            ConstraintRef ConstraintMut, |entry| Some(entry.joint.as_ref()?.handle);
        "character": character character_mut, character_handle CharacterHandle, character character_mut,
            CharacterRef CharacterMut, Entry::character;
        "vehicle": vehicle vehicle_mut, vehicle_handle VehicleHandle, vehicle vehicle_mut,
            VehicleRef VehicleMut, |entry| Some(entry.vehicle.as_ref()?.handle);
        "robot": robot robot_mut, robot_handle SpawnHandle, spawned spawned_mut,
            SpawnRef SpawnMut, |entry| Some(entry.robot()?.handle);
    }

    /// The entity of a robot's link of this name.
    pub fn link(&self, robot: Entity, name: &str) -> Result<Entity, PhysicsError> {
        let made = present(self.registry.entries.get(&robot).and_then(Entry::robot), robot, "robot")?;
        let scene = made.from.robot.scene();
        let id = scene.body_id(name)?;
        let link = scene.bodies().zip(&made.from.links).find(|((it, _), _)| *it == id);
        present(link.map(|(_, &link)| link), robot, "such link")
    }

    /// The entity of a body, a character or a link.
    pub fn entity_of(&self, body: BodyHandle) -> Option<Entity> {
        self.registry.owners.bodies.get(&body).copied()
    }

    /// The entities of a collider and its body, as the world's own queries and contacts name them.
    pub fn party(&self, party: kinetra::Party) -> Party {
        self.registry.owners.party(party)
    }

    /// The entity that stands for this one now: itself, unless it was despawned and a rollback brought it back.
    pub fn current(&self, entity: Entity) -> Entity {
        std::iter::successors(Some(entity), |it| self.successors.get(it).copied()).last().unwrap_or(entity)
    }

    /// The world, for all that has no entity, for queries in its own number type and for its hash.
    pub fn world(&self) -> &World<S> {
        &self.world
    }

    /// The world, to change. The next tick then looks at the pose of every body.
    ///
    /// Leave stepping, restoring and removing what has an entity to the plugin.
    pub fn world_mut(&mut self) -> &mut World<S> {
        self.registry.touched.extend(self.registry.entries.keys().copied());
        &mut self.world
    }

    /// Changes some of the world's settings.
    pub fn set_settings(&mut self, change: impl FnOnce(Settings) -> Settings) -> Result<(), PhysicsError> {
        Ok(self.world.set_settings(change(self.world.settings()))?)
    }

    /// Chooses where between the last two steps `Transform`s are drawn.
    pub fn set_interpolation(&mut self, interpolation: Interpolation) {
        self.interpolation = interpolation;
    }

    /// Has each step show the contacts of [hooked](kinetra::Collider::hooked) colliders to a function, which may drop
    /// or change them.
    pub fn set_contact_hook(&mut self, hook: impl Fn(&mut PendingContact<'_, S>, [Party; 2]) + Send + Sync + 'static) {
        self.hook = Some(Box::new(hook));
    }

    /// How many steps have been taken. It rolls back.
    pub fn tick(&self) -> u64 {
        self.registry.tick
    }

    /// Whether the next step had been taken before a rollback.
    pub fn is_replaying(&self) -> bool {
        self.registry.tick < self.frontier
    }
}
