//! What can be wrong with a scene.

use std::fmt;

use kinetra_collision::ShapeError;
use kinetra_dynamics::ModelError;

/// The kinds of thing that a scene holds. Names are unique within a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the type of the same name")]
pub enum ItemKind {
    Options,
    Body,
    Joint,
    Collider,
    Visual,
    Site,
    Actuator,
    Tendon,
    Coupling,
    Constraint,
    Exclusion,
    ContactPair,
    Keyframe,
    Sensor,
    Deformable,
    CompliantDistance,
}

impl fmt::Display for ItemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Options => "options",
            Self::Body => "body",
            Self::Joint => "joint",
            Self::Collider => "collider",
            Self::Visual => "visual",
            Self::Site => "site",
            Self::Actuator => "actuator",
            Self::Tendon => "tendon",
            Self::Coupling => "coupling",
            Self::Constraint => "constraint",
            Self::Exclusion => "exclusion",
            Self::ContactPair => "contact pair",
            Self::Keyframe => "keyframe",
            Self::Sensor => "sensor",
            Self::Deformable => "deformable",
            Self::CompliantDistance => "compliant distance",
        })
    }
}

/// A refused edit, or a scene that cannot be simulated.
///
/// Prints as: `body "wrist": its mass is -0.3; make it finite and not negative`
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A look-up by name found nothing.
    #[error("the scene has no {kind} named {name:?}")]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for.
        kind: ItemKind,
        /// The name that was given.
        name: String,
    },
    /// Two items of one kind share a name.
    #[error("more than one {kind} is named {name:?}; rename one, or attach under another prefix")]
    #[non_exhaustive]
    DuplicateName {
        /// The kind of both items.
        kind: ItemKind,
        /// Their name.
        name: String,
    },
    /// A [`BodyId`](crate::BodyId) that this scene does not hold.
    #[error("the body has been removed, or belongs to another scene")]
    UnknownBody,
    /// A shape cannot be made.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The scene does not fit a dynamics model of the chosen number type.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// An item holds a value, or refers to something, that it may not.
    #[error("{item}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The kind of the item.
        kind: ItemKind,
        /// Its name, which may be empty.
        name: String,
        /// The item in words, by its place if it has no name: `collider 2 of body "hand"`.
        item: String,
        /// What is wrong, and what to do.
        problem: String,
    },
}

/// Names an item in an error. It costs nothing until there is one.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    kind: ItemKind,
    name: &'a str,
    index: Option<usize>,
    owner: Option<&'a Item<'a>>,
}

impl<'a> Item<'a> {
    pub fn new(kind: ItemKind, name: &'a str) -> Self {
        Self { kind, name, index: None, owner: None }
    }

    pub fn numbered(kind: ItemKind, name: &'a str, index: usize) -> Self {
        Self { kind, name, index: Some(index), owner: None }
    }

    pub fn part(&'a self, kind: ItemKind, name: &'a str, index: usize) -> Self {
        Self { kind, name, index: Some(index), owner: Some(self) }
    }

    pub fn error(&self, problem: impl fmt::Display) -> SceneError {
        let (item, problem) = (self.to_string(), problem.to_string());
        SceneError::Invalid { kind: self.kind, name: self.name.to_owned(), item, problem }
    }

    pub fn require(&self, holds: bool, problem: &str) -> Result<(), SceneError> {
        if holds { Ok(()) } else { Err(self.error(problem)) }
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name, self.index) {
            ("", Some(index)) => write!(f, "{} {index}", self.kind)?,
            ("", None) => write!(f, "the {}", self.kind)?,
            (name, _) => write!(f, "{} {name:?}", self.kind)?,
        }
        self.owner.map_or(Ok(()), |owner| write!(f, " of {owner}"))
    }
}
