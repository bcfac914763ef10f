//! What concerns a world as a whole: its settings, its contents and its copies.

use std::any::Any;
use std::path::PathBuf;

use kinetra::math::Vec3;
use kinetra::{BodyHandle, Profile, Settings, Snapshot, World};
use pyo3::IntoPyObjectExt;
use pyo3::types::PyBytes;

use super::{Held, NativeSnapshot, NativeWorld, Precision};
use crate::call::{Call, Reply};
use crate::error::{Error, in_use, invalid};
use crate::scene::NativeScene;

pub fn of_another_number_type() -> Error {
    invalid("the snapshot is of a world of another number type")
}

pub fn read<'py, S: Precision>(held: &Held<S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (world, py) = (&held.world, call.py());
    match call.name {
        "time" => call.give(world.time()),
        "timestep" => call.give(world.settings().expected_timestep),
        "events" => call.give(&held.events),
        "number" => call.give(S::NAME),
        "settings" => call.give(world.settings()),
        "warnings" => call.give(world.settings().warnings()),
        "moved_bodies" => call.give(world.moved_bodies()),
        "bodies" => call.give_all(world.bodies().map(|it| it.handle())),
        "added_bodies_named" => {
            let name = call.item_name()?;
            let named = world.bodies().filter(|it| it.spawn().is_none() && it.name() == name && !name.is_empty());
            call.give_all(named.map(|it| it.handle()))
        }
        "positions" => call.give_all(world.bodies().map(|it| it.position())),
        "rotations" => call.give_all(world.bodies().map(|it| it.pose().rotation)),
        "linear_velocities" => call.give_all(world.bodies().map(|it| it.linear_velocity())),
        "angular_velocities" => call.give_all(world.bodies().map(|it| it.angular_velocity())),
        "colliders" => call.give_all(world.colliders().map(|it| it.handle())),
        "constraints" => call.give_all(world.constraints().map(|it| it.handle())),
        "spawns" => call.give_all(world.spawns().map(|it| it.handle())),
        "characters" => call.give_all(world.characters().map(|it| it.handle())),
        "vehicles" => call.give_all(world.vehicles().map(|it| it.handle())),
        "deformables" => call.give_all(world.deformables().map(|it| it.handle())),
        "contacts" => call.give_all(world.contacts()),
        "profiling" => call.give(world.profile().is_some()),
        "profile" => {
            let named = |profile: &Profile| {
                let seconds: Vec<_> = profile.stages().map(|(name, time)| (name, time.as_secs_f64())).collect();
                (seconds, profile.counts().collect::<Vec<_>>())
            };
            Ok(world.profile().map(named).into_bound_py_any(py)?)
        }
        "state_hash" => call.give(world.state_hash()),
        "diff" => {
            let other = call.object(0)?;
            let other = other.cast::<NativeSnapshot>()?.try_borrow().map_err(|_| in_use("snapshot"))?;
            let other = (&*other.0 as &dyn Any).downcast_ref::<Snapshot<S>>();
            let difference = other.map_or(Some("their number types differ".into()), |other| {
                world.diff(other.world()).map(|difference| difference.to_string())
            });
            call.give(difference)
        }
        "copy" => Ok(NativeWorld::holding(world.clone()).into_bound_py_any(py)?),
        "snapshot" => Ok(NativeSnapshot(Box::new(world.snapshot())).into_bound_py_any(py)?),
        "save" => {
            let snapshot = call.object(0)?;
            let mut snapshot = snapshot.cast::<NativeSnapshot>()?.try_borrow_mut().map_err(|_| in_use("snapshot"))?;
            world.save((&mut *snapshot.0 as &mut dyn Any).downcast_mut().ok_or_else(of_another_number_type)?);
            call.give(())
        }
        "take_frame" => crate::recording::take_frame(world, call),
        "to_bytes" => {
            let write = if call.arg(0)? { World::to_compact_bytes } else { World::to_bytes };
            Ok(PyBytes::new(py, &py.detach(|| write(world))).into_any())
        }
        "write_file" => {
            let path: PathBuf = call.arg(0)?;
            call.give(py.detach(|| world.write_file(path))?)
        }
        _ => call.unknown(),
    }
}

pub fn edit<'py, S: Precision>(held: &mut Held<S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let world = &mut held.world;
    let optional_body = |index| call.arg::<Option<BodyHandle>>(index);
    match call.name {
        "time" => call.give(world.set_time(call.arg(0)?)?),
        "settings" => call.give(world.set_settings(call.arg::<Settings>(0)?)?),
        "profiling" => {
            world.set_profiling(call.arg(0)?);
            call.give(())
        }
        "shift_origin" => call.give(world.shift_origin(call.arg::<Vec3<S>>(0)?)?),
        "spawn" => {
            let scene = NativeScene::within(&call.object(0)?)?;
            let scene = &scene.0;
            call.give(call.py().detach(|| world.spawn(scene))?)
        }
        "add_body" => call.give(world.add_body(&call.arg(0)?)?),
        "add_constraint" => call.give(world.add_constraint(optional_body(0)?, optional_body(1)?, &call.arg(2)?)?),
        "add_deformable" => {
            let deformable = call.arg(0)?;
            call.give((world.add_deformable(&deformable)?, deformable.validate()?))
        }
        "add_compliant_distance" => {
            call.give(world.add_compliant_distance(optional_body(0)?, optional_body(1)?, &call.arg(2)?)?)
        }
        "add_character" => call.give(world.add_character(&call.arg(0)?)?),
        "add_vehicle" => call.give(world.add_vehicle(call.arg(0)?, &call.arg(1)?)?),
        "set_excluded" => call.give(world.set_excluded(call.arg(0)?, call.arg(1)?, call.arg(2)?)?),
        "restore" => {
            let snapshot = call.object(0)?;
            let snapshot = snapshot.cast::<NativeSnapshot>()?.try_borrow().map_err(|_| in_use("snapshot"))?;
            world.restore((&*snapshot.0 as &dyn Any).downcast_ref().ok_or_else(of_another_number_type)?);
            world.events().clone_into(&mut held.events);
            call.give(())
        }
        _ => call.unknown(),
    }
}
