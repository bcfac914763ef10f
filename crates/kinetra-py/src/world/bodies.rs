//! Bodies, colliders and constraints in a world.

use kinetra::math::{Quat, Vec3};
use kinetra::{BodyHandle, ColliderHandle, ConstraintAxis, ConstraintHandle, ConstraintRef, Motor, World};

use super::Precision;
use crate::call::{Call, Reply};
use crate::error::{Outcome, invalid};

pub fn read_body<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let body = world.body(BodyHandle::from_bits(id))?;
    match call.name {
        "position" => call.give(body.position()),
        "rotation" => call.give(body.pose().rotation),
        "pose" => call.give(body.pose()),
        "linear_velocity" => call.give(body.linear_velocity()),
        "angular_velocity" => call.give(body.angular_velocity()),
        "velocity_at" => call.give(body.velocity_at(call.arg::<Vec3<S>>(0)?)),
        "center_of_mass" => call.give(body.center_of_mass()),
        "exists" => call.give(true),
        "name" => call.give(body.name()),
        "kind" => call.give(body.kind()),
        "mass" => call.give(body.mass_properties().mass),
        "mass_properties" => call.give(body.mass_properties()),
        "kinetic_energy" => call.give(body.kinetic_energy()),
        "gravity_scale" => call.give(body.gravity_scale()),
        "linear_damping" => call.give(body.linear_damping()),
        "angular_damping" => call.give(body.angular_damping()),
        "locked_axes" => call.give(body.locked_axes()),
        "continuous" => call.give(body.is_continuous()),
        "enabled" => call.give(body.is_enabled()),
        "can_sleep" => call.give(body.can_sleep()),
        "is_asleep" => call.give(body.is_asleep()),
        "user_data" => call.give(body.user_data()),
        "spawn" => call.give(body.spawn()),
        "colliders" => call.give_all(body.colliders()),
        "constraints" => call.give_all(body.constraints().map(|it| it.handle())),
        "contacts" => call.give_all(body.contacts()),
        "contact_wrench" => call.give(body.contact_wrench()),
        _ => call.unknown(),
    }
}

pub fn edit_body<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = BodyHandle::from_bits(id);
    let mut body = world.body_mut(handle)?;
    let vector = |index| call.arg::<Vec3<S>>(index);
    let (pose, linear, angular) = (body.get().pose(), body.get().linear_damping(), body.get().angular_damping());
    match call.name {
        "apply_force" => body.apply_force(vector(0)?)?,
        "apply_force_at" => body.apply_force_at(vector(0)?, vector(1)?)?,
        "apply_torque" => body.apply_torque(vector(0)?)?,
        "apply_impulse" => body.apply_impulse(vector(0)?)?,
        "apply_impulse_at" => body.apply_impulse_at(vector(0)?, vector(1)?)?,
        "apply_angular_impulse" => body.apply_angular_impulse(vector(0)?)?,
        "position" => body.set_position(vector(0)?)?,
        "rotation" => body.set_pose(kinetra::math::Pose::new(pose.translation, call.arg(0)?))?,
        "pose" => body.set_pose(call.arg(0)?)?,
        "move_to" => body.move_to(call.arg(0)?)?,
        "linear_velocity" => body.set_linear_velocity(vector(0)?)?,
        "angular_velocity" => body.set_angular_velocity(vector(0)?)?,
        "kind" => body.set_kind(call.arg(0)?)?,
        "mass_properties" => body.set_mass_properties(call.arg(0)?)?,
        "gravity_scale" => body.set_gravity_scale(call.arg(0)?)?,
        "linear_damping" => body.set_damping(call.arg(0)?, angular)?,
        "angular_damping" => body.set_damping(linear, call.arg(0)?)?,
        "locked_axes" => body.set_locked_axes(call.arg(0)?)?,
        "continuous" => body.set_continuous(call.arg(0)?),
        "enabled" => body.set_enabled(call.arg(0)?),
        "user_data" => body.set_user_data(call.arg(0)?),
        "can_sleep" => body.set_can_sleep(call.arg(0)?),
        "wake" => body.wake(),
        "add_collider" => return call.give(world.add_collider(handle, &call.arg(0)?)?),
        "remove" => world.remove_body(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}

pub fn read_collider<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let collider = world.collider(ColliderHandle::from_bits(id))?;
    match call.name {
        "exists" => call.give(true),
        "name" => {
            let spawn = world.body(collider.body())?.spawn().and_then(|spawn| world.spawned(spawn).ok());
            call.give(spawn.map_or("", |spawn| {
                let mut names = spawn.scene().bodies().flat_map(|(_, body)| &body.colliders).map(|it| it.name.as_str());
                names.find(|name| spawn.collider(name).is_ok_and(|it| it == collider.handle())).unwrap_or_default()
            }))
        }
        "body" => call.give(collider.body()),
        "shape" => call.give(collider.shape()),
        "pose" => call.give(collider.pose()),
        "local_pose" => call.give(collider.local_pose()),
        "aabb" => call.give([collider.aabb().min, collider.aabb().max]),
        "material" => call.give(collider.material()),
        "filter" => call.give(collider.filter()),
        "is_trigger" => call.give(collider.is_trigger()),
        "hooked" => call.give(collider.is_hooked()),
        "user_data" => call.give(collider.user_data()),
        "contacts" => call.give_all(collider.contacts()),
        "occupants" => call.give_all(collider.occupants().map(|party| party.collider)),
        _ => call.unknown(),
    }
}

