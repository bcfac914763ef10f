//! A node of the bounding volume hierarchy: four boxes, laid out to be tested at once.

use kinetra_math::{Scalar, Vec3};

use super::gauge::{Corners, bits};
use crate::Aabb;

pub(super) const WIDTH: usize = 4;
pub(super) const NONE: u32 = u32::MAX;
/// Marks a child as an item rather than a node.
pub(super) const ITEM: u32 = 1 << 31;

/// A subtree is rebuilt after this many changes per item.
pub(super) const WEAR_PER_ITEM: u32 = 8;

/// A place in the tree: a node and one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    pub const NONE: Self = Self(NONE);

    pub fn new(node: usize, child: usize) -> Self {
        Self((node * WIDTH + child) as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / WIDTH
    }

    pub fn child(self) -> usize {
        self.0 as usize % WIDTH
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Node<S> {
    /// An empty place holds an inverted box.
    pub corners: Corners<S>,
    /// Filled from the front.
    pub children: [u32; WIDTH],
    pub parent: Slot,
    /// Items below this node.
    pub items: u32,
    /// Changes below this node since it was built.
    pub wear: u32,
    /// The node's [`girth`] when its children last changed.
    pub settled_girth: S,
}

/// The sum of a box's sides. Unlike an area, it tells flat boxes apart and stays in fixed point's range.
#[inline]
pub(super) fn girth<S: Scalar>(aabb: &Aabb<S>) -> S {
    let size = aabb.max - aabb.min;
    size.x + size.y + size.z
}

/// The places whose bits are set.
#[inline(always)]
pub(super) fn places(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize % WIDTH);
        bits &= bits.wrapping_sub(1);
        place
    })
}

impl<S: Scalar> Node<S> {
    pub fn empty(parent: Slot) -> Self {
        Self {
            corners: [[[S::MAX; WIDTH]; 3], [[-S::MAX; WIDTH]; 3]],
            children: [NONE; WIDTH],
            parent,
            items: 0,
            wear: 0,
            settled_girth: S::ZERO,
        }
    }

    pub fn len(&self) -> usize {
        self.children.iter().filter(|&&child| child != NONE).count()
    }

    #[inline]
    pub fn aabb(&self, child: usize) -> Aabb<S> {
        let corner = |axes: &[[S; WIDTH]; 3]| Vec3::new(axes[0][child], axes[1][child], axes[2][child]);
        Aabb { min: corner(&self.corners[0]), max: corner(&self.corners[1]) }
    }

    #[inline]
    pub fn set_aabb(&mut self, child: usize, aabb: &Aabb<S>) {
        for axis in 0..3 {
            self.corners[0][axis][child] = aabb.min[axis];
            self.corners[1][axis][child] = aabb.max[axis];
        }
    }

    pub fn clear(&mut self, child: usize) {
        self.children[child] = NONE;
        self.set_aabb(child, &Aabb { min: Vec3::repeat(S::MAX), max: Vec3::repeat(-S::MAX) });
    }

    /// Whether it has seen enough changes to be rebuilt.
    pub fn is_worn(&self) -> bool {
        self.items > WIDTH as u32 && self.wear / WEAR_PER_ITEM > self.items
    }

    /// The box around all children but one.
    #[inline]
    pub fn bounds_without(&self, child: usize) -> Aabb<S> {
        self.aabb((child + 1) % WIDTH).union(self.aabb((child + 2) % WIDTH)).union(self.aabb((child + 3) % WIDTH))
    }

    /// The box around all children.
    #[inline]
    pub fn bounds(&self) -> Aabb<S> {
        let least = |[a, b, c, d]: [S; WIDTH]| a.smaller(b).smaller(c.smaller(d));
        let most = |[a, b, c, d]: [S; WIDTH]| a.larger(b).larger(c.larger(d));
        Aabb {
            min: Vec3::new(least(self.corners[0][0]), least(self.corners[0][1]), least(self.corners[0][2])),
            max: Vec3::new(most(self.corners[1][0]), most(self.corners[1][1]), most(self.corners[1][2])),
        }
    }

    /// A bit for each child that overlaps `aabb`.
    #[inline(always)]
    pub fn overlapping(&self, aabb: &Aabb<S>) -> u32 {
        let mut hit = [false; WIDTH];
        for (child, hit) in hit.iter_mut().enumerate() {
            let along = |axis: usize| {
                (self.corners[0][axis][child] <= aabb.max[axis]) & (aabb.min[axis] <= self.corners[1][axis][child])
            };
            *hit = along(0) & along(1) & along(2) & (self.children[child] != NONE);
        }
        bits(hit)
    }

    /// A bit for each place that holds a child.
    #[inline(always)]
    pub fn occupied(&self) -> u32 {
        let [a, b, c, d] = self.children;
        bits([a != NONE, b != NONE, c != NONE, d != NONE])
    }
}
