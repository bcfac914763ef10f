//! What can be read from a spawned scene, or written to it, as one row of numbers.

use std::ops::Range;

use kinetra_record::variants;

use super::SpawnRef;
use crate::Number;

/// A row of numbers of a spawned scene, with its items in the scene's order.
///
/// Vectors are in the world's axes unless it says otherwise. A pose is a position and then a quaternion, and a
/// velocity or a wrench has its angular part first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The world's time (s).
    Time,
    /// The joints' positions. Quaternions are normalised as they are written.
    Qpos,
    /// The joints' velocities.
    Qvel,
    /// The activation of each actuator that has one.
    Act,
    /// Each actuator's control.
    Ctrl,
    /// A force on each degree of freedom, which acts in every step until it is written again.
    JointForces,
    /// A wrench on each body, about its centre of mass, which acts in every step until it is written again.
    AppliedWrenches,
    /// The pose of each kinematic body: MJCF's mocap bodies. Writing it teleports them.
    KinematicPoses,
    /// The world's gravity (m/s²).
    Gravity,
    /// Each body's mass (kg). Writing it leaves the inertia as it is.
    ///
    /// In this and the next two, a body that forces cannot move reads as zero, and takes nothing.
    Mass,
    /// Each body's centre of mass, in its own frame (m).
    MassCenter,
    /// Each body's inertia about its centre of mass, in its own axes: xx, yy, zz, xy, xz, yz (kg·m²).
    Inertia,
    /// The armature of each degree of freedom (kg·m² or kg).
    Armature,
    /// Each joint's damping (N·m·s/rad or N·s/m).
    Damping,
    /// The stiffness of each joint's spring (N·m/rad or N/m).
    Stiffness,
    /// Each joint's dry friction (N·m or N).
    FrictionLoss,
    /// Each collider's sliding, torsional and rolling friction. An explicit contact pair keeps its own.
    Friction,
    /// Each actuator's gain: a constant, a part per unit of its length, and a part per unit of its velocity.
    ///
    /// One that its scene disables reads zero, and acts once it is given a gain or a bias. Whether a servo's target lies
    /// on a circle stays as it was when it was spawned.
    Gain,
    /// Each actuator's bias, in the same three parts. A position servo has the gain `[kp, 0, 0]` and this `[0, −kp, −kv]`.
    Bias,
    /// The joints' accelerations, as last evaluated. The impulse solver keeps none for a lone rigid body.
    Qacc,
    /// Each body's pose.
    LinkPoses,
    /// Each body's angular velocity, and the velocity of its origin.
    LinkVelocities,
    /// Each body's centre of mass, in the world (m). For one that forces do not move, it is its origin.
    LinkCenters,
    /// The sensors' values, as [`SpawnRef::sensordata`].
    Sensors,
    /// The force that each actuator last applied, before its gear.
    ActuatorForces,
    /// The sum of the contacts' wrenches on each body in the last step, about its centre of mass. Each that is welded
    /// to a kinematic body has that body's whole sum.
    ContactWrenches,
}

variants!(Quantity {
    Time,
    Qpos,
    Qvel,
    Act,
    Ctrl,
    JointForces,
    AppliedWrenches,
    KinematicPoses,
    Gravity,
    Mass,
    MassCenter,
    Inertia,
    Armature,
    Damping,
    Stiffness,
    FrictionLoss,
    Friction,
    Gain,
    Bias,
    Qacc,
    LinkPoses,
    LinkVelocities,
    LinkCenters,
    Sensors,
    ActuatorForces,
    ContactWrenches,
});

/// What a row has numbers for.
#[derive(Clone, Copy)]
enum Item {
    World,
    Position,
    Dof,
    Joint,
    Actuator,
    Activation,
    Body,
    KinematicBody,
    Collider,
    SensorValue,
}

impl Quantity {
    /// Every quantity.
    pub const ALL: &[Self] = {
        use Quantity::*;
        &[
            Time,
            Qpos,
            Qvel,
            Act,
            Ctrl,
            JointForces,
            AppliedWrenches,
            KinematicPoses,
            Gravity,
            Mass,
            MassCenter,
            Inertia,
            Armature,
            Damping,
            Stiffness,
            FrictionLoss,
            Friction,
            Gain,
            Bias,
            Qacc,
            LinkPoses,
            LinkVelocities,
            LinkCenters,
            Sensors,
            ActuatorForces,
            ContactWrenches,
        ]
    };

