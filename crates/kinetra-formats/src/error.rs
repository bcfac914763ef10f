//! Why a file cannot be loaded.

use std::fmt;
use std::path::{Path, PathBuf};

use kinetra_collision::ShapeError;
use kinetra_scene::{SceneError, Warning};

pub(crate) type Loaded<T = ()> = Result<T, LoadError>;

/// Where a file is wrong, how, and what to do.
///
/// Prints as: `arm.urdf:42: <mass> in <link name="wrist">: value="-0.3" is not valid; give a number that is not negative`
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct LoadError {
    /// The model's file, or one that it includes.
    pub file: PathBuf,
    /// Counted from 1; `None` if the file could not be read at all.
    pub line: Option<u32>,
    /// The element, with the nearest name: `<geom> in <body name="hand">`. Empty if there is none.
    pub element: String,
    /// What is wrong. It prints with its remedy.
    pub problem: LoadProblem,
}

impl LoadError {
    pub(crate) fn in_file(file: &Path, line: Option<u32>, problem: LoadProblem) -> Self {
        Self { file: file.to_owned(), line, element: String::new(), problem }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if !self.element.is_empty() {
            write!(f, ": {}", self.element)?;
        }
        write!(f, ": {}", self.problem)
    }
}

/// What is wrong with a file. Each prints as the problem, a semicolon and the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadProblem {
    /// The system could not read the file, for this reason.
    #[error("cannot read it: {0}; check the path and its permissions")]
    Unreadable(String),
    /// The text is not XML, for this reason.
    #[error("it is not well-formed XML: {0}; correct the markup")]
    Syntax(String),
    /// The root element is of no known format.
    #[error("the format is unknown; give a file whose root element is <mujoco> (MJCF) or <robot> (URDF)")]
    UnknownFormat,
    /// This required attribute or element is absent.
    #[error("{0} is missing; add it")]
    Missing(String),
    /// An attribute holds something that it may not.
    #[error("{attribute}=\"{value}\" is not valid; give {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// Its name.
        attribute: Box<str>,
        /// The start of its text.
        value: Box<str>,
        /// What it may hold.
        expected: Box<str>,
    },
    /// A name refers to nothing.
    #[error("there is no {kind} named {name:?}; correct the name")]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for.
        kind: &'static str,
        /// The name that was given.
        name: String,
    },
    /// Two elements of one kind share a name.
    #[error("more than one {kind} is named {name:?}; rename one")]
    #[non_exhaustive]
    DuplicateName {
        /// The kind of both.
        kind: &'static str,
        /// Their name.
        name: String,
    },
    /// A mesh, a height field or an included file is not there.
    #[error("cannot find {name:?}; {}", where_to_put(.name, .tried))]
    #[non_exhaustive]
    FileNotFound {
        /// As the model spells it.
        name: String,
        /// Where it was looked for, in order.
        tried: Vec<PathBuf>,
    },
    /// A mesh or a height field cannot be decoded.
    #[error("cannot decode {}: {reason}; export the file again", .path.display())]
    #[non_exhaustive]
    InvalidAsset {
        /// Its file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The model is past one of the limits that the manual's page on file formats lists.
    #[error("it has more than {most} {what}; make it smaller, or load its parts separately")]
    #[non_exhaustive]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many are allowed.
        most: usize,
    },
    /// The element breaks this rule of its format.
    #[error("{0}")]
    Rule(String),
    /// The load is [strict](crate::LoadOptions::strict), and the file asks for these things, which are not applied.
    #[error("a strict load refuses what is not applied; remove the following, or allow warnings:{}", lines(.0))]
    Unsupported(Vec<Warning>),
    /// A shape cannot be made.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The element describes something that a scene may not hold.
    #[error(transparent)]
    Scene(Box<SceneError>),
}

impl From<SceneError> for LoadProblem {
    fn from(error: SceneError) -> Self {
        Self::Scene(Box::new(error))
    }
}

pub(crate) fn has_xacro_expression(text: &str) -> bool {
    text.contains("${") || text.contains("$(")
}

fn where_to_put(name: &str, tried: &[PathBuf]) -> String {
    if has_xacro_expression(name) {
        return "run xacro on the file first".to_owned();
    }
    let tried: Vec<_> = tried.iter().map(|path| path.display().to_string()).collect();
    format!("correct the path, or put the file at one of those tried: {}", tried.join(", "))
}

fn lines(warnings: &[Warning]) -> String {
    warnings.iter().flat_map(|warning| ["\n  ".to_owned(), warning.to_string()]).collect()
}
