//! Scenes in a world.

use kinetra::math::Vec3;
use kinetra::{Quantity, SpawnHandle, SpawnRef, World, WorldError};
use pyo3::IntoPyObjectExt;

use super::Precision;
use crate::arrays::{Floats, array};
use crate::call::{Call, Reply};
use crate::convert::FromPython;
use crate::scene::NativeScene;

fn matrix<'py, S: Precision>(
    call: &Call<'_, 'py>,
    shape: &[usize],
    write: impl FnOnce(&mut [S]) -> Result<(), WorldError>,
) -> Reply<'py> {
    let mut values = vec![S::ZERO; shape.iter().product()];
    write(&mut values)?;
    array(call.py(), values.into_iter().map(S::to_f64).collect(), shape)
}

/// An item that has several numbers, such as a pose, gets an axis for them.
fn row_shape<S: Precision>(robot: SpawnRef<'_, S>, quantity: Quantity) -> Vec<usize> {
    match (robot.width(quantity), quantity.item_width()) {
        (width, item) if item == 1 || quantity == Quantity::Gravity => vec![width],
        (width, item) => vec![width / item, item],
    }
}

/// The arguments are the frame's name, and whether it is a site.
fn read_frame<'py, S: Precision>(robot: SpawnRef<'_, S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let frame = if call.arg(1)? { robot.site(&call.item_name()?)? } else { robot.link(&call.item_name()?)? };
    match call.name {
        "frame_body" => call.give(frame.body()),
        "frame_pose" => call.give(frame.pose()),
        "frame_position" => call.give(frame.pose().translation),
        "frame_rotation" => call.give(frame.pose().rotation),
        "frame_linear_velocity" => call.give(frame.velocity().linear),
        "frame_angular_velocity" => call.give(frame.velocity().angular),
        "frame_jacobian" => matrix(call, &[6, robot.dof_count()], |values| frame.jacobian(values)),
        _ => call.unknown(),
    }
}

pub fn read<'py, S: Precision>(world: &World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let robot = world.spawned(SpawnHandle::from_bits(id))?;
    let name = || call.item_name();
    match call.name {
        "qpos" => call.give(robot.qpos()),
        "qvel" => call.give(robot.qvel()),
        "ctrl" => call.give(robot.ctrl()),
        "act" => call.give(robot.act()),
        "sensordata" => call.give(robot.sensordata()),
        "sensor" => call.give(robot.sensor(&name()?)?),
        "sensor_slices" => call.give_all(robot.sensors()),
        "exists" => call.give(true),
        "qpos_count" => call.give(robot.qpos_count()),
        "dof_count" => call.give(robot.dof_count()),
        "qpos_slice" => call.give(robot.qpos_range(&name()?)?),
        "dof_slice" => call.give(robot.dof_range(&name()?)?),
        "actuator_index" => call.give(robot.actuator_index(&name()?)?),
        "joint_position" => call.give(robot.joint_position(&name()?)?),
        "joint_velocity" => call.give(robot.joint_velocity(&name()?)?),
        "joint_actuator_force" => call.give(robot.joint_actuator_force(&name()?)?),
        "joint_reaction" => call.give(robot.joint_reaction(&name()?)?),
        "actuator_force" => call.give(robot.actuator_force(&name()?)?),
        "tendon_length" => call.give(robot.tendon_length(&name()?)?),
        "tendon_velocity" => call.give(robot.tendon_velocity(&name()?)?),
        "tendon_limit_force" => call.give(robot.tendon_limit_force(&name()?)?),
        "bodies" => call.give_all(robot.bodies().map(|(_, body)| body)),
        "body" => call.give(robot.body(&name()?)?),
        "collider" => call.give(robot.collider(&name()?)?),
        "constraint" => call.give(robot.constraint(&name()?)?),
        "deformable" => call.give(robot.deformable(&name()?)?),
        "deformables" => call.give(robot.deformables()),
        "compliant_distances" => call.give(robot.compliant_distances()),
        "read" => {
            let quantity = Quantity::from_python(&call.object(0)?)?;
            matrix(call, &row_shape(robot, quantity), |row| robot.read(quantity, row))
        }
        "keyframe" => call.give(robot.scene().keyframe(&name()?)?),
        "initial_state" => call.give(robot.scene().initial_state()?),
        "scene" => Ok(NativeScene(robot.scene().clone()).into_bound_py_any(call.py())?),
        _ => read_frame(robot, call),
    }
}

pub fn edit<'py, S: Precision>(world: &mut World<S>, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
    let handle = SpawnHandle::from_bits(id);
    let mut robot = world.spawned_mut(handle)?;
    let (dofs, values) = (robot.get().dof_count(), || call.arg::<Vec<S>>(0));
    match call.name {
        "ctrl" => robot.set_ctrl(&values()?)?,
        "qpos" => robot.set_qpos(&values()?)?,
        "qvel" => robot.set_qvel(&values()?)?,
        "act" => robot.set_act(&values()?)?,
        "apply_joint_forces" => robot.apply_joint_forces(&values()?)?,
        "set_control" => robot.set_control(&call.item_name()?, call.arg(1)?)?,
        "set_joint_damping" => robot.set_joint_damping(&call.item_name()?, call.arg(1)?)?,
        "write" => {
            let quantity = Quantity::from_python(&call.object(0)?)?;
            let shape: Vec<_> = row_shape(robot.get(), quantity).into_iter().map(Some).collect();
            let row = Floats::shaped(&call.object(1)?, &shape).map_err(|error| error.within(call.py(), quantity))?;
            robot.write(quantity, &row.values().iter().map(|&value| S::from_f64(value)).collect::<Vec<_>>())?;
        }
        "set_keyframe" => robot.set_keyframe(&call.arg(0)?)?,
        "set_wind" => robot.set_wind(call.arg::<Vec3<S>>(0)?)?,
        "mass_matrix" => return matrix(call, &[dofs, dofs], |values| robot.mass_matrix(values)),
        "bias_forces" => return matrix(call, &[dofs], |values| robot.bias_forces(values)),
        "remove" => world.despawn(handle)?,
        _ => return call.unknown(),
    }
    call.give(())
}
