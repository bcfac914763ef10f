//! Rays against height fields, by a walk over the grid (Amanatides and Woo, *A Fast Voxel Traversal Algorithm for
//! Ray Tracing*, 1987).
//!
//! The walk carries from one triangle to the next which side of the ground the ray is on, and a hit is a change of
//! side. So no rounding lets a ray slip between two triangles.

use kinetra_math::{Scalar, Vec3};

use super::convex::box_span;
use super::{Interior, RayHit};
use crate::HeightField;
use crate::numeric::{rounding, unit};
use crate::query::descent::cell_counts;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Above,
    Inside,
    Below,
    /// Over a hole, or off the grid.
    Beside,
}

struct Walk<'a, S, V> {
    field: &'a HeightField<S>,
    /// The ray, with x and y counted in cells from the grid's lowest corner.
    start: Vec3<S>,
    rate: Vec3<S>,
    direction: Vec3<S>,
    /// The distance from the ray's origin to `start` (m), from which the walk's distances count.
    skipped: S,
    limit: S,
    side: Side,
    part: u32,
    /// The normal, toward the ray, of the last wall between triangles that it passed; zero before the first.
    wall: Vec3<S>,
    interior: Interior,
    /// Whether the ray is still in a solid that it started in and is to hit from within.
    trapped: bool,
    visit: &'a mut V,
}

pub(super) fn cast<S: Scalar>(
    field: &HeightField<S>,
    origin: Vec3<S>,
    direction: Vec3<S>,
    limit: S,
    interior: Interior,
    visit: &mut impl FnMut(RayHit<S>, S) -> S,
) {
    let (bounds, [dx, dy], counts) = (field.bounds, field.spacing(), cell_counts(field));
    // With headroom, the walk starts clear above or below the ground and ends so too.
    let room = rounding(origin.z.abs() + bounds.min.z.abs() + bounds.max.z.abs()) * S::from_int(4);
    let half_extents = bounds.half_extents() + Vec3::Z * room;
    let Some(((enter, leave), wall)) = box_span(half_extents, origin - bounds.center(), direction) else { return };
    let skipped = enter.larger(S::ZERO);
    let at = origin + direction * skipped;
    let start = Vec3::new((at.x - bounds.min.x) / dx, (at.y - bounds.min.y) / dy, at.z);
    let rate = Vec3::new(direction.x / dx, direction.y / dy, direction.z);
    let (side, wall) = (Side::Beside, if enter < S::ZERO { Vec3::ZERO } else { wall });
    let mut walk =
        Walk { field, start, rate, direction, skipped, limit, side, part: 0, wall, interior, trapped: false, visit };

    let first = |axis: usize| start[axis].floor_to_int().clamp(0, counts[axis] - 1);
    let step = |axis: usize| if rate[axis] < S::ZERO { -1 } else { 1 };
    let (mut cell, steps) = ([first(0), first(1)], [step(0), step(1)]);
    let crossing = |axis: usize, cell: i32| match direction[axis] == S::ZERO {
        true => S::MAX,
        false => {
            (S::from_int(cell + i32::from(steps[axis] > 0)) - start[axis]) * field.spacing()[axis] / direction[axis]
        }
    };
    let (mut from, end, mut next) = (S::ZERO, leave - skipped, [crossing(0, cell[0]), crossing(1, cell[1])]);
    while skipped + from <= walk.limit {
        let to = next[0].smaller(next[1]).smaller(end).larger(from);
        walk.cross_cell(cell, from, to);
        let along_x = next[0] < next[1];
        if along_x {
            cell[0] += steps[0];
            (next[0], walk.wall) = (crossing(0, cell[0]), Vec3::new(S::from_int(-steps[0]), S::ZERO, S::ZERO));
        } else {
            cell[1] += steps[1];
            (next[1], walk.wall) = (crossing(1, cell[1]), Vec3::new(S::ZERO, S::from_int(-steps[1]), S::ZERO));
        }
        if to >= end || !(0..counts[0]).contains(&cell[0]) || !(0..counts[1]).contains(&cell[1]) {
            return walk.change_side(Side::Beside, to, walk.wall);
        }
        from = to;
    }
}

