//! The tyre's law.
//!
//! Slip along and across the wheel, each over its value at the peak, make one vector of length σ. The force opposes
//! it with `μ N σ (2 − σ)` up to σ = 1, and then eases to sliding friction. Slip is a velocity over the rolling
//! speed `v`, so below the peak a tyre is a damper of rate `μ N (2 − σ) / (peak · v)`. Solved implicitly, that is
//! stable at any speed, and at rest it is a rigid constraint.

use kinetra_math::Scalar;

use super::Tyre;
use super::design::tangent;
use crate::error::{Checked, not_negative, positive, require};

/// From this σ a tyre has its sliding friction.
const FULL_SLIDE: i32 = 4;
/// σ is measured against at least this rolling speed, so that a tyre at rest has its peak friction (m/s).
const LEAST_ROLLING_SPEED: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct TyreDesign<S> {
    friction: S,
    sliding_friction: S,
    road_friction: S,
    /// The slip ratio, and the tangent of the slip angle.
    peak_slip: [S; 2],
    pub rolling_resistance: S,
}

impl<S: Scalar> TyreDesign<S> {
    pub fn new(tyre: &Tyre) -> Checked<Self> {
        require((1e-3..=1.0).contains(&tyre.peak_slip_ratio), "the peak's slip ratio", "from 0.001 to 1")?;
        require((1e-3..=1.0).contains(&tyre.peak_slip_angle), "the peak's slip angle", "from 0.001 to 1 rad")?;
        Ok(Self {
            friction: not_negative("the tyre's friction", tyre.friction.cast())?,
            sliding_friction: not_negative("the tyre's sliding friction", tyre.sliding_friction.cast())?,
            road_friction: positive("the road's friction", tyre.road_friction.cast())?,
            peak_slip: [tyre.peak_slip_ratio.cast(), tangent(tyre.peak_slip_angle).cast()],
            rolling_resistance: not_negative("the rolling resistance", tyre.rolling_resistance.cast())?,
        })
    }

    /// The slip ratio and the tangent of the slip angle, from the tread's velocity over the ground (m/s).
    pub fn slip(sliding: [S; 2], rolling_speed: S) -> [S; 2] {
        sliding.map(|speed| speed / rolling_speed.abs().larger(S::from_f64(LEAST_ROLLING_SPEED)))
    }

    /// σ.
    pub fn combined(&self, slip: [S; 2]) -> S {
        length([0, 1].map(|axis| (slip[axis] / self.peak_slip[axis]).abs().smaller(S::from_int(1000))))
    }

    /// The largest force per unit of load, at σ and on a material with the friction `ground`.
    pub fn grip(&self, combined: S, ground: S) -> S {
        let friction = self.friction + (self.sliding_friction - self.friction) * slide_share(combined);
        friction * (ground / self.road_friction).smaller(S::ONE)
    }

    /// The velocities of the tread, along and across, at which the damper gives the largest force (m/s).
    ///
    /// They fade as it slides, so that the force then opposes the tread's velocity, however the wheel points.
    pub fn give(&self, combined: S, rolling_speed: S) -> [S; 2] {
        let speed = rolling_speed.abs() * (S::ONE - slide_share(combined)) / (S::TWO - combined.smaller(S::ONE));
        self.peak_slip.map(|peak| peak * speed)
    }
}

/// Rises smoothly from 0 at the peak to 1 at [`FULL_SLIDE`].
fn slide_share<S: Scalar>(combined: S) -> S {
    let past = ((combined - S::ONE) / S::from_int(FULL_SLIDE - 1)).clamped(S::ZERO, S::ONE);
    past * past * (S::from_int(3) - past - past)
}

fn length<S: Scalar>([x, y]: [S; 2]) -> S {
    (x * x + y * y).sqrt()
}

/// The point `u` of the unit disc that leaves a slip, `slip + rate · u` on each axis, of zero or opposite to `u`.
/// Also says whether that is zero.
///
/// On the rim `u = −slip / (rate + γ)`. Newton's method on `1 / |u|` finds γ from below in a few rounds: Moré and
/// Sorensen, *Computing a Trust Region Step* (1983).
pub(super) fn oppose<S: Scalar>(slip: [S; 2], rate: [S; 2]) -> ([S; 2], bool) {
    let mut gamma = (slip[0].abs() - rate[0]).larger(slip[1].abs() - rate[1]).larger(S::ZERO);
    let mut point = [S::ZERO; 2];
    for _ in 0..3 {
        let inverse = rate.map(|rate| (rate + gamma).inverse_or_zero());
        point = [-slip[0] * inverse[0], -slip[1] * inverse[1]];
        let size = length(point);
        if size <= S::ONE {
            return (point, gamma == S::ZERO);
        }
        point = point.map(|part| part / size);
        gamma +=
            (size - S::ONE) * (point[0] * point[0] * inverse[0] + point[1] * point[1] * inverse[1]).inverse_or_zero();
    }
    (point, false)
}
