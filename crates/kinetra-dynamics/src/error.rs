//! What can be wrong with a description or with a call.

/// A description that cannot be built. Prints as: `link "wrist": its mass is -0.3; make it zero or positive`
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{element}: {problem}")]
#[non_exhaustive]
pub struct ModelError {
    /// The link, joint or frame, by name, or by index if it has none.
    pub element: String,
    /// What is wrong with it.
    pub problem: ModelProblem,
}

/// What is wrong with an element of a description.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelProblem {
    /// Another element of its kind has its name.
    #[error("its name is taken; rename one of the two")]
    DuplicateName,
    /// It refers to this index, which no link has.
    #[doc(hidden)]
    #[error("it refers to link {0}, which does not exist; give the index of a link, or none for the world")]
    UnknownLink(usize),
    /// Its parents form a loop.
    #[doc(hidden)]
    #[error("its parents form a loop; attach one of them to the world")]
    Loop,
    /// It has a free joint among others.
    #[error("it has a free joint among others; move the others to a child link")]
    FreeJointNotAlone,
    /// The named property is NaN, infinite or too large for the number type.
    #[error("its {0} is not finite in this number type; give numbers within the type's range")]
    NotFinite(&'static str),
    /// The named axis or quaternion is zero.
    #[error("its {0} has no length; give one that is not zero")]
    ZeroLength(&'static str),
    /// The named property has this negative value.
    #[error("its {0} is {1}; make it zero or positive")]
    Negative(&'static str, f64),
    /// Its range has these ends, which are in the wrong order or not numbers.
    #[error("its range is {0} to {1}; give two numbers, the lower first")]
    InvalidRange(f64, f64),
}

/// A call that cannot be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DynamicsError {
    /// An array has the wrong length.
    #[error("`{array}` has length {found}, but this model needs {expected}")]
    #[non_exhaustive]
    WrongLength {
        /// The argument's name.
        array: &'static str,
        /// The length it should have.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// An input is NaN, infinite or saturated.
    #[error("element {index} of `{array}` is not finite")]
    #[non_exhaustive]
    NotFinite {
        /// The argument's name.
        array: &'static str,
        /// The first such element.
        index: usize,
    },
    /// A joint's quaternion is zero.
    #[error("the quaternion of {label} is zero; for no turn, give (1, 0, 0, 0)")]
    #[non_exhaustive]
    ZeroQuaternion {
        /// The joint's index.
        joint: usize,
        /// The joint as the message names it.
        label: String,
    },
    /// The mass matrix is singular: a joint's acceleration takes no force.
    #[error("{label} moves no inertia that other joints do not; give its link mass and inertia, or the joint armature")]
    #[non_exhaustive]
    SingularJoint {
        /// The joint's index.
        joint: usize,
        /// The joint as the message names it.
        label: String,
    },
    /// A frame is on a link that the model does not have.
    #[error("there is no link {link}; this model has {count}")]
    #[non_exhaustive]
    UnknownLink {
        /// The index given.
        link: usize,
        /// The number of links.
        count: usize,
    },
    /// A joint's index is one that the model does not have.
    #[error("there is no joint {joint}; this model has {count}")]
    #[non_exhaustive]
    UnknownJoint {
        /// The index given.
        joint: usize,
        /// The number of joints.
        count: usize,
    },
    /// The model has no centre of mass.
    #[error("the model has no mass, and so no centre of mass; give a link mass")]
    NoMass,
    /// A target of inverse kinematics has a number that makes no sense.
    #[error("target {target}: {problem}")]
    #[non_exhaustive]
    InvalidTarget {
        /// The target's index.
        target: usize,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A tolerance of inverse kinematics makes no sense.
    #[error("a tolerance is negative or not finite; make it zero or positive")]
    InvalidTolerance,
    /// A frame's pose is not finite, or its quaternion is zero.
    #[error("the frame's pose is not finite, or its quaternion is zero")]
    InvalidFrame,
    /// The inputs are finite, but the result is not.
    #[error("the result is too large for the number type; check the units of the inputs")]
    Overflow,
    /// A state of a batch failed. The results of those that did not fail are written.
    #[error("state {state} of the batch: {error}")]
    #[non_exhaustive]
    InBatch {
        /// The first state that failed.
        state: usize,
        /// Why it failed.
        error: Box<DynamicsError>,
    },
}

/// How messages name an element: `link "wrist"`, or `link 3` if it has no name.
pub(crate) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}
