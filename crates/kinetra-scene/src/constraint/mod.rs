//! Joints between any two bodies, closed loops included.

mod check;
mod coordinate;
mod in_scene;

use std::sync::OnceLock;

use kinetra_collision::Softness;
use kinetra_math::{Pose, Quat, Vec3};
use kinetra_record::record;

pub use check::check_constraint;
pub(crate) use check::constraint as check;
pub use coordinate::{Bound, ConstraintAxis, ConstraintCoordinates, Coordinate, Motor};
pub(crate) use in_scene::StoredConstraint;

use crate::shared::Shared;
use ConstraintAxis::{Cone, Distance, Gear, SwingX, SwingY, Twist, X, Y, Z};

/// A joint between a frame on one body, *a*, and a frame on another, *b*. Either body may be the world.
///
/// A [`Joint`](crate::Joint) gives a tree a coordinate, and is exact. A constraint takes freedoms away, is held by the
/// solver, and may close a loop or break.
///
/// ```
/// use kinetra_scene::{Body, Collider, Constraint, Motor, Scene};
///
/// let mut scene = Scene::new();
/// let door = scene.add_body(Body::dynamic().at([0.5, 0.0, 1.0]).with_collider(Collider::cuboid([0.5, 0.02, 1.0])?));
/// let hinge = Constraint::hinge()
///     .with_anchors([0.0, 0.0, 1.0], [-0.5, 0.0, 0.0])
///     .with_range(0.0, 2.0)
///     .with_motor(Motor::position(0.0, 20.0, 8.0))
///     .with_break_force(5000.0);
/// scene.add_constraint(None, door, hinge)?;
/// scene.validate()?;
/// # Ok::<(), kinetra_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    /// Unique among the scene's constraints, or empty.
    pub name: String,
    /// Frame *a* in its body's frame, and frame *b* in its body's. By default they are the bodies' own.
    pub frames: [Pose<f64>; 2],
    /// It breaks when it has to apply more force than this (N).
    pub break_force: Option<f64>,
    /// It breaks when it has to apply more torque than this (N·m).
    pub break_torque: Option<f64>,
    /// Whether its two bodies collide with each other. The default is false.
    pub collide_connected: bool,
    /// Whether it acts. The default is true.
    pub enabled: bool,
    /// How its locks and limits yield under Newton and PGS.
    pub softness: Softness,
    /// Under Newton and PGS, how much a locked orientation counts against a locked position (m). The default is 1.
    pub torque_scale: f64,
    /// The user's own; kinetra only hands it back.
    pub user_data: u64,
    coordinates: Shared<ConstraintCoordinates>,
    main_axis: Option<ConstraintAxis>,
    /// A range or a motor was given for a main axis, and there is none. Validation reports it.
    lacks_main_axis: bool,
}

record!(Constraint {
    saved {
        name, frames, break_force, break_torque, collide_connected, enabled as "active", softness, torque_scale,
        user_data,
        coordinates, main_axis, lacks_main_axis,
    }
});

/// The frames' coordinates, as a solver sees them.
pub fn constraint_coordinates(constraint: &Constraint) -> &ConstraintCoordinates {
    &constraint.coordinates
}

/// Keeps a kind's coordinates once, as they take 900 bytes and a net has thousands of that kind.
macro_rules! once {
    ($constraint:expr) => {{
        static KEPT: OnceLock<ConstraintCoordinates> = OnceLock::new();
        let made: Constraint = $constraint;
        Constraint {
            coordinates: Shared::Lasting(KEPT.get_or_init(|| ConstraintCoordinates::clone(&made.coordinates))),
            ..made
        }
    }};
}

impl Constraint {
    fn locking(axes: &[ConstraintAxis], main_axis: Option<ConstraintAxis>) -> Self {
        let mut coordinates = ConstraintCoordinates::FREE;
        axes.iter().for_each(|&axis| coordinates.all[axis as usize].bound = Bound::Locked(0.0));
        Self {
            name: String::new(),
            frames: [Pose::IDENTITY; 2],
            break_force: None,
            break_torque: None,
            collide_connected: false,
            enabled: true,
            softness: Softness::default(),
            torque_scale: 1.0,
            user_data: 0,
            coordinates: Shared::new(coordinates),
            main_axis,
            lacks_main_axis: false,
        }
    }

    /// The frames coincide.
    pub fn fixed() -> Self {
        once!(Constraint::locking(&[X, Y, Z], None).with_locked_orientation())
    }

    /// The frames' origins coincide. See [`with_cone`](Self::with_cone) and [`with_twist`](Self::with_twist).
    pub fn ball() -> Self {
        once!(Constraint::locking(&[X, Y, Z], None))
    }

    /// Frame *b* turns about *a*'s z. Its main axis is [`ConstraintAxis::Twist`].
    pub fn hinge() -> Self {
        once!(Constraint::locking(&[X, Y, Z, SwingX, SwingY], Some(Twist)))
    }

    /// Frame *b* moves along *a*'s z. Its main axis is [`ConstraintAxis::Z`].
    pub fn slider() -> Self {
        once!(Constraint::locking(&[X, Y], Some(Z)).with_locked_orientation())
    }

    /// The origins stay `length` apart (m), as on a rod. Its main axis is [`ConstraintAxis::Distance`].
    pub fn distance(length: f64) -> Self {
        Self::locking(&[], Some(Distance)).with_locked_axis(Distance, length)
    }

    /// The origins stay at most `length` apart (m). Its main axis is [`ConstraintAxis::Distance`].
    pub fn rope(length: f64) -> Self {
        Self::locking(&[], Some(Distance)).with_range(0.0, length)
    }

