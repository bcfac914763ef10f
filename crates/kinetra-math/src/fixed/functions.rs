//! The functions of [`crate::functions`] in fixed point. Exponentials and logarithms carry 62 bits after the point.

use super::{FRACTION_BITS, Fixed, root};
use crate::Real;
use crate::functions::Functions;

const FINE_BITS: u32 = 62;
const EXTRA_BITS: u32 = FINE_BITS - FRACTION_BITS;
const ONE: i128 = 1 << FINE_BITS;
const LN_2: i128 = 2 * inverse_hyperbolic_tangent(ONE / 3);
/// `10 = 2³ · 5/4`.
const LN_10: i128 = 3 * LN_2 + 2 * inverse_hyperbolic_tangent(ONE / 9);

/// For `z` up to a third, by its series. Twice this is the logarithm of `(1 + z) / (1 − z)`.
const fn inverse_hyperbolic_tangent(z: i128) -> i128 {
    let square = (z * z) >> FINE_BITS;
    let (mut sum, mut odd) = (0, 39);
    while odd > 0 {
        sum = (ONE as i64 / odd) as i128 + ((sum * square) >> FINE_BITS);
        odd -= 2;
    }
    (sum * z) >> FINE_BITS
}

/// The logarithm of the size of `x`, which is not zero.
fn fine_logarithm(x: Fixed) -> i128 {
    let highest_bit = x.abs().0.ilog2();
    let leading = i128::from(x.abs().0) << (FINE_BITS - highest_bit);
    let rest = 2 * inverse_hyperbolic_tangent(((leading - ONE) << FINE_BITS) / (leading + ONE));
    (i128::from(highest_bit) - i128::from(FRACTION_BITS)) * LN_2 + rest
}

/// Splits off whole doublings, and sums Taylor's series for the rest.
fn exponential_of_fine(x: i128) -> Fixed {
    // Beyond these the result is zero or out of range.
    let x = x.clamp(-24 * ONE, 22 * ONE);
    let (doublings, rest) = (x.div_euclid(LN_2), x.rem_euclid(LN_2));
    let sum = (1..=18).rfold(ONE, |sum, term: i64| ONE + i128::from(((sum * rest) >> FINE_BITS) as i64 / term));
    let half_steps = (sum as u128) << 32 >> (i128::from(EXTRA_BITS) + 31 - doublings);
    Fixed::from_magnitude(half_steps.div_ceil(2), false)
}

/// The logarithm to the base whose natural logarithm is `unit`.
fn logarithm(x: Fixed, unit: i128) -> Fixed {
    if x <= Fixed::ZERO || !x.is_finite() {
        return Fixed::saturated(x <= Fixed::ZERO);
    }
    let fine = fine_logarithm(x);
    Fixed::from_magnitude(((fine.unsigned_abs() << (FRACTION_BITS + 1)) / unit as u128).div_ceil(2), fine < 0)
}

/// `√(1 − x²)`, unless `x` is beyond ±1.
fn other_leg(x: Fixed) -> Option<Fixed> {
    (1_u128 << 64).checked_sub(x.times(x) as u128).map(root::of_wide)
}

impl Functions for Fixed {
    fn sin_cos_of(x: Self) -> (Self, Self) {
        if x.is_finite() { x.sine_cosine() } else { (x, x) }
    }

    fn tan_of(x: Self) -> Self {
        let (sine, cosine) = x.sine_cosine();
        if x.is_finite() { sine / cosine } else { x }
    }

    fn asin_of(x: Self) -> Self {
        other_leg(x).map_or(Self::saturated(false), |leg| x.arctangent(leg))
    }

    fn acos_of(x: Self) -> Self {
        other_leg(x).map_or(Self::saturated(false), |leg| leg.arctangent(x))
    }

    fn atan2_of(y: Self, x: Self) -> Self {
        y.arctangent(x)
    }

    fn exp_of(x: Self) -> Self {
        exponential_of_fine(i128::from(x.0) << EXTRA_BITS)
    }

    fn exp_m1_of(x: Self) -> Self {
        let exponential = Self::exp_of(x);
        if exponential.is_finite() { exponential - Self::ONE } else { exponential }
    }

    fn tanh_of(x: Self) -> Self {
        let decay = Self::exp_of(-(x.abs() + x.abs()));
        (Self::ONE - decay) / (Self::ONE + decay) * x.signum()
    }

    fn ln_of(x: Self) -> Self {
        logarithm(x, ONE)
    }

    fn log2_of(x: Self) -> Self {
        logarithm(x, LN_2)
    }

    fn log10_of(x: Self) -> Self {
        logarithm(x, LN_10)
    }

    fn pow_of(base: Self, exponent: Self) -> Self {
        let is_whole = exponent.fract() == Self::ZERO;
        if !base.is_finite() || (base < Self::ZERO && !is_whole) {
            return Self::saturated(false);
        }
        let size = if is_whole && exponent >= Self::ZERO && base.fract() == Self::ZERO {
            let whole = (base.abs().floor_to_int() as u64).saturating_pow(exponent.floor_to_int() as u32);
            Self::from_magnitude(u128::from(whole) << FRACTION_BITS, false)
        } else if base == Self::ZERO {
            if exponent > Self::ZERO { base } else { Self::saturated(false) }
        } else {
            exponential_of_fine(fine_logarithm(base).saturating_mul(exponent.0.into()) >> FRACTION_BITS)
        };
        if base < Self::ZERO && exponent.floor_to_int() % 2 != 0 { -size } else { size }
    }

    fn cbrt_of(x: Self) -> Self {
        if x == Self::ZERO || !x.is_finite() { x } else { exponential_of_fine(fine_logarithm(x) / 3) * x.signum() }
    }

    fn hypot_of(x: Self, y: Self) -> Self {
        x.hypotenuse(y)
    }
}
