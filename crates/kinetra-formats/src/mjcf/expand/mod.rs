//! `<attach>` and `<replicate>`, which become frames of renamed copies before anything else is read.

mod attach;
mod keyframes;
mod names;
mod referrers;
mod replicate;

use std::path::{Path, PathBuf};

pub use keyframes::{AttachedKeyframes, attached_keyframes};

use crate::error::Loaded;
use crate::xml::{Document, Element, Id};

/// What the copies leave for the reader.
#[derive(Default)]
pub struct Expansion {
    /// The number and the folder of each attached model.
    pub models: Vec<(usize, PathBuf)>,
    pub keyframes: Vec<AttachedKeyframes>,
}

/// Expands the includes, attachments and replicas of the loaded model.
pub fn expand(document: &mut Document, folder: &Path) -> Loaded<Expansion> {
    let (root, mut files) = (document.root().id(), attach::Files::default());
    let keyframes = expand_model(document, root, folder, &mut files)?;
    Ok(Expansion { models: files.folders(document), keyframes })
}

fn expand_model(
    document: &mut Document,
    root: Id,
    folder: &Path,
    files: &mut attach::Files,
) -> Loaded<Vec<AttachedKeyframes>> {
    document.expand_includes(root, folder)?;
    let mut attacher = attach::Attacher::new(document, root, folder, files)?;
    let mut replicator = replicate::Replicator::new(document.element(root), folder)?;
    for generator in generators(document.element(root)) {
        match document.element(generator).tag() {
            "attach" => attacher.attach(document, generator)?,
            _ => replicator.expand(document, generator, &mut attacher.keyframes)?,
        }
    }
    child_ids(document.element(root)).into_iter().for_each(|section| document.prune(section));
    Ok(attacher.keyframes)
}

/// In the order in which they end, so that each is expanded before those around it.
fn generators(root: Element) -> Vec<Id> {
    let mut pending: Vec<_> = root.children().filter(|section| section.tag() == "worldbody").collect();
    let mut found = Vec::new();
    while let Some(element) = pending.pop() {
        found.extend(["attach", "replicate"].contains(&element.tag()).then_some(element.id()));
        if ["worldbody", "body", "frame", "replicate"].contains(&element.tag()) {
            pending.extend(element.children());
        }
    }
    found.reverse();
    found
}

/// Adds an empty section to the end of a model.
fn add_section(document: &mut Document, root: Id, tag: &str, source: Id) -> Loaded<Id> {
    let section = document.create(tag, source)?;
    document.append(root, section);
    Ok(section)
}

fn child_ids(element: Element) -> Vec<Id> {
    element.children().map(Element::id).collect()
}

fn item_ids(root: Element, section: &str) -> Vec<Id> {
    let items = root.children().filter(|child| child.tag() == section).flat_map(Element::children);
    items.filter(|item| item.parent().is_some()).map(Element::id).collect()
}
