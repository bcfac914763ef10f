//! Visiting the parts of a shape, the nearer ones first.
//!
//! A visitor gets a part's number and the limit, and returns a new limit, which is negative to stop.

use kinetra_math::{Scalar, Vec3};

use crate::broad::gauge::{Gauge, bits, take_nearest};
use crate::shape::Kind;
use crate::shape::tree::{LEAF, Tree, VACANT};
use crate::{Aabb, HeightField, Shape};

/// Whether it is a mesh, a height field or a compound.
#[inline(always)]
pub fn has_parts<S>(shape: &Shape<S>) -> bool {
    matches!(shape.0, Kind::Mesh(_) | Kind::HeightField(_) | Kind::Compound(_))
}

/// Visits the parts whose boxes `gauge` puts within `limit`, and returns the last limit. A shape of one part is
/// always visited.
#[inline]
pub(super) fn descend<S: Scalar>(
    shape: &Shape<S>,
    gauge: &impl Gauge<S>,
    limit: S,
    visit: &mut impl FnMut(u32, S) -> S,
) -> S {
    match &shape.0 {
        Kind::Mesh(mesh) => descend_tree(&mesh.tree, 0, gauge, limit, visit),
        Kind::Compound(compound) => descend_tree(&compound.tree, 0, gauge, limit, visit),
        Kind::HeightField(field) => descend_grid(field, [[0, 0], cell_counts(field)], gauge, limit, visit),
        _ => visit(0, limit),
    }
}

/// The number of cells along x and y.
#[inline]
pub(super) fn cell_counts<S: Scalar>(field: &HeightField<S>) -> [i32; 2] {
    [field.columns() as i32 - 1, (field.heights().len() as u32 / field.columns() as u32) as i32 - 1]
}

pub(super) fn descend_tree<S: Scalar>(
    tree: &Tree<S>,
    index: u32,
    gauge: &impl Gauge<S>,
    mut limit: S,
    visit: &mut impl FnMut(u32, S) -> S,
) -> S {
    let node = &tree.0[index as usize];
    let (measures, mut hits) = gauge.measure(&node.corners, limit);
    let [a, b, c, d] = node.children;
    hits &= bits([a != VACANT, b != VACANT, c != VACANT, d != VACANT]);
    while let Some(place) = take_nearest(&measures, &mut hits, limit) {
        let child = node.children[place];
        limit = if child & LEAF == 0 {
            descend_tree(tree, child, gauge, limit, visit)
        } else {
            visit(child & !LEAF, limit)
        };
    }
    limit
}

/// A rectangle of cells: the column and row of its lowest and its highest vertex.
type Patch = [[i32; 2]; 2];

/// Treats the grid as a quadtree. Only a single cell's box knows its own heights.
fn descend_grid<S: Scalar>(
    field: &HeightField<S>,
    [low, high]: Patch,
    gauge: &impl Gauge<S>,
    mut limit: S,
    visit: &mut impl FnMut(u32, S) -> S,
) -> S {
    let cuts = |axis: usize| [low[axis], (low[axis] + high[axis]) / 2, high[axis]];
    let (xs, ys) = (cuts(0), cuts(1));
    let quarter = |place: usize| [[xs[place % 2], ys[place / 2]], [xs[place % 2 + 1], ys[place / 2 + 1]]];
    let area = |[low, high]: Patch| (high[0] - low[0]) * (high[1] - low[1]);
    let (mut corners, mut occupied) = ([[[S::ZERO; 4]; 3]; 2], 0);
    for place in (0..4).filter(|&place| area(quarter(place)) > 0) {
        let [low, high] = quarter(place);
        let mut bounds = Aabb::of_points([field.vertex(low), field.vertex(high)]);
        if area([low, high]) == 1 {
            bounds = bounds.union(Aabb::of_points([field.vertex([low[0], high[1]]), field.vertex([high[0], low[1]])]));
            bounds.min -= Vec3::Z * field.thickness();
        } else {
            (bounds.min.z, bounds.max.z) = (field.bounds.min.z, field.bounds.max.z);
        }
        for (side, corner) in corners.iter_mut().zip([bounds.min, bounds.max]) {
            (side[0][place], side[1][place], side[2][place]) = (corner.x, corner.y, corner.z);
        }
        occupied |= 1 << place;
    }
    let (measures, mut hits) = gauge.measure(&corners, limit);
    hits &= occupied;
    while let Some(place) = take_nearest(&measures, &mut hits, limit) {
        let patch @ [[column, row], _] = quarter(place);
        if area(patch) > 1 {
            limit = descend_grid(field, patch, gauge, limit, visit);
            continue;
        }
        let first = 2 * (row * (field.columns() as i32 - 1) + column) as u32;
        for part in [first, first + 1] {
            if limit >= S::ZERO && !field.is_hole(part) {
                limit = visit(part, limit);
            }
        }
    }
    limit
}
