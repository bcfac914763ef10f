//! Joints between bodies.

use std::mem::MaybeUninit;

use kinetra::math::Scalar;
use kinetra::{Constraint, ConstraintAxis, ConstraintRef, Motor, Number};

use crate::border::{Definition, Failure, Mirror, Outcome, choice};
use crate::handles::{KinetraBody, KinetraConstraint, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{KINETRA_UNSET, KinetraBool, KinetraPose, KinetraQuat, KinetraVec3, optional};

/// What a constraint does to its frame b, relative to its frame a.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraConstraintKind {
    /// The frames coincide.
    Fixed,
    /// Their origins coincide.
    Ball,
    /// It turns about z. The main axis is the twist.
    Hinge,
    /// It moves along z, which is the main axis.
    Slider,
    /// The origins stay `length` apart. The main axis is the distance.
    Distance,
    /// They stay at most `length` apart. The main axis is the distance.
    Rope,
    /// A spring of `length`, with the stiffness and damping of `motor`. The main axis is the distance.
    Spring,
    /// Body b turns about its frame's z `ratio` times as far as body a about its own. The main axis is the gear.
    Gear,
    /// All is free, until `kinetra_constraint_set_range` locks or limits an axis.
    SixAxis,
}

/// A measure of where frame b is in frame a. Its orientation is a twist about z, and then a swing.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraConstraintAxis {
    /// Of its origin (m).
    X,
    /// Of its origin (m).
    Y,
    /// Of its origin (m).
    Z,
    /// The part of the swing that is about x (rad).
    SwingX,
    /// The part that is about y (rad).
    SwingY,
    /// It counts whole turns (rad).
    Twist,
    /// Between the origins (m).
    Distance,
    /// The angle between the z axes (rad).
    Cone,
    /// Body b's turn, less the ratio times body a's (rad).
    Gear,
}

mirror_enum!(KinetraConstraintAxis, ConstraintAxis { X, Y, Z, SwingX, SwingY, Twist, Distance, Cone, Gear });

/// Applies `stiffness * (target_position - position) + damping * (target_velocity - velocity)` to an axis.
///
/// With neither stiffness nor damping, it is no motor.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraMotor {
    /// In m or rad.
    pub target_position: f64,
    /// In m/s or rad/s.
    pub target_velocity: f64,
    /// Force per unit of distance from the target.
    pub stiffness: f64,
    /// Force per unit of velocity short of the target.
    pub damping: f64,
    /// The largest force either way (N or N m), or unset.
    pub force_limit: f64,
}

mirror!(KinetraMotor, Motor { target_position, target_velocity, stiffness, damping, force_limit });

impl KinetraMotor {
    fn describe(self) -> Outcome<Option<Motor>> {
        let acts = self.stiffness != 0.0 || self.damping != 0.0;
        Ok(acts.then_some(self.applied(Motor::velocity(0.0, 0.0))?))
    }
}

/// A definition of a constraint.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraConstraintDef {
    /// Set by `kinetra_constraint_def_init`.
    pub size: u32,
    /// Default: fixed.
    pub kind: MaybeUninit<KinetraConstraintKind>,
    /// Bodies a and b. Zero is the world.
    pub bodies: [KinetraBody; 2],
    /// Frames a and b, each in its body's.
    pub frames: [KinetraPose; 2],
    /// Of a distance, a rope or a spring (m). Default 1.
    pub length: f64,
    /// Of a gear. Default 1.
    pub ratio: f64,
    /// The ends of the main axis. Default: both unset.
    pub range: [f64; 2],
    /// On the main axis. Default: none.
    pub motor: KinetraMotor,
    /// For a ball: the largest angle between the z axes (rad). Default: unset.
    pub cone: f64,
    /// For a ball: the ends of the twist (rad). Default: both unset.
    pub twist: [f64; 2],
    /// It breaks when it has to apply more (N). Default: unset.
    pub break_force: f64,
    /// The same (N m).
    pub break_torque: f64,
    /// The host's own.
    pub user_data: u64,
    /// Whether its bodies collide with each other. Default: false.
    pub collide_connected: KinetraBool,
    /// Default: true.
    pub enabled: KinetraBool,
}

