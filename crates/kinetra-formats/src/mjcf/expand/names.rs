//! Which attributes are names, and which refer to them.

use std::collections::HashSet;

use crate::error::Loaded;
use crate::xml::{Document, Element, Id};

/// The sections whose items refer to the tree of bodies, each after those that it may refer to.
pub const REFERRING_SECTIONS: [&str; 5] = ["contact", "tendon", "equality", "actuator", "sensor"];

/// An attribute that holds the name of another element.
pub struct Reference {
    pub holder: Id,
    pub attribute: String,
    pub kind: String,
    pub name: String,
}

impl Reference {
    pub fn is_to_world(&self) -> bool {
        self.kind == "body" && self.name == "world"
    }

    /// The flex and the number, if it has the form of the name that MuJoCo gives the body of a flex's point.
    pub fn as_vertex(&self) -> Option<(&str, u32)> {
        let (flex, number) = self.name.rsplit_once('_').filter(|_| self.kind == "body")?;
        Some((flex, number.parse().ok()?))
    }
}

/// What an item of one of the [`REFERRING_SECTIONS`] refers to, but for assets and classes.
pub fn references(item: Element) -> Vec<Reference> {
    let mut found = Vec::new();
    for holder in item.descendants() {
        let named_kind = |attribute| holder.peek(attribute).map(|kind| kind.text().trim_start_matches('x'));
        for (attribute, name) in holder.attributes().filter(|(_, name)| !name.is_empty()) {
            let kind = match attribute.trim_end_matches(['1', '2']) {
                "joint" | "jointinparent" => Some("joint"),
                "site" | "refsite" | "cranksite" | "slidersite" | "sidesite" => Some("site"),
                "body" | "subtree" => Some("body"),
                kind @ ("geom" | "tendon" | "actuator" | "camera") => Some(kind),
                "flex" => Some("flexcomp"),
                "objname" => named_kind("objtype"),
                "refname" => named_kind("reftype"),
                _ => None,
            };
            found.extend(kind.map(|kind| Reference {
                holder: holder.id(),
                attribute: attribute.to_owned(),
                kind: kind.to_owned(),
                name: name.to_owned(),
            }));
        }
    }
    found
}

/// The kinds and names of the elements that are being copied.
#[derive(Default)]
pub struct Copied(HashSet<(String, String)>);

impl Copied {
    pub fn add_tree(&mut self, top: Element) {
        for element in top.descendants() {
            self.add(if element.tag() == "freejoint" { "joint" } else { element.tag() }, element);
        }
    }

    pub fn add(&mut self, kind: &str, element: Element) {
        self.0.extend(element.peek("name").map(|name| (kind.to_owned(), name.text().to_owned())));
    }

    pub fn all(&self) -> impl Iterator<Item = &(String, String)> {
        self.0.iter()
    }

    pub fn has(&self, reference: &Reference) -> bool {
        self.0.contains(&(reference.kind.clone(), reference.name.clone())) || self.vertex(reference).is_some()
    }

    /// The flex and the number, if it refers to the body that MuJoCo makes of a copied flex's point.
    fn vertex<'a>(&self, reference: &'a Reference) -> Option<(&'a str, u32)> {
        let is_copied = |kind: &str, name: &str| self.0.contains(&(kind.to_owned(), name.to_owned()));
        reference.as_vertex().filter(|(flex, _)| is_copied("flexcomp", flex) && !is_copied("body", &reference.name))
    }

    /// Copies an item to the end of `section`, with new names for itself and for what it refers to among these.
    pub fn copy_item(
        &self,
        document: &mut Document,
        (item, section): (Id, Id),
        renamed: &dyn Fn(&str) -> String,
    ) -> Loaded<Vec<(Id, Id)>> {
        let pairs = document.copy(item, section)?;
        for reference in references(document.element(pairs[0].1)).into_iter().filter(|it| self.has(it)) {
            let of_vertex = self.vertex(&reference).map(|(flex, number)| format!("{}_{number}", renamed(flex)));
            document.set(
                reference.holder,
                &reference.attribute,
                of_vertex.unwrap_or_else(|| renamed(&reference.name)),
            )?;
        }
        rename(document, &pairs[..1], &["name"], renamed)?;
        Ok(pairs)
    }
}

/// Changes these attributes of each copy that has them.
pub fn rename(
    document: &mut Document,
    pairs: &[(Id, Id)],
    attributes: &[&str],
    renamed: &dyn Fn(&str) -> String,
) -> Loaded {
    for &(_, copy) in pairs {
        for attribute in attributes {
            if let Some(name) = document.element(copy).peek(attribute).filter(|name| !name.text().is_empty()) {
                document.set(copy, attribute, renamed(name.text()))?;
            }
        }
    }
    Ok(())
}
