//! The record of what was repaired in a mesh.

use std::collections::HashSet;

use super::sorted;
use crate::Warning;
use crate::error::Item;

/// Counts each kind of repair, so that a thousand welded vertices make one warning.
pub struct Repairs<'a> {
    pub item: Item<'a>,
    kinds: Vec<Repair>,
}

struct Repair {
    noun: &'static str,
    what: &'static str,
    first: usize,
    more: usize,
}

impl<'a> Repairs<'a> {
    pub fn new(item: Item<'a>) -> Self {
        Self { item, kinds: Vec::new() }
    }

    pub fn note(&mut self, noun: &'static str, index: usize, what: &'static str) {
        match self.kinds.iter_mut().find(|kind| kind.what == what) {
            Some(kind) => (kind.first, kind.more) = (kind.first.min(index), kind.more + 1),
            None => self.kinds.push(Repair { noun, what, first: index, more: 0 }),
        }
    }

    /// The elements on their welded vertices, each with its index, less those that repeat a corner or another element.
    pub fn distinct<const N: usize>(
        &mut self,
        noun: &'static str,
        welded: &[u32],
        elements: &[[u32; N]],
    ) -> Vec<(usize, [u32; N])> {
        let (mut seen, mut kept) = (HashSet::with_capacity(elements.len()), Vec::with_capacity(elements.len()));
        for (index, element) in elements.iter().enumerate() {
            let element = element.map(|vertex| welded[vertex as usize]);
            let key = sorted(element);
            if key.windows(2).any(|pair| pair[0] == pair[1]) {
                self.note(noun, index, "has an edge without length, and is left out");
            } else if seen.insert(key) {
                kept.push((index, element));
            } else {
                self.note(noun, index, "repeats another, and is left out");
            }
        }
        kept
    }

    pub fn into_warnings(self) -> Vec<Warning> {
        let warning = |Repair { noun, what, first, more }| {
            let others = if more == 0 { String::new() } else { format!("; so with {more} more") };
            Warning::new(format!("{}: its {noun} {first} {what}{others}", self.item))
        };
        self.kinds.into_iter().map(warning).collect()
    }
}
