//! Motors and servos.

/// What an actuator pushes on. Each kind has a *position*, of which the actuator's length is a multiple.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Transmission {
    /// The joint of this name.
    ///
    /// A ball turns about the first three [`axes`](Actuator::axes), in the child's frame, and its position is its
    /// rotation vector along them. A free joint moves along the first three, in the world's frame, and turns about the
    /// last three, in its own; its position is zero.
    Joint(String),
    /// As [`Joint`](Self::Joint), but a ball's or a free joint's axis of turning is in the parent's frame.
    JointInParent(String),
    /// The tendon of this name. A negative force pulls.
    Tendon(String),
    /// A force along the first three [`axes`](Actuator::axes) and a torque about the last three, at the site of this
    /// name and in its frame, as of a jet. Its position is zero.
    Site(String),
    /// As [`Site`](Self::Site), but in the frame of a second site, which takes the reaction. The position is the first
    /// site's offset and rotation vector in that frame, along the axes.
    SiteFrom {
        /// The site that is moved.
        site: String,
        /// The site that it is moved from.
        reference: String,
    },
    /// A piston that turns a crank by a rod. Its position is the piston's along the z axis of `slider`.
    SliderCrank {
        /// The site where the rod meets the crank.
        crank: String,
        /// The site along whose z axis the piston moves.
        slider: String,
        /// The length of the rod (m).
        rod_length: f64,
    },
    /// Draws the body of this name to whatever it touches, with a force that its contact points share equally. Its
    /// position is zero.
    Adhesion(String),
    /// Nothing. The actuator only keeps its place in `ctrl`.
    Idle,
}

impl Transmission {
    pub(crate) fn names_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Joint(name) | Self::JointInParent(name) | Self::Tendon(name) => vec![name],
            Self::Site(name) | Self::Adhesion(name) => vec![name],
            Self::SiteFrom { site, reference } => vec![site, reference],
            Self::SliderCrank { crank, slider, .. } => vec![crank, slider],
            Self::Idle => Vec::new(),
        }
    }
}

/// How an actuator's activation, its entry in `act`, follows its control.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Activation {
    /// The control is the activation's rate.
    Integrator,
    /// It lags behind the control with this time constant (s), by Euler's method where the solver is MuJoCo's.
    Filter(f64),
    /// The same lag, integrated exactly, so that it is stable at any step.
    ExactFilter(f64),
}

/// Turns one control into a force.
///
/// ~~~text
/// length = gear · position        velocity = gear · rate of the position
/// input  = the activation if it has one, and otherwise the control
/// force  = (gain + gain_slopes[0] · length + gain_slopes[1] · velocity) · input
///          + bias[0] + bias[1] · length + bias[2] · velocity
/// ~~~
///
/// Its [`Transmission`] receives `gear · force`. The constructors take a joint's name, and [`on`](Self::on) gives any
/// other transmission:
///
/// ```
/// use kinetra_scene::{Actuator, Transmission};
///
/// let winch = Actuator::position("", 500.0, 20.0).on(Transmission::Tendon("rope".into()));
/// assert_eq!(winch.joint(), None);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actuator {
    /// Unique among the scene's actuators, or empty.
    pub name: String,
    /// What it pushes on.
    pub transmission: Transmission,
    /// The actuator's length per unit of its transmission's position.
    pub gear: f64,
    /// The direction in which it acts on a ball, a free joint or a site; see [`Transmission`]. The default is x.
    pub axes: [f64; 6],
    /// Force per unit of input.
    pub gain: f64,
    /// The change of the gain per unit of length, and per unit of velocity.
    pub gain_slopes: [f64; 2],
    /// A constant force, a force per unit of length, and a force per unit of velocity.
    pub bias: [f64; 3],
    /// Replaces `bias[2]` by `−2 ζ √(−bias[1] · m)`, where `m` is the inertia that it moves in the reference pose.
    pub damping_ratio: Option<f64>,
    /// Gives it a state between its control and its force.
    pub activation: Option<Activation>,
    /// Whether its force follows the activation that the step will end with, which takes away a step's delay.
    pub acts_early: bool,
    /// The control is clamped to this.
    pub control_range: Option<[f64; 2]>,
    /// The activation is clamped to this.
    pub activation_range: Option<[f64; 2]>,
    /// The force is clamped to this, before the gear.
    pub force_range: Option<[f64; 2]>,
    /// It does not drive its transmission faster than this (rad/s or m/s): URDF's `velocity`.
    pub speed_limit: Option<f64>,
    /// The control before the user sets one.
    pub initial_control: f64,
    /// If false, it has no force, and its activation stands still. The default is true.
    pub enabled: bool,
}

impl Actuator {
    /// The general form, with a gear of 1.
    pub fn affine(joint: impl Into<String>, gain: f64, bias: [f64; 3]) -> Self {
        Self { transmission: Transmission::Joint(joint.into()), gain, bias, ..Self::idle() }
    }

