//! Motors and servos.

/// What an actuator pushes on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transmission {
    /// The hinge or slide of this name.
    Joint(String),
    /// Nothing. The actuator only keeps its place in `ctrl`.
    Idle,
}

/// Turns one control into a force on a joint.
///
/// ~~~text
/// length      = gear · position          velocity = gear · joint velocity
/// force       = gain · ctrl + bias[0] + bias[1] · length + bias[2] · velocity
/// joint force = gear · force
/// ~~~
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actuator {
    /// Unique among the scene's actuators, or empty.
    pub name: String,
    /// What it pushes on.
    pub transmission: Transmission,
    /// The actuator's length per unit of joint position.
    pub gear: f64,
    /// Force per unit of control.
    pub gain: f64,
    /// A constant force, a force per unit of length, and a force per unit of velocity.
    pub bias: [f64; 3],
    /// The control is clamped to this.
    pub control_range: Option<[f64; 2]>,
    /// The force is clamped to this, before the gear.
    pub force_range: Option<[f64; 2]>,
    /// It does not drive its joint faster than this (rad/s or m/s): URDF's `velocity`.
    pub speed_limit: Option<f64>,
    /// The control before the user sets one.
    pub initial_control: f64,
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

    /// Takes a place in `ctrl` and does nothing.
    pub fn idle() -> Self {
        Self {
            name: String::new(),
            transmission: Transmission::Idle,
            gear: 1.0,
            gain: 0.0,
            bias: [0.0; 3],
            control_range: None,
            force_range: None,
            speed_limit: None,
            initial_control: 0.0,
        }
    }

    /// The name of the joint that it pushes on, if any.
    pub fn joint(&self) -> Option<&str> {
        match &self.transmission {
            Transmission::Joint(name) => Some(name),
            Transmission::Idle => None,
        }
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`gear`](Self::gear).
    #[must_use]
    pub fn with_gear(self, gear: f64) -> Self {
        Self { gear, ..self }
    }

    /// Sets the [`control_range`](Self::control_range).
    #[must_use]
    pub fn with_control_range(self, lowest: f64, highest: f64) -> Self {
        Self { control_range: Some([lowest, highest]), ..self }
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
