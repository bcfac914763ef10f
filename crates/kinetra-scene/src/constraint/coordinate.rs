//! The coordinates of one frame relative to another, and what a constraint does to each.

use kinetra_math::Quat;

/// A measure of where a constraint's frame *b* is relative to its frame *a*.
///
/// The orientation of *b* in *a* is a twist about z followed by a swing about an axis in the xy plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstraintAxis {
    /// The x of *b*'s origin in *a* (m).
    X,
    /// Its y (m).
    Y,
    /// Its z (m).
    Z,
    /// The part of the swing that is about x (rad).
    SwingX,
    /// The part that is about y (rad).
    SwingY,
    /// The twist (rad). It counts whole turns.
    Twist,
    /// The distance between the origins (m).
    Distance,
    /// The angle between the z axes (rad).
    Cone,
    /// Body *b*'s turn about its frame's z, less the gear ratio times body *a*'s about its own (rad).
    Gear,
}

/// Pushes one axis of a constraint toward a target. Units are N and m, or N·m and rad.
///
/// ~~~text
/// force = stiffness · (target_position − position) + damping · (target_velocity − velocity)
/// ~~~
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// Where the stiffness pulls to.
    pub target_position: f64,
    /// The velocity that the damping pulls to.
    pub target_velocity: f64,
    /// Force per unit of distance from the target.
    pub stiffness: f64,
    /// Force per unit of velocity short of the target.
    pub damping: f64,
    /// The largest force, either way.
    pub force_limit: Option<f64>,
}

impl Motor {
    /// A damped spring toward a position.
    pub fn position(target: f64, stiffness: f64, damping: f64) -> Self {
        Self { target_position: target, target_velocity: 0.0, stiffness, damping, force_limit: None }
    }

    /// A drive toward a velocity.
    pub fn velocity(target: f64, damping: f64) -> Self {
        Self::position(0.0, 0.0, damping).with_target_velocity(target)
    }

    /// Sets the [`target_velocity`](Self::target_velocity).
    #[must_use]
    pub fn with_target_velocity(self, target_velocity: f64) -> Self {
        Self { target_velocity, ..self }
    }

    /// Sets the [`force_limit`](Self::force_limit).
    #[must_use]
    pub fn with_force_limit(self, force: f64) -> Self {
        Self { force_limit: Some(force), ..self }
    }
}

/// The positions that a coordinate may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// Any.
    Free,
    /// Only this.
    Locked(f64),
    /// From the first to the second. The distance and the cone angle need no stop at a lower end of zero.
    Limited([f64; 2]),
}

/// What a constraint does to one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinate {
    /// Where it may be.
    pub bound: Bound,
    /// What drives it.
    pub motor: Option<Motor>,
}

impl Coordinate {
    pub(super) fn drive(&mut self, motor: Motor) {
        self.motor = Some(motor);
        if let Bound::Locked(_) = self.bound {
            self.bound = Bound::Free;
        }
    }
}

/// Every kind of constraint, in one form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConstraintCoordinates {
    /// Indexed by `ConstraintAxis as usize`, and then from [`Self::ROTATION_VECTOR`].
    pub all: [Coordinate; Self::COUNT],
    /// Of [`ConstraintAxis::Gear`].
    pub gear_ratio: f64,
    /// The orientation of *b* in *a* at which the rotation vector is zero.
    pub target_orientation: Quat<f64>,
}

impl ConstraintCoordinates {
    /// How many there are.
    pub const COUNT: usize = 12;
    /// The first of the three components of the rotation vector from the target orientation to frame *b*.
    pub const ROTATION_VECTOR: usize = 9;

    pub(super) const FREE: Self = Self {
        all: [Coordinate { bound: Bound::Free, motor: None }; Self::COUNT],
        gear_ratio: 1.0,
        target_orientation: Quat::IDENTITY,
    };

    pub(super) fn rotation_vector(&mut self) -> &mut [Coordinate] {
        &mut self.all[Self::ROTATION_VECTOR..]
    }

    /// A coordinate, to change. If it is an angle and the whole orientation is locked, that lock first becomes one on
    /// each of the swings and the twist, so that the change can take effect. For the cone, the swings are then freed.
    pub(super) fn edit(&mut self, axis: ConstraintAxis) -> &mut Coordinate {
        use ConstraintAxis::{Cone, SwingX, SwingY, Twist};
        if matches!(axis, SwingX | SwingY | Twist | Cone) && self.rotation_vector()[0].bound != Bound::Free {
            self.rotation_vector().iter_mut().for_each(|coordinate| coordinate.bound = Bound::Free);
            self.all[SwingX as usize..=Twist as usize].iter_mut().for_each(|it| it.bound = Bound::Locked(0.0));
        }
        if axis == Cone {
            let swings = self.all[SwingX as usize..=SwingY as usize].iter_mut();
            swings.filter(|swing| swing.bound == Bound::Locked(0.0)).for_each(|swing| swing.bound = Bound::Free);
        }
        &mut self.all[axis as usize]
    }
}
