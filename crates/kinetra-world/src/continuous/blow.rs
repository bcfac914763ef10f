//! Where a blow that several points share is centred.
//!
//! The solver visits a patch's points in turn, once or twice. The first would take far more than its share of a hard
//! blow, and a box that lands flat would leave spinning. A point at the centre of the blow takes it all at once.

use kinetra_math::{Motion, Vec3, Wrench};

use crate::Number;
use crate::contact::{Patch, PatchPoint};
use crate::impulse::Whitening;
use crate::state::State;

/// Sweeps of projected Gauss-Seidel over the points.
const SWEEPS: usize = 24;

impl<S: Number> State<S> {
    /// The share of the blow that each point of a patch takes in this step, if several take one.
    ///
    /// A link counts as a free body. A poor centre does no harm, since the other points imply its constraint.
    pub(super) fn blow_shares(&self, patch: &Patch<S>, bodies: [u32; 2]) -> Option<[S; 4]> {
        let (count, sides) = (patch.point_count(), bodies.map(|body| &self.bodies[body]));
        if count == 1 {
            return None;
        }
        let normal = sides[0].pose.rotation * patch.normal();
        let (mut excess, mut coupling) = ([S::ZERO; 4], [[S::ZERO; 4]; 4]);
        for (side, body) in sides.into_iter().enumerate().filter(|(_, body)| body.is_movable()) {
            let arm = |point| body.pose.rotation * (patch.point(point).anchors[side] - body.local_center());
            let (wrenches, whitening) =
                ([0, 1, 2, 3].map(|point| Wrench::from_force_at(normal, arm(point))), Whitening::of(body));
            for (row, &wrench) in coupling.iter_mut().zip(&wrenches) {
                let response: Motion<S> = whitening.response(wrench);
                row.iter_mut().zip(wrenches).for_each(|(entry, other)| *entry += response.dot(other));
            }
        }
        for (point, excess) in excess.iter_mut().enumerate().take(count) {
            let now = self.approach(bodies, patch, point);
            *excess = -(normal.dot(now.velocity) + now.gap / self.clock.dt);
        }
        let mut impulses = [S::ZERO; 4];
        for point in (0..SWEEPS).flat_map(|_| 0..count) {
            let met = (0..count).fold(S::ZERO, |sum, other| sum + coupling[point][other] * impulses[other]);
            let more = (excess[point] - met) * coupling[point][point].inverse_or_zero();
            impulses[point] = (impulses[point] + more).larger(S::ZERO);
        }
        let total = (impulses[0] + impulses[1]) + (impulses[2] + impulses[3]);
        let is_shared = impulses.iter().filter(|&&impulse| impulse > S::ZERO).count() > 1;
        (is_shared && total.is_finite() && total > S::TINY).then(|| impulses.map(|impulse| impulse / total))
    }
}

/// Makes the mean of a patch's points, by `shares`, its first. Of four, the one with the least share gives way.
pub(super) fn lead_with_center<S: Number>(patch: &mut Patch<S>, shares: [S; 4]) {
    let old = *patch;
    let mut center = PatchPoint { anchors: [Vec3::ZERO; 2], gap: S::ZERO, offset: S::ZERO };
    for (index, &share) in shares.iter().enumerate().take(old.point_count()) {
        let PatchPoint { anchors, gap, offset } = old.point(index);
        center.anchors = [0, 1].map(|side| center.anchors[side] + anchors[side] * share);
        (center.gap, center.offset) = (center.gap + gap * share, center.offset + offset * share);
    }
    patch.set_point(0, center, u32::MAX);
    let least = (0..3).fold(3, |least, index| if shares[index] < shares[least] { index } else { least });
    for (place, index) in (1..).zip((0..old.point_count()).filter(|&index| index != least)) {
        patch.set_point(place, old.point(index), old.features[index]);
    }
}
