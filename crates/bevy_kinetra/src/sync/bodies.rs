//! Making and editing bodies and characters.

use std::sync::Arc;

use bevy_ecs::prelude::Entity;
use kinetra::math::{Pose, Vec3};
use kinetra::{Body, BodyHandle, BodyKind, BodyMut, Character, Number};

use super::{Updater, follow};
use crate::error::Checked;
use crate::hierarchy::bits;
use crate::registry::{Core, Made};

impl<S: Number> Updater<'_, '_, '_, S> {
    pub(super) fn update_body(&mut self, entity: Entity, wanted: &Body) -> Checked {
        let entry = self.registry.enter(entity);
        let Some(Core::Body(Made { handle, from })) = &mut entry.core else {
            let pose = entry.pose * wanted.pose;
            if wanted.pose != Pose::IDENTITY {
                self.registry.touched.insert(entity);
            }
            return self.make_body(entity, wanted, wanted.clone().with_pose(pose));
        };
        edit_body(self.world.body_mut(*handle)?, Arc::make_mut(from), wanted)?;
        if **from == *wanted {
            return Ok(());
        }
        let old = self.world.body(*handle)?;
        let mut body = wanted.clone().with_pose(old.pose().cast());
        if old.kind() != BodyKind::Fixed && (wanted.kinematic || wanted.is_free()) {
            (body.linear_velocity, body.angular_velocity) =
                (old.linear_velocity().cast(), old.angular_velocity().cast());
        }
        let guests = old.colliders().filter_map(|collider| self.registry.owners.colliders.get(&collider));
        self.guests.entry(entity).or_default().extend(guests);
        self.make_body(entity, wanted, body)
    }

    /// Adds a body together with its entities' colliders, which may be all the mass that it has.
    fn make_body(&mut self, entity: Entity, wanted: &Body, mut body: Body) -> Checked {
        let listed = self.guests.remove(&entity).into_iter().flatten();
        let mounted = listed.filter_map(|guest| {
            let entry = self.registry.entries.get(&guest).filter(|it| it.site.host.unwrap_or(guest) == entity)?;
            Some((guest, entry.arrival, entry.mounted_collider()?))
        });
        let mut guests: Vec<_> = mounted.collect();
        guests.sort_unstable_by_key(|(_, arrival, collider)| (bits(collider.pose), *arrival));
        guests.dedup_by_key(|(guest, ..)| *guest);
        body.colliders.extend(guests.iter().map(|(.., collider)| collider.clone()));

        let handle = self.world.add_body(&body)?;
        self.replace_core(entity, Core::Body(Made::new(handle, wanted.clone())), handle)?;
        let handles: Vec<_> = self.world.body(handle)?.colliders().skip(wanted.colliders.len()).collect();
        for ((guest, _, collider), handle) in guests.into_iter().zip(handles) {
            self.replace_collider(guest, Some(Made::new(handle, collider)));
        }
        Ok(())
    }

    pub(super) fn update_character(&mut self, entity: Entity, wanted: &Character) -> Checked {
        let (entry, mut character) = (self.registry.enter(entity), *wanted);
        character.position = match &entry.core {
            Some(Core::Character(made, _)) if *made.from == *wanted => return Ok(()),
            Some(Core::Character(made, _)) => self.world.character(made.handle)?.position().cast(),
            _ => entry.pose * wanted.position,
        };
        character.up = wanted.up.or((self.world.settings().gravity == Vec3::ZERO).then_some(Vec3::Y));
        let handle = self.world.add_character(&character)?;
        let body = self.world.character(handle)?.body();
        self.registry.touched.insert(entity);
        self.replace_core(entity, Core::Character(Made::new(handle, *wanted), body), body)
    }

    /// Gives an entity a new body, and removes any that it had.
    pub(super) fn replace_core(&mut self, entity: Entity, core: Core, body: BodyHandle) -> Checked {
        self.remove_core(entity)?;
        let (entry, pose) = (self.registry.enter(entity), self.world.body(body)?.pose().cast());
        (entry.core, entry.disabled, entry.pose, entry.drawn) = (Some(core), false, pose, pose);
        self.registry.owners.bodies.insert(body, entity);
        Ok(())
    }
}

/// Makes the edits that a body can take in place, and notes each in `applied`.
fn edit_body<S: Number>(mut body: BodyMut<'_, S>, applied: &mut Body, wanted: &Body) -> Checked {
    let number = S::from_f64;
    applied.pose = wanted.pose;
    if let Some(mass) = wanted.mass_properties {
        follow!(applied, wanted; mass_properties => body.set_mass_properties(mass.cast())?,);
    }
    let kind = match (wanted.kinematic, wanted.joints.is_empty()) {
        (false, true) => Some(BodyKind::Fixed),
        (true, true) => Some(BodyKind::Kinematic),
        (false, false) if wanted.joints == Body::dynamic().joints => Some(BodyKind::Dynamic),
        _ => None,
    };
    // New colliders make a new body, which they may be the first to give a mass.
    if let Some(kind) = kind.filter(|_| applied.colliders == wanted.colliders) {
        follow!(applied, wanted; kinematic joints => body.set_kind(kind)?,);
    }
    if body.get().kind() == BodyKind::Fixed && kind == Some(BodyKind::Fixed) {
        (applied.linear_velocity, applied.angular_velocity) = (wanted.linear_velocity, wanted.angular_velocity);
    } else if body.get().kind() != BodyKind::Fixed {
        follow!(applied, wanted;
            linear_velocity => body.set_linear_velocity(wanted.linear_velocity.cast())?,
            angular_velocity => body.set_angular_velocity(wanted.angular_velocity.cast())?,
        );
    }
    follow!(applied, wanted;
        linear_damping angular_damping => body.set_damping(number(wanted.linear_damping), number(wanted.angular_damping))?,
        gravity_compensation => body.set_gravity_scale(number(1.0 - wanted.gravity_compensation))?,
        locked_axes => body.set_locked_axes(wanted.locked_axes)?,
        continuous => body.set_continuous(wanted.continuous),
        can_sleep => body.set_can_sleep(wanted.can_sleep),
        user_data => body.set_user_data(wanted.user_data),
    );
    Ok(())
}