    /// The control is the torque on a hinge (N·m) or the force on a slide (N).
    pub fn torque(joint: impl Into<String>) -> Self {
        Self::affine(joint, 1.0, [0.0; 3])
    }

    /// The control is a target position: `force = stiffness · (ctrl − position) − damping · velocity`.
    pub fn position(joint: impl Into<String>, stiffness: f64, damping: f64) -> Self {
        Self::affine(joint, stiffness, [0.0, -stiffness, -damping])
    }

    /// The control is a target velocity: `force = damping · (ctrl − velocity)`.
    pub fn velocity(joint: impl Into<String>, damping: f64) -> Self {
        Self::affine(joint, damping, [0.0, 0.0, -damping])
    }

    /// The control is the velocity of a target position, which is the activation.
    pub fn integrated_velocity(joint: impl Into<String>, stiffness: f64, damping: f64) -> Self {
        Self::position(joint, stiffness, damping).with_activation(Activation::Integrator)
    }

    /// A brake, whose control is from 0 to 1: `force = −damping · ctrl · velocity`.
    pub fn damper(joint: impl Into<String>, damping: f64) -> Self {
        Self { gain_slopes: [0.0, -damping], ..Self::affine(joint, 0.0, [0.0; 3]) }.with_control_range(0.0, 1.0)
    }

    /// The control is a force along the first three `axes` of a site, and a torque about the last three.
    pub fn thruster(site: impl Into<String>, axes: [f64; 6]) -> Self {
        Self::torque("").on(Transmission::Site(site.into())).with_axes(axes)
    }

    /// Holds a body to what it touches with `force` (N) times the control, which is from 0 to 1.
    pub fn adhesion(body: impl Into<String>, force: f64) -> Self {
        Self::affine("", force, [0.0; 3]).on(Transmission::Adhesion(body.into())).with_control_range(0.0, 1.0)
    }

    /// Takes a place in `ctrl` and does nothing.
    pub fn idle() -> Self {
        Self {
            name: String::new(),
            transmission: Transmission::Idle,
            gear: 1.0,
            axes: [1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            gain: 0.0,
            gain_slopes: [0.0; 2],
            bias: [0.0; 3],
            damping_ratio: None,
            activation: None,
            acts_early: false,
            control_range: None,
            activation_range: None,
            force_range: None,
            speed_limit: None,
            initial_control: 0.0,
            enabled: true,
        }
    }

    /// The name of the joint that it pushes on, if any.
    pub fn joint(&self) -> Option<&str> {
        match &self.transmission {
            Transmission::Joint(name) | Transmission::JointInParent(name) => Some(name),
            _ => None,
        }
    }

    /// Whether its input is a target for its length.
    #[doc(hidden)]
    pub fn is_position_servo(&self) -> bool {
        self.gain != 0.0 && self.gain == -self.bias[1] && self.gain_slopes == [0.0; 2]
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`transmission`](Self::transmission).
    #[must_use]
    pub fn on(self, transmission: Transmission) -> Self {
        Self { transmission, ..self }
    }

    /// Sets the [`gear`](Self::gear).
    #[must_use]
    pub fn with_gear(self, gear: f64) -> Self {
        Self { gear, ..self }
    }

    /// Sets the [`axes`](Self::axes).
    #[must_use]
    pub fn with_axes(self, axes: [f64; 6]) -> Self {
        Self { axes, ..self }
    }

    /// Sets the [`damping_ratio`](Self::damping_ratio).
    #[must_use]
    pub fn with_damping_ratio(self, ratio: f64) -> Self {
        Self { damping_ratio: Some(ratio), ..self }
    }

    /// Sets the [`activation`](Self::activation).
    #[must_use]
    pub fn with_activation(self, activation: Activation) -> Self {
        Self { activation: Some(activation), ..self }
    }

    /// Sets the [`control_range`](Self::control_range).
    #[must_use]
    pub fn with_control_range(self, lowest: f64, highest: f64) -> Self {
        Self { control_range: Some([lowest, highest]), ..self }
    }

    /// Sets the [`activation_range`](Self::activation_range).
    #[must_use]
    pub fn with_activation_range(self, lowest: f64, highest: f64) -> Self {
        Self { activation_range: Some([lowest, highest]), ..self }
    }

    /// Sets the [`force_range`](Self::force_range).
    #[must_use]
    pub fn with_force_range(self, lowest: f64, highest: f64) -> Self {
        Self { force_range: Some([lowest, highest]), ..self }
    }

    /// Sets the [`speed_limit`](Self::speed_limit).
    #[must_use]
    pub fn with_speed_limit(self, speed: f64) -> Self {
        Self { speed_limit: Some(speed), ..self }
    }

    /// Sets the [`initial_control`](Self::initial_control).
    #[must_use]
    pub fn with_initial_control(self, initial_control: f64) -> Self {
        Self { initial_control, ..self }
    }
}
