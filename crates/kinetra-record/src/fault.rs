//! What is wrong with a file's content, and where.

use std::fmt::Display;

use crate::{Step, path_text};

/// What is wrong with a file's content.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    /// From the inside out.
    path: Vec<Step>,
    problem: String,
    is_unknown: bool,
}

/// What reading gives.
pub type Read<T = ()> = Result<T, Fault>;

/// Fails with `problem` unless the content `holds`.
#[inline]
pub fn ensure(holds: bool, problem: &'static str) -> Read {
    if holds { Ok(()) } else { Err(Fault::new(problem)) }
}

impl Fault {
    /// A fault whose place is yet to be given.
    #[cold]
    pub fn new(problem: impl Display) -> Self {
        Self(Box::new(Details { path: Vec::new(), problem: problem.to_string(), is_unknown: false }))
    }

    /// A field or a variant that only a later version can have written.
    #[cold]
    pub fn unknown(name: &str) -> Self {
        Self(Box::new(Details { path: Vec::new(), problem: name.escape_debug().to_string(), is_unknown: true }))
    }

    /// The same, within a field.
    #[cold]
    pub fn within(mut self, field: &str) -> Self {
        self.0.path.push(Step::Field(field.into()));
        self
    }

    /// The same, within an item of a list.
    #[cold]
    pub fn at(mut self, index: usize) -> Self {
        self.0.path.push(Step::Item(index));
        self
    }

    /// Where it is, such as `bodies.items[3].pose`.
    pub fn place(&self) -> String {
        path_text(self.0.path.iter().rev())
    }

    /// What is wrong; or the name, if it is [unknown](Self::is_unknown).
    pub fn problem(&self) -> &str {
        &self.0.problem
    }

    /// Whether it is a name that this version does not know.
    pub fn is_unknown(&self) -> bool {
        self.0.is_unknown
    }
}
