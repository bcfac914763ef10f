//! Making, editing and removing what goes on bodies: colliders, vehicles and joints.

use std::sync::Arc;

use bevy_ecs::prelude::Entity;
use kinetra::math::Pose;
use kinetra::{BodyHandle, Collider, ColliderHandle, Constraint, ConstraintHandle, Number};

use super::{Turn, Updater, follow};
use crate::error::{Checked, present};
use crate::hierarchy::bits;
use crate::registry::{Entry, Made, Registry};

impl Entry {
    /// The collider that it asks for, placed on its host.
    pub(super) fn mounted_collider(&self) -> Option<Collider> {
        let collider = &self.declared.collider.as_ref().filter(|_| !self.is_withdrawn())?.0;
        Some(collider.clone().with_pose(self.site.offset * collider.pose))
    }
}

fn body_bits(registry: &Registry, entity: Option<Entity>) -> u64 {
    entity.and_then(|entity| registry.body_of(entity)).map_or(0, BodyHandle::to_bits)
}

pub(super) fn collider_turn(registry: &Registry, _: Entity, entry: &Entry) -> Option<Turn> {
    let new = entry.declared.collider.as_ref().map(|collider| Turn::New {
        bodies: [body_bits(registry, entry.site.host), 0],
        pose: bits(entry.site.offset * collider.pose),
    });
    entry.collider.as_ref().map(|made| Turn::Existing(made.handle.to_bits())).or(new)
}

pub(super) fn vehicle_turn(registry: &Registry, entity: Entity, entry: &Entry) -> Option<Turn> {
    let new = Turn::New { bodies: [body_bits(registry, Some(entity)), 0], pose: [0; 7] };
    let new = entry.declared.vehicle.as_ref().map(|_| new);
    entry.vehicle.as_ref().map(|made| Turn::Existing(made.handle.to_bits())).or(new)
}

pub(super) fn joint_turn(registry: &Registry, _: Entity, entry: &Entry) -> Option<Turn> {
    let new = entry.declared.joint.as_ref().map(|joint| Turn::New {
        bodies: joint.bodies.map(|entity| body_bits(registry, entity)),
        pose: bits(joint.constraint.frames[0]),
    });
    entry.joint.as_ref().map(|made| Turn::Existing(made.handle.to_bits())).or(new)
}

/// In each of these, a replacement is added before the old one is removed, so that a bad edit leaves the old one.
impl<S: Number> Updater<'_, '_, '_, S> {
    pub(super) fn update_collider(&mut self, entity: Entity) -> Checked {
        let entry = self.registry.enter(entity);
        let (wanted, host) = (entry.mounted_collider(), entry.site.host.unwrap_or(entity));
        let (Some(body), Some(mut wanted)) = (self.registry.body_of(host), wanted.clone()) else {
            self.unfinished.extend(wanted.map(|_| (entity, None)));
            self.replace_collider(entity, None);
            return Ok(());
        };
        if self.registry.enter(host).character().is_some() {
            wanted.pose = Pose::from_rotation(self.world.body(body)?.pose().rotation.cast().inverse()) * wanted.pose;
        }
        if let Some(Made { handle, from }) = &mut self.registry.enter(entity).collider
            && let Ok(mut collider) = self.world.collider_mut(*handle)
            && collider.get().body() == body
        {
            let applied = Arc::make_mut(from);
            follow!(applied, wanted;
                pose => collider.set_local_pose(wanted.pose.cast())?,
                material => collider.set_material(wanted.material)?,
                filter => collider.set_filter(wanted.filter),
                hooked => collider.set_hooked(wanted.hooked),
                user_data => collider.set_user_data(wanted.user_data),
            );
            if *applied == wanted {
                return Ok(());
            }
        }
        if self.registry.enter(entity).collider.as_ref().is_some_and(|it| self.world.collider(it.handle).is_err()) {
            self.replace_collider(entity, None);
        }
        let handle = self.world.add_collider(body, &wanted)?;
        self.replace_collider(entity, Some(Made::new(handle, wanted)));
        Ok(())
    }

    pub(super) fn replace_collider(&mut self, entity: Entity, new: Option<Made<ColliderHandle, Collider>>) {
        self.registry.owners.colliders.extend(new.as_ref().map(|made| (made.handle, entity)));
        if let Some(old) = std::mem::replace(&mut self.registry.enter(entity).collider, new) {
            // It may have gone with its body.
            _ = self.world.remove_collider(old.handle);
            self.registry.owners.removed_colliders.push(old.handle);
        }
    }

    pub(super) fn update_vehicle(&mut self, entity: Entity) -> Checked {
        let entry = self.registry.enter(entity);
        entry.vehicle.take_if(|made| self.world.vehicle(made.handle).is_err());
        let new = match entry.declared.vehicle.as_deref() {
            Some(wanted) if entry.vehicle.as_ref().is_some_and(|made| *made.from == **wanted) => return Ok(()),
            Some(wanted) => {
                let handle = self.world.add_vehicle(present(entry.body(), entity, "body")?, wanted)?;
                Some(Made::new(handle, (**wanted).clone()))
            }
            None => None,
        };
        if let Some(old) = std::mem::replace(&mut entry.vehicle, new) {
            self.world.remove_vehicle(old.handle)?;
        }
        Ok(())
    }

    pub(super) fn update_joint(&mut self, entity: Entity) -> Checked {
        let entry = self.registry.enter(entity);
        let (declared, is_withdrawn) = (entry.declared.clone(), entry.is_withdrawn());
        let joint = declared.joint.as_deref().filter(|_| !is_withdrawn);
        if joint.is_none() || entry.joint.as_ref().is_some_and(|made| self.world.constraint(made.handle).is_err()) {
            self.replace_joint(entity, None);
        }
        let Some(joint) = joint else { return Ok(()) };
        let find = |side: Option<Entity>| side.map(|it| present(self.registry.body_of(it), it, "body")).transpose();
        let (bodies, wanted) = ([find(joint.bodies[0])?, find(joint.bodies[1])?], &joint.constraint);
        if let Some(Made { handle, from }) = &mut self.registry.enter(entity).joint
            && self.world.constraint(*handle)?.bodies() == bodies
        {
            let (mut constraint, applied) = (self.world.constraint_mut(*handle)?, Arc::make_mut(from));
            follow!(applied, wanted;
                frames => constraint.set_frames(wanted.frames[0].cast(), wanted.frames[1].cast())?,
                break_force break_torque => constraint.set_breaking(wanted.break_force, wanted.break_torque)?,
                enabled => constraint.set_enabled(wanted.enabled),
                user_data => constraint.set_user_data(wanted.user_data),
            );
            if applied == wanted {
                return Ok(());
            }
        }
        let handle = self.world.add_constraint(bodies[0], bodies[1], wanted)?;
        self.replace_joint(entity, Some(Made::new(handle, wanted.clone())));
        Ok(())
    }

    fn replace_joint(&mut self, entity: Entity, new: Option<Made<ConstraintHandle, Constraint>>) {
        self.registry.owners.joints.extend(new.as_ref().map(|made| (made.handle, entity)));
        if let Some(old) = std::mem::replace(&mut self.registry.enter(entity).joint, new) {
            // It may have gone with one of its bodies.
            _ = self.world.remove_constraint(old.handle);
            self.registry.owners.joints.remove(&old.handle);
        }
    }
}
