//! The numbers by which a contact point is recognised from one step to the next.
//!
//! A vertex keeps its own number. Any other point has a hash of the edges that cross there, with the top bit set.

/// The nearest or deepest point, where it is neither a vertex nor a crossing.
pub(crate) const CLOSEST: u32 = u32::MAX;
const HASHED: u32 = 1 << 31;

/// Which shape of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    A,
    B,
}

#[inline(always)]
pub(crate) fn vertex(side: Side, number: u32) -> u32 {
    2 * number + side as u32
}

/// The inverse of [`vertex`].
#[inline(always)]
pub(crate) fn vertex_number(feature: u32) -> u32 {
    feature / 2
}

#[inline(always)]
pub(crate) fn is_vertex_of_b(feature: u32) -> bool {
    feature & (HASHED | 1) == Side::B as u32
}

#[inline(always)]
fn scrambled(value: u32) -> u32 {
    let product = value.wrapping_add(1).wrapping_mul(0x9e37_79b1);
    product ^ product >> 15
}

/// The edge between two vertices, in either order.
#[inline(always)]
pub(crate) fn edge(from: u32, to: u32) -> u32 {
    scrambled(from) ^ scrambled(to)
}

/// The point where two edges cross, in either order.
#[inline(always)]
pub(crate) fn crossing(first: u32, second: u32) -> u32 {
    first.wrapping_add(second) | HASHED
}

/// A feature of a triangle and `b`, made unique in the mesh. A vertex of `b` is the same on every triangle.
#[inline(always)]
pub(crate) fn on_triangle(feature: u32, part: u32) -> u32 {
    if is_vertex_of_b(feature) { feature } else { crossing(feature, scrambled(part)) }
}
