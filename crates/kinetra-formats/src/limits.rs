//! How much one load may hold. A few lines of a file can ask for any amount, so each kind of thing is counted.

use std::cell::Cell;

use crate::LoadProblem;

/// How deeply the elements of one file may nest.
pub const MOST_DEPTH: usize = 100_000;
/// On one element, whose attributes are searched one by one.
pub const MOST_ATTRIBUTES: usize = 256;
/// In a name, which messages and copies repeat.
pub const MOST_NAME_BYTES: usize = 1024;

/// What is counted, over a model's file and all that it names.
#[derive(Clone, Copy)]
pub enum Limit {
    Files,
    TextBytes,
    Elements,
    Attributes,
    Bodies,
    Shapes,
    AssetBytes,
    MeshParts,
    Heights,
    FlexParts,
    KeyframeValues,
    /// Work that is the product of two sizes, in units of about one element's reading.
    Visits,
}

impl Limit {
    const COUNT: usize = Self::Visits as usize + 1;

    fn most(self) -> (usize, &'static str) {
        match self {
            Self::Files => (10_000, "XML files"),
            Self::TextBytes => (256 << 20, "bytes of XML, with its copies"),
            Self::Elements => (2_000_000, "elements, with its copies"),
            Self::Attributes => (10_000_000, "attributes, with its copies"),
            Self::Bodies => (500_000, "bodies"),
            Self::Shapes => (1_000_000, "shapes"),
            Self::AssetBytes => (1 << 30, "bytes of meshes and height fields"),
            Self::MeshParts => (10_000_000, "vertices and triangles in its meshes"),
            Self::Heights => (40_000_000, "heights in its height fields"),
            Self::FlexParts => (4_000_000, "vertices and elements in its flexes"),
            Self::KeyframeValues => (10_000_000, "keyframes times bodies, coordinates and controls"),
            Self::Visits => (20_000_000, "repeated visits to its parts"),
        }
    }

    pub fn check(self, count: usize) -> Result<(), LoadProblem> {
        let (most, what) = self.most();
        at_most(most, what, count)
    }
}

pub fn at_most(most: usize, what: &'static str, count: usize) -> Result<(), LoadProblem> {
    if count <= most { Ok(()) } else { Err(LoadProblem::TooLarge { what, most }) }
}

/// How much of each [`Limit`] a load has used.
#[derive(Default)]
pub struct Budget([Cell<usize>; Limit::COUNT]);

impl Budget {
    /// The total that `count` more would make, if that is allowed.
    pub fn afford(&self, limit: Limit, count: usize) -> Result<usize, LoadProblem> {
        let total = self.0[limit as usize].get().saturating_add(count);
        limit.check(total).map(|()| total)
    }

    pub fn spend(&self, limit: Limit, count: usize) -> Result<(), LoadProblem> {
        self.afford(limit, count).map(|total| self.0[limit as usize].set(total))
    }
}
