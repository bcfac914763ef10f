//! The warnings that readers give, and those for whatever they left unread.

use std::collections::HashMap;

use kinetra_scene::Warning;

use super::{Document, Element, Usage};

/// For each message, the first node that it was given for, and how many times it was given.
#[derive(Default)]
pub(super) struct Log(HashMap<String, (usize, usize)>);

impl Element<'_> {
    /// Adds a warning at this element. Warnings with the same words become one.
    pub fn warn(self, message: impl Into<String>) {
        let mut log = self.document.warnings.borrow_mut();
        let (first, count) = log.0.entry(message.into()).or_insert((self.index, 0));
        (*first, *count) = (self.index.min(*first), *count + 1);
    }

    /// Adds a warning that starts by naming this element.
    pub fn warn_by_name(self, message: impl std::fmt::Display) {
        self.warn(format!("{}: {message}", self.describe()));
    }
}

impl Document {
    /// Every warning, in the order of the files and their lines.
    pub fn into_warnings(self) -> Vec<Warning> {
        self.warn_of_unread();
        let mut entries: Vec<_> = self.warnings.take().0.into_iter().map(|(message, place)| (place, message)).collect();
        entries.sort_unstable();
        let warning = |((index, count), message): ((usize, usize), String)| {
            let message = if count > 1 { format!("{message} ({count} places)") } else { message };
            Warning::new(message).at(&self.files[self.nodes[index].file], self.nodes[index].line)
        };
        entries.into_iter().map(warning).collect()
    }

    fn warn_of_unread(&self) {
        let mut pending = vec![self.root()];
        while let Some(element) = pending.pop() {
            for attribute in element.node().attributes.iter().filter(|attribute| !attribute.read.get()) {
                element.warn(format!("<{} {}> is not applied", element.tag(), attribute.name));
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