    /// A damped spring between the origins (m, N/m, N·s/m). Its main axis is [`ConstraintAxis::Distance`].
    pub fn spring(rest_length: f64, stiffness: f64, damping: f64) -> Self {
        Self::locking(&[], Some(Distance)).with_motor(Motor::position(rest_length, stiffness, damping))
    }

    /// Body *b* turns about its frame's z `ratio` times as far as body *a* turns about its own; meshed wheels have a
    /// negative ratio. Something else has to hold the axles. Its main axis is [`ConstraintAxis::Gear`].
    pub fn gear(ratio: f64) -> Self {
        let mut gear = Self::locking(&[Gear], Some(Gear));
        gear.coordinates.gear_ratio = ratio;
        gear
    }

    /// Leaves x, y, z, both swings and the twist free, for each to be locked, limited or driven.
    pub fn six_axis() -> Self {
        Self::locking(&[], None)
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`frames`](Self::frames).
    #[must_use]
    pub fn with_frames(self, on_a: Pose<f64>, on_b: Pose<f64>) -> Self {
        Self { frames: [on_a, on_b], ..self }
    }

    /// Sets the frames' origins, each in its body's frame (m).
    #[must_use]
    pub fn with_anchors(mut self, on_a: impl Into<Vec3<f64>>, on_b: impl Into<Vec3<f64>>) -> Self {
        (self.frames[0].translation, self.frames[1].translation) = (on_a.into(), on_b.into());
        self
    }

    /// Turns each frame the shortest way that puts its z along a direction of its body's frame.
    #[must_use]
    pub fn with_axes(mut self, on_a: impl Into<Vec3<f64>>, on_b: impl Into<Vec3<f64>>) -> Self {
        // Validation reports the zero quaternion that a zero direction gets.
        let toward = |z: Vec3<f64>| z.normalized().map_or(Quat::from([0.0; 4]), |z| Quat::between(Vec3::Z, z));
        (self.frames[0].rotation, self.frames[1].rotation) = (toward(on_a.into()), toward(on_b.into()));
        self
    }

    /// Limits the main axis (rad or m). A hinge's range may span many turns.
    #[must_use]
    pub fn with_range(self, lowest: f64, highest: f64) -> Self {
        match self.main_axis {
            Some(axis) => self.with_axis_range(axis, lowest, highest),
            None => Self { lacks_main_axis: true, ..self },
        }
    }

    /// Drives the main axis, which is then no longer locked.
    #[must_use]
    pub fn with_motor(self, motor: Motor) -> Self {
        match self.main_axis {
            Some(axis) => self.with_axis_motor(axis, motor),
            None => Self { lacks_main_axis: true, ..self },
        }
    }

    /// Limits the angle between the frames' z axes (rad).
    #[must_use]
    pub fn with_cone(self, angle: f64) -> Self {
        self.with_axis_range(Cone, 0.0, angle)
    }

    /// Limits the twist about z (rad).
    #[must_use]
    pub fn with_twist(self, lowest: f64, highest: f64) -> Self {
        self.with_axis_range(Twist, lowest, highest)
    }

    /// Frees an axis of its lock or its limits. A motor on it stays.
    #[must_use]
    pub fn with_free_axis(mut self, axis: ConstraintAxis) -> Self {
        self.coordinates.edit(axis).bound = Bound::Free;
        self
    }

    /// Holds an axis at a position.
    #[must_use]
    pub fn with_locked_axis(mut self, axis: ConstraintAxis, position: f64) -> Self {
        self.coordinates.edit(axis).bound = Bound::Locked(position);
        self
    }

    /// Limits an axis. Equal ends lock it.
    #[must_use]
    pub fn with_axis_range(mut self, axis: ConstraintAxis, lowest: f64, highest: f64) -> Self {
        let bound = if lowest == highest { Bound::Locked(lowest) } else { Bound::Limited([lowest, highest]) };
        self.coordinates.edit(axis).bound = bound;
        self
    }

    /// Drives an axis, which is then no longer locked.
    #[must_use]
    pub fn with_axis_motor(mut self, axis: ConstraintAxis, motor: Motor) -> Self {
        self.coordinates.edit(axis).drive(motor);
        self
    }

    /// Drives frame *b* toward an orientation in frame *a*, as a ragdoll follows a pose.
    ///
    /// The motor acts about each of three axes, so its force limit holds for each, and its targets should be zero.
    #[must_use]
    pub fn with_orientation_motor(mut self, target: impl Into<Quat<f64>>, motor: Motor) -> Self {
        self.coordinates.target_orientation = target.into();
        self.coordinates.rotation_vector().iter_mut().for_each(|coordinate| coordinate.drive(motor));
        self
    }

    /// Sets the [`break_force`](Self::break_force).
    #[must_use]
    pub fn with_break_force(self, force: f64) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Sets the [`break_torque`](Self::break_torque).
    #[must_use]
    pub fn with_break_torque(self, torque: f64) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Sets [`collide_connected`](Self::collide_connected).
    #[must_use]
    pub fn with_collide_connected(self, collide_connected: bool) -> Self {
        Self { collide_connected, ..self }
    }

    /// Sets [`enabled`](Self::enabled).
    #[must_use]
    pub fn with_enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Sets the [`softness`](Self::softness).
    #[must_use]
    pub fn with_softness(self, softness: Softness) -> Self {
        Self { softness, ..self }
    }

    /// Sets the [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The axis that [`with_range`](Self::with_range) and [`with_motor`](Self::with_motor) act on. A fixed, a ball and a
    /// six-axis constraint have none.
    pub fn main_axis(&self) -> Option<ConstraintAxis> {
        self.main_axis
    }

    fn with_locked_orientation(mut self) -> Self {
        self.coordinates.rotation_vector().iter_mut().for_each(|coordinate| coordinate.bound = Bound::Locked(0.0));
        self
    }
}
