//! Joints between a body and its parent, and couplings between joints.

use kinetra_collision::Softness;
use kinetra_dynamics::JointKind;
use kinetra_math::Vec3;

/// A freedom of a body relative to its parent. Several on one body apply in order.
///
/// Positions are in radians for a hinge or a ball and in metres for a slide; forces are in N·m and N.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Unique among the scene's joints, or empty.
    pub name: String,
    /// How it moves.
    pub kind: JointKind,
    /// The direction of a hinge or a slide in the body's frame, of any length.
    pub axis: Vec3<f64>,
    /// The point that a hinge or a ball turns about, in the body's frame (m).
    pub anchor: Vec3<f64>,
    /// The position of a hinge or a slide at which the body has its described pose: MuJoCo's `qpos0`.
    pub reference: f64,
    /// Where a hinge or a slide starts, if not at its reference.
    pub initial_position: Option<f64>,
    /// The lowest and the highest position. For a ball: zero, and the largest angle of turn about any axis.
    pub range: Option<[f64; 2]>,
    /// Inertia added to each degree of freedom, such as a geared rotor's (kg·m² or kg).
    pub armature: f64,
    /// Force per unit of velocity, against the motion.
    pub damping: f64,
    /// Force per unit of distance from [`spring_rest`](Self::spring_rest).
    pub stiffness: f64,
    /// Where the spring of a hinge or a slide is slack. That of a ball or a free joint is at the described pose.
    pub spring_rest: f64,
    /// The largest force of dry friction on each degree of freedom.
    pub friction_loss: f64,
    /// Bounds on the sum of all actuators' forces on a hinge or a slide.
    pub actuator_force_range: Option<[f64; 2]>,
    /// Whether gravity compensation counts as its actuators' force, and so is bounded with theirs.
    pub actuators_compensate_gravity: bool,
    /// How its [`range`](Self::range) yields under Newton and PGS.
    pub limit_softness: Softness,
    /// How its [`friction_loss`](Self::friction_loss) yields under Newton and PGS.
    pub friction_softness: Softness,
}

impl Joint {
    /// A joint of any kind, with the axis z.
    pub fn new(kind: JointKind) -> Self {
        Self {
            name: String::new(),
            kind,
            axis: Vec3::Z,
            anchor: Vec3::ZERO,
            reference: 0.0,
            initial_position: None,
            range: None,
            armature: 0.0,
            damping: 0.0,
            stiffness: 0.0,
            spring_rest: 0.0,
            friction_loss: 0.0,
            actuator_force_range: None,
            actuators_compensate_gravity: false,
            limit_softness: Softness::default(),
            friction_softness: Softness::default(),
        }
    }

    /// Turns about an axis of the body's frame.
    pub fn hinge(axis: impl Into<Vec3<f64>>) -> Self {
        Self { axis: axis.into(), ..Self::new(JointKind::Hinge) }
    }

    /// Moves along an axis of the body's frame.
    pub fn slide(axis: impl Into<Vec3<f64>>) -> Self {
        Self { axis: axis.into(), ..Self::new(JointKind::Slide) }
    }

    /// Turns about a point.
    pub fn ball() -> Self {
        Self::new(JointKind::Ball)
    }

    /// All six freedoms. It must be the only joint of a body that has no parent.
    pub fn free() -> Self {
        Self::new(JointKind::Free)
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [`anchor`](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: impl Into<Vec3<f64>>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Sets the [`reference`](Self::reference).
    #[must_use]
    pub fn with_reference(self, reference: f64) -> Self {
        Self { reference, ..self }
    }

    /// Sets the [`initial_position`](Self::initial_position).
    #[must_use]
    pub fn with_initial_position(self, position: f64) -> Self {
        Self { initial_position: Some(position), ..self }
    }

    /// Limits a hinge or a slide.
    #[must_use]
    pub fn with_range(self, lowest: f64, highest: f64) -> Self {
        Self { range: Some([lowest, highest]), ..self }
    }

    /// Limits a ball to turns of up to `angle`.
    #[must_use]
    pub fn with_cone(self, angle: f64) -> Self {
        self.with_range(0.0, angle)
    }

    /// Sets the [`armature`](Self::armature).
    #[must_use]
    pub fn with_armature(self, armature: f64) -> Self {
        Self { armature, ..self }
    }

    /// Sets the [`damping`](Self::damping).
    #[must_use]
    pub fn with_damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the [`stiffness`](Self::stiffness) and the [`spring_rest`](Self::spring_rest).
    #[must_use]
    pub fn with_spring(self, stiffness: f64, rest: f64) -> Self {
        Self { stiffness, spring_rest: rest, ..self }
    }

    /// Sets the [`friction_loss`](Self::friction_loss).
    #[must_use]
    pub fn with_friction_loss(self, friction_loss: f64) -> Self {
        Self { friction_loss, ..self }
    }

    /// Sets the [`actuator_force_range`](Self::actuator_force_range).
    #[must_use]
    pub fn with_actuator_force_range(self, lowest: f64, highest: f64) -> Self {
        Self { actuator_force_range: Some([lowest, highest]), ..self }
    }

    /// Whether it has one coordinate: a hinge or a slide.
    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self.kind, JointKind::Hinge | JointKind::Slide)
    }
}

/// Makes one hinge or slide follow another: URDF's `mimic`, and MJCF's joint equality. Among a scene's
/// [`tendon_couplings`](crate::Scene::tendon_couplings) it names tendons instead.
///
/// With `x` the leader's position and `y` the follower's, each measured from its [`Joint::reference`]:
///
/// ~~~text
/// y = c₀ + c₁ x + c₂ x² + c₃ x³ + c₄ x⁴
/// ~~~
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coupling {
    /// Unique among the scene's couplings, or empty.
    pub name: String,
    /// The name of the joint that follows.
    pub follower: String,
    /// The name of the joint that leads. Without one, `x` is zero and the follower is held still.
    pub leader: Option<String>,
    /// `c₀` to `c₄`.
    pub coefficients: [f64; 5],
    /// How it yields under Newton and PGS.
    pub softness: Softness,
}

impl Coupling {
    /// `follower = multiplier · leader + offset`.
    pub fn linear(follower: impl Into<String>, leader: impl Into<String>, multiplier: f64, offset: f64) -> Self {
        Self::polynomial(follower, leader, [offset, multiplier, 0.0, 0.0, 0.0])
    }

    /// The general form.
    pub fn polynomial(follower: impl Into<String>, leader: impl Into<String>, coefficients: [f64; 5]) -> Self {
        let (follower, leader) = (follower.into(), Some(leader.into()));
        Self { name: String::new(), follower, leader, coefficients, softness: Softness::default() }
    }

    /// Holds a joint at `offset` from its reference.
    pub fn constant(follower: impl Into<String>, offset: f64) -> Self {
        Self { leader: None, ..Self::linear(follower, "", 0.0, offset) }
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}
