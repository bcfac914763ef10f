//! The warnings that readers give, and those for whatever they left unread.

use std::collections::{BTreeSet, HashMap};

use kinetra_scene::Warning;

use super::{Document, Element, Usage};
use crate::LoadProblem;
use crate::error::Loaded;

/// For each message, the nodes that it was given for.
#[derive(Default)]
pub(super) struct Log(HashMap<(String, Kind), BTreeSet<usize>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Kind {
    /// The file asks for something that is not done.
    Unsupported,
    /// The file looks wrong, and is followed as well as may be.
    Doubtful,
}

impl Element<'_> {
    fn log(self, message: String, kind: Kind) {
        self.document.warnings.borrow_mut().0.entry((message, kind)).or_default().insert(self.index);
    }

    /// Adds a warning that something here is not applied. Warnings with the same words become one.
    pub fn warn(self, message: impl Into<String>) {
        self.log(message.into(), Kind::Unsupported);
    }

    /// Adds a warning that something here looks wrong, which even a strict load lets pass.
    pub fn doubt(self, message: impl Into<String>) {
        self.log(message.into(), Kind::Doubtful);
    }

    pub fn doubt_by_name(self, message: impl std::fmt::Display) {
        self.doubt(format!("{}: {message}", self.describe()));
    }

    pub fn warn_not_applied(self, attribute: &str) {
        self.warn(format!("<{} {attribute}> is not applied", self.tag()));
    }

    /// Adds a warning that starts by naming this element.
    pub fn warn_by_name(self, message: impl std::fmt::Display) {
        self.warn(format!("{}: {message}", self.describe()));
    }
}

impl Document {
    /// Every warning, in the order of the files and their lines. If `strict`, those of what is not applied are an error.
    pub fn into_warnings(self, strict: bool) -> Loaded<Vec<Warning>> {
        self.warn_of_unread();
        let summary = |(message, nodes): (_, BTreeSet<usize>)| Some(((*nodes.first()?, nodes.len()), message));
        let mut entries: Vec<_> = self.warnings.take().0.into_iter().filter_map(summary).collect();
        entries.sort_unstable();
        let warning = |&((index, count), (ref message, _)): &((usize, usize), (String, Kind))| {
            let message = if count > 1 { format!("{message} ({count} places)") } else { message.clone() };
            Warning::new(message).at(&self.files[self.nodes[index].file], self.nodes[index].line)
        };
        let unsupported: Vec<_> =
            entries.iter().filter(|(_, (_, kind))| *kind == Kind::Unsupported).map(warning).collect();
        if strict && !unsupported.is_empty() {
            return Err(self.root().error(LoadProblem::Unsupported(unsupported)));
        }
        Ok(entries.iter().map(warning).collect())
    }

    fn warn_of_unread(&self) {
        let mut pending = vec![self.root()];
        while let Some(element) = pending.pop() {
            for attribute in element.node().attributes.iter().filter(|attribute| !attribute.read.get()) {
                element.warn_not_applied(&attribute.name);
            }
            if !element.text().is_empty() {
                element.warn(format!("the text in <{}> is not applied", element.tag()));
            }
            for child in element.children() {
                match child.node().usage.get() {
                    Usage::Unread => child.warn(format!("<{}> in <{}> is not applied", child.tag(), element.tag())),
                    Usage::Read => pending.push(child),
                    Usage::Ignored => {}
                }
            }
        }
    }
}
