//! Taking a step, and telling Bevy what came of it.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use kinetra::Number;

use crate::convert::UPRIGHT;
use crate::hierarchy::Hierarchy;
use crate::transforms::Stride;
use crate::{Physics, PhysicsError, PhysicsEvent, PhysicsEventKind, PhysicsFailure, ToBevy, VehicleWheel};

pub(crate) fn step<S: Number>(
    mut physics: ResMut<Physics<S>>,
    time: Option<Res<Time<Fixed>>>,
    mut hierarchy: Hierarchy,
    mut events: MessageWriter<PhysicsEvent>,
    mut failures: MessageWriter<PhysicsFailure>,
) {
    let (tick, replayed) = (physics.tick(), physics.is_replaying());
    physics.show_touched(&mut hierarchy);
    let Physics { world, registry, hook, timestep, frontier, .. } = &mut *physics;
    let of_clock = || time.as_deref().copied().unwrap_or_default().timestep().as_secs_f64();
    let dt = S::from_f64(timestep.unwrap_or_else(of_clock));
    let owners = &registry.owners;
    let report = match hook {
        Some(hook) => world.step_with(dt, |contact| hook(contact, contact.parties().map(|it| owners.party(it)))),
        None => world.step(dt),
    };
    if let Err(error) = report {
        failures.write(PhysicsFailure::logged(None, error.into()));
        return;
    }
    registry.tick += 1;
    *frontier = registry.tick.max(*frontier);

    let kinds = world.events().iter().filter_map(|event| PhysicsEventKind::of(event, world, owners));
    events.write_batch(kinds.map(|kind| PhysicsEvent { tick, replayed, kind }));
    registry.owners.forget_removed();

    registry.strides.clear();
    for body in world.moved_bodies().iter().filter_map(|&body| world.body(body).ok()) {
        let entity = registry.owners.of_body(body.handle());
        if let Some(entry) = registry.entries.get_mut(&entity).filter(|entry| entry.body() == Some(body.handle())) {
            let (from, to) = (entry.pose, body.pose().cast());
            entry.pose = to;
            registry.strides.push(Stride { entity, from, to, center: body.mass_properties().center.cast() });
        }
    }
    registry.show_strides(&mut hierarchy, &|stride| stride.to);
}

pub(crate) fn place_wheels<S: Number>(
    physics: Res<Physics<S>>,
    mut wheels: Query<(Entity, Ref<VehicleWheel>, &ChildOf, &mut Transform)>,
    mut failures: MessageWriter<PhysicsFailure>,
) {
    for (entity, index, chassis, mut transform) in &mut wheels {
        let Ok(vehicle) = physics.vehicle(chassis.parent()) else { continue };
        if let Some(wheel) = vehicle.wheels().nth(index.0) {
            let pose = wheel.local_pose().cast::<f64>();
            let (translation, rotation) = (pose.translation.to_bevy(), (pose.rotation * UPRIGHT.inverse()).to_bevy());
            transform.set_if_neq(Transform { translation, rotation, scale: transform.scale });
        } else if index.is_changed() {
            let (problem, remedy) = ("the vehicle has no wheel of that index", "count its wheels from 0");
            failures.write(PhysicsFailure::logged(Some(entity), PhysicsError::NotApplicable { problem, remedy }));
        }
    }
}
