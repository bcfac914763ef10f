//! A node of the bounding volume hierarchy: four boxes, laid out to be tested at once.

use kinetra_math::{Scalar, Vec3};

use crate::Aabb;
use crate::numeric::REACH;

pub(super) const WIDTH: usize = 4;
pub(super) const NONE: u32 = u32::MAX;
/// Marks a child as an item rather than a node.
pub(super) const ITEM: u32 = 1 << 31;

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
    /// By axis, then by child. An empty place holds an inverted box.
    min: [[S; WIDTH]; 3],
    max: [[S; WIDTH]; 3],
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

#[inline(always)]
fn bits(flags: [bool; WIDTH]) -> u32 {
    u32::from(flags[0]) | u32::from(flags[1]) << 1 | u32::from(flags[2]) << 2 | u32::from(flags[3]) << 3
}

impl<S: Scalar> Node<S> {
    pub fn empty(parent: Slot) -> Self {
        Self {
            min: [[S::MAX; WIDTH]; 3],
            max: [[-S::MAX; WIDTH]; 3],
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
        Aabb { min: corner(&self.min), max: corner(&self.max) }
    }

    #[inline]
    pub fn set_aabb(&mut self, child: usize, aabb: &Aabb<S>) {
        for axis in 0..3 {
            self.min[axis][child] = aabb.min[axis];
            self.max[axis][child] = aabb.max[axis];
        }
    }

    pub fn clear(&mut self, child: usize) {
        self.children[child] = NONE;
        self.set_aabb(child, &Aabb { min: Vec3::repeat(S::MAX), max: Vec3::repeat(-S::MAX) });
    }

    /// The box around all children.
    #[inline]
    pub fn bounds(&self) -> Aabb<S> {
        let least = |[a, b, c, d]: [S; WIDTH]| a.smaller(b).smaller(c.smaller(d));
        let most = |[a, b, c, d]: [S; WIDTH]| a.larger(b).larger(c.larger(d));
        Aabb {
            min: Vec3::new(least(self.min[0]), least(self.min[1]), least(self.min[2])),
            max: Vec3::new(most(self.max[0]), most(self.max[1]), most(self.max[2])),
        }
    }

    /// A bit for each child that overlaps `aabb`.
    #[inline(always)]
    pub fn overlapping(&self, aabb: &Aabb<S>) -> u32 {
        let mut hit = [false; WIDTH];
        for (child, hit) in hit.iter_mut().enumerate() {
            let along =
                |axis: usize| (self.min[axis][child] <= aabb.max[axis]) & (aabb.min[axis] <= self.max[axis][child]);
            *hit = along(0) & along(1) & along(2) & (self.children[child] != NONE);
        }
        bits(hit)
    }

    /// When a moving box first meets each child, and a bit for each that it meets by time `limit` (the slab test).
    #[inline(always)]
    pub fn entry_times(&self, path: &Path<S>, limit: S) -> ([S; WIDTH], u32) {
        let (mut enter, mut leave) = ([S::ZERO; WIDTH], [limit; WIDTH]);
        for axis in 0..3 {
            let (near, far) =
                if path.inverse_velocity[axis] < S::ZERO { (&self.max, &self.min) } else { (&self.min, &self.max) };
            for child in 0..WIDTH {
                enter[child] =
                    ((near[axis][child] - path.front[axis]) * path.inverse_velocity[axis]).larger(enter[child]);
                leave[child] =
                    ((far[axis][child] - path.back[axis]) * path.inverse_velocity[axis]).smaller(leave[child]);
            }
        }
        let mut hit = [false; WIDTH];
        for (child, hit) in hit.iter_mut().enumerate() {
            *hit = (enter[child] <= leave[child] * (S::ONE + S::TOLERANCE)) & (self.children[child] != NONE);
        }
        (enter, bits(hit))
    }

    /// The distance from `aabb` to each child, and a bit for each that is within `limit`.
    #[inline(always)]
    pub fn distances(&self, aabb: &Aabb<S>, limit: S) -> ([S; WIDTH], u32) {
        let (mut distance, mut hit) = ([S::ZERO; WIDTH], [false; WIDTH]);
        for child in 0..WIDTH {
            let other = self.aabb(child);
            distance[child] = (other.min - aabb.max).max(aabb.min - other.max).max(Vec3::ZERO).length();
            hit[child] = (distance[child] <= limit) & (self.children[child] != NONE);
        }
        (distance, bits(hit))
    }
}

/// A box that moves in a straight line, prepared for the slab test.
pub(super) struct Path<S> {
    /// The leading corner.
    front: Vec3<S>,
    /// The trailing corner.
    back: Vec3<S>,
    inverse_velocity: Vec3<S>,
}

impl<S: Scalar> Path<S> {
    #[inline]
    pub fn new(start: &Aabb<S>, velocity: Vec3<S>, limit: S) -> Self {
        let mut path = Self { front: Vec3::ZERO, back: Vec3::ZERO, inverse_velocity: Vec3::ZERO };
        for axis in 0..3 {
            let (min, max, speed) = (start.min[axis], start.max[axis], velocity[axis].abs());
            // The padding keeps a path that runs exactly along a face from missing it. A speed too small to invert
            // is raised, and the drift that this causes is padded too.
            let drift = if speed < S::TINY { S::TINY * limit.smaller(S::from_f64(REACH)) } else { S::ZERO };
            let padding = (min.abs().larger(max.abs()) + S::ONE) * (S::EPSILON * S::TWO) + drift;
            let (low, high, inverse) = (min - padding, max + padding, S::ONE / speed.larger(S::TINY));
            (path.front[axis], path.back[axis], path.inverse_velocity[axis]) =
                if velocity[axis] < S::ZERO { (low, high, -inverse) } else { (high, low, inverse) };
        }
        path
    }
}
