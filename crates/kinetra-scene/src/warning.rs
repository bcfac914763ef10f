//! Notes on what was not applied, or looks wrong.

use std::fmt;
use std::path::PathBuf;

/// Something that would change the physics and was not applied, or that looks wrong.
///
/// Prints as: `fish.xml:7: <option density> is not applied`
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The file that it concerns, if any.
    pub file: Option<PathBuf>,
    /// The line in that file, counted from 1.
    pub line: Option<u32>,
    /// What happened.
    pub message: String,
}

impl Warning {
    /// A warning that concerns no file.
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: None, line: None, message: message.into() }
    }

    /// Points it at a line of a file.
    #[must_use]
    pub fn at(self, file: impl Into<PathBuf>, line: u32) -> Self {
        Self { file: Some(file.into()), line: Some(line), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: {}", file.display(), self.message),
            (Some(file), None) => write!(f, "{}: {}", file.display(), self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}