    /// Its name, its items, and the numbers of each.
    fn form(self) -> (&'static str, Item, usize) {
        match self {
            Self::Time => ("time", Item::World, 1),
            Self::Qpos => ("qpos", Item::Position, 1),
            Self::Qvel => ("qvel", Item::Dof, 1),
            Self::Act => ("act", Item::Activation, 1),
            Self::Ctrl => ("ctrl", Item::Actuator, 1),
            Self::JointForces => ("joint_forces", Item::Dof, 1),
            Self::AppliedWrenches => ("applied_wrenches", Item::Body, 6),
            Self::KinematicPoses => ("kinematic_poses", Item::KinematicBody, 7),
            Self::Gravity => ("gravity", Item::World, 3),
            Self::Mass => ("mass", Item::Body, 1),
            Self::MassCenter => ("mass_center", Item::Body, 3),
            Self::Inertia => ("inertia", Item::Body, 6),
            Self::Armature => ("armature", Item::Dof, 1),
            Self::Damping => ("damping", Item::Joint, 1),
            Self::Stiffness => ("stiffness", Item::Joint, 1),
            Self::FrictionLoss => ("friction_loss", Item::Joint, 1),
            Self::Friction => ("friction", Item::Collider, 3),
            Self::Gain => ("gain", Item::Actuator, 3),
            Self::Bias => ("bias", Item::Actuator, 3),
            Self::Qacc => ("qacc", Item::Dof, 1),
            Self::LinkPoses => ("link_poses", Item::Body, 7),
            Self::LinkVelocities => ("link_velocities", Item::Body, 6),
            Self::LinkCenters => ("link_centers", Item::Body, 3),
            Self::Sensors => ("sensors", Item::SensorValue, 1),
            Self::ActuatorForces => ("actuator_forces", Item::Actuator, 1),
            Self::ContactWrenches => ("contact_wrenches", Item::Body, 6),
        }
    }

    /// Its name in snake case, such as `"link_poses"`.
    pub fn name(self) -> &'static str {
        self.form().0
    }

    /// How many numbers follow each other for one item: 7 for a pose, 1 for `qpos`.
    pub fn item_width(self) -> usize {
        self.form().2
    }

    /// Whether it can be written: it is a state, an input or a parameter, and not a result.
    pub fn is_writable(self) -> bool {
        (self as u8) < Self::Qacc as u8
    }

    /// Whether it describes the model rather than its state, and so outlasts [`Batch::reset`](crate::Batch::reset).
    pub fn is_parameter(self) -> bool {
        self.is_writable() && self as u8 >= Self::Gravity as u8
    }

    /// What its [parts](SpawnRef::parts) are, such as `"joint"` or `"body"`.
    #[doc(hidden)]
    pub fn part_kind(self) -> &'static str {
        match self.form().1 {
            Item::World => "part",
            Item::Position | Item::Dof | Item::Joint => "joint",
            Item::Actuator | Item::Activation => "actuator",
            Item::Body | Item::KinematicBody => "body",
            Item::Collider => "collider",
            Item::SensorValue => "sensor",
        }
    }
}

impl std::fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl<'a, S: Number> SpawnRef<'a, S> {
    /// The length of a quantity's row.
    pub fn width(self, quantity: Quantity) -> usize {
        let (layout, (_, item, numbers)) = (self.layout(), quantity.form());
        let items = match item {
            Item::World => 1,
            Item::Position => layout.qpos_count,
            Item::Dof => layout.dof_count,
            Item::Joint => layout.joints.len(),
            Item::Actuator => layout.actuators.len(),
            Item::Activation => self.activations().count(),
            Item::Body => layout.links.len(),
            Item::KinematicBody => layout.kinematic_bodies.len(),
            Item::Collider => layout.colliders.len(),
            Item::SensorValue => self.sensordata().len(),
        };
        items * numbers
    }

    /// The name of each joint, body, actuator, collider or sensor in a quantity's row, and where its numbers are.
    /// A name may be empty. The time and gravity have no parts.
    pub fn parts(self, quantity: Quantity) -> Vec<(&'a str, Range<usize>)> {
        let (layout, (_, item, numbers)) = (self.layout(), quantity.form());
        let in_turn = |names: &mut dyn Iterator<Item = &'a String>| {
            names.zip(0..).map(|(name, index)| (name.as_str(), index * numbers..(index + 1) * numbers)).collect()
        };
        let actuators = || layout.actuators.iter().map(|(name, _)| name);
        match item {
            Item::World => Vec::new(),
            Item::Position => layout.joints.iter().map(|joint| (joint.name.as_str(), joint.qpos())).collect(),
            Item::Dof => layout.joints.iter().map(|joint| (joint.name.as_str(), joint.dofs())).collect(),
            Item::Joint => in_turn(&mut layout.joints.iter().map(|joint| &joint.name)),
            Item::Actuator => in_turn(&mut actuators()),
            Item::Activation => {
                let has_one = |index: usize| self.actuator_data(index).0.activation_index().is_some();
                in_turn(&mut actuators().enumerate().filter(|&(index, _)| has_one(index)).map(|(_, name)| name))
            }
            Item::Body => in_turn(&mut layout.links.iter().map(|link| &link.name)),
            Item::KinematicBody => {
                let links =
                    layout.kinematic_bodies.iter().filter_map(|&it| layout.links.iter().find(|link| link.body == it));
                in_turn(&mut links.map(|link| &link.name))
            }
            Item::Collider => in_turn(&mut layout.colliders.iter().map(|(name, _)| name)),
            Item::SensorValue => self.sensors().collect(),
        }
    }

    /// Whether each of its rows is as wide as another's.
    pub(crate) fn has_widths_of(self, other: SpawnRef<'_, S>) -> bool {
        std::ptr::eq(self.layout(), other.layout()) || Quantity::ALL.iter().all(|&it| self.width(it) == other.width(it))
    }
}
