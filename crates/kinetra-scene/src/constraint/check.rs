//! Checks on a constraint's values.

use kinetra_math::Pose;

use super::{Bound, Constraint, ConstraintAxis, ConstraintCoordinates, Coordinate};
use crate::error::Item;
use crate::shared::Shared;
use crate::{ItemKind, SceneError};

type Checked = Result<([Pose<f64>; 2], Shared<ConstraintCoordinates>), SceneError>;

/// Checks a constraint. Returns its frames and its coordinates, with unit quaternions.
pub fn check_constraint(it: &Constraint) -> Checked {
    constraint(Item::new(ItemKind::Constraint, &it.name), it)
}

pub fn constraint(item: Item, it: &Constraint) -> Checked {
    item.require(!it.lacks_main_axis, "it has no main axis; name one with `with_axis_range` or `with_axis_motor`")?;
    let has_axes = it.frames.iter().all(|frame| frame.rotation.to_array() != [0.0; 4]);
    item.require(has_axes, "a frame's axis or quaternion is zero; give a direction")?;
    let frames = [item.pose(it.frames[0])?, item.pose(it.frames[1])?];
    it.break_force.map_or(Ok(()), |force| item.not_negative("breaking force", force))?;
    it.break_torque.map_or(Ok(()), |torque| item.not_negative("breaking torque", torque))?;
    item.softness(&it.softness)?;
    item.not_negative("torque scale", it.torque_scale)?;
    let mut coordinates = it.coordinates.clone();
    item.finite("gear ratio", &[coordinates.gear_ratio])?;
    let unit = item.pose(Pose::from_rotation(coordinates.target_orientation))?.rotation;
    if unit != coordinates.target_orientation {
        coordinates.target_orientation = unit;
    }
    coordinates.all.iter().try_for_each(|it| coordinate(item, it))?;
    for (axis, what) in [(ConstraintAxis::Distance, "length"), (ConstraintAxis::Cone, "cone angle")] {
        let Coordinate { bound, motor } = coordinates.all[axis as usize];
        if let Bound::Locked(least) | Bound::Limited([least, _]) = bound {
            item.not_negative(what, least)?;
        }
        motor.map_or(Ok(()), |motor| item.not_negative(what, motor.target_position))?;
    }
    Ok((frames, coordinates))
}

fn coordinate(item: Item, coordinate: &Coordinate) -> Result<(), SceneError> {
    match coordinate.bound {
        Bound::Free => {}
        Bound::Locked(position) => item.finite("locked position", &[position])?,
        Bound::Limited(range) => item.range("range", Some(range))?,
    }
    let Some(motor) = coordinate.motor else { return Ok(()) };
    item.finite("motor's target", &[motor.target_position, motor.target_velocity])?;
    item.not_negative("motor's stiffness", motor.stiffness)?;
    item.not_negative("motor's damping", motor.damping)?;
    motor.force_limit.map_or(Ok(()), |force| item.not_negative("motor's force limit", force))
}
