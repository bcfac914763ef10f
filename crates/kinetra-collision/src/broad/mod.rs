//! The broad phase: finding the boxes that overlap, without testing every pair.

mod bvh;
pub(crate) mod gauge;
mod node;
mod pairs;
mod sweep;
mod traversal;

pub use bvh::Bvh;
pub use sweep::SweepAndPrune;

use std::cmp::Ordering;

use kinetra_math::{Scalar, Vec3};

fn longest_axis<S: Scalar>(size: Vec3<S>) -> usize {
    (1..3).fold(0, |longest, axis| if size[axis] > size[longest] { axis } else { longest })
}

/// The order of two numbers that are not NaN.
#[inline(always)]
pub(crate) fn order<S: Scalar>(a: S, b: S) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}