pub fn edit_collider<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = ColliderHandle::from_bits(id);
    let mut collider = world.collider_mut(handle)?;
    match call.name {
        "shape" => collider.set_shape(call.arg(0)?)?,
        "local_pose" => collider.set_local_pose(call.arg(0)?)?,
        "material" => collider.set_material(call.arg(0)?)?,
        "filter" => collider.set_filter(call.arg(0)?),
        "hooked" => collider.set_hooked(call.arg(0)?),
        "user_data" => collider.set_user_data(call.arg(0)?),
        "remove" => world.remove_collider(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}

/// The axis that is the first argument, or the main one if that is `None`.
fn axis<S: Precision>(constraint: ConstraintRef<'_, S>, call: &Call) -> Outcome<ConstraintAxis> {
    let axis = call.arg::<Option<_>>(0)?.or(constraint.main_axis());
    axis.ok_or_else(|| invalid("this constraint has no main axis; name an axis"))
}

pub fn read_constraint<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let constraint = world.constraint(ConstraintHandle::from_bits(id))?;
    match call.name {
        "exists" => call.give(true),
        "bodies" => call.give(constraint.bodies()),
        "world_frames" => call.give(constraint.world_frames()),
        "main_axis" => call.give(constraint.main_axis()),
        "position" => call.give(constraint.position(axis(constraint, call)?)),
        "velocity" => call.give(constraint.velocity(axis(constraint, call)?)),
        "motor_force" => call.give(constraint.motor_force(axis(constraint, call)?)),
        "reaction" => call.give(constraint.reaction()),
        "enabled" => call.give(constraint.is_enabled()),
        "user_data" => call.give(constraint.user_data()),
        _ => call.unknown(),
    }
}

pub fn edit_constraint<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = ConstraintHandle::from_bits(id);
    let mut constraint = world.constraint_mut(handle)?;
    match call.name {
        "set_motor" => constraint.set_motor(axis(constraint.get(), call)?, call.arg::<Option<Motor>>(1)?)?,
        "set_range" => constraint.set_range(axis(constraint.get(), call)?, call.arg::<Option<[f64; 2]>>(1)?)?,
        "set_orientation_motor" => constraint.set_orientation_motor(call.arg::<Option<Motor>>(0)?)?,
        "set_target_orientation" => constraint.set_target_orientation(call.arg::<Quat<S>>(0)?)?,
        "set_frames" => constraint.set_frames(call.arg(0)?, call.arg(1)?)?,
        "set_breaking" => constraint.set_breaking(call.arg(0)?, call.arg(1)?)?,
        "enabled" => constraint.set_enabled(call.arg(0)?),
        "user_data" => constraint.set_user_data(call.arg(0)?),
        "remove" => world.remove_constraint(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}
