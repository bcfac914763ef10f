//! An index of what refers to the tree of bodies, so that a `<replicate>` need not search the whole model.

use std::collections::{BTreeSet, HashMap};

use super::names::{Copied, REFERRING_SECTIONS, references};
use crate::xml::{Document, Element, Id};

/// An item's section, by its place in [`REFERRING_SECTIONS`], and its place among all items.
type Place = (usize, usize);

/// The items of one model's [`REFERRING_SECTIONS`].
#[derive(Default)]
pub struct Referrers {
    /// How many of the model's sections are indexed. Copies add more at the end.
    section_count: usize,
    items: Vec<Id>,
    /// By the kind and the name of what they refer to.
    by_target: HashMap<(String, String), Vec<Place>>,
}

impl Referrers {
    /// Takes out of the model what refers to the copied elements, and returns those of them that are copied too.
    pub fn take(&mut self, document: &mut Document, root: Id, copied: &mut Copied) -> Vec<(&'static str, Id)> {
        self.index_new_sections(document.element(root));
        let mut pending: BTreeSet<_> = copied.all().filter_map(|it| self.by_target.remove(it)).flatten().collect();
        let mut items = Vec::new();
        while let Some((section, number)) = pending.pop_first() {
            let (section, item) = (REFERRING_SECTIONS[section], self.items[number]);
            let element = document.element(item);
            if element.parent().is_none() {
                continue;
            }
            let is_inside = || references(element).iter().all(|it| copied.has(it) || it.is_to_world());
            if ["sensor", "tendon"].contains(&section) || is_inside() {
                copied.add(section, element);
                let target = element.peek("name").map(|name| (section.to_owned(), name.text().to_owned()));
                pending.extend(target.and_then(|target| self.by_target.remove(&target)).into_iter().flatten());
                items.push((section, item));
            } else {
                element.warn_by_name("it is left out, as in MuJoCo: it joins a <replicate> to something outside");
            }
            document.detach(item);
        }
        items
    }

    fn index_new_sections(&mut self, root: Element) {
        for section in root.children_from(self.section_count) {
            self.section_count += 1;
            let Some(rank) = REFERRING_SECTIONS.iter().position(|&tag| tag == section.tag()) else { continue };
            for item in section.children() {
                let references = references(item);
                if references.is_empty() && section.tag() == "sensor" {
                    item.warn_by_name("it is kept once, whereas MuJoCo copies it again for each replica");
                }
                for reference in references {
                    let flex = reference.as_vertex().map(|(flex, _)| ("flexcomp".to_owned(), flex.to_owned()));
                    for target in flex.into_iter().chain([(reference.kind, reference.name)]) {
                        self.by_target.entry(target).or_default().push((rank, self.items.len()));
                    }
                }
                self.items.push(item.id());
            }
        }
    }
}
