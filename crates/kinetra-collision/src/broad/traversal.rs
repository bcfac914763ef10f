//! Queries on the bounding volume hierarchy.

use kinetra_math::{Scalar, Vec3};

use super::Bvh;
use super::node::{ITEM, Node, Path, WIDTH};
use crate::Aabb;

impl<S: Scalar> Bvh<S> {
    /// Visits each item whose box overlaps or touches `aabb`, in no set order.
    #[inline]
    pub fn overlapping(&self, aabb: &Aabb<S>, mut visit: impl FnMut(u32)) {
        self.overlapping_below(0, aabb, &mut visit);
    }

    fn overlapping_below(&self, index: u32, aabb: &Aabb<S>, visit: &mut impl FnMut(u32)) {
        let node = &self.nodes[index as usize];
        let mut hits = node.overlapping(aabb);
        while hits != 0 {
            let child = node.children[hits.trailing_zeros() as usize % WIDTH];
            hits &= hits - 1;
            if child & ITEM == 0 {
                self.overlapping_below(child, aabb, visit);
            } else {
                visit(child & !ITEM);
            }
        }
    }

    /// Visits the items whose boxes `start` meets while it moves at `velocity` until time `limit`, the nearer
    /// ones first. A ray starts as a box of no size.
    ///
    /// `visit` gets the item and the limit, and returns a new limit: the time of a hit to look only for earlier
    /// ones, or a negative number to stop.
    #[inline]
    pub fn cast(&self, start: &Aabb<S>, velocity: Vec3<S>, limit: S, mut visit: impl FnMut(u32, S) -> S) {
        let path = Path::new(start, velocity, limit);
        self.nearest_first(0, limit, &|node, limit| node.entry_times(&path, limit), &mut visit);
    }

    /// Visits the items whose boxes are within the distance `limit` of `aabb`, the nearer ones first. `visit`
    /// narrows the limit, as for [`Self::cast`].
    #[inline]
    pub fn near(&self, aabb: &Aabb<S>, limit: S, mut visit: impl FnMut(u32, S) -> S) {
        self.nearest_first(0, limit, &|node, limit| node.distances(aabb, limit), &mut visit);
    }

    fn nearest_first(
        &self,
        index: u32,
        mut limit: S,
        measure: &impl Fn(&Node<S>, S) -> ([S; WIDTH], u32),
        visit: &mut impl FnMut(u32, S) -> S,
    ) -> S {
        let node = &self.nodes[index as usize];
        let (distances, mut hits) = measure(node, limit);
        while hits != 0 {
            let mut nearest = hits.trailing_zeros() as usize % WIDTH;
            let mut others = hits & (hits - 1);
            while others != 0 {
                let other = others.trailing_zeros() as usize % WIDTH;
                others &= others - 1;
                nearest = if distances[other] < distances[nearest] { other } else { nearest };
            }
            // The allowance lets ties be visited, so that the caller can break them by a rule of its own.
            if distances[nearest] - distances[nearest] * S::TOLERANCE > limit {
                break;
            }
            hits &= !(1 << nearest);
            let child = node.children[nearest];
            limit = if child & ITEM == 0 {
                self.nearest_first(child, limit, measure, visit)
            } else {
                visit(child & !ITEM, limit)
            };
        }
        limit
    }
}
