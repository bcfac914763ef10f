//! Measures of how near four boxes are, by which a descent through a hierarchy is ordered and pruned.

use kinetra_math::{Scalar, Vec3};

use crate::Aabb;
use crate::numeric::REACH;

/// The low corners of four boxes and then the high ones, by axis and then by box.
pub(crate) type Corners<S> = [[[S; 4]; 3]; 2];

/// Gives a time or a distance that nothing inside a box can beat.
pub(crate) trait Gauge<S> {
    /// The measure of each box, and a bit for each whose measure may be within `limit`.
    fn measure(&self, corners: &Corners<S>, limit: S) -> ([S; 4], u32);
}

#[inline(always)]
pub(crate) fn bits(flags: [bool; 4]) -> u32 {
    u32::from(flags[0]) | u32::from(flags[1]) << 1 | u32::from(flags[2]) << 2 | u32::from(flags[3]) << 3
}

/// Clears the bit of the nearest box and returns its place, unless none is left within `limit`.
#[inline(always)]
pub(crate) fn take_nearest<S: Scalar>(measures: &[S; 4], hits: &mut u32, limit: S) -> Option<usize> {
    if *hits == 0 {
        return None;
    }
    let mut nearest = hits.trailing_zeros() as usize % 4;
    let mut others = *hits & (*hits - 1);
    while others != 0 {
        let other = others.trailing_zeros() as usize % 4;
        others &= others - 1;
        nearest = if measures[other] < measures[nearest] { other } else { nearest };
    }
    *hits &= !(1 << nearest);
    // The allowance lets ties be visited, so that the caller can break them by a rule of its own.
    (measures[nearest] - measures[nearest] * S::TOLERANCE <= limit).then_some(nearest)
}

/// A box that moves in a straight line. It measures when it first meets another, by the slab test.
pub(crate) struct Path<S> {
    /// The leading corner.
    front: [S; 3],
    /// The trailing corner.
    back: [S; 3],
    inverse_velocity: [S; 3],
    backward: [bool; 3],
}

impl<S: Scalar> Path<S> {
    #[inline(always)]
    pub fn new(start: &Aabb<S>, velocity: Vec3<S>, limit: S) -> Self {
        let zero = [S::ZERO; 3];
        let mut path = Self { front: zero, back: zero, inverse_velocity: zero, backward: [false; 3] };
        for axis in 0..3 {
            let (min, max, speed) = (start.min[axis], start.max[axis], velocity[axis].abs());
            // The padding keeps a path that runs exactly along a face from missing it. A speed too small to invert
            // is raised, and the drift that this causes is padded too.
            let drift = if speed < S::TINY { S::TINY * limit.smaller(S::from_f64(REACH)) } else { S::ZERO };
            let padding = (min.abs().larger(max.abs()) + S::ONE) * (S::EPSILON * S::TWO) + drift;
            let (low, high, inverse) = (min - padding, max + padding, S::ONE / speed.larger(S::TINY));
            let backward = velocity[axis] < S::ZERO;
            path.backward[axis] = backward;
            (path.front[axis], path.back[axis], path.inverse_velocity[axis]) =
                std::hint::select_unpredictable(backward, (low, high, -inverse), (high, low, inverse));
        }
        path
    }
}

impl<S: Scalar> Gauge<S> for Path<S> {
    #[inline(always)]
    fn measure(&self, corners: &Corners<S>, limit: S) -> ([S; 4], u32) {
        let (mut enter, mut leave) = ([S::ZERO; 4], [limit; 4]);
        for (axis, &backward) in self.backward.iter().enumerate() {
            let (near, far) = (&corners[usize::from(backward)][axis], &corners[usize::from(!backward)][axis]);
            for place in 0..4 {
                enter[place] = ((near[place] - self.front[axis]) * self.inverse_velocity[axis]).larger(enter[place]);
                leave[place] = ((far[place] - self.back[axis]) * self.inverse_velocity[axis]).smaller(leave[place]);
            }
        }
        let mut hit = [false; 4];
        for (place, hit) in hit.iter_mut().enumerate() {
            *hit = enter[place] <= leave[place] * (S::ONE + S::TOLERANCE);
        }
        (enter, bits(hit))
    }
}

/// A box at rest measures its distance to another.
impl<S: Scalar> Gauge<S> for Aabb<S> {
    #[inline(always)]
    fn measure(&self, [low, high]: &Corners<S>, limit: S) -> ([S; 4], u32) {
        let (mut distance, mut hit) = ([S::ZERO; 4], [false; 4]);
        for place in 0..4 {
            let corner = |axes: &[[S; 4]; 3]| Vec3::new(axes[0][place], axes[1][place], axes[2][place]);
            distance[place] = (corner(low) - self.max).max(self.min - corner(high)).max(Vec3::ZERO).length();
            hit[place] = distance[place] <= limit;
        }
        (distance, bits(hit))
    }
}
