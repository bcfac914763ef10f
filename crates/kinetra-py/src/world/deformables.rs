//! Deformables and compliant distances in a world.

use kinetra::math::Vec3;
use kinetra::{BodyHandle, CompliantDistanceHandle, DeformableHandle, World};

use super::Precision;
use crate::call::{Call, Reply};

pub fn read<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let deformable = world.deformable(DeformableHandle::from_bits(id))?;
    match call.name {
        "vertices" => call.give_all(deformable.vertices()),
        "velocities" => call.give_all(deformable.velocities()),
        "normals" => {
            let mut normals = Vec::new();
            deformable.normals(&mut normals);
            call.give(normals)
        }
        "exists" => call.give(true),
        "name" => call.give(&deformable.description().name),
        "description" => call.give(deformable.description()),
        "triangles" => call.give(deformable.triangles().as_flattened()),
        "segments" => call.give(deformable.segments().as_flattened()),
        "segment_rotations" => call.give_all(deformable.segment_frames()),
        "aabb" => call.give([deformable.aabb().min, deformable.aabb().max]),
        "mass" => call.give(deformable.mass()),
        "center_of_mass" => call.give(deformable.center_of_mass()),
        "linear_velocity" => call.give(deformable.linear_velocity()),
        "volume" => call.give(deformable.volume()),
        "pressure" => call.give(deformable.pressure()),
        "pin_force" => call.give(deformable.pin_force(call.arg(0)?)?),
        "total_pin_force" => call.give(deformable.total_pin_force()),
        "filter" => call.give(deformable.filter()),
        "is_asleep" => call.give(deformable.is_asleep()),
        "enabled" => call.give(deformable.is_enabled()),
        "user_data" => call.give(deformable.user_data()),
        _ => call.unknown(),
    }
}

pub fn edit<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = DeformableHandle::from_bits(id);
    let mut deformable = world.deformable_mut(handle)?;
    let (vector, body) = (|| call.arg::<Vec3<S>>(1), || call.arg::<Option<BodyHandle>>(1));
    match call.name {
        "vertices" => deformable.set_vertices(&call.arg::<Vec<_>>(0)?)?,
        "velocities" => deformable.set_velocities(&call.arg::<Vec<_>>(0)?)?,
        "pin" => deformable.pin_all(&call.arg::<Vec<_>>(0)?, body()?)?,
        "clamp" => deformable.clamp(call.arg(0)?, body()?)?,
        "unpin" => deformable.unpin(call.arg(0)?)?,
        "move_pin" => deformable.move_pin(call.arg(0)?, vector()?)?,
        "transform" => deformable.transform(call.arg(0)?)?,
        "apply_force" => deformable.apply_force(call.arg(0)?, vector()?)?,
        "apply_impulse" => deformable.apply_impulse(call.arg(0)?, vector()?)?,
        "pressure" => deformable.set_pressure(call.arg(0)?)?,
        "set_fluid" => deformable.set_fluid(call.arg(0)?)?,
        "set_damping" => deformable.set_damping(call.arg(0)?, call.arg(1)?)?,
        "set_material" => deformable.set_material(call.arg(0)?)?,
        "set_self_collision" => deformable.set_self_collision(call.arg(0)?),
        "set_substeps" => deformable.set_substeps(call.arg(0)?)?,
        "filter" => deformable.set_filter(call.arg(0)?),
        "enabled" => deformable.set_enabled(call.arg(0)?),
        "user_data" => deformable.set_user_data(call.arg(0)?),
        "wake" => deformable.wake(),
        "remove" => world.remove_deformable(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}

pub fn read_distance<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let distance = world.compliant_distance(CompliantDistanceHandle::from_bits(id))?;
    match call.name {
        "exists" => call.give(true),
        "ends" => call.give(distance.ends()),
        "extension" => call.give(distance.extension()),
        "tension" => call.give(distance.tension()),
        _ => call.unknown(),
    }
}

pub fn edit_distance<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = CompliantDistanceHandle::from_bits(id);
    match call.name {
        "set_length" => call.give(world.compliant_distance_mut(handle)?.set_length(call.arg(0)?)?),
        "set_compliance" => call.give(world.compliant_distance_mut(handle)?.set_compliance(call.arg(0)?)?),
        "remove" => call.give(world.remove_compliant_distance(handle)?),
        _ => call.unknown(),
    }
}
