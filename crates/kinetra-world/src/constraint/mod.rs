//! Constraints: joints between any two bodies, which the solver holds.

mod edit;
mod geometry;
mod lifecycle;
mod stored;
mod view;

use std::mem::offset_of;

pub use edit::ConstraintMut;
pub(crate) use geometry::{Anchoring, Gauge, Signature};
use kinetra_math::{Pose, Quat, Scalar, prefetch_start};
use kinetra_scene::internal::{Bound, ConstraintCoordinates};
use kinetra_scene::{Constraint, ConstraintAxis, Motor, Softness};
pub use view::ConstraintRef;

use crate::error::{Checked, finite, not_negative, valid_pose};
use crate::store::{ActiveList, Adjacency, Arena, Colours, NONE};

pub(crate) const COORDINATES: usize = ConstraintCoordinates::COUNT;

#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints<S> {
    pub all: Arena<ConstraintData<S>>,
    /// The constraints at each [`vertex`].
    graph: Adjacency,
    /// Those that are engaged, and whose nodes are awake.
    pub awake: ActiveList,
    colours: Colours,
}

/// A body's index in the graph, in which the world, [`NONE`], comes first.
fn vertex(body: u32) -> u32 {
    body.wrapping_add(1)
}

/// The solver's fields come first, to share cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct ConstraintData<S> {
    pub signature: Signature,
    /// [`NONE`] is the world.
    pub bodies: [u32; 2],
    /// Both are [`NONE`] unless it is *engaged*: active, between enabled bodies, of which forces move at least one.
    pub nodes: [u32; 2],
    /// [`LINKED`](crate::store::LINKED) if a side is a link.
    pub colour: u8,
    /// Whether a motor has a target velocity, which keeps the island awake.
    pub restless: bool,
    /// Whether a step must count its turns or see if it breaks.
    watched: bool,
    /// Each in its body's frame.
    pub frames: [Pose<S>; 2],
    pub target_orientation: Quat<S>,
    pub gear_ratio: S,
    pub coordinates: [CoordinateData<S>; COORDINATES],
    /// By coordinate.
    pub motors: [Option<MotorData<S>>; COORDINATES],
    pub softness: Softness,
    pub torque_scale: S,
    break_force: S,
    break_torque: S,
    main_axis: Option<ConstraintAxis>,
    collide_connected: bool,
    active: bool,
    user_data: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CoordinateData<S> {
    /// Equal ends lock it. A missing end is at the end of the number range.
    pub range: [S; 2],
    pub forces: CoordinateForces<S>,
}

/// What the last step left of a coordinate.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CoordinateForces<R> {
    /// Of its lock or its limits, and of its motor, in the last substep. The next step starts from these.
    pub bound: R,
    pub motor: R,
    /// Of both, over the step.
    pub mean: R,
    /// Kept for the twist, which counts turns, and for the gear, which is a sum of turns.
    pub position: R,
}

/// `force = stiffness · (target − position) + push − damping · velocity`, within ±`limit`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MotorData<R> {
    pub target: R,
    pub stiffness: R,
    pub push: R,
    pub damping: R,
    pub limit: R,
}

fn bound_or_max<S: Scalar>(bound: Option<f64>) -> S {
    bound.map_or(S::MAX, |bound| S::from_f64(bound).clamped(-S::MAX, S::MAX))
}

impl<S: Scalar> MotorData<S> {
    fn new(motor: &Motor) -> Checked<Self> {
        not_negative("the motor's force limit", motor.force_limit.unwrap_or(0.0))?;
        Ok(Self {
            target: finite("the motor's target", S::from_f64(motor.target_position))?,
            stiffness: not_negative("the motor's stiffness", S::from_f64(motor.stiffness))?,
            damping: not_negative("the motor's damping", S::from_f64(motor.damping))?,
            push: finite(
                "the motor's damping times its target velocity",
                S::from_f64(motor.damping * motor.target_velocity),
            )?,
            limit: bound_or_max(motor.force_limit),
        })
    }
}

