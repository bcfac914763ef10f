//! The warnings that readers give, and those for whatever they left unread.

use std::collections::{BTreeSet, HashMap};

use kinetra_scene::Warning;

use super::{Document, Element, Usage};

/// For each message, the nodes that it was given for.
#[derive(Default)]
pub(super) struct Log(HashMap<String, BTreeSet<usize>>);

impl Element<'_> {
    /// Adds a warning at this element. Warnings with the same words become one.
    pub fn warn(self, message: impl Into<String>) {
        self.document.warnings.borrow_mut().0.entry(message.into()).or_default().insert(self.index);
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
    /// Every warning, in the order of the files and their lines.
    pub fn into_warnings(self) -> Vec<Warning> {
        self.warn_of_unread();
        let summary = |(message, nodes): (String, BTreeSet<usize>)| Some(((*nodes.first()?, nodes.len()), message));
        let mut entries: Vec<_> = self.warnings.take().0.into_iter().filter_map(summary).collect();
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
