//! Characters and vehicles in a world.

use kinetra::math::Vec3;
use kinetra::{CharacterHandle, VehicleHandle, World};

use super::Precision;
use crate::call::{Call, Reply};

pub fn read_character<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let character = world.character(CharacterHandle::from_bits(id))?;
    match call.name {
        "exists" => call.give(true),
        "body" => call.give(character.body()),
        "collider" => call.give(character.collider()),
        "position" => call.give(character.position()),
        "velocity" => call.give(character.velocity()),
        "up" => call.give(character.up()),
        "ground" => call.give(character.ground()),
        "hits" => call.give(character.hits()),
        "crouching" => call.give(character.is_crouching()),
        "height" => call.give(character.height()),
        _ => call.unknown(),
    }
}

pub fn edit_character<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = CharacterHandle::from_bits(id);
    let mut character = world.character_mut(handle)?;
    let vector = || call.arg::<Vec3<S>>(0);
    match call.name {
        "walk" => character.walk(vector()?)?,
        "jump" => return call.give(character.jump(call.arg(0)?)?),
        "set_vertical_speed" => character.set_vertical_speed(call.arg(0)?)?,
        "set_gravity" => character.set_gravity(call.arg(0)?)?,
        "crouching" => character.set_crouching(call.arg(0)?),
        "position" => character.set_position(vector()?)?,
        "up" => character.set_up(vector()?)?,
        "remove" => world.remove_character(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}

pub fn read_vehicle<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let vehicle = world.vehicle(VehicleHandle::from_bits(id))?;
    match call.name {
        "exists" => call.give(true),
        "chassis" => call.give(vehicle.chassis()),
        "speed" => call.give(vehicle.speed()),
        "engine_speed" => call.give(vehicle.engine_speed()),
        "engine_torque" => call.give(vehicle.engine_torque()),
        "gear" => call.give(vehicle.gear()),
        "wheels" => call.give_all(vehicle.wheels()),
        _ => call.unknown(),
    }
}

pub fn edit_vehicle<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = VehicleHandle::from_bits(id);
    let mut vehicle = world.vehicle_mut(handle)?;
    match call.name {
        "set_throttle" => vehicle.set_throttle(call.arg(0)?)?,
        "set_brake" => vehicle.set_brake(call.arg(0)?)?,
        "set_handbrake" => vehicle.set_handbrake(call.arg(0)?)?,
        "set_clutch" => vehicle.set_clutch(call.arg(0)?)?,
        "set_steering" => vehicle.set_steering(call.arg(0)?)?,
        "gear" => vehicle.set_gear(call.arg(0)?)?,
        "remove" => world.remove_vehicle(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}
