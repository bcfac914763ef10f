//! The plain description that a [`Model`](crate::Model) is built from.

use kinetra_math::{MassProperties, Pose, Vec3};
use kinetra_record::variants;

/// How a joint lets its link move. A link without joints is fixed to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// A turn about an axis (rad).
    Hinge,
    /// A shift along an axis (m).
    Slide,
    /// Any turn about a point. The position is a quaternion (wxyz) and the velocity is in the link's axes.
    Ball,
    /// Any motion. The position is the link's origin and quaternion (wxyz) in the world, whatever its parent.
    /// The velocity is that of the origin in the world's axes, then the angular velocity in the link's axes.
    Free,
}

variants!(JointKind { Hinge, Slide, Ball, Free });

impl JointKind {
    /// How many numbers the joint has in `qpos`.
    #[inline(always)]
    pub const fn qpos_count(self) -> usize {
        match self {
            Self::Hinge | Self::Slide => 1,
            Self::Ball => 4,
            Self::Free => 7,
        }
    }

    /// How many degrees of freedom the joint has: its numbers in `qvel`, `qacc` and joint forces.
    #[inline(always)]
    pub const fn dof_count(self) -> usize {
        match self {
            Self::Hinge | Self::Slide => 1,
            Self::Ball => 3,
            Self::Free => 6,
        }
    }
}

/// A forest of links.
///
/// Links and frames are numbered in the order given. Joints and their coordinates are numbered link by link.
/// A name is unique among its kind, or empty.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelDescription {
    /// The links. A parent may come after its child.
    pub links: Vec<LinkDescription>,
    /// Named frames, such as MJCF's sites.
    pub frames: Vec<FrameDescription>,
    /// The acceleration of free fall (m/s²); 9.81 along −z by default.
    pub gravity: Vec3<f64>,
}

impl Default for ModelDescription {
    fn default() -> Self {
        Self { links: Vec::new(), frames: Vec::new(), gravity: Vec3::new(0.0, 0.0, -9.81) }
    }
}

/// A rigid body and the joints that connect it to its parent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkDescription {
    /// The link's name.
    pub name: String,
    /// The parent's index; `None` for the world.
    pub parent: Option<usize>,
    /// The link's frame in its parent's, with its joints at their reference positions.
    pub pose: Pose<f64>,
    /// Mass properties in the link's frame.
    pub mass: MassProperties<f64>,
    /// The joints. Each carries the axes and anchors of those after it. A free joint must be the only one.
    pub joints: Vec<JointDescription>,
}

impl LinkDescription {
    /// A massless link, fixed at its parent's frame.
    pub fn new(name: impl Into<String>, parent: Option<usize>) -> Self {
        Self { name: name.into(), parent, pose: Pose::IDENTITY, mass: MassProperties::ZERO, joints: Vec::new() }
    }

    /// Sets [`Self::pose`].
    #[must_use]
    pub fn with_pose(self, pose: Pose<f64>) -> Self {
        Self { pose, ..self }
    }

    /// Sets [`Self::mass`].
    #[must_use]
    pub fn with_mass(self, mass: MassProperties<f64>) -> Self {
        Self { mass, ..self }
    }

    /// Adds to [`Self::joints`].
    #[must_use]
    pub fn with_joint(mut self, joint: JointDescription) -> Self {
        self.joints.push(joint);
        self
    }
}

/// A joint, in the frame of the link that it moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointDescription {
    /// The joint's name.
    pub name: String,
    /// How it moves.
    pub kind: JointKind,
    /// The direction of a hinge or a slide, of any length.
    pub axis: Vec3<f64>,
    /// The point that a hinge or a ball turns about (m).
    pub anchor: Vec3<f64>,
    /// The position of a hinge or a slide at which the link has its described pose: MJCF's `ref`.
    pub reference: f64,
    /// Rotor inertia, added to each of the joint's degrees of freedom (kg·m², or kg for a shift).
    pub armature: f64,
    /// The lowest and the highest position. For a ball: zero, and the largest angle of turn about any axis. Only
    /// inverse kinematics heeds it, and a free joint has none.
    pub range: Option<[f64; 2]>,
}

impl JointDescription {
    /// A joint at the link's origin, along z, without armature.
    pub fn new(name: impl Into<String>, kind: JointKind) -> Self {
        Self { name: name.into(), kind, axis: Vec3::Z, anchor: Vec3::ZERO, reference: 0.0, armature: 0.0, range: None }
    }

    /// A hinge through the link's origin.
    pub fn hinge(name: impl Into<String>, axis: impl Into<Vec3<f64>>) -> Self {
        Self { axis: axis.into(), ..Self::new(name, JointKind::Hinge) }
    }

    /// A slide.
    pub fn slide(name: impl Into<String>, axis: impl Into<Vec3<f64>>) -> Self {
        Self { axis: axis.into(), ..Self::new(name, JointKind::Slide) }
    }

    /// Sets [`Self::anchor`].
    #[must_use]
    pub fn with_anchor(self, anchor: impl Into<Vec3<f64>>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Sets [`Self::reference`].
    #[must_use]
    pub fn with_reference(self, reference: f64) -> Self {
        Self { reference, ..self }
    }

    /// Sets [`Self::armature`].
    #[must_use]
    pub fn with_armature(self, armature: f64) -> Self {
        Self { armature, ..self }
    }

    /// Sets [`Self::range`].
    #[must_use]
    pub fn with_range(self, lowest: f64, highest: f64) -> Self {
        Self { range: Some([lowest, highest]), ..self }
    }
}

/// A named pose that is fixed to a link.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameDescription {
    /// The frame's name.
    pub name: String,
    /// The link's index; `None` for the world.
    pub link: Option<usize>,
    /// The frame in the link's.
    pub pose: Pose<f64>,
}

impl FrameDescription {
    /// A frame from its parts.
    pub fn new(name: impl Into<String>, link: Option<usize>, pose: Pose<f64>) -> Self {
        Self { name: name.into(), link, pose }
    }
}
