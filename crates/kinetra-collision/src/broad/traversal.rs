//! Queries on the bounding volume hierarchy.

use kinetra_math::{Scalar, Vec3};

use super::Bvh;
use super::gauge::{Gauge, Path, take_nearest};
use super::node::{ITEM, places};
use crate::Aabb;

impl<S: Scalar> Bvh<S> {
    /// Visits each item whose box overlaps or touches `aabb`, in no set order.
    #[inline]
    pub fn overlapping(&self, aabb: &Aabb<S>, mut visit: impl FnMut(u32)) {
        self.overlapping_below(0, aabb, &mut visit);
    }

    fn overlapping_below(&self, index: u32, aabb: &Aabb<S>, visit: &mut impl FnMut(u32)) {
        let node = &self.nodes[index as usize];
        for place in places(node.overlapping(aabb)) {
            let child = node.children[place];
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
        self.nearest_first(0, limit, &path, &mut visit);
    }

    /// Visits the items whose boxes are within the distance `limit` of `aabb`, the nearer ones first. `visit`
    /// narrows the limit, as for [`Self::cast`].
    #[inline]
    pub fn near(&self, aabb: &Aabb<S>, limit: S, mut visit: impl FnMut(u32, S) -> S) {
        self.nearest_first(0, limit, aabb, &mut visit);
    }

    fn nearest_first(&self, index: u32, mut limit: S, gauge: &impl Gauge<S>, visit: &mut impl FnMut(u32, S) -> S) -> S {
        let node = &self.nodes[index as usize];
        let (measures, mut hits) = gauge.measure(&node.corners, limit);
        hits &= node.occupied();
        while let Some(place) = take_nearest(&measures, &mut hits, limit) {
            let child = node.children[place];
            limit = if child & ITEM == 0 {
                self.nearest_first(child, limit, gauge, visit)
            } else {
                visit(child & !ITEM, limit)
            };
        }
        limit
    }
}