mirror!(KinetraConstraintDef, Constraint { break_force, break_torque, user_data, collide_connected, enabled });

definition!(KinetraConstraintDef, it => {
    let constraint = Constraint::fixed();
    it.reflect(&constraint);
    (it.frames, it.length, it.ratio) = (constraint.frames.map(Into::into), 1.0, 1.0);
    (it.range, it.twist) = ([KINETRA_UNSET; 2], [KINETRA_UNSET; 2]);
    (it.cone, it.motor.force_limit) = (KINETRA_UNSET, KINETRA_UNSET);
});

fn range(ends: [f64; 2]) -> Outcome<Option<[f64; 2]>> {
    match ends.map(optional) {
        [Some(lowest), Some(highest)] => Ok(Some([lowest, highest])),
        [None, None] => Ok(None),
        _ => Err(Failure::invalid("one end of a range is unset; give both ends or neither")),
    }
}

impl KinetraConstraintDef {
    fn describe(&self) -> Outcome<Constraint> {
        use KinetraConstraintKind::*;
        let mut motor = self.motor;
        let kinds = [Fixed, Ball, Hinge, Slider, Distance, Rope, Spring, Gear, SixAxis];
        let mut constraint = self.applied(match choice(&self.kind, &kinds)? {
            Fixed => Constraint::fixed(),
            Ball => Constraint::ball(),
            Hinge => Constraint::hinge(),
            Slider => Constraint::slider(),
            Distance => Constraint::distance(self.length),
            Rope => Constraint::rope(self.length),
            Spring => {
                motor.target_position = self.length;
                Constraint::spring(self.length, motor.stiffness, motor.damping)
            }
            Gear => Constraint::gear(self.ratio),
            SixAxis => Constraint::six_axis(),
        })?;
        constraint.frames = self.frames.map(Into::into);
        if let Some([lowest, highest]) = range(self.range)? {
            constraint = constraint.with_range(lowest, highest);
        }
        if let Some(motor) = motor.describe()? {
            constraint = constraint.with_motor(motor);
        }
        if let Some(angle) = optional(self.cone) {
            constraint = constraint.with_cone(angle);
        }
        if let Some([lowest, highest]) = range(self.twist)? {
            constraint = constraint.with_twist(lowest, highest);
        }
        Ok(constraint)
    }
}

/// Writes the defaults. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_constraint_def_init(def: *mut KinetraConstraintDef, size: usize) -> KinetraStatus {
    call!(KinetraConstraintDef::defaults().write(def, size)?)
}

/// Joins two different bodies or links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_constraint_add(
    world: KinetraWorld,
    def: *const KinetraConstraintDef,
    mut constraint: Option<&mut KinetraConstraint>,
) -> KinetraStatus {
    call! {
        let (constraint, def) = (need!(constraint), KinetraConstraintDef::read(def)?);
        let ([a, b], description) = (def.bodies.map(KinetraBody::or_world), def.describe()?);
        *constraint = changing!(world => world.add_constraint(a, b, &description)?).into();
    }
}

/// Removes a constraint, and wakes its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_remove(world: KinetraWorld, constraint: KinetraConstraint) -> KinetraStatus {
    call!(changing!(world => world.remove_constraint(constraint.handle())?))
}

/// A constraint as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraConstraintInfo {
    /// Bodies a and b. Zero is the world.
    pub bodies: [KinetraBody; 2],
    /// Frames a and b, in the world's.
    pub frames: [KinetraPose; 2],
    /// All that it applied to body b in the last step, in the world's axes (N).
    pub force: KinetraVec3,
    /// The same, about the origin of frame b (N m).
    pub torque: KinetraVec3,
    /// The host's own.
    pub user_data: u64,
    /// False once it has broken or been switched off.
    pub enabled: KinetraBool,
    /// Padding, which is never read.
    pub padding: u32,
}

