//! Following what the game has done to `Transform`s and to the hierarchy.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use kinetra::math::Pose;
use kinetra::{BodyHandle, BodyKind, Number};

use super::Updater;
use crate::PhysicsError;
use crate::declaration::{Journal, Relevant};
use crate::error::Checked;
use crate::hierarchy::{Frame, Hierarchy, bits};
use crate::registry::{Core, Registry};

type Stirred = (Or<(Changed<Transform>, Changed<ChildOf>, Added<Disabled>)>, Relevant);

/// The entities that may have moved, or may have taken some with physics along.
pub(crate) fn list_stirred(
    stirred: Query<Entity, (Stirred, Allow<Disabled>)>,
    mut journal: ResMut<Journal>,
) -> Vec<Entity> {
    journal.released.drain(..).chain(&stirred).collect()
}

/// An edit of the pose of a body.
pub(super) struct Move {
    body: BodyHandle,
    entity: Entity,
    target: Pose<f64>,
    /// Which parts were edited. The other keeps all its bits.
    moved: bool,
    turned: bool,
}

/// Reads where some entities and their descendants are. Looking at one that has not changed has no effect.
pub(super) fn survey(registry: &mut Registry, hierarchy: &Hierarchy, mut stirred: Vec<Entity>, all: bool) -> Vec<Move> {
    if all {
        stirred.extend(registry.entries.keys());
    }
    stirred.extend(&registry.edited);
    let (mut moves, mut seen) = (Vec::new(), EntityHashSet::default());
    while let Some(entity) = stirred.pop() {
        if !seen.insert(entity) {
            continue;
        }
        stirred.extend(hierarchy.children.get(entity).into_iter().flatten());
        let Some(entry) = registry.entries.get_mut(&entity) else { continue };
        let site = hierarchy.site(entity);
        let is_remounted = (site.host, bits(site.offset)) != (entry.site.host, bits(entry.site.offset));
        if site.disabled != entry.site.disabled || is_remounted && entry.declared.collider.is_some() {
            registry.edited.insert(entity);
        }
        entry.site = site;
        if site.moving_ancestors > 0 && entry.declared.role(&site).is_some() {
            registry.nested.insert(entity);
        } else {
            registry.nested.remove(&entity);
        }

        let Ok(&local) = hierarchy.transforms.get(entity) else { continue };
        let frame = hierarchy.frame_above(entity);
        let (mut moved, mut turned) = entry.edits_in(&local);
        if frame != entry.frame {
            if matches!(entry.core, Some(Core::Link(_))) {
                registry.touched.insert(entity);
            } else {
                (moved, turned) = (true, true);
            }
        }
        (entry.local, entry.frame) = (local, frame);
        let target = frame.then(Frame::of(local)).pose;
        match entry.body() {
            Some(body) if moved || turned => moves.push(Move { body, entity, target, moved, turned }),
            None if moved || turned || entry.core.is_none() => {
                (entry.pose, entry.drawn) = (target, target);
                if (moved || turned) && entry.declared.role(&site).is_some() {
                    registry.edited.insert(entity);
                }
            }
            _ => {}
        }
    }
    moves
}

impl<S: Number> Updater<'_, '_, '_, S> {
    /// Returns those that were refused, whose `Transform`s are put back.
    pub(super) fn apply_moves(&mut self, mut moves: Vec<Move>) -> Vec<(Entity, PhysicsError)> {
        moves.sort_unstable_by_key(|it| it.body);
        let refused = moves.iter().filter_map(|it| Some((it.entity, self.apply_move(it).err()?)));
        let refused: Vec<_> = refused.collect();
        self.registry.touched.extend(refused.iter().map(|(entity, _)| *entity));
        refused
    }

    fn apply_move(&mut self, &Move { body, entity, target, moved, turned }: &Move) -> Checked {
        let (entry, now, target) = (self.registry.enter(entity), self.world.body(body)?, target.cast::<S>());
        let translation = if moved { target.translation } else { now.position() };
        let pose = Pose::new(translation, if turned { target.rotation } else { now.pose().rotation });
        match entry.character() {
            Some(_) if !moved => {}
            Some(character) => self.world.character_mut(character)?.set_position(translation)?,
            None if now.kind() == BodyKind::Kinematic && now.is_enabled() => {
                self.world.body_mut(body)?.move_to(pose)?
            }
            None => self.world.body_mut(body)?.set_pose(pose)?,
        }
        entry.pose = self.world.body(body)?.pose().cast();
        entry.drawn = entry.pose;
        Ok(())
    }
}