impl<S: Scalar> CoordinateData<S> {
    /// Takes what the solver left. Of the positions, only the gear's is the solver's to keep.
    #[inline]
    pub fn store(&mut self, index: usize, forces: CoordinateForces<S>) {
        let summed = index == ConstraintAxis::Gear as usize && forces.position.is_finite();
        self.forces =
            CoordinateForces { position: if summed { forces.position } else { self.forces.position }, ..forces };
    }

    fn set_bound(&mut self, index: usize, bound: Bound) {
        let never_negative = index == ConstraintAxis::Distance as usize || index == ConstraintAxis::Cone as usize;
        self.range = match bound {
            Bound::Free => [-S::MAX, S::MAX],
            Bound::Locked(position) => [bound_or_max(Some(position)); 2],
            Bound::Limited([0.0, high]) if never_negative && high > 0.0 => [-S::MAX, bound_or_max(Some(high))],
            Bound::Limited(range) => range.map(|end| bound_or_max(Some(end))),
        };
        self.forces.bound = S::ZERO;
    }
}

impl<S: Scalar> ConstraintData<S> {
    /// From a description that has been checked. It has no bodies yet.
    pub fn new(constraint: &Constraint, frames: [Pose<f64>; 2], described: &ConstraintCoordinates) -> Checked<Self> {
        let convert = || {
            let blank = CoordinateData { range: [S::ZERO; 2], forces: CoordinateForces::default() };
            let (mut coordinates, mut motors) = ([blank; COORDINATES], [None; COORDINATES]);
            for (index, (coordinate, described)) in coordinates.iter_mut().zip(&described.all).enumerate() {
                coordinate.set_bound(index, described.bound);
                motors[index] = described.motor.as_ref().map(MotorData::new).transpose()?;
            }
            let mut data = Self {
                signature: Signature::default(),
                bodies: [NONE; 2],
                nodes: [NONE; 2],
                colour: 0,
                restless: false,
                watched: false,
                frames: [
                    valid_pose("the first frame", frames[0].cast())?,
                    valid_pose("the second frame", frames[1].cast())?,
                ],
                target_orientation: described.target_orientation.cast(),
                gear_ratio: finite("the gear ratio", S::from_f64(described.gear_ratio))?,
                coordinates,
                motors,
                softness: constraint.softness,
                torque_scale: not_negative("the torque scale", S::from_f64(constraint.torque_scale))?,
                break_force: bound_or_max(constraint.break_force),
                break_torque: bound_or_max(constraint.break_torque),
                main_axis: constraint.main_axis(),
                collide_connected: constraint.collide_connected,
                active: constraint.enabled,
                user_data: constraint.user_data,
            };
            data.summarise();
            Ok(data)
        };
        convert().map_err(|error: crate::WorldError| error.within("constraint", &constraint.name))
    }

    /// Hints that its frames and the coordinates of `signature` are about to be used.
    #[inline(always)]
    pub fn prefetch(&self, signature: Signature) {
        prefetch_start(self, Self::bytes_used(signature));
    }

    /// How far into one a step reads, motors apart.
    #[inline(always)]
    pub fn bytes_used(signature: Signature) -> usize {
        offset_of!(Self, coordinates) + signature.span() * size_of::<CoordinateData<S>>()
    }

    /// Follows a change of its coordinates or thresholds.
    fn summarise(&mut self) {
        self.signature = Signature::of(self);
        self.restless = self.motors.iter().flatten().any(|motor| motor.push != S::ZERO);
        self.watched = self.counts_turns() || self.can_break();
    }

    fn counts_turns(&self) -> bool {
        self.signature.swings_or_twists() || self.main_axis == Some(ConstraintAxis::Twist)
    }

    fn can_break(&self) -> bool {
        self.break_force < S::MAX || self.break_torque < S::MAX
    }

    fn is_engaged(&self) -> bool {
        self.nodes != [NONE; 2]
    }
}
