//! Changing a constraint.

use kinetra_math::{Pose, Quat};
use kinetra_scene::internal::{Bound, ConstraintCoordinates};
use kinetra_scene::{ConstraintAxis, Motor};

use super::{ConstraintData, ConstraintRef, MotorData, bound_or_max};
use crate::error::{Checked, applicable, not_negative, require, valid_pose};
use crate::state::State;
use crate::{ConstraintHandle, Number, World, WorldError};

const ROTATION_VECTOR: usize = ConstraintCoordinates::ROTATION_VECTOR;

/// A constraint of a world, to change. A change wakes its bodies.
pub struct ConstraintMut<'a, S> {
    state: &'a mut State<S>,
    index: u32,
}

impl<S: Number> World<S> {
    /// A constraint, to change.
    pub fn constraint_mut(&mut self, constraint: ConstraintHandle) -> Result<ConstraintMut<'_, S>, WorldError> {
        Ok(ConstraintMut { index: constraint.find(&self.state.constraints.all)?, state: &mut self.state })
    }
}

impl<S: Number> std::fmt::Debug for ConstraintMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<S: Number> ConstraintMut<'_, S> {
    /// The constraint, to read.
    pub fn get(&self) -> ConstraintRef<'_, S> {
        ConstraintRef { state: self.state, index: self.index }
    }

    fn data(&mut self) -> &mut ConstraintData<S> {
        &mut self.state.constraints.all[self.index]
    }

    fn change(&mut self, change: impl FnOnce(&mut ConstraintData<S>)) -> Checked {
        let data = self.data();
        let was_pinned = data.signature.is_pinned();
        change(data);
        data.summarise();
        if data.signature.is_pinned() != was_pinned {
            // Those three forces were along other axes.
            data.coordinates[..3].iter_mut().for_each(|coordinate| coordinate.forces = Default::default());
        }
        self.state.wake_joined(self.index);
        Ok(())
    }

    fn set_motors(&mut self, coordinates: std::ops::Range<usize>, motor: Option<Motor>) -> Checked {
        let motor = motor.as_ref().map(MotorData::new).transpose()?;
        let held = &self.data().coordinates[coordinates.clone()];
        let unlocked = motor.is_none() || held.iter().all(|it| it.range[0] != it.range[1]);
        applicable(unlocked, "the axis is locked", "give it a range, or free it, before a motor")?;
        // A game sets the same motor every frame, and that should not keep anything awake.
        if self.data().motors[coordinates.clone()].iter().all(|&held| held == motor) {
            return Ok(());
        }
        self.change(|data| {
            data.motors[coordinates.clone()].fill(motor);
            for coordinate in &mut data.coordinates[coordinates] {
                if motor.is_none() {
                    coordinate.forces.motor = S::ZERO;
                }
            }
        })
    }

    /// Gives an axis a motor, or none.
    pub fn set_motor(&mut self, axis: ConstraintAxis, motor: impl Into<Option<Motor>>) -> Result<(), WorldError> {
        self.set_motors(axis as usize..axis as usize + 1, motor.into())
    }

    /// Drives frame *b* toward the target orientation, or stops doing so. The motor acts about each of three axes.
    pub fn set_orientation_motor(&mut self, motor: impl Into<Option<Motor>>) -> Result<(), WorldError> {
        self.set_motors(ROTATION_VECTOR..ROTATION_VECTOR + 3, motor.into())
    }

    /// Sets the orientation of frame *b* in frame *a* that the orientation motor seeks, or that is locked.
    pub fn set_target_orientation(&mut self, target: impl Into<Quat<S>>) -> Result<(), WorldError> {
        let target = valid_pose("the target orientation", Pose::from_rotation(target.into()))?.rotation;
        if target == self.data().target_orientation {
            Ok(())
        } else {
            self.change(|data| data.target_orientation = target)
        }
    }

    /// Limits an axis (m or rad), or frees it. Equal ends lock it.
    pub fn set_range(&mut self, axis: ConstraintAxis, range: impl Into<Option<[f64; 2]>>) -> Result<(), WorldError> {
        use ConstraintAxis::{Cone, Distance, SwingX, SwingY, Twist};
        let range = range.into();
        let least = if matches!(axis, Cone | Distance) { 0.0 } else { f64::MIN };
        let valid = range.is_none_or(|[low, high]| least <= low && low <= high && high.is_finite());
        require(valid, "the range", "finite, with its lower end first, and not negative for a distance or a cone")?;
        let turning = matches!(axis, SwingX | SwingY | Twist | Cone);
        let held = self.data().coordinates[ROTATION_VECTOR].range;
        applicable(!turning || held[0] != held[1], "the whole orientation is locked", "use a six-axis constraint")?;
        self.change(|data| {
            data.coordinates[axis as usize].set_bound(axis as usize, range.map_or(Bound::Free, Bound::Limited))
        })
    }

    /// Moves frames *a* and *b*, each within its body.
    pub fn set_frames(&mut self, on_a: Pose<S>, on_b: Pose<S>) -> Result<(), WorldError> {
        let frames = [valid_pose("the first frame", on_a)?, valid_pose("the second frame", on_b)?];
        self.change(|data| data.frames = frames)
    }

    /// Sets the force (N) and the torque (N·m) above which it breaks. `None` is never.
    pub fn set_breaking(&mut self, force: Option<f64>, torque: Option<f64>) -> Result<(), WorldError> {
        [force, torque].into_iter().flatten().try_for_each(|it| not_negative("a breaking threshold", it).map(drop))?;
        self.change(|data| (data.break_force, data.break_torque) = (bound_or_max(force), bound_or_max(torque)))
    }

    /// Sets whether it acts. Enabling a broken one mends it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.state.set_constraint_active(self.index, enabled);
    }

    /// Sets the user's own 64 bits.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.data().user_data = user_data;
    }
}
