//! Pairs of nearby colliders, and the patches where they touch.

mod amend;
mod fresh;
mod hook;
mod lent;
mod narrow;
mod pair;
mod patch;
mod report;
mod rocking;
mod round;
mod seam;
mod stored;
mod view;

pub(crate) use fresh::{ContactModel, turned};
pub(crate) use hook::Hook;
pub use hook::PendingContact;
use kinetra_collision::internal::PairCache;
use kinetra_math::{Pose, Scalar};
pub(crate) use narrow::Scratch;
pub(crate) use patch::{Patch, PatchColumns, PatchForces, PatchPoint};
pub(crate) use report::Touch;
pub(crate) use seam::Footing;
pub use view::{Contact, ContactPoint};

use crate::store::{ActiveList, Adjacency, Arena, Colours, NONE, grown};

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts<S> {
    pub pairs: Arena<Pair<S>>,
    /// The pairs at each collider.
    pub graph: Adjacency,
    /// The pairs of which a side may be moving.
    watches: Vec<Watch<S>>,
    /// By collider, the farthest that a point of it moved in the last step (m).
    pub travel: Vec<S>,
    pub patches: Arena<Patch<S>>,
    /// By patch.
    pub ties: Vec<Tie<S>>,
    /// The patches of awake nodes.
    pub active: ActiveList,
    colours: Colours,
    /// Pairs that may have begun or ceased to touch in this step, or that had an impact.
    stirred: ActiveList,
    /// The colliders that may have patches against more than one that is immovable, and so be at a seam.
    grounded: ActiveList,
}

/// Two colliders whose boxes overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<S> {
    /// The first is the one that forces do not move, or else the larger. Manifolds are in its frame.
    pub colliders: [u32; 2],
    /// Its place among the watches, or [`NONE`].
    watch: u32,
    pub first_patch: u32,
    /// The second collider in the first's frame, when they were last collided.
    pose: Pose<S>,
    /// How far the second may move from there before they must be collided again (m). Negative: at once.
    allowance: S,
    cache: PairCache<S>,
    /// Whether the last event about it was that it began to touch.
    reported: bool,
}

/// The little that every step needs of a pair.
#[derive(Clone, Copy, Debug)]
struct Watch<S> {
    pair: u32,
    colliders: [u32; 2],
    /// How much farther the two may travel, together, before the pair is looked at (m).
    slack: S,
}

/// A patch's place in the graph of bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie<S> {
    pub pair: u32,
    /// The pair's next patch, or [`NONE`].
    pub next: u32,
    pub bodies: [u32; 2],
    pub nodes: [u32; 2],
    /// [`LINKED`](crate::store::LINKED) if a side is a link.
    pub colour: u8,
    pub point_count: u8,
    pub touching: bool,
    /// Whether a surface moves by itself, which keeps the island awake.
    pub restless: bool,
    /// The load to expect from its masses and speeds, if its manifold is new in this step (m/s²).
    pub expected_load: S,
}

impl<S: Scalar> Contacts<S> {
    pub fn add_collider(&mut self, collider: u32) {
        *grown(&mut self.travel, collider, S::ZERO) = S::ZERO;
    }

    #[inline]
    pub fn patches_of(&self, pair: u32) -> impl Iterator<Item = u32> {
        let some = |patch| (patch != NONE).then_some(patch);
        std::iter::successors(some(self.pairs[pair].first_patch), move |&patch| some(self.ties[patch as usize].next))
    }
}

/// No point within `radius` of a frame's origin moves farther than this as the frame goes between two poses (m).
#[inline]
pub(crate) fn displacement<S: Scalar>(from: Pose<S>, to: Pose<S>, radius: S) -> S {
    let half_turn_sine = (from.rotation.inverse() * to.rotation).vector().length();
    (to.translation - from.translation).length() + half_turn_sine * S::TWO * radius
}
