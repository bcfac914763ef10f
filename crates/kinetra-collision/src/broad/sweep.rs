//! Sweep and prune, within cells.
//!
//! A sweep along one axis is quadratic when many boxes share a stretch of it, as in a wall or a pile. So space is
//! first cut at medians until a cell holds few boxes, and each cell is swept along the axis that suits it.

use std::ops::Range;

use kinetra_math::{Scalar, Vec3};

use crate::Aabb;

/// A cell with at most this many boxes is swept.
const CELL_SIZE: usize = 96;

#[derive(Clone, Copy, Debug)]
struct Entry<S> {
    aabb: Aabb<S>,
    item: u32,
    active: bool,
}

/// Finds overlapping boxes by sorting them. It keeps nothing between calls but its memory, so a call costs
/// O(n log n) however many of the boxes moved.
#[derive(Clone, Debug, Default)]
pub struct SweepAndPrune<S> {
    /// A stack of the cells on the path to the one in hand.
    entries: Vec<Entry<S>>,
}

impl<S: Scalar> SweepAndPrune<S> {
    /// Visits, once and in no set order, each pair of boxes that overlap or touch and of which one at least is
    /// active. `boxes` gives each item's number, its finite box and whether it is active.
    pub fn pairs(&mut self, boxes: impl IntoIterator<Item = (u32, Aabb<S>, bool)>, mut visit: impl FnMut(u32, u32)) {
        self.entries.clear();
        self.entries.extend(boxes.into_iter().map(|(item, aabb, active)| Entry { aabb, item, active }));
        self.search(0..self.entries.len(), Vec3::repeat(-S::MAX), &mut visit);
    }

    /// A box that crosses a cut is in both cells; a pair belongs to the cell that holds the lowest corner of its
    /// overlap. Every box in a cell starts below the cell's upper bounds, so only its lower `corner` is needed.
    fn search(&mut self, cell: Range<usize>, corner: Vec3<S>, visit: &mut impl FnMut(u32, u32)) {
        let entries = &mut self.entries[cell.clone()];
        if !entries.iter().any(|entry| entry.active) {
            return;
        }
        let axes = axes_by_spread(entries);
        if entries.len() > CELL_SIZE {
            for axis in axes {
                if let Some(cut) = useful_cut(&mut self.entries[cell.clone()], axis) {
                    let mut upper_corner = corner;
                    upper_corner[axis] = corner[axis].larger(cut);
                    self.search_part(cell.clone(), |aabb| aabb.min[axis] < cut, corner, visit);
                    self.search_part(cell, |aabb| aabb.max[axis] >= cut, upper_corner, visit);
                    return;
                }
            }
        }
        sweep(&mut self.entries[cell], axes[0], corner, visit);
    }

    fn search_part(
        &mut self,
        cell: Range<usize>,
        belongs: impl Fn(&Aabb<S>) -> bool,
        corner: Vec3<S>,
        visit: &mut impl FnMut(u32, u32),
    ) {
        let start = self.entries.len();
        for index in cell {
            if belongs(&self.entries[index].aabb) {
                self.entries.push(self.entries[index]);
            }
        }
        self.search(start..self.entries.len(), corner, visit);
        self.entries.truncate(start);
    }
}

/// The axes, first the one along which a sample of the boxes overlap least.
fn axes_by_spread<S: Scalar>(entries: &[Entry<S>]) -> [usize; 3] {
    const SAMPLES: usize = 12;
    let sample = || entries.iter().step_by(entries.len().div_ceil(SAMPLES));
    let mut overlaps = [0_u32; 3];
    for (first, a) in sample().enumerate() {
        for b in sample().take(first) {
            for (axis, count) in overlaps.iter_mut().enumerate() {
                *count += u32::from((a.aabb.min[axis] <= b.aabb.max[axis]) & (b.aabb.min[axis] <= a.aabb.max[axis]));
            }
        }
    }
    let mut axes = [0, 1, 2];
    axes.sort_by_key(|&axis| overlaps[axis]);
    axes
}

/// The median of the boxes' lower ends, if a cut there leaves at most three quarters of them above it.
fn useful_cut<S: Scalar>(entries: &mut [Entry<S>], axis: usize) -> Option<S> {
    let (_, median, _) =
        entries.select_nth_unstable_by(entries.len() / 2, |a, b| super::order(a.aabb.min[axis], b.aabb.min[axis]));
    let cut = median.aabb.min[axis];
    (entries.iter().filter(|entry| entry.aabb.max[axis] >= cut).count() * 4 <= entries.len() * 3).then_some(cut)
}

fn sweep<S: Scalar>(entries: &mut [Entry<S>], axis: usize, corner: Vec3<S>, visit: &mut impl FnMut(u32, u32)) {
    entries.sort_unstable_by(|a, b| super::order(a.aabb.min[axis], b.aabb.min[axis]));
    for (index, a) in entries.iter().enumerate() {
        for b in entries[index + 1..].iter().take_while(|b| b.aabb.min[axis] <= a.aabb.max[axis]) {
            if (a.active | b.active) && a.aabb.overlaps(b.aabb) {
                let lowest = a.aabb.min.max(b.aabb.min);
                if (lowest.x >= corner.x) & (lowest.y >= corner.y) & (lowest.z >= corner.z) {
                    visit(a.item, b.item);
                }
            }
        }
    }
}
