//! A fixed-point number, for lockstep without floating point.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::real::sealed::Sealed;
use crate::{InstructionSet, Kernel, Real, Scalar};

const FRACTION_BITS: u32 = 32;
const UNIT: i64 = 1 << FRACTION_BITS;

/// A signed number with 32 bits on each side of the point: a range of ±2.1 × 10⁹ in steps of 2.3 × 10⁻¹⁰.
///
/// Products and quotients round to nearest, alike for both signs: truncation would make resting bodies drift
/// one way. A result out of range, or a division by zero, saturates, and then [`Scalar::is_finite`] is false.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(i64);

impl Fixed {
    /// The number `bits / 2³²`.
    #[inline(always)]
    pub const fn from_bits(bits: i64) -> Self {
        // The range is symmetric, so that negation cannot overflow.
        Self(if bits == i64::MIN { -i64::MAX } else { bits })
    }

    /// The number times 2³².
    #[inline(always)]
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    #[inline(always)]
    const fn from_magnitude(magnitude: u128, negative: bool) -> Self {
        let bits = if magnitude > i64::MAX as u128 { i64::MAX } else { magnitude as i64 };
        Self(if negative { -bits } else { bits })
    }

    /// Decodes the IEEE 754 fields, so that no floating-point instruction is involved.
    #[inline(always)]
    const fn nearest(value: f64) -> Self {
        let bits = value.to_bits();
        let significand = ((bits & ((1 << 52) - 1)) | (1 << 52)) as u128;
        let shift = ((bits >> 52) & 0x7ff) as i32 - 1075 + FRACTION_BITS as i32;
        let magnitude = match shift {
            ..-54 => 0,
            -54..0 => (significand + (1 << (-shift - 1))) >> -shift,
            0..12 => significand << shift,
            _ => u128::MAX,
        };
        Self::from_magnitude(magnitude, bits >> 63 == 1)
    }
}

impl Add for Fixed {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_bits(self.0.saturating_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_bits(self.0.saturating_sub(other.0))
    }
}

impl Mul for Fixed {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let product = i128::from(self.0) * i128::from(other.0);
        // Subtracting one from negative products rounds their ties away from zero too.
        let rounded = (product + i128::from(UNIT / 2) + (product >> 127)) >> FRACTION_BITS;
        match i64::try_from(rounded) {
            Ok(bits) => Self::from_bits(bits),
            Err(_) => Self::from_magnitude(u128::MAX, product < 0),
        }
    }
}

impl Div for Fixed {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        let divisor = u128::from(other.0.unsigned_abs());
        let dividend = (u128::from(self.0.unsigned_abs()) << FRACTION_BITS) + divisor / 2;
        Self::from_magnitude(dividend.checked_div(divisor).unwrap_or(u128::MAX), (self.0 < 0) != (other.0 < 0))
    }
}

impl Neg for Fixed {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

crate::vector::assign_operators!([] Fixed: AddAssign add_assign +, SubAssign sub_assign -, MulAssign mul_assign *);

impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f64(), formatter)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f64(), formatter)
    }
}

impl Sealed for Fixed {}

impl Real for Fixed {
    type Scalar = Self;
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: Self) -> Self {
        value
    }

    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn less_or_equal(self, other: Self) -> bool {
        self <= other
    }

    #[inline(always)]
    fn select(mask: bool, if_true: Self, if_false: Self) -> Self {
        if mask { if_true } else { if_false }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Rounded down; zero for a negative number.
    #[inline]
    fn sqrt(self) -> Self {
        Self((u128::from(self.0.max(0).unsigned_abs()) << FRACTION_BITS).isqrt() as i64)
    }

    #[inline(always)]
    fn nearest_whole(self) -> Self {
        let odd = (self.0 >> FRACTION_BITS) & 1;
        Self::from_bits(self.0.saturating_add(UNIT / 2 - 1 + odd) & !(UNIT - 1))
    }
}

impl Scalar for Fixed {
    const NAME: &'static str = "fixed";
    const ZERO: Self = Self(0);
    const ONE: Self = Self(UNIT);
    const TWO: Self = Self(2 * UNIT);
    const HALF: Self = Self(UNIT / 2);
    const PI: Self = Self::nearest(std::f64::consts::PI);
    const EPSILON: Self = Self(1);
    const TOLERANCE: Self = Self(1 << 16);
    const TINY: Self = Self(4);
    const MAX: Self = Self(i64::MAX - 1);

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self::nearest(value)
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.0 as f64 / UNIT as f64
    }

    #[inline(always)]
    fn from_int(value: i32) -> Self {
        Self::from_bits(i64::from(value) << FRACTION_BITS)
    }

    #[inline(always)]
    fn floor_to_int(self) -> i32 {
        (self.0 >> FRACTION_BITS) as i32
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        self.0.abs() != i64::MAX
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.0 as u64
    }

    #[inline(always)]
    fn dispatch<K: Kernel<Self>>(_: InstructionSet, kernel: K) -> K::Output {
        kernel.run(Self::ZERO)
    }
}
