//! Making the world match the components.
//!
//! The order in which things enter and leave a world decides their handles, and so the last bits of every result.
//! Here it comes from the things themselves. Those in the world go by handle, and new ones by where they are. Only
//! those that tie go in the order in which they got their components.

mod bodies;
mod parts;
mod robots;
mod survey;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{Commands, Entity, In, MessageWriter, ResMut};
use kinetra::math::Pose;
use kinetra::{Number, World};
pub(crate) use survey::list_stirred;

use crate::error::Checked;
use crate::hierarchy::{Hierarchy, bits};
use crate::registry::{Core, Entry, Registry, Role};
use crate::{Physics, PhysicsError, PhysicsFailure};

/// For each field that differs between two descriptions, runs the edit of the world and then copies the field.
macro_rules! follow {
    ($applied:ident, $wanted:ident; $($($field:ident)+ => $edit:expr,)*) => {$(
        if $($applied.$field != $wanted.$field)||+ {
            $edit;
            $($applied.$field.clone_from(&$wanted.$field);)+
        }
    )*};
}

use follow;

/// A place in the order of one stage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// A robot comes before its links.
    Robot(u64),
    Existing(u64),
    New {
        bodies: [u64; 2],
        pose: [u64; 7],
    },
}

impl Turn {
    fn new_at(pose: Pose<f64>) -> Self {
        Self::New { bodies: [0; 2], pose: bits(pose) }
    }

    fn of_core(entry: &Entry) -> Option<Self> {
        let robot = entry.robot().map(|made| Self::Robot(made.handle.to_bits()));
        robot.or(entry.body().map(|body| Self::Existing(body.to_bits())))
    }
}

struct Updater<'a, 'w, 's, S: Number> {
    world: &'a mut World<S>,
    registry: &'a mut Registry,
    commands: &'a mut Commands<'w, 's>,
    /// By host, the entities whose colliders may need a body.
    guests: EntityHashMap<Vec<Entity>>,
    /// The entities that must be tried again, each with its error unless it only lacks a body.
    unfinished: Vec<(Entity, Option<PhysicsError>)>,
}

pub(crate) fn synchronize<S: Number>(
    In(stirred): In<Vec<Entity>>,
    mut physics: ResMut<Physics<S>>,
    mut hierarchy: Hierarchy,
    mut commands: Commands,
    mut failures: MessageWriter<PhysicsFailure>,
) {
    let Physics { world, registry, survey_all, .. } = &mut *physics;
    registry.strides.clear();
    let moves = survey::survey(registry, &hierarchy, stirred, std::mem::take(survey_all));
    let (guests, unfinished) = Default::default();
    let mut updater = Updater { world, registry, commands: &mut commands, guests, unfinished };
    let mut refused = updater.apply_moves(moves);
    refused.extend(updater.apply_edits());
    failures.write_batch(refused.into_iter().map(|(entity, error)| PhysicsFailure::logged(Some(entity), error)));
    physics.show_touched(&mut hierarchy);
}