impl<S: Scalar, V: FnMut(RayHit<S>, S) -> S> Walk<'_, S, V> {
    #[inline(always)]
    fn cross_cell(&mut self, [column, row]: [i32; 2], from: S, to: S) {
        let (heights, columns) = (self.field.heights(), self.field.columns());
        let index = row as usize * columns + column as usize;
        let (low, along_x) = (heights[index], heights[index + 1]);
        let (along_y, high) = (heights[index + columns], heights[index + columns + 1]);
        let lowest = self.start.z + (self.rate.z * from).smaller(self.rate.z * to);
        if self.side == Side::Above && lowest > low.larger(along_x).larger(along_y.larger(high)) {
            return;
        }
        let start = self.start - Vec3::new(S::from_int(column), S::from_int(row), low);
        let first = 2 * (index - row as usize) as u32;
        let cross_half = |walk: &mut Self, upper: bool, from: S, to: S| {
            let slopes = if upper { [high - along_y, along_y - low] } else { [along_x - low, high - along_x] };
            walk.cross_triangle(first + u32::from(upper), start, slopes, from, to);
        };
        let past_diagonal = |at: S| (start.y - start.x) + (self.rate.y - self.rate.x) * at;
        let (before, after) = (past_diagonal(from), past_diagonal(to));
        if (before > S::ZERO) == (after > S::ZERO) {
            return cross_half(self, before > S::ZERO, from, to);
        }
        let middle = from + (to - from) * (before / (before - after));
        cross_half(self, before > S::ZERO, from, middle);
        let [dx, dy] = self.field.spacing();
        self.wall = Vec3::select(before > S::ZERO, Vec3::new(-dy, dx, S::ZERO), Vec3::new(dy, -dx, S::ZERO));
        cross_half(self, after > S::ZERO, middle, to);
    }

    /// `start` is relative to the cell's first vertex, and `slopes` are rises (m) over a cell along x and y.
    fn cross_triangle(&mut self, part: u32, start: Vec3<S>, slopes: [S; 2], from: S, to: S) {
        if self.field.is_hole(part) {
            return self.change_side(Side::Beside, from, self.wall);
        }
        self.part = part;
        let height = |at: S| {
            let point = start + self.rate * at;
            point.z - slopes[0] * point.x - slopes[1] * point.y
        };
        let (before, after, floor) = (height(from), height(to), -self.field.thickness());
        let side_of = |height: S| match (height > S::ZERO, height < floor) {
            (true, _) => Side::Above,
            (_, true) => Side::Below,
            _ => Side::Inside,
        };
        if self.side == Side::Beside {
            // A ray that starts on the surface is outside.
            let on_top = before == S::ZERO && self.wall == Vec3::ZERO;
            self.change_side(if on_top { Side::Above } else { side_of(before) }, from, self.wall);
        }
        let [dx, dy] = self.field.spacing();
        while self.side != side_of(after) {
            let falling = self.side == Side::Above || side_of(after) == Side::Below;
            let side = if self.side == Side::Inside { side_of(after) } else { Side::Inside };
            let level = if self.side == Side::Above || side == Side::Above { S::ZERO } else { floor };
            let share = if before == after { S::ZERO } else { (before - level) / (before - after) };
            let up = Vec3::new(-slopes[0] / dx, -slopes[1] / dy, S::ONE);
            self.change_side(side, from + (to - from) * share.clamped(S::ZERO, S::ONE), if falling { up } else { -up });
        }
    }

    /// `facing` is a normal, toward the ray and of any length, of what it passes through; zero at the ray's origin.
    fn change_side(&mut self, side: Side, at: S, facing: Vec3<S>) {
        self.side = side;
        let normal = match (side == Side::Inside, facing == Vec3::ZERO, self.interior) {
            (true, false, _) => facing,
            (true, true, Interior::Solid) => -self.direction,
            (true, true, interior) => return self.trapped = interior == Interior::Hollow,
            _ if std::mem::take(&mut self.trapped) => -facing,
            _ => return,
        };
        let distance = self.skipped + at;
        if distance <= self.limit {
            let hit = RayHit { distance, normal: unit(normal).unwrap_or(Vec3::Z), part: self.part };
            self.limit = (self.visit)(hit, self.limit);
        }
    }
}
