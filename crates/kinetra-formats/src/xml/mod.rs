//! An XML tree that knows where each element came from, and what has been read of it.
//!
//! It is flat and nothing recurses over it, so a chain of any length loads on any stack.

mod edit;
mod include;
mod parse;
mod values;
mod warnings;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use edit::Id;
pub use values::Attribute;

use crate::error::Loaded;
use crate::files::{self, Finder};
use crate::limits::{Budget, Limit};
use crate::{LoadError, LoadProblem};

/// What all the documents of one load have in common.
#[derive(Default)]
pub struct Shared {
    pub budget: Budget,
    pub finder: Finder,
}

/// One file, with those that it includes. The root is node 0.
#[derive(Default)]
pub struct Document {
    files: Vec<PathBuf>,
    /// By file: the index of the file whose model it is part of.
    models: Vec<usize>,
    nodes: Vec<Node>,
    warnings: RefCell<warnings::Log>,
    shared: Rc<Shared>,
}

struct Node {
    tag: String,
    file: usize,
    line: u32,
    parent: Option<usize>,
    attributes: Vec<StoredAttribute>,
    children: Vec<usize>,
    text: String,
    usage: Cell<Usage>,
}

#[derive(Clone)]
struct StoredAttribute {
    name: String,
    value: String,
    read: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// It gets one warning, whatever it holds.
    Unread,
    /// Its unread attributes and children get warnings.
    Read,
    /// Nothing in it gets a warning.
    Ignored,
}

impl Document {
    pub fn root(&self) -> Element<'_> {
        Element { document: self, index: 0 }
    }
}

/// An element of a [`Document`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document,
    index: usize,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.document.nodes[self.index]
    }

    pub fn tag(self) -> &'a str {
        &self.node().tag
    }

    pub fn text(self) -> &'a str {
        &self.node().text
    }

    pub fn file(self) -> &'a Path {
        &self.document.files[self.node().file]
    }

    /// Every child, without marking any as read.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Element<'a>> {
        self.children_from(0)
    }

    /// Its children but for the first `start`.
    pub fn children_from(self, start: usize) -> impl DoubleEndedIterator<Item = Element<'a>> {
        self.node().children[start..].iter().map(move |&index| Element { index, ..self })
    }

    /// Itself and all below it, without marking any as read.
    pub fn descendants(self) -> impl Iterator<Item = Element<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|element| pending.extend(element.children().rev())))
    }

    /// The children with this tag. Each is marked as read when it is reached.
    pub fn all(self, tag: &str) -> impl DoubleEndedIterator<Item = Element<'a>> {
        self.children().filter(move |child| child.tag() == tag).map(Element::mark_read)
    }

    /// The first child with this tag.
    pub fn child(self, tag: &str) -> Option<Element<'a>> {
        self.all(tag).next()
    }

    pub fn required_child(self, tag: &str) -> Loaded<Element<'a>> {
        self.child(tag).ok_or_else(|| self.error(LoadProblem::Missing(format!("<{tag}>"))))
    }

    pub fn mark_read(self) -> Self {
        if self.node().usage.get() == Usage::Unread {
            self.node().usage.set(Usage::Read);
        }
        self
    }

    /// Marks it as read, even if it was ignored.
    pub fn mark_relevant(self) -> Self {
        self.node().usage.set(Usage::Read);
        self
    }

    /// Declares that nothing in it bears on the physics, or that it has had its warning.
    pub fn ignore(self) {
        self.node().usage.set(Usage::Ignored);
    }

    /// Declares that the attributes and children of these names have no bearing on the physics.
    pub fn ignore_parts(self, names: &[&str]) {
        self.node().attributes.iter().filter(|it| names.contains(&&*it.name)).for_each(|it| it.read.set(true));
        self.children().filter(|child| names.contains(&child.tag())).for_each(Element::ignore);
    }

    /// The attribute of this name, without marking it as read.
    pub fn peek(self, name: &str) -> Option<Attribute<'a>> {
        let stored = self.node().attributes.iter().find(|attribute| attribute.name == name)?;
        Some(Attribute { element: self, stored })
    }

    pub fn get(self, name: &str) -> Option<Attribute<'a>> {
        self.peek(name).inspect(|attribute| attribute.mark_read())
    }

    pub fn required(self, name: &str) -> Loaded<Attribute<'a>> {
        self.get(name).ok_or_else(|| self.error(LoadProblem::Missing(format!("the attribute `{name}`"))))
    }

    /// Its `name`, or nothing.
    pub fn name(self) -> &'a str {
        self.get("name").map_or("", Attribute::text)
    }

    pub fn error(self, problem: impl Into<LoadProblem>) -> LoadError {
        let (file, line) = (self.file().to_owned(), Some(self.node().line));
        LoadError { file, line, element: self.describe(), problem: problem.into() }
    }

    /// An error that says what is wrong and, after a semicolon, what to do.
    pub fn broken_rule(self, message: impl Into<String>) -> LoadError {
        self.error(LoadProblem::Rule(message.into()))
    }

    pub fn require(self, holds: bool, message: &str) -> Loaded {
        if holds { Ok(()) } else { Err(self.broken_rule(message)) }
    }

    pub fn shared(self) -> &'a Rc<Shared> {
        &self.document.shared
    }

    /// Counts what it adds to the load, and fails if that is too much.
    pub fn spend(self, limit: Limit, count: usize) -> Loaded {
        self.shared().budget.spend(limit, count).map_err(|problem| self.error(problem))
    }

    /// Counts a mesh's or a height field's file, which is about to be read.
    pub fn spend_on_file(self, path: &Path) -> Loaded {
        self.spend(Limit::AssetBytes, files::length(path))
    }

    /// The bytes of its own tag, attributes and text.
    pub fn size(self) -> usize {
        self.tag().len() + self.text().len() + self.attributes().map(|it| it.0.len() + it.1.len()).sum::<usize>()
    }

    /// Its tag and name; if it has no name, also those of the nearest element around it that has.
    pub fn describe(self) -> String {
        let named = |it: Element| Some(format!("<{} name={:?}>", it.tag(), it.peek("name")?.text()));
        let parent = |it: &Element<'a>| it.node().parent.map(|index| Element { index, ..self });
        named(self).unwrap_or_else(|| match std::iter::successors(parent(&self), parent).take(8).find_map(named) {
            Some(owner) => format!("<{}> in {owner}", self.tag()),
            None => format!("<{}>", self.tag()),
        })
    }
}

/// The named elements of one kind.
pub struct Names<'a, T> {
    kind: &'static str,
    values: HashMap<&'a str, T>,
}

impl<'a, T> Names<'a, T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, values: HashMap::new() }
    }

    /// Files a value under a name, unless that is empty.
    pub fn insert(&mut self, element: Element, name: &'a str, value: T) -> Loaded {
        if !name.is_empty() && self.values.insert(name, value).is_some() {
            return Err(element.error(LoadProblem::DuplicateName { kind: self.kind, name: name.to_owned() }));
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.values.get(name)
    }

    /// What an attribute refers to.
    pub fn find(&self, reference: Attribute) -> Loaded<&T> {
        let unknown = || LoadProblem::UnknownName { kind: self.kind, name: reference.text().to_owned() };
        self.get(reference.text()).ok_or_else(|| reference.element.error(unknown()))
    }
}
