//! Spawning scenes upright, with an entity for each link.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_ecs::prelude::{ChildOf, Entity, Name};
use kinetra::math::Pose;
use kinetra::{Number, Scene, Solver, SpawnHandle};

use super::Updater;
use crate::convert::UPRIGHT;
use crate::declaration::Declaration;
use crate::error::Checked;
use crate::hierarchy::{Frame, bits};
use crate::registry::{Core, Made, Placed};
use crate::{Robot, RobotLink, ToBevy};

impl<S: Number> Updater<'_, '_, '_, S> {
    /// One that has moved or changed starts afresh. It keeps its links' entities if it keeps its scene.
    pub(super) fn update_robot(&mut self, entity: Entity, robot: &Robot) -> Checked {
        let entry = self.registry.enter(entity);
        let (pose, old) = (entry.pose, entry.robot().map(|made| made.from.clone()));
        if old.as_ref().is_some_and(|old| old.robot == *robot && bits(old.pose) == bits(pose)) {
            return Ok(());
        }
        let handle = self.spawn_scene(robot, pose * Pose::from_rotation(UPRIGHT))?;
        let kept = old.filter(|old| Arc::ptr_eq(&old.robot.scene, &robot.scene));
        let (asked, solver) = (robot.scene.options.solver, self.world.settings().solver);
        if kept.is_none() && asked != solver && asked != Solver::default() {
            log::warn!("robot {:?} asks for the {asked} solver; the world keeps its own settings", robot.scene.name);
        }
        self.remove_robot(entity, kept.is_some());
        let links = self.link_entities(entity, robot.scene(), handle, kept.as_ref().map_or(&[], |old| &old.links))?;
        let entry = self.registry.enter(entity);
        let placed = Placed { robot: robot.clone(), pose, links };
        (entry.core, entry.disabled) = (Some(Core::Robot(Made::new(handle, placed))), false);
        Ok(())
    }

    fn spawn_scene(&mut self, robot: &Robot, world_from_scene: Pose<f64>) -> Checked<SpawnHandle> {
        let mut scene = Scene::new();
        (scene.name, scene.options) = (robot.scene.name.clone(), robot.scene.options.clone());
        scene.attach(&robot.scene, world_from_scene, "")?;
        scene.options.fluid.wind = world_from_scene.rotation * scene.options.fluid.wind;
        let keyframe = robot.keyframe.as_ref().map(|name| scene.keyframe(name)).transpose()?;
        let handle = self.world.spawn(&scene)?;
        if let Some(keyframe) = keyframe
            && let Err(error) = self.world.spawned_mut(handle)?.set_keyframe(&keyframe)
        {
            self.world.despawn(handle)?;
            return Err(error.into());
        }
        Ok(handle)
    }

    /// Gives each body of a spawned scene an entity: that in `kept`, if it is still a link, or else a new one.
    fn link_entities(
        &mut self,
        robot: Entity,
        scene: &Scene,
        spawn: SpawnHandle,
        kept: &[Entity],
    ) -> Checked<Vec<Entity>> {
        let handles: Vec<_> = self.world.spawned(spawn)?.bodies().map(|(_, handle)| handle).collect();
        let entry = self.registry.enter(robot);
        let frame = entry.frame.then(Frame::of(entry.local));
        let (mut links, mut by_id) = (Vec::new(), HashMap::new());
        for (index, ((id, body), handle)) in scene.bodies().zip(handles).enumerate() {
            let parent = scene.parent(id)?.and_then(|parent| by_id.get(&parent).copied());
            let carrier = parent.filter(|&(_, of_parent)| of_parent == handle).map(|(entity, _)| entity);
            let is_link =
                |entity: &Entity| self.registry.entries.get(entity).is_some_and(|it| it.declared.link.is_some());
            let entity = match kept.get(index).copied().filter(is_link) {
                Some(entity) => entity,
                None => {
                    let in_robot = frame.localize(self.world.body(handle)?.pose().cast());
                    let local = carrier.map_or(in_robot, |_| body.pose.normalized().unwrap_or(body.pose)).to_bevy();
                    let (link, name) =
                        (RobotLink { robot, index, carried: carrier.is_some() }, Name::new(body.name.clone()));
                    let bundle = (link.clone(), name.clone(), local, ChildOf(carrier.unwrap_or(robot)));
                    let entity = self.commands.spawn(bundle).id();
                    let entry = self.registry.enter(entity);
                    entry.declared = Arc::new(Declaration { link: Some(Box::new(link)), ..Declaration::default() });
                    (entry.name, entry.local, entry.frame) = (Some(Arc::new(name)), local, frame);
                    entity
                }
            };
            if carrier.is_none() {
                self.replace_core(entity, Core::Link(handle), handle)?;
                self.registry.touched.insert(entity);
            }
            by_id.insert(id, (entity, handle));
            links.push(entity);
        }
        Ok(links)
    }

    pub(super) fn remove_robot(&mut self, entity: Entity, keep_links: bool) {
        let Some(Core::Robot(Made { handle, from })) = self.registry.enter(entity).core.take() else { return };
        for &link in &from.links {
            if self.registry.entries.contains_key(&link) {
                self.release_body(link);
            }
            if !keep_links && let Ok(mut link) = self.commands.get_entity(link) {
                link.try_despawn();
            }
        }
        if let Ok(spawned) = self.world.spawned(handle) {
            self.registry.owners.removed_bodies.extend(spawned.bodies().map(|(_, body)| body));
            _ = self.world.despawn(handle);
        }
    }
}