impl<S: Number> Updater<'_, '_, '_, S> {
    /// Returns what was refused of the new edits. What was refused before is tried again in silence.
    fn apply_edits(&mut self) -> Vec<(Entity, PhysicsError)> {
        if self.registry.edited.is_empty() {
            return Vec::new();
        }
        let mut edited = std::mem::take(&mut self.registry.edited);
        let hosts: Vec<_> = edited.iter().filter_map(|entity| self.registry.entries.get(entity)?.site.host).collect();
        edited.extend(hosts.into_iter().filter(|host| self.registry.waiting.contains(host)));
        self.registry.waiting.extend(edited.iter().copied());
        self.stage(|_, _, entry| Turn::of_core(entry).filter(|_| !has_wanted_core(entry)), Self::remove_core);
        let unremoved = std::mem::take(&mut self.unfinished);
        // An edit may need a later stage's, as a body that turns dynamic needs its new collider.
        for _ in 0..2 {
            self.run_stages();
        }
        let refused =
            unremoved.into_iter().chain(self.unfinished.drain(..)).filter(|(entity, _)| edited.contains(entity));
        refused.filter_map(|(entity, error)| Some((entity, error?))).collect()
    }

    fn run_stages(&mut self) {
        self.unfinished.clear();
        self.list_guests();
        let core = |_: &Registry, _, entry: &Entry| {
            let described = entry.declared.body.as_ref().map_or(Pose::IDENTITY, |body| body.pose);
            entry.declared.role(&entry.site)?;
            Turn::of_core(entry).or(Some(Turn::new_at(entry.pose * described)))
        };
        self.stage(core, Self::update_core);
        self.stage(parts::collider_turn, Self::update_collider);
        self.stage(parts::vehicle_turn, Self::update_vehicle);
        self.stage(parts::joint_turn, Self::update_joint);

        let Registry { entries, waiting, nested, .. } = &mut *self.registry;
        for entity in waiting.drain() {
            if entries.get(&entity).is_some_and(|entry| entry.declared.is_empty()) {
                entries.remove(&entity);
                nested.remove(&entity);
            }
        }
        waiting.extend(self.unfinished.iter().map(|(entity, _)| *entity));
    }

    /// Acts on each waiting entity that has a turn, in that order.
    fn stage(&mut self, turn: fn(&Registry, Entity, &Entry) -> Option<Turn>, act: fn(&mut Self, Entity) -> Checked) {
        let registry = &*self.registry;
        let queued = registry.waiting.iter().filter_map(|&entity| {
            let entry = registry.entries.get(&entity)?;
            Some((turn(registry, entity, entry)?, entry.arrival, entity))
        });
        let mut queue: Vec<_> = queued.collect();
        queue.sort_unstable();
        for (_, _, entity) in queue {
            if let Err(error) = act(self, entity) {
                self.unfinished.push((entity, Some(error)));
            }
        }
    }

    fn list_guests(&mut self) {
        self.guests.clear();
        for &entity in &self.registry.waiting {
            if let Some(entry) = self.registry.entries.get(&entity).filter(|it| it.declared.collider.is_some()) {
                self.guests.entry(entry.site.host.unwrap_or(entity)).or_default().push(entity);
            }
        }
    }

    fn update_core(&mut self, entity: Entity) -> Checked {
        let entry = self.registry.enter(entity);
        let (declared, site) = (entry.declared.clone(), entry.site);
        let updated = match declared.role(&site) {
            Some(Role::Body(body)) => self.update_body(entity, body),
            Some(Role::Character(character)) => self.update_character(entity, character),
            Some(Role::Robot(robot)) => self.update_robot(entity, robot),
            Some(Role::Link) | None => Ok(()),
        };
        self.update_enabled(entity);
        updated?;
        let is_body = declared.body.is_some() || declared.robot.is_some() && declared.collider.is_some();
        let roles = [is_body, declared.character.is_some(), declared.robot.is_some(), declared.link.is_some()];
        if roles.iter().filter(|&&role| role).count() > 1 {
            let problem = "an entity can be only one of a body, a character, a robot and a link";
            return Err(PhysicsError::NotApplicable { problem, remedy: "give each an entity of its own" });
        }
        Ok(())
    }

    fn update_enabled(&mut self, entity: Entity) {
        let entry = self.registry.enter(entity);
        if entry.disabled != entry.site.disabled {
            entry.disabled = entry.site.disabled;
            let spawned = entry.robot().and_then(|made| self.world.spawned(made.handle).ok());
            let links = spawned.into_iter().flat_map(|spawned| spawned.bodies().map(|(_, body)| body));
            for body in links.chain(entry.body()).collect::<Vec<_>>() {
                if let Ok(mut body) = self.world.body_mut(body) {
                    body.set_enabled(!entry.disabled);
                }
            }
        }
    }

    fn remove_core(&mut self, entity: Entity) -> Checked {
        let entry = self.registry.enter(entity);
        if entry.robot().is_some() {
            self.remove_robot(entity, false);
        } else if let Some(body) = entry.body() {
            self.release_body(entity);
            if self.world.body(body).is_ok() {
                // A link of an articulation stays until its robot goes, and its entity still names it.
                self.world.remove_body(body)?;
            }
            self.registry.owners.removed_bodies.push(body);
        }
        Ok(())
    }

    /// Parts an entity from a body that is about to go. What was on that body waits for another.
    fn release_body(&mut self, entity: Entity) {
        let entry = self.registry.enter(entity);
        let body = entry.body().and_then(|body| self.world.body(body).ok());
        (entry.core, entry.disabled) = (None, false);
        let Registry { owners, waiting, .. } = &mut *self.registry;
        waiting.insert(entity);
        if let Some(body) = body {
            waiting.extend(body.colliders().filter_map(|it| owners.colliders.get(&it)));
            waiting.extend(body.constraints().filter_map(|it| owners.joints.get(&it.handle())));
        }
    }
}

fn has_wanted_core(entry: &Entry) -> bool {
    matches!(
        (&entry.core, entry.declared.role(&entry.site)),
        (Some(Core::Body(_)), Some(Role::Body(_)))
            | (Some(Core::Character(..)), Some(Role::Character(_)))
            | (Some(Core::Robot(_)), Some(Role::Robot(_)))
            | (Some(Core::Link(_)), Some(Role::Link))
    )
}