fn info<S: Number>(constraint: ConstraintRef<'_, S>) -> KinetraConstraintInfo {
    let reaction = constraint.reaction();
    KinetraConstraintInfo {
        bodies: constraint.bodies().map(|body| body.map(Into::into).unwrap_or_default()),
        frames: constraint.world_frames().map(Into::into),
        force: reaction.force.into(),
        torque: reaction.torque.into(),
        user_data: constraint.user_data(),
        enabled: constraint.is_enabled().into(),
        padding: 0,
    }
}

/// Reads a constraint.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_get_info(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    mut info: Option<&mut KinetraConstraintInfo>,
) -> KinetraStatus {
    call!(*need!(info) = reading!(world => self::info(world.constraint(constraint.handle())?)))
}

/// One axis of a constraint as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraConstraintAxisInfo {
    /// In m or rad.
    pub position: f64,
    /// In m/s or rad/s.
    pub velocity: f64,
    /// What its motor applied at the end of the last step (N or N m).
    pub motor_force: f64,
}

/// Reads one axis of a constraint.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_get_axis(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    axis: MaybeUninit<KinetraConstraintAxis>,
    mut info: Option<&mut KinetraConstraintAxisInfo>,
) -> KinetraStatus {
    call! {
        let axis = axis.applied(ConstraintAxis::X)?;
        let [position, velocity, motor_force] = reading!(world => {
            let it = world.constraint(constraint.handle())?;
            [it.position(axis), it.velocity(axis), it.motor_force(axis)].map(Scalar::to_f64)
        });
        *need!(info) = KinetraConstraintAxisInfo { position, velocity, motor_force };
    }
}

/// Gives an axis a motor, or takes it away.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_motor(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    axis: MaybeUninit<KinetraConstraintAxis>,
    motor: KinetraMotor,
) -> KinetraStatus {
    call! {
        let (axis, motor) = (axis.applied(ConstraintAxis::X)?, motor.describe()?);
        changing!(world => world.constraint_mut(constraint.handle())?.set_motor(axis, motor)?)
    }
}

/// Limits an axis (m or rad). Equal ends lock it, and two that are unset free it.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_range(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    axis: MaybeUninit<KinetraConstraintAxis>,
    lowest: f64,
    highest: f64,
) -> KinetraStatus {
    call! {
        let (axis, range) = (axis.applied(ConstraintAxis::X)?, range([lowest, highest])?);
        changing!(world => world.constraint_mut(constraint.handle())?.set_range(axis, range)?)
    }
}

/// Drives frame b toward the target orientation about each of three axes, as a ragdoll follows a pose, or stops.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_orientation_motor(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    motor: KinetraMotor,
) -> KinetraStatus {
    call!(changing!(world => world.constraint_mut(constraint.handle())?.set_orientation_motor(motor.describe()?)?))
}

/// Sets the orientation of frame b in frame a that the orientation motor seeks, or that is locked.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_target_orientation(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    target: KinetraQuat,
) -> KinetraStatus {
    call!(changing!(world => world.constraint_mut(constraint.handle())?.set_target_orientation(target)?))
}

/// Moves frames a and b, each within its body.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_frames(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    on_a: KinetraPose,
    on_b: KinetraPose,
) -> KinetraStatus {
    call!(changing!(world => world.constraint_mut(constraint.handle())?.set_frames(on_a.into(), on_b.into())?))
}

/// Sets the force (N) and the torque (N m) above which a constraint breaks. Either may be unset.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_breaking(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    force: f64,
    torque: f64,
) -> KinetraStatus {
    call!(
        changing!(world => world.constraint_mut(constraint.handle())?.set_breaking(optional(force), optional(torque))?)
    )
}

/// Switches a constraint on or off. Switching a broken one on mends it.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_enabled(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    enabled: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.constraint_mut(constraint.handle())?.set_enabled(enabled != 0)))
}

/// Sets a constraint's user data.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_constraint_set_user_data(
    world: KinetraWorld,
    constraint: KinetraConstraint,
    user_data: u64,
) -> KinetraStatus {
    call!(changing!(world => world.constraint_mut(constraint.handle())?.set_user_data(user_data)))
}
