//! A fixed-point number, for lockstep without floating point.

mod arithmetic;
mod convert;
mod functions;
mod root;

pub use convert::FixedError;

use crate::real::sealed::Sealed;
use crate::{InstructionSet, Kernel, Real, Scalar};

const FRACTION_BITS: u32 = 32;
const UNIT: i64 = 1 << FRACTION_BITS;

/// A signed number with 32 bits on each side of the point: a range of ±2.1 × 10⁹ in steps of 2.3 × 10⁻¹⁰.
///
/// Products and quotients round to nearest, alike for both signs: truncation would make resting bodies drift
/// one way. A result out of range, or a division by zero, saturates, and then [`Self::is_finite`] is false.
/// Nothing wraps, and nothing panics.
///
/// It parses from decimal text and prints as such, exactly and with integers alone.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(i64);

impl Fixed {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(UNIT);
    /// π.
    pub const PI: Self = Self::from_f64(std::f64::consts::PI);
    /// The step between neighbouring numbers, 2⁻³².
    pub const EPSILON: Self = Self(1);
    /// The largest finite number, a little under 2³¹.
    pub const MAX: Self = Self(i64::MAX - 1);
    /// The most negative finite number.
    pub const MIN: Self = Self(-Self::MAX.0);

    /// The number `bits / 2³²`.
    #[inline(always)]
    pub const fn from_bits(bits: i64) -> Self {
        Self(bits)
    }

    /// The number times 2³².
    #[inline(always)]
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    /// False if it has saturated.
    #[inline(always)]
    pub const fn is_finite(self) -> bool {
        self.0.unsigned_abs() < i64::MAX as u64
    }

    /// The absolute value.
    #[inline(always)]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// −1, 0 or 1.
    pub const fn signum(self) -> Self {
        Self(self.0.signum() * UNIT)
    }

    /// The largest whole number not above it.
    pub fn floor(self) -> Self {
        if self.is_finite() { Self(self.0 & !(UNIT - 1)) } else { self }
    }

    /// The smallest whole number not below it.
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// The nearest whole number, with halves away from zero.
    pub fn round(self) -> Self {
        (self + Self(self.0.signum() * (UNIT / 2))).trunc()
    }

    /// Without its fraction.
    pub fn trunc(self) -> Self {
        if self.0 < 0 { self.ceil() } else { self.floor() }
    }

    /// Its fraction, which has its sign.
    pub fn fract(self) -> Self {
        self - self.trunc()
    }

    #[inline(always)]
    const fn saturated(negative: bool) -> Self {
        Self(if negative { -i64::MAX } else { i64::MAX })
    }

    #[inline(always)]
    const fn from_magnitude(magnitude: u128, negative: bool) -> Self {
        let bits = if magnitude > i64::MAX as u128 { i64::MAX } else { magnitude as i64 };
        Self(if negative { -bits } else { bits })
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
        Self::abs(self)
    }

    /// Rounded down; zero for a negative number.
    #[inline]
    fn sqrt(self) -> Self {
        root::of_wide(u128::from(self.0.max(0).unsigned_abs()) << FRACTION_BITS)
    }

    #[inline]
    fn sum_of_products([a, b, c]: [Self; 3], [x, y, z]: [Self; 3]) -> Self {
        Self::from_wide(arithmetic::wide_sum(arithmetic::wide_sum(a.times(x), b.times(y)), c.times(z)))
    }

    #[inline]
    fn difference_of_products([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Self {
        // No product is below −2¹²⁶ + 2⁶³ or above 2¹²⁶, so this cannot wrap.
        Self::from_wide(a.times(b).wrapping_sub(c.times(d)))
    }

    #[inline]
    fn hypotenuse(self, other: Self) -> Self {
        root::of_wide(self.times(self) as u128 + other.times(other) as u128)
    }

    #[inline]
    fn root_of_squares([x, y, z]: [Self; 3]) -> Self {
        root::of_wide(x.times(x) as u128 + y.times(y) as u128 + z.times(z) as u128)
    }

    #[inline(always)]
    fn nearest_whole(self) -> Self {
        let odd = (self.0 >> FRACTION_BITS) & 1;
        Self(self.0.saturating_add(UNIT / 2 - 1 + odd) & !(UNIT - 1))
    }
}

impl Scalar for Fixed {
    const NAME: &'static str = "fixed";
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;
    const TWO: Self = Self(2 * UNIT);
    const HALF: Self = Self(UNIT / 2);
    const PI: Self = Self::PI;
    const EPSILON: Self = Self::EPSILON;
    const TOLERANCE: Self = Self(1 << 16);
    const TINY: Self = Self(4);
    const MAX: Self = Self::MAX;
    const IS_FIXED_POINT: bool = true;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self::from_f64(value)
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        Self::to_f64(self)
    }

    #[inline(always)]
    fn from_int(value: i32) -> Self {
        Self::from_int(value)
    }

    #[inline(always)]
    fn floor_to_int(self) -> i32 {
        Self::floor_to_int(self)
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        Self::is_finite(self)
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
