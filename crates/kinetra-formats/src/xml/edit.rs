//! Changing a tree, for the elements that stand for others.

use std::cell::Cell;
use std::path::Path;

use kinetra_files::decode_text;

use super::{Document, Element, Node, StoredAttribute, Usage};
use crate::error::Loaded;
use crate::files;
use crate::limits::Limit;

/// An element, as it is known while its document changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(pub(super) usize);

impl Element<'_> {
    pub fn id(self) -> Id {
        Id(self.index)
    }

    /// Which model it was written in: 0 for the loaded one, and another number for each that is attached.
    pub fn model(self) -> usize {
        self.document.models[self.node().file]
    }

    /// Another element of its document.
    pub fn other(self, Id(index): Id) -> Self {
        Element { index, ..self }
    }

    pub fn parent(self) -> Option<Self> {
        self.node().parent.map(|index| Element { index, ..self })
    }
}

impl Document {
    pub fn element(&self, Id(index): Id) -> Element<'_> {
        Element { document: self, index }
    }

    /// Reads the file of another model, which `user` names. Its root is no part of this tree.
    pub fn add_model(&mut self, path: &Path, user: Id) -> Loaded<Id> {
        let bytes = files::read(path).map_err(|problem| self.element(user).error(problem))?;
        self.add_file(&decode_text(&bytes), path, self.files.len()).map(Id)
    }

    /// An empty element without a parent, which counts as written where `source` is.
    pub fn create(&mut self, tag: &str, source: Id) -> Loaded<Id> {
        self.element(source).spend(Limit::Elements, 1)?;
        let (&Node { file, line, .. }, usage) = (&self.nodes[source.0], Cell::new(Usage::Unread));
        let (tag, attributes, children, text) = (tag.to_owned(), Vec::new(), Vec::new(), String::new());
        self.nodes.push(Node { tag, file, line, parent: None, attributes, children, text, usage });
        Ok(Id(self.nodes.len() - 1))
    }

    /// Copies an element and all below it to the end of `parent`. Returns each original with its copy, itself first.
    pub fn copy(&mut self, original: Id, parent: Id) -> Loaded<Vec<(Id, Id)>> {
        let (mut pending, mut pairs) = (vec![(original, parent)], Vec::new());
        while let Some((original, parent)) = pending.pop() {
            let element = self.element(original);
            element.spend(Limit::TextBytes, element.size())?;
            element.spend(Limit::Attributes, element.node().attributes.len())?;
            let Node { tag, attributes, text, children, .. } = &self.nodes[original.0];
            let (tag, attributes, text, children) = (tag.clone(), attributes.clone(), text.clone(), children.clone());
            let copy = self.create(&tag, original)?;
            (self.nodes[copy.0].attributes, self.nodes[copy.0].text) = (attributes, text);
            self.append(parent, copy);
            pending.extend(children.into_iter().rev().map(|child| (Id(child), copy)));
            pairs.push((original, copy));
        }
        Ok(pairs)
    }

    pub fn append(&mut self, parent: Id, child: Id) {
        self.nodes[parent.0].children.push(child.0);
        self.nodes[child.0].parent = Some(parent.0);
    }

    /// Leaves an element without a parent. It is listed among that one's children until [`Self::prune`].
    pub fn detach(&mut self, element: Id) {
        self.nodes[element.0].parent = None;
    }

    /// Forgets the children that have been detached from an element.
    pub fn prune(&mut self, element: Id) {
        let mut children = std::mem::take(&mut self.nodes[element.0].children);
        children.retain(|&child| self.nodes[child].parent.is_some());
        self.nodes[element.0].children = children;
    }

    /// Gives an element another tag, and takes its children out of it.
    pub fn empty_as(&mut self, tag: &str, element: Id) {
        let node = &mut self.nodes[element.0];
        (node.tag, node.children) = (tag.to_owned(), Vec::new());
        node.attributes.retain(|attribute| !attribute.read.get());
    }

    /// Replaces an attribute's text, or adds one that needs no reader.
    pub fn set(&mut self, element: Id, name: &str, value: String) -> Loaded {
        self.element(element).spend(Limit::TextBytes, value.len())?;
        let attributes = &mut self.nodes[element.0].attributes;
        match attributes.iter_mut().find(|attribute| attribute.name == name) {
            Some(attribute) => attribute.value = value,
            None => attributes.push(StoredAttribute { name: name.to_owned(), value, read: Cell::new(true) }),
        }
        Ok(())
    }
}

impl<'a> Element<'a> {
    /// Every attribute's name and text, without marking any as read.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.node().attributes.iter().map(|attribute| (attribute.name.as_str(), attribute.value.as_str()))
    }
}
